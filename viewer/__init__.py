"""The only place that knows pygame: replay, live view, export, editor."""

"""The only place that knows pygame: replay, live view, export, editor."""

import os

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")

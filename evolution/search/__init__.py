"""The search: its stages, its finals and its archive of gaits."""

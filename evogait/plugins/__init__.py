"""The public side of plug-ins: their bases, their loading, and the checks of their contract."""

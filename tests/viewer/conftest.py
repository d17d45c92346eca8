import pytest


@pytest.fixture(autouse=True)
def no_display(monkeypatch):
    """No test may open a window on the desktop of whoever runs it."""
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")

import shutil
import subprocess

import pygame
import pytest
from playwright.sync_api import sync_playwright

import evogait
from tests.support import QUICK
from tests.viewer.hands import Hands
from tests.viewer.visitor import CHROMIUM_FLAGS, Visitor
from viewer.window import Window


@pytest.fixture(autouse=True)
def no_display(monkeypatch):
    """No test may open a window on the desktop of whoever runs it."""
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")


@pytest.fixture(scope="session")
def x_server():
    """A private one, on the first free display number, that listens on no network port."""
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("needs Xvfb and xdotool")
    options = ["-displayfd", "1", "-screen", "0", "1400x900x24", "-nolisten", "tcp", "-noreset"]
    quiet = subprocess.DEVNULL
    with subprocess.Popen(["Xvfb", *options], stdout=subprocess.PIPE, stderr=quiet) as server:
        try:
            yield f":{int(server.stdout.readline())}"
        finally:
            server.terminate()


@pytest.fixture
def display(x_server, no_display, monkeypatch):
    monkeypatch.setenv("DISPLAY", x_server)
    monkeypatch.setenv("SDL_VIDEODRIVER", "x11")


@pytest.fixture
def at_window(display, cli, monkeypatch):
    """Runs a command line, with `script(hands)` at the window. The script must close it."""

    def run(script, *arguments):
        scripts = [script]

        def operate(window, view):
            pygame.key.set_repeat()  # on a busy machine, a tap may be slow enough to repeat
            scripts.pop()(Hands(window, view))
            assert view.closed

        monkeypatch.setattr(Window, "run", operate)
        outcome = cli(*arguments)
        assert (outcome.status, scripts) == (0, []), outcome.err
        return outcome

    return run


@pytest.fixture(scope="module")
def browser():
    """Playwright keeps an event loop running, so it must end before other modules' tests."""
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs Chromium")
    with sync_playwright() as driver:
        chromium = driver.chromium.launch(executable_path=program, args=CHROMIUM_FLAGS)
        yield chromium
        chromium.close()


@pytest.fixture
def visit(browser):
    """Opens a page from its file. It must log no error, and ask for nothing else."""
    visitors = []

    def open_page(path, **options):
        visitors.append(Visitor(browser, path, **options))
        return visitors[-1]

    yield open_page
    for visitor in visitors:
        visitor.page.context.close()
        assert visitor.errors == [] and visitor.requests == [visitor.address]


@pytest.fixture(scope="session")
def chaser():
    """A fish with a target to follow."""
    settings = [*QUICK, "task.duration=3"]
    return evogait.evolve("fish-chase", generations=5, overrides=settings, audit=False).champion

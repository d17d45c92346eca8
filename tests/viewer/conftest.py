import contextlib
import functools
import shutil
import subprocess

import pygame
import pytest
from playwright.sync_api import sync_playwright

import evogait
from tests.support import QUICK
from tests.viewer.hands import Hands
from tests.viewer.visitor import CHROMIUM_FLAGS, DESKTOP, PHONE, Visitor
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


@pytest.fixture(scope="package")
def browser():
    """Playwright keeps an event loop running, so it must end before other packages' tests."""
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs Chromium")
    with sync_playwright() as driver:
        chromium = driver.chromium.launch(executable_path=program, args=CHROMIUM_FLAGS)
        yield chromium
        chromium.close()


@pytest.fixture(scope="package")
def tab(browser):
    """Gives the desktop's or the phone's tab. A new one for each test would start a process."""
    return functools.cache(lambda phone: browser.new_page(**(PHONE if phone else DESKTOP)))


@pytest.fixture
def visit(browser, tab, tmp_path_factory):
    """Opens a page in the place of the last. A test that changes the clock needs its `own_tab`."""
    (blank := tmp_path_factory.getbasetemp() / "blank.html").touch()
    with contextlib.ExitStack() as last_visit:

        def open_page(path, phone=False, own_tab=False, **options):
            last_visit.close()
            page = last_visit.enter_context(browser.new_page()) if own_tab else tab(phone)
            last_visit.callback(page.goto, blank.as_uri())  # so that nothing goes on playing
            page.set_viewport_size((PHONE if phone else DESKTOP)["viewport"])
            visitor = Visitor(page, path, **options)
            last_visit.callback(visitor.leave)
            return visitor

        yield open_page


@pytest.fixture(scope="session")
def chaser():
    """A fish with a target to follow."""
    settings = [*QUICK, "task.duration=3"]
    return evogait.evolve("fish-chase", generations=5, overrides=settings, audit=False).champion

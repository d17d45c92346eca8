"""Exported pages: their size, the export's time, and in Chromium their start, physics and memory.

Name some of `sizes`, `export`, `frames` and `hour` to run only those. The last two need Chromium
and the `dev` extra.
"""

import contextlib
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from unittest import mock

sys.path.insert(0, str(Path(__file__).parent.parent))

import numpy as np
from command_line import run_parts
from playwright.sync_api import sync_playwright

import evogait
from storage.shipped import shipped
from tests.viewer.visitor import CHROMIUM_FLAGS, Visitor
from viewer.web.assets import Assets

MAIN = Path(__file__).parent.parent / "main.py"
CHAMPIONS = ("luxo", "dog-run", "jansen", "dog-agile")
THROTTLE, FRAMES = 4, 300
PHONE = {"viewport": {"width": 390, "height": 740}, "is_mobile": True, "has_touch": True}
TIME_THE_LOOP = """
    const instantiate = WebAssembly.instantiate;
    window.physics = 0;
    WebAssembly.instantiate = async (...given) => {
        const { exports } = await instantiate(...given);
        const tick = (tables) => {
            physics -= performance.now();
            exports.tick(tables);
            physics += performance.now();
        };
        return { exports: { ...exports, tick } };
    };"""
FIRST_MOVE = """new Promise((moved) => requestAnimationFrame(function look() {
    if (Number(document.getElementById("time")?.value)) moved(performance.now());
    else requestAnimationFrame(look);
})).then((time) => (window.movedAt = time));"""


@contextlib.contextmanager
def exported(name):
    with tempfile.TemporaryDirectory() as folder:
        evogait.replay(name, export=(path := Path(folder, "page.html")))
        yield path


@contextlib.contextmanager
def chromium():
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=shutil.which("chromium"), args=CHROMIUM_FLAGS)


def sizes():
    found = {}
    for name in shipped("champion"):
        with exported(name) as path:
            found[name] = path.stat().st_size / 1000
    print(", ".join(f"{name} {found[name]:.0f} kB" for name in sorted(found, key=found.get)))


def export():
    """Compare an export with one that has no module, and the first export with the second."""

    def seconds(name):
        began = time.perf_counter()
        with exported(name):
            return time.perf_counter() - began

    for name in ("dog-run", "dog-agile"):
        live = min(seconds(name) for _ in range(2))
        with (
            mock.patch.object(Assets, "module_number", return_value=None),
            mock.patch("viewer.web.page.playgrounds_data", return_value=[]),
        ):
            recording = seconds(name)
        print(f"{name}: {live:.2f} s, against {recording:.2f} s for its recording alone")
    with tempfile.TemporaryDirectory() as folder:
        settings, took = os.environ | {"EVOGAIT_CACHE": folder}, []
        for ending in ("glb", "html", "html"):  # the first compiles all but the module
            words = [sys.executable, MAIN, "replay", "dog-run", "--export", f"{folder}/a.{ending}"]
            began = time.perf_counter()
            subprocess.run(words, env=settings, check=True, capture_output=True)
            took.append(time.perf_counter() - began)
    print(f"The first page takes {took[1]:.1f} s, and the second {took[2]:.1f} s")


def frames():
    """Time a phone's page until it moves, and then its frames with the processor throttled."""
    with chromium() as browser:
        for name in CHAMPIONS:
            with exported(name) as path, browser.new_page(**PHONE) as page:
                page.add_init_script(TIME_THE_LOOP + FIRST_MOVE)
                visitor = Visitor(page, path, paused=False).stop_the_clock()
                visitor.slide("#wind", 0)
                visitor.run_for(1, frames=60)
                devtools = page.context.new_cdp_session(page)
                devtools.send("Emulation.setCPUThrottlingRate", {"rate": THROTTLE})
                physics, whole = page.evaluate(f"""() => {{
                    const [before, began] = [physics, performance.now()];
                    runFor([{FRAMES / 60}, {FRAMES}]);
                    return [physics - before, performance.now() - began];
                }}""")
                print(
                    f"{name}: moves after {page.evaluate('movedAt') / 1000:.2f} s. Throttled"
                    f" {THROTTLE} times, physics takes {physics / FRAMES:.2f} ms of a frame, and"
                    f" the whole script {whole / FRAMES:.1f} ms"
                )


def hour():
    """Play for a simulated hour at 4 times the speed, with throws, jumps and changes of ground."""
    with chromium() as browser, exported("dog-agile") as path:
        visitor = Visitor(page := browser.new_page(), path).stop_the_clock()
        devtools, rng = page.context.new_cdp_session(page), np.random.default_rng(0)
        visitor["#speed"].select_option("4")
        page.keyboard.down("ArrowRight")
        for minute in range(1, 61):
            visitor.press(str(1 + minute // 4 % 5) if minute % 4 == 1 else "Space")
            page.mouse.move(*visitor.centre_of("#view [data-role=link][data-link=trunk]"))
            page.mouse.down()
            page.mouse.move(*rng.uniform((50, 100), (800, 400)))
            visitor.run_for(0.1)
            page.mouse.up()
            visitor.run_for(15, frames=150)
            if minute % 20 == 0:  # by now it has been on every ground, and is on the same one
                devtools.send("HeapProfiler.collectGarbage")
                used, nodes = devtools.send("Runtime.getHeapUsage"), visitor["*"].count()
                megabytes = (used["usedSize"] + used["backingStorageSize"]) / 1e6
                print(f"After {minute} minutes: {megabytes:.2f} MB, {nodes} elements", flush=True)
        visitor.leave()


if __name__ == "__main__":
    run_parts(__doc__, sizes, export, frames, hour)

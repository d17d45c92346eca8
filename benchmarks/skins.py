"""What a skin costs: frames a second in a replay, a search's time, and reading a photo.

Name some of `frames`, `search` and `photo` to run only those. The first needs a display; without
one, use `xvfb-run -s "-screen 0 1400x900x24" python benchmarks/skins.py`.
"""

import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

import numpy as np
from command_line import run_parts
from watching import frame_seconds

import evogait
from tests import drawings
from viewer.replay.player import ReplayView
from viewer.replay.playlist import Playlist
from viewer.window import SIZE, Window

BARE = {"creature.skin": None}
GENERATIONS, PAIRS = 12, 3
SHORT = {"task.duration": 2, "trials.report": 4}  # so that a fixed cost would show
SCRATCH = tempfile.TemporaryDirectory()


def wearing_a_photo():
    """The overrides that put a grainy photo of 12 megapixels on a creature."""
    if not (path := Path(SCRATCH.name, "photo.jpg")).exists():
        drawings.photo((4000, 3000)).save(path, quality=92)
    return {"creature.skin": str(path)}


def frames():
    with Window(SIZE) as window:
        assert window.canvas.size == SIZE, "the screen is too small"
        means = []
        for name, overrides in (("no skin", BARE), ("its own", {}), ("a photo", wearing_a_photo())):
            champion = evogait.load_champion("cat", overrides=overrides)
            view = ReplayView(Playlist([("cat", champion)]))
            window.frame(view)  # which cuts the skin
            seconds = frame_seconds(window, view)
            means.append(seconds.mean())
            print(
                f"The cat with {name}: {1 / means[-1]:.0f} frames a second, in"
                f" {means[-1] / means[0]:.2f} times the bare cat's time;"
                f" 99% take under {1e3 * np.quantile(seconds, 0.99):.1f} ms"
            )


def timed_search(config):
    """Its processor seconds, with its checkpoints and files, and its champion's genome."""
    with tempfile.TemporaryDirectory() as out:
        began = time.process_time()
        run = evogait.evolve(config, generations=GENERATIONS, workers=1, audit=False, out=out)
        return time.process_time() - began, run.champion.genome


def search():
    configs = [evogait.load_config("cat", overrides=SHORT | k) for k in (BARE, wearing_a_photo())]
    timed_search(configs[0])  # which loads the compiled code
    for _ in range(PAIRS):
        (bare, first), (dressed, second) = map(timed_search, configs)
        assert first == second
        print(
            f"{GENERATIONS} generations: {bare:.2f} s bare, {dressed:.2f} s with a photo,"
            f" {dressed / bare:.2f} times as long; the same champion"
        )


def photo():
    overrides, began = wearing_a_photo(), time.process_time()
    dressed = evogait.load_champion("cat", overrides=overrides)
    seconds = time.process_time() - began
    added = len(dressed.text()) - len(evogait.load_champion("cat", overrides=BARE).text())
    size = Path(overrides["creature.skin"]).stat().st_size
    print(f"A photo of {size / 1e6:.1f} MB: read in {seconds:.1f} s, adds {added / 1e3:.0f} kB")


if __name__ == "__main__":
    run_parts(__doc__, photo, frames, search)

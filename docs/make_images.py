"""Makes every picture in docs/images with the product itself. It needs no display.

    python docs/make_images.py [NAME...]

Several of them first need a search, and the page's needs Chromium and the `dev` extra.
"""

import functools
import shutil
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

import numpy as np
from PIL import Image

import evogait
from evolution.runs.zoo import read_zoo
from tests.viewer.visitor import CHROMIUM_FLAGS
from viewer.editor.draft import Draft
from viewer.editor.editor_view import EditorView
from viewer.export.filming import export_tiles
from viewer.export.pictures import palette_for
from viewer.replay.feed import Feed
from viewer.replay.grid import Tile
from viewer.replay.player import ReplayView
from viewer.replay.playlist import Playlist
from viewer.replay.watch import WatchView
from viewer.window import SIZE, canvas_for

IMAGES = Path(__file__).parent / "images"
SCRATCH = tempfile.TemporaryDirectory()
GENERATIONS = 60
RACERS = "bounder", "luxo", "walker", "crawler", "biped"
RUNNERS = "horse-gallop", "kangaroo", "dog-gallop", "person-run"
NAMED = "horse-gallop", "dog-gallop", "kangaroo", "snake"
STRIDERS = "person", "person-run", "dog", "horse-run", "raptor"
TUTORIAL = [  # the drags of docs/editor.md, m
    ((-0.2, 0.3), (0.2, 0.3)),
    ((-0.2, 0.3), (-0.15, 0.15)),
    ((-0.15, 0.15), (-0.2, 0.0)),
    ((0.2, 0.3), (0.15, 0.15)),
    ((0.15, 0.15), (0.2, 0.0)),
]


def photograph(view, path):
    """What its window shows."""
    canvas = canvas_for(SIZE)
    view.draw(canvas)
    canvas.image().save(path)


def play(view, until):
    """The camera eases, so it needs the moments before."""
    canvas = canvas_for(SIZE)
    for view.time in np.linspace(until - 2, until, 30):
        view.draw(canvas)
    return view


def replay_window(path, *names, until=5.0):
    champions = [(name, evogait.load_champion(name)) for name in names]
    photograph(play(ReplayView(Playlist(champions)), until), path)


@functools.cache
def run():
    """A search's folder, and what its window knew three quarters of the way through."""
    feed = Feed(evogait.load_config("bounder"), Path(SCRATCH.name, "bounder"))

    def progress(news):
        if len(feed.history) < 0.75 * GENERATIONS:
            feed(news)

    flags = {"generations": GENERATIONS, "progress": progress}
    evogait.evolve(feed.experiment, out=feed.folder, **flags)
    return feed


@functools.cache
def searched(config):
    """The folder of a run of this config. One that a benchmark has kept saves the search."""
    if kept := sorted((IMAGES.parent.parent / "build" / "bodies").glob(f"{config}-[0-9]")):
        return kept[0]
    return evogait.evolve(config, out=Path(SCRATCH.name, config), audit=False).folder


def watch_window(path):
    view = WatchView(run())
    while not view.renderer:
        view.advance(0)
    photograph(play(view, 2.5), path)


def stacked(path, *names, **options):
    """One figure for each, since champions in one figure share the first one's task."""
    rows = []
    for name in names:
        evogait.replay(name, export=path, **options)
        with Image.open(path) as row:
            rows.append(np.array(row.convert("RGB")))
    Image.fromarray(np.vstack(rows)).save(path)


def report_page(path):
    from playwright.sync_api import sync_playwright

    evogait.replay(run().folder, export=(file := Path(SCRATCH.name, "report.html")))
    with sync_playwright() as driver:
        browser = driver.chromium.launch(
            executable_path=shutil.which("chromium"), args=CHROMIUM_FLAGS
        )
        page = browser.new_page(viewport={"width": 1280, "height": 720}, reduced_motion="reduce")
        page.goto(file.as_uri())
        page.locator("#time").fill("4")
        page.locator("#time").blur()
        last = page.locator("#emergence").bounding_box()
        area = {"x": 0, "y": 0, "width": 1280, "height": last["y"] + last["height"] + 16}
        page.screenshot(path=path, full_page=True, clip=area)


@functools.cache
def tutorial():
    """The editor, after the drags and clicks of the tutorial."""
    view, canvas = EditorView(Draft.open(f"{SCRATCH.name}/pup.yaml"), None), canvas_for(SIZE)

    def drag(start, end):
        view.draw(canvas)
        view.press(view.board.camera.spot(start))
        view.on_release(view.board.camera.spot(end))
        view.draw(canvas)

    for start, end in TUTORIAL:
        drag(start, end)
    for thigh in ((-0.175, 0.225), (0.175, 0.225)):
        drag(thigh, thigh)
        view.press(view.buttons["Give its limb a twin"][0].centre)
    view.key("ctrl+s")
    drag((-0.2, 0.3), (-0.2, 0.3))
    return view


def tutorial_gait(path):
    body = tutorial().draft.body
    found = evogait.evolve(body, generations=GENERATIONS, audit=False)
    evogait.replay(found.champion, export=path, duration=4, size=(640, 280))


def evolved_creatures(path):
    """The first few of a zoo of runners, of swimmers and of jumpers."""
    counts = {"bodies": 6, "swimmers": 3, "jumpers": 3}
    members = []
    for name, count in counts.items():
        zoo = read_zoo(searched(name))
        members += [each for each in zoo if each.figures.get("passed_audit", True)][:count]
    export_tiles(list(map(Tile.of_member, members)), Path(path), (880, 540), 2.0)


PICTURES = {
    "animals.gif": lambda path: evogait.replay(*RUNNERS, export=path, duration=6),
    "strides.png": lambda path: stacked(path, *STRIDERS, stride=True),
    "named-gaits.png": lambda path: stacked(path, *NAMED, stride=True),
    "cat.gif": lambda path: evogait.replay("cat", export=path, duration=4, size=(640, 300)),
    "rhythm.png": lambda path: replay_window(path, "dog"),
    "fish-chase.gif": lambda path: evogait.replay(
        "fish-chase", export=path, duration=8, size=(640, 300)
    ),
    "replay.png": lambda path: replay_window(path, "luxo"),
    "waves.png": lambda path: replay_window(path, "biped"),
    "race.png": lambda path: replay_window(path, *RACERS, until=1.0),
    "strobe.png": lambda path: evogait.replay("bounder", "luxo", "walker", export=path),
    "hill.png": lambda path: evogait.replay("bounder-hill", export=path),
    "parts.png": lambda path: stacked(path, "jansen", "car", "bird", stride=True),
    "courses.png": lambda path: stacked(path, "dog-stairs", "dog-hurdles", duration=3.6),
    "report.png": report_page,
    "watch.png": watch_window,
    "generations.png": lambda path: evogait.replay(run().folder, export=path, size=(1200, 1400)),
    "plot.png": lambda path: evogait.plot(run().folder, out=path),
    "study.png": lambda path: evogait.study(
        "textbook", vary={"search.stages.ga.step": [0.005, 0.1, 0.5]}, seeds=8
    ).figure.savefig(path, dpi=160),
    "map.png": lambda path: evogait.plot(searched("repertoire"), out=path),
    "front.png": lambda path: evogait.plot(searched("pareto"), out=path),
    "lineage.png": lambda path: evogait.plot(searched("textbook"), out=path, show="lineage"),
    "creatures.gif": evolved_creatures,
    "ancestors.png": lambda path: evogait.plot(searched("bodies"), out=path, show="lineage"),
    "editor.png": lambda path: photograph(tutorial(), path),
    "dog.gif": tutorial_gait,
    "walk.png": lambda path: evogait.animate("walk", export=path),
}


def shrink(path):
    """Flat colours lose little to a palette, and the file is much smaller."""
    with Image.open(path) as picture:
        whole = picture.convert("RGB")
    small = whole.quantize(palette=palette_for(whole, 256), dither=Image.Dither.NONE)
    small.save(path, optimize=True)


if __name__ == "__main__":
    IMAGES.mkdir(exist_ok=True)
    with SCRATCH:
        for name in sys.argv[1:] or PICTURES:
            PICTURES[name](path := IMAGES / name)
            if path.suffix == ".png":
                shrink(path)
            print(f"{name}: {path.stat().st_size / 1e3:.0f} kB")

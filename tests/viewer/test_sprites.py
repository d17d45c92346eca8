"""Sprite sheets and their atlases, as measured and as Phaser plays them."""

import base64
import itertools
import json
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image

import evogait
from storage.pictures import stored_picture
from tests.files.support import SAMPLES
from tests.support import ROOT
from viewer.export import sprites

PHASER = ROOT / "build" / "phaser" / "node_modules" / "phaser" / "dist" / "phaser.min.js"
FEW = {"trials.report": 1}
_PLAY = """([image, atlas]) => new Promise((resolve) => {
    const scene = {
        preload() { this.load.aseprite("it", image, atlas); },
        async create() {
            const played = {}, sprite = this.add.sprite(100, 150);
            for (const { key } of this.anims.createFromAseprite("it")) {
                const frames = new Set();
                sprite.play({ key, timeScale: 2, skipMissedFrames: false });
                frames.add(sprite.frame.name);
                sprite.on("animationupdate", () => frames.add(sprite.frame.name));
                await new Promise((done) => sprite.once("animationcomplete", done));
                played[key] = [...frames].map(Number);
            }
            resolve({ played, origin: [sprite.displayOriginX, sprite.displayOriginY],
                      picture: this.game.canvas.toDataURL() });
        },
    };
    new Phaser.Game({ type: Phaser.CANVAS, width: 200, height: 200, transparent: true,
                      audio: { noAudio: true }, banner: false, scene });
})"""


class Sheet:
    def __init__(self, path):
        self.path, self.atlas = path, json.loads(path.with_suffix(".json").read_text())
        self.meta, self.entries = self.atlas["meta"], list(self.atlas["frames"].values())
        self.tags = {tag["name"]: tag for tag in self.meta["frameTags"]}
        pixels = np.asarray(Image.open(path.with_name(self.meta["image"]))).astype(int)
        boxes = (entry["frame"] for entry in self.entries)
        self.frames = np.array([pixels[b["y"] :, b["x"] :][: b["h"], : b["w"]] for b in boxes])
        self.pivot = self.meta["slices"][0]["keys"][0]["pivot"]

    def rows(self, name):
        return list(range(self.tags[name]["from"], self.tags[name]["to"] + 1))

    def steps(self, name):
        """How much each frame of a loop differs from the one before it. The seam comes first."""
        frames = self.frames[self.rows(name)]
        return np.abs(frames - np.roll(frames, 1, axis=0)).mean(axis=(1, 2, 3))

    def soles(self):
        """How far each frame's lowest pixel is above the pivot."""
        rows = (self.frames[..., 3] > 127).any(axis=2)
        return self.pivot["y"] - (rows.shape[1] - rows[:, ::-1].argmax(axis=1))


def sheet_of(folder, name, size):
    evogait.replay(name, export=folder / f"{name}.png", sprites=True, size=size, overrides=FEW)
    return Sheet(folder / f"{name}.png")


@pytest.fixture(scope="module")
def cat(tmp_path_factory):
    return sheet_of(tmp_path_factory.mktemp("sprites"), "cat", "160x120")


@pytest.fixture(scope="module")
def agile(tmp_path_factory):
    return sheet_of(tmp_path_factory.mktemp("sprites"), "dog-agile", "96x96")


def test_an_agile_champion_has_five_clips_on_one_pivot(agile):
    assert list(agile.tags) == ["idle", "walk", "run", "back", "jump"]
    assert [row for name in agile.tags for row in agile.rows(name)] == list(
        range(len(agile.frames))
    )
    speeds = evogait.load_champion("dog-agile").speeds
    for name, asked in {"idle": 0, **speeds._asdict()}.items():
        assert agile.tags[name]["metresPerSecond"] == pytest.approx(asked, rel=0.3, abs=0.05)
        assert abs(agile.soles()[agile.rows(name)].min()) <= 1 and "repeat" not in agile.tags[name]
    jump = agile.soles()[agile.rows("jump")] / agile.meta["pixelsPerMetre"]
    assert jump[0] < 0.03 > jump[-1] and jump.max() > 0.1 and agile.tags["jump"]["repeat"] == "1"


def test_frames_are_see_through_whole_and_of_the_size_asked_for(cat):
    opacity = cat.frames[..., 3]
    assert cat.frames.shape[1:] == (120, 160, 4) and cat.rows("stride") == list(range(len(opacity)))
    assert not opacity[:, [0, -1]].any() and not opacity[:, :, [0, -1]].any()
    assert 0.15 < (opacity == 255).mean() < 0.6


def test_the_loop_has_no_jump_and_no_pause_at_its_seam(cat):
    seam, *others = cat.steps("stride")
    assert 0.7 * min(others) < seam < 1.2 * max(others)


def test_each_foot_lands_once_and_on_the_pivots_level(cat):
    landings = {foot: row for row, entry in enumerate(cat.entries) for foot in entry["footfalls"]}
    assert len(landings) == sum(len(entry["footfalls"]) for entry in cat.entries) == 4
    assert np.abs(cat.soles()[list(landings.values())]).max() <= 4
    shares = {"x": cat.pivot["x"] / 160, "y": cat.pivot["y"] / 120}
    assert all(entry["pivot"] == shares for entry in cat.entries)


def test_at_the_atlas_speed_a_standing_foot_stays_put(tmp_path):
    sheet = sheet_of(tmp_path, "walker", "300x300")
    times = np.cumsum([0, *(entry["duration"] for entry in sheet.entries)])[:-1] / 1000
    speed, prints = sheet.tags["stride"]["speed"], []
    for frame, time in zip(sheet.frames, times, strict=True):
        prints.append(np.flatnonzero(frame[sheet.pivot["y"] - 1, :, 3] > 127) + speed * time)
    slides = [
        np.abs(a[:, None] - b).min(axis=0)
        for a, b in itertools.pairwise(prints)
        if len(a) and len(b)
    ]
    assert np.median(np.concatenate(slides)) < 0.15 * speed * times[1]
    metres = speed / sheet.meta["pixelsPerMetre"]
    assert metres == pytest.approx(evogait.load_champion("walker").speed, rel=0.1)


def test_an_atlas_keeps_every_key_of_the_stored_one(cat):
    stored = Sheet(SAMPLES / "sprites" / "luxo.png")
    assert (
        stored.meta.keys() <= cat.meta.keys() and stored.entries[0].keys() <= cat.entries[0].keys()
    )
    assert stored.tags["stride"].keys() <= cat.tags["stride"].keys()


def plays_in_phaser(browser, sheet):
    if not PHASER.exists():
        pytest.skip("needs the Phaser that .ci/phaser installs")
    image = "data:image/png;base64," + base64.b64encode(sheet.path.read_bytes()).decode()
    with browser.new_page() as page:
        page.add_script_tag(path=PHASER)
        seen = page.evaluate(_PLAY, [image, sheet.atlas])
    assert seen["played"] == {name: sheet.rows(name) for name in sheet.tags}
    assert seen["origin"] == pytest.approx([sheet.pivot["x"], sheet.pivot["y"]])
    shown = np.asarray(stored_picture(seen["picture"]))[..., 3]
    assert shown.sum() == pytest.approx(sheet.frames[-1, ..., 3].sum(), rel=0.05)


def test_phaser_plays_each_clip(browser, cat, agile):
    plays_in_phaser(browser, cat)
    plays_in_phaser(browser, agile)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--export", "a.gif"], "ends in .png"),
        (["--export", "a.png", "--stride"], "leave out --stride"),
        (["--export", "a.png", "bounder"], "one creature"),
        (["--export", "a.png", "--size", "8x8"], "from 16"),
        (["--export", "a.png", "--size", "4096x4096"], "lower --size"),
        (["--export", "mine.png"], "would overwrite"),
    ],
)
def test_what_cannot_be_a_sheet_is_refused_and_nothing_is_lost(cli, words, cause):
    Path("mine.json").write_text('{"genome": []}')
    outcome = cli("replay", "luxo", "--sprites", "--set", "trials.report=1", *words)
    assert outcome.status == 2 and cause in outcome.err
    assert [path.read_text() for path in Path().iterdir()] == ['{"genome": []}']


def test_a_sheet_replaces_its_own_atlas_but_not_the_picture_that_it_is_made_from(cli):
    words = "replay", "luxo", "--sprites", "--size", "32x32", "--set", "trials.report=1"
    assert [cli(*words, "--export", "a.png").status for _ in range(2)] == [0, 0]
    assert "an input" in cli(*words, "--export", "a.png", "--set", "creature.skin=a.png").err


@pytest.mark.parametrize("loops", [True, False])
def test_a_landing_at_the_very_end_wraps_round_only_in_a_loop(loops):
    motion = SimpleNamespace(duration=1.0, loops=loops, pose=lambda time: None)
    motion.footfalls = lambda: [(0.999, "foot")]
    landings = [links for _, _, links in sprites._frames(motion)]
    assert landings.pop(0 if loops else -1) == ["foot"] and not any(landings)

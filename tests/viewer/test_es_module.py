"""Exported .mjs modules under node: the same loop as the native lanes, and what games call."""

import math
import re

import numpy as np
import pytest
from pytest import approx

import evogait
from controllers import CONTROLLERS
from numerics import compiled
from storage import registry
from storage.shipped import shipped
from tests.core.lane_rig import record_in_lanes
from tests.modules import speed_untouched, under_node
from tests.plugins.support import FILES, edited, forget_plugins
from tests.viewer.bodies import untrained
from viewer.portrait import short_clip
from viewer.web.es_module import es_module
from worlds.wasm import module
from worlds.wasm.image import in_live_physics

SECONDS = 2
DRAWN = "world.terrain.points=[[0.9, 0], [1.2, 0.03], [1.2, 0], [2, 0.05]]"
CASES = {  # between them, each kind of controller, ground and fluid
    "san, pistons": ("crawler", []),
    "sine": ("biped", []),
    "keyframes": ("biped-keyframes", []),
    "mlp": ("biped-ppo", []),
    "agile": ("dog-agile", ["task.commands=[{at: 0, speed: 2}, {at: 0.8, jump: true}]"]),
    "rhythm, loops, wind": ("jansen", ["world.wind=-6"]),
    "slope": ("car", ["world.terrain.slope=8"]),
    "heightfield": ("bounder-hill", ["world.terrain.roughness=0.02"]),
    "stairs": ("dog-stairs", ["world.terrain.stairs.start=1"]),
    "hurdles": ("dog-hurdles", []),
    "gaps": ("bounder", ["world.terrain.gaps={width: 0.03, spacing: 0.7}"]),
    "drawn": ("bounder", [DRAWN]),
    "water, target": ("fish-chase", ["world.wind=0.02"]),
    "air, wings": ("bird", []),
}
_POSES = """
    const poses = [];
    for (let tick = 0; tick < %d; tick++, creature.step(1 / %d))
        poses.push(creature.links.map(({ x, y, angle }) => [x, y, angle]));
    return poses;"""


@pytest.fixture
def export(tmp_path):
    """Writes the module of a champion's first trial, and returns its path and its clip."""

    def write(champion, *settings):
        clip = short_clip(evogait.load_champion(champion, overrides=settings), SECONDS)
        (path := tmp_path / "creature.mjs").write_text(es_module(clip), "utf-8")
        return path, clip

    return write


@pytest.fixture
def plugins():
    yield evogait.load_plugins
    forget_plugins()


def check_against_the_lanes(path, clip):
    trial = in_live_physics(clip.simulator, clip.trial)
    trace, _ = record_in_lanes(clip.simulator, clip.genome, trial)
    poses = np.array(under_node(path, _POSES % (len(trace.time), clip.rate)))
    assert np.ptp(trace.angles, axis=0).max() > 5, "it must move"
    assert poses[..., :2] == approx(trace.positions, abs=1e-5)
    assert np.degrees(poses[..., 2]) == approx(trace.angles, abs=1e-3)


@pytest.mark.parametrize("case", CASES)
def test_its_poses_are_the_native_lanes(case, export):
    name, settings = CASES[case]
    check_against_the_lanes(*export(name, *settings))


def test_so_they_are_for_the_other_controllers_and_a_plug_in(export, plugins):
    plugins(FILES["oscillator"])
    covered = {evogait.load_champion(name).controller.type for name, _ in CASES.values()}
    others = sorted(set(CONTROLLERS) - covered)
    assert any(registry.plugin_of(CONTROLLERS[kind]) for kind in others)
    for kind in others:
        settings = [f"controller={{type: {kind}}}"]
        check_against_the_lanes(*export(untrained("bounder", "sine", settings)))


def test_a_plug_in_may_use_constants_and_the_maths_library(export, plugins, tmp_path):
    table = "(0.5, 0.9, 0.7)[actuator % 3] * math.exp(-dt) * math.sqrt(1 + dt)"
    plugins(edited(tmp_path, "oscillator", "swing * wave", f"swing * wave * {table}"))
    check_against_the_lanes(*export(untrained("bounder", "sine", ["controller=oscillator"])))


@pytest.mark.parametrize("case", ["slope", "heightfield", "stairs", "gaps", "drawn"])
def test_its_ground_is_the_trials(case, export):
    name, settings = CASES[case]
    path, clip = export(name, *settings)
    points = np.array(under_node(path, "creature.step(3); return creature.ground(-2.01, 6.01);"))
    x = np.linspace(-2, 6, 397)
    assert np.interp(x, *points.T) == approx(clip.surface.height(x), abs=2e-3)


def test_it_is_one_file_that_exports_only_create(cli, tmp_path):
    outcome = cli("replay", "luxo", "--export", "luxo.mjs", "--set", "trials.report=1")
    text = (path := tmp_path / "luxo.mjs").read_text("utf-8")
    assert outcome.status == 0 and not re.search(r"^import|\bdocument\b", text, re.MULTILINE)
    script = """
        const other = await create(), before = creature.links;
        creature.step(1);
        const [moved, still] = [creature.centre, other.links];
        for (let frame = 0; frame < 144; frame++) other.step(1 / 144);
        creature.reset();
        const names = Object.keys(await import(process.argv[1]));
        return [names, before, still, creature.links, moved, other.centre];"""
    names, before, still, again, moved, in_frames = under_node(path, script)
    assert names == ["create"] and before == still == again
    assert [link["name"] for link in before] == list(evogait.trace("luxo").links)
    assert moved["x"] > 0.3 and in_frames == approx(moved)
    assert "one creature" in cli("replay", "luxo", "fish", "--export", "two.mjs").err


def test_an_agile_dog_gets_up_from_its_nose(export):
    script = """
        creature.step(1);
        const nose = () => creature.links.find(({ name }) => name === "head").y;
        const heights = [nose()];
        creature.push(0, -4, "head");
        for (let frame = 0; frame < 60; frame++, creature.step(0.05))
            heights.push(nose());
        return [heights, creature.fallen];"""
    heights, fallen = under_node(export("dog-agile")[0], script)
    assert min(heights) < 0.25 and heights[-1] > 0.8 * heights[0] and not fallen


def test_a_push_changes_the_whole_bodys_speed_and_gravity_acts(export):
    script = """
        return [undefined, "head"].map((link) => {
            creature.gravity = 3;
            creature.reset();
            creature.push(0, 4);
            creature.step(0.5);
            const speed = () => {
                const before = creature.centre;
                creature.step(0.1);
                return [creature.centre.x - before.x, creature.centre.y - before.y];
            };
            const before = speed();
            creature.push(0.5, -0.25, link);
            return speed().map((now, axis) => (now - before[axis]) / 0.1);
        });"""
    for change in under_node(export("luxo")[0], script):
        assert change == approx([0.5, -0.25 - 3 * 0.1], abs=1e-3)


@pytest.mark.parametrize("name", ["luxo", "dog-stairs"])
def test_a_slope_set_on_the_way_is_under_its_feet(name, export):
    script = """
        const over = ({ x, y } = creature.centre) => y - creature.ground(x, x)[0][1];
        creature.step(4);
        const [before, { x }] = [over(), creature.centre];
        const rise = (from = creature.ground(x, x + 40)) => from.at(-1)[1] - from[0][1];
        const level = rise();
        creature.slope = 0.05;
        const [after, tilted] = [over(), rise()];
        creature.step(0.2);
        return [before, after, over(), (tilted - level) / 40, creature.starts];"""
    before, after, later, gradient, starts = under_node(export(name)[0], script)
    assert (after, gradient, starts) == approx((before, math.tan(0.05), 1), abs=1e-4)
    assert later == approx(before, rel=0.5)


@pytest.mark.parametrize("name", ["dog-hurdles", "bounder-hill", "fish"])
def test_no_throw_leaves_a_number_that_is_not_finite(name, export):
    script = """
        const seen = [];
        for (const speed of [30, -300, 1e4, -1e30]) for (const { name } of creature.links) {
            creature.push(speed, -Math.abs(speed), name);
            creature.step(0.1);
            seen.push(creature.links.every(({ x, y, angle }) => Number.isFinite(x + y + angle)));
        }
        return [seen.every(Boolean), creature.starts];"""
    finite, starts = under_node(export(name)[0], script)
    assert finite and starts > 1


def test_an_agile_champion_stands_and_then_does_as_it_is_told(export):
    path, clip = export("dog-agile")
    script = """
        const went = (seconds, from = creature.centre.x) => {
            creature.step(seconds);
            return (creature.centre.x - from) / seconds;
        };
        const standing = [creature.speed, went(3)];
        creature.speed = creature.speeds.walk;
        const walking = [went(2), went(3)][1], level = creature.centre.y;
        creature.jump();
        const heights = Array.from({ length: 60 }, () => went(1 / 60) * 0 + creature.centre.y);
        creature.speed = 1000;
        return [standing, walking, Math.max(...heights) - level, creature.speed];"""
    standing, walking, leap, fastest = under_node(path, script)
    speeds = clip.experiment.speeds
    assert standing == approx([0, 0], abs=0.1) and walking == approx(speeds.walk, abs=0.15)
    assert leap > 0.1 and fastest == speeds.run


@pytest.mark.parametrize("name", [name for name in shipped("champion") if "-agile" in name])
def test_an_agile_champion_holds_the_walk_of_its_script(name, export):
    walk = evogait.load_champion(name).speeds.walk
    assert speed_untouched(export(name, f"task.speed={walk}")[0], 30) == approx(walk, rel=0.1)


def test_bad_calls_say_what_is_wrong_and_change_nothing(export):
    script = """
        const calls = [
            () => creature.step(NaN), () => creature.step(-1), () => creature.push("1", 0),
            () => creature.push(1, 0, "tail"), () => (creature.speed = 1), () => creature.jump(),
            () => (creature.target = { x: 0, y: 0 }), () => (creature.slope = 10),
        ];
        const [said, other] = [calls.map(refusal), await create()];
        for (const each of [creature, other]) each.step(1);
        return [said, creature.links, other.links];"""
    said, links, untouched = under_node(export("luxo")[0], script)
    causes = "seconds", "from 0", "dvx", "foot", "agile", "agile", "no target", "slope"
    assert all(cause in words for cause, words in zip(causes, said, strict=True))
    assert links == untouched


def test_a_built_module_is_read_from_the_cache(export, monkeypatch):
    text = export("luxo")[0].read_text("utf-8")
    module._module.cache_clear()
    monkeypatch.setattr(compiled, "shortcuts", None)  # no compile can begin
    assert export("luxo")[0].read_text("utf-8") == text

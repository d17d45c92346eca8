"""Driving a champion: the rules, the game, and the window under a real X server."""

import math

import numpy as np
import pygame
import pytest
from hypothesis import given
from hypothesis import strategies as st

import evogait
from controllers.base import Speeds
from creatures.body_plans import gait_length
from tests.core.obedient_car import obedient_car
from tests.viewer.hands import xdotool
from viewer.editor.draft import Draft
from viewer.editor.editor_view import EditorView
from viewer.landscape import obstacles
from viewer.play import rules
from viewer.play.game import Game
from viewer.replay.feed import Feed
from viewer.replay.player import ReplayView
from viewer.replay.playlist import Playlist
from viewer.window import canvas_for
from worlds.simulator import Simulator

SPEEDS = Speeds(-0.4, 1.2, 5.0)


@pytest.fixture(scope="module")
def car():
    return obedient_car()


def run(game, seconds, speed=0.0):
    for _ in range(round(20 * seconds)):
        game.advance(1 / 20, speed)
    return game.clip.centre(game.time)[0]


@given(st.floats(-1, 1), st.floats(0, 1))
def test_no_control_asks_for_a_speed_out_of_range(stick, trigger):
    speed = rules.asked_speed(SPEEDS, *map(rules.past_dead_zone, (stick, trigger)))
    assert SPEEDS.refusal(speed) is None
    assert np.sign(speed) == np.sign(stick) * (abs(stick) > rules.DEAD_ZONE)


def test_the_keys_ask_for_its_own_reverse_walk_and_run():
    assert tuple(rules.asked_speed(SPEEDS, *keys) for keys in [(-1, 1), (1, 0), (1, 1)]) == SPEEDS


@pytest.mark.parametrize("name", ["person", "luxo", "dog-stairs"])
def test_every_ground_suits_the_body_and_leaves_its_genome_alone(name):
    champion = evogait.load_champion(name)
    hip, own = gait_length(champion.creature), Simulator(champion).controller.genes.names
    x, heights = np.linspace(0, rules.finish_line(champion.creature), 2000), {}
    for ground in rules.GROUNDS:
        simulator = Simulator(rules.on_ground(champion, ground))
        assert simulator.experiment.creature.sensors == champion.creature.sensors
        assert simulator.controller.genes.names == own
        surface = simulator.surface(simulator.trials([0], varied=False))
        heights[ground] = surface.height(x)
    steepest = np.abs(np.diff(heights["slopes"]) / np.diff(x)).max()
    assert math.degrees(math.atan(steepest)) == pytest.approx(10, abs=0.2)
    assert not heights["flat"].any() and 0.05 < np.ptp(heights["rough"]) / hip <= 0.08
    assert np.abs(np.diff(heights["steps"])).max() == pytest.approx(0.1 * hip, rel=1e-3)
    assert len(obstacles(surface, 0, x[-1]).hurdles) == 2  # of the course, which comes last
    assert heights["course"][[0, -1]] == pytest.approx(0, abs=1e-5)


def test_a_fallen_creature_is_stood_up_where_it_lies_and_clear_of_the_steps():
    game = Game("person", evogait.load_champion("person"), "steps")
    assert game.advice.endswith("evogait play person-agile")
    run(game, 2.5)
    game.live.shove(3)
    while not game.clip.mishap(game.time):
        run(game, 0.05)
    lying = run(game, rules.PAUSE_AFTER_FALL - 0.1)
    assert game.falls == 0 and game.clip.height(game.time) < 0.5
    while not game.falls:
        standing = run(game, 0.05)
    walls, size = game.clip.surface.edges(0, 20)[:, 0], game.clip.size
    assert abs(standing - lying) < size and np.abs(walls - standing).min() > size / 2
    assert game.clip.height(0) > 0.9 and run(game, 1.6) > standing + 0.3


def test_a_creature_that_gets_up_by_itself_has_not_fallen():
    game = Game("dog", dog := evogait.load_champion("dog-agile"))
    run(game, 1)
    game.live.shove(0, -4, dog.creature.link_index("head"))
    run(game, 2)
    trace = game.live.trace()
    assert trace.contacts[:, trace.links.index("head")].any()
    up = run(game, 3, 1.0)
    assert run(game, 2, 1.0) == pytest.approx(up + 2, abs=0.3) and game.falls == 0


def test_a_creature_that_falls_into_a_wide_gap_is_stood_on_its_rim():
    gaps = {"world.terrain": {"gaps": {"width": 3, "spacing": 9, "start": 4}}}
    simulator = Simulator(evogait.load_config("dog", overrides=gaps))
    surface = simulator.surface(simulator.trials([0], varied=False))
    assert [rules.place_to_stand(surface, x, 1.0) for x in (2, 5.1, 6.1)] == pytest.approx(
        [2, 3.35, 7.6]
    )


def test_the_course_is_timed_from_the_first_step_to_the_flag(car):
    game = Game("car", car, "course")
    run(game, 1)
    assert game.clock == 0
    run(game, 1.1 * game.finish / 1.5 + 1, 1.5)
    assert game.finished and game.best_time == pytest.approx(game.finish / 1.5, rel=0.05)
    game.restart()
    assert (run(game, 0.1), game.finished) == (pytest.approx(0, abs=0.01), False)


def test_the_keys_a_gamepad_and_the_mouse_drive_it(at_window, car, tmp_path):
    def script(hands):
        view, game = hands.view, hands.view.game

        def told():
            hands.until(lambda time=view.time: view.time > time + 0.1)
            tally = game.clip.trace._tallies[-1]
            return round(tally["asked_speed"], 3), tally["jumps_asked"]

        assert hands.reads("Shift runs") and told() == (0, 0)
        hands.send("keydown", "d")
        assert told() == (round(game.speeds.walk, 3), 0) and not hands.reads("Shift runs")
        pygame.key.set_repeat(20, 20)
        xdotool("keydown", "Shift_L", "keydown", "space")  # `send` would let go of Shift
        hands.until(lambda: "space" in view.held)
        assert told() == (1.5, 1) == told()
        hands.send("keyup", "space", "keyup", "Shift_L", "keyup", "d", "keydown", "Left")
        assert told() == (-0.5, 1)
        hands.send("keyup", "Left")
        pygame.key.set_repeat()

        for axis in (pygame.CONTROLLER_AXIS_LEFTX, pygame.CONTROLLER_AXIS_TRIGGERRIGHT):
            pygame.event.post(pygame.Event(pygame.CONTROLLERAXISMOTION, axis=axis, value=32767))
        pygame.event.post(pygame.Event(pygame.CONTROLLERBUTTONDOWN, button=0))
        hands.frame()
        assert told() == (1.5, 2)
        pygame.event.post(pygame.Event(pygame.CONTROLLERAXISMOTION, axis=0, value=3000))

        hands.click("rough")
        assert game.clip.surface.uneven and told() == (0, 0)
        hands.key("1", "p")
        hands.drag((300, 400), (300, 150))
        hands.until(lambda: not game.clip.trace.contacts[-1].any())
        xdotool("key", "Escape")
        hands.until(lambda: view.closed)

    car.save(tmp_path / "car.json")
    at_window(script, "play", "car.json", "--size", "720x448")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["luxo", "--ground", "rugh"], "--ground cannot be 'rugh'; did you mean 'rough'?"),
        (["fish", "--ground", "flat"], "lives in water"),
        (["luxo"], "play needs a window"),
    ],
)
def test_what_cannot_be_played_is_refused(cli, monkeypatch, arguments, message):
    monkeypatch.delenv("SDL_VIDEODRIVER")
    outcome = cli("play", *arguments)
    assert outcome.status == 2 and message in outcome.err


def test_a_replay_shows_the_command_and_the_push():
    script = [{"speed": 0.7}, {"at": 1, "jump": True}]
    pushes = {"trials.pushes": {"speed": 0.3, "every": 1.2}}
    car = evogait.load_champion(obedient_car(commands=script), overrides=pushes)
    view, canvas = ReplayView(Playlist([("car", car)]), details=False), canvas_for((1280, 720))
    trace = view.renderer.focus(0).trace

    def words_at(time):
        view.seek(time)
        view.draw(canvas)
        return {text for text, _ in canvas.written}

    assert {"asked for", "0.70 m/s"} <= words_at(0.5) and "0.3 m/s" not in words_at(0.5)
    assert "a jump!" in words_at(1.2) - words_at(1.9)
    assert "0.3 m/s" in words_at(trace.time[np.flatnonzero(trace._tallies["pushed"])[0]] + 0.1)


def test_teach_and_play_runs_agile_and_hands_over_the_keys(tmp_path):
    def evolve(config):
        """In the place of minutes of teaching, it leaves the shipped champion in the folder."""
        assert (config.creature.name, config.controller.type) == ("dog", "agile")
        evogait.load_champion("dog-agile").save(tmp_path / "champion.json")
        feed = Feed(config, tmp_path)
        feed.finished = True
        return feed

    editor, canvas = EditorView(Draft.open("dog"), evolve), canvas_for((1280, 720))
    editor.draw(canvas)
    editor.press(editor.buttons["Teach and play"][0].centre)
    editor.front.advance(0)
    view, walk = editor.front, editor.front.game.speeds.walk
    view.held = {"right": 1.0}
    view.key("b")
    for _ in range(40):
        view.advance(0.1)
    view.draw(canvas)
    assert view.game.clip.velocity(view.time)[0] == pytest.approx(walk, rel=0.2)
    assert {"strides in use", "gallop", "hidden layer 2"} <= {text for text, _ in canvas.written}
    clip = view.game.clip
    assert clip.simulator.controller.guide_weights(clip.trace._memory[-1]).tolist()[:3] == [0, 0, 1]


def test_a_body_with_no_legs_is_told_why_it_cannot_be_taught():
    editor = EditorView(Draft.open("snake"), evolve=None)
    editor.key("l")
    assert editor.child is None and "stands on legs" in editor.problem


def test_racers_get_the_same_commands(car):
    slower = obedient_car(gain=0.5).replace(seed=7)
    clips = Playlist([("a", car), ("b", slower)], duration=8).scene(0).clips
    first, second = (clip.trace._tallies["asked_speed"] for clip in clips)
    assert np.array_equal(first, second) and len(set(first)) > 1

"""Commands and pushes reach a trial in the same way on both solvers, and follow from its seed."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import evogait
from evogait.idle_settings import idle_settings
from numerics.lanes import Lanes
from storage.errors import InputError
from tests.core import rigs
from tests.core.lane_rig import record_in_lanes
from worlds.live import LiveTrial
from worlds.loop.chance import SEEDS, chance
from worlds.simulator import Simulator

SCRIPT = [{"at": 0.5, "speed": 1.3}, {"at": 1, "jump": True}, {"at": 2, "speed": -0.2}]


def tallies_of(sim, solver, seed=0, duration=12):
    trial, genome = sim.trials([seed], duration, count=1), rigs.steady(sim, 0)
    record = sim.record if solver == "pymunk" else lambda *given: record_in_lanes(sim, *given)
    trace = record(genome, trial)[0]
    return trace, trace._tallies


@given(st.integers(0, SEEDS - 1), st.integers(0, 10**6), st.integers(0, 4))
@settings(max_examples=200, derandomize=True, deadline=None)
def test_float32_draws_what_float64_draws(seed, count, purpose):
    lanes = (Lanes(np.array([each], np.float32)) for each in (seed, count))
    drawn = chance(float(seed), float(count), purpose)
    assert 0 <= drawn < 1
    assert chance(*lanes, purpose).values[0] == np.float32(drawn)


def test_draws_are_even_and_unrelated():
    draws = np.array([[chance(12345.0, n, purpose) for n in range(4000)] for purpose in (0, 1)])
    assert np.histogram(draws, 10, (0, 1))[0] == pytest.approx(800, rel=0.12)
    related = np.corrcoef([draws[0, 1:], draws[0, :-1], draws[1, 1:]]) - np.eye(3)
    assert np.abs(related).max() < 0.05


def test_a_script_is_followed_to_the_tick():
    _, tallies = tallies_of(rigs.sled(task={"type": "steer", "commands": SCRIPT}), "pymunk", 0, 3)
    assert tallies["asked_speed"][[0, 59, 60, 239, 240]].tolist() == [0, 0, 1.3, 1.3, -0.2]
    assert tallies["jumps_asked"][[119, 120, -1]].tolist() == [0, 1, 1]


def test_both_solvers_draw_the_same_commands_and_pushes():
    pushes = {"speed": 0.1, "every": 0.5}
    sim = rigs.sled(task={"type": "steer", "speeds": [-1, 2]}, trials={"pushes": pushes})
    ours, theirs = (tallies_of(sim, solver, duration=5)[1] for solver in ("pymunk", "lanes"))
    for name in ("asked_speed", "jumps_asked", "pushed"):
        assert theirs[name] == pytest.approx(ours[name], abs=1e-5)
    assert len(set(ours["pushed"])) > 1


def test_random_commands_cover_their_range_and_follow_from_the_seed():
    sim = rigs.sled(task={"type": "steer", "speeds": [-1, 2]})
    first, again, other = (tallies_of(sim, "pymunk", seed, 300)[1] for seed in (1, 1, 2))
    speeds = first["asked_speed"]
    assert np.array_equal(speeds, again["asked_speed"])
    assert not np.array_equal(speeds, other["asked_speed"])
    assert -1 <= speeds.min() < -0.8 and 1.8 < speeds.max() <= 2 and (speeds == 0).any()
    assert 20 < first["jumps_asked"][-1] < 60


@rigs.BOTH_SOLVERS
def test_a_push_changes_the_whole_bodys_speed(solver):
    sim = rigs.sled(world=rigs.WEIGHTLESS, trials={"pushes": {"speed": 0.7, "every": 0.4}})
    trace, tallies = tallies_of(sim, solver, duration=2)
    shares = sim.model.links["mass"] / sim.model.scene[0].mass
    assert trace.velocities[..., 0] @ shares == pytest.approx(tallies["pushed"], abs=1e-3)
    changes = np.diff(tallies["pushed"])
    assert np.abs(changes[changes != 0]) == pytest.approx(0.7)
    gaps = np.diff(np.flatnonzero(changes)) / 120
    assert len(gaps) > 1 and gaps.min() >= 0.2 and gaps.max() <= 0.61


def test_a_push_is_no_energy_from_nowhere():
    pushed = ["trials.pushes={speed: 1, every: 1}"]
    audit = evogait.evaluate("crawler", overrides=pushed, audit=True, trials=2, duration=5).audit
    assert "energy" not in audit.failed_checks


def test_standing_still_obeys_a_speed_of_0_and_no_other():
    scores = []
    for speed in (0, 2):
        sim = rigs.sled(task={"type": "steer", "speed": speed})
        scores.append(sim.run(rigs.steady(sim, 0)[None], sim.trials([0], 2)).score.mean())
    assert scores[0] > 0.98 and scores[1] < 0.05


def test_commands_from_outside_take_the_place_of_the_tasks():
    sim = rigs.sled(task={"type": "steer", "commands": SCRIPT}, world=rigs.WEIGHTLESS)
    live = LiveTrial(sim, rigs.steady(sim, 0), sim.trials([0], count=1))
    live.ask_speed(0.4)
    live.shove(0.4)
    live.advance(360)
    trace = live.trace()
    assert trace._tallies[-1][["asked_speed", "jumps_asked"]].tolist() == (0.4, 0)
    assert trace.centre[-1, 0] - trace.centre[0, 0] == pytest.approx(1.2, rel=0.01)


def test_a_set_speed_may_be_0_or_backwards():
    still, back = (evogait.load_config("stroll", overrides=[f"task.speed={v}"]) for v in (0, -0.5))
    assert (still.task.type, still.task.speed) == ("steer", 0)
    assert (back.held_speed, back.task.direction) == (0.5, -1)
    assert evogait.load_config(back) == back


def test_an_mlp_reads_the_commands_of_steer():
    config = evogait.load_config("mlp", overrides=["task={type: steer}"])
    names = [each.name for each in Simulator(config).controller.observations]
    assert names[-2:] == ["asked speed", "asked jump"]


@pytest.mark.parametrize(
    ("task", "message"),
    [
        ("{type: steer, commands: [{at: 1}]}", "asks for nothing"),
        ("{type: steer, speed: 1, commands: [{speed: 2}]}", "cannot be given with 'commands'"),
        ("{type: steer, speeds: [1, 2]}", "0 or less"),
    ],
)
def test_bad_commands_are_refused(task, message):
    with pytest.raises(InputError, match=message):
        evogait.load_config("mlp", overrides=[f"task={task}"])


def test_a_command_after_the_trials_end_gets_a_warning():
    task = "task={type: steer, duration: 5, commands: [{speed: 1}, {at: 6, jump: true}]}"
    (idle,) = idle_settings(evogait.load_config("mlp", overrides=[task]))
    assert (idle.key, idle.reason) == ("task.commands.1.at", "a trial ends after 5 s")

"""The audit of a steered champion measures each command by itself, and fails what it should."""

import json
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

import evogait
from creatures.body_plans import gait_length
from evolution import command_trials
from evolution.command_trials import CommandTrials
from tests.core.obedient_car import obedient_car
from worlds.audit import AuditContext, judge
from worlds.inspection import Inspection
from worlds.live import LiveTrial
from worlds.obedience import Allowances, HeldSpeed, Jumps, Obedience
from worlds.simulator import Simulator


def trials_of(champion):
    return CommandTrials(Simulator(champion), champion.values)


@pytest.mark.parametrize("speed", [-0.5, 1.5])
def test_the_speed_held_is_that_of_the_wheels(speed):
    held = trials_of(obedient_car(gain=0.8)).hold(speed, trials=2)
    assert (held.held, held.falls) == (pytest.approx(0.8 * speed, rel=0.01), 0)


def test_drift_is_ten_seconds_of_creeping():
    assert trials_of(obedient_car(creep=0.02)).drift(trials=2) == pytest.approx(0.2, rel=0.02)


def test_a_jump_has_the_height_and_the_delay_of_a_throw(monkeypatch):
    class Thrown(LiveTrial):
        """Every link is thrown up at 2 m/s, 0.2 s after the command."""

        due = False

        def jump(self):
            self.due = True

        def advance(self, ticks):
            if self.due:
                super().advance(6)
                masses = self._simulator.model.links["mass"]
                for link, mass in enumerate(masses):
                    self.shove(0, 2 * mass / masses.sum(), link)
                self.due, ticks = False, ticks - 6
            super().advance(ticks)

    car = obedient_car()
    assert trials_of(car).jump(0.5, trials=1) == Jumps(0.5, pytest.approx(0, abs=0.01), None, 0, 1)
    monkeypatch.setattr(command_trials, "LiveTrial", Thrown)
    jumps = trials_of(car).jump(0.5, trials=1)
    assert jumps.height * gait_length(car.creature) == pytest.approx(2**2 / (2 * 9.81), abs=0.01)
    assert jumps.delay == pytest.approx(0.2, abs=0.04)


def test_the_largest_shove_is_the_last_that_is_survived(monkeypatch):
    trials = trials_of(obedient_car())
    unit = trials.allowances.shove
    for limit, found in ((0.1, 0), (1.3, 1.25), (9, 3.75)):
        monkeypatch.setattr(
            trials, "survivals", lambda _, shove, n, most=limit * unit: [shove < most]
        )
        assert trials.largest_shove(0).survived == pytest.approx(found * unit)


def test_a_walking_person_survives_a_nudge_and_not_a_blow():
    trials = trials_of(evogait.load_champion("person"))
    assert list(trials.survivals(1.3, 0.02, trials=2)) == [True, True]
    assert list(trials.survivals(1.3, 4.0, trials=2)) == [False, False]


@given(st.floats(0.01, 20))
def test_allowances_describe_the_same_motion_at_any_size(hip_height):
    own, usual = Allowances.for_hip_height(hip_height), Allowances()
    lengths, times = own.drift / usual.drift, own.jump_delay / usual.jump_delay
    assert own.speed / usual.speed == pytest.approx(lengths / times) == own.shove / usual.shove
    assert times == pytest.approx(math.sqrt(lengths))
    assert (own == usual) == (0.45 <= hip_height <= 1.25)


@pytest.mark.parametrize(
    ("change", "failed"),
    [
        ({}, ()),
        ({"speeds": (HeldSpeed(0, 0, 0, 3), HeldSpeed(4, 3.69, 0, 3))}, ("speeds",)),
        ({"speeds": (HeldSpeed(0, None, 3, 3),), "drift": None}, ("speeds",)),
        ({"speeds": (HeldSpeed(1, 1, 2, 3),)}, ("speeds",)),
        ({"drift": 0.06}, ("drift",)),
        ({"drift": None}, ("drift",)),
        ({"jumps": (Jumps(0, 0.19, 0.3, 0, 5),)}, ("jumps",)),
        ({"jumps": (Jumps(0, 0.5, 0.9, 0, 5),)}, ("jumps",)),
    ],
)
def test_each_command_is_judged_by_itself_and_headway_is_not(change, failed):
    sound = {
        "speeds": (HeldSpeed(0, 0.01, 0, 3), HeldSpeed(4, 3.71, 1, 3)),
        "drift": 0.04,
        "jumps": (Jumps(0, 0.3, 0.5, 0, 5),),
    }
    obedience = Obedience(**sound | change, shoves=(), allowances=Allowances())
    goes_nowhere = Inspection(0.8, 0.9, 0.3, 0.0, False, False, 0.001, 0.002, 1.0, -0.1)
    verdict = judge([goes_nowhere] * 4, AuditContext(1.0, 0.8, obedience=obedience))
    assert verdict.failed_checks == failed


def test_the_command_line_prints_the_figures_of_a_script_s_own_commands(cli):
    obedient_car(gain=0.7, commands=[{"speed": 0}, {"at": 1, "speed": 1}]).save("car.json")
    short = "evaluate", "car.json", "--audit", "--trials", 2, "--duration", 2, "--rate", 240
    text, data = cli(*short), json.loads(cli(*short, "--json").out)
    assert (text.status, data["failed_checks"]) == (1, ["speeds"])
    assert "asked for 1.00 m/s, it does 0.70" in text.out and "drift in 10 s" in text.out
    assert [each["asked"] for each in data["commands"]["speeds"]] == [0, 1]
    assert data["commands"]["jumps"] == [] and data["commands"]["shoves"][0]["survived"] > 0.5

"""The commands and the API report the gait of a real trial."""

import dataclasses
import json

import pytest
from pytest import approx

import evogait
from storage.errors import InputError
from tests.core import rigs
from tests.core.puppets import worm

ONE = ["trials.report=1"]


def test_evaluate_prints_the_gait_that_its_json_and_the_api_give(cli):
    gait = evogait.evaluate("luxo", trials=3).gait
    lines = cli("evaluate", "luxo", "--trials", 3).out.splitlines()
    assert "  weights: distance 1, upright 0.4, strain 1, jitter 1.5" in lines
    first = lines.index(f"  gait: {gait}")
    assert [line.strip() for line in lines[first + 1 :][: len(gait.details())]] == gait.details()
    assert json.loads(cli("evaluate", "luxo", "--trials", 3, "--json").out)["gait"] == (
        dataclasses.asdict(gait)
    )


@pytest.mark.parametrize(
    ("champion", "name"),
    {
        "luxo": "hop",
        "bounder-hill": "bound",
        "biped-ppo": "bound",
        "crawler": "crawl",
        "fish": "swim",
    }.items(),
)
def test_a_shipped_champions_trace_has_the_gait_that_evaluate_reports(champion, name):
    trace = evogait.trace(champion, overrides=ONE)
    gait = evogait.analyse_gait(champion, trace)
    assert gait.name == name
    assert gait == evogait.evaluate(champion, overrides=ONE, workers=1).gait
    assert gait.speed == approx(trace.speed, rel=0.25)


def test_on_a_hill_evaluate_measures_lift_from_the_ground():
    gait = evogait.evaluate("bounder-hill", overrides=ONE, workers=1).gait
    assert all(0 < foot.lift < 0.1 for foot in gait.feet.values()) and len(gait.feet) == 2


def test_analyse_gait_refuses_what_is_not_this_bodys_trace():
    with pytest.raises(InputError, match="trace must be a Trace; got a value of type str"):
        evogait.analyse_gait("luxo", "trace.csv")
    with pytest.raises(InputError, match="other links or joints than 'luxo'"):
        evogait.analyse_gait("luxo", worm(0.4).trace)


@pytest.mark.parametrize(("command", "stop"), [(1, 120), (-1, 45)])
def test_joint_angles_go_from_the_drawn_angle_to_the_limit_that_they_are_pushed_to(command, stop):
    links = [rigs.link("a", [0, 0], [0.3, 0]), rigs.link("b", [0.3, 0], [0.3, 0.3])]
    elbow = {"name": "elbow", "parent": "a", "child": "b", "angle": 90, "limits": [45, 120]}
    arm = rigs.simulator(links, [elbow], world=rigs.WEIGHTLESS)
    trace = rigs.record(arm, rigs.steady(arm, command), 2)
    assert trace.joints == ("elbow",) and trace.joint_angles.shape == (len(trace.time), 1)
    assert trace.joint_angles[[0, -1], 0] == approx([90, stop], abs=1)


def test_a_shipped_champion_may_be_named_to_analyse_its_trace():
    trace = evogait.trace("cart-2")
    assert evogait.analyse_gait("cart-2", trace).speed == pytest.approx(trace.speed, rel=0.3)

"""A creature in the place of a config, and what is said about a body before it is evolved."""

import json
import shlex
import shutil
from pathlib import Path

import pytest

import evogait
from creatures.advice import why_sprint_fails
from creatures.body_plans import body_plan
from evogait.config_warnings import warnings_about
from storage.shipped import shipped
from tests.core.rigs import record
from tests.support import QUICK, QUICK_FLAGS
from viewer.figure import layers
from worlds.simulator import Simulator

WAGGER = {
    "links": [
        {"name": "back", "from": [-0.2, 0.3], "to": [0.2, 0.3]},
        {"name": "hind", "from": [-0.2, 0.3], "to": [-0.2, 0]},
        {"name": "fore", "from": [0.2, 0.3], "to": [0.2, 0]},
        {"name": "tail", "from": [-0.2, 0.3], "to": [-0.4, 0.5]},
    ],
    "joints": [
        {"parent": "back", "child": "hind", "limits": [0, 0]},
        {"parent": "back", "child": "fore", "limits": [0, 0]},
        {"parent": "back", "child": "tail", "limits": [-60, 60]},
    ],
}


def test_a_creature_in_any_form_stands_for_sprint(cli):
    shutil.copy(shipped("creature")["horse"], "mine.yaml")
    Path("sprint").write_text("not the shipped config")
    horse = evogait.load_creature("horse")
    expected = evogait.load_config(shipped("config")["sprint"], creature=horse)
    for given in ("horse", "HORSE", "mine.yaml", "mine", horse, horse.plain()):
        assert evogait.load_config(given) == expected
    heavy = evogait.load_config("mine.yaml", overrides={"creature.links.tail.mass": 9})
    assert heavy.creature.link("tail").mass == 9


def test_a_config_of_the_same_name_comes_first(cli):
    assert evogait.load_config("luxo").controller.type == "san"
    Path("horse.yaml").write_text("creature: luxo\ncontroller: sine")
    assert evogait.load_config("horse").controller.type == "sine"


def test_the_command_and_the_function_evolve_a_creature_alike(cli):
    assert cli("evolve", "raptor", "--generations", 1, "--no-audit", *QUICK_FLAGS).status == 0
    body = evogait.load_creature("raptor")
    run = evogait.evolve(body, generations=1, overrides=QUICK, audit=False)
    assert run.champion.controller.type == "rhythm"
    assert evogait.load_champion("runs/raptor").genome == run.champion.genome


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["hors"], "did you mean 'horse'?"),
        (["horse", "--creature", "dog"], "name a config here, such as sprint"),
        (["stick.yaml"], "stick.yaml: the body has no actuator"),
        (["typo.yaml"], "typo.yaml, line 1, links.0.too"),
    ],
)
def test_a_wrong_creature_is_blamed_and_not_sprint(cli, arguments, words):
    Path("stick.yaml").write_text("links: [{name: a, from: [0, 0], to: [1, 0]}]")
    Path("typo.yaml").write_text("links: [{name: a, from: [0, 0], too: [1, 0]}]")
    status, _, err = cli("evolve", *arguments)
    assert status == 2 and words in err and not Path("runs").exists()


def test_new_copies_a_creature_with_sprint(cli):
    assert cli("new", "pony", "--from", "horse").status == 0
    renamed = evogait.load_config("horse", overrides={"creature.name": "pony"})
    assert evogait.load_config("pony.yaml") == renamed


def test_check_prints_an_anatomy_that_can_be_pasted_and_changed(cli):
    text = shipped("creature")["person"].read_text("utf-8")
    Path("my body.yaml").write_text(text, "utf-8")
    lines = cli("check", "my body.yaml").out.splitlines()
    assert "a pair of legs, left-thigh and right-thigh, on left-foot, right-foot" in lines[2]
    advice = next(number for number, line in enumerate(lines) if line.startswith("Evolve a run"))
    assert shlex.split(lines[advice + 1]) == ["evogait", "evolve", "my body.yaml"]
    pasted = "\n".join(line[2:] for line in lines[4:advice])
    Path("my body.yaml").write_text(text + pasted.replace("left-foot, ", ""), "utf-8")
    again = cli("check", "my body.yaml").out
    assert "right-thigh, on right-foot" in again and "as its `anatomy` says" in again


def test_a_body_with_no_motor_in_a_leg_is_sent_to_san(cli):
    Path("wagger.yaml").write_text(json.dumps(WAGGER))
    assert "evogait evolve san --creature wagger.yaml" in cli("check", "wagger.yaml").out
    (warning,) = warnings_about(evogait.load_config("wagger.yaml"))
    assert "legs" in warning and "evolve san" in warning
    assert not warnings_about(evogait.load_config("san", creature="wagger.yaml"))
    assert not warnings_about(evogait.load_config("dog"))


@pytest.mark.parametrize(("config", "blind"), [("sprint", True), ("sine", True), ("san", False)])
def test_a_controller_that_reads_no_eye_cannot_follow(config, blind):
    chase = evogait.load_config(config, creature="fish", overrides=["task={type: follow}"])
    assert any("cannot see the target" in each for each in warnings_about(chase)) == blind


def uneven_quadruped(trunk_y=0.3):
    """Its legs are listed in no order, and its tail hangs beside a hind one."""
    ends = {
        "fore-a": ([0.2, trunk_y], [0.22, 0]),
        "hind-a": ([-0.2, trunk_y], [-0.2, 0]),
        "tail": ([-0.2, trunk_y], [-0.3, trunk_y - 0.1]),
        "fore-b": ([0.15, trunk_y], [0.13, 0]),
        "hind-b": ([-0.2, trunk_y], [-0.16, 0]),
    }
    links = [{"name": name, "from": start, "to": end} for name, (start, end) in ends.items()]
    return {
        "links": [{"name": "trunk", "from": [-0.2, trunk_y], "to": [0.2, trunk_y]}, *links],
        "joints": [{"parent": "trunk", "child": name} for name in reversed(ends)],
    }


def test_the_drawing_and_the_anatomy_agree_on_the_far_side():
    body = evogait.load_creature(uneven_quadruped())
    assert layers(body) == [0, -1, -1, 0, 1, 1]
    assert [far.name for far, _ in body_plan(body).pairs] == ["hind-a", "fore-a"]


def test_an_animal_drawn_on_its_back_is_told_to_stand():
    assert why_sprint_fails(evogait.load_creature(uneven_quadruped())) is None
    assert "drawn standing" in why_sprint_fails(
        evogait.load_creature(uneven_quadruped(trunk_y=-0.3))
    )


def test_a_shank_that_ends_in_the_heel_is_no_other_contact():
    links = [
        {"name": "trunk", "from": [-0.1, 0.3], "to": [0.1, 0.3]},
        {"name": "shank", "from": [0, 0.3], "to": [0, 0]},
        {"name": "foot", "from": [0, 0], "to": [0.15, 0]},
    ]
    joints = [{"parent": "trunk", "child": "shank"}, {"parent": "shank", "child": "foot"}]
    body = {"links": links, "joints": joints, "anatomy": {"trunk": "trunk", "feet": ["foot"]}}
    config = evogait.load_config("san", creature=body)
    sim = Simulator(config)
    trace = record(sim, [0.5] * sim.controller.genes.size, 0.3)
    assert trace.contacts[-1].tolist() == [False, True, True]
    assert evogait.analyse_gait(config, trace).other_contacts == {}

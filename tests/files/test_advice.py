"""A body that is valid and cannot get anywhere is told what to change, and that mends it."""

import json
import re

import pytest

import evogait

LINKS = [
    {"name": "a", "from": [0, 0], "to": [0.3, 0]},
    {"name": "b", "from": [0.3, 0], "to": [0.5, 0.1]},
]
JOINT = {"parent": "a", "child": "b"}
IMMOBILE = [
    ({"links": LINKS[:1]}, "Add a second link"),
    ({"links": LINKS, "joints": [JOINT | {"limits": [0, 0]}]}, "set the limits of 'b' apart"),
    ({"links": LINKS, "joints": [JOINT | {"spring": {"ks": 0.01}}]}, "such as {joint: b}"),
    ({"links": LINKS, "joints": [JOINT], "actuators": []}, "such as {joint: b}"),
]


def saved(folder, body):
    (path := folder / "body.yaml").write_text(json.dumps(body))
    return path


@pytest.mark.parametrize(("body", "mend"), IMMOBILE)
def test_a_body_with_no_actuator_is_told_how_to_get_one(cli, tmp_path, body, mend):
    status, _, err = cli("check", saved(tmp_path, body))
    assert status == 0 and "body.yaml: the body has no actuator" in err and mend in err
    (tmp_path / "config.yaml").write_text("creature: body.yaml")
    for words in (["san", "--creature", "body.yaml"], ["config.yaml"]):
        status, _, err = cli("evolve", *words)
        assert status == 2 and "body.yaml: the body has no actuator" in err and mend in err


def test_a_tiny_body_gets_a_warning_that_mends_it(cli, tmp_path):
    def ant(scale):
        x, y = 0.005 * scale, 0.004 * scale
        legs = {"rear": -x, "front": x}
        links = [{"name": "trunk", "from": [-x, y], "to": [x, y]}]
        links += [{"name": name, "from": [at, y], "to": [at, 0]} for name, at in legs.items()]
        joints = [{"parent": "trunk", "child": name, "limits": [-60, 60]} for name in legs]
        return saved(tmp_path, {"links": links, "joints": joints})

    status, _, err = cli("check", ant(1))
    assert status == 0 and "too small or light" in err
    factor = int(re.search(r"Multiply all coordinates and radii by (\d+)", err)[1])
    assert cli("check", ant(factor)).err == ""
    search = {"finalists": 2, "final_trials": 1, "stages": [{"method": "ga", "population": 32}]}
    brief = {"task.duration": 3, "trials": {"count": 1, "report": 2}, "search": search}
    run = evogait.evolve(
        "san", creature=ant(factor), overrides=brief, generations=4, seed=1, audit=False, workers=1
    )
    assert run.champion.speed * 3 > 0.01 * factor  # over a body length


@pytest.mark.parametrize(("end", "warned"), [([0.3, 0], True), ([0.2, 0], False)])
def test_a_muscle_that_ends_on_its_hinge_is_warned_of(cli, tmp_path, end, warned):
    muscle = {"type": "linear", "name": "biceps", "from": end} | JOINT
    body = {"links": LINKS, "joints": [JOINT], "actuators": [muscle]}
    assert ("'biceps' ends on the hinge 'b'" in cli("check", saved(tmp_path, body)).err) == warned

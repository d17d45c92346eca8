import numpy as np
import pytest

import evogait
from controllers.keyframes import KeyframesSettings
from creatures.creature import Creature
from creatures.defaults import complete
from kinematics.planar import posed
from storage.errors import InputError

LEG = {
    "links": [
        {"name": "body", "from": [-0.2, 0.6], "to": [0.2, 0.6]},
        {"name": "thigh", "from": [0, 0.6], "to": [0, 0.3]},
        {"name": "shank", "from": [0, 0.3], "to": [0, 0]},
    ],
    "joints": [
        {"name": "hip", "parent": "body", "child": "thigh", "limits": [-60, 60]},
        {"name": "knee", "parent": "thigh", "child": "shank", "limits": [-120, 0]},
    ],
}


def commands_at(controller, genome, times):
    parameters, rows = controller.decode(genome[None]).parameters[0], []
    for time in times:
        rows.append(np.zeros(len(controller.genes.groups) - 1))
        controller.act.python(parameters, np.zeros(0), np.zeros(0), rows[-1], time, 0.01)
    return np.array(rows)


def test_the_loop_eases_from_key_to_key_and_comes_round():
    settings = KeyframesSettings(keys=2, periods=(1, 3))
    controller = settings.build(evogait.load_config("luxo").creature)
    genome = np.array([0, 1, 0.75, 0.5, 0.5])
    commands = commands_at(controller, genome, [0, 0.5, 1, 1.5, 2, 1.001])
    expected = [[-1, 0.5], [0, 0.25], [1, 0], [0, 0.25], [-1, 0.5], [1, 0]]
    assert commands == pytest.approx(np.array(expected), abs=1e-5)


def test_the_sketchs_genome_puts_the_feet_on_their_paths():
    body, foot = complete(Creature.model_validate(LEG)), "shank"
    bent = [
        posed(body, {"hip": hip, "knee": knee}) for hip, knee in ((30, -40), (0, -20), (5, -70))
    ]
    points = np.array([pose.link(foot).to for pose in bent])
    path = (points - body.link(foot).to).tolist()
    feet = [{"link": foot, "path": path, "phase": 1 / 3}]
    settings = KeyframesSettings.model_validate({"keys": 3, "period": 0.9, "feet": feet})
    controller = settings.build(body)
    genomes = controller.genes.random(np.random.default_rng(0), 200)
    for commands, point in zip(
        commands_at(controller, genomes[0], [0, 0.3, 0.6]), np.roll(points, -1, 0), strict=True
    ):
        angles = {
            a.joint: np.interp(c, (-1, 1), a.range)
            for a, c in zip(body.actuators, commands, strict=True)
        }
        assert posed(body, angles).link(foot).to == pytest.approx(point, abs=1e-3)
    assert np.median(genomes.std(axis=0)) == pytest.approx(settings.spread, rel=0.2)


def test_a_resolved_config_needs_no_ik():
    controller = evogait.load_config("biped-keyframes").controller
    assert not controller.feet and len(controller.poses) == controller.keys


@pytest.mark.parametrize(
    ("controller", "message"),
    [
        ("feet: [{link: hed, path: [[0, 0]]}]", "controller.feet.0.link: .*'head'"),
        ("feet: [{link: foot, path: [[0, 0]]}]", "root link"),
        ("poses: [{neck: 90}, {nek: 100}]", "controller.poses.1.nek: .*'neck'"),
        ("keys: 3, poses: [{neck: 90}, {neck: 100}]", "needs 3"),
        ("period: 5", "within 'periods'"),
    ],
)
def test_a_bad_sketch_says_where_and_why(saved, controller, message):
    file = saved("c.yaml", f"creature: luxo\ncontroller: {{type: keyframes, {controller}}}")
    with pytest.raises(InputError, match=f"line 2.*{message}"):
        evogait.load_config(file)

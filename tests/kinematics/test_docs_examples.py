"""The examples in the docs work as written."""

import re

import evogait
from kinematics.animation import read_animation
from tests.support import ROOT


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.S)


def test_the_python_example_solves_its_targets():
    names = {}
    exec(blocks("kinematics.md", "python")[0], names)
    assert names["answer"].solved and names["many"].solved.all() and names["path"].solved.all()


def test_the_skeleton_has_its_independent_joints(saved):
    ik = evogait.InverseKinematics(saved("arm.yaml", blocks("kinematics.md", "yaml")[0]), "hand")
    assert ik.joints == ("shoulder_z", "shoulder_y", "shoulder_x", "elbow", "reach")


def test_the_animation_meets_its_targets(saved):
    squat = read_animation(saved("squat.yaml", blocks("keyframes.md", "yaml")[0]))
    assert all(squat.at(t).reached for t in (0, 0.5, 1))


def test_the_sketch_becomes_poses(saved):
    config = evogait.load_config(saved("sketch.yaml", blocks("keyframes.md", "yaml")[1]))
    assert len(config.controller.poses) == 6

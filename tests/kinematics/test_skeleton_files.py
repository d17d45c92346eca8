import math

import pytest

from kinematics.ik import InverseKinematics
from kinematics.loading import load_skeleton
from storage.errors import InputError

URDF = """<robot name="r" xmlns:xacro="http://ros.org/wiki/xacro">
<link name="a"/><link name="b"/><link name="c"/>
<joint name="one" type="revolute"><parent link="a"/><child link="b"/>
<limit lower="-1" upper="1" velocity="0"/></joint>
<joint name="two" type="prismatic"><parent link="b"/><child link="c"/>
<origin xyz="0 1 0"/><axis xyz="0 2 0"/><limit lower="0" upper="2"/></joint>
<gazebo><sensor:camera/><joint name="no"/></gazebo>
</robot>"""
YAML = """joints:
  - {name: one, parent: a, child: b, limits: [-90, 90]}
  - {name: two, type: prismatic, parent: b, child: c, axis: -y, limits: [0, 2]}
"""
LIMIT = '<limit lower="0" upper="2"/>'


def test_urdf_defaults_apply(saved):
    ik = InverseKinematics(saved("robot.txt", "\n<?xml version='1.0'?>" + URDF), "c")
    assert ik.joints == ("one", "two")
    assert ik.forward([math.pi / 2, 0.5])[:3] == pytest.approx([0, 0, 1.5])


def test_mimics_are_no_columns_and_narrow_their_drivers_limits(crane):
    ik = crane.solver()
    assert ik.joints == ("slew", "lift", "fold", "extend", "twist", "winch", "spin")
    assert ik.limits[2] == pytest.approx([0, (1 - 0.1) / 0.75])
    assert ik.limits[0].tolist() == [-math.inf, math.inf]


def test_mimic_limits_that_would_lock_the_driver_are_ignored(saved):
    text = URDF.replace(LIMIT, LIMIT + '<mimic joint="one" offset="5"/>')
    assert InverseKinematics(saved("r.urdf", text), "c").limits.tolist() == [[-1, 1]]


def test_a_yaml_mimic_is_in_the_files_units(saved):
    text = YAML.replace("[0, 2]", "[0, 2], mimic: {joint: one, multiplier: 0.01, offset: 1}")
    ik = InverseKinematics(saved("s.yaml", text), "c")
    assert ik.forward([math.pi / 2])[:3] == pytest.approx([1.9, 0, 0])


def test_a_floating_joint_matters_only_on_the_chain(saved):
    file = saved("r.urdf", URDF.replace("revolute", "floating"))
    assert InverseKinematics(file, "c", "b").joints == ("two",)
    with pytest.raises(InputError, match="line 3: joint 'one' is floating"):
        InverseKinematics(file, "c")


def test_a_shipped_creature_is_a_skeleton():
    assert InverseKinematics("luxo", "head.to").joints == ("ankle", "neck")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("</robot>", "", "line 8: not valid XML"),
        ("<gazebo>", "<gazebo><xacro:arm/>", "line 7: this is a xacro"),
        ("0 1 0", "0 ${length} 0", "line 6: this is a xacro"),
        ("0 1 0", "0 1", "line 6: <origin> .* expected 3"),
        ("0 1 0", "0 nan 0", "line 6: <origin> .* finite"),
        ("0 1 0", "0 1,5 0", "line 6: <origin> .*1,5"),
        ('xyz="0 1 0"', 'quat_xyzw="0 0 0 0"', "zero quaternion"),
        ("0 2 0", "0 0 0", "line 6: <axis> is zero"),
        (LIMIT, "", "line 5: <limit> is missing from 'two'"),
        ('lower="0"', 'lower="3"', "no room"),
        ("prismatic", "prismtic", "did you mean 'prismatic'"),
        ('<child link="c"/>', '<child link="cc"/>', "did you mean 'c'"),
        ('<child link="c"/>', "", "line 5: <child> is missing"),
        ('<link name="c"/>', '<link name="c"/><link name="d"/>', "'d' is not joined to 'a'"),
        ('<parent link="a"/>', '<parent link="c"/>', "not joined to the root"),
        ('"two"', '"one"', "given twice"),
        (LIMIT, LIMIT + '<mimic joint="on"/>', "did you mean 'one'"),
        (LIMIT, LIMIT + '<mimic joint="two"/>', "loop of mimics"),
        ("<robot ", '<!DOCTYPE r [<!ENTITY e "x">]><robot ', "entities"),
        (URDF, "<mujoco/>", "not a URDF"),
        (URDF, " ", "empty"),
    ],
)
def test_a_broken_urdf_says_where_and_why(saved, old, new, message):
    with pytest.raises(InputError, match=message):
        load_skeleton(saved("r.urdf", URDF.replace(old, new)))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("-y", "up", "line 3, joints.1.axis: expected x, y"),
        (", limits: [0, 2]", "", "joints.1.limits: is missing"),
        ("[-90, 90]", "[-90, 90], guess: 100", "joints.0.guess: must be within"),
        ("name: one", "type: ball, guess: 1", "three angles"),
        ("name: one", "type: fixed", "does not apply"),
        ("parent: b", "parent: bb", "line 3: .*did you mean 'b'"),
        ("child: c", "child: b", "closes a loop"),
        ("joints:", "format: 2\njoints:", "newer evogait"),
    ],
)
def test_a_broken_skeleton_says_where_and_why(saved, old, new, message):
    with pytest.raises(InputError, match=message):
        load_skeleton(saved("s.yaml", YAML.replace(old, new)))

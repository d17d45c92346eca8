import math

import numpy as np
import pytest

from kinematics.inverse_kinematics import InverseKinematics
from kinematics.skeleton_loading import load_skeleton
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


def test_a_mimic_of_no_joint_matters_only_on_the_chain(saved, caplog):
    file = saved("r.urdf", URDF.replace(LIMIT, LIMIT + '<mimic joint="on"/>'))
    assert InverseKinematics(file, "b").joints == ("one",)
    assert "line 5: joint 'two' cannot be part of a chain" in caplog.text
    with pytest.raises(InputError, match=r"line 5: joint 'two' mimics 'on'.*did you mean 'one'"):
        InverseKinematics(file, "c")


def test_an_undeclared_world_is_the_root(saved, caplog):
    text = URDF.replace('<link name="a"/>', "").replace('"a"', '"world"')
    assert load_skeleton(saved("r.urdf", text)).root == "world"
    assert "line 3: <parent> names 'world'" in caplog.text


def versioned(version, old, new):
    return URDF.replace("<robot", f'<robot version="{version}"').replace(old, new)


@pytest.mark.parametrize(
    ("version", "turns", "quaternion", "warned"),
    [
        ("1.1", 'quat_xyzw="0 0 0.6 0.8"', [0.8, 0, 0, 0.6], False),
        ("1.0", 'quat_xyzw="0 0 0.6 0.8"', [0.8, 0, 0, 0.6], True),
        ("1.0", 'quat_xyzw="0 0 0.6 0.8" rpy="0 0 0"', [1, 0, 0, 0], True),
    ],
)
def test_quaternions_belong_to_urdf_1_1(saved, caplog, version, turns, quaternion, warned):
    file = saved("r.urdf", versioned(version, "<origin", f"<origin {turns}"))
    assert InverseKinematics(file, "c").forward([0, 0])[3:] == pytest.approx(quaternion)
    assert ("ROS ignores" in caplog.text) == warned


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("<origin", '<origin rpy="0 0 0" quat_xyzw="0 0 0 1"', "line 6: .*both rpy and quat"),
        ('lower="-1" upper="1"', "", "line 4: .*'one' needs both lower and upper"),
        ('lower="0"', "", "line 6: .*'two' needs both lower and upper"),
    ],
)
def test_what_urdf_1_2_forbids_is_refused(saved, old, new, message):
    load_skeleton(saved("r.urdf", versioned("1.0", old, new)))
    with pytest.raises(InputError, match=message):
        load_skeleton(saved("r.urdf", versioned("1.2", old, new)))


@pytest.mark.parametrize(
    ("limit", "warning"),
    [
        ('upper="2" acceleration="3" deceleration="3"/>', None),
        ('upper="2" acceleration="3" deceleration="1"/>', "has a deceleration limit"),
        ('upper="2" jerk="9"/>', "has a jerk limit"),
        ('upper="2"/><safety_controller soft_lower_limit="0" soft_upper_limit="2"/>', None),
        ('upper="2"/><safety_controller soft_upper_limit="1.9"/>', "has narrower soft limits"),
        ('upper="0"/>', "has no range"),
    ],
)
def test_a_joint_on_the_chain_warns_of_what_is_not_kept_to(saved, caplog, limit, warning):
    file = saved("r.urdf", versioned("1.2", 'upper="2"/>', limit))
    InverseKinematics(file, "b")
    assert not caplog.text
    InverseKinematics(file, "c")
    assert f"line 5: joint 'two' {warning}" in caplog.text if warning else not caplog.text


def test_a_path_keeps_to_a_deceleration_limit(saved):
    limit = 'upper="2" acceleration="50" deceleration="1"'
    ik = InverseKinematics(saved("r.urdf", versioned("1.2", 'upper="2"', limit)), "c", "b")
    times = np.arange(40) / 10
    slide = ik.solve_path(times, [[0, 1 + (time > 0.5), 0] for time in times]).values[:, 0]
    assert slide[-1] == pytest.approx(1, abs=1e-3)
    assert np.abs(np.diff(slide, 2)).max() * 100 <= 1 + 1e-9


def test_an_unknown_version_gets_a_warning(saved, caplog):
    load_skeleton(saved("r.urdf", versioned("1.3", "", "")))
    assert "unknown version '1.3'" in caplog.text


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

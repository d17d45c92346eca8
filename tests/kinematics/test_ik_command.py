import csv
from pathlib import Path

import numpy as np
import pytest

import evogait


def run(cli, crane, text, *flags):
    Path("poses.csv").write_text(text)
    files = ("--targets", "poses.csv", "--out", "out.csv")
    return cli("ik", crane.file, "--base", crane.base, "--tip", crane.tip, *files, *flags)


def table(header, rows):
    return "\n".join([header, *(",".join(map(repr, row)) for row in rows.tolist())])


def written():
    header, *rows = csv.reader(Path("out.csv").read_text().splitlines())
    return header, np.array(rows, float)


@pytest.mark.parametrize("solver", ["hybrid", "HGSA"])
def test_solutions_have_a_column_for_each_independent_joint(cli, crane, solver):
    poses = crane.poses(5)
    outcome = run(cli, crane, table("x,y,z,qw,qx,qy,qz", poses), "--solver", solver)
    header, rows = written()
    assert outcome.status == 0 and "Solved 5 of 5" in outcome.out
    assert header == ["slew", "lift", "fold", "extend", "twist", "winch", "spin", "solved"]
    assert rows[:, -1].all()
    ik = evogait.InverseKinematics(crane.file, "hook")
    assert ik.forward(rows[:, :-1])[:, :3] == pytest.approx(poses[:, :3], abs=1e-3)


def test_an_unreachable_target_is_marked_and_exits_1(cli, crane):
    outcome = run(cli, crane, "x,y,z\n1.2,0,0.8\n\n9,0,0\n")
    assert outcome.status == 1 and "line 4" in outcome.err
    assert written()[1][:, -1].tolist() == [1, 0]


def test_a_joint_with_no_range_is_named_by_ik_and_by_check(cli, saved):
    robot = saved(
        "frozen.urdf",
        """<robot name="frozen"><link name="base"/><link name="arm"/>
        <joint name="turn" type="revolute"><parent link="base"/><child link="arm"/>
        <limit lower="0" upper="0" effort="0" velocity="0"/></joint></robot>""",
    )
    targets = saved("turned.csv", "qw,qx,qy,qz\n1,1,0,0")
    status, _, err = cli("ik", robot, "--tip", "arm", "--targets", targets, "--out", "out.csv")
    assert status == 1 and "'turn' cannot move" in err and "out of reach" not in err
    assert "line 2: joint 'turn' has no range" in cli("check", robot).err


def test_a_path_keeps_to_the_limits_given(cli, crane):
    text = "t,x,y,z\n" + "\n".join(f"{t / 10},1.2,{0.5 * (t > 2)},0.8" for t in range(60))
    flags = ("--max-velocity", "0.4", "--max-velocity", "slew=0.2", "--max-acceleration", "1")
    assert run(cli, crane, text, *flags).status == 1
    rows = written()[1]
    speeds = np.diff(rows[:, :-1], axis=0) * 10
    assert np.abs(speeds).max() <= 0.4 + 1e-9 and np.abs(speeds[:, 0]).max() <= 0.2 + 1e-9
    assert np.abs(np.diff(speeds, axis=0)).max() * 10 <= 1 + 1e-9
    assert rows[-1, -1] == 1


def test_several_tips_of_a_shipped_skeleton(cli):
    header = ",".join(f"{side}_hand.{axis}" for side in ("left", "right") for axis in "xyz")
    Path("p.csv").write_text(f"{header}\n0.4,0.6,-0.1,0.3,0.2,0.3")
    tips = ("--tip", "left_hand", "--tip", "right_hand")
    assert cli("ik", "human", *tips, "--targets", "p.csv", "--out", "out.csv").status == 0
    assert written()[1].shape == (1, 3 + 1 + 4 + 4 + 1)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (("--base", "garden"), "yard, column, drum"),
        (("--solver", "newton"), "hybrid, jacobian, hgsa"),
        (("--out", "poses.csv"), "overwrite"),
        (("--out", "nowhere/out.csv"), "folder does not exist"),
        (("--start", "0,x"), "--start 'x'"),
        (("--start", "0,1"), "7 values"),
        (("--max-velocity", "1"), "'t' column"),
        (("--position-tolerance", "nan"), "above 0"),
        (("--workers", "0"), "workers"),
    ],
)
def test_bad_input_exits_2_and_writes_nothing(cli, crane, flags, message):
    outcome = run(cli, crane, "x,y,z\n1,0,1", *flags)
    assert outcome.status == 2 and message in outcome.err
    assert not Path("out.csv").exists()


def test_check_knows_skeletons_and_animations(cli, crane, saved):
    assert "crane: 7 DoF. Root: yard. Ends: drum, hook." in cli("check", crane.file).out
    assert "human: 20 DoF" in cli("check", "human").out
    assert "8 keys, a loop of 1.2 s" in cli("check", "walk").out
    status, _, err = cli("check", saved("wave.yaml", "keys: [{t: 0, joints: {left_elbo: 9}}]"))
    assert status == 2 and "did you mean 'left_elbow'" in err
    assert "links: is missing" in cli("check", saved("body.yaml", "link: []\njoints: []")).err

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from kinematics.animation import Animation, read_animation
from storage.documents import Document
from storage.errors import InputError


def animation(*keys, **options):
    return Animation(Document({"keys": list(keys), **options}))


def link_at(motion, link, times):
    row = motion.skeleton.links.index(link)
    return np.array([motion.link_poses(motion.at(t))[row] for t in times])


def joint_at(motion, joint, times):
    return np.degrees([motion.at(t).values[motion.joints.index(joint)] for t in times])


def hip_at(motion, times):
    angles = [joint_at(motion, f"right_hip_{axis}", times) for axis in "xyz"]
    return Rotation.from_euler("xyz", np.column_stack(angles), degrees=True)


@pytest.mark.parametrize(("foot", "lands"), [("left_foot", 0.0), ("right_foot", 3.0)])
def test_the_walks_planted_foot_does_not_slide(foot, lands):
    planted = link_at(read_animation("walk"), foot, lands + np.linspace(0, 0.6, 121))[:, :3]
    assert np.linalg.norm(planted - planted[0], axis=1).max() < 1e-3


def test_the_walk_goes_steadily_on_with_its_knees_bent_the_right_way():
    walk, times = read_animation("walk"), np.linspace(0, 2.4, 241)
    postures = [walk.at(t) for t in times]
    assert np.diff([posture.position[0] for posture in postures]) == pytest.approx(1.12 / 120)
    assert all(posture.reached for posture in postures)
    assert np.abs(np.diff([posture.values for posture in postures], axis=0)).max() < 0.1
    assert joint_at(walk, "left_knee", times).max() < 0
    assert link_at(walk, "left_foot", times)[:, 1].min() > 0.049


def test_the_kicks_hip_takes_the_short_way_and_stops_at_each_key():
    kick = read_animation("kick")
    assert len(kick.key_times) == 3
    for start, end in zip(kick.key_times, kick.key_times[1:], strict=False):
        hips = hip_at(kick, np.linspace(start, end, 101))
        steps = (hips[1:] * hips[:-1].inv()).magnitude()
        assert steps.sum() == pytest.approx((hips[-1] * hips[0].inv()).magnitude())
        near = hip_at(kick, [start, start + 1e-4, end - 1e-4, end])
        speeds = (near[1::2] * near[::2].inv()).magnitude() / 1e-4
        assert speeds.max() < 1e-3 * steps.max() / ((end - start) / 100)


def test_a_ball_joint_passes_through_gimbal_lock_evenly():
    motion = animation(
        {"t": 0, "joints": {"right_hip": [0, 60, 0]}},
        {"t": 1, "joints": {"right_hip": [0, 120, 0]}},
    )
    shares = np.linspace(0, 1, 21)
    expected = Rotation.from_rotvec(
        np.outer(60 + 60 * (3 - 2 * shares) * shares**2, [0, 1, 0]), True
    )
    assert hip_at(motion, shares).approx_equal(expected, atol=1e-9).all()


def test_a_hinge_goes_as_written_and_what_a_key_leaves_out_stays():
    motion = animation(
        {"t": 1, "joints": {"waist": 0}}, {"t": 2, "joints": {"waist": 360}}, {"t": 3}
    )
    assert joint_at(motion, "waist", [0, 1.5, 2.5, 9]) == pytest.approx([0, 180, 360, 360])


def test_passing_through_keys_keeps_the_speed():
    keys = [
        {"t": t, "joints": {"waist": 10 * t, "right_hip": [20 * t, 0, 0]}} for t in (0, 1, 3, 4)
    ]
    motion = animation(*keys, stop=False)
    assert joint_at(motion, "waist", [1.2, 2.5]) == pytest.approx([12, 25])
    assert joint_at(motion, "right_hip_x", [1.2, 2.5]) == pytest.approx([24, 50])


def test_targets_are_met_with_the_joints_that_are_not_held():
    goal = animation({"t": 0, "joints": {"right_shoulder": [0, 0, 20], "right_elbow": 70}})
    target = {"position": link_at(goal, "right_hand", [0])[0, :3].tolist(), "rotation": [0, 0, 90]}
    motion = animation(
        {"t": 0}, {"t": 1, "targets": {"right_hand": target}}, hold=["root", "waist"]
    )
    assert joint_at(motion, "right_elbow", [0, 0.5, 1]) == pytest.approx([45, 57.5, 70], abs=0.01)
    assert joint_at(motion, "waist", [1]) == 0


def test_a_key_out_of_reach_is_marked():
    assert not animation({"t": 0, "targets": {"head": [5, 0, 0]}}).at(0).reached


def test_a_creature_can_be_animated():
    motion = animation({"t": 0}, {"t": 1, "joints": {"neck": 150}}, skeleton="luxo")
    assert joint_at(motion, "neck", [0, 0.5]) == pytest.approx([90, 120])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("keys:\n- t: 0\n  joints: {waste: 1}", "line 3, keys.0.joints.waste: .*'waist'"),
        ("keys: [{t: 0, joints: {root: 1}}]", "three angles"),
        ("keys: [{t: 0, joints: {head: 1}}]", "fixed"),
        ("keys: [{t: 0, targets: {hed: [0, 0, 0]}}]", "did you mean 'head'"),
        ("keys: [{t: 0, targets: {head: {quaternion: [0, 0, 0, 0]}}}]", "zero quaternion"),
        ("keys:\n- t: 1\n- t: 1", "line 3, keys.1.t: must be later"),
        ("loop: 1\nkeys: [{t: 0}, {t: 1}]", "line 1, loop: must be above"),
        ("travel: [1, 0, 0]\nkeys: [{t: 0}]", "only with 'loop'"),
        ("skeleton: humen\nkeys: [{t: 0}]", "line 1, skeleton: .*'human'"),
        ("skeleton: luxo\nkeys: [{t: 0, joints: {neck: 0}}]", "must be from \\d+ to"),
    ],
)
def test_a_bad_animation_says_where_and_why(saved, text, message):
    with pytest.raises(InputError, match=message):
        read_animation(saved("a.yaml", text))

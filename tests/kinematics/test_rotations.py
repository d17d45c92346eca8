import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation, Slerp

from kinematics.rotations import euler_from_quaternion, hermite, quaternion_from_euler, slerp
from storage.errors import InputError

seeded = settings(derandomize=True, deadline=None, max_examples=100)
angle = st.floats(-7, 7)
eulers = st.tuples(angle, angle, angle)


def scipy_rotation(quaternion):
    return Rotation.from_quat(quaternion, scalar_first=True)


def gap(a, b):
    return (a * b.inv()).magnitude()


@seeded
@given(eulers)
def test_the_convention_is_extrinsic_xyz(angles):
    ours = scipy_rotation(quaternion_from_euler(angles))
    assert gap(ours, Rotation.from_euler("xyz", angles)) < 1e-12


@seeded
@given(st.floats(-3, 3), st.floats(-1.5, 1.5), st.floats(-3, 3), st.sampled_from([1, -1, 2.5]))
def test_angles_come_back_whatever_the_quaternions_sign_or_size(roll, pitch, yaw, scale):
    quaternion = [scale * part for part in quaternion_from_euler((roll, pitch, yaw))]
    assert euler_from_quaternion(quaternion) == pytest.approx((roll, pitch, yaw), abs=1e-9)


@seeded
@given(angle, st.sampled_from([1, -1]), st.sampled_from([0, 1e-15, 1e-12, 1e-9, 1e-6]), angle)
def test_gimbal_lock_keeps_the_rotation(roll, side, offset, yaw):
    angles = (roll, side * (math.pi / 2 - offset), yaw)
    back = euler_from_quaternion(quaternion_from_euler(angles))
    assert gap(Rotation.from_euler("xyz", back), Rotation.from_euler("xyz", angles)) < 1e-11
    assert offset or back[2] == 0


@seeded
@given(eulers, eulers, st.floats(0, 1), st.sampled_from([1, -1]))
def test_slerp_takes_the_shorter_arc(first, second, share, sign):
    a, b = quaternion_from_euler(first), tuple(sign * q for q in quaternion_from_euler(second))
    if abs(np.dot(a, b)) > 1e-6:  # half a turn apart, both arcs are equal
        expected = Slerp([0, 1], scipy_rotation([a, b]))(share)
        assert gap(scipy_rotation(slerp(a, b, share)), expected) < 1e-9


def test_hermite_has_the_ends_and_slopes_asked_for():
    assert [hermite(2, 5, share) for share in (0, 0.5, 1)] == [2, 3.5, 5]
    assert (hermite(2, 5, 1e-7, 4, -1) - 2) / 1e-7 == pytest.approx(4, abs=1e-5)
    assert (5 - hermite(2, 5, 1 - 1e-7, 4, -1)) / 1e-7 == pytest.approx(-1, abs=1e-5)


def test_a_zero_quaternion_is_refused():
    with pytest.raises(InputError, match="zero quaternion"):
        euler_from_quaternion((0, 0, 0, 0))

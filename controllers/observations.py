"""The real-valued observations of a body: what an `mlp` and a Gymnasium agent read.

Values are in metres, seconds and radians. The body is the root link, and a limb is any other.
"""

import math
from collections.abc import Iterator, Sequence
from typing import Annotated, Literal, NamedTuple

from creatures import geometry
from creatures.creature import CompleteCreature
from creatures.limbs import BodyPlan
from storage.schema import AnyCase

Layout = Annotated[Literal["compact", "unity"], AnyCase]

# The kinds of observation. These first ones are of a link, in the world's frame.
ZERO, COS, SIN, ANGLE, HEIGHT, VX, VY, ANGULAR_VELOCITY, AX, AY, TOUCH = range(11)
IN_BODY_FRAME = LOCAL_X, LOCAL_Y, HALF_SIN, HALF_COS = 11, 12, 13, 14  # of a link
OF_THE_TARGET = TARGET_COS, TARGET_SIN = 15, 16  # its bearing from the body
OF_A_JOINT = JOINT_ANGLE, JOINT_SPEED = 17, 18
GROUND_RISE = 19  # what a ground sensor reads
ACTUATOR_POSITION, ACTUATOR_SPEED = 20, 21
OF_THE_WHOLE = CENTRE_VX, CENTRE_VY, AHEAD = 22, 23, 24  # the last is a link's x from the centre
OF_THE_COMMANDS = ASKED_SPEED, ASKED_JUMP = 25, 26  # a jump's falls from 1 to 0 while it lasts
STUMBLE = 27  # s since a fragile link came down; 0 while it is on its feet


class Observation(NamedTuple):
    """One real number that a controller reads from the body, with its typical size."""

    name: str
    kind: int
    part: int  # a link's, sensor's or actuator's place in the file, or a joint's from the root
    mean: float = 0.0  # a typical value, judged from the body
    spread: float = 1.0  # a typical distance from that


class _Sizes(NamedTuple):
    length: float  # m
    speed: float  # m/s
    spin: float  # rad/s


def observations(
    creature: CompleteCreature, layout: str, commanded: bool = False
) -> list[Observation]:
    """What an `mlp` reads from this body, in order, in the layout `compact` or `unity`."""
    length = geometry.body_length(creature)
    speed = math.sqrt(geometry.GRAVITY * length) / 2
    sizes = _Sizes(length, speed, spin=3 * speed / length)
    root = creature.link_index(creature.root.name)
    posture = _unity if layout == "unity" else _compact
    seen = [*posture(creature, root, sizes), *_feet(creature), *ground_rises(creature)]
    return seen + commands(speed) if commanded else seen


def commands(usual_speed: float) -> list[Observation]:
    """The observations of what the creature is asked for: a speed, and a jump."""
    speed = Observation("asked speed", ASKED_SPEED, part=0, mean=0.0, spread=usual_speed)
    return [speed, Observation("asked jump", ASKED_JUMP, part=0, mean=0.0, spread=0.5)]


def trunk_and_feet(
    creature: CompleteCreature, plan: BodyPlan, of_trunk: Sequence[tuple[str, int]]
) -> list[Observation]:
    """What reflexes read: these named kinds of observation of the trunk, then each foot's touch."""
    trunk = creature.link_index(plan.trunk)
    feet = (Observation(f"{foot} touch", TOUCH, creature.link_index(foot)) for foot in plan.feet)
    return [*(Observation(f"trunk {name}", kind, trunk) for name, kind in of_trunk), *feet]


def ground_rises(creature: CompleteCreature) -> list[Observation]:
    """An observation for each ground sensor: the rise that it sees, m. A drop is below 0."""
    spread = geometry.body_length(creature) / 8
    return [
        Observation(sensor.label, GROUND_RISE, index, mean=0.0, spread=spread)
        for index, sensor in enumerate(creature.sensors)
        if sensor.type == "ground"
    ]


def _compact(creature: CompleteCreature, root: int, sizes: _Sizes) -> Iterator[Observation]:
    """The root link's pose and velocity, each joint's angle and speed, and any target's bearing."""
    yield Observation("body cos", COS, root, mean=1.0, spread=0.5)
    yield Observation("body sin", SIN, root, mean=0.0, spread=0.5)
    if creature.habitat == "land":
        yield Observation("body height", HEIGHT, root, _standing_height(creature), sizes.length / 6)
    yield Observation("body vx", VX, root, mean=0.0, spread=sizes.speed)
    yield Observation("body vy", VY, root, mean=0.0, spread=sizes.speed / 2)
    yield Observation("body spin", ANGULAR_VELOCITY, root, mean=0.0, spread=sizes.spin / 2)
    from_root = creature.joints_in_order()
    for joint in creature.joints:
        if not joint.rigid:
            index = from_root.index(joint)
            low, high = joint.limits or (joint.angle - 180, joint.angle + 180)
            middle, spread = math.radians((low + high) / 2 - joint.angle), math.radians(high - low)
            yield Observation(f"{joint.label} angle", JOINT_ANGLE, index, middle, spread / 3)
            yield Observation(f"{joint.label} speed", JOINT_SPEED, index, 0.0, sizes.spin)
    if any(sensor.type == "eye" for sensor in creature.sensors):
        yield Observation("target cos", TARGET_COS, root)
        yield Observation("target sin", TARGET_SIN, root)


def _unity(creature: CompleteCreature, root: int, sizes: _Sizes) -> Iterator[Observation]:
    """The layout of the Unity ML-Agents walker, whose third dimension is always 0."""
    yield Observation("body euler x", ZERO, root)
    yield Observation("body euler y", ZERO, root)
    yield Observation("body euler z", ANGLE, root, mean=0.0, spread=0.5)
    yield Observation("body vx", VX, root, mean=0.0, spread=sizes.speed)
    yield Observation("body vy", VY, root, mean=0.0, spread=sizes.speed / 2)
    yield Observation("body ax", AX, root, mean=0.0, spread=2 * geometry.GRAVITY)
    yield Observation("body ay", AY, root, mean=0.0, spread=2 * geometry.GRAVITY)
    origin = geometry.mass_properties(creature, creature.root).centre
    for index, link in enumerate(creature.links):
        if index == root:
            continue
        x, y = geometry.mass_properties(creature, link).centre
        for name, kind, mean, spread in (
            ("x", LOCAL_X, x - origin[0], sizes.length / 6),
            ("y", LOCAL_Y, y - origin[1], sizes.length / 6),
            ("z", ZERO, 0.0, 1.0),
            ("qx", ZERO, 0.0, 1.0),
            ("qy", ZERO, 0.0, 1.0),
            ("qz", HALF_SIN, 0.0, 0.3),
            ("qw", HALF_COS, 1.0, 0.3),
            ("vx", VX, 0.0, sizes.speed),
            ("vy", VY, 0.0, sizes.speed),
            ("spin", ANGULAR_VELOCITY, 0.0, sizes.spin),
        ):
            yield Observation(f"{link.name} {name}", kind, index, mean, spread)


def _feet(creature: CompleteCreature) -> Iterator[Observation]:
    """A touch observation for each foot of a body on land.

    A foot is a link with one joint only, that may touch the ground.
    """
    for index, link in enumerate(creature.links):
        joints = sum(link.name in (joint.parent, joint.child) for joint in creature.joints)
        if creature.habitat == "land" and joints == 1 and not link.fragile:
            yield Observation(f"{link.name} touch", TOUCH, index, mean=0.5, spread=0.5)


def _standing_height(creature: CompleteCreature) -> float:
    """The height of the root link's centre of mass over the body's lowest point, as drawn, m."""
    shapes = [shape for link in creature.links for shape in geometry.capsules(creature, link)]
    ground = min(min(a[1], b[1]) - radius for a, b, radius in shapes)
    return geometry.mass_properties(creature, creature.root).centre[1] - ground

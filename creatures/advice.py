"""Warnings about bodies that are valid, and unlikely to be what was meant."""

import math
from collections.abc import Iterator

from creatures import geometry, loops
from creatures.creature import CompleteCreature, Creature
from creatures.defaults import complete, usual_swing
from creatures.parts import AngularActuator, LinearActuator, SpeedActuator
from storage.errors import quoted

_LONGEST_LIKELY_LINK = 5.0  # m
_STABLE_BELOW = 4.0  # ks·dt²·mobility, for an undamped explicit spring
_MASS_RATIO = 100
_SOUND_STIFFNESS = 0.5  # ks·dt²·mobility, as for a body's default servos
_LIMP_BELOW = 0.5  # weight × mean link length, for each radian
_FIRM = 2.0  # likewise
_FARTHEST_HINGE = 0.5  # mean link lengths from its parent
_ON_THE_HINGE = 0.02  # mean link lengths from it


def advice(creature: Creature, rate: int = 240) -> list[str]:
    """What to change, if anything, for a body that is simulated at `rate` Hz or faster."""
    body = complete(creature)
    drawing = [*_scale(body), *_radians(body), *_loose_hinges(body), *_jams(body)]
    drawing += [*_rocked_wheels(body), *_muscles_without_leverage(body)]
    motors = [*filter(None, [why_immobile(body)]), *_stiffness(body, rate), *_limpness(body, rate)]
    return [*drawing, *motors, *_masses(body), *_stance(body)]


def why_immobile(body: CompleteCreature) -> str | None:
    """What to change in a body, with its defaults filled in, that has no actuator."""
    if body.actuators:
        return None
    locked = loops.locked_joints(body)
    turning = [joint for joint in body.joints if not joint.rigid and joint.label not in locked]
    if not body.joints:
        mend = "Add a second link under 'links', and a joint between the two under 'joints'"
    elif locked and not turning:
        mend = "Its loops are rigid, as a triangle is: add a link to one, or hinge a limb to it"
    elif not turning:
        mend = f"Its joints are all rigid: set the limits of {quoted(body.joints[0].label)} apart"
    else:
        mend = f"List one under 'actuators', such as {{joint: {turning[0].label}}}"
    return f"the body has no actuator, so it cannot move. {mend}"


def _scale(body: CompleteCreature) -> Iterator[str]:
    longest = max(body.links, key=lambda link: link.length)
    if longest.length > _LONGEST_LIKELY_LINK:
        factor = 10 ** math.ceil(math.log10(longest.length))
        yield (
            f"link {quoted(longest.name)} is {longest.length:.3g} m long, so the body looks drawn"
            f" in pixels. Lengths are in metres, with y up: divide all coordinates by {factor}"
        )


def _radians(body: CompleteCreature) -> Iterator[str]:
    limits = [joint.limits for joint in body.joints if joint.limits]
    widest = max((high - low for low, high in limits), default=0)
    if 0 < widest < 2 * math.pi + 0.01:
        yield (
            f"no limited joint can turn by more than {widest:.3g}°, so the limits look like"
            " radians. Angles are in degrees: multiply them by 57.3"
        )


def _loose_hinges(body: CompleteCreature) -> Iterator[str]:
    for joint in body.joints:
        shapes = geometry.capsules(body, body.link(joint.parent))
        gap = min(geometry.gap_to(shape, body.anchor(joint)) for shape in shapes)
        if gap > _FARTHEST_HINGE * geometry.mean_link_length(body):
            yield (
                f"the joint {quoted(joint.label)} is {gap:.3g} m away from its parent"
                f" {quoted(joint.parent)}. Move the child's 'from' onto it, or set the joint's 'at'"
            )


def _jams(body: CompleteCreature) -> Iterator[str]:
    looped = loops.looped_joints(body)
    for motor in body.actuators:
        if isinstance(motor, SpeedActuator) and motor.joint in looped:
            angle = loops.jam_angle(body, body.joint(motor.joint))
            if angle is not None:
                yield (
                    f"the crank {quoted(motor.joint)} cannot go round: its loop jams after"
                    f" {angle:.0f}°. Shorten the crank, or widen the limits of the loop's joints"
                )


def _rocked_wheels(body: CompleteCreature) -> Iterator[str]:
    """Warn of a wheel that has been given a servo by default."""
    for motor in body.actuators:
        if isinstance(motor, AngularActuator) and (joint := body.joint(motor.joint)).limits is None:
            wheel = geometry.wheel_of(body, joint)
            if wheel and motor.range == usual_swing(joint):
                yield (
                    f"the wheel {quoted(wheel.name)} has a servo, which only rocks it. To drive it,"
                    f" list {{type: speed, joint: {joint.label}}} under 'actuators'"
                )
                return


def _muscles_without_leverage(body: CompleteCreature) -> Iterator[str]:
    """Warn of a muscle with an end on the hinge between its two links."""
    near = _ON_THE_HINGE * geometry.mean_link_length(body)
    for muscle in (each for each in body.actuators if isinstance(each, LinearActuator)):
        ends = body.piston_ends(muscle)
        for joint in body.joints:
            spanned = {joint.parent, joint.child} == {muscle.parent, muscle.child}
            if spanned and min(math.dist(end, body.anchor(joint)) for end in ends) < near:
                yield (
                    f"the muscle {quoted(muscle.label)} ends on the hinge {quoted(joint.label)}, so"
                    " it cannot turn it. Set its 'from' and 'to' away from the hinge"
                )


def _stiffness(body: CompleteCreature, rate: int) -> Iterator[str]:
    springs = [(f"the spring of {quoted(j.label)}", j, j.spring) for j in body.joints if j.spring]
    gains = [
        (what, spring.ks, spring.kd, geometry.turning_mobility(body, joint.parent, joint.child))
        for what, joint, spring in springs
    ]
    gains = [(what, ks, kd, math.degrees(mobility)) for what, ks, kd, mobility in gains]
    for actuator in body.actuators:
        if isinstance(actuator, SpeedActuator):
            continue
        if isinstance(actuator, AngularActuator):
            joint = body.joint(actuator.joint)
            mobility = math.degrees(geometry.turning_mobility(body, joint.parent, joint.child))
        else:
            links = (actuator.parent, actuator.child)
            mobility = geometry.sliding_mobility(body, links, body.piston_ends(actuator))
        what = f"the actuator {quoted(actuator.label)}"
        gains.append((what, actuator.ks or 0, actuator.kd or 0, mobility))
    for what, ks, kd, mobility in gains:
        most = _STABLE_BELOW * rate**2 / mobility + 2 * kd * rate
        if ks >= most:
            yield (
                f"{what} cannot be stable at {rate} Hz with ks {ks:g}. Lower ks below"
                f" {most / 2:.2g}, make its links heavier, or raise trials.rates"
            )


def _limpness(body: CompleteCreature, rate: int) -> Iterator[str]:
    """Warn of links so small or light that no stable servo can lift the body."""
    servos = [each for each in body.actuators if isinstance(each, AngularActuator)]
    if body.habitat == "water" or not servos or len(servos) < len(body.actuators):
        return
    joints = [body.joint(servo.joint) for servo in servos]
    mobility = min(geometry.turning_mobility(body, j.parent, j.child) for j in joints)
    load = geometry.total_mass(body) * geometry.GRAVITY * geometry.mean_link_length(body)
    sound = _SOUND_STIFFNESS * rate**2 / mobility
    if max(sound, *(math.degrees(servo.ks or 0) for servo in servos)) < _LIMP_BELOW * load:
        yield (
            f"the links are too small or light for servos that can lift the body at {rate} Hz."
            f" Multiply all coordinates and radii by {math.ceil(_FIRM * load / sound)}"
        )


def _masses(body: CompleteCreature) -> Iterator[str]:
    by_mass = sorted(body.links, key=geometry.link_mass)
    light, heavy = by_mass[0], by_mass[-1]
    if geometry.link_mass(heavy) > _MASS_RATIO * geometry.link_mass(light):
        yield (
            f"link {quoted(heavy.name)} is over {_MASS_RATIO} times as heavy as"
            f" {quoted(light.name)}, so joints will stretch. Even out the masses, or raise"
            " trials.iterations"
        )


def _stance(body: CompleteCreature) -> Iterator[str]:
    ground = min(geometry.bottom(body, link) for link in body.links)
    for link in body.links:
        if body.habitat == "land" and link.fragile and geometry.bottom(body, link) < ground + 0.002:
            yield (
                f"the fragile link {quoted(link.name)} is on the ground as drawn, so every trial"
                " ends at once. Draw it higher (y is up), or remove 'fragile'"
            )

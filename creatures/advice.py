"""Warnings about bodies that are valid, and unlikely to be what was meant."""

import math
from collections.abc import Iterator

from creatures import geometry, loops
from creatures.body_plans import body_plan
from creatures.creature import CompleteCreature, Creature
from creatures.defaults import complete
from creatures.footfalls import gaits_of
from creatures.limb_finding import is_axle
from creatures.parts import (
    AngleSensor,
    AngularActuator,
    EyeSensor,
    Joint,
    LinearActuator,
    Link,
    SpeedActuator,
    Spring,
)
from storage.errors import quoted

_LONGEST_LIKELY_LINK = 5.0  # m
_STABLE_BELOW = 4.0  # ks·dt² / effective mass, for an undamped explicit spring
_MASS_RATIO = 100
_SUSPECT_MASS_RATIO = 10  # once trials are known to blow up
_WIDEST_SERVO = 180  # ° from the drawn angle
_SOUND_STIFFNESS = 0.5  # ks·dt² / effective mass, as for a body's default servos
_LIMP_BELOW = 0.5  # weight × mean link length, for each radian
_FIRM = 2.0  # likewise
_FARTHEST_HINGE = 0.5  # mean link lengths from its parent
_ON_THE_HINGE = 0.02  # mean link lengths from it


def advice(creature: Creature, rate: int = 240) -> list[str]:
    """What to change, if anything, for a body that is simulated at `rate` Hz or faster."""
    body = complete(creature)
    drawing = [*_scale(body), *_radians(body), *_loose_hinges(body), *_jams(body)]
    drawing += [*_servos_meant_to_spin(body), *_muscles_without_leverage(body), *_idle_parts(body)]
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


def why_sprint_fails(creature: Creature) -> str | None:
    """Why `sprint` and `stroll` do not suit a body. None if they do, or if it has no motor."""
    body = complete(creature)
    plan = body_plan(body)
    paired = plan.paired
    # On its back, a body stands on its head or its tail, and its long pairs are in the air.
    longest = max([*plan.legs, *paired], key=lambda limb: limb.length, default=None)
    if body.habitat == "land" and longest in paired and not any(limb.feet for limb in paired):
        return (
            "sprint and stroll need a body drawn standing with y up, and no pair of this one's"
            " limbs reaches down to the ground"
        )
    in_legs = {name for leg in plan.legs for name in leg.links}
    driven = [
        each if isinstance(each, LinearActuator) else body.joint(each.joint)
        for each in body.actuators
    ]
    if body.closing_joints:  # a linkage may drive its legs from anywhere
        return None
    if in_legs and driven and not any(in_legs & {each.parent, each.child} for each in driven):
        return "sprint and stroll drive a body by its legs, and none of this one's has a motor"
    return None


def why_agile_fails(creature: Creature) -> str | None:
    """Why a body cannot be taught commands, as words to follow its name. None if it can."""
    body = complete(creature)
    if body.habitat == "water":
        return "lives in water"
    if any(actuator.type == "speed" for actuator in body.actuators):
        return "has a wheel or a crank"
    if not body_plan(body).legs:
        return "has no legs"
    return None if gaits_of(body) else "stands on something other than legs"


def must_hop(creature: Creature) -> bool:
    """Whether a body has just one leg, and enough motors to balance on it."""
    body = complete(creature)
    return [leg.kind for leg in body_plan(body).legs] == ["leg"] and len(body.actuators) > 1


def _scale(body: CompleteCreature) -> Iterator[str]:
    """Warn of a body so large that it looks drawn in pixels."""
    longest = max(body.links, key=lambda link: link.length)
    if longest.length > _LONGEST_LIKELY_LINK:
        factor = 10 ** math.ceil(math.log10(longest.length))
        yield (
            f"link {quoted(longest.name)} is {longest.length:.3g} m long, so the body looks drawn"
            f" in pixels. Lengths are in metres, with y up: divide all coordinates by {factor}"
        )


def _radians(body: CompleteCreature) -> Iterator[str]:
    """Warn of joint limits so narrow that they look like radians."""
    limits = [joint.limits for joint in body.joints if joint.limits]
    widest = max((high - low for low, high in limits), default=0)
    if 0 < widest < 2 * math.pi + 0.01:
        yield (
            f"no limited joint can turn by more than {widest:.3g}°, so the limits look like"
            " radians. Angles are in degrees: multiply them by 57.3"
        )


def _loose_hinges(body: CompleteCreature) -> Iterator[str]:
    """Warn of each hinge that is far from its parent link."""
    for joint in body.joints:
        shapes = geometry.capsules(body, body.link(joint.parent))
        gap = min(geometry.gap_to(shape, body.anchor(joint)) for shape in shapes)
        if gap > _FARTHEST_HINGE * geometry.mean_link_length(body):
            yield (
                f"the joint {quoted(joint.label)} is {gap:.3g} m away from its parent"
                f" {quoted(joint.parent)}. Move the child's 'from' onto it, or set the joint's 'at'"
            )


def _jams(body: CompleteCreature) -> Iterator[str]:
    """Warn of each crank whose loop keeps it from going round."""
    looped = loops.looped_joints(body)
    for motor in body.actuators:
        if isinstance(motor, SpeedActuator) and motor.joint in looped:
            angle = loops.jam_angle(body, body.joint(motor.joint))
            if angle is not None:
                yield (
                    f"the crank {quoted(motor.joint)} cannot go round: its loop jams after"
                    f" {angle:.0f}°. Shorten the crank, or widen the limits of the loop's joints"
                )


def _servos_meant_to_spin(body: CompleteCreature) -> Iterator[str]:
    """Warn of a servo on a wheel, and of one on a free joint whose range looks like speeds."""
    for motor in body.actuators:
        if not isinstance(motor, AngularActuator) or (joint := body.joint(motor.joint)).limits:
            continue
        low, high = motor.range or (joint.angle, joint.angle)
        if is_axle(body, joint) or max(joint.angle - low, high - joint.angle) > _WIDEST_SERVO:
            yield (
                f"the actuator of the free joint {quoted(joint.label)} is a servo, which holds an"
                f" angle from {low:g}° to {high:g}°. To drive a wheel or a crank round, give it"
                " 'type: speed'"
            )


def _idle_parts(body: CompleteCreature) -> Iterator[str]:
    """Warn of springs and sensors that can never act."""
    for joint in body.joints:
        if joint.spring and joint.rigid and (joint.spring.ks or joint.spring.kd):
            yield f"the spring of {quoted(joint.label)} has no effect, since the joint is rigid"
        elif joint.spring and joint.spring.rest is not None and not joint.spring.ks:
            yield f"the 'rest' of {quoted(joint.label)}'s spring has no effect, since its ks is 0"
    for sensor in body.sensors:
        if isinstance(sensor, AngleSensor | EyeSensor):
            limits = body.joint(sensor.joint).limits if isinstance(sensor, AngleSensor) else None
            low, high = limits or (-180, 180)
            if sensor.range[1] < low or sensor.range[0] > high:
                yield (
                    f"the sensor {quoted(sensor.label)} is never on, since it reads from {low:g}°"
                    f" to {high:g}°"
                )
        elif sensor.type in ("touch", "ground") and body.habitat == "water":
            yield f"the sensor {quoted(sensor.label)} is never on, since water has no ground"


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
    """Warn of each spring or servo that is too stiff to be stable at this physics rate."""

    def turning(joint: Joint) -> float:
        return math.degrees(geometry.inverse_effective_inertia(body, joint))  # ks is for a degree

    springs: list[tuple[str, Spring | AngularActuator | LinearActuator, float]] = [
        (f"the spring of {quoted(j.label)}", j.spring, turning(j)) for j in body.joints if j.spring
    ]
    for each in body.actuators:
        what = f"the actuator {quoted(each.label)}"
        if isinstance(each, AngularActuator):
            springs.append((what, each, turning(body.joint(each.joint))))
        elif isinstance(each, LinearActuator):
            springs.append((what, each, geometry.inverse_effective_mass(body, each)))
    for what, spring, inverse_mass in springs:
        # The greatest stable ks, which is 4·m/dt² + 2·kd/dt.
        most = _STABLE_BELOW * rate**2 / inverse_mass + 2 * (spring.kd or 0) * rate
        if (spring.ks or 0) >= most:
            yield (
                f"{what} cannot be stable at {rate} Hz with ks {spring.ks:g}. Lower ks below"
                f" {most / 2:.2g}, make its links heavier, or raise trials.rates"
            )


def _limpness(body: CompleteCreature, rate: int) -> Iterator[str]:
    """Warn of links so small or light that no stable servo can lift the body."""
    servos = [each for each in body.actuators if isinstance(each, AngularActuator)]
    if body.habitat == "water" or not servos or len(servos) < len(body.actuators):
        return
    joints = [body.joint(servo.joint) for servo in servos]
    inverse_inertia = min(geometry.inverse_effective_inertia(body, joint) for joint in joints)
    load = geometry.total_mass(body) * geometry.GRAVITY * geometry.mean_link_length(body)
    sound = _SOUND_STIFFNESS * rate**2 / inverse_inertia
    if max(sound, *(math.degrees(servo.ks or 0) for servo in servos)) < _LIMP_BELOW * load:
        yield (
            f"the links are too small or light for servos that can lift the body at {rate} Hz."
            f" Multiply all coordinates and radii by {math.ceil(_FIRM * load / sound)}"
        )


def why_unstable(body: Creature) -> str:
    """The likeliest reason for a body's trials to blow up, and what to change."""
    light, joined, ratio = _most_outweighed(body)
    if ratio > _SUSPECT_MASS_RATIO:
        return _uneven_masses(light, joined)
    lightest = min(body.links, key=geometry.link_mass)
    return (
        "a spring or a servo is too stiff for the links that it moves. Lower the stiffest ks, add"
        f" mass to the lightest link, {_with_mass(lightest)}, or raise trials.rates"
    )


def _masses(body: CompleteCreature) -> Iterator[str]:
    """Warn of masses so uneven that the solver cannot keep the joints shut."""
    light, joined, ratio = _most_outweighed(body)
    lightest, heaviest = (pick(body.links, key=geometry.link_mass) for pick in (min, max))
    if ratio > _MASS_RATIO:
        yield _uneven_masses(light, joined)
    elif geometry.link_mass(heaviest) > _MASS_RATIO * geometry.link_mass(lightest):
        yield (
            f"link {_with_mass(heaviest)} is over {_MASS_RATIO} times as heavy as"
            f" {_with_mass(lightest)}, so joints will stretch. Even out the masses, or raise"
            " trials.iterations"
        )


def _most_outweighed(body: Creature) -> tuple[Link, list[Link], float]:
    """The link that its neighbours most outweigh, those neighbours, and their mass over its own.

    The solver passes a load through such a link only slowly. A link with one joint passes none.
    """
    found = []
    for link in body.links:
        pairs = [(j.parent, j.child) for j in body.joints if link.name in (j.parent, j.child)]
        joined = [body.link(name) for pair in pairs for name in pair if name != link.name]
        load = sum(map(geometry.link_mass, joined)) if len(joined) > 1 else 0.0
        found.append((link, joined, load / geometry.link_mass(link)))
    return max(found, key=lambda each: each[2])


def _uneven_masses(light: Link, joined: list[Link]) -> str:
    """The warning that a link is too light for the links that it joins."""
    heaviest, total = max(joined, key=geometry.link_mass), sum(map(geometry.link_mass, joined))
    return (
        f"link {_with_mass(light)} is too light for the {total:.4g} kg of links that it joins,"
        f" such as {_with_mass(heaviest)}, so joints stretch and trials may blow up. Even out the"
        " masses, or raise trials.iterations"
    )


def _with_mass(link: Link) -> str:
    """A link's quoted name and its mass, for a message."""
    return f"{quoted(link.name)} ({geometry.link_mass(link):.4g} kg)"


def _stance(body: CompleteCreature) -> Iterator[str]:
    """Warn of each fragile link that is drawn on the ground."""
    ground = geometry.ground_level(body)
    for link in body.links:
        if body.habitat == "land" and link.fragile and geometry.bottom(body, link) < ground + 0.002:
            yield (
                f"the fragile link {quoted(link.name)} is on the ground as drawn, so every trial"
                " ends at once. Draw it higher (y is up), or remove 'fragile'"
            )

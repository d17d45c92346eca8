"""Words what the editor has to say: an edit's side effects, and warnings about a body."""

import math
from collections.abc import Collection, Iterable, Iterator

from creatures import geometry, loops
from creatures.advice import advice, why_immobile, why_sprint_fails
from creatures.creature import Creature
from creatures.defaults import complete
from creatures.fragility import on_its_feet
from creatures.parts import Joint
from storage.errors import quoted
from viewer.editor import driving, shaping, topology


def side_effects(before: Creature, body: Creature) -> str:
    """Say what an edit did to the body's loops and motors. It may be empty."""
    topics = _on_loops, _on_open_ends, _on_cranks, _on_motors
    return " ".join(words for topic in topics for words in topic(before, body))


def sentence(words: str) -> str:
    """Give an error's or a warning's words a capital and a full stop."""
    return f"{words[:1].upper()}{words[1:]}{'' if words.endswith(('.', '?')) else '.'}"


def _on_loops(before: Creature, body: Creature) -> Iterator[str]:
    """Say that a loop closed or opened, or why a drawn link closed none."""
    more = len(body.closing_joints) - len(before.closing_joints)
    drawn = len(body.links) - len(before.links)
    if more < 0:
        yield "That opened a loop."
    elif more == 1 and drawn <= 1:
        yield _on_new_loop(body, topology.loop_joints(body)[-1])
    elif drawn == 1 and (new := body.links[-1]).length:
        for link in before.links:
            if all(
                shaping.same_place(shaping.nearest_point(link, p), p) for p in (new.from_, new.to)
            ):
                yield f"No loop closed: both ends are on {quoted(link.name)}."
                return


def _on_new_loop(body: Creature, joints: list[Joint]) -> str:
    """Say whether a loop is rigid, and which of its joints could be a crank."""
    movable = driving.movable_joints(body)
    turning = [joint for joint in body.joints if joint in joints and joint.label in movable]
    if not turning:
        if len(joints) == 3:
            return "That closed a triangle, which is rigid."
        return f"That closed a loop of {len(joints)} links, which is braced rigid."
    closed = f"That closed a loop of {len(joints)} links, which can move."
    if len(joints) == 4:
        for joint in turning:
            if joint.limits is None and loops.jam_angle(body, joint) is None:
                return f"{closed} A speed motor could crank the joint {quoted(joint.label)}."
    return closed


def _on_open_ends(before: Creature, body: Creature) -> Iterator[str]:
    """Point out a free end that was moved onto another link, which looks like a closed loop."""
    if before.joints and [k.name for k in before.links] == [k.name for k in body.links]:
        moved = {new.name for old, new in zip(before.links, body.links, strict=True) if old != new}
        if moved and (met := sorted(_meetings(body, moved) - _meetings(before, moved))):
            link, other = map(quoted, met[0])
            yield f"{link} ends on {other} with no hinge. Use Join to hinge them there."


def _meetings(body: Creature, names: Collection[str]) -> set[tuple[str, str]]:
    """List (link, other) wherever an unhinged end of a named link lies on another link.

    Links with no joint, pairs that are joined, and a near link with a far one do not count.
    """
    found = set()
    for link in map(body.link, names):
        own = [joint for joint in body.joints if link.name in (joint.parent, joint.child)]
        hinges, joined = list(map(body.anchor, own)), topology.links_of(own)
        for end in (link.from_, link.to):
            if own and not any(shaping.same_place(end, hinge) for hinge in hinges):
                found |= {
                    (link.name, other.name)
                    for other in body.links
                    if other.name not in joined
                    and (other.layer or 0) * (link.layer or 0) >= 0
                    and math.dist(shaping.nearest_point(other, end), end)
                    < geometry.link_radius(body, other)
                }
    return found


def _on_cranks(before: Creature, body: Creature) -> Iterator[str]:
    """Say that a joint which has just been given a speed motor cannot go round."""
    had, looped = driving.motors(before), loops.looped_joints(body)
    for name, motor in driving.motors(body).items():
        new = motor.type == "speed" and name in looped and had.get(name) != motor
        if new and (angle := loops.jam_angle(body, body.joint(name))) is not None:
            yield f"The crank {quoted(name)} cannot go round: its loop jams after {angle:.0f}°."


def _on_motors(before: Creature, body: Creature) -> Iterator[str]:
    """Say which motors the edit took off, and why."""
    had, has = driving.motors(before), driving.motors(body)
    lost = [joint.label for joint in body.joints if joint.label in had.keys() - has.keys()]
    movable = driving.movable_joints(body)
    if stuck := [name for name in lost if name not in movable]:
        yield f"{_motors_on(stuck)} gone, with nothing to turn."
    if freed := [name for name in lost if name in movable]:
        if list(driving.muscles(body).values()) != list(driving.muscles(before).values()):
            yield f"{_motors_on(freed)} gone, so that the muscle can turn it."
        elif has.keys() - had.keys() or len(body.joints) > len(before.joints):
            yield f"{_motors_on(freed)} gone: the loop's motors would fight."


def _motors_on(joints: Iterable[str]) -> str:
    """Begin a sentence about the motors on these joints."""
    *others, last = map(quoted, joints)
    return (
        f"The motors on {', '.join(others)} and {last} are" if others else f"The motor on {last} is"
    )


def cautions(body: Creature, feet_only: bool = True) -> list[str]:
    """List the warnings about a finished body.

    With `feet_only`, they include those that matter only when it must stay on its feet.
    """
    immobile = why_immobile(complete(body))
    found = [(why_still(body) or each) if each == immobile else each for each in advice(body)]
    if feet_only:
        if unfit := why_sprint_fails(body):
            found.append(f"the configs {unfit}. Evolve it with san")
        found += [
            f"the wheel {quoted(name)} is off the ground, so its landing counts as a fall in a"
            " natural run or walk. Lower it, or select it and make it a foot"
            for name in _raised_wheels(body)
        ]
    return found


def why_still(body: Creature) -> str | None:
    """Say what to add to a body that has no motor or muscle. None if it has one."""
    if driving.actuators(body):
        return None
    if not body.joints:
        return "one link cannot move; draw a second from it, or add a wheel"
    if driving.movable_joints(body):
        return "nothing drives it; click a joint and choose a motor, or add a muscle"
    return why_immobile(complete(body))


def _raised_wheels(body: Creature) -> list[str]:
    """Name the wheels that would become fragile if only feet could touch the ground."""
    strict = on_its_feet(body)
    return [
        link.name
        for link in body.links
        if driving.axle(body, link) and not link.fragile and strict.link(link.name).fragile
    ]

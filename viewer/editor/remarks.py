"""Puts into words what an edit did besides the obvious, for the foot of the window."""

from collections.abc import Iterable, Iterator

from creatures import loops
from creatures.creature import Creature
from creatures.parts import Joint
from storage.errors import quoted
from viewer.editor import driving, shaping, topology


def remark(before: Creature, body: Creature) -> str:
    """Say which loops the edit closed or opened, and which motors it took off. It may be empty."""
    return " ".join([*_on_loops(before, body), *_on_motors(before, body)])


def _on_loops(before: Creature, body: Creature) -> Iterator[str]:
    more = len(body.closing_joints) - len(before.closing_joints)
    drawn = len(body.links) - len(before.links)
    if more < 0:
        yield "That opened a loop."
    elif more == 1 and drawn <= 1:
        yield _on_new_loop(body, topology.loop_joints(body)[-1])
    elif drawn == 1 and (new := body.links[-1]).length:
        for link in before.links:
            if all(shaping.same_place(shaping.foot(link, p), p) for p in (new.from_, new.to)):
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


def _on_motors(before: Creature, body: Creature) -> Iterator[str]:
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
    *others, last = map(quoted, joints)
    return (
        f"The motors on {', '.join(others)} and {last} are" if others else f"The motor on {last} is"
    )

"""Finds how a body's links hang together, and re-hangs them after an edit.

Each loose piece is a tree of joints. The joints that are left over close its loops.
"""

from collections.abc import Collection, Sequence
from typing import Any

from creatures import loops
from creatures.creature import Creature
from creatures.parts import Joint


def roots(body: Creature) -> list[str]:
    """List the link from which each loose piece hangs."""
    children = {joint.child for joint in body.tree_joints}
    return [link.name for link in body.links if link.name not in children]


def path_to_root(body: Creature, link: str) -> list[str]:
    """List the link, its parent, and so on to its piece's root."""
    parents, line = {joint.child: joint.parent for joint in body.tree_joints}, [link]
    while line[-1] in parents:
        line.append(parents[line[-1]])
    return line


def limb(body: Creature, link: str) -> list[str]:
    """List the link and all that hang from it, each after its parent."""
    names, tree = [link], body.tree_joints
    for name in names:
        names += [joint.child for joint in tree if joint.parent == name]
    return names


def piece(body: Creature, link: str) -> list[str]:
    """List all the links that are joined to this one, each after its parent."""
    return limb(body, path_to_root(body, link)[-1])  # the path ends at the root


def joints_between(body: Creature, first: str, second: str) -> list[Joint]:
    """List the tree's joints on the way between two links of one piece."""
    apart = set(path_to_root(body, first)) ^ set(path_to_root(body, second))
    return [joint for joint in body.tree_joints if joint.child in apart]


def loop_joints(body: Creature) -> list[list[Joint]]:
    """List the joints of each loop, beginning with the one that closes it."""
    return [[body.joints[row] for row, _ in loop] for loop in loops.loops(body)]


def links_of(joints: Collection[Joint]) -> set[str]:
    """Name the links that these joints hold."""
    return {name for joint in joints for name in (joint.parent, joint.child)}


def with_joints(body: Creature, joints: Sequence[Joint], closing: Collection[str]) -> Creature:
    """Give the body these joints, of which those named in `closing` close its loops.

    Their order decides which do, so the closing ones are put last where that is needed.
    """
    body = body.replace(joints=tuple(joints))
    if {joint.label for joint in body.closing_joints} == set(closing):
        return body
    return body.replace(joints=tuple(sorted(joints, key=lambda joint: joint.label in closing)))


def closing_names(body: Creature) -> set[str]:
    """Name the joints that close loops."""
    return {joint.label for joint in body.closing_joints}


def keeping_joints(body: Creature, kept: Sequence[Joint]) -> Creature:
    """Leave only these joints. Where that opens a loop, its closing joint joins the tree."""
    closing, old_roots = closing_names(body), roots(body)
    waiting = [joint for joint in kept if joint.label in closing]
    tree = body.replace(joints=tuple(joint for joint in kept if joint.label not in closing))
    for joint in waiting:
        if joint.child in piece(tree, joint.parent):
            continue
        closing.remove(joint.label)
        backwards = path_to_root(tree, joint.child)[-1] in old_roots  # the body keeps its root
        tree = rooted_at(tree, joint.parent if backwards else joint.child)
        tree = tree.replace(joints=(*tree.joints, joint))
        tree = _turned_round(tree, [joint.label] if backwards else [])
    rehung = {joint.label: joint for joint in tree.joints}
    return with_joints(tree, [rehung.get(joint.label, joint) for joint in kept], closing)


def rooted_at(body: Creature, link: str) -> Creature:
    """Hang the link's piece from that link, by turning round the joints on the way to it."""
    line = path_to_root(body, link)
    turned = _turned_round(body, [j.label for j in body.tree_joints if j.child in line])
    return with_joints(turned, turned.joints, closing_names(body))


def _turned_round(body: Creature, labels: Collection[str]) -> Creature:
    """Swap these joints' parents and children, and negate every angle and range on them."""

    def mirrored(span: tuple[float, float] | None) -> tuple[float, float] | None:
        return span and (0.0 - span[1], 0.0 - span[0])

    def reversed_joint(joint: Joint) -> Joint:
        """Swap a joint's links, and negate its angles so that the pose stays the same."""
        spring, anchor = joint.spring, body.anchor(joint)
        return joint.replace(
            name=joint.label,
            parent=joint.child,
            child=joint.parent,
            at=None if anchor == body.link(joint.parent).from_ else anchor,
            angle=0.0 - joint.angle,
            limits=mirrored(joint.limits),
            spring=spring and spring.replace(rest=spring.rest and -spring.rest),
        )

    def with_ranges_negated(parts: Any) -> Any:
        return parts and tuple(
            part.replace(range=mirrored(part.range)) if vars(part).get("joint") in labels else part
            for part in parts
        )

    return body.replace(
        joints=tuple(reversed_joint(j) if j.label in labels else j for j in body.joints),
        actuators=with_ranges_negated(body.actuators),
        sensors=with_ranges_negated(body.sensors),
    )

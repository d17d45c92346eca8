"""Turns a drag on the board into a changed body, in the way of the tool that is on."""

import math
from functools import partial
from typing import NamedTuple

from creatures.creature import Creature
from creatures.geometry import Vector
from storage.errors import InputError, quoted
from viewer.drawing.canvas import Point
from viewer.editor import (
    driving,
    fittings,
    linkages,
    picture_tools,
    posing,
    shaping,
    structure,
)
from viewer.editor.board import GRASP, Board, Gesture, Hit
from viewer.editor.structure import Part


class Tool(NamedTuple):
    """Gives a tool's key, and its hint for the foot of the window."""

    key: str
    hint: str
    adds: bool = False  # so a drag that ends where it cannot be done adds nothing


TOOLS = {
    "Draw": Tool(
        "d",
        "Drag to draw a link. Start on a link to hinge it there; end on one too to close a loop.",
        adds=True,
    ),
    "Muscle": Tool("u", "Drag from one link to another to add a muscle between them.", adds=True),
    "Wheel": Tool("w", "Press on a link, and drag out the radius of a driven wheel.", adds=True),
    "Wing": Tool("f", "Drag from a link towards the tail to add a wing, seen edge on.", adds=True),
    "Move": Tool("m", "Drag an end to stretch links, or a link's middle to move its whole limb."),
    "Pose": Tool("p", "Drag a link's end: its limb or linkage follows, within the joints' limits."),
    "Join": Tool("j", "Click two links to hinge them: a loose one, or two that meet in a loop."),
    "Picture": Tool("i", "Drag the picture to move it, or a corner to scale it. Then press D."),
    "Erase": Tool("x", "Drag a box to rub out that part of the picture, or click a patch of it."),
}
_SHORTEST = 14  # canvas units: a shorter drag adds nothing


def gesture(tool: str, board: Board, start: Point, chosen: Part | None) -> Gesture | None:
    """Begin a drag at a point. None if there is nothing to drag there.

    `board` must keep showing the body as it was at the start.
    """
    if tool in picture_tools.NAMES:
        return picture_tools.gesture(tool, board, start, chosen)
    for side, handle in enumerate(board.limit_handles(chosen)):
        if chosen and math.dist(handle, start) < GRASP:
            return partial(_drag_limit, board, chosen, side)
    if tool == "Move" and (end := board.muscle_end_at(start, chosen)):
        return partial(_drag_muscle_end, board, *end)
    hit = board.hit(start)
    if TOOLS[tool].adds:
        add = {"Draw": _link, "Muscle": _muscle, "Wheel": _wheel, "Wing": _wing}[tool]
        return lambda point: (
            board.body if math.dist(point, start) < _SHORTEST else add(board, hit, start, point)
        )
    if hit is None or tool == "Join":
        return None
    return partial(_pose, board, hit) if tool == "Pose" else partial(_move, board, hit, start)


def _place(board: Board, point: Point) -> Vector:
    """Find the point of the grid under the mouse, m."""
    return board.on_grid(board.camera.world(point))


def _link(board: Board, first: Hit | None, start: Point, point: Point) -> Creature:
    """Add a link that is hinged at each end that is on another."""
    body, last = board.body, board.hit(point)
    if first and last and not shaping.same_place(first.point, last.point):
        at_first, at_last = board.links_at(first), board.links_at(last)
        return linkages.add_bridge(body, first.point, last.point, at_first, at_last)
    return structure.add_link(body, *_stroke(board, first, start, point))


def _wing(board: Board, first: Hit | None, start: Point, point: Point) -> Creature:
    """Return the body with a wing along the drag from `start` to `point`."""
    return fittings.add_wing(board.body, *_stroke(board, first, start, point))


def _stroke(
    board: Board, first: Hit | None, start: Point, point: Point
) -> tuple[Vector, Vector, str | None]:
    """Find a new link's two ends, m, and its parent's name, for a drag from `start` to `point`.

    `first` is what the press hit. An end of the drag that is on a link comes first. Of the links
    that meet there, the parent is the nearest to the root, which `links_at` lists first.
    With neither end on a link, the parent is None.
    """
    if first:
        return first.point, _place(board, point), board.links_at(first)[0]
    if last := board.hit(point):
        return last.point, _place(board, start), board.links_at(last)[0]
    return _place(board, start), _place(board, point), None


def _muscle(board: Board, first: Hit | None, _: Point, point: Point) -> Creature:
    """Return the body with a muscle from where the drag began, `first`, to the link at `point`."""
    if first is None or (last := board.hit(point)) is None:
        raise InputError("a muscle starts on one link, and ends on another")
    return fittings.add_muscle(board.body, first.link, first.point, last.link, last.point)


def _wheel(board: Board, hub: Hit | None, _: Point, point: Point) -> Creature:
    """Add a wheel whose rim is under the mouse, or resize the one that was pressed on."""
    if hub is None:
        raise InputError("a wheel needs an axle: press on a link")
    body, names = board.body, board.links_at(hub)  # the nearest to the root comes first
    disc = next((link for link in map(body.link, names) if not link.length), None)
    reach = math.dist(disc.from_ if disc else hub.point, board.camera.world(point))
    radius = board.on_grid((reach, 0))[0]
    if disc is None:
        return fittings.add_wheel(body, names[0], hub.point, radius)
    return structure.set_value(body, Part("links", body.link_index(disc.name)), "radius", radius)


def _pose(board: Board, hit: Hit, point: Point) -> Creature:
    """Turn joints to bring the end that is nearest to the hit towards the mouse."""
    link = board.body.link(hit.link)
    end = hit.end or min(shaping.ENDS, key=lambda name: math.dist(link.end(name), hit.point))
    return posing.pose_limb(board.body, hit.link, end, board.camera.world(point))


def _move(board: Board, hit: Hit, start: Point, point: Point) -> Creature:
    """Drag a link's end, or its whole limb by its middle."""
    body, place = board.body, _place(board, point)
    if not hit.end:
        return structure.checked(shaping.move_limb(body, hit.link, _place(board, start), place))
    after = shaping.move_end(body, hit.link, hit.end, place)
    for old, new in zip(body.links, after.links, strict=True):
        if old.length and not new.length:
            raise InputError(f"that would shrink {quoted(old.name)} to nothing")
    return after


def _drag_muscle_end(board: Board, row: int, side: int, point: Point) -> Creature:
    """Drag a muscle's first (0) or second (1) end along its link, or onto another."""
    if (hit := board.hit(point)) is None:
        raise InputError("a muscle's end must be on a link")
    muscle = driving.muscles(board.body)[row]
    own = muscle.child if side else muscle.parent
    link = own if own in board.links_at(hit) + board.stacked(hit.link) else hit.link
    return fittings.move_muscle_end(board.body, row, side, link, hit.point)


def _drag_limit(board: Board, part: Part, side: int, point: Point) -> Creature:
    """Drag a joint's lower (0) or upper (1) limit around its hinge."""
    joint, way = board.body.joints[part.row], 2 * side - 1
    swing = way * (board.reading(part.row, point) - joint.angle)
    # Far on the wrong side means half a turn. Under 1° the joint could go rigid and lose its motor.
    swing = 180 if swing < -90 else max(swing, 1)
    limits = list(joint.limits or ())
    limits[side] = round(joint.angle + way * swing)
    return structure.set_value(board.body, part, "limits", limits)

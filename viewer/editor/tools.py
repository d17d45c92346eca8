"""What a drag on the board does. Each gesture turns the mouse's place into a changed body."""

import math
from collections.abc import Callable

from creatures.creature import Creature
from viewer.drawing.canvas import Point
from viewer.editor import shaping, structure
from viewer.editor.board import Board
from viewer.editor.structure import Part

Gesture = Callable[[Point], Creature]
"""It may raise an InputError, where the body cannot be so."""

HINTS = {
    "Draw": "Drag to draw a link. Start on another link to hinge it there. Click to select.",
    "Move": "Drag an end to stretch links, or a link's middle to move its whole limb.",
    "Pose": "Drag a link's end: its limb follows by inverse kinematics, within the joints' limits.",
    "Join": "Click a link, then a loose one to hinge to it.",
}


def gesture(tool: str, board: Board, start: Point, chosen: Part | None) -> Gesture | None:
    """`board` must keep showing the body as it was at the start."""
    for side, handle in enumerate(board.limit_handles(chosen)):
        if chosen and math.dist(handle, start) < 11:
            return _limiting(board, chosen, side)
    if tool == "Draw":
        return _drawing(board, start)
    body, hit = board.body, board.hit(start)
    if hit is None or tool == "Join":
        return None
    if tool == "Pose":
        link, end = body.link(hit.link), hit.end
        end = end or min(shaping.ENDS, key=lambda name: math.dist(link.end(name), hit.point))
        return lambda point: shaping.pose_limb(body, hit.link, end, board.camera.world(point))
    if grabbed := hit.end:
        return lambda point: shaping.move_end(body, hit.link, grabbed, _place(board, point))
    held = _place(board, start)
    return lambda point: structure.checked(
        shaping.move_limb(body, hit.link, held, _place(board, point))
    )


def _place(board: Board, point: Point) -> tuple[float, float]:
    return board.on_grid(board.camera.world(point))


def _drawing(board: Board, start: Point) -> Gesture:
    body, first = board.body, board.hit(start)
    origin = first.point if first else _place(board, start)

    def draw(point: Point) -> Creature:
        if math.dist(point, start) < 14:
            return body
        if first is None and (last := board.hit(point)):
            return structure.add_link(body, last.point, origin, last.link)
        return structure.add_link(body, origin, _place(board, point), first.link if first else None)

    return draw


def _limiting(board: Board, part: Part, side: int) -> Gesture:
    body, joint = board.body, board.body.joints[part.row]

    def limit(point: Point) -> Creature:
        way, limits = 2 * side - 1, list(joint.limits or ())
        swing = way * (board.reading(part.row, point) - joint.angle)
        swing = 180 if swing < -90 else max(swing, 1)  # never rigid, which would take its motor
        limits[side] = round(joint.angle + way * swing)
        return structure.set_value(body, part, "limits", limits)

    return limit

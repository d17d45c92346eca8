"""Draws the marks over a body: its handles, sensors, motors, loops, trunk, pairs and feet."""

import itertools
import math
from collections.abc import Iterator

import numpy as np

from creatures.limbs import BodyPlan, Limb
from creatures.parts import GroundSensor, SpeedActuator, TouchSensor
from viewer import theme
from viewer.drawing.camera import Camera
from viewer.drawing.canvas import Box, Canvas, Point
from viewer.editor import shaping, topology
from viewer.editor.structure import Part
from viewer.figure import CreatureFigure

_ARROW = 15  # canvas units: the radius of the arrow around a speed motor
_WING = theme.rgb("#4a6f9b")
_TEXT, _TAG_HEIGHT = theme.SMALL - 1, 18
_PAIRS = tuple(map(theme.rgb, ("#5a4fcf", "#b0318f", "#1f6fb5")))
_TOGETHER = 30  # canvas units between feet that share a mark


def draw_behind(canvas: Canvas, camera: Camera, figure: CreatureFigure, locked: set[str]) -> None:
    """Shade the inside of each rigid loop, and show the stretches that ground sensors watch."""
    body = figure.creature
    for joints in topology.loop_joints(body):
        if all(joint.rigid or joint.label in locked for joint in joints):
            corners = camera.place([body.anchor(joint) for joint in joints])
            canvas.polygon(corners, theme.fade(theme.INK, 0.1))
    floor = figure.link_bounds(figure.rest)[0][1]  # the lower left corner's y
    for sensor in body.sensors or ():
        if isinstance(sensor, GroundSensor):
            centre = figure.centres[body.link_index(sensor.link)]
            ends = camera.place([(centre[0] + ahead, floor) for ahead in sensor.ahead])
            canvas.polygon([camera.place(centre), *ends], theme.fade(theme.LIT, 0.14))
            canvas.line(ends, theme.LIT, 4)


def draw_marks(canvas: Canvas, camera: Camera, figure: CreatureFigure, locked: set[str]) -> None:
    """Mark fragile links, touch sensors, speed motors, ends and hinges. A locked hinge is dark."""
    body = figure.creature
    for link in body.links:
        if link.fragile:
            x, y = camera.spot(np.add(link.from_, link.to) / 2)
            canvas.discs((x, y), 8, theme.ALERT, theme.PAPER, 1.5)
            canvas.line([(x, y - 4), (x, y + 0.5)], theme.PAPER, 2)
            canvas.discs((x, y + 4), 1.2, theme.PAPER)
    for sensor in body.sensors or ():
        if isinstance(sensor, TouchSensor):
            radius = figure.radii[body.link_index(sensor.link)] * camera.scale + 6
            at = camera.spot(body.link(sensor.link).end(sensor.end))
            canvas.discs(at, radius, None, theme.LIT, 2.5)
    for motor in body.actuators or ():
        if isinstance(motor, SpeedActuator):
            _draw_arrow(canvas, camera.spot(body.anchor(body.joint(motor.joint))))
    ends = camera.place([link.end(end) for link in body.links for end in shaping.ENDS])
    canvas.discs(ends, 3, theme.PAPER, theme.INK, 1)
    for still in (True, False):  # where both kinds share a place, the one that turns shows
        hinges = [body.anchor(j) for j in body.joints if (j.rigid or j.label in locked) == still]
        spots = camera.place(np.array(hinges).reshape(-1, 2))
        canvas.discs(spots, 6, theme.MUTED if still else theme.PAPER, theme.INK, 1.5)
        canvas.discs(spots, 2, theme.INK)


def draw_end_names(canvas: Canvas, camera: Camera, figure: CreatureFigure, chosen: Part) -> None:
    """Say which end of the selected link is `from`, and which is `to`."""
    link = figure.creature.links[chosen.row]
    a, b = camera.place([link.from_, link.to])
    if (length := np.hypot(*(b - a))) > 30:
        reach = (b - a) / length * (figure.radii[chosen.row] * camera.scale + 30)
        for name, (x, y) in zip(shaping.ENDS, (a - reach, b + reach), strict=True):
            if camera.box.inset(24, 12, 24, 34).holds((x, y)):
                canvas.rect(Box(x - 19, y - 9, 38, 18), theme.fade(theme.PAPER, 0.85), 9)
                canvas.text(name, (x, y), theme.SMALL - 1, theme.ACCENT, "centre")


def _draw_arrow(canvas: Canvas, hub: Point) -> None:
    """Draw an arrow that goes clockwise around a hub."""
    turns = np.exp(1j * np.linspace(0.3 * math.pi, 1.75 * math.pi, 24))
    head = turns[-1] * np.array([_ARROW - 5.5, _ARROW + 5.5, _ARROW + 9j])
    arc, tip = (np.column_stack([z.real, z.imag]) + hub for z in (_ARROW * turns, head))
    canvas.line(arc, theme.PAPER, 5)
    canvas.polygon(tip, theme.WARM, theme.PAPER, 1.2)
    canvas.line(arc, theme.WARM, 2.6)


def draw_stripes(canvas: Canvas, camera: Camera, figure: CreatureFigure, plan: BodyPlan) -> None:
    """Draw a stripe down both limbs of each pair, in the colour of its tag."""
    for pair, colour in zip(plan.pairs, itertools.cycle(_PAIRS)):
        for limb in pair:
            canvas.segments(camera.place(_bones(figure, limb)), colour, 2.5)


def draw_tags(
    canvas: Canvas, camera: Camera, figure: CreatureFigure, plan: BodyPlan | None
) -> None:
    """Tag the feet, the trunk, the pairs and the wings.

    Call it after all other text on the board, since a tag goes only where there is room.
    """
    body = figure.creature
    if plan and plan.limbs:
        for (x, y), count in _soles(camera, figure, plan):
            canvas.polygon([(x, y + 8), (x + 7, y + 19), (x - 7, y + 19)], theme.GOOD)
            _tag(
                canvas, camera, f"{count} feet" if count > 1 else "foot", theme.GOOD, [(x, y + 27)]
            )
        x, y = camera.spot(figure.centres[body.link_index(plan.trunk)])
        _tag(canvas, camera, "trunk", theme.INK, [(x, y - 22), (x, y + 22), (x + 50, y)])
        for number, (pair, colour) in enumerate(zip(plan.pairs, itertools.cycle(_PAIRS)), 1):
            x, y = camera.spot(np.mean([_bones(figure, limb)[0] for limb in pair], axis=(0, 1)))
            places = [(x + across, y + down) for down in (0, 22) for across in (-38, 38)]
            _tag(canvas, camera, f"pair {number}", colour, places)
    for ends in sorted({(link.from_, link.to) for link in body.links if link.wing}):
        x, y = camera.spot(np.mean(ends, axis=0))
        _tag(canvas, camera, "wing", _WING, [(x, y - 28), (x, y + 28)])


def _bones(figure: CreatureFigure, limb: Limb) -> np.ndarray:
    """List both ends of each link of a limb."""
    return np.array([(link.from_, link.to) for link in map(figure.creature.link, limb.links)])


def _soles(camera: Camera, figure: CreatureFigure, plan: BodyPlan) -> Iterator[tuple[Point, int]]:
    """Yield the feet's lowest points on the canvas, merging close ones, each with its count."""
    points, owners = figure.lowest_points(figure.rest)
    spots = []
    for foot in plan.feet:
        own = camera.place(points[owners == figure.creature.link_index(foot)])
        x, y = own[own[:, 1] > own[:, 1].max() - 2].mean(axis=0)
        spots.append((float(x), float(y)))
    while spots:
        apart = [spot for spot in spots if math.dist(spot, spots[0]) > _TOGETHER]
        yield spots[0], len(spots) - len(apart)
        spots = apart


def _tag(
    canvas: Canvas, camera: Camera, words: str, colour: theme.Colour, places: list[Point]
) -> None:
    """Draw a tag at the first of these places that is on the board and free of text, if any is."""
    width = canvas.measure(words, _TEXT) + 14
    for x, y in places:
        box = Box(x - width / 2, y - _TAG_HEIGHT / 2, width, _TAG_HEIGHT)
        inside = camera.box.holds((box.x, box.y)) and camera.box.holds((box.right, box.bottom))
        if inside and not any(_overlap(box, other) for _, other in canvas.written):
            canvas.rect(box, colour, _TAG_HEIGHT / 2)
            canvas.text(words, (x, y), _TEXT, theme.PAPER, "centre")
            return


def _overlap(a: Box, b: Box) -> bool:
    return a.x < b.right and b.x < a.right and a.y < b.bottom and b.y < a.bottom

"""The drawing board's picture: the grid, the body with its handles, and what is under a point."""

import cmath
import functools
import math
from typing import NamedTuple

import numpy as np

from creatures.creature import Creature
from creatures.geometry import Vector
from creatures.limbs import BodyPlan, plan_of
from creatures.parts import TouchSensor
from viewer.drawing import scenery, theme
from viewer.drawing.camera import Camera
from viewer.drawing.canvas import Box, Canvas, Point
from viewer.drawing.creature_art import draw_figure, link_outlines
from viewer.editor import shaping, structure
from viewer.editor.plan_marks import draw_stripes, draw_tags
from viewer.editor.structure import Part
from viewer.figure import Figure, own_colour

_GRASP, _FAN = 11, 54  # canvas units: around a handle; the radius of a joint's limits
_SCALES = 1e-2, 1e5  # canvas units in a metre


class Hit(NamedTuple):
    link: str
    end: str | None  # if it is at one
    point: Vector  # on the link's axis


def _next_of(parts: list[Part], after: Part | None) -> Part:
    return parts[(parts.index(after) + 1) % len(parts) if after in parts else 0]


class Board:
    def __init__(self, body: Creature) -> None:
        self.camera = Camera(Box(0, 0, 1, 1), (0.0, 0.0), 1.0)
        self.body, self.fitted = body, False

    def show(self, body: Creature) -> None:
        if body is not self.body:
            self.body = body
            for cached in ("_figure", "_plan"):
                vars(self).pop(cached, None)

    @functools.cached_property
    def _plan(self) -> BodyPlan | None:
        return plan_of(self.body)

    @functools.cached_property
    def _figure(self) -> Figure:
        return Figure(self.body.replace(sensors=structure.listed(self.body, "sensors")))

    def zoom(self, steps: float, about: Point) -> None:
        scale = min(max(self.camera.scale * 1.12**steps, _SCALES[0]), _SCALES[1])
        self.camera = self.camera.zoomed(scale / self.camera.scale, self.camera.world(about))

    def on_grid(self, point: Vector) -> Vector:
        step = theme.round_step(5 / self.camera.scale)
        x, y = (round(value / step) * step for value in point)
        return shaping.tidy(complex(x, y))

    def hit(self, point: Point) -> Hit | None:
        """Ends come first. Of those at one place, the one nearest to the root."""
        if not self.body.links:
            return None
        at, reach = self.camera.world(point), _GRASP / self.camera.scale
        ends = [Hit(k.name, end, k.end(end)) for k in self.body.links for end in shaping.ENDS]
        if near := [end for end in ends if math.dist(end.point, at) < reach]:
            depths = {end.link: len(structure.lineage(self.body, end.link)) for end in near}
            return min(near, key=lambda end: (math.dist(end.point, at), depths[end.link]))
        row, gap = self._figure.nearest(self._figure.rest, at)
        link = self.body.links[row]
        return (
            Hit(link.name, None, shaping.foot(link, self.on_grid(at))) if gap < reach / 2 else None
        )

    def part_at(self, point: Point, after: Part | None = None) -> Part | None:
        """Where several joints or links share a place, the one after the part given."""
        gaps = [math.dist(self.camera.spot(self.body.anchor(j)), point) for j in self.body.joints]
        if joints := [Part("joints", row) for row, gap in enumerate(gaps) if gap < _GRASP]:
            return _next_of(joints, after)
        if (hit := self.hit(point)) is None:
            return None
        top = self.body.link(hit.link)
        under = [k for k in self.body.links if (k.from_, k.to) == (top.from_, top.to) and k != top]
        return _next_of([Part("links", self.body.link_index(k.name)) for k in (top, *under)], after)

    def limit_handles(self, part: Part | None) -> list[Point]:
        joint = self.body.joints[part.row] if part and part.section == "joints" else None
        if part is None or joint is None or joint.limits is None:
            return []
        return [self._on_fan(part.row, limit) for limit in joint.limits]

    def reading(self, row: int, point: Point) -> float:
        """What the joint would read if its child pointed there, within half a turn, °."""
        anchor, arm = self._arm(row)
        turn = cmath.phase((complex(*self.camera.world(point)) - anchor) / arm)
        return self.body.joints[row].angle + math.degrees(turn)

    def _arm(self, row: int) -> tuple[complex, complex]:
        """The hinge, and the way from it to its child's far end."""
        joint = self.body.joints[row]
        anchor, child = complex(*self.body.anchor(joint)), self.body.link(joint.child)
        arm = max((complex(*end) - anchor for end in (child.from_, child.to)), key=abs)
        return anchor, arm / abs(arm) if arm else 1

    def _on_fan(self, row: int, reading: float) -> Point:
        anchor, arm = self._arm(row)
        turn = math.radians(reading - self.body.joints[row].angle)
        at = anchor + arm * cmath.rect(_FAN / self.camera.scale, turn)
        return self.camera.spot((at.real, at.imag))

    def draw(self, canvas: Canvas, box: Box, chosen: Part | None) -> None:
        self.camera = self.camera._replace(box=box) if self.fitted else self._fitting(box)
        self.fitted = True
        self._draw_grid(canvas)
        if not self.body.links:
            return
        figure, camera = self._figure, self.camera
        if self.body.habitat == "land":
            y = camera.spot(figure.bounds(figure.rest)[0])[1] + 1
            canvas.line([(box.x, y), (box.right, y)], theme.GROUND_LINE, 1.5, dashed=True)
            if box.y < y < box.bottom - 46:
                canvas.text("ground", (box.x + 12, y + 12), theme.SMALL, theme.GROUND_LINE)
        if chosen and chosen.section == "links":
            outline = camera.place(link_outlines(figure, chosen.row))
            canvas.capsules(outline, None, theme.mix(theme.ACCENT, theme.PAPER, 0.45), 13)
        draw_figure(canvas, camera, figure, figure.rest, own_colour(self.body))
        if self._plan:
            draw_stripes(canvas, camera, figure, self._plan)
        self._draw_marks(canvas, chosen)
        if self._plan and self._plan.limbs:
            draw_tags(canvas, camera, figure, self._plan)
        if chosen and chosen.section == "joints":
            self._draw_limits(canvas, chosen)

    def _fitting(self, box: Box) -> Camera:
        corners = np.array([(-0.4, 0.0), (0.4, 0.5)])
        if self.body.links:
            corners = self._figure.bounds(self._figure.rest)
        return Camera.fitting(box, box.padded(0.2 * min(box.width, box.height)), corners)

    def _draw_grid(self, canvas: Canvas) -> None:
        camera, box, water = self.camera, self.camera.box, self.body.habitat == "water"
        canvas.gradient(box, *(theme.WATER if water else (theme.SKY[1], theme.SKY[1])))
        (across, step), (up, _) = scenery.marks(camera, 0), scenery.marks(camera, 1)
        for shift, opacity in ((step / 2, 0.05), (0, 0.11)):
            xs = camera.place(np.column_stack([across + shift, 0 * across]))[:, 0]
            ys = camera.place(np.column_stack([0 * up, up + shift]))[:, 1]
            lines = [((x, box.y), (x, box.bottom)) for x in xs]
            lines += [((box.x, y), (box.right, y)) for y in ys]
            canvas.segments(lines, theme.fade(theme.INK, opacity))
        places = np.column_stack([xs, np.full(len(xs), box.bottom - 14)])
        scenery.label_marks(canvas, camera, across, places, theme.MUTED)

    def _draw_marks(self, canvas: Canvas, chosen: Part | None) -> None:
        """Fragile links, touch sensors, and handles at ends and hinges."""
        body, camera, figure = self.body, self.camera, self._figure
        for link in body.links:
            if link.fragile:
                x, y = camera.spot(np.add(link.from_, link.to) / 2)
                canvas.discs((x, y), 8, theme.ALERT, theme.PAPER, 1.5)
                canvas.line([(x, y - 4), (x, y + 0.5)], theme.PAPER, 2)
                canvas.discs((x, y + 4), 1.2, theme.PAPER)
        for sensor in figure.creature.sensors or ():
            if isinstance(sensor, TouchSensor):
                radius = figure.radii[body.link_index(sensor.link)] * camera.scale + 6
                at = camera.spot(body.link(sensor.link).end(sensor.end))
                canvas.discs(at, radius, None, theme.LIT, 2.5)
        ends = camera.place([link.end(end) for link in body.links for end in shaping.ENDS])
        canvas.discs(ends, 3, theme.PAPER, theme.INK, 1)
        hinges = np.array([body.anchor(joint) for joint in body.joints]).reshape(-1, 2)
        canvas.discs(camera.place(hinges), 6, theme.PAPER, theme.INK, 1.5)
        canvas.discs(camera.place(hinges), 2, theme.INK)
        if chosen and chosen.section == "links":
            a, b = ends[2 * chosen.row : 2 * chosen.row + 2]
            if (length := np.hypot(*(b - a))) > 30:
                reach = (b - a) / length * (figure.radii[chosen.row] * camera.scale + 30)
                for name, (x, y) in zip(shaping.ENDS, (a - reach, b + reach), strict=True):
                    if camera.box.inset(24, 12, 24, 34).holds((x, y)):
                        canvas.rect(Box(x - 19, y - 9, 38, 18), theme.fade(theme.PAPER, 0.85), 9)
                        canvas.text(name, (x, y), theme.SMALL - 1, theme.ACCENT, "centre")

    def _draw_limits(self, canvas: Canvas, part: Part) -> None:
        joint = self.body.joints[part.row]
        low, high = joint.limits or (-180, 180)
        hinge = self.camera.spot(self.body.anchor(joint))
        rim = [self._on_fan(part.row, each) for each in np.linspace(low, min(high, low + 360), 49)]
        fan = [hinge, *rim] if joint.limits else rim
        canvas.polygon(fan, theme.fade(theme.ACCENT, 0.22), theme.ACCENT, 1.2)
        canvas.discs(hinge, 6, theme.ACCENT, theme.PAPER, 1.5)
        canvas.discs(self.limit_handles(part), 6, theme.PAPER, theme.ACCENT, 2.2)

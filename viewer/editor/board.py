"""Draws the body on its grid, and finds what is under a point there."""

import cmath
import functools
import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from creatures import geometry, loops
from creatures.body_plans import plan_of
from creatures.creature import Creature
from creatures.geometry import Capsule, Vector
from creatures.limbs import BodyPlan
from viewer import theme
from viewer.drawing import scenery
from viewer.drawing.camera import Camera
from viewer.drawing.canvas import Box, Canvas, Point
from viewer.drawing.creature_art import draw_figure, link_outlines
from viewer.editor import dressing, driving, marks, shaping, skin_art, structure, topology
from viewer.editor.structure import Part
from viewer.figure import CreatureFigure, own_colour

GRASP, _FAN = 11, 54  # canvas units: around a handle; the radius of a joint's limits
_GLOW = theme.mix(theme.ACCENT, theme.PAPER, 0.45)
_SCALES = 1e-2, 1e5  # canvas units in a metre

Gesture = Callable[[Point], Creature]
"""Gives the body for the mouse's place. It raises an InputError where the body cannot be so."""


class Hit(NamedTuple):
    """Says where on a link the mouse is."""

    link: str
    end: str | None  # if it is at one
    point: Vector  # on the axis of the link or of one of its shapes, or anywhere on a disc


class Board:
    """Shows a body through a camera. Points are the canvas's, and vectors are in metres."""

    def __init__(self, body: Creature) -> None:
        self.camera = Camera(Box(0, 0, 1, 1), centre=(0.0, 0.0), scale=1.0)
        self.body, self.fitted = body, False

    def show(self, body: Creature) -> None:
        """Switch to this body, and forget what was cached about the last one."""
        if body is not self.body:
            self.body = body
            for cached in ("_figure", "_plan", "_locked"):
                vars(self).pop(cached, None)

    @functools.cached_property
    def _plan(self) -> BodyPlan | None:
        """Work out the body's plan. None unless it is one piece, which its `anatomy` fits."""
        return plan_of(self.body)

    @functools.cached_property
    def _locked(self) -> set[str]:
        """Name the joints that a loop keeps from turning."""
        return loops.locked_joints(self.body)

    @functools.cached_property
    def _figure(self) -> CreatureFigure:
        """Make the figure to draw, with the default sensors if the body lists none."""
        return CreatureFigure(self.body.replace(sensors=structure.listed(self.body, "sensors")))

    def zoom(self, steps: float, about: Point) -> None:
        """Zoom by steps of the mouse's wheel, around a point that stays put."""
        scale = min(max(self.camera.scale * 1.12**steps, _SCALES[0]), _SCALES[1])
        self.camera = self.camera.zoomed(scale / self.camera.scale, self.camera.world(about))

    def on_grid(self, point: Vector) -> Vector:
        """Snap a point to a grid that is finer the closer the view is."""
        step = theme.round_step(5 / self.camera.scale)
        x, y = (round(value / step) * step for value in point)
        return shaping.tidy(complex(x, y))

    def hit(self, point: Point) -> Hit | None:
        """Find the link under a point of the canvas.

        A link's end within `GRASP` comes first, and of ends at one place the one nearest the root.
        Otherwise the hit snaps to a nearby corner of the link's shapes, or to the nearest axis.
        """
        if not self.body.links:
            return None
        at, reach = self.camera.world(point), GRASP / self.camera.scale
        ends = [Hit(k.name, end, k.end(end)) for k in self.body.links for end in shaping.ENDS]
        if near := [end for end in ends if math.dist(end.point, at) < reach]:
            nearest = min(near, key=lambda end: math.dist(end.point, at)).point
            there = (end for end in near if shaping.same_place(end.point, nearest))
            return min(there, key=lambda end: self._rank(end.link))
        row, gap = self._figure.nearest(self._figure.rest, at)
        if gap >= reach / 2:
            return None
        link, place = self.body.links[row], self.on_grid(at)
        if not link.length:
            return Hit(link.name, None, place)  # a pin off the hub makes a crank of a disc
        corners = [end for shape in link.shapes for end in (shape.from_, shape.to)]
        on_axes = [shaping.nearest_point(shape, place) for shape in link.shapes]
        on_axes.insert(0, shaping.nearest_point(link, place))
        choices = [end for end in corners if math.dist(end, at) < reach] or on_axes
        return Hit(link.name, None, min(choices, key=lambda each: math.dist(each, at)))

    def _rank(self, link: str) -> tuple[int, int]:
        """Order links that share a place: from the root outwards, and near before far."""
        return len(topology.path_to_root(self.body, link)), -(self.body.link(link).layer or 0)

    def links_at(self, hit: Hit) -> list[str]:
        """List the links that end or are hinged at a hit, the nearest to the root first."""
        body = self.body
        hinges = [j for j in body.joints if shaping.same_place(body.anchor(j), hit.point)]
        names = {hit.link} | topology.links_of(hinges)
        return sorted((link.name for link in body.links if link.name in names), key=self._rank)

    def stacked(self, link: str) -> list[str]:
        """List a link, and then those that are drawn in just the same place, as its twin is."""
        top = self.body.link(link)
        same = (k for k in self.body.links if (k.from_, k.to) == (top.from_, top.to) and k != top)
        return [link, *(each.name for each in same)]

    def muscle_end_at(self, point: Point, chosen: Part | None) -> tuple[int, int] | None:
        """Find the muscle's end under a point, as the muscle's row and 0 or 1.

        Where it is at a link's end, it can be grasped only while the muscle is selected.
        """
        hit, found = self.hit(point), []
        for row, muscle in driving.muscles(self.body).items():
            selected = chosen == Part("actuators", row)
            for side, end in enumerate(self.body.piston_ends(muscle)):
                free = selected or hit is None or hit.end is None
                if free and math.dist(self.camera.spot(end), point) < GRASP:
                    found.append((not selected, row, side))
        return min(found)[1:] if found else None

    def part_at(self, point: Point, after: Part | None = None) -> Part | None:
        """Find the joint, link or muscle at a point: the first there, or the one after `after`."""
        body, at, scale = self.body, self.camera.world(point), self.camera.scale
        gaps = [math.dist(body.anchor(joint), at) * scale for joint in body.joints]
        parts = [Part("joints", row) for row, gap in enumerate(gaps) if gap < GRASP]
        if not parts and (hit := self.hit(point)):
            parts = [Part("links", body.link_index(name)) for name in self.stacked(hit.link)]
        for row, muscle in driving.muscles(body).items():
            a, b = body.piston_ends(muscle)
            if geometry.gap_to(Capsule(a, b, GRASP / scale), at) < 0:
                parts.append(Part("actuators", row))
        if after in parts:
            return parts[(parts.index(after) + 1) % len(parts)]
        return parts[0] if parts else None

    def limit_handles(self, part: Part | None) -> list[Point]:
        """Find the handles of a selected joint's limits. Other parts have none."""
        joint = self.body.joints[part.row] if part and part.section == "joints" else None
        if part is None or joint is None or joint.limits is None or joint.label in self._locked:
            return []
        return [self._on_fan(part.row, limit) for limit in joint.limits]

    def reading(self, row: int, point: Point) -> float:
        """Find the angle (°) of the joint in this row if its child pointed at `point`."""
        anchor, arm = self._arm(row)
        turn = cmath.phase((complex(*self.camera.world(point)) - anchor) / arm)
        return self.body.joints[row].angle + math.degrees(turn)

    def _arm(self, row: int) -> tuple[complex, complex]:
        """Find a joint's hinge, and the unit vector from it to its child's far end."""
        joint = self.body.joints[row]
        anchor, child = complex(*self.body.anchor(joint)), self.body.link(joint.child)
        arm = max((complex(*end) - anchor for end in (child.from_, child.to)), key=abs)
        return anchor, arm / abs(arm) if arm else 1

    def _on_fan(self, row: int, reading: float) -> Point:
        """Find where a joint's angle (°) lies on the rim of the fan that shows its limits."""
        anchor, arm = self._arm(row)
        turn = math.radians(reading - self.body.joints[row].angle)
        at = anchor + arm * cmath.rect(_FAN / self.camera.scale, turn)
        return self.camera.spot((at.real, at.imag))

    def draw(self, canvas: Canvas, box: Box, chosen: Part | None) -> None:
        """Draw the grid and the body, with the selected part picked out."""
        self.camera = self.camera._replace(box=box) if self.fitted else self._fitting(box)
        self.fitted = True
        self._draw_grid(canvas)
        skin_art.draw_backing(canvas, self.camera, self.body)
        if not self.body.links:
            skin_art.draw_whole_pictures(canvas, self.camera, self.body)
            return
        figure, camera = self._figure, self.camera
        if self.body.habitat == "land":
            y = camera.spot(figure.link_bounds(figure.rest)[0])[1] + 1  # just under the body
            canvas.line([(box.x, y), (box.right, y)], theme.GROUND_LINE, 1.5, dashed=True)
            if box.y < y < box.bottom - 46:
                canvas.text("ground", (box.x + 12, y + 12), theme.SMALL, theme.GROUND_LINE)
        marks.draw_behind(canvas, camera, figure, self._locked)
        section, row = chosen or ("", 0)
        if section == "links":
            canvas.capsules(camera.place(link_outlines(figure, row)), None, _GLOW, 13)
        if section == "actuators":
            ends = camera.place(self.body.piston_ends(driving.muscles(self.body)[row]))
            canvas.line(ends, _GLOW, 13 + figure.radii.min() * camera.scale)
        if self.body.skins:
            skin_art.draw_skinned(canvas, camera, figure)
        else:
            draw_figure(canvas, camera, figure, figure.rest, own_colour(self.body))
        if self._plan:
            marks.draw_stripes(canvas, camera, figure, self._plan)
        marks.draw_marks(canvas, camera, figure, self._locked)
        for muscle_row, muscle in driving.muscles(self.body).items():
            size = 6 if chosen == Part("actuators", muscle_row) else 3.5
            ends = camera.place(self.body.piston_ends(muscle))
            canvas.discs(ends, size, theme.PAPER, theme.ACCENT, size / 2.7)
        if chosen and section == "links":
            marks.draw_end_names(canvas, camera, figure, chosen)
        marks.draw_tags(canvas, camera, figure, self._plan)
        if chosen and section == "joints":
            self._draw_limits(canvas, chosen)

    def _fitting(self, box: Box) -> Camera:
        """Make the camera that shows the whole body, or an empty page."""
        corners = np.array([(-0.4, 0.0), (0.4, 0.5)])
        if self.body.links:
            corners = self._figure.link_bounds(self._figure.rest)
        if self.body.skin:
            picture = dressing.corners(self.body, None)
            corners = np.vstack([picture, corners]) if self.body.links else np.array(picture)
        margin = 0.1 if self.body.skin else 0.2
        return Camera.fitting(box, box.padded(margin * min(box.width, box.height)), corners)

    def _draw_grid(self, canvas: Canvas) -> None:
        """Draw the background and the labelled grid, with fainter lines at the half steps."""
        camera, box, water = self.camera, self.camera.box, self.body.habitat == "water"
        canvas.gradient(box, *(theme.WATER if water else (theme.SKY[1], theme.SKY[1])))
        across, step = scenery.marks(camera, 0)
        for shift, opacity in ((step / 2, 0.05), (0, 0.11)):
            xs, lines = scenery.grid_lines(camera, (0.0, 0.0), shift)
            canvas.segments(lines, theme.fade(theme.INK, opacity))
        places = np.column_stack([xs, np.full(len(xs), box.bottom - 14)])
        scenery.label_marks(canvas, camera, across, places, theme.MUTED)

    def _draw_limits(self, canvas: Canvas, part: Part) -> None:
        """Draw a joint's range: a fan with two handles, a ring if it is free, a dot if locked."""
        joint = self.body.joints[part.row]
        low, high = joint.limits or (-180, 180)
        hinge = self.camera.spot(self.body.anchor(joint))
        if joint.label in self._locked:
            canvas.discs(hinge, 8, theme.ACCENT, theme.PAPER, 2)
            return
        rim = [self._on_fan(part.row, each) for each in np.linspace(low, min(high, low + 360), 49)]
        fan = [hinge, *rim] if joint.limits else rim
        canvas.polygon(fan, theme.fade(theme.ACCENT, 0.22), theme.ACCENT, 1.2)
        canvas.discs(hinge, 6, theme.ACCENT, theme.PAPER, 1.5)
        canvas.discs(self.limit_handles(part), 6, theme.PAPER, theme.ACCENT, 2.2)

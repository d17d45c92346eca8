"""Draws a skeleton in 3D, with an orbiting camera, a floor, shadows and target markers."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from kinematics.animation import Animation, Posture, Target
from kinematics.rotations import X, Y, Z
from kinematics.skeleton import Skeleton
from kinematics.solvers.spatial import rotate
from numerics.records import Floats
from viewer import theme
from viewer.drawing.canvas import Box, Canvas, capsule_outline
from viewer.theme import Colour

REST = 0.5  # s, at the end of an animation that does not loop
_DISTANCE = 3.2  # from the camera to what it looks at, in sizes of the figure
_FLOOR_TILES = 7  # each way from the figure
_SAMPLES = 40  # poses that decide the framing
_TRUNK, _LEFT, _RIGHT = theme.series(6), theme.series(1), theme.series(0)


@dataclass
class Orbit:
    """Says where the camera is on its way round the figure, in rad, and how far it is zoomed."""

    azimuth: float = math.radians(35)  # 0 looks at the right side, with x to the right
    elevation: float = math.radians(14)
    zoom: float = 1.0


class Lens:
    """Projects points onto the canvas in perspective, from a place on the orbit. Y is up."""

    def __init__(self, orbit: Orbit, box: Box, centre: Floats, size: float) -> None:
        """Aim at `centre`, from a distance at which a figure of this `size`, m, fits the box."""
        across, tilt = orbit.azimuth, orbit.elevation
        right = np.array([math.cos(across), 0, -math.sin(across)])
        back = np.array([math.sin(across), math.tan(tilt), math.cos(across)]) * math.cos(tilt)
        self._axes = np.array([right, np.cross(right, back), -back])  # right, down and ahead
        self._eye = centre + _DISTANCE * size * back
        self._focal_length = 0.8 * _DISTANCE * orbit.zoom * min(box.height, 1.2 * box.width)
        self._middle, self._nearest = np.array(box.centre), 0.05 * size

    def project(self, points: Floats) -> tuple[Floats, Floats]:
        """Return where points fall on the canvas, and how many units a metre takes there."""
        seen = (points - self._eye) @ self._axes.T
        scale = self._focal_length / np.maximum(seen[..., 2], self._nearest)
        return self._middle + seen[..., :2] * scale[..., None], scale


class Bone(NamedTuple):
    """Describes a capsule that is drawn between two links."""

    start: int  # rows of the skeleton's links
    end: int
    radius: float
    colour: Colour


class AnimationScene:
    """Draws an animation at any time, framed so that all of its motion stays in view."""

    def __init__(self, animation: Animation) -> None:
        """Sample the animation, to find its bones, its floor and the box that its motion fills."""
        self.animation, skeleton = animation, animation.skeleton
        # Columns are the skeleton's axes in a world with y up.
        self._upright = np.eye(3) if skeleton.up == "y" else np.array([X, (0, 0, -1), Y]).T
        times = np.linspace(0, animation.duration, _SAMPLES)
        places = np.array([self._places(animation.at(time)) for time in times])
        self._bones = _bones(skeleton, places[0])
        shown = places[:, sorted({row for bone in self._bones for row in bone[:2]})]
        radii = np.array([bone.radius for bone in self._bones])
        ends = places[:, [bone[:2] for bone in self._bones], 1].min(axis=(0, 2))
        self._floor = float((ends - radii).min())
        shown -= np.array([self._carried(time) for time in times])[:, None]
        low, high = shown.min(axis=(0, 1)), shown.max(axis=(0, 1))
        self._centre, self._size = (low + high) / 2, float((high - low).max() + 2 * radii.max())
        # Tiles that divide a stride come round with the loop.
        stride, tile = np.abs(animation.travel).max(), theme.round_step(self._size / 7)
        self._tile = stride / round(stride / tile) if stride > tile else tile

    def draw(
        self, canvas: Canvas, box: Box, orbit: Orbit, time: float, markers: bool = True
    ) -> Posture:
        """Draw the scene at this time within the box, and return the posture that it shows."""
        posture, centre = self.animation.at(time), self._centre + self._carried(time)
        lens, places = Lens(orbit, box, centre, self._size), self._places(posture)
        with canvas.clipped(box):
            canvas.gradient(box, *theme.SKY)
            self._draw_floor(canvas, lens, centre)
            self._draw_shadow(canvas, lens, places)
            spots, scales = lens.project(places)  # far bones have small scales, and go first
            for bone in sorted(self._bones, key=lambda b: scales[b.start] + scales[b.end]):
                width = bone.radius * (scales[bone.start] + scales[bone.end]) / 2
                outline = capsule_outline(spots[bone.start], spots[bone.end], width)
                edge = theme.mix(bone.colour, theme.INK, 0.15 if bone.colour == _TRUNK else 0.55)
                canvas.capsules(outline, bone.colour, edge, 1.2)
            for link, target in posture.targets.items() if markers else ():
                at = places[self.animation.skeleton.links.index(link)]
                self._draw_marker(canvas, lens, target, at)
        return posture

    def _places(self, posture: Posture) -> Floats:
        """Return each link's position in a world with y up, m."""
        return self.animation.link_poses(posture)[:, :3] @ self._upright.T

    def _carried(self, time: float) -> Floats:
        """Return how far the camera has moved, m. It follows a loop's travel at an even pace."""
        share = time / self.animation.duration if self.animation.loops else 0.0
        return self._upright @ self.animation.travel * share

    def _draw_floor(self, canvas: Canvas, lens: Lens, centre: Floats) -> None:
        """Draw tiles that fade with distance, so that the floor needs no edge and no horizon."""
        steps, middle = np.arange(-_FLOOR_TILES, _FLOOR_TILES + 1), centre[::2] / self._tile
        cells = np.stack(np.meshgrid(steps, steps), -1).reshape(-1, 2) + np.floor(middle)
        cells = cells[cells.sum(axis=1) % 2 == 0]  # the dark squares of a chessboard
        strengths = 1 - np.linalg.norm(cells + 0.5 - middle, axis=1) / _FLOOR_TILES
        corners = (cells[:, None] + np.array([(0, 0), (1, 0), (1, 1), (0, 1)])) * self._tile
        spots, _ = lens.project(np.insert(corners, 1, self._floor, axis=-1))
        for tile, strength in zip(spots, strengths, strict=True):
            if strength > 0:
                canvas.polygon(tile, theme.fade(theme.GROUND_LINE, 0.26 * strength))

    def _draw_shadow(self, canvas: Canvas, lens: Lens, places: Floats) -> None:
        """Draw the bones' shadows on the floor, straight below them."""
        below = places * (1, 0, 1) + (0, self._floor, 0)
        spots, scales = lens.project(below)
        outlines = [
            capsule_outline(spots[start], spots[end], 0.55 * radius * scales[start])
            for start, end, radius, _ in self._bones
        ]
        canvas.capsules(np.array(outlines), theme.fade(theme.INK, 0.16))

    def _draw_marker(self, canvas: Canvas, lens: Lens, target: Target, link_at: Floats) -> None:
        """Mark a target, with a ring at its position and three axes for its orientation.

        A miss is red, with a line to the link.
        """
        wanted = link_at if target.position is None else self._upright @ target.position
        (spot, reached), _ = lens.project(np.array([wanted, link_at]))
        missed = math.dist(wanted, link_at) > 2e-3  # m
        colour = theme.ALERT if missed else theme.INK
        if target.rotation:
            for axis, tint in ((X, theme.ALERT), (Y, theme.series(4)), (Z, theme.series(2))):
                tip = wanted + 0.09 * self._size * self._upright @ rotate(target.rotation, axis)
                canvas.line([spot, lens.project(tip)[0]], tint, 2.2)
        if missed:
            canvas.line([spot, reached], colour, 1.4, dashed=True)
        if target.position is not None:
            canvas.discs(spot, 6, theme.fade(theme.PAPER, 0.85), colour, 1.6)
            canvas.discs(spot, 2, colour)


def _bones(skeleton: Skeleton, places: Floats) -> list[Bone]:
    """Make a bone from each link to those that it carries, and a ball where a branch ends."""
    rows = {link: row for row, link in enumerate(skeleton.links)}
    size = float(np.ptp(places, axis=0).max()) or 1.0
    radii = {link: skeleton.radii.get(link, size / 35) for link in rows}
    drawn = [link for link in rows if f"{link}.from" in rows and f"{link}.to" in rows]
    if drawn:  # a creature, whose links have ends of their own
        return [Bone(rows[f"{k}.from"], rows[f"{k}.to"], radii[k], _RIGHT) for k in drawn]
    parents, bones = {joint.parent for joint in skeleton.joints}, []
    for link, row in list(rows.items())[1:]:
        parent = skeleton.by_child[link].parent
        while parent not in rows:  # within a ball joint
            parent = skeleton.by_child[parent].parent
        joint = skeleton.by_child[link]
        if joint.kind == "prismatic" or math.dist(places[row], places[rows[parent]]) > 1e-9:
            radius = min(radii[parent], 1.3 * radii[link])
            bones.append(Bone(rows[parent], row, radius, _colour(parent)))
        if link not in parents:
            bones.append(Bone(row, row, radii[link], theme.mix(_colour(link), theme.PAPER, 0.25)))
    return bones or [Bone(start=0, end=0, radius=size / 35, colour=_TRUNK)]


def _colour(link: str) -> Colour:
    """Choose a link's colour by the side of the body that its name gives."""
    name = link.lower()
    if "left" in name or name.startswith("l_"):
        return _LEFT
    return _RIGHT if "right" in name or name.startswith("r_") else _TRUNK

"""A creature's picture, in any pose."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from creatures import geometry
from creatures.creature import Creature
from creatures.parts import EyeSensor, LinearActuator
from numerics.records import Floats
from viewer.drawing import theme
from viewer.drawing.camera import Camera
from viewer.drawing.canvas import Canvas, Point, capsule_outline
from viewer.drawing.theme import Colour

_HAZE = theme.rgb("#c9d3dc")
_STEEL = theme.rgb("#b9c3cb")


class Pose(NamedTuple):
    positions: Floats  # of each link's centre of mass, m
    angles: Floats  # from the drawn pose, °


class Figure:
    """The creature may be unfinished: its links need not all be joined."""

    def __init__(self, creature: Creature) -> None:
        self.creature = creature
        links = creature.links
        self.centres = np.array([geometry.mass_properties(creature, k).centre for k in links])
        self.radii = np.array([geometry.link_radius(creature, link) for link in links])
        shapes = [(i, c) for i, link in enumerate(links) for c in geometry.capsules(creature, link)]
        self._owners = np.array([owner for owner, _ in shapes])
        self._outlines = np.array([capsule_outline(*capsule) for _, capsule in shapes])
        self._ends = np.array([capsule[:2] for _, capsule in shapes])
        self._widths = np.array([capsule.radius for _, capsule in shapes])
        self.layers = layers(creature)
        self._depths = _depths(creature)
        self._order = sorted(range(len(links)), key=lambda i: (self.layers[i], self._depths[i]))
        self._pins: dict[int, list[tuple[int, Point, float]]] = {}  # by the link that is on top
        for joint in creature.joints:
            pair = creature.link_index(joint.parent), creature.link_index(joint.child)
            if not joint.rigid:
                pin = pair[1], creature.anchor(joint), min(self.radii[list(pair)])
                self._pins.setdefault(max(pair, key=self._order.index), []).append(pin)
        sensors = creature.sensors or ()
        self._eyes = sorted({(s.link, s.end) for s in sensors if isinstance(s, EyeSensor)})

    @property
    def rest(self) -> Pose:
        return Pose(self.centres, np.zeros(len(self.centres)))

    def carry(self, pose: Pose, link: int, point: Point) -> Floats:
        """Where a point of a link, given as drawn, is in this pose."""
        turn = math.radians(pose.angles[link])
        x, y = point - self.centres[link]
        cos, sin = math.cos(turn), math.sin(turn)
        return pose.positions[link] + (cos * x - sin * y, sin * x + cos * y)

    def outlines(self, pose: Pose, link: int | None = None) -> Floats:
        outlines = self._moved(pose, self._outlines)
        return outlines if link is None else outlines[self._owners == link]

    def bounds(self, pose: Pose) -> Floats:
        """The lower left and upper right corners."""
        ends, radii = self._moved(pose, self._ends), self._widths[:, None, None]
        return np.array([(ends - radii).min(axis=(0, 1)), (ends + radii).max(axis=(0, 1))])

    def lowest_points(self, pose: Pose) -> tuple[Floats, Floats]:
        """The point under each end of each capsule, and the link that it belongs to."""
        ends = self._moved(pose, self._ends)
        ends[..., 1] -= self._widths[:, None]
        return ends.reshape(-1, 2), np.repeat(self._owners, 2)

    def nearest(self, pose: Pose, point: Point) -> tuple[int, float]:
        """The nearest link, and the gap to its surface, m. Of those at the point, the top one."""
        a, b = self._moved(pose, self._ends).transpose(1, 0, 2)
        along = ((point - a) * (b - a)).sum(axis=1) / np.maximum(((b - a) ** 2).sum(axis=1), 1e-18)
        feet = a + np.clip(along, 0, 1)[:, None] * (b - a)
        gaps = np.maximum(np.hypot(*(feet - point).T) - self._widths, 0)
        link = max(self._owners[gaps == gaps.min()].tolist(), key=self._order.index)
        return link, float(gaps.min())

    def draw_ghosts(
        self, canvas: Canvas, camera: Camera, poses: Sequence[Pose], colour: Colour
    ) -> None:
        together = Pose(*map(np.array, zip(*poses, strict=True)))
        ends = camera.place(self._moved(together, self._ends))
        canvas.shade(ends, self._widths * camera.scale, colour)

    def draw(
        self,
        canvas: Canvas,
        camera: Camera,
        pose: Pose,
        colour: Colour,
        looking_at: Floats | None = None,
    ) -> None:
        outlines = camera.place(self.outlines(pose))
        stroke = min(max(0.3 * float(self.radii.min()) * camera.scale, 0.7), 1.7)
        dark = theme.mix(colour, theme.INK, 0.68)
        self._draw_pistons(canvas, camera, pose, dark)
        for link in self._order:
            fill, edge = colour, dark
            if self.layers[link] < 0:
                fill, edge = theme.mix(colour, _HAZE, 0.62), theme.mix(dark, _HAZE, 0.5)
            elif self._depths[link] and not self.layers[link]:
                fill = theme.mix(colour, theme.PAPER, 0.24 if self._depths[link] % 2 else 0.08)
            shapes = outlines[self._owners == link]
            canvas.capsules(shapes, None, edge, 2 * stroke)  # the fill covers its inner half
            canvas.capsules(shapes, fill)
            for owner, anchor, radius in self._pins.get(link, ()):
                at = camera.place(self.carry(pose, owner, anchor))
                if (size := min(0.5 * radius * camera.scale, 7)) > 1.2:
                    canvas.discs(at, size, theme.PAPER, edge, 0.8 * stroke)
        for name, end in self._eyes:
            self._draw_eye(canvas, camera, pose, name, end, looking_at)

    def _moved(self, pose: Pose, points: Floats) -> Floats:
        """`points` has a row of points, as drawn, for each capsule. Poses may be stacked."""
        turns = np.exp(1j * np.radians(pose.angles))[..., self._owners, None]
        arms = (points - self.centres[self._owners, None]).view(complex)[..., 0]
        return (arms * turns)[..., None].view(float) + pose.positions[..., self._owners, None, :]

    def _draw_pistons(self, canvas: Canvas, camera: Camera, pose: Pose, dark: Colour) -> None:
        creature = self.creature
        for piston in creature.actuators or ():
            if not isinstance(piston, LinearActuator):
                continue
            links = [creature.link_index(name) for name in (piston.parent, piston.child)]
            drawn = creature.piston_ends(piston)
            a, b = (camera.place(self.carry(pose, *end)) for end in zip(links, drawn, strict=True))
            width = 0.8 * self.radii[links].min() * camera.scale
            for link, end in zip(links, (a, b), strict=True):  # a bracket, where it is off the link
                canvas.line([camera.place(pose.positions[link]), end], dark, 0.4 * width)
            barrel = min(0.55 * math.dist(*drawn) * camera.scale / max(math.dist(a, b), 1e-9), 1)
            canvas.capsules(capsule_outline(a, b, 0.27 * width), theme.WELL, dark, 1)
            canvas.capsules(capsule_outline(a, a + barrel * (b - a), 0.6 * width), _STEEL, dark, 1)
            canvas.discs([a, b], 0.35 * width, theme.PAPER, dark, 1)

    def _draw_eye(
        self, canvas: Canvas, camera: Camera, pose: Pose, name: str, end: str, target: Floats | None
    ) -> None:
        index, link = self.creature.link_index(name), self.creature.link(name)
        eye = self.carry(pose, index, link.end(end))
        behind = self.carry(pose, index, link.end("from" if end == "to" else "to"))
        gaze = (eye - behind if target is None else target - eye) * (1, -1)
        radius = max(0.42 * self.radii[index] * camera.scale, 2.5)
        at = camera.place(eye)
        canvas.discs(at, radius, theme.PAPER, theme.INK, min(radius / 4, 1.3))
        pupil = at + 0.4 * radius * gaze / max(np.hypot(*gaze), 1e-12)
        canvas.discs(pupil, 0.52 * radius, theme.INK)


def _depths(creature: Creature) -> list[int]:
    """How many joints lie between each link and its root."""
    parents = {joint.child: joint.parent for joint in creature.joints}

    def depth(name: str) -> int:
        return 1 + depth(parents[name]) if name in parents else 0

    return [depth(link.name) for link in creature.links]


def layers(creature: Creature) -> list[int]:
    """As the file says. Otherwise, of two limbs that hang from one place, the first is far."""
    close = 0.15 * geometry.mean_link_length(creature)
    guessed: dict[str, int] = {}
    for index, second in enumerate(creature.joints):
        for first in (j for j in creature.joints[:index] if j.parent == second.parent):
            middles = [
                np.add(link.from_, link.to) / 2 - creature.anchor(joint)
                for joint, link in ((j, creature.link(j.child)) for j in (first, second))
            ]
            together = math.dist(creature.anchor(first), creature.anchor(second)) < close
            if together and middles[0] @ middles[1] > 0:
                guessed |= {first.child: -1, second.child: 1}
    parents = {joint.child: joint.parent for joint in creature.joints}

    def layer(name: str) -> int:
        if (given := creature.link(name).layer) is not None:
            return given
        return guessed.get(name) or (layer(parents[name]) if name in parents else 0)

    return [layer(link.name) for link in creature.links]

"""Writes a creature and one looping stride as a glTF file, for game engines and animation tools.

Each link is a node at its hinge, under the link that carries it. A node at the top carries the
whole body, and moves only in the animation that has root motion.
"""

import logging
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from creatures.geometry import Vector, gap_to
from evolution.analysis.way import way_height
from numerics.records import Floats
from storage.writing import atomic_file
from viewer import theme
from viewer.clip import Clip
from viewer.export.glb import Glb, Solid
from viewer.export.stride import SEAM, Stride, find_stride
from viewer.figure import CreatureFigure, Piston

log = logging.getLogger("evogait")
IN_PLACE, ROOT_MOTION = "in place loop", "root motion loop"  # Godot loops a clip that is so named
_WIDEST_TURN = 60  # ° from one key to the next. A player takes the shorter way round.
_WHEEL_FLATNESS = 0.35
_FEATHERED = 0.9  # of a wing's span


def write_gltf(path: Path, clip: Clip) -> None:
    """Write a clip's creature and its best loop, with a warning if that does not close."""
    stride = find_stride(clip)
    if stride.seam >= SEAM:
        log.warning(
            "This gait does not repeat exactly: its best stride ends %.1f° from where it began."
            " The difference is spread over the loop, so that it does not jump.",
            stride.seam,
        )
    content = _Rig(clip, stride).build()
    with atomic_file(path) as file:
        file.write(content)


class _Rig:
    """Builds the nodes, meshes and animations of one creature and stride.

    Places are complex numbers, m, and turns are in radians. Arrays have a row for each key.
    """

    def __init__(self, clip: Clip, stride: Stride) -> None:
        """Work out each link's hinge, and its place and turn at each key of the stride."""
        self._clip, self._stride, self._glb = clip, stride, Glb()
        self._figure = figure = clip.figure
        creature, rows = figure.creature, slice(stride.first, stride.last + 1)
        self._root = creature.link_index(creature.root.name)
        self._parents = {self._root: -1}  # each after its own parent; −1 is the top node
        self._hinges = _complex(figure.centres).copy()  # as drawn; the root's is its centre
        for joint in creature.joints_from_root():
            child = creature.link_index(joint.child)
            self._parents[child] = creature.link_index(joint.parent)
            self._hinges[child] = complex(*creature.anchor(joint))
        self._depths = _depths(figure)
        angles = clip.recorded.angles[rows]
        arms = (self._hinges - _complex(figure.centres)) * np.exp(1j * np.radians(angles))
        keys = self._keys_in_a_tick(angles)
        self._times = _subdivided(clip.recorded.time[rows] - clip.recorded.time[stride.first], keys)
        self._shares = self._times / self._times[-1]
        self._turns = _subdivided(np.radians(angles), keys)
        places = _subdivided(_complex(clip.recorded.positions[rows]) + arms, keys)
        x, y = clip.recorded.centre[stride.first]
        self._origin, surface = complex(x, y), None if clip.floats else clip.surface
        self._travel = complex(places[-1, self._root] - places[0, self._root])
        if surface:  # along the way, or it would climb into the air, loop by loop
            under = way_height(surface, np.append(places[[0, -1], self._root].real, x), clip.size)
            self._origin = complex(x, under[2])
            self._travel = complex(self._travel.real, under[1] - under[0])
        self._places = places - self._origin - self._travel * self._shares[:, None]
        self._placed: dict[int, Any] = {-1: (0j, 0.0)}  # each link's places and turns, as written
        # At rest, the body is as drawn, and stands on the origin or floats around it.
        (left, bottom), (right, high) = figure.link_bounds(figure.rest)
        self._base = complex((left + right) / 2, bottom if surface else (bottom + high) / 2)
        self._channels: list[tuple[int, str, int]] = []

    def _keys_in_a_tick(self, angles: Floats) -> int:
        """Count the keys that a tick needs, for no link to turn too far on its parent in one."""
        steps = np.diff(np.column_stack([angles, np.zeros(len(angles))]), axis=0)  # −1 is the world
        turns = steps[:, list(self._parents)] - steps[:, list(self._parents.values())]
        return max(math.ceil(np.abs(turns).max() / _WIDEST_TURN), 1)

    def build(self) -> bytes:
        """Return the content of the file."""
        glb, name = self._glb, self._clip.name
        taken = {link.name for link in self._figure.creature.links}
        top = glb.node(name + " creature" * (name in taken), None, extras=self._facts())
        self._add_links(top)
        for piston in self._figure.pistons:
            self._add_piston(top, piston)
        times = glb.keys(self._times)
        for title, travel in ((IN_PLACE, 0j), (ROOT_MOTION, self._travel)):
            carried = top, "translation", glb.keys(_translations(travel * self._shares, 0))
            glb.animation(title, times, [carried, *self._channels])
        return glb.to_bytes()

    def _facts(self) -> dict[str, Any]:
        """Say where the stride is in the trial and the world, for the top node's `extras`."""
        return {
            "start": float(self._clip.recorded.time[self._stride.first]),
            "origin": [self._origin.real, self._origin.imag],
            "travel": [self._travel.real, self._travel.imag],
            "seam": self._stride.seam,
            "blended": self._stride.seam >= SEAM,
        }

    def _add_links(self, top: int) -> None:
        """Add a node for each link, under its parent's, with its mesh and its keys."""
        figure, nodes = self._figure, {-1: top}
        for link, parent in self._parents.items():
            places, turns = self._on_parent(link, parent)
            above, turned = self._placed[parent]
            self._placed[link] = above + places * np.exp(1j * turned), turned + turns
            rest = self._hinges[link] - (self._hinges[parent] if parent >= 0 else self._base)
            depth = self._depths[link] - (self._depths[parent] if parent >= 0 else 0)
            nodes[link] = self._glb.node(
                figure.creature.links[link].name,
                nodes[parent],
                list(self._solids(link)),
                translation=[rest.real, rest.imag, depth],
                extras={
                    "link": figure.creature.links[link].name,
                    "centre": [*self._local(link, figure.centres[link]).tolist(), 0],
                },
            )
            self._animate(nodes[link], places, turns, depth)

    def _on_parent(self, link: int, parent: int) -> tuple[Any, Floats]:
        """Return a link's places and turns in its parent's frame.

        They are as recorded, unless the ends are far apart. Then that gap is spread over the loop.
        """
        places, turns = self._places[:, link], self._turns[:, link]
        if parent >= 0:
            places = (places - self._places[:, parent]) * np.exp(-1j * self._turns[:, parent])
            turns = turns - self._turns[:, parent]
        if self._stride.seam < SEAM:
            return places, turns
        gap = np.angle(np.exp(1j * (turns[-1] - turns[0])))  # whole turns are no gap
        return places - (places[-1] - places[0]) * self._shares, turns - gap * self._shares

    def _add_piston(self, top: int, piston: Piston) -> None:
        """Add a piston's barrel and rod, which each sit on one end and point at the other."""
        drawn = [complex(*end) for end in piston.ends]
        ends = [self._carried(link, end) for link, end in zip(piston.links, drawn, strict=True)]
        longest, depth = np.abs(ends[1] - ends[0]).max(), self._depths[list(piston.links)].mean()
        parts = (
            ("barrel", piston.barrel, theme.PISTON_BARREL, theme.STEEL),
            ("rod", max(longest - piston.barrel, 0), theme.PISTON_ROD, theme.WELL),
        )
        for side, (name, length, share, colour) in enumerate(parts):
            solid = Solid(np.zeros(2), np.array([length, 0]), share * piston.width, colour)
            rest, towards = drawn[side] - self._base, np.angle([drawn[1 - side] - drawn[side]])
            node = self._glb.node(
                f"{piston.name} {name}",
                top,
                [solid],
                translation=[rest.real, rest.imag, depth],
                rotation=_rotations(towards)[0].tolist(),
            )
            self._animate(node, ends[side], np.unwrap(np.angle(ends[1 - side] - ends[side])), depth)

    def _carried(self, link: int, drawn: complex) -> Any:
        """Return where a point of a link is at each key."""
        places, turns = self._placed[link]
        return places + (drawn - self._hinges[link]) * np.exp(1j * turns)

    def _animate(self, node: int, places: Any, turns: Floats, depth: float) -> None:
        self._channels += [
            (node, "translation", self._glb.keys(_translations(places, depth))),
            (node, "rotation", self._glb.keys(_rotations(turns))),
        ]

    def _local(self, link: int, point: Vector | Floats) -> Floats:
        """Convert a point, as drawn, to the frame of its link's node."""
        return np.subtract(point, (self._hinges[link].real, self._hinges[link].imag))

    def _solids(self, link: int) -> Iterator[Solid]:
        """Yield a link's capsules and feathers, and on each of its sides its spokes and its eye."""
        figure = self._figure
        flatness = _WHEEL_FLATNESS if link in figure.wheels else 1.0
        span = figure.creature.links[link].width if link in figure.wings else None
        for piece in figure.pieces(self._clip.colour):
            for a, b, radius in piece.capsules if piece.link == link else ():
                ends = self._local(link, a), self._local(link, b)
                if span and (piece.role == "feather" or (a, b) == figure.capsules[link][0][:2]):
                    reach = span / 2 * (_FEATHERED if piece.role == "feather" else 1)
                    yield Solid(*ends, radius, piece.fill, -self._depths[link], reach / radius)
                elif piece.role == "link":
                    yield Solid(*ends, radius, piece.fill, 0, flatness)
                elif piece.role == "spokes":  # they go right through the wheel
                    through = 1.05 * flatness * figure.radii[link] / radius
                    yield Solid(*ends, radius, piece.fill, 0, through)
        for eye in (each for each in figure.eyes if each.link == link):
            at, face = self._local(link, eye.at), _half_thickness(figure, link, eye.at)
            pupil = at + 0.3 * eye.radius * np.array(eye.gaze)
            for side in (-1, 1):
                yield Solid(at, at, eye.radius, theme.PAPER, side * face, 0.55)
                z = side * (face + 0.36 * eye.radius)
                yield Solid(pupil, pupil, theme.PUPIL * eye.radius, theme.INK, z, 0.55)


def _half_thickness(figure: CreatureFigure, link: int, point: Vector) -> float:
    """Return half of a link's thickness along z, at a point of it as drawn, m."""
    axes = [(each.radius, gap_to(each, point) + each.radius) for each in figure.capsules[link]]
    return max(max(radius**2 - offset**2, 0) for radius, offset in axes) ** 0.5


def _depths(figure: CreatureFigure) -> Floats:
    """Return each link's z, m. Far and near limbs stand to either side of the thickest link."""
    layers = np.array(figure.layers)
    beside = figure.radii[layers != 0].max(initial=0)
    return np.sign(layers) * (
        0.7 * figure.radii[layers == 0].max(initial=0) + beside * np.abs(layers)
    )


def _subdivided(values: Any, parts: int) -> Any:
    """Put `parts` even steps in the place of each step from one row to the next."""
    rows, steps = np.divmod(np.arange((len(values) - 1) * parts + 1), parts)
    changes = np.diff(values, axis=0, append=values[-1:])
    return values[rows] + (changes[rows].T * steps / parts).T


def _complex(points: Floats) -> Any:
    return points[..., 0] + 1j * points[..., 1]


def _translations(places: Any, depth: float) -> Floats:
    return np.column_stack([places.real, places.imag, np.full(len(places), depth)])


def _rotations(turns: Floats) -> Floats:
    """Convert turns about z to quaternions, as glTF orders them."""
    return np.column_stack([0 * turns, 0 * turns, np.sin(turns / 2), np.cos(turns / 2)])

"""Writes a creature and its motions as a glTF file, for game engines and animation tools.

Each link is a node at its hinge, under the link that carries it. A node at the top carries the
whole body, and moves only in the animation that has root motion.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from creatures.geometry import Vector, gap_to
from numerics.records import Floats
from storage.writing import atomic_file
from viewer import theme
from viewer.export.glb import Card, Glb, Solid
from viewer.export.motion import TOP, Motion
from viewer.figure import CreatureFigure, Piston

IN_PLACE, ROOT_MOTION = "in place loop", "root motion loop"  # Godot loops a clip that is so named
_WHEEL_FLATNESS, _EYE_FLATNESS = 0.35, 0.55  # thickness along z, over diameter
_FEATHERED = 0.9  # of a wing's span
_CARDS_APART = 0.002  # body lengths along z, from one link's picture to the next


def write_gltf(path: Path, loop: Motion, named: Sequence[Motion] = ()) -> None:
    """Write a creature with one loop, in place and with root motion, and any further motions."""
    content = _Rig(loop, named).build()
    with atomic_file(path) as file:
        file.write(content)


class _Rig:
    """Builds the nodes, meshes and animations of one creature.

    Places are complex numbers, m, and turns are in radians. Arrays have a row for each key.
    """

    def __init__(self, loop: Motion, named: Sequence[Motion]) -> None:
        """Get ready to export the motion `loop` and any further `named` ones."""
        self._loop, self._named, self._glb = loop, named, Glb()
        self._clip, self._hinges = loop.clip, loop.hinges
        self._figure = figure = loop.clip.figure
        self._depths = _depths(figure)
        # At rest, the body is as drawn, and stands on the origin or floats around it.
        (left, bottom), (right, high) = figure.link_bounds(figure.rest)
        self._base = complex(
            (left + right) / 2, (bottom + high) / 2 if loop.clip.floats else bottom
        )
        self._channels: dict[Motion, list[tuple[int, str, int]]] = {k: [] for k in (loop, *named)}

    def build(self) -> bytes:
        """Return the content of the file."""
        glb, name, loop = self._glb, self._clip.name, self._loop
        taken = {link.name for link in self._figure.creature.links}
        top = glb.node(name + " creature" * (name in taken), None, extras=self._facts())
        self._add_links(top)
        for piston in self._figure.pistons:
            self._add_piston(top, piston)
        animations = [(IN_PLACE, loop, 0j), (ROOT_MOTION, loop, loop.travel)]
        for title, motion, travel in animations + [(k.name, k, 0j) for k in self._named]:
            carried = top, "translation", glb.keys(_translations(travel * motion.shares, 0))
            facts = {"speed": motion.travel.real / motion.duration, "loops": motion.loops}
            glb.animation(title, glb.keys(motion.times), [carried, *self._channels[motion]], facts)
        return glb.to_bytes()

    def _facts(self) -> dict[str, Any]:
        """Say where the loop is in the trial and the world, for the top node's `extras`."""
        loop = self._loop
        return {
            "start": float(self._clip.recorded.time[loop.stride.first]),
            "origin": [loop.origin.real, loop.origin.imag],
            "travel": [loop.travel.real, loop.travel.imag],
            "seam": loop.stride.seam,
            "blended": loop.blended,
        }

    def _add_links(self, top: int) -> None:
        """Add a node for each link, under its parent's, with its mesh and its keys."""
        figure, nodes = self._figure, {TOP: top}
        for link, parent in self._loop.parents.items():
            rest = self._hinges[link] - (self._base if parent == TOP else self._hinges[parent])
            depth = self._depths[link] - (0 if parent == TOP else self._depths[parent])
            nodes[link] = self._glb.node(
                figure.creature.links[link].name,
                nodes[parent],
                list(self._solids(link)),
                self._card(link),
                translation=[rest.real, rest.imag, depth],
                extras={
                    "link": figure.creature.links[link].name,
                    "centre": [*self._local(link, figure.centres[link]).tolist(), 0],
                },
            )
            for motion in self._channels:
                self._animate(motion, nodes[link], *motion.on_parent[link], depth)

    def _add_piston(self, top: int, piston: Piston) -> None:
        """Add a piston's barrel and rod, which each sit on one end and point at the other."""
        drawn, depth = [complex(*e) for e in piston.ends], self._depths[list(piston.links)].mean()
        ends = {motion: list(map(motion.carried, piston.links, drawn)) for motion in self._channels}
        longest = max(np.abs(second - first).max() for first, second in ends.values())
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
            for motion, both in ends.items():
                turns = np.unwrap(np.angle(both[1 - side] - both[side]))
                self._animate(motion, node, both[side], turns, depth)

    def _animate(self, motion: Motion, node: int, places: Any, turns: Floats, depth: float) -> None:
        """Add a node's translation and rotation keys to a motion. `depth` is its z, m."""
        self._channels[motion] += [
            (node, "translation", self._glb.keys(_translations(places, depth))),
            (node, "rotation", self._glb.keys(_rotations(turns))),
        ]

    def _card(self, link: int) -> Card | None:
        """Return a link's picture, if it has one. The pictures are stacked closely about z = 0."""
        if (cutout := self._figure.cutouts.get(link)) is None:
            return None
        stack = [piece.link for piece in self._figure.pieces(self._clip.colour) if piece.cutout]
        z = _CARDS_APART * self._clip.size * (stack.index(link) - len(stack) / 2)
        return Card(cutout.image, self._local(link, cutout.corners), z - self._depths[link])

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
                    yield Solid(*ends, radius, piece.fill, z=0, flatness=flatness)
                elif piece.role == "spokes":  # they go right through the wheel
                    through = 1.05 * flatness * figure.radii[link] / radius
                    yield Solid(*ends, radius, piece.fill, z=0, flatness=through)
        for eye in (each for each in figure.eyes if each.link == link):
            at, face = self._local(link, eye.at), _half_thickness(figure, link, eye.at)
            pupil = at + 0.3 * eye.radius * np.array(eye.gaze)
            for side in (-1, 1):
                yield Solid(at, at, eye.radius, theme.PAPER, side * face, _EYE_FLATNESS)
                z = side * (face + 0.36 * eye.radius)
                yield Solid(pupil, pupil, theme.PUPIL * eye.radius, theme.INK, z, _EYE_FLATNESS)


def _half_thickness(figure: CreatureFigure, link: int, point: Vector) -> float:
    """Return half of a link's thickness along z, at a point of it as drawn, m."""
    # Each capsule's radius, and the point's distance from its axis. Pythagoras gives the height.
    axes = [(each.radius, gap_to(each, point) + each.radius) for each in figure.capsules[link]]
    return max(max(radius**2 - offset**2, 0) for radius, offset in axes) ** 0.5


def _depths(figure: CreatureFigure) -> Floats:
    """Return each link's z, m. Far and near limbs stand to either side of the thickest link."""
    layers = np.array(figure.layers)
    beside = figure.radii[layers != 0].max(initial=0)
    return np.sign(layers) * (
        0.7 * figure.radii[layers == 0].max(initial=0) + beside * np.abs(layers)
    )


def _translations(places: Any, depth: float) -> Floats:
    """Turn places given as x + iy into rows of (x, y, z), with `depth` as every z."""
    return np.column_stack([places.real, places.imag, np.full(len(places), depth)])


def _rotations(turns: Floats) -> Floats:
    """Convert turns about z to quaternions, as glTF orders them."""
    return np.column_stack([0 * turns, 0 * turns, np.sin(turns / 2), np.cos(turns / 2)])

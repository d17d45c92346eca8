"""Works out how a creature looks, and where its shapes are in any pose. It needs no pygame."""

import functools
import math
import zlib
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import numpy as np

from creatures import geometry
from creatures.body_plans import plan_of
from creatures.creature import Creature
from creatures.geometry import Capsule, Vector
from creatures.parts import EyeSensor, LinearActuator, Link
from numerics.records import Floats
from viewer import theme
from viewer.feathers import feathers
from viewer.skinning.cutouts import Cutout, cutouts_of, stacking_order
from viewer.theme import Colour

_SHADE = 0.36  # of ink, in a far limb
_SPOKES = 3
_PIN, _LINKAGE_PIN = 0.42, 0.7  # of the thinner link's radius
_HEAD = 0.7  # of a link's thickest shape: a thinner one beyond it is a beak or a snout
_DARK = 0.45  # the mean of red, green and blue under which a wheel gets pale spokes


class Pose(NamedTuple):
    """Says where each link is, and how far it has turned."""

    positions: Floats  # of each link's centre of mass, m
    angles: Floats  # from the drawn pose, °


class Piece(NamedTuple):
    """Holds capsules of one colour that move with a link. Points are as drawn, m.

    A `panel` is the see-through polygon whose corners are its capsules, which have no size.
    A `picture` has a `cutout`, and no capsules.
    """

    role: Literal["link", "spokes", "pin", "feather", "panel", "picture"]
    link: int
    capsules: Sequence[Capsule]
    fill: Colour
    edge: Colour | None
    cutout: Cutout | None = None


class Eye(NamedTuple):
    """Says where an eye is drawn on a link."""

    link: int
    at: Vector  # as drawn, m
    radius: float
    gaze: Vector  # where it looks as drawn, if there is no target: a unit vector


class Piston(NamedTuple):
    """Says how a linear actuator is drawn between two links."""

    name: str
    links: tuple[int, int]
    ends: tuple[Vector, ...]  # as drawn, m
    width: float
    barrel: float  # its length from the first end, m


class CreatureFigure:
    """Holds a creature's shapes and colours, and places them in any pose.

    The creature may be unfinished: its links need not all be joined.
    """

    def __init__(self, creature: Creature) -> None:
        """Work out the links' shapes in the drawn pose, and the order in which they are painted."""
        self.creature = creature
        links = creature.links
        self.centres = np.array([geometry.mass_properties(creature, k).centre for k in links])
        self.radii = np.array([geometry.link_radius(creature, link) for link in links])
        self.capsules = [geometry.capsules(creature, link) for link in links]
        shapes = [capsule for own in self.capsules for capsule in own]
        self.owners = np.repeat(np.arange(len(links)), list(map(len, self.capsules)))
        self.widths = np.array([capsule.radius for capsule in shapes])
        self._ends = np.array([capsule[:2] for capsule in shapes])
        self.layers = layers(creature)
        self.wings = [index for index, link in enumerate(links) if link.wing]
        self._depths = _depths(creature)
        self._order = sorted(range(len(links)), key=lambda i: (self.layers[i], self._depths[i]))
        self._size = float(np.ptp(self.link_bounds(self.rest), axis=0).max())
        self.pieces = functools.cache(self._pieces)

    @property
    def rest(self) -> Pose:
        """Return the pose in which it is drawn."""
        return Pose(self.centres, np.zeros(len(self.centres)))

    def carry(self, pose: Pose, link: int, point: Vector) -> Floats:
        """Return where a point of a link is in this pose, given where it is in the rest pose."""
        turn = math.radians(pose.angles[link])
        x, y = point - self.centres[link]
        cos, sin = math.cos(turn), math.sin(turn)
        return pose.positions[link] + (cos * x - sin * y, sin * x + cos * y)

    def moved(self, pose: Pose, points: Floats, owners: np.ndarray) -> Floats:
        """Carry points with their links, from where they are drawn into a pose.

        `points` has a row of points for each of `owners`. Poses may be stacked.
        """
        turns = np.exp(1j * np.radians(pose.angles))[..., owners, None]
        arms = (points - self.centres[owners, None]).view(complex)[..., 0]
        return (arms * turns)[..., None].view(float) + pose.positions[..., owners, None, :]

    def ends(self, pose: Pose) -> Floats:
        """Return both ends of every capsule, in the order of `owners` and `widths`."""
        return self.moved(pose, self._ends, self.owners)

    @functools.cached_property
    def cutouts(self) -> dict[int, Cutout]:
        """Cut out the picture of each link that wears one. The keys are the links."""
        return cutouts_of(self.creature, self.layers) if self.creature.skins else {}

    def bounds(self, pose: Pose) -> Floats:
        """Return the lower left and upper right corners of the box around all that is drawn."""
        points = self.link_bounds(pose)
        if self.cutouts:
            points = np.vstack([points, self.moved(pose, *self._rims).reshape(-1, 2)])
            return np.array([points.min(axis=0), points.max(axis=0)])
        return points

    @functools.cached_property
    def _rims(self) -> tuple[Floats, np.ndarray]:
        """Return the rim of each cutout, and the link that carries it."""
        return np.array([each.rim for each in self.cutouts.values()]), np.array(list(self.cutouts))

    def link_bounds(self, pose: Pose) -> Floats:
        """Return the lower left and upper right corners of the box around its links."""
        ends, radii = self.ends(pose), self.widths[:, None, None]
        return np.array([(ends - radii).min(axis=(0, 1)), (ends + radii).max(axis=(0, 1))])

    def lowest_points(self, pose: Pose) -> tuple[Floats, Floats]:
        """Return the point under each end of each capsule, and the link that it belongs to."""
        ends = self.ends(pose)
        ends[..., 1] -= self.widths[:, None]
        return ends.reshape(-1, 2), np.repeat(self.owners, 2)

    def nearest(self, pose: Pose, point: Vector) -> tuple[int, float]:
        """Find the link nearest to a point, and the gap to it, m. The top one wins a tie."""
        a, b = self.ends(pose).transpose(1, 0, 2)
        along = ((point - a) * (b - a)).sum(axis=1) / np.maximum(((b - a) ** 2).sum(axis=1), 1e-18)
        closest = a + np.clip(along, 0, 1)[:, None] * (b - a)
        gaps = np.maximum(np.hypot(*(closest - point).T) - self.widths, 0)
        link = max(self.owners[gaps == gaps.min()].tolist(), key=self._order.index)
        return link, float(gaps.min())

    @functools.cached_property
    def wheels(self) -> list[int]:
        """List the discs whose hinge lets them turn all the way round."""
        creature, free = self.creature, set()
        for joint in creature.joints:
            if joint.limits is None or joint.limits[1] - joint.limits[0] >= 360:
                free |= {joint.parent, joint.child}
        return [
            index
            for index, link in enumerate(creature.links)
            if link.name in free and link.length < 0.2 * self.radii[index] and not link.eye
        ]

    @functools.cached_property
    def eyes(self) -> list[Eye]:
        """List the eyes to draw. A link that wears a picture has its own."""
        return [eye for eye in self._placed_eyes() if eye.link not in self.cutouts]

    def _placed_eyes(self) -> list[Eye]:
        """Place the eyes that the file asks for, or else one where each eye sensor sits."""
        creature = self.creature
        if asked := [self._eye_in(link) for link in creature.links if link.eye]:
            return asked
        eyes = []
        sensors = (each for each in creature.sensors or () if isinstance(each, EyeSensor))
        for name, end in sorted({(sensor.link, sensor.end) for sensor in sensors}):
            index, link = creature.link_index(name), creature.link(name)
            radius = max(0.42 * self.radii[index], 0.012 * self._size)
            eyes.append(Eye(index, link.end(end), radius, gaze=_pair(_outwards(link, end))))
        return eyes

    @functools.cached_property
    def pistons(self) -> list[Piston]:
        """Size a piston for each linear actuator."""
        creature, pistons = self.creature, []
        for each in creature.actuators or ():
            if isinstance(each, LinearActuator):
                links = creature.link_index(each.parent), creature.link_index(each.child)
                ends, width = creature.piston_ends(each), 0.8 * self.radii[list(links)].min()
                pistons.append(Piston(each.name, links, ends, width, 0.55 * math.dist(*ends)))
        return pistons

    def _pieces(self, colour: Colour) -> list[Piece]:
        """List the pieces to draw in a creature of this colour, from the back to the front."""
        pieces, order = [], self._order
        if self.creature.skin:
            order = stacking_order(self.creature, self.layers)
        for link in order:
            fill, edge = self._paint(link, colour)
            if link in self.cutouts:
                pieces.append(
                    Piece("picture", link, (), fill, edge=None, cutout=self.cutouts[link])
                )
                continue
            if corners := self._triangle(link):
                pieces.append(Piece("panel", link, corners, theme.fade(fill, 0.4), edge=None))
            if link in self.wings:
                pieces += self._feathers(link, fill, edge)
            pieces.append(Piece("link", link, self.capsules[link], fill, edge))
            if link in self.wheels:
                shade = theme.mix(fill, theme.PAPER if np.mean(fill[:3]) < _DARK else edge, 0.55)
                pieces.append(Piece("spokes", link, self._spokes(link), shade, edge=None))
            pins = () if self.cutouts else self._pins(link)
            pieces += [Piece("pin", owner, [pin], theme.PAPER, edge) for owner, pin in pins]
        return pieces

    def _triangle(self, link: int) -> list[Capsule]:
        """Return the corners of a link whose three capsules close a triangle, or else nothing."""
        sides = {frozenset(capsule[:2]) for capsule in self.capsules[link]}
        corners = sorted(set().union(*sides))
        closed = len(corners) == len(sides) == 3 and all(len(side) == 2 for side in sides)
        return [Capsule(corner, corner, 0.0) for corner in corners] if closed else []

    def _feathers(self, link: int, fill: Colour, edge: Colour) -> list[Piece]:
        """Make a piece of each of a wing's feathers, so that each overlaps the one before."""
        return [
            Piece("feather", link, [feather], theme.mix(fill, theme.PAPER, pallor), edge)
            for feather, pallor in feathers(self.creature, self.creature.links[link])
        ]

    def _paint(self, link: int, colour: Colour) -> tuple[Colour, Colour]:
        """Pick a link's fill and edge. Far limbs are in shade, and neighbours differ a little."""
        own = self.creature.links[link].colour
        colour = theme.rgb(own) if own else colour
        dark = outline_colour(colour)
        if self.layers[link] < 0:
            return theme.mix(colour, theme.INK, _SHADE), theme.mix(dark, theme.INK, _SHADE)
        if self._depths[link] and not self.layers[link] and not own:  # a middle link, not the root
            return theme.mix(colour, theme.PAPER, 0.24 if self._depths[link] % 2 else 0.08), dark
        return colour, dark

    def _pins(self, top: int) -> Iterator[tuple[int, Capsule]]:
        """Yield a pin, and the link that carries it, for each hinge where this link is on top."""
        creature = self.creature
        share = _LINKAGE_PIN if creature.closing_joints else _PIN
        for joint in creature.joints:
            pair = [creature.link_index(joint.parent), creature.link_index(joint.child)]
            if not joint.rigid and max(pair, key=self._order.index) == top:
                at, radius = creature.anchor(joint), share * self.radii[pair].min()
                yield pair[1], Capsule(at, at, min(radius, 0.012 * self._size))

    def _spokes(self, link: int) -> list[Capsule]:
        """Make a wheel's spokes. One ends in a knob, so that no turn looks like another."""
        hub, radius = complex(*self.capsules[link][0].a), self.radii[link]
        rim = hub + 0.72 * radius * np.exp(2j * np.pi * np.arange(_SPOKES) / _SPOKES)
        spokes = [Capsule(_pair(hub), _pair(end), 0.075 * radius) for end in rim]
        return [*spokes, Capsule(_pair(rim[0]), _pair(rim[0]), 0.17 * radius)]

    def _eye_in(self, link: Link) -> Eye:
        """Place a link's eye in the outermost thick shape at its `eye` end, a bit up and ahead."""
        index, outwards = self.creature.link_index(link.name), _outwards(link, link.eye or "to")
        ends = [(complex(*end), c.radius) for c in self.capsules[index] for end in (c.b, c.a)]
        chosen = complex(*link.end(link.eye or "to"))
        near = [end for end in ends if abs(end[0] - chosen) <= end[1] + self.radii[index]]
        centre, head_radius = max(near or ends, key=lambda end: (end[1], -abs(end[0] - chosen)))
        for place, radius in near:  # a head that is drawn on a trunk may be the thinner of the two
            if radius >= _HEAD * head_radius and ((place - centre) / outwards).real > head_radius:
                centre, head_radius = place, radius
                break
        gaze = outwards if abs(outwards.real) > 0.5 else 1 + 0j  # an upright head looks ahead
        up = 1j * gaze * math.copysign(1, gaze.real)
        at = centre + head_radius * (0.36 * gaze + 0.2 * up)
        return Eye(index, _pair(at), max(0.36 * head_radius, 0.012 * self._size), _pair(gaze))


def own_colour(creature: Creature) -> Colour:
    """Return the colour that a creature's file gives, or else one that its name picks."""
    if creature.colour:
        return theme.rgb(creature.colour)
    coats = theme.COATS[: theme.WARM_COATS] if creature.habitat == "water" else theme.COATS
    return coats[zlib.crc32(creature.name.encode()) % len(coats)]


def distinct_colours(creatures: Sequence[Creature]) -> list[Colour]:
    """Give each creature its own colour, or a spare one if an earlier creature has that."""
    colours: list[Colour] = []
    owned = list(map(own_colour, creatures))
    for index, colour in enumerate(owned):
        spare = (each for each in theme.COATS if each not in colours and each not in owned)
        colours.append(next(spare, theme.series(index)) if colour in colours else colour)
    return colours


def outline_colour(colour: Colour) -> Colour:
    """Darken a fill's colour, for its outline."""
    return theme.mix(colour, theme.INK, 0.68)


def _pair(point: complex) -> Vector:
    return float(point.real), float(point.imag)


def _outwards(link: Link, end: str) -> complex:
    """Return the way along the link and out of this end. A disc's `to` is towards +x."""
    axis = complex(*link.to) - complex(*link.from_)
    return (axis / abs(axis) if axis else 1 + 0j) * (1 if end == "to" else -1)


def _depths(creature: Creature) -> list[int]:
    """Count the joints of the tree between each link and its root."""
    parents = {joint.child: joint.parent for joint in creature.tree_joints}

    def depth(name: str) -> int:
        return 1 + depth(parents[name]) if name in parents else 0

    return [depth(link.name) for link in creature.links]


def _sides_of_pairs(creature: Creature) -> dict[str, int]:
    """Map each link of a paired limb to −1 if far or 1 if near. A body in pieces has no pairs."""
    plan = plan_of(creature)
    return {
        name: side
        for pair in (plan.pairs if plan else ())
        for limb, side in zip(pair, (-1, 1), strict=True)
        for name in limb.links
    }


def _sides_by_place(creature: Creature) -> dict[str, int]:
    """Pair up links that hang the same way from one place: the first is far, −1, the other 1."""
    close = 0.15 * geometry.mean_link_length(creature)
    guessed: dict[str, int] = {}
    for index, second in enumerate(tree := creature.tree_joints):
        for first in (j for j in tree[:index] if j.parent == second.parent):
            middles = [
                np.add(link.from_, link.to) / 2 - creature.anchor(joint)
                for joint, link in ((j, creature.link(j.child)) for j in (first, second))
            ]
            together = math.dist(creature.anchor(first), creature.anchor(second)) < close
            if together and middles[0] @ middles[1] > 0:  # they hang within 90° of each other
                guessed |= {first.child: -1, second.child: 1}
    return guessed


def layers(creature: Creature) -> list[int]:
    """Return each link's layer, from the file or a guess: below 0 is far, and above 0 near."""
    guessed = _sides_of_pairs(creature) or _sides_by_place(creature)
    parents = {joint.child: joint.parent for joint in creature.tree_joints}

    def layer(name: str) -> int:
        if (given := creature.link(name).layer) is not None:
            return given
        return guessed.get(name) or (layer(parents[name]) if name in parents else 0)

    return [layer(link.name) for link in creature.links]

"""Growing a tree of segments into an ordinary creature."""

import cmath
import math
from typing import Any, NamedTuple

from creatures.creature import Creature
from creatures.geometry import tidy
from evolution.bodies.budget import Budget
from evolution.bodies.segments import Path, Segment

TRUNK = "trunk"
_LIMIT, _SWING = 70, 60  # ° each way: a joint's stops, and what its servo may ask for
_DAMPING_TIME = 0.0375  # s: kd / ks
_FULL_STRENGTH = 3  # shortest links that a joint must carry in order to get all its torque
_TRUNK_RADIUS, _LIMB_RADIUS = 0.07, 0.03  # of the longest link that the budget allows


class LinkOrigin(NamedTuple):
    """Where a link came from."""

    path: Path  # of its segment
    near: bool = False  # on the second side of a pair
    repeat: int = 0


class Grown(NamedTuple):
    """A creature that was grown from segments, and the segment behind each of its links."""

    creature: Creature
    origins: dict[str, LinkOrigin]  # by the links' names


def grow(body: Segment, budget: Budget, in_water: bool, name: str = "creature") -> Grown:
    """Build the creature that a tree of segments stands for, with the budget's masses and motors.

    The trunk lies along x. On land every limb is a leg, and each of its tips a foot.
    """
    radius = tidy(_TRUNK_RADIUS * budget.longest)
    trunk = {"name": TRUNK, "from": (0.0, 0.0), "to": (body.length, 0.0), "radius": radius}
    trunk |= {"mass": budget.trunk_mass, "fragile": not in_water, "eye": "to"}
    builder = _Builder(budget)
    limbs, pairs = [], []
    for index, limb in enumerate(body.branches):
        start, sides = complex(limb.place * body.length), []
        for near in (False, True)[: 1 + limb.paired]:
            word = ("near" if near else "far") if limb.paired else "limb"
            builder.begin_limb(f"{word} {index + 1}", (1 if near else -1) * limb.paired)
            sides.append(builder.add(limb, LinkOrigin((index,), near), TRUNK, start, 0.0))
        limbs += sides
        pairs += [sides] * limb.paired
    anatomy = {"trunk": TRUNK, "limbs": limbs, "pairs": pairs}
    creature = Creature.model_validate(
        {
            "name": name,
            "habitat": "water" if in_water else "land",
            "links": [trunk, *builder.links],
            "joints": builder.joints,
            "actuators": builder.actuators,
            "anatomy": anatomy | {"feet": [] if in_water else builder.tips},
        }
    )
    return Grown(creature, {TRUNK: LinkOrigin(())} | builder.origins)


class _Builder:
    """Collects the limbs' parts, as a creature file would give them."""

    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._limb, self._layer, self._count = "", 0, 0
        self.links: list[dict[str, Any]] = []
        self.joints: list[dict[str, Any]] = []
        self.actuators: list[dict[str, Any]] = []
        self.tips: list[str] = []
        self.origins: dict[str, LinkOrigin] = {}

    def begin_limb(self, name: str, layer: int) -> None:
        """Start a limb: the next links go on this layer, and are named `name`.1, `name`.2..."""
        self._limb, self._layer, self._count = name, layer, 0

    def add(
        self, segment: Segment, origin: LinkOrigin, parent: str, start: complex, heading: float
    ) -> str:
        """Grow a segment and its branches from `start`, and return the name of its first link.

        Points are x + iy, m. `heading` is the parent link's direction, rad.
        """
        beyond = math.fsum(branch.total_length for branch in segment.branches)
        names, bone = [parent], 0j
        for repeat in range(segment.repeats):
            heading += math.radians(segment.curl if repeat else segment.angle)
            start, bone = start + bone, cmath.rect(segment.length, heading)
            carried = (segment.repeats - repeat) * segment.length + beyond
            names.append(self._add_link(names[-1], start, start + bone, segment.length, carried))
            self.origins[names[-1]] = origin._replace(repeat=repeat)
        for index, branch in enumerate(segment.branches):
            inner = LinkOrigin((*origin.path, index), origin.near)
            self.add(branch, inner, names[-1], start + branch.place * bone, heading)
        if all(branch.place < 1 for branch in segment.branches):
            self.tips.append(names[-1])
        return names[1]

    def _add_link(
        self, parent: str, start: complex, end: complex, length: float, carried: float
    ) -> str:
        """Add a link, its joint, and a motor sized for `carried` m of links. Returns its name."""
        self._count += 1
        budget, name = self._budget, f"{self._limb}.{self._count}"
        link = {"name": name, "from": _point(start), "to": _point(end), "layer": self._layer}
        sizes = {"mass": round(budget.density * length, 6), "radius": _LIMB_RADIUS * budget.longest}
        share = math.floor(100 * min(carried / (_FULL_STRENGTH * budget.shortest), 1)) / 100
        ks = round(share * budget.stiffness, 9)
        motor = {"max_torque": round(share * budget.torque, 9), "ks": ks}
        motor |= {"kd": tidy(_DAMPING_TIME * ks)}
        self.links.append(link | sizes)
        self.joints.append({"parent": parent, "child": name, "limits": (-_LIMIT, _LIMIT)})
        self.actuators.append({"joint": name, "range": (-_SWING, _SWING)} | motor)
        return name


def _point(place: complex) -> tuple[float, float]:
    return round(place.real, 6) + 0.0, round(place.imag, 6) + 0.0  # with no −0

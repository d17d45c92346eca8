"""A body's plan: its trunk, limbs, feet and pairs."""

from collections.abc import Sequence
from typing import NamedTuple

from creatures.geometry import Vector
from creatures.parts import Anatomy


class Limb(NamedTuple):
    """A branch of links that hangs from the trunk. One that has feet is a leg."""

    links: tuple[str, ...]  # from the trunk outwards
    hip: Vector  # where it is hinged to the rest, as drawn, m
    length: float  # along its links from there to its farthest tip, m
    feet: tuple[str, ...] = ()  # the links that it stands on, which may be wheels
    wheels: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        """The name of its first link, the one nearest the trunk."""
        return self.links[0]

    @property
    def kind(self) -> str:
        """What people would call it: a `wheel`, a `leg`, or else a `limb`."""
        if self.name in self.wheels:
            return "wheel"
        return "leg" if set(self.feet) - set(self.wheels) else "limb"


class BodyPlan(NamedTuple):
    """A body's trunk, its limbs, and which of those are pairs."""

    trunk: str
    limbs: tuple[Limb, ...]  # from the back to the front
    pairs: tuple[tuple[Limb, Limb], ...]  # likewise, each with its far limb first
    hip_height: float | None  # the legs' mean, as drawn, m. None without legs.

    @property
    def legs(self) -> tuple[Limb, ...]:
        return tuple(limb for limb in self.limbs if limb.feet)

    @property
    def feet(self) -> tuple[str, ...]:
        return tuple(foot for limb in self.limbs for foot in limb.feet)

    @property
    def paired(self) -> tuple[Limb, ...]:
        """The limbs that are in a pair."""
        return tuple(limb for pair in self.pairs for limb in pair)

    def twin(self, limb: Limb | None) -> Limb | None:
        """The other limb of this one's pair. None if it is in no pair."""
        return next((b for pair in self.pairs for a, b in (pair, pair[::-1]) if a == limb), None)

    def anatomy(self) -> Anatomy:
        """The plan as a file's `anatomy` section, with nothing left to find."""
        return Anatomy(
            trunk=self.trunk,
            limbs=tuple(limb.name for limb in self.limbs),
            feet=self.feet,
            pairs=tuple((far.name, near.name) for far, near in self.pairs),
        )


def describe_plan(plan: BodyPlan) -> str:
    """The plan in one sentence, for people to check."""
    groups = [*plan.pairs, *((limb,) for limb in plan.limbs if limb not in plan.paired)]
    return "; ".join([f"Trunk: {plan.trunk}", *map(_describe_limbs, groups)]) + "."


def _describe_limbs(group: Sequence[Limb]) -> str:
    """One limb or a pair, and what it stands on, such as "a leg, thigh, on foot"."""
    kinds = {limb.kind for limb in group}
    kind = kinds.pop() if len(kinds) == 1 else "limb"
    words = [f"a pair of {kind}s" if len(group) == 2 else f"a {kind}"]
    words.append(" and ".join(limb.name for limb in group))
    feet = [
        f"the wheel {foot}" if foot in limb.wheels else foot for limb in group for foot in limb.feet
    ]
    if feet and kind != "wheel":
        words.append(f"on {', '.join(feet)}")
    return ", ".join(words)

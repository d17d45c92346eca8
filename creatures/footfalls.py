"""The gaits by name, as orders of footfalls, and which of them a body can have.

A phase is when a foot lands, in strides after the far hind foot. Stored genomes rest on this file.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from creatures.body_plans import body_plan
from creatures.creature import Creature
from creatures.limbs import BodyPlan, Limb

# The far hind foot, the near hind, the far fore and the near fore.
FOUR_LEGGED = {
    "walk": (0.0, 0.5, 0.25, 0.75),
    "trot": (0.0, 0.5, 0.5, 0.0),
    "pace": (0.0, 0.5, 0.0, 0.5),
    "canter": (0.0, 0.3, 0.3, 0.6),
    "gallop": (0.0, 0.17, 0.42, 0.59),  # transverse, as a horse's
    "bound": (0.0, 0.0, 0.5, 0.5),
    "hop": (0.0, 0.0, 0.0, 0.0),
}
ROTARY_GALLOP = (0.0, 0.17, 0.61, 0.44)  # as a dog's
_ROTARY_BELOW = 0.9  # m of hip height
GROUNDED = ("walk", "wave", "crawl")  # gaits that have no flight
LEAPING = ("canter", "gallop", "bound", "hop")  # gaits in which a back flexes


class Pattern(NamedTuple):
    """A gait on one body."""

    name: str
    phases: Mapping[Limb, float]  # of each leg; empty if the gait leaves their order free

    @property
    def grounded(self) -> bool:
        """Whether some part of the body must always be on the ground."""
        return self.name in GROUNDED


def girdles(plan: BodyPlan) -> list[Limb]:
    """The single legs and the far leg of each pair, from the back to the front."""
    near_limbs = {near for _, near in plan.pairs}
    return [leg for leg in plan.legs if leg not in near_limbs]


def gaits_of(creature: Creature) -> tuple[str, ...]:
    """The names of the gaits that this body can have."""
    plan = body_plan(creature)
    if creature.habitat == "water" or any(leg.kind != "leg" for leg in plan.legs):
        return ()
    if not plan.legs:
        return () if creature.has_wings else ("crawl",)
    if _is_four_legged(plan):
        return "walk", "run", "trot", "pace", "canter", "gallop", "bound", "hop"
    if len(plan.legs) == 1:
        return ("hop",)
    if len(girdles(plan)) > 2:
        return "walk", "run", "tripod", "wave", "crawl", "hop"
    return ("walk", "run", "hop") if len(girdles(plan)) == 1 else ("walk", "run", "bound", "hop")


def fastest_gait(creature: Creature) -> str:
    """The gait in which an animal of this build goes fastest."""
    gaits = gaits_of(creature)
    return "gallop" if "gallop" in gaits else "crawl" if gaits == ("crawl",) else "run"


def pattern_of(creature: Creature, gait: str) -> Pattern:
    """A gait's order of footfalls on this body.

    Any body may be asked to `walk` or `run`. A run's order is free, and a legless walk is a crawl.
    """
    plan, gaits = body_plan(creature), gaits_of(creature)
    if gait == "walk" and gaits == ("crawl",):
        return Pattern("crawl", {})
    if gait == "run" or gait not in gaits:
        return Pattern("run", {})
    phases = {}
    for place, far in enumerate(girdles(plan)):
        for side, leg in enumerate((far, plan.twin(far))):
            if leg in plan.legs:
                phases[leg] = _phase(plan, gait, place, side) % 1
    # With no pair of limbs, a walk leaves the order of footfalls free.
    return Pattern(gait, {} if gait == "walk" and not plan.pairs else phases)


def _phase(plan: BodyPlan, gait: str, place: int, side: int) -> float:
    """When a foot lands. `place` counts girdles from the back, and `side` is 1 on the near side."""
    if _is_four_legged(plan):
        is_rotary = gait == "gallop" and (plan.hip_height or 0) < _ROTARY_BELOW
        return (ROTARY_GALLOP if is_rotary else FOUR_LEGGED[gait])[2 * place + side]
    if gait == "hop":
        return 0.0
    if gait == "bound":
        return place / 2
    if gait in ("wave", "crawl"):  # from the back to the front, and then along the other side
        return place / len(plan.legs) + side / 2
    return (place + side) / 2  # each foot against its neighbours: two tripods, on six legs


def _is_four_legged(plan: BodyPlan) -> bool:
    """Whether the body has just four legs, in two pairs."""
    return len(plan.legs) == 4 and len(girdles(plan)) == 2


def apart(first: float, second: float) -> float:
    """The time between two phases, the shorter way round: from 0 to 0.5."""
    return abs((first - second + 0.5) % 1 - 0.5)


def mismatch(phases: Sequence[float], wanted: Sequence[float]) -> float:
    """How far the worst foot lands from its wanted phase, in strides. Both count from the first."""
    return max(apart(a - phases[0], b - wanted[0]) for a, b in zip(phases, wanted, strict=True))

"""Names a gait, from which feet bear it and when they land."""

import itertools
from collections.abc import Sequence
from statistics import fmean

from creatures.footfalls import FOUR_LEGGED, ROTARY_GALLOP, apart
from creatures.limbs import BodyPlan, Limb
from evolution.analysis.gait import Foot
from numerics.records import Floats

LEAPS = 0.2  # of the time in flight, for a body that is not on its feet to be hopping
AIRBORNE = 0.05  # likewise, for a gait on legs to have any flight
_BRISK = 0.5  # the Froude number at which animals break from a walk into a run
_DRAGGED = 0.9  # duty over which a foot takes no real steps
_BEARS = 0.03  # duty under which a foot is carried
_TOGETHER, _ALTERNATE = 0.12, 0.38  # strides between two landings, at most and at least
_LEADS = 0.9  # of the time ahead, for a foot that its twin never passes
_STEP_AND_HOP = 1.7  # footfalls in a stride
_ONE_HIP = 0.3  # hip heights between two legs that stand side by side
_OTHER_ORDERS = ("gallop", ROTARY_GALLOP), ("walk", (0.0, 0.5, 0.75, 0.25))  # a primate's walk


def name_on_legs(
    plan: BodyPlan, feet: Sequence[Foot], paths: Sequence[Floats], flight: float, froude: float
) -> str:
    """Name the gait of a body that moves on its legs, such as walk, run, hop or trot.

    Each of the plan's legs has one of `feet`, and in `paths` that foot's x over time.
    """
    used = {leg: foot for leg, foot in zip(plan.legs, feet, strict=True) if foot.duty >= _BEARS}
    phases = {
        leg: foot.phase
        for leg, foot in used.items()
        if foot.phase is not None and foot.duty <= _DRAGGED
    }
    airborne = flight >= AIRBORNE
    if len(phases) <= len(used) / 2:  # as many are dragged as take steps
        return "hop" if flight >= LEAPS else "crawl"
    if len(phases) == 1:
        return "hop" if airborne else "crawl"
    if airborne and _all_together(list(phases.values())):
        return "hop"
    pairs = [(phases[a], phases[b]) for a, b in plan.pairs if a in phases and b in phases]
    if len(phases) == 2:
        if not airborne:
            return "walk"
        if not pairs and not _side_by_side(plan, paths, *phases):
            return "bound"
        return _run_or_skip(apart(*phases.values()), [used[leg] for leg in phases])
    # A stiff walker rocks on a few of its feet, so short stances alone do not make a quick gait.
    quick = airborne or (fmean(used[leg].duty for leg in phases) < 0.5 and froude >= _BRISK)
    if pairs and all(apart(*pair) <= _TOGETHER for pair in pairs):
        return "bound" if quick else "walk"
    on_all_fours = len(pairs) == 2 and len(phases) == 4
    if len(pairs) > 1 and any(apart(*pair) < _ALTERNATE for pair in pairs):
        uneven = _nearest_order(pairs, ("gallop", "canter")) if on_all_fours else "gallop"
        return uneven if quick else "walk"
    if on_all_fours and (even := _nearest_order(pairs, ("walk", "trot", "pace"))) != "walk":
        return even
    return "run" if quick else "walk"


def _nearest_order(pairs: Sequence[tuple[float, float]], names: Sequence[str]) -> str:
    """Pick of `names` the gait whose footfalls best fit the hind and the fore pair's phases."""
    hind, fore = pairs
    orders = [(name, FOUR_LEGGED[name]) for name in names]
    orders += [(name, order) for name, order in _OTHER_ORDERS if name in names]
    either_lead = (*hind, *fore), (*hind[::-1], *fore[::-1])
    return min(orders, key=lambda row: min(_unlikeness(each, row[1]) for each in either_lead))[0]


def _unlikeness(phases: Sequence[float], order: Sequence[float]) -> float:
    """Add up, for each two feet, the square of how far their lag is from this order's."""
    errors = [phase - wanted for phase, wanted in zip(phases, order, strict=True)]
    return sum(apart(*both) ** 2 for both in itertools.combinations(errors, 2))


def _run_or_skip(lag: float, feet: Sequence[Foot]) -> str:
    """Name a two-legged gait with flight, whose feet land `lag` strides from each other.

    A skip is uneven, keeps one foot in front, or has a step and a hop on each foot.
    """
    leads = any((foot.ahead or 0) >= _LEADS for foot in feet)
    twice = all((foot.footfalls or 0) >= _STEP_AND_HOP for foot in feet)
    return "skip" if lag < _ALTERNATE or leads or twice else "run"


def _side_by_side(plan: BodyPlan, paths: Sequence[Floats], first: Limb, second: Limb) -> bool:
    """Tell whether two unlike legs hang from one place and pass each other, as a pair would."""
    ahead = (paths[plan.legs.index(first)] > paths[plan.legs.index(second)]).mean()
    near = abs(first.hip[0] - second.hip[0]) <= _ONE_HIP * (plan.hip_height or 0)
    return bool(near and 1 - _LEADS < ahead < _LEADS)


def _all_together(phases: Sequence[float]) -> bool:
    """Tell whether every two of these feet land within `_TOGETHER` strides of each other."""
    return all(apart(*both) <= _TOGETHER for both in itertools.combinations(phases, 2))

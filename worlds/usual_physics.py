"""The physics rates and solver iterations that a body needs, where its config gives none."""

import math

from creatures import geometry
from creatures.creature import CompleteCreature
from worlds import standards
from worlds.loop.fluid import AIR_DENSITY, ATTACHED_SLOPE
from worlds.settings import World
from worlds.tasks.fly import USUAL_LAUNCH

_RATES: tuple[int, ...] = (240, 360, 480)
_ITERATIONS = 10
_CRUISING_LIFT = 0.5  # the lift coefficient of level flight
_NEARLY_FULL = 0.9  # of its lift, which is enough at the lowest rate
_MOST_SPEED_UP = 16  # × the usual rates


def usual_physics(creature: CompleteCreature, world: World) -> tuple[tuple[int, ...], int]:
    """The default physics rates of a search's trials, Hz, and the solver's iterations.

    Closed loops magnify the slack in each other's hinges, so they need the audit's own physics.
    Light wings need short steps.
    """
    rates, iterations = _RATES, _ITERATIONS
    if creature.closing_joints:
        rates, iterations = (standards.RATE,), standards.ITERATIONS
    if creature.has_wings and world.medium == "air":
        needed = math.ceil(_NEARLY_FULL * _rate_for_lift(creature, world) / rates[0])
        speed_up = min(max(needed, 1), _MOST_SPEED_UP)
        rates = tuple(speed_up * rate for rate in rates)
    return rates, iterations


def _rate_for_lift(creature: CompleteCreature, world: World) -> float:
    """The physics rate at which every wing has its full lift in flight, Hz.

    A wing's force is capped where it would reverse the wing within one step.
    """
    density = AIR_DENSITY if world.density is None else world.density
    areas = {link: geometry.wing_area(link) for link in creature.links if link.wing}
    if not density or not any(areas.values()):
        return 0.0
    loading = geometry.total_mass(creature) * world.gravity / sum(areas.values())  # N/m²
    cruising = math.sqrt(2 * loading / (density * _CRUISING_LIFT))
    launch = USUAL_LAUNCH * math.sqrt(geometry.GRAVITY * geometry.body_length(creature))
    area_per_mass = max(
        area / geometry.mass_properties(creature, link).mass for link, area in areas.items()
    )
    # Twice the rate at which lift damps a wing's speed along its normal, 1/s.
    return ATTACHED_SLOPE * density * max(cruising, launch) * area_per_mass

"""Lists what may keep a body from moving well, and how to mend it with the editor's tools."""

from creatures.advice import advice, why_immobile
from creatures.creature import Creature
from creatures.defaults import complete
from creatures.fragility import on_its_feet
from creatures.misfits import misfit
from storage.errors import quoted
from viewer.editor import driving


def cautions(body: Creature, feet_only: bool = True) -> list[str]:
    """List the warnings about a finished body.

    With `feet_only`, they include those that matter only when it must stay on its feet.
    """
    immobile = why_immobile(complete(body))
    found = [(why_still(body) or each) if each == immobile else each for each in advice(body)]
    if feet_only:
        if unfit := misfit(body):
            found.append(f"the configs {unfit}. Evolve it with san")
        found += [
            f"the wheel {quoted(name)} is off the ground, so its landing counts as a fall in a"
            " natural run or walk. Lower it, or select it and make it a foot"
            for name in _raised_wheels(body)
        ]
    return found


def why_still(body: Creature) -> str | None:
    """Say what to add to a body that has no motor or muscle. None if it has one."""
    if driving.actuators(body):
        return None
    if not body.joints:
        return "one link cannot move; draw a second from it, or add a wheel"
    if driving.movable_joints(body):
        return "nothing drives it; click a joint and choose a motor, or add a muscle"
    return why_immobile(complete(body))


def _raised_wheels(body: Creature) -> list[str]:
    """Name the wheels that would become fragile if only feet could touch the ground."""
    strict = on_its_feet(body)
    return [
        link.name
        for link in body.links
        if driving.axle(body, link) and not link.fragile and strict.link(link.name).fragile
    ]

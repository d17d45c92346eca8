"""Tracing a drawn creature as a tree of segments, so that a search of bodies can start from it."""

import cmath
import math
from dataclasses import replace
from typing import NoReturn

from creatures.body_plans import body_plan
from creatures.creature import CompleteCreature
from creatures.link_tree import LinkTree
from creatures.parts import SMALLEST, LinearActuator, SpeedActuator
from evolution.bodies.budget import Budget
from evolution.bodies.segments import Segment, fitted
from storage.errors import quoted
from storage.schema import Invalid

_LEEWAY = 1.001  # for lengths that were typed with few digits


def segments_of(creature: CompleteCreature, budget: Budget) -> Segment:
    """Turn a drawn creature into a tree of segments, with the trunk laid along x.

    Its links and pairs are kept, and its masses and motors are then the budget's. Raises `Invalid`
    if it has parts that no genome grows, or if it is beyond the budget.
    """
    _require_plain_links(creature)
    _require_within(creature, budget)
    plan = body_plan(creature)
    tree, trunk = LinkTree(creature, plan.trunk), creature.link(plan.trunk)
    twins = [(f.name, n.name) for f, n in plan.pairs if len(f.links) == len(n.links)]
    twins = [pair for pair in twins if set(pair) <= set(tree.outer[plan.trunk])]
    far, near = ({pair[side] for pair in twins} for side in (0, 1))

    def traced(name: str, start: complex, bone: complex) -> Segment:
        """The segment for a link that runs from `start` along `bone`, with all that it carries."""

        def branch(outer: str) -> Segment:
            hinge, onward = complex(*tree.hinge(outer)), tree.bone(outer)
            joint = {"place": ((hinge - start) / bone).real, "paired": outer in far}
            angle = math.degrees(cmath.phase(onward / bone))
            return replace(traced(outer, hinge, onward), angle=angle, **joint)  # type: ignore[arg-type]

        branches = (branch(outer) for outer in tree.outer[name] if outer not in near)
        return Segment(abs(bone), branches=tuple(branches))

    back, front = (complex(*end) for end in sorted((trunk.from_, trunk.to)))
    body = fitted(traced(plan.trunk, back, front - back), budget)
    return body or _refuse("its links cannot all be of the shortest length", "length")


def _require_plain_links(creature: CompleteCreature) -> None:
    """Refuse a creature with a part that no genome grows, such as a disc, a wing or a loop."""
    pistons = (a for a in creature.actuators if isinstance(a, LinearActuator))
    cranks = (a for a in creature.actuators if isinstance(a, SpeedActuator))
    faults = [
        *(f"the link {quoted(k.name)} is a disc" for k in creature.links if k.length < SMALLEST),
        *(f"the link {quoted(k.name)} has further shapes" for k in creature.links if k.shapes),
        *(f"{quoted(piston.name)} is a piston" for piston in pistons),
        *(f"the link {quoted(k.name)} is a wing" for k in creature.links if k.wing),
        *(f"the joint {quoted(j.label)} closes a loop" for j in creature.closing_joints),
        *(f"the motor {quoted(crank.label)} holds a speed" for crank in cranks),
    ]
    if faults:
        problem = f"{faults[0]}, and an evolved body has only plain links and turning motors"
        raise Invalid(f"{problem}; the config reshape takes any body", "creature")


def _require_within(creature: CompleteCreature, budget: Budget) -> None:
    """Refuse a creature with more links, or longer ones, than the budget allows."""
    longest = max(creature.links, key=lambda link: link.length)
    total = math.fsum(link.length for link in creature.links)
    faults = {
        "links": len(creature.links) > budget.links and f"{len(creature.links)} links",
        "length": total > _LEEWAY * budget.length and f"{total:.3g} m of links in all",
        "longest": longest.length > _LEEWAY * budget.longest
        and f"a link of {longest.length:.3g} m, {quoted(longest.name)}",
    }
    if over := {key: fault for key, fault in faults.items() if fault}:
        _refuse(f"it has {', and '.join(over.values())}", *over)


def _refuse(fault: str, *keys: str) -> NoReturn:
    """Raise `Invalid` for a body beyond the budget. `keys` are the budget's limits to raise."""
    raised = " and ".join(f"search.budget.{key}" for key in keys)
    problem = f"this body is beyond the budget: {fault}"
    raise Invalid(f"{problem}; raise {raised}, or use the config reshape", "creature")

"""Copies a limb to the body's far side, so that the two make a pair."""

import itertools
from typing import Any

from creatures.body_plans import body_plan
from creatures.creature import Creature
from storage.errors import InputError, quoted
from viewer.editor import anatomy, driving, structure, topology


def twin_limb_of(body: Creature, link: str) -> Creature:
    """Give the limb that a link is in a twin. Raises an InputError if it can have none."""
    plan = body_plan(structure.finished(body))
    limb = next((limb for limb in plan.limbs if link in limb.links), None)
    if limb is None or plan.trunk in topology.limb(body, limb.name):
        what = "is the trunk" if link == plan.trunk else "is in no limb that hangs from the trunk"
        raise InputError(f"{quoted(link)} {what}; select a link of a limb")
    if twin := plan.twin(limb):
        raise InputError(f"its limb is paired with {quoted(twin.name)} already")
    return add_twin(body, limb.name)


def add_twin(body: Creature, first: str) -> Creature:
    """Copy the link `first` and all that it carries, with their joints, actuators and sensors."""
    links = {name: _unused(body, name) for name in _with_its_loops(body, first)}
    joints = [joint for joint in body.joints if links.keys() & {joint.parent, joint.child}]
    closing = topology.closing_names(body)
    joints = [joint for joint in joints if joint.child in links or joint.label in closing]
    labels = {j.label: _unused(body, j.name) if j.name else links[j.child] for j in joints}
    muscles = {
        each.name: _unused(body, each.name)
        for each in driving.muscles(body).values()
        if links.keys() & {each.parent, each.child}
    }
    names = {"link": links, "parent": links, "child": links, "joint": labels, "actuator": muscles}

    def copies(parts: Any, own_names: dict[str, str]) -> list[Any]:
        """Copy the parts that mention something of the limb, so that they mention its twin."""
        mention = (part for part in parts if structure.with_names(part, **names) != part)
        return [structure.with_names(part, **names, name=own_names) for part in mention]

    # The limb goes to the near layer, and its copy to the far one.
    near = tuple(link.replace(layer=1) if link.name in links else link for link in body.links)
    far = (body.link(name).replace(name=copy, layer=-1) for name, copy in links.items())
    doubled = body.replace(
        links=(*near, *far),
        actuators=body.actuators and (*body.actuators, *copies(body.actuators, muscles)),
        sensors=body.sensors and (*body.sensors, *copies(body.sensors, {})),
    )
    closing |= {labels[name] for name in closing & labels.keys()}
    doubled = topology.with_joints(doubled, (*body.joints, *copies(joints, labels)), closing)
    doubled = structure.keeping_radii(body, driving.without_conflicts(body, doubled), links)
    return structure.checked(anatomy.with_twin(doubled, links))


def _with_its_loops(body: Creature, first: str) -> list[str]:
    """List a limb's links, and the other links of the loops that it is in.

    The links that carry it are left out, and so is what also drives another leg, such as a crank.
    """
    names = topology.limb(body, first)
    rings = [topology.links_of(joints) for joints in topology.loop_joints(body)]
    if not rings:
        return names
    plan = body_plan(body)
    other_feet = set(plan.feet) - set(names)
    shared = {*topology.path_to_root(body, first)[1:], *topology.path_to_root(body, plan.trunk)}
    for ring in rings:
        if ring & other_feet and ring.isdisjoint(names):
            shared |= ring
    for name in names:
        for link in body.links:
            fresh = link.name not in shared and link.name not in names
            if fresh and any({name, link.name} <= ring for ring in rings):
                names += [each for each in topology.limb(body, link.name) if each not in names]
    return names


def _unused(body: Creature, name: str) -> str:
    """Name the copy of a part: `far-NAME`, with a number if that is taken."""
    taken = structure.names_in(body)
    choices = (f"far{number if number > 1 else ''}-{name}" for number in itertools.count(1))
    return next(choice for choice in choices if choice not in taken)

"""Copying a limb to the body's far side, so that the two make a pair."""

import itertools
from typing import Any

from creatures.creature import Creature
from viewer.editor import anatomy, structure


def add_twin(body: Creature, first: str) -> Creature:
    """The link `first` and all that hang from it, with their joints, motors and sensors."""
    links = {name: _unused(body, name) for name in structure.limb(body, first)}
    joints = [joint for joint in body.joints if joint.child in links]
    labels = {j.label: _unused(body, j.name) if j.name else links[j.child] for j in joints}
    pistons = {
        each.label: _unused(body, each.label)
        for each in body.actuators or ()
        if each.type == "linear" and links.keys() & {each.parent, each.child}
    }
    names = {"link": links, "parent": links, "child": links, "joint": labels, "actuator": pistons}

    def doubled(parts: tuple[Any, ...] | None, own_names: dict[str, str]) -> Any:
        copies = []
        for part in parts or ():
            if changes := {
                k: new[v] for k, new in names.items() if (v := vars(part).get(k)) in new
            }:
                name = vars(part).get("name")
                copies.append(
                    part.replace(**changes, **({"name": own_names[name]} if name else {}))
                )
        return parts and (*parts, *copies)

    near = tuple(link.replace(layer=1) if link.name in links else link for link in body.links)
    far = (body.link(name).replace(name=copy, layer=-1) for name, copy in links.items())
    body = body.replace(
        links=(*near, *far),
        joints=doubled(body.joints, labels),
        actuators=doubled(body.actuators, pistons),
        sensors=doubled(body.sensors, {}),
    )
    return structure.checked(anatomy.with_twin(body, links))


def _unused(body: Creature, name: str) -> str:
    taken = {link.name for link in body.links}
    taken |= {each.label for each in (*body.joints, *(body.actuators or ()))}
    choices = (f"far{number if number > 1 else ''}-{name}" for number in itertools.count(1))
    return next(choice for choice in choices if choice not in taken)

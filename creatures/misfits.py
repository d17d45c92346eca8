"""Bodies that the configs `sprint` and `stroll` do not suit."""

from creatures.body_plans import body_plan
from creatures.creature import Creature
from creatures.defaults import complete
from creatures.parts import LinearActuator


def misfit(creature: Creature) -> str | None:
    """Why the body is better off with `san`. None if it is not, or if it has no motor at all."""
    body = complete(creature)
    plan = body_plan(body)
    paired = plan.paired
    # On its back, a body stands on its head or its tail, and its long pairs are in the air.
    longest = max([*plan.legs, *paired], key=lambda limb: limb.length, default=None)
    if body.habitat == "land" and longest in paired and not any(limb.feet for limb in paired):
        return (
            "sprint and stroll need a body drawn standing with y up, and no pair of this one's"
            " limbs reaches down to the ground"
        )
    in_legs = {name for leg in plan.legs for name in leg.links}
    driven = [
        each if isinstance(each, LinearActuator) else body.joint(each.joint)
        for each in body.actuators
    ]
    if body.closing_joints:  # a linkage may drive its legs from anywhere
        return None
    if in_legs and driven and not any(in_legs & {each.parent, each.child} for each in driven):
        return "sprint and stroll drive a body by its legs, and none of this one's has a motor"
    return None

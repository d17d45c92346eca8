"""Bodies that the configs `sprint` and `stroll` do not suit."""

from creatures.creature import Creature
from creatures.defaults import complete
from creatures.limbs import body_plan
from creatures.parts import AngularActuator


def misfit(creature: Creature) -> str | None:
    """Why the body is better off with `san`. None if it is not, or if it has no motor at all."""
    body = complete(creature)
    in_legs = {name for leg in body_plan(body).legs for name in leg.links}
    driven = [
        body.joint(each.joint) if isinstance(each, AngularActuator) else each
        for each in body.actuators or ()
    ]
    if in_legs and driven and not any(in_legs & {each.parent, each.child} for each in driven):
        return "sprint and stroll drive a body by its legs, and none of this one's has a motor"
    return None

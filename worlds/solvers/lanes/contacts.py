"""Contacts with the ground in the lanes: no bounce, Coulomb friction, and a push out of it."""

from numerics.branching import any_lane, maximum, negated, where
from numerics.compiled import compiled
from numerics.elementary import clamp
from worlds.frames import Vector
from worlds.solvers.lanes.solver_tables import Contact, SolverBody
from worlds.tables.model import Model, ShapeSpec
from worlds.tables.state import LinkState, State


@compiled
def prepare_contact(
    model: Model,
    state: State,
    index: int,
    shape: ShapeSpec,
    gap: float,
    normal: Vector,
    arm: Vector,
) -> None:
    """Ready a contact for this step. `arm` runs from the centre of mass to the shape's axis."""
    contact, body = state.solver.contacts[index], state.solver.bodies[shape.link]
    touching = (gap < 0) & negated(state.run[0].idle)
    was_active, contact.active = contact.active, any_lane(touching)
    if not (was_active or contact.active):
        return
    normal_arm = arm[0] * normal[1] - arm[1] * normal[0]
    tangent_arm = shape.radius - arm[0] * normal[0] - arm[1] * normal[1]
    inverse_normal_mass = body.inverse_mass + body.inverse_inertia * normal_arm * normal_arm
    inverse_tangent_mass = body.inverse_mass + body.inverse_inertia * tangent_arm * tangent_arm
    depth = maximum(-gap - model.scene[0].touch_gap / 2, 0.0)
    contact.link = shape.link
    contact.normal_x, contact.normal_y = normal
    contact.normal_arm, contact.tangent_arm = normal_arm, tangent_arm
    contact.normal_mass = where(touching, 1 / inverse_normal_mass, 0.0)
    contact.tangent_mass = 1 / inverse_tangent_mass
    contact.friction = shape.friction * model.ground[0].friction
    contact.normal_impulse = where(touching, contact.normal_impulse, 0.0)
    contact.tangent_impulse = where(touching, contact.tangent_impulse, 0.0)
    contact.bias_speed, contact.bias_impulse = depth * state.solver.stiffness[0].ground, 0.0


@compiled
def apply_impulse(
    contact: Contact, link: LinkState, body: SolverBody, normal: float, sliding: float
) -> None:
    """Give a link these impulses along the contact's normal and along the ground."""
    x, y, inverse_mass = contact.normal_x, contact.normal_y, body.inverse_mass
    link.vx += (normal * x + sliding * y) * inverse_mass
    link.vy += (normal * y - sliding * x) * inverse_mass
    link.angular_velocity += (
        normal * contact.normal_arm + sliding * contact.tangent_arm
    ) * body.inverse_inertia


@compiled
def solve_contact(contact: Contact, link: LinkState, body: SolverBody) -> None:
    """Stop the link from entering the ground, and from sliding as far as friction allows."""
    x, y = contact.normal_x, contact.normal_y
    leaving = link.vx * x + link.vy * y + link.angular_velocity * contact.normal_arm
    slip = link.vx * y - link.vy * x + link.angular_velocity * contact.tangent_arm
    old_normal, old_sliding = contact.normal_impulse, contact.tangent_impulse
    normal = maximum(old_normal - leaving * contact.normal_mass, 0.0)
    grip = contact.friction * normal
    sliding = clamp(old_sliding - slip * contact.tangent_mass, -grip, grip)
    apply_impulse(contact, link, body, normal - old_normal, sliding - old_sliding)
    contact.normal_impulse, contact.tangent_impulse = normal, sliding


@compiled
def solve_bias(contact: Contact, body: SolverBody) -> None:
    """Lift a sunken link, with a velocity that lasts one step and so adds no energy."""
    x, y, old = contact.normal_x, contact.normal_y, contact.bias_impulse
    leaving = body.bias_vx * x + body.bias_vy * y + body.bias_angular_velocity * contact.normal_arm
    contact.bias_impulse = maximum(old + (contact.bias_speed - leaving) * contact.normal_mass, 0.0)
    change = contact.bias_impulse - old
    body.bias_vx += change * body.inverse_mass * x
    body.bias_vy += change * body.inverse_mass * y
    body.bias_angular_velocity += change * contact.normal_arm * body.inverse_inertia

"""Contacts with the ground in the lanes: no bounce, Coulomb friction, and a push out of it."""

from numerics.branching import most, negated, some, where
from numerics.compiled import compiled
from numerics.elementary import clamp
from worlds.loop.frames import Vector
from worlds.loop.tables import LinkState, Model, Shape, State
from worlds.solvers.lanes.solver_tables import Body, Contact


@compiled
def prepare_contact(
    model: Model, state: State, index: int, shape: Shape, gap: float, normal: Vector, arm: Vector
) -> None:
    """Ready a contact for this step. `arm` runs from the centre of mass to the shape's axis."""
    contact, body = state.solver.contacts[index], state.solver.bodies[shape.link]
    touching = (gap < 0) & negated(state.run[0].idle)
    was_active, contact.active = contact.active, some(touching)
    if not (was_active or contact.active):
        return
    normal_arm = arm[0] * normal[1] - arm[1] * normal[0]
    sliding_arm = shape.radius - arm[0] * normal[0] - arm[1] * normal[1]
    normal_mobility = body.inverse_mass + body.inverse_inertia * normal_arm * normal_arm
    sliding_mobility = body.inverse_mass + body.inverse_inertia * sliding_arm * sliding_arm
    depth = most(-gap - model.scene[0].touch_gap / 2, 0.0)
    contact.link = shape.link
    contact.normal_x, contact.normal_y = normal
    contact.normal_arm, contact.sliding_arm = normal_arm, sliding_arm
    contact.normal_mass = where(touching, 1 / normal_mobility, 0.0)
    contact.sliding_mass = 1 / sliding_mobility
    contact.friction = shape.friction * model.ground[0].friction
    contact.normal_impulse = where(touching, contact.normal_impulse, 0.0)
    contact.sliding_impulse = where(touching, contact.sliding_impulse, 0.0)
    contact.push_speed, contact.push_impulse = depth * state.solver.stiffness[0].ground, 0.0


@compiled
def strike(contact: Contact, link: LinkState, body: Body, normal: float, sliding: float) -> None:
    """Give a link these impulses along the contact's normal and along the ground."""
    x, y, inverse_mass = contact.normal_x, contact.normal_y, body.inverse_mass
    link.vx += (normal * x + sliding * y) * inverse_mass
    link.vy += (normal * y - sliding * x) * inverse_mass
    link.spin += (
        normal * contact.normal_arm + sliding * contact.sliding_arm
    ) * body.inverse_inertia


@compiled
def solve_contact(contact: Contact, link: LinkState, body: Body) -> None:
    """Stop the link from entering the ground, and from sliding as far as friction allows."""
    x, y = contact.normal_x, contact.normal_y
    leaving = link.vx * x + link.vy * y + link.spin * contact.normal_arm
    slip = link.vx * y - link.vy * x + link.spin * contact.sliding_arm
    old_normal, old_sliding = contact.normal_impulse, contact.sliding_impulse
    normal = most(old_normal - leaving * contact.normal_mass, 0.0)
    grip = contact.friction * normal
    sliding = clamp(old_sliding - slip * contact.sliding_mass, -grip, grip)
    strike(contact, link, body, normal - old_normal, sliding - old_sliding)
    contact.normal_impulse, contact.sliding_impulse = normal, sliding


@compiled
def solve_push(contact: Contact, body: Body) -> None:
    """Lift a sunken link, with a velocity that lasts one step and so adds no energy."""
    x, y, old = contact.normal_x, contact.normal_y, contact.push_impulse
    leaving = body.push_x * x + body.push_y * y + body.push_spin * contact.normal_arm
    contact.push_impulse = most(old + (contact.push_speed - leaving) * contact.normal_mass, 0.0)
    change = contact.push_impulse - old
    body.push_x += change * body.inverse_mass * x
    body.push_y += change * body.inverse_mass * y
    body.push_spin += change * contact.normal_arm * body.inverse_inertia

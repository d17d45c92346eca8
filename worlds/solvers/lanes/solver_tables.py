"""What the lanes solver keeps beside the step loop's state."""

from typing import NamedTuple

from numerics.records import Index, Real, Record, Table
from numerics.references import by_reference
from worlds.tables.model import PLANE, Model


class Stiffness(Record):
    """The share of an error that is corrected in each second, 1/s."""

    joints: float
    ground: float


class SolverBody(Record):
    """A link in the solver: its inverse mass and inertia, and a bias velocity."""

    inverse_mass: Real
    inverse_inertia: Real
    # This lifts it out of the ground in the next step, and is then forgotten.
    bias_vx: Real
    bias_vy: Real
    bias_angular_velocity: Real


class Contact(Record):
    """Where a link meets the ground. A lever arm is the torque that a unit of force gives."""

    active: bool  # in some lane
    link: Index
    normal_x: Real
    normal_y: Real
    normal_arm: Real
    tangent_arm: Real
    normal_mass: Real  # 0 in a lane that does not touch
    tangent_mass: Real
    friction: Real
    normal_impulse: Real
    tangent_impulse: Real
    bias_speed: Real  # at which it should leave the ground
    bias_impulse: Real


class Hinge(Record):
    """A joint's pivot, and its limits."""

    at_limit: bool  # in some lane
    parent_x: Real  # from each link's centre of mass to the pivot, in the world's frame
    parent_y: Real
    child_x: Real
    child_y: Real
    mass_xx: Real  # the impulse for a unit of relative velocity: a symmetric matrix
    mass_xy: Real
    mass_yy: Real
    closing_x: Real  # the relative velocity that closes the gap
    closing_y: Real
    impulse_x: Real
    impulse_y: Real
    inertia: Real  # of the two links turning against each other
    return_speed: Real  # that brings it back within its limits
    least_impulse: Real  # bounds on the limit's impulse: both are 0 within the limits
    most_impulse: Real
    limit_impulse: Real


class SpringConstraint(Record):
    """An actuator, or a joint's passive spring. Units are angular, or linear for a piston."""

    rest: Real  # or the speed that it holds
    ks: Real
    kd: Real
    most_impulse: Real  # in a step
    mass: Real  # that it feels
    damping: Real  # the share of its speed that it loses in a step
    wanted_speed: Real
    impulse: Real
    axis_x: Real  # a piston's direction, and its lever arms
    axis_y: Real
    parent_arm: Real
    child_arm: Real


@by_reference
class Constraints(NamedTuple):
    """All the tables that the lanes solver keeps for its trials."""

    stiffness: Table[Stiffness]  # one row
    bodies: Table[SolverBody]
    contacts: Table[Contact]  # one for each collider, or two on uneven ground
    hinges: Table[Hinge]
    actuators: Table[SpringConstraint]
    springs: Table[SpringConstraint]  # one for each joint


def new_constraints(model: Model) -> Constraints:
    """Zeroed tables for the lanes' solver: its bodies, contacts, hinges, servos and springs."""
    contacts = len(model.colliders) * (1 if model.ground[0].kind == PLANE else 2)
    return Constraints(
        stiffness=Stiffness.zeros(1),
        bodies=SolverBody.zeros(len(model.links)),
        contacts=Contact.zeros(contacts),
        hinges=Hinge.zeros(len(model.joints)),
        actuators=SpringConstraint.zeros(len(model.actuators)),
        springs=SpringConstraint.zeros(len(model.joints)),
    )

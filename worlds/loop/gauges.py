"""What the audit checks, measured at every physics step of a recorded trial.

Nothing here feeds back into the simulation or the fitness.
"""

from numerics.branching import maximum
from numerics.compiled import compiled
from numerics.records import Table
from worlds.frames import anchor_offset, joint_angle, norm, past_limit
from worlds.ground.queries import update_contacts
from worlds.tables.model import Model
from worlds.tables.state import LinkState, State


@compiled
def mechanical_energy(model: Model, links: Table[LinkState]) -> float:
    """The body's kinetic and gravitational energy, with that in its passive springs, J."""
    energy = 0.0
    for index in range(len(links)):
        spec, link = model.links[index], links[index]
        kinetic = spec.mass * (link.vx * link.vx + link.vy * link.vy) / 2
        energy += kinetic + spec.inertia * link.angular_velocity * link.angular_velocity / 2
        energy += spec.mass * model.scene[0].gravity * link.y
    for joint in model.joints:
        stretch = joint_angle(joint, links) - joint.rest
        energy += joint.ks * stretch * stretch / 2
    return energy


@compiled
def _count_work_of_wind(model: Model, state: State) -> None:
    """Add the fluid's work in the last step to the tally, since a wind may add energy."""
    tally, dt = state.tally[0], state.run[0].dt
    if model.scene[0].wind != 0:
        for link in state.links:
            power = (
                link.force_x * link.vx
                + link.force_y * link.vy
                + link.torque * link.angular_velocity
            )
            tally.work += power * dt


@compiled
def read_gauges(model: Model, state: State) -> None:
    """Add the wind's work to the tally, and keep the worst sink, joint gap and overshoot."""
    tally = state.tally[0]
    _count_work_of_wind(model, state)
    tally.sink = maximum(tally.sink, -update_contacts(model, state))
    for joint in model.joints:
        dx, dy = anchor_offset(joint, state.links)
        tally.joint_gap = maximum(tally.joint_gap, norm(dx, dy))
        tally.overshoot = maximum(tally.overshoot, past_limit(joint, state.links))

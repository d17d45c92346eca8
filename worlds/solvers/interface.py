"""What the step loop asks of a solver. The kind of number in the state decides which one acts.

In a user's own space, `hosted` takes the place of `space`. The user builds and steps that.
"""

from numerics.branching import by_number
from worlds.solvers import hosted, space
from worlds.solvers.lanes import stepping as lanes
from worlds.tables.host import by_host

build = by_number(space.build, lanes.build)
"""`(model, state, servos)`: take on the posed links, in the place of any earlier trial."""
begin_tick = by_number(by_host(space.begin_tick, hosted.begin_tick), lanes.begin_tick)
"""`(model, state, servos)`: ready the actuators for a tick. They go limp after a fall."""
set_rest = by_number(by_host(space.set_rest, hosted.set_rest), lanes.set_rest)
"""`(model, state, index, rest)`: set the angle, length or speed that an actuator aims at."""
set_velocity = by_number(by_host(space.set_velocity, hosted.set_velocity), lanes.set_velocity)
"""`(state, index, vx, vy)`: give a link this velocity at once."""
apply_forces = by_number(by_host(space.apply_forces, hosted.apply_forces), lanes.apply_forces)
"""`(state)`: let each link's `force_x`, `force_y` and `torque` act during the next step."""
step = by_number(space.step, lanes.step)
"""`(model, state)`: advance by one physics step."""
read_links = by_number(by_host(space.read_links, hosted.read_links), lanes.read_links)
"""`(state)`: bring the links' poses and velocities in `state.links` up to date."""
impulse = by_number(by_host(space.impulse, hosted.impulse), lanes.impulse)
"""`(model, state, index)`: what an actuator gave in the last step, N·m·s or N·s."""
follow_creature = by_number(by_host(space.move_segments, hosted.stay), lanes.shift_origin)
"""`(model, state, x, y)`: keep the world around the creature, whose centre is now at (x, y)."""

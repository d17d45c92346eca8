"""What the step loop asks of a solver. The kind of number in the state decides which one acts."""

from numerics.branching import by_number
from worlds.solvers import space
from worlds.solvers.lanes import stepping as lanes

build = by_number(space.build, lanes.build)
"""`(model, state, servos)`: take on the posed links, in the place of any earlier trial."""
begin_tick = by_number(space.begin_tick, lanes.begin_tick)
"""`(model, state, servos)`: ready the actuators for a tick. They go limp after a fall."""
set_rest = by_number(space.set_rest, lanes.set_rest)
"""`(model, state, index, rest)`: set the angle, length or speed that an actuator aims at."""
set_velocity = by_number(space.set_velocity, lanes.set_velocity)
"""`(state, index, vx, vy)`: give a link this velocity at once."""
apply_forces = by_number(space.apply_forces, lanes.apply_forces)
"""`(state)`: let each link's `force_x`, `force_y` and `torque` act during the next step."""
step = by_number(space.step, lanes.step)
"""`(model, state)`: advance by one physics step."""
read_links = by_number(space.read_links, lanes.read_links)
"""`(state)`: bring the links' poses and velocities in `state.links` up to date."""
impulse = by_number(space.impulse, lanes.impulse)
"""`(model, state, index)`: what an actuator gave in the last step, N·m·s or N·s."""
follow_creature = by_number(space.move_segments, lanes.shift_origin)
"""`(model, state, x, y)`: keep the world around the creature, whose centre is now at (x, y)."""

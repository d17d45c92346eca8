"""Commands: the speed and the jumps that a creature is asked for, and how well it obeys."""

from creatures.geometry import GRAVITY
from numerics.branching import any_lane, maximum, minimum, negated, where
from numerics.compiled import compiled, compiled_apart
from numerics.elementary import clamp, sqrt
from numerics.records import Floats
from worlds.frames import centre_velocity
from worlds.loop.chance import COMMAND_KIND, COMMAND_SPEED, COMMAND_TIME, chance
from worlds.tables.model import Model
from worlds.tables.state import State

JUMP_TIME = 3.6  # × √(hip height / g): from the command until it should have landed
FULL_JUMP = 0.6  # hip heights under the lowest point, from which a jump is paid in full
_JUMPS, _STANDS, _REVERSES = 0.3, 0.42, 0.54  # a random command's kind, by where its draw falls
_HALF_CREDIT_MISS = 0.1  # × (√(g × hip height) + the asked speed): a miss that earns half
_TOP_SPEED_BIAS = 1.1  # stretches a forward draw, so that 1 in 11 asks for the top speed


@compiled
def _follow_script(model: Model, state: State, fastest: float) -> None:
    """Give the commands that the task's script has for this tick."""
    tally = state.tally[0]
    for index in range(len(model.script)):
        line = model.script[index]
        due = tally.ticks == line.tick
        if line.jump:
            tally.jumps_asked += where(due, 1, 0)
        else:
            speed = where(line.flat_out, fastest, line.speed)
            tally.asked_speed = where(due, speed, tally.asked_speed)


@compiled
def _draw_commands(state: State, slowest: float, fastest: float) -> None:
    """Give a random command if one is due: a jump, a halt, or a speed either way."""
    run, tally, seed = state.run[0], state.tally[0], state.trial[0].seed
    due = tally.ticks >= run.next_command_tick
    if not any_lane(due):
        return
    kind = chance(seed, run.commands_drawn, COMMAND_KIND)
    share = chance(seed, run.commands_drawn, COMMAND_SPEED)
    jump = (kind < _JUMPS) & (tally.ticks > 0)
    # Both ends of the range get more than their share.
    ahead, back = fastest * minimum(_TOP_SPEED_BIAS * share, 1.0), slowest * sqrt(share)
    speed = where(kind < _STANDS, 0.0, where(kind < _REVERSES, back, ahead))
    tally.asked_speed = where(due & negated(jump), speed, tally.asked_speed)
    tally.jumps_asked += where(due & jump, 1, 0)
    gap = state.trial[0].command_ticks * (0.5 + chance(seed, run.commands_drawn, COMMAND_TIME))
    run.next_command_tick = where(due, tally.ticks + gap, run.next_command_tick)
    run.commands_drawn += where(due, 1, 0)


@compiled
def _count_obedience(model: Model, state: State) -> None:
    """Add the last tick to `obedience_sum`, smooth `smoothed_speed`, and count down any jump.

    A tick earns its duration at the asked speed. A full jump earns all the time that it is given.
    """
    scene, run, tally = model.scene[0], state.run[0], state.tally[0]
    tick, gait_time = 1 / scene.control_rate, sqrt(scene.gait_length / GRAVITY)
    speed = centre_velocity(model.links, state.links, scene.mass)[0]  # along x
    run.smoothed_speed += (speed - run.smoothed_speed) * minimum(tick / gait_time, 1.0)
    allowed = _HALF_CREDIT_MISS * (GRAVITY * gait_time + abs(tally.asked_speed))
    miss = (run.smoothed_speed - tally.asked_speed) / allowed
    jumping = run.jump_countdown > 0
    height = clamp(run.least_gap / (FULL_JUMP * scene.gait_length), run.jump_peak, 1.0)
    for_jump = (height - run.jump_peak) * JUMP_TIME * gait_time
    tally.obedience_sum += where(jumping, for_jump, tick / (1 + miss * miss))
    run.jump_peak = where(jumping, height, 0.0)
    run.jump_countdown = maximum(run.jump_countdown - tick / (JUMP_TIME * gait_time), 0.0)


@compiled_apart
def give_commands(model: Model, state: State, parameters: Floats) -> None:
    """Count how the last tick obeyed, and bring the commands up to date for the next.

    They come from the script, or at random, unless a player has taken hold of them. A new jump
    has all its time left, a share of 1. One that is asked for during another is dropped.
    """
    scene, run, tally = model.scene[0], state.run[0], state.tally[0]
    _count_obedience(model, state)
    tally.obedience_sum = where(tally.ticks > 0, tally.obedience_sum, 0.0)  # no tick has run
    slowest, fastest = scene.slowest_command, scene.fastest_command
    if scene.speeds_in_parameters:
        slowest, fastest = parameters[0], parameters[1]
    if not run.commands_from_outside and len(model.script):
        _follow_script(model, state, fastest)
    elif not run.commands_from_outside:
        _draw_commands(state, slowest, fastest)
    begins = (tally.jumps_asked > run.jumps_handled) & (run.jump_countdown <= 0)
    run.jump_countdown = where(begins, 1.0, run.jump_countdown)
    run.jumps_handled = tally.jumps_asked
    run.jump_peak = where(begins, 0.0, run.jump_peak)

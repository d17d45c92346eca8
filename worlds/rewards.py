"""The reward of a step, for the environments on both solvers and for PPO."""

from controllers.base import Act
from creatures.geometry import GRAVITY
from numerics.branching import where
from numerics.compiled import compiled
from numerics.elementary import sqrt
from numerics.records import Floats, Real, Record
from worlds.loop.ticks import tick
from worlds.tables.model import Model
from worlds.tables.state import Phenotype, Recording, State

_ACTION_COST = 0.01  # × the sum of the actuators' squared shares of their strengths
_FALL_COST = 1.0
_STANDING_BONUS = 0.1  # × √(g × hip height)


class Reward(Record):
    """The parts of a step's reward, which is their sum."""

    forward: Real  # m/s: the root link's speed, or given commands the `_steering_reward`
    control: Real
    fall: Real


@compiled
def _steering_reward(model: Model, state: State, asked: float, obedience: float) -> float:
    """The asked speed less the error in holding it, plus a bonus for `obedience`, m/s.

    Obedience alone is flat far from that speed and pays well for standing, so a learner stands.
    """
    made_good = abs(asked) - abs(state.run[0].smoothed_speed - asked)
    least_bonus = _STANDING_BONUS * sqrt(GRAVITY * model.scene[0].gait_length)
    return made_good + obedience * (least_bonus + abs(asked))


@compiled
def rewarded_tick(
    model: Model,
    state: State,
    act: Act,
    phenotype: Phenotype,
    paths: Floats,
    recording: Recording | None,
    reward: Reward,
) -> None:
    """Take a tick of the step loop, and fill in its reward."""
    scene, tally = model.scene[0], state.tally[0]
    asked, obeyed = tally.asked_speed, tally.obedience_sum
    tick(model, state, act, phenotype, paths, recording)
    forward = state.links[scene.root].vx
    if scene.gives_commands:
        obedience = (tally.obedience_sum - obeyed) * scene.control_rate
        forward = _steering_reward(model, state, asked, obedience)
    reward.forward, reward.control = where(tally.blew_up, 0.0, forward), 0.0
    if scene.torque_drive:
        for index in range(len(state.commands)):
            reward.control -= _ACTION_COST * state.commands[index] * state.commands[index]
    else:  # a servo's target says nothing of how hard it works
        effort = len(state.commands) * state.run[0].effort
        reward.control -= where(tally.blew_up, 0.0, _ACTION_COST * effort)
    reward.fall = where(tally.fell | tally.blew_up, -_FALL_COST, 0.0)

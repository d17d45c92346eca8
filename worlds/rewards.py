"""The reward of a step, for the environments on both solvers and for PPO."""

from controllers.base import Act
from numerics.branching import where
from numerics.compiled import compiled
from numerics.records import Floats, Real, Record
from worlds.loop.ticks import tick
from worlds.tables.model import Model
from worlds.tables.state import Phenotype, Recording, State

_ACTION_COST = 0.01  # × the sum of the actuators' squared shares of their strengths
_FALL_COST = 1.0


class Reward(Record):
    """The parts of a step's reward, which is their sum."""

    forward: Real  # the root link's speed; or given commands, the obedience from 0 to 1
    control: Real
    fall: Real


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
    obeyed = tally.obedience_sum
    tick(model, state, act, phenotype, paths, recording)
    obedience = (tally.obedience_sum - obeyed) * scene.control_rate
    forward = obedience if scene.commanded else state.links[scene.root].vx
    reward.forward, reward.control = where(tally.blew_up, 0.0, forward), 0.0
    if scene.torque_drive:
        for index in range(len(state.commands)):
            reward.control -= _ACTION_COST * state.commands[index] * state.commands[index]
    else:  # a servo's target says nothing of how hard it works
        effort = len(state.commands) * state.run[0].effort
        reward.control -= where(tally.blew_up, 0.0, _ACTION_COST * effort)
    reward.fall = where(tally.fell | tally.blew_up, -_FALL_COST, 0.0)

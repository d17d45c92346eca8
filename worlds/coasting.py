"""Trials that show how much of a creature's progress its motors make."""

import copy

import numpy as np

from creatures.parts import LinearActuator
from numerics.records import Floats
from worlds.batch import Batch
from worlds.experiment import Experiment
from worlds.inspection import Stretches
from worlds.loop.actuation import hold_pose
from worlds.simulator import Simulator
from worlds.solvers.space import free_space, stiffen_servos
from worlds.tables.state import State
from worlds.trials import TrialSet

_NO_STRENGTH = 1e-12  # N·m or N


def limp(experiment: Experiment) -> Experiment:
    """The same experiment, with actuators that have no strength."""
    actuators = tuple(
        each.replace(max_force=_NO_STRENGTH)
        if isinstance(each, LinearActuator)
        else each.replace(max_torque=_NO_STRENGTH)
        for each in experiment.creature.actuators
    )
    return experiment.replace(creature=experiment.creature.replace(actuators=actuators))


def score_held_still(
    simulator: Simulator, genome: Floats, trial: TrialSet, stretches: Stretches
) -> float:
    """The score in a trial's late stretch, if the motors are held still after the early one."""
    batch, state = simulator.new_batch(genome[None], trial), simulator.new_state()
    (_, hold), (start, end) = stretches.early, stretches.late
    try:
        simulator.work(batch, state, ticks=hold)
        held = _holding_still(simulator, batch, state)
        held.work(batch, state, ticks=max(start - hold, 0))
        before = np.asarray(state.tally).copy()[0]
        held.work(batch, state, ticks=end - max(start, hold))
    finally:
        free_space(state.solver)
    after = np.asarray(state.tally)[0]
    return 0.0 if after["blew_up"] else stretches.score(before, after, end - start)


def _holding_still(simulator: Simulator, batch: Batch, state: State) -> Simulator:
    """Fix a running trial's servos at their targets, and brake its speed motors.

    Actuators that were given torques become servos at the present pose. Returns the simulator to
    go on with.
    """
    model, held = simulator.model, copy.copy(simulator)
    if model.scene[0].torque_drive:
        hold_pose(model, state)
        stiffen_servos(model, state, batch.genomes.servos[0])
        held.model = model._replace(scene=copy.copy(model.scene))
        held.model.scene[0].torque_drive = False
    actuators, servos = np.asarray(model.actuators), np.asarray(batch.genomes.servos)[0]
    targets = np.asarray(state.actuators)["target"] + actuators["rest_reading"]
    servos["low"] = servos["high"] = np.where(actuators["holds_speed"], 0.0, targets)
    return held

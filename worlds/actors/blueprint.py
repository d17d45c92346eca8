"""What all actors of one champion share, which is worked out only once."""

import weakref
from typing import NamedTuple

import numpy as np

from controllers.base import FittedController, Speeds
from controllers.observations import OF_THE_COMMANDS
from creatures.body_plans import body_plan
from creatures.creature import Creature
from numerics.records import Floats
from worlds.experiment import Experiment
from worlds.simulator import Simulator
from worlds.tables.model import HOSTED, NO_GROUND, Model
from worlds.tables.state import Phenotype


class Blueprint(NamedTuple):
    """A champion as the step loop reads it in a host. No actor writes to it."""

    model: Model
    controller: FittedController
    phenotype: Phenotype
    speeds: Speeds | None  # that it can be asked for, in its own time
    upright: bool  # it stands plumb on a slope, and not along it


_made: dict[tuple[int, bytes], Blueprint] = {}


def blueprint_of(experiment: Experiment, genome: Floats) -> Blueprint:
    """The blueprint of a genome. It is kept for as long as this very experiment is."""
    key = id(experiment), genome.tobytes()
    if key not in _made:
        _made[key] = _make(experiment, genome)
        weakref.finalize(experiment, _made.pop, key)
    return _made[key]


def _make(experiment: Experiment, genome: Floats) -> Blueprint:
    """Build a trial's tables, but with the host's shapes for ground and no manners counted."""
    simulator = Simulator(experiment)
    model, controller = simulator.model, simulator.controller
    ground = model.ground[0]
    ground.kind = NO_GROUND if ground.kind == NO_GROUND else HOSTED
    ground.sin, ground.cos, ground.pitted = 0.0, 1.0, False
    model.scene[0].counts_manners = False
    phenotype = Phenotype._make(np.array(rows[0]) for rows in controller.decode(genome[None]))
    speeds = controller.speeds(genome) or _speeds_of_task(model)
    return Blueprint(model, controller, phenotype, speeds, _is_upright(experiment.creature))


def _is_upright(creature: Creature) -> bool:
    """Whether it has just one leg, or just one pair."""
    plan = body_plan(creature)
    return bool(plan.legs) and set(plan.legs) <= {plan.legs[0], plan.twin(plan.legs[0])}


def _speeds_of_task(model: Model) -> Speeds | None:
    """The task's range of speeds, with a walk at half the top. None if no command is observed."""
    if not any(observation.kind in OF_THE_COMMANDS for observation in model.observed):
        return None
    scene = model.scene[0]
    slowest, fastest = float(scene.slowest_command), float(scene.fastest_command)
    return Speeds(back=slowest, walk=fastest / 2, run=fastest)

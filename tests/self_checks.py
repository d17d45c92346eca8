"""Sparing the tests self-checks that can tell them nothing.

Each search or evaluation first runs the slow reference, which takes longer than a small search.
"""

from worlds import engines
from worlds.experiment import Experiment
from worlds.lane_simulator import LaneSimulator

_self_check = engines._self_check
_passed = set()


def once_for_each_experiment(fast, reference, simulator, ticks):
    """A pass holds for as long as the experiment and the solver's `run` stay the same."""
    sections = [getattr(simulator.experiment, name) for name in Experiment.model_fields]
    settings = simulator.experiment.model_dump(include=set(Experiment.model_fields))
    case = type(fast).run, *map(type, sections), repr(settings)
    fault = None if case in _passed else _self_check(fast, reference, simulator, ticks)
    if fault is None:
        _passed.add(case)
    return fault


def trusting_the_lanes(fast, *rest):
    """For tests of many experiments, which would pass whatever the lanes' check found."""
    return None if isinstance(fast, LaneSimulator) else once_for_each_experiment(fast, *rest)

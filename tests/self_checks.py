"""Sparing the tests self-checks that can tell them nothing.

Each search or evaluation first runs the slow reference, which takes longer than a small search.
"""

from worlds import engines
from worlds.experiment import Experiment
from worlds.lane_simulator import LaneSimulator

self_check = engines._self_check
_passed = set()


def sparingly(fast, reference, simulator, ticks):
    """Trust the lanes, and check pymunk's loop once for each experiment and each `run`."""
    if isinstance(fast, LaneSimulator):
        fast.prepare()
        return None
    sections = [getattr(simulator.experiment, name) for name in Experiment.model_fields]
    settings = simulator.experiment.model_dump(include=set(Experiment.model_fields))
    case = type(fast).run, *map(type, sections), repr(settings)
    fault = None if case in _passed else self_check(fast, reference, simulator, ticks)
    if fault is None:
        _passed.add(case)
    return fault

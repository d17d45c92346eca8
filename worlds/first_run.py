"""Shortening the wait of a first run, by compiling for both solvers at once."""

import contextlib
import os
import pickle
import subprocess
import sys

from worlds.batch import work
from worlds.experiment import Experiment
from worlds.lane_batch import work_in_lanes
from worlds.lane_simulator import LaneSimulator
from worlds.simulator import Simulator

_COMPILE = (
    "import pickle, sys; from worlds.simulator import Simulator;"
    " Simulator(pickle.load(sys.stdin.buffer)).prepare()"
)


def compile_side_by_side(experiment: Experiment) -> None:
    """If neither loop is cached, compile the lanes here while another process does pymunk's.

    It only fills the cache. Whatever fails here is tried again, and reported, by the self-checks.
    """
    if not (work.awaits_caching() and work_in_lanes.awaits_caching()):
        return
    sections = {name: getattr(experiment, name) for name in Experiment.model_fields}
    with contextlib.suppress(Exception):
        other = subprocess.Popen(
            [sys.executable, "-P", "-c", _COMPILE],
            stdin=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
        )
        try:
            assert other.stdin
            with other.stdin:
                pickle.dump(Experiment.model_construct(**sections), other.stdin)
            LaneSimulator(Simulator(experiment)).prepare()
            other.wait()
        finally:
            other.kill()
            other.wait()

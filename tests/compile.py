"""Fills the cache with the step loops, before the tests: python -m tests.compile.

In one process they share most of their compiling, which each of pytest's workers would repeat.
"""

import tempfile
from pathlib import Path

import gymnasium

import evogait
from tests.core.lane_rig import record_in_lanes
from worlds.engines import open_lanes, open_simulator

evogait.load_config("biped-keyframes")  # whose keyframes need inverse kinematics
champion = evogait.load_champion("biped-keyframes")
simulator = open_simulator(champion)
open_lanes(simulator, "lanes")
record_in_lanes(simulator, champion.values, simulator.trials([0], 0.1, count=1))
for physics in ("pymunk", "lanes"):
    gymnasium.make("evogait:Biped-v0", physics=physics).reset()
with tempfile.TemporaryDirectory() as folder:
    evogait.replay("luxo", duration=0.1, export=Path(folder, "luxo.mjs"))

"""What several test files share."""

import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent
PROGRAM = [sys.executable, str(ROOT / "main.py")]

QUICK = [
    "task.duration=1",
    "trials.report=3",
    "search.finalists=3",
    "search.final_trials=2",
    "search.stages=[{method: random, population: 12}, {method: ga, population: 12},"
    " {method: cma, population: 8}, {method: anneal, population: 8},"
    " {method: ascent, population: 8}]",
]
"""Settings for a search that takes a moment, and goes through every kind of stage."""

QUICK_FLAGS = [word for setting in QUICK for word in ("--set", setting)]

QUICK_ZOO = ["task.duration=2", "trials.report=1", "search.finalists=2", "search.final_trials=1"]
QUICK_MAP = [
    *QUICK_ZOO,
    "search.stages=[{method: ga, population: 8, generations: 2, trials: 1},"
    " {method: map_elites, x: {measure: duty, cells: 4}, y: {measure: speed, cells: 3},"
    " population: 64, trials: 1, generations: 4}]",
]
QUICK_FRONT = [
    *QUICK_ZOO,
    "search.stages=[{method: nsga2, front: 4, population: 32, trials: 1, generations: 4}]",
]
"""Settings that make `repertoire` and `pareto` take a moment. The map begins with a GA."""

"""What several test files share."""

import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent
PROGRAM = [sys.executable, str(ROOT / "main.py")]

SHORT = ["task.duration=1", "trials.report=3", "search.finalists=3", "search.final_trials=2"]
"""Settings for short trials and small finals."""

QUICK = [
    *SHORT,
    "search.stages=[{method: random, population: 12}, {method: ga, population: 12},"
    " {method: cma, population: 8}, {method: anneal, population: 8},"
    " {method: ascent, population: 8}]",
]
"""Settings for a search that takes a moment, and goes through every kind of stage."""

QUICK_FLAGS = [word for setting in QUICK for word in ("--set", setting)]

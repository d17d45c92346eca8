"""The grounds and commands on which an `agile` creature practises."""

import itertools

import numpy as np

from creatures.body_plans import gait_length, gait_time
from creatures.geometry import body_length
from evolution.learning.guides import REVERSE
from worlds.experiment import Experiment
from worlds.settings import Pushes, Terrain, TimedCommand

# Lengths are in hip heights, times in √(hip height / g), and speeds in their ratio.
_SLOPE = 11.0  # °
_BUMPS, _STEPS = 0.1, 0.12  # their heights
_CAREFUL = 0.8  # the top speed on half of the steps, where it would otherwise seldom walk
_FULL_REVERSE, _FLAT_OUT = -0.5, 6.0  # a speed beyond its range counts as the end of that range
_RUN_UPS = 1.2, 1.3, 1.5, 1.7, 2.0, _FLAT_OUT, _FLAT_OUT, 1.8, 1.4  # speeds, taken in turn
_BETWEEN_JUMPS = 5.0, 7.0


def practice_worlds(experiment: Experiment) -> list[Experiment]:
    """The experiment as each group of copies practises it. Three have its own ground."""
    hip, time = gait_length(experiment.creature), gait_time(experiment.creature)
    task = experiment.task.replace(fitness=experiment.task.fitness.replace(slip=1.0))
    task = task.replace(commands=None, speed=None, speeds=None)
    own = experiment.with_sections(
        task=task, trials=experiment.trials.replace(pushes=Pushes(speed=0))
    )

    def on(terrain: Terrain) -> Experiment:
        return own.with_sections(world=own.world.replace(terrain=terrain))

    def asked(drill: Experiment, back: float, ahead: float) -> Experiment:
        return drill.with_sections(
            task=task.replace(speeds=(back * hip / time, ahead * hip / time))
        )

    steps = on(_steps(hip, max(3 * hip, body_length(experiment.creature))))
    return [
        own,
        on(Terrain(slope=_SLOPE)),
        own.with_sections(task=task.replace(commands=_running_jumps(hip, time))),
        on(Terrain(slope=-_SLOPE)),
        asked(own, _FULL_REVERSE, _FLAT_OUT),
        on(_bumps(hip)),
        asked(steps, REVERSE, _CAREFUL),
        steps,
    ]


def _running_jumps(hip: float, time: float) -> tuple[TimedCommand, ...]:
    """A script of one running jump after another. Random commands seldom ask for that."""
    jumps = np.cumsum(np.random.default_rng(0).uniform(*_BETWEEN_JUMPS, 40)).tolist()
    run_ups = zip([0, *(at + 2 for at in jumps)], itertools.cycle(_RUN_UPS))  # each from mid-air
    return (
        *(TimedCommand(at=at * time, jump=True) for at in jumps),
        *(TimedCommand(at=at * time, speed=speed * hip / time) for at, speed in run_ups),
    )


def _bumps(hip: float) -> Terrain:
    """Rough ground on gentle hills."""
    bumps, hills = max(0.7 * hip, 0.01), max(20 * hip, 0.2)  # m: the least that a terrain takes
    return Terrain(
        roughness=_BUMPS * hip, bump_length=bumps, hill_height=0.5 * hip, hill_length=hills
    )


def _steps(hip: float, start: float) -> Terrain:
    """Low steps and planks at uneven distances, from `start` m for as far as an episode goes."""
    rng = np.random.default_rng(0)
    edges = start + hip * np.cumsum(rng.choice([0.6, 1.2, 2.5, 4.0], 200))
    heights = hip * _STEPS * np.cumsum(np.r_[0, rng.choice([-1, -0.6, 0.6, 1], len(edges))])
    walls = np.column_stack([edges, heights[:-1], edges, heights[1:]])
    return Terrain(points=tuple(map(tuple, walls.reshape(-1, 2).tolist())))

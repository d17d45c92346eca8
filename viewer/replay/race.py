"""Puts several champions in one world, on one course and after one target, so that they can race.

Apart from the choice of the world and the task, nothing here depends on the racers' order.
"""

import logging
from collections.abc import Sequence

import numpy as np

from evolution.champion import Champion
from storage.documents import Document
from storage.errors import InputError
from storage.validation import validate
from worlds.ground.course_layout import lay_out
from worlds.settings import World
from worlds.trials import TrialSet

log = logging.getLogger("evogait")
_RULES_FOR_FALLING = ("feet_only", "legs_may_touch")  # keys of a task


def in_one_world(racers: Sequence[tuple[str, Champion]]) -> list[Champion]:
    """Give every champion the first one's world and task. Each keeps its own rules for falling."""
    host_name, host = racers[0]
    world, entered = _with_one_start(host.world, [each for _, each in racers]), []
    for name, champion in racers:
        task = host.task.replace(**{key: getattr(champion.task, key) for key in _RULES_FOR_FALLING})
        if (champion.world, champion.task) != (world, task):
            log.info("The race changes the world or task of %s, so its figures are new.", name)
            shared = {"world": world.plain(), "task": task.plain()}
            try:
                champion = validate(Champion, Document(champion.plain() | shared))
            except InputError as error:
                raise InputError(f"{name} cannot race with {host_name}: {error}") from None
        entered.append(champion)
    return entered


def _with_one_start(world: World, champions: Sequence[Champion]) -> World:
    """Begin the world's stairs, hurdles or gaps where they would for the longest body."""
    terrain = world.terrain
    starts = {lay_out(terrain, champion.creature).start for champion in champions}
    if len(starts) == 1 or terrain.course is None:
        return world
    course = getattr(terrain, terrain.course).replace(start=max(starts))
    return world.replace(terrain=terrain.replace(**{terrain.course: course}))


def on_one_ground(
    trials: Sequence[TrialSet], sizes: Sequence[float], world: World
) -> list[TrialSet]:
    """Copy the largest racer's ground, target's path, commands and pushes to every trial."""
    if len(trials) == 1:
        return list(trials)

    def precedence(racer: int) -> tuple[float, bytes]:
        return sizes[racer], trials[racer].table.tobytes()  # a tie must not go by their order

    largest = trials[max(range(len(trials)), key=precedence)]
    # A trial moves drawn ground by a share of the body's length, unless its shift is 0.
    shift = 0 if world.terrain.points else largest.table["ground_shift"]
    shared = []
    for trial in trials:
        table = trial.table.copy()
        table["ground_shift"], table["seed"] = shift, largest.table["seed"]
        # Controller rates round a trial's length differently, so a path may be a point longer.
        points = np.minimum(np.arange(trial.paths.shape[1]), largest.paths.shape[1] - 1)
        shared.append(trial._replace(table=table, paths=largest.paths[:, points].copy()))
    return shared


def out_of_its_element(name: str, champion: Champion) -> str | None:
    """Say that a racer is a swimmer on land, or a land creature in water. None if it is neither."""
    swims = champion.creature.habitat == "water"
    if swims == (champion.world.medium == "water"):
        return None
    return f"{name} is {'a swimmer on land' if swims else 'a land creature in water'}"

"""What a replay shows: a champion, a race, or a run's generations one after another."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from evolution.evaluation import typical_trial
from evolution.runs.champion import Champion
from evolution.runs.folder import BEST_GENOMES, HISTORY, read_best_genomes, read_history
from evolution.search.staged import Generation
from numerics.records import Floats
from storage.documents import Document
from storage.schema import validate
from viewer.figure import distinct_colours
from viewer.replay.actor import Actor
from worlds.engines import open_simulator
from worlds.tasks.base import Task

log = logging.getLogger("evogait")
_GLIMPSE = 3.0  # s of each generation
_MILESTONES = 5


@dataclass(frozen=True)
class Figures:
    """Over a champion's reported trials, in the world that is shown."""

    name: str
    task: Task
    speed: float
    fitness: float
    score: float

    def __str__(self) -> str:
        return self.task.figures(self.speed, self.fitness, self.score)


@dataclass(frozen=True)
class Scene:
    actors: list[Actor]
    title: str
    caption: str
    duration: float
    ghosts: bool = False
    """All have one body, all but the first are see-through, and nobody races."""

    @property
    def is_race(self) -> bool:
        return len(self.actors) > 1 and not self.ghosts


class Programme:
    """Scenes by number. The champions are the last; any before it are a run's generations."""

    def __init__(
        self,
        champions: Sequence[tuple[str, Champion]],
        duration: float | None = None,
        run: Path | None = None,
    ) -> None:
        self.champions = [champion for _, champion in champions]
        self.figures: list[Figures] = []
        actors: list[Actor] = []
        colours = distinct_colours([champion.creature for _, champion in champions])
        for name, champion in champions:
            champion = _in_world_of(*champions[0], name, champion)
            simulator = open_simulator(champion)
            trial, results = typical_trial(simulator, champion, duration)
            speed, score = float(np.median(results.speed)), float(np.median(results.score))
            self.figures.append(Figures(name, champion.task, speed, results.fitness[0], score))
            if actors:  # the same stretch of ground, and the same target
                table = trial.table.copy()
                table["ground_shift"] = actors[0].trial.table["ground_shift"]
                trial = trial._replace(table=table, paths=_same_path(actors[0], trial.paths))
            actors.append(Actor(name, colours[len(actors)], simulator, champion.values, trial))
        first = actors[0]
        title, caption = first.name, str(self.figures[0])
        if len(actors) > 1:
            title, caption = "Race", f"{len(actors)} champions in the world of {first.name}"
        self._finale = Scene(actors, title, caption, first.trial.duration)
        self.history: list[Generation] = []
        self._genomes: dict[int, Floats] = {}
        if run and (run / HISTORY).exists() and (run / BEST_GENOMES).exists():
            self._genomes = read_best_genomes(run, len(first.genome))
            self.history = [row for row in read_history(run) if row.generation in self._genomes]

    @classmethod
    def of(cls, scene: Scene) -> "Programme":
        """One scene that is no champion's, and so has no figures."""
        programme = cls.__new__(cls)
        programme._finale, programme.figures, programme.history = scene, [], []
        programme.champions = []
        return programme

    @property
    def last(self) -> int:
        return len(self.history)

    def scene(self, number: int) -> Scene:
        if number == self.last:
            return self._finale
        row, model = self.history[number], self._finale.actors[0]
        genome, task = self._genomes[row.generation], model.experiment.task
        actor = Actor(model.name, model.colour, model.simulator, genome, model.trial, model.figure)
        figures = task.figures(row.best_speed, row.best_fitness, row.best_score)
        title = f"Generation {row.generation} of {self.history[-1].generation}"
        return Scene([actor], title, f"in training: {figures}", model.trial.duration)

    def tour(self) -> dict[int, float]:
        """The scenes that show how the gait emerged, and the seconds for each.

        They are the first generation to reach each of a few even steps in fitness.
        """
        stops = []
        if self.history:
            best = np.maximum.accumulate([row.best_fitness for row in self.history])
            levels = np.linspace(best[0], best[-1], _MILESTONES, endpoint=False)
            stops = np.unique(np.searchsorted(best, levels)).tolist()
        whole = self._finale.duration
        return dict.fromkeys(stops, min(_GLIMPSE, whole)) | {self.last: whole}


def _same_path(first: Actor, own: Floats) -> Floats:
    """Controller rates round a trial's length differently, so a path may be a point longer."""
    path = first.trial.paths
    return path[:, np.minimum(np.arange(own.shape[1]), path.shape[1] - 1)] if path.size else own


def _in_world_of(host_name: str, host: Champion, name: str, guest: Champion) -> Champion:
    if (guest.world, guest.task) == (host.world, host.task):
        return guest
    log.info("%s takes the world and task of %s, so its figures are new.", name, host_name)
    shared = {"world": host.world.plain(), "task": host.task.plain()}
    return validate(Champion, Document(guest.plain() | shared))

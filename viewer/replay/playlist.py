"""Decides what a replay shows: a champion, a race, or a run's generations one after another."""

import functools
import itertools
import logging
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from evolution.analysis.measuring import measure_gait
from evolution.champion import Champion
from evolution.evaluation import report_trials, typical_trial
from evolution.runs.reading import read_best_genomes, read_history, read_report
from evolution.runs.zoo import ZooMember
from evolution.search.staged import Generation
from numerics.records import Floats
from storage.run_layout import BEST_GENOMES, HISTORY
from viewer.clip import Clip
from viewer.figure import distinct_colours
from viewer.replay import race
from viewer.verdict import Verdict, read_verdict
from worlds.engines import open_simulator
from worlds.results import Results
from worlds.simulator import Simulator
from worlds.tasks.task import Task

log = logging.getLogger("evogait")
_TOUR_SECONDS = 3.0  # of each generation
_MILESTONES = 5
_LONGEST_CHANGE = 120  # characters


@dataclass(frozen=True)
class ReportedFigures:
    """Holds a champion's results over its reported trials, in the world that is shown."""

    name: str
    task: Task
    speed: float
    fitness: float
    score: float
    falls: int
    trials: int

    @classmethod
    def of(cls, name: str, results: Results) -> "ReportedFigures":
        """Sum up one genome's trials, by their median speed and score."""
        speed, score = float(np.median(results.speed)), float(np.median(results.score))
        fell, task = results.tallies["fell"], results.experiment.task
        return cls(name, task, speed, results.fitness[0], score, int(fell.sum()), fell.size)

    def __str__(self) -> str:
        return self.task.figures(self.speed, self.fitness, self.score)


@dataclass(frozen=True)
class ReplayScene:
    """Holds the clips that are shown together, with their title and caption."""

    clips: list[Clip]
    title: str
    caption: str
    duration: float
    ghosts: bool = False
    """All have one body, all but the first are see-through, and nobody races."""
    changes: str = ""
    """The settings that differ from the champions' files, as they were given to --set."""

    @property
    def is_race(self) -> bool:
        return len(self.clips) > 1 and not self.ghosts

    @property
    def has_footfalls(self) -> bool:
        return any(clip.has_footfalls for clip in self.clips)

    def with_changes(self, caption: str) -> str:
        """Add the changed settings to a caption, if there are any."""
        return f"{caption}; with {self.changes}" if self.changes else caption


class Playlist:
    """Makes the scenes of a replay, by number.

    The champions are scene `last`, and any before it are the generations of the `run`. The members
    of its zoo come after the last. `settings` are the changes that the champions were read with.
    A ready-made `scene`, such as the editor's drop, takes the place of champions.
    """

    def __init__(
        self,
        champions: Sequence[tuple[str, Champion]],
        duration: float | None = None,
        run: Path | None = None,
        zoo: Sequence[ZooMember] = (),
        settings: Sequence[str] = (),
        scene: ReplayScene | None = None,
    ) -> None:
        self.zoo, self.settings, self._duration, self._run = zoo, settings, duration, run
        self.champions = [champion for _, champion in champions]
        scene, self.figures = (scene, []) if scene else _record_champions(champions, duration)
        changes = ", ".join(textwrap.shorten(each, _LONGEST_CHANGE) for each in settings)
        self._final_scene = replace(scene, changes=changes)
        self.history = self._read_history(run) if run and (run / HISTORY).exists() else []

    def _read_history(self, run: Path) -> list[Generation]:
        """Read each generation's best genome, and return the rows of the history that have one."""
        self._genomes: dict[int, Floats] = {}
        if (run / BEST_GENOMES).exists():
            self._genomes = read_best_genomes(run, len(self.champions[0].genome))
        return [row for row in read_history(run) if row.generation in self._genomes]

    @property
    def last(self) -> int:
        """Return the number of the champions' scene."""
        return len(self.history)

    @functools.cached_property
    def verdict(self) -> Verdict | None:
        """Read the audit's verdict on the run's champion. It does not hold for changed settings."""
        if self._run is None or self.settings:
            return None
        return read_verdict(read_report(self._run).get("audit"))

    def scene(self, number: int) -> ReplayScene:
        """Return the scene of this number: a generation's, the champions' or a zoo member's."""
        if number == self.last:
            return self._final_scene
        if number < self.last:
            scene = self._earlier_scene(number)
        else:
            member = self.zoo[number - self.last - 1]
            scene, _ = _record_champions([(member.name, member.champion)], self._duration)
        return replace(scene, changes=self._final_scene.changes)

    def _earlier_scene(self, number: int) -> ReplayScene:
        """Run the best genome of a generation on the champion's trial."""
        row, model = self.history[number], self._final_scene.clips[0]
        genome, task = self._genomes[row.generation], model.experiment.task
        clip = Clip(model.name, model.colour, model.simulator, genome, model.trial, model.figure)
        figures = task.figures(row.best_speed, row.best_fitness, row.best_score)
        title = f"Generation {row.generation} of {self.history[-1].generation}"
        return ReplayScene([clip], title, f"in training: {figures}", model.trial.duration)

    def measured_scene(self, number: int) -> ReplayScene:
        """Return a generation's scene, with figures from the champion's reported trials.

        Unlike the figures from training, those compare with the champion's.
        """
        scene = self.scene(number)
        clip = scene.clips[0]
        trials = report_trials(clip.simulator, self.champions[0].seed)
        results = clip.simulator.run(clip.genome[None], trials)
        return replace(scene, caption=str(ReportedFigures.of(clip.name, results)))

    def in_training(self, number: int) -> tuple[int, float]:
        """Return the generation of a scene before the last, and its fitness in the search."""
        return self.history[number].generation, self.history[number].best_fitness

    def row_of(self, number: int) -> int:
        """Return a scene's row in the history. The last scene and later ones are past its end."""
        return number

    def scene_at(self, row: int) -> int:
        """Return the number of the scene for a row of the history."""
        return min(row, self.last)

    def tour(self) -> dict[int, float]:
        """Choose the scenes that show how the gait emerged, and the seconds for each."""
        whole = self._final_scene.duration
        earlier = dict.fromkeys(milestones(self.history), min(_TOUR_SECONDS, whole))
        return earlier | {self.last: whole}


def _record_champions(
    champions: Sequence[tuple[str, Champion]], duration: float | None
) -> tuple[ReplayScene, list[ReportedFigures]]:
    """Measure each champion, and make one scene of their typical trials. Several of them race."""
    names, racers = [name for name, _ in champions], race.in_one_world(champions)
    simulators = list(map(open_simulator, racers))
    typical = [typical_trial(*pair, duration) for pair in zip(simulators, racers, strict=True)]
    sizes = [simulator.size for simulator in simulators]
    trials = race.on_one_ground([trial for trial, _ in typical], sizes, racers[0].world)
    colours, clips, figures = distinct_colours([racer.creature for racer in racers]), [], []
    for index, (name, racer, simulator) in enumerate(zip(names, racers, simulators, strict=True)):
        clip = Clip(name, colours[index], simulator, racer.values, trials[index])
        if trials[index] is not typical[index][0] or duration:  # not the trial that names the gait
            clip.name_gait = functools.partial(_typical_gait_name, simulator, racer)
        clips.append(clip)
        figures.append(ReportedFigures.of(name, typical[index][1]))
    title, caption = names[0], str(figures[0])
    if len(clips) > 1:
        title, caption = "Race", f"{len(clips)} champions in the world of {names[0]}"
        for misplaced in filter(None, map(race.out_of_its_element, names, racers)):
            log.warning("%s.", misplaced)
            caption += f"; {misplaced}"
    return ReplayScene(clips, title, caption, trials[0].duration), figures


def _typical_gait_name(simulator: Simulator, champion: Champion) -> str:
    """Name a champion's gait as `evaluate` does: from the whole of its typical trial."""
    trial, _ = typical_trial(simulator, champion)
    trace, _tally = simulator.record(champion.values, trial)
    return measure_gait(champion, trace).name


def milestones(history: Sequence[Generation]) -> list[int]:
    """Pick the first row, and the best of each of a few stretches that together cover the run.

    Early stretches are shorter, since more changes in them. Fitnesses compare only within a stage,
    so each stretch is judged on its last one.
    """
    if not history:
        return []
    shares = np.linspace(0, 1, _MILESTONES) ** 2
    ends = np.unique(np.ceil(shares * (len(history) - 1)).astype(int)).tolist()
    rows = [0]
    for before, last in itertools.pairwise(ends):
        alike = (n for n in range(before + 1, last + 1) if history[n].stage == history[last].stage)
        rows.append(max(alike, key=lambda n: history[n].best_fitness))
    return rows

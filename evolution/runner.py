"""Running a search against the clock, keeping its folder up to date, and crowning its champion."""

import contextlib
import math
import signal
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from evolution.champion import Champion, Selection, this_platform
from evolution.config import Config
from evolution.evaluation import Evaluation, evaluate, report_trials
from evolution.finals import finals_steps
from evolution.gaits import Gait
from evolution.run_folder import RunFolder
from evolution.search import Generation, SearchState, StagedSearch
from evolution.workers import Stopped, Workers, function_name
from storage.records import Floats
from storage.versions import CURRENT
from worlds.experiment import Experiment
from worlds.results import Results
from worlds.simulator import Simulator

CHECKPOINT_SECONDS = 2.0
_PROVISIONAL_TRIALS = 3
_PROVISIONAL_DURATION = 10.0  # s at most, so that stopping is quick


@dataclass(frozen=True)
class Progress:
    """Given to a `progress` function after each generation, and as the finals and audit begin."""

    activity: str
    """The stage's method, "finals" or "audit"."""
    generation: Generation | None
    """The row that was just added to the history, if any."""
    fraction: float
    """How much of the search is over, 0 to 1."""
    trials_per_second: float
    genomes: Floats
    """The latest generation, best first."""


@dataclass(frozen=True)
class Run:
    """A finished run."""

    champion: Champion
    other_gaits: tuple[Champion, ...]
    """Champions that move in clearly different ways, best first."""
    audit: Evaluation | None
    """The champion's closing audit, unless it was skipped."""
    folder: Path | None
    generations: int
    trials: int
    steps: int
    blew_up: int
    """Trials whose simulation blew up. They got the worst fitness."""
    seconds: float
    """Spent on the stages and the finals."""


class Interrupted(KeyboardInterrupt):
    """Ctrl-C or SIGTERM stopped a run. Its folder, if it has one, is ready to resume."""

    def __init__(self, folder: Path | None, champion: Champion | None) -> None:
        super().__init__()
        self.folder, self.champion = folder, champion


class Runner:
    def __init__(
        self,
        state: SearchState,
        workers: Workers,
        folder: RunFolder | None,
        progress: Callable[[Progress], None] | None = None,
    ) -> None:
        self._state, self._workers, self._folder = state, workers, folder
        self._search = StagedSearch(state, workers)
        self._progress = progress
        self._champions: tuple[Champion, ...] = ()
        self._clock = self._saved_at = time.monotonic()

    def run(self, audit: bool = True) -> Run:
        # With more threads, BLAS would round by their number and take cores from the trials.
        with threadpool_limits(1, "blas"), _stopping_on_signals(self._workers):
            try:
                return self._run(audit)
            except Stopped:
                self._workers.stop_requested = False
                best = self._save_unfinished() if not self._champions else self._champions[0]
                raise Interrupted(self._folder.path if self._folder else None, best) from None

    def _run(self, audit: bool) -> Run:
        state, schedule = self._state, self._state.schedule
        if not schedule.finished:
            self._report("unfinished")
        self._checkpoint()
        while not schedule.finished:
            if schedule.stage_is_over(self._finals_seconds()) or not self._generation():
                self._search.end_stage()
            if self._folder and self._clock - self._saved_at > CHECKPOINT_SECONDS:
                self._save_unfinished()
        self._checkpoint()
        self._tell("finals")
        config = state.counted_config()
        winners = self._search.finals()
        champions = [self._crown(config, w.genome, w.score, w.duration) for w in winners]
        self._tick()
        if self._folder:
            self._folder.write_population(state.memory["population"], state.memory["fitness"])
            self._folder.write_champions(champions)
            self._folder.write_config(config)
        self._champions = tuple(champions)
        self._report("finished")
        verdict = None
        if audit:
            self._tell("audit")
            verdict = evaluate(self._workers, champions[0], audit=True)
            self._report("finished", audit=verdict.as_json())
        path = self._folder.path if self._folder else None
        totals: dict[str, Any] = state.totals
        return Run(champions[0], self._champions[1:], verdict, path, schedule.generation, **totals)

    def _generation(self) -> bool:
        """False if time ran out before it was done. The first generation always finishes."""
        schedule, workers = self._state.schedule, self._workers
        if schedule.generation:
            workers.deadline = (
                self._clock + schedule.search_time(self._finals_seconds()) - schedule.elapsed
            )
        try:
            generation = self._search.step()
        except Stopped:
            if workers.stop_requested:
                raise
            return False
        finally:
            workers.deadline = math.inf
            self._tick()
        if self._folder:
            self._folder.add_generation(generation, self._state.memory["population"][0])
        self._tell(generation.method, generation)
        return True

    def _tick(self) -> None:
        before, self._clock = self._clock, time.monotonic()
        self._state.schedule.elapsed += self._clock - before
        self._state.totals["seconds"] += self._clock - before

    def _finals_seconds(self) -> float:
        config, totals = self._state.config, self._state.totals
        return finals_steps(config, config.search) * totals["seconds"] / max(totals["steps"], 1)

    def _tell(self, activity: str, generation: Generation | None = None) -> None:
        state = self._state
        if self._progress:
            pace = state.totals["trials"] / max(state.totals["seconds"], 1e-9)
            genomes = state.memory["population"]
            self._progress(Progress(activity, generation, state.schedule.fraction(), pace, genomes))

    def _checkpoint(self) -> None:
        if self._folder:
            self._folder.checkpoint(self._state)
        self._saved_at = time.monotonic()

    def _report(self, status: str, **more: Any) -> None:
        if self._folder:
            custom = self._workers.fitness and function_name(self._workers.fitness)
            counts = {"generations": self._state.schedule.generation, **self._state.totals}
            self._folder.write_report({"status": status, "custom_fitness": custom} | counts | more)

    def _save_unfinished(self) -> Champion | None:
        """Checkpoint, and keep the best so far as a champion, scored on a few short trials."""
        self._report("unfinished")
        self._checkpoint()
        memory, config = self._state.memory, self._state.counted_config()
        if "population" not in memory:
            return None
        duration = config.task.duration
        brief = config.replace(
            task=config.task.replace(duration=min(duration, _PROVISIONAL_DURATION)),
            trials=config.trials.replace(report=min(config.trials.report, _PROVISIONAL_TRIALS)),
        )
        best = self._crown(brief, memory["population"][0], float(memory["best_score"]), duration)
        best = best.replace(search=None)
        if self._folder:
            self._folder.write_champions([best])
        return best

    def _crown(self, config: Config, genome: Floats, score: float, duration: float) -> Champion:
        trials = report_trials(Simulator(config), config.search.seed)
        results = Results(config, self._workers.tallies(genome[None], trials), trials.duration)
        custom = self._workers.fitness and function_name(self._workers.fitness)
        champion = crown(
            config, config.search.seed, genome, results, Selection(score=score, duration=duration)
        )
        return champion.replace(search=config.search, custom_fitness=custom)


def crown(
    experiment: Experiment, seed: int, genome: Floats, report: Results, selection: Selection
) -> Champion:
    """`report` holds the genome's results on `report_trials`."""
    return Champion(
        **{name: getattr(experiment, name) for name in Experiment.model_fields},
        format=CURRENT["champion"],
        speed=float(np.median(report.speed)),
        fitness=float(report.fitness[0]),
        score=float(np.median(report.score)),
        seed=seed,
        gait=Gait.of(report.tallies[0]).describe(experiment.creature),
        genome=tuple(genome.tolist()),
        selection=selection,
        platform=this_platform(),
    )


@contextlib.contextmanager
def _stopping_on_signals(workers: Workers) -> Iterator[None]:
    """Ctrl-C and SIGTERM ask the workers to stop, so that no file or state is left half changed."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return

    def request_stop(*_: object) -> None:
        workers.stop_requested = True

    usual = {
        number: signal.signal(number, request_stop) for number in (signal.SIGINT, signal.SIGTERM)
    }
    try:
        yield
    finally:
        for number, handler in usual.items():
            signal.signal(number, handler or signal.SIG_DFL)

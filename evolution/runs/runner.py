"""Running a search against the clock, keeping its folder up to date, and crowning its champion."""

import contextlib
import logging
import math
import signal
import threading
import time
from collections.abc import Callable, Iterator
from typing import Any

from threadpoolctl import threadpool_limits

from evolution.champion import Champion
from evolution.evaluation import Evaluation, evaluate, report_trials
from evolution.lineage import MOST_INDIVIDUALS
from evolution.runs.checkpoint import Checkpoint
from evolution.runs.crowning import Elites, audited, champions_of, with_provenance, zoo_of
from evolution.runs.folder import Extension, RunFolder
from evolution.runs.outcomes import Interrupted, Progress, Run
from evolution.runs.reading import read_history
from evolution.runs.zoo import ZooMember
from evolution.search.finals_budget import FinalsBudget
from evolution.search.provisional import best_so_far
from evolution.search.rounds import fills_a_zoo
from evolution.search.staged import Generation, StagedSearch
from evolution.workers.journal import Journal
from evolution.workers.raw_results import function_name
from evolution.workers.threads import Stopped, Workers
from storage.errors import InputError
from storage.run_layout import LINEAGE

log = logging.getLogger("evogait")

CHECKPOINT_SECONDS = 2.0
_PROVISIONAL_SECONDS = 10.0  # between champions of an unfinished run
_STOPPING_SECONDS = 2.0  # after which a second signal stops the run at its last checkpoint
_SAVING_SHARE = 0.1  # of the time, at most: a huge state is saved less often


class Runner:
    """Takes a run from a checkpoint through its stages, finals and audit, saving as it goes."""

    def __init__(
        self,
        start: Checkpoint,
        workers: Workers,
        folder: RunFolder | None,
        progress: Callable[[Progress], None] | None = None,
    ) -> None:
        """Get ready to go on from `start`. With no `folder`, nothing is saved."""
        self._now, self._state, self._workers, self._folder = start, start.state, workers, folder
        self._search = StagedSearch(start.state, workers)
        self._progress = progress
        self._history: list[Generation] = []
        self._champions: tuple[Champion, ...] = ()
        self._zoo: tuple[ZooMember, ...] | None = ()  # None if it has to be made again
        self._was_finished = bool(folder and folder.is_finished)
        self._clock = self._save_at = self._crown_at = time.monotonic()
        self._budget = FinalsBudget(start.state, workers)
        start.custom_fitness = workers.fitness and function_name(workers.fitness)
        if folder:
            workers.keep_journal(Journal(start.notes, self._save_if_due))

    def run(self, audit: bool = True, extension: Extension | None = None) -> Run:
        """Finish the run, and return its results. Raises `Interrupted` if it is stopped."""
        path = self._folder.path if self._folder else None
        # With more threads, BLAS would round by their number and take cores from the trials.
        with threadpool_limits(1, "blas"), _stopping_on_signals(self._workers):
            try:
                if extension:
                    self._extend(extension)
                elif self._was_finished:
                    self._read_results()
                self._stages()
                self._await_pymunk()
                is_complete = self._champions and self._zoo is not None
                falls = self._count_falls() if is_complete else self._finals()
                verdict = self._audit() if audit else None
            except Stopped:
                self._checkpoint()
                raise Interrupted(path, self._keep_best()) from None
        return Run(
            champion=self._champions[0],
            other_gaits=self._champions[1:],
            audit=verdict,
            folder=path,
            history=self._whole_history(),
            falls=falls,
            zoo=self._zoo or (),
            **self._totals(),
        )

    def _totals(self) -> dict[str, Any]:
        """The generations, trials, steps, blow-ups and seconds so far, by name."""
        state = self._state
        counts = {"generations": state.schedule.generation, **state.cost._asdict()}
        return counts | {"seconds": state.seconds}

    def _await_pymunk(self) -> None:
        """Wait for pymunk's loop to be compiled, and do not count that as the run's time."""
        self._tick()
        self._workers.await_pymunk()
        self._clock = time.monotonic()

    def _count_falls(self) -> tuple[int, ...]:
        """In how many of its reported trials each champion falls, which its file does not say."""
        falls = []
        for champion in self._champions:
            workers = self._workers.for_body(champion)
            trials = report_trials(workers.simulator, champion.seed)
            falls.append(int(workers.tallies(champion.values[None], trials)["fell"].sum()))
        return tuple(falls)

    def _whole_history(self) -> tuple[Generation, ...]:
        """Every generation of the run.

        The folder knows the generations before a resume, unless its log is damaged.
        """
        if self._folder:
            with contextlib.suppress(InputError):
                return tuple(read_history(self._folder.path))
        return tuple(self._history)

    def _read_results(self) -> None:
        """Take up the results that a finished run has stored, as far as they can be read."""
        assert self._folder
        self._champions = self._folder.results.read_champions()
        if fills_a_zoo(self._state.counted_config().search):
            self._zoo = self._folder.results.read_zoo()

    def _extend(self, extension: Extension) -> None:
        """Plan the further generations. A finished run's results go into generation-N/.

        The folder notes the extension until a checkpoint holds it, and each step may be repeated.
        """
        folder, schedule = self._folder, self._state.schedule
        if folder and self._was_finished:
            self._stages()  # there is work only if the run has lost its checkpoints
            folder.results.copy_to(f"generation-{schedule.generation}")
            self._was_finished = False
            self._report("unfinished")
        if folder and schedule.finished:
            folder.results.remove()
        self._state.extend(extension.generations, extension.time)
        self._checkpoint()
        if folder:
            folder.note_extension(None)

    def _stages(self) -> None:
        """Run generations until every stage is over, and save a checkpoint now and then."""
        schedule = self._state.schedule
        self._checkpoint()
        while not schedule.finished:
            reserve = self._budget.seconds(self._clock)
            if schedule.stage_is_over(reserve) or not self._generation():
                self._search.end_stage()
                if schedule.finished:  # settled before the checkpoint, so that a resume agrees
                    schedule.finals = self._budget.size()
                self._save_at = 0.0  # a save is due at once
            self._now.notes.clear()  # the journal serves only the generation under way
            self._save_if_due()

    def _warn_of_skipped_stages(self) -> None:
        """Warn of the stages for which a timed search had no time left."""
        schedule, stages = self._state.schedule, self._state.config.search.stages
        counts = zip(stages, schedule.done, schedule.caps, strict=True)
        skipped = [
            f"{number} ({stage.method})"
            for number, (stage, done, cap) in enumerate(counts, 1)
            if not done and cap != 0
        ]
        if skipped and schedule.time:
            log.warning(
                "There was no generation of stage %s: the stages had %.3g of the %g s. The rest"
                " was kept for the finals, which may not need it all. Give more time%s.",
                " or ".join(skipped),
                schedule.search_time(self._budget.seconds(self._clock)),
                schedule.time,
                "" if self._search.encoding else ", or lower trials.report and search.gaits",
            )

    def _finals(self) -> tuple[int, ...]:
        """Run the finals and store their results. Returns each champion's reported falls."""
        self._warn_of_skipped_stages()
        self._tell("finals")
        config, found, folder = self._state.counted_config(), self._state.found, self._folder
        winners = self._search.finals()
        champions = champions_of(winners, config.search, self._workers)
        zoo = zoo_of(winners, config.search, self._workers)
        if winners.zoo == []:
            log.warning("The zoo is empty: every gait fell, faded or got nowhere in its finals.")
        self._tick()
        self._checkpoint()
        only_the_zoo = bool(self._champions)  # of a finished run, which had to be made again
        if folder:
            if winners.zoo is not None:
                zoo = folder.results.write_zoo(zoo)
            if len(found.population):
                folder.write_population(found.population, found.fitness)
            if not only_the_zoo:
                folder.results.write_champions(champions)
            folder.write_config(config)
        self._report("finished")
        self._champions, self._zoo = self._champions or champions, zoo
        if only_the_zoo:
            return self._count_falls()
        return tuple(int(each.results.tallies["fell"].sum()) for each in winners.champions)

    def _audit(self) -> Evaluation:
        """Audit the champion and any zoo of bodies, and store the verdicts."""
        self._tell("audit")
        champion = self._champions[0]
        verdict = evaluate(self._workers.for_body(champion), champion, audit=True)
        if self._elites() and (before := self._zoo):
            self._zoo = audited(self._workers, before, verdict)
            if self._folder and self._zoo != before:
                self._folder.results.write_zoo_table(self._zoo)
        self._report("finished", audit=verdict.as_json())
        return verdict

    def _generation(self) -> bool:
        """Run one generation and log it. Returns False if time ran out before it was done.

        The first generation always finishes.
        """
        schedule, workers = self._state.schedule, self._workers
        left = math.inf  # s
        if schedule.generation:
            left = schedule.search_time(self._budget.seconds(self._clock)) - schedule.elapsed
        try:
            with workers.until(self._clock + left):
                generation, result = self._search.step()
        except Stopped:
            if workers.stop_requested:
                raise
            return False
        finally:
            self._tick()
        if self._folder:
            self._folder.add_generation(generation, result)
            if (births := result.births) and births[-1].id >= MOST_INDIVIDUALS:
                log.info("%s ends here, with %s individuals.", LINEAGE, f"{births[-1].id:,}")
        self._history.append(generation)
        self._tell(generation.method, generation)
        return True

    def _tick(self) -> None:
        """Add the time since the last call to the schedule and the totals."""
        before, self._clock = self._clock, time.monotonic()
        self._state.schedule.elapsed += self._clock - before
        self._state.seconds += self._clock - before

    def _tell(self, activity: str, generation: Generation | None = None) -> None:
        """Call the `progress` function, if there is one."""
        state = self._state
        if self._progress:
            pace = state.cost.trials / max(state.seconds, 1e-9)
            ranked = state.found.population, state.found.fitness, self._elites()
            self._progress(Progress(activity, generation, state.schedule.fraction(), pace, *ranked))

    def _elites(self) -> Elites | tuple[()]:
        """The best body of each kind so far. Empty until a generation of bodies has run."""
        encoding, elites = self._search.encoding, self._state.found.bodies.elites
        if not encoding or not elites:
            return ()
        return Elites(encoding, self._state.config.search.seed, tuple(elites))

    def _save_if_due(self) -> None:
        """Save a checkpoint, and the best genome so far, if it is time for either.

        It is also called within a generation or the finals, which change no state until they end.
        """
        self._tick()
        crowning = self._clock >= self._crown_at and self._workers.pymunk_ready
        # An evolved body's ancestors must be on the disk before it is.
        if self._folder and (self._clock >= self._save_at or (crowning and self._elites())):
            self._checkpoint()
        if self._folder and crowning and not self._was_finished and self._keep_best():
            self._crown_at = self._clock + _PROVISIONAL_SECONDS

    def _checkpoint(self) -> None:
        """Save the state, and set the time at which to save it next."""
        began = time.monotonic()
        if not self._champions and not self._was_finished:
            self._report("unfinished")
        if self._folder:
            self._folder.checkpoint(self._now)
        self._save_at = began + max(CHECKPOINT_SECONDS, (time.monotonic() - began) / _SAVING_SHARE)

    def _report(self, status: str, **more: Any) -> None:
        """Write run.json with this status, the totals so far and `more`."""
        if self._folder:
            heading = {"status": status, "custom_fitness": self._now.custom_fitness}
            heading["physics"] = self._workers.physics
            self._folder.write_report(heading | self._totals() | more)

    def _keep_best(self) -> Champion | None:
        """Return the champion, or else save the best so far as champion.json. None if neither."""
        if self._champions:
            return self._champions[0]
        workers, state = self._workers, self._state
        if not state.schedule.generation or self._was_finished or not workers.pymunk_ready:
            return None
        if elites := self._elites():
            leader = elites[0]
            candidates, workers = leader.values[None], workers.for_body(leader)
        else:
            candidates = self._search.front_runners()
        best = best_so_far(candidates, state.config.search.seed, workers)
        best = with_provenance(best, self._workers)
        if self._folder:
            self._folder.results.write_champions([best])
        return best


@contextlib.contextmanager
def _stopping_on_signals(workers: Workers) -> Iterator[None]:
    """Within this, Ctrl-C and SIGTERM ask the workers to stop, so nothing is left half changed."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return

    patient_until = math.inf

    def request_stop(*_: object) -> None:
        """Ask the workers to stop. A second signal some seconds later interrupts at once."""
        nonlocal patient_until
        if time.monotonic() > patient_until:  # asked again: a fitness function may be stuck
            raise KeyboardInterrupt
        patient_until = min(patient_until, time.monotonic() + _STOPPING_SECONDS)
        workers.stop_requested = True

    usual = {
        number: signal.signal(number, request_stop) for number in (signal.SIGINT, signal.SIGTERM)
    }
    try:
        yield
    finally:
        for number, handler in usual.items():
            signal.signal(number, handler or signal.SIG_DFL)

"""Writes a run's folder, one process at a time, so that a crash at any moment leaves it whole."""

import contextlib
import logging
from pathlib import Path
from typing import Annotated, Any, Self

import filelock
import numpy as np
from pydantic import Field

from evolution.config import Config
from evolution.lineage import Individual
from evolution.optimisers.stages import GenerationResult
from evolution.platforms import platform_differences
from evolution.runs.checkpoint import Checkpoint, Damaged, read_checkpoint, write_checkpoint
from evolution.runs.input_files import read_config
from evolution.runs.logs import Log
from evolution.runs.new_folders import require_unused
from evolution.runs.reading import SCORE_COLUMNS, genome_columns, read_report, require_run
from evolution.runs.result_files import ResultFiles
from evolution.runs.unrecorded import presume_own_files
from evolution.search.staged import Generation
from evolution.search.state import SearchState
from numerics.records import Floats
from storage import limits
from storage.documents import read_document
from storage.errors import InputError
from storage.manifest import Manifest, set_damaged_aside
from storage.run_layout import (
    BEST_GENOMES,
    BODIES,
    CHECKPOINTS,
    CONFIG,
    EXTENSION,
    HISTORY,
    LINEAGE,
    LOCK,
    POPULATION,
    REPORT,
    ZOO,
)
from storage.schema import Integer, Number, Section
from storage.tables import table_text
from storage.validation import validate
from storage.versions import CURRENT
from storage.writing import (
    WriteError,
    is_partial,
    json_text,
    move,
    naming_write_errors,
    sync_folder,
)

log = logging.getLogger("evogait")


class Extension(Section):
    """How much longer a run is to go on."""

    format: Annotated[Integer, Field(ge=1, le=CURRENT["run"])] = CURRENT["run"]
    generations: Annotated[Integer, Field(ge=1)] | None = None
    time: Annotated[Number, Field(gt=0)] | None = None  # s

    def __str__(self) -> str:
        bounds = [f"{self.generations:,} generations"] if self.generations else []
        return " or ".join(bounds + ([f"{self.time:g} s"] if self.time else []))


class RunFolder:
    """Writes a run's files, and holds the folder's lock until its `with` block ends.

    A system with locks frees a dead process's. All but the checkpoints are written through a
    `Manifest`, so no file that the user has made or changed is lost.
    """

    def __init__(self, path: Path) -> None:
        """Lock the folder. Raises `InputError` if another process holds its lock."""
        self.path = path
        self._lock = filelock.FileLock(path / LOCK, blocking=False, thread_local=False)
        self._logs: dict[str, Log] = {}
        self._damaged: list[Path] = []  # checkpoints
        with naming_write_errors(path):
            try:
                self._lock.acquire()
            except filelock.Timeout:
                raise InputError(
                    "another evogait process is writing this run. If none is, a crash on a file"
                    f" system without locks has left {path / LOCK} behind; delete that file",
                    file=path,
                ) from None
        self._manifest = Manifest(path)
        self.results = ResultFiles(self._manifest)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._lock.release()

    @classmethod
    def create(cls, path: Path, config: Config) -> Self:
        """Start a run's folder, which must be new or empty, and write its config there."""
        require_unused(path)
        with naming_write_errors(path):
            path.mkdir(parents=True, exist_ok=True)
        for parent in path.absolute().parents:  # any of them may be as new as the run
            sync_folder(parent)
        with contextlib.ExitStack() as on_failure:
            on_failure.push(folder := cls(path))
            require_unused(path)  # another process may have been quicker
            folder._open_logs(config)
            folder._manifest.write(HISTORY, b"")  # it tells a run from any folder with a config
            folder.write_config(config)
            on_failure.pop_all()
        return folder

    @classmethod
    def reopen(cls, path: Path) -> Self:
        """Lock an existing run's folder. Raises `InputError` if it is no run, or is in use."""
        require_run(path)
        return cls(path)

    def last_good_checkpoint(self) -> Checkpoint:
        """Get ready to resume, and return the newest whole checkpoint, or else the run's beginning.

        It rewinds the logs to there, and warns of edits and of another platform. No file changes.
        """
        checkpoint = self._newest_checkpoint() or self._beginning()
        config = checkpoint.state.config
        same_settings = _same_settings(self._manifest.path_of(CONFIG), config)
        if self._manifest.is_blank:
            presume_own_files(self._manifest, config, same_settings)
        self.results.say_what_is_the_users()
        self._open_logs(config)
        self._rewind_logs(checkpoint.state)
        if differences := platform_differences(checkpoint.platform):
            log.warning(
                "This run began elsewhere (%s), so no one platform can repeat it bit for bit.",
                "; ".join(differences),
            )
        if not same_settings:
            log.warning(
                "%s has been changed, and a run keeps the settings that it began with. To change"
                " them, evolve a new run with --start.",
                self.path / CONFIG,
            )
        return checkpoint

    def _newest_checkpoint(self) -> Checkpoint | None:
        """The newest checkpoint that is whole, or None. Each damaged one gets a warning."""
        for path in (self.path / name for name in CHECKPOINTS):
            try:
                return read_checkpoint(path)
            except Damaged as error:
                if path.exists():
                    log.warning("%s is damaged (%s); going back to an earlier state.", path, error)
                    self._damaged.append(path)
        return None

    def _beginning(self) -> Checkpoint:
        """A checkpoint from before the first generation, made from the run's config."""
        report = read_report(self.path)
        if report.get("generations"):
            log.warning("No checkpoint is left, so the run is made again from its beginning.")
        state = SearchState.new(read_config(self._manifest.path_of(CONFIG)))
        return Checkpoint(state, report.get("custom_fitness"))

    def _open_logs(self, config: Config) -> None:
        """Set up the run's four logs, each with its columns."""
        size = config.controller.build(config.creature).genes.size
        columns = {
            HISTORY: Generation._fields,
            BEST_GENOMES: ("generation", *genome_columns(size)),
            LINEAGE: Individual._fields,
            BODIES: ("id", *SCORE_COLUMNS, "genome"),
        }
        self._logs = {name: Log(self._manifest, name, each) for name, each in columns.items()}

    def _rewind_logs(self, state: SearchState) -> None:
        """Take each log back to this state, and warn of any that ends before it."""
        generation, born = state.schedule.generation, state.found.births.born
        # Where bodies evolve, two of the logs have rows for only some of the numbers.
        reached_and_expected = {
            HISTORY: (generation, generation),
            BEST_GENOMES: (generation, 0 if state.found.bodies.elites else generation),
            LINEAGE: (born, born),
            BODIES: (born, state.found.bodies.last_logged),
        }
        for name, (reached, expected) in reached_and_expected.items():
            if self._logs[name].rewind(reached) < expected:
                log.warning("%s is missing or cut short; it will have a gap.", self.path / name)

    @property
    def is_finished(self) -> bool:
        return read_report(self.path).get("status") == "finished"

    def add_generation(self, row: Generation, result: GenerationResult) -> None:
        """Queue a generation's rows for the logs. They reach the disk with the next checkpoint."""
        self._logs[HISTORY].add([row])
        self._logs[BEST_GENOMES].add(
            [row.generation, *best] for best in result.genomes[:1].tolist()
        )
        self._logs[BODIES].add([each.id, *each.scores, each.body] for each in result.forebears)
        self._logs[LINEAGE].add(
            [number, " ".join(map(str, parents)), generation, operator, f"{fitness:.6g}"]
            for number, parents, generation, operator, fitness in result.births
        )

    def checkpoint(self, checkpoint: Checkpoint) -> None:
        """Write the queued rows to the logs, and save the checkpoint, keeping the one before."""
        for name, each in self._logs.items():
            if name in (HISTORY, BEST_GENOMES) or each.is_begun:  # not every run has the others
                each.save()
        newest, previous = (self.path / name for name in CHECKPOINTS)
        fresh = self.path / ".checkpoint.partial"
        try:
            write_checkpoint(fresh, checkpoint)
        except WriteError as error:
            raise WriteError(error.problem, file=newest) from None
        with naming_write_errors(newest):
            while self._damaged:  # or it would take the place of the good one
                set_damaged_aside(self._damaged.pop())
            if newest.exists():
                move(newest, previous)
            move(fresh, newest)
            for pattern in (".*", f"{ZOO}/.*", "generation-*/**/.*"):  # what a crash half wrote
                for leftover in filter(is_partial, self.path.glob(pattern)):
                    leftover.unlink()

    def write_config(self, config: Config) -> None:
        self._manifest.write(CONFIG, config.yaml().encode())

    def write_population(self, genomes: Floats, fitness: Floats) -> None:
        """Write the population's table: a row for each genome, with its fitness first."""
        rows = [["fitness", *genome_columns(genomes.shape[1])], *np.c_[fitness, genomes].tolist()]
        self._manifest.write(POPULATION, table_text(rows).encode())

    def write_report(self, report: dict[str, Any]) -> None:
        self._write_json(REPORT, {"format": CURRENT["run"]} | report)

    def pending_extension(self) -> Extension | None:
        """The extension that was asked for, and cut off before a checkpoint held it."""
        path = self._manifest.path_of(EXTENSION)
        if not self._manifest.is_unchanged(EXTENSION):
            return None
        return validate(Extension, read_document(path))

    def note_extension(self, extension: Extension | None) -> None:
        """Store the extension that is pending, or with None that there is none."""
        if extension:
            self._write_json(EXTENSION, extension.plain())
        elif self._manifest.names(EXTENSION):
            self._manifest.remove(EXTENSION)

    def _write_json(self, name: str, data: dict[str, Any]) -> None:
        self._manifest.write(name, (json_text(data) + "\n").encode())


def _same_settings(path: Path, config: Config) -> bool:
    """Whether the config in this file is still the run's own.

    Stages and their bounds are left out: the run itself changes those.
    """
    try:
        written = read_config(path)
    except InputError:  # many starting genomes can make it larger than a typed file may be
        return path.is_file() and path.stat().st_size > limits.YAML_BYTES
    own = {
        name: getattr(config.search, name) for name in ("stages", "time", "generations", "finals")
    }
    return written.replace(search=written.search.replace(**own)).plain() == config.plain()

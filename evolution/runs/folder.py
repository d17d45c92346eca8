"""A run's folder. One process writes it at a time, and a crash at any moment leaves it whole."""

import contextlib
import csv
import io
import itertools
import logging
import os
from collections.abc import Container, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, Self, get_type_hints

import filelock
import numpy as np

from evolution.bodies.lesson import Mark
from evolution.bodies.nursery import Elite
from evolution.config import Config
from evolution.runs.champion import Champion, platform_differences
from evolution.runs.checkpoint import Checkpoint, Damaged, read_checkpoint, write_checkpoint
from evolution.runs.input_files import read_champion, read_config
from evolution.runs.zoo import ZooMember, read_zoo
from evolution.search.lineage import Individual
from evolution.search.staged import Generation, SearchState
from numerics.records import Floats
from storage import limits
from storage.documents import read_document
from storage.errors import InputError
from storage.run_layout import (
    A_STUDY,
    BEST_GENOMES,
    BODIES,
    CHAMPION,
    CHECKPOINTS,
    CONFIG,
    HISTORY,
    LINEAGE,
    LOCK,
    POPULATION,
    REPORT,
    ZOO,
    ZOO_TABLE,
    is_run,
    is_study,
)
from storage.versions import CURRENT, check_version
from storage.writing import (
    WriteError,
    file_stem,
    json_text,
    move,
    sync_folder,
    write_error,
    write_text,
)

log = logging.getLogger("evogait")
_BODY_COLUMNS = ("id", *Mark._fields, "genome")


def unused_folder(name: str, parent: Path = Path("runs")) -> Path:
    """The first path that is not taken, of runs/NAME, runs/NAME-2 and so on."""
    stem = file_stem(name)
    names = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
    return next(parent / each for each in names if not os.path.lexists(parent / each))


@contextlib.contextmanager
def claimed_folder(name: str, parent: Path = Path("runs")) -> Iterator[Path]:
    """Make a new folder that no other run gets. It is removed at the end if it is still empty."""
    made = [] if os.path.lexists(parent) else [parent]
    try:
        with _writing(parent):
            while True:
                parent.mkdir(exist_ok=True)
                with contextlib.suppress(FileExistsError, FileNotFoundError):
                    (path := unused_folder(name, parent)).mkdir()
                    break
        made.insert(0, path)
        yield path
    finally:
        with contextlib.suppress(OSError):
            for folder in made:
                folder.rmdir()


def require_unused(path: Path) -> None:
    """Raise `InputError` unless a new run can be written here: in a new or an empty folder."""
    if os.path.exists(path) and not path.is_dir():  # noqa: PTH110 (never raises)
        raise InputError("this is a file; a run needs a new or empty folder", file=path)
    with _writing(path):
        used = path.exists() and any(not _is_leftover(each) for each in path.iterdir())
    if used:
        hint = ", or go on with `evogait resume`" if is_run(path) else ""
        raise InputError(f"this folder is not empty; choose another --out{hint}", file=path)


def _is_leftover(path: Path) -> bool:
    """Whether a run that died before it had written its config could have left this file."""
    blank_history = path.name == HISTORY and not path.stat().st_size
    return blank_history or path.name in (LOCK, ".DS_Store") or path.match(".*.partial")


@contextlib.contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise write_error(path, error) from None


def _row(values: Iterable[object]) -> str:
    return ",".join(map(str, values)) + "\n"


def _genome_columns(size: int) -> list[str]:
    return [f"g{index}" for index in range(size)]


class RunFolder:
    """Writes a run's files, and holds the folder's lock until its `with` block ends.

    A system with locks frees a dead process's.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = filelock.FileLock(path / LOCK, blocking=False, thread_local=False)
        self._unsaved: dict[str, list[str]] = {
            name: [] for name in (HISTORY, BEST_GENOMES, LINEAGE, BODIES)
        }
        self._log_sizes = dict.fromkeys(self._unsaved, 0)
        self._damaged: list[Path] = []
        with _writing(path):
            try:
                self._lock.acquire()
            except filelock.Timeout:
                raise InputError(
                    "another evogait process is writing this run. If none is, a crash on a file"
                    f" system without locks has left {path / LOCK} behind; delete that file",
                    file=path,
                ) from None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._lock.release()

    @classmethod
    def create(cls, path: Path, config: Config) -> Self:
        """Start a run's folder, which must be new or empty, and write its config there."""
        require_unused(path)
        with _writing(path):
            path.mkdir(parents=True, exist_ok=True)
        for parent in path.absolute().parents:  # any of them may be as new as the run
            sync_folder(parent)
        with contextlib.ExitStack() as on_failure:
            on_failure.push(folder := cls(path))
            require_unused(path)  # another process may have been quicker
            with _writing(path / HISTORY):  # it tells a run from any folder with a config.yaml
                (path / HISTORY).touch()
            folder.write_config(config)
            on_failure.pop_all()
        return folder

    @classmethod
    def reopen(cls, path: Path) -> Self:
        require_run(path)
        return cls(path)

    def last_good_checkpoint(self) -> Checkpoint:
        """The newest whole checkpoint, or else the run's beginning. This changes no file."""
        for path in (self.path / name for name in CHECKPOINTS):
            try:
                checkpoint = read_checkpoint(path)
            except Damaged as error:
                if path.exists():
                    log.warning("%s is damaged (%s); going back to an earlier state.", path, error)
                    self._damaged.append(path)
            else:
                self._compare_with(checkpoint)
                return checkpoint
        report = read_report(self.path)
        if report.get("generations"):
            log.warning("No checkpoint is left, so the run is made again from its beginning.")
        state = SearchState.new(read_config(self.path / CONFIG))
        return Checkpoint(state, report.get("custom_fitness"))

    def _compare_with(self, checkpoint: Checkpoint) -> None:
        state = checkpoint.state
        born = int(state.memory.get("born", 0))
        for name in self._log_sizes:
            reached = born if name in (LINEAGE, BODIES) else state.schedule.generation
            self._log_sizes[name], last = _rows_up_to(self.path / name, reached)
            # Where bodies evolve, these have rows for only some of the numbers.
            if name == BODIES:
                reached = int(state.memory.get("last_elite", 0))
            elif name == BEST_GENOMES and "elites" in state.memory:
                continue
            if last < reached:
                log.warning("%s is missing or cut short; it will have a gap.", self.path / name)
        if differences := platform_differences(checkpoint.platform):
            log.warning(
                "This run began elsewhere (%s), so no one platform can repeat it bit for bit.",
                "; ".join(differences),
            )
        if not _same_settings(self.path / CONFIG, state.config):
            log.warning(
                "%s has been changed, and a run keeps the settings that it began with. To change"
                " them, evolve a new run with --start.",
                self.path / CONFIG,
            )

    def finished_results(self, has_zoo: bool) -> tuple[tuple[Champion, ...], tuple[ZooMember, ...]]:
        """The champions and the zoo. Empty if the run is unfinished, or they must be made again."""
        if read_report(self.path).get("status") != "finished":
            return (), ()
        paths = (self.path / f"gait-{number}.json" for number in itertools.count(2))
        try:
            others = itertools.takewhile(Path.exists, paths)
            if has_zoo and not (self.path / ZOO_TABLE).exists():
                raise InputError("this file is missing", file=self.path / ZOO_TABLE)
            champions = tuple(map(read_champion, [self.path / CHAMPION, *others]))
            return champions, read_zoo(self.path) if has_zoo else ()
        except InputError as error:
            log.warning("%s. It will be made again.", error)
            return (), ()

    def add_generation(
        self,
        generation: Generation,
        best: Floats,
        births: Sequence[Individual] = (),
        elites: Sequence[Elite] = (),
    ) -> None:
        """Queue a generation's rows for the logs. They reach the disk with the next checkpoint.

        `best` has one genome's row, or none.
        """
        self._unsaved[HISTORY].append(_row(generation))
        self._unsaved[BEST_GENOMES] += (_row([generation.generation, *g]) for g in best.tolist())
        for elite in elites:
            csv.writer(row := io.StringIO(), lineterminator="\n").writerow(
                [elite.id, *elite.mark, elite.body]
            )
            self._unsaved[BODIES].append(row.getvalue())
        self._unsaved[LINEAGE] += (
            f"{number},{' '.join(map(str, parents))},{born},{operator},{fitness:.6g}\n"
            for number, parents, born, operator, fitness in births
        )

    def checkpoint(self, checkpoint: Checkpoint) -> None:
        """Write the queued rows to the logs, and save the checkpoint, keeping the one before."""
        size = checkpoint.state.memory["pool"].shape[1]
        self._save_log(HISTORY, Generation._fields)
        self._save_log(BEST_GENOMES, ["generation", *_genome_columns(size)])
        for name, columns in ((LINEAGE, Individual._fields), (BODIES, _BODY_COLUMNS)):
            if self._unsaved[name] or (self.path / name).exists():
                self._save_log(name, columns)
        newest, previous = (self.path / name for name in CHECKPOINTS)
        fresh = self.path / ".checkpoint.partial"
        try:
            write_checkpoint(fresh, checkpoint)
        except WriteError as error:
            raise WriteError(error.problem, file=newest) from None
        with _writing(newest):
            while self._damaged:  # or it would take the place of the good one
                damaged = self._damaged.pop()
                move(damaged, Path(f"{damaged}.damaged"))
            if newest.exists():
                move(newest, previous)
            move(fresh, newest)
            for leftover in self.path.glob(".*.partial"):
                leftover.unlink()

    def _save_log(self, name: str, columns: Sequence[str]) -> None:
        """Append the queued rows to one log, after cutting it back to the last checkpoint.

        Rows past the last checkpoint are from before a crash, and are made again.
        """
        size = self._log_sizes[name]
        data = (("" if size else _row(columns)) + "".join(self._unsaved[name])).encode()
        with _writing(self.path / name), (self.path / name).open("ab") as file:
            file.truncate(size)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        self._log_sizes[name], self._unsaved[name] = size + len(data), []

    def write_config(self, config: Config) -> None:
        write_text(self.path / CONFIG, config.yaml())

    def write_population(self, genomes: Floats, fitness: Floats) -> None:
        rows = [["fitness", *_genome_columns(genomes.shape[1])], *np.c_[fitness, genomes].tolist()]
        write_text(self.path / POPULATION, "".join(map(_row, rows)))

    def write_champions(self, champions: Sequence[Champion]) -> None:
        """Save the first as champion.json, and the other gaits as gait-2.json and so on."""
        champions[0].save(self.path / CHAMPION)
        for number, champion in enumerate(champions[1:], 2):
            champion.save(self.path / f"gait-{number}.json")

    def set_champions_aside(self, generation: int) -> None:
        """Move the champions and the zoo into generation-N/, before a finished run goes on."""
        earlier = self.path / f"generation-{generation}"
        with _writing(earlier):
            for pattern in (CHAMPION, "gait-*.json", ZOO_TABLE, f"{ZOO}/*.json"):
                for path in list(self.path.glob(pattern)):
                    target = earlier / path.relative_to(self.path)
                    target.parent.mkdir(parents=True, exist_ok=True)
                    move(path, target)

    def write_report(self, report: dict[str, Any]) -> None:
        write_text(self.path / REPORT, json_text({"format": CURRENT["run"]} | report) + "\n")


def _rows_up_to(path: Path, reached: int) -> tuple[int, int]:
    """The bytes of a log as far as the row of this number, and the last number in them."""
    size = last = 0
    with contextlib.suppress(OSError), path.open("rb") as file:
        for line in file:
            cell = line[:20].partition(b",")[0]
            number = int(cell) if cell.isdigit() else last
            if number > reached or not line.endswith(b"\n"):
                break
            size, last = size + len(line), number
    return size, last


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


def require_run(path: Path) -> None:
    """Raise `InputError` unless this is a run's folder, in a format that can be read."""
    if not is_run(path):
        if is_study(path):
            cause = A_STUDY
        elif os.path.isdir(path):  # noqa: PTH112 (never raises)
            cause = f"it has no checkpoint, and no {CONFIG} with a {HISTORY}"
        else:
            cause = "it is a file" if os.path.lexists(path) else "there is no such folder"
        raise InputError(f"not a run folder: {cause}", file=path)
    read_report(path)


def stored_config(path: Path) -> Config:
    """A run's settings, even if its config.yaml is damaged."""
    require_run(path)
    for name in CHECKPOINTS:
        with contextlib.suppress(Damaged):
            return read_checkpoint(path / name).state.config
    return read_config(path / CONFIG)


def read_report(path: Path) -> dict[str, Any]:
    """The data in a run's report.

    Empty if the report is missing or damaged: a resumed run writes it again.
    """
    try:
        document = read_document(path / REPORT)
    except InputError:
        return {}
    check_version(document, "run")
    return document.data


def _read_rows(path: Path) -> Iterator[tuple[int, list[str]]]:
    """Line numbers and cells, without the heading or a last line that a crash cut short."""
    try:
        with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
            rows = csv.reader(line for line in file if line.endswith("\n"))
            yield from ((n, row) for n, row in enumerate(rows, 1) if n > 1 and row)
    except (OSError, csv.Error) as error:
        raise InputError(
            f"cannot be read: {getattr(error, 'strerror', error)}", file=path
        ) from None


def read_history(folder: Path) -> list[Generation]:
    require_run(folder)
    kinds, history = get_type_hints(Generation).values(), []
    for line, row in _read_rows(folder / HISTORY):
        try:
            history.append(Generation(*(kind(cell) for kind, cell in zip(kinds, row, strict=True))))
        except ValueError:
            raise InputError("this row is damaged", file=folder / HISTORY, line=line) from None
    return history


def read_best_genomes(folder: Path, size: int) -> dict[int, Floats]:
    """The best genome of each generation, by its number."""
    require_run(folder)
    genomes = {}
    for line, row in _read_rows(folder / BEST_GENOMES):
        try:
            genome = genomes[int(row[0])] = np.array(row[1:], float).reshape(size)
            if not ((genome >= 0) & (genome <= 1)).all():
                raise ValueError
        except ValueError:
            raise InputError("this row is damaged", file=folder / BEST_GENOMES, line=line) from None
    return genomes


def read_lineage(folder: Path) -> list[Individual]:
    """The rows of a run's lineage.csv. Empty if no stage has recorded any."""
    require_run(folder)
    individuals = []
    for line, row in _read_rows(folder / LINEAGE) if (folder / LINEAGE).exists() else ():
        try:
            number, parents, generation, operator, fitness = row
            family = tuple(map(int, parents.split()))
            born = Individual(int(number), family, int(generation), operator, float(fitness))
        except ValueError:
            raise InputError("this row is damaged", file=folder / LINEAGE, line=line) from None
        individuals.append(born)
    return individuals


def read_bodies(folder: Path, ids: Container[int]) -> dict[int, tuple[str, Mark]]:
    """The genome, as JSON, and the first mark of each of these bodies that was ever an elite."""
    bodies = {}
    for line, row in _read_rows(folder / BODIES) if (folder / BODIES).exists() else ():
        try:
            if (number := int(row[0])) in ids:
                bodies[number] = row[-1], Mark(*map(float, row[1:-1]))
        except (TypeError, ValueError):
            raise InputError("this row is damaged", file=folder / BODIES, line=line) from None
    return bodies

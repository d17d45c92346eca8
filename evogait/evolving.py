"""The Python API: evolving, resuming and refining."""

import contextlib
import logging
import math
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from evogait.arguments import check_arguments, check_types, checks_types
from evogait.config_warnings import warnings_about
from evogait.loading import (
    AnyChampion,
    AnyConfig,
    AnyCreature,
    Overrides,
    as_settings,
    config_starting_from,
    load_champion,
)
from evogait.notebook import ProgressDisplay, in_notebook
from evogait.plugins.contract import require_runnable, require_same_genes
from evolution.config import Config, with_seed, without_bounds
from evolution.optimisers import STAGES
from evolution.runs.checkpoint import Checkpoint
from evolution.runs.folder import Extension, RunFolder
from evolution.runs.input_files import Source
from evolution.runs.new_folders import require_unused
from evolution.runs.outcomes import Progress, Run
from evolution.runs.reading import read_history
from evolution.runs.runner import Runner
from evolution.search.staged import Generation
from evolution.search.state import SearchState
from evolution.workers.cluster import ClusterWorkers
from evolution.workers.first_run import FirstRunWorkers
from evolution.workers.raw_results import FitnessFunction, function_name
from evolution.workers.threads import Workers
from storage.errors import InputError, quoted, suggest
from worlds.batch import work
from worlds.engines import open_simulator

log = logging.getLogger("evogait")
REFINEMENTS = ("ascent", "anneal", "cma")

OnProgress = Callable[[Progress], None]


@checks_types
def evolve(
    config: AnyConfig,
    *,
    creature: AnyCreature | None = None,
    out: Source | None = None,
    seed: int | None = None,
    generations: int | None = None,
    time: float | None = None,
    overrides: Overrides = (),
    start: AnyChampion | Sequence[AnyChampion] = (),
    fitness: FitnessFunction | None = None,
    workers: int | None = None,
    cluster: str | None = None,
    engine: str = "compiled",
    audit: bool = True,
    progress: OnProgress | None = None,
) -> Run:
    """Search for a gait. `generations` or `time` replace the config's own bounds.

    A creature in the place of the config is evolved with `sprint`.
    Nothing is written unless `out` names a new or empty folder. `start` lists earlier champions to
    begin from. `fitness` is a function of a `Trace` that takes the place of the weighted terms.
    `cluster` is "local", or the address of a Dask scheduler.
    """
    check_arguments(seed=seed, generations=generations, time=time, workers=workers)
    settled = with_flags(
        config_starting_from(start, config, creature, overrides), seed, generations, time
    )
    path = None if out is None else Path(out)
    if path:
        require_unused(path)
    for warning in warnings_about(settled):
        log.warning("%s.", warning)
    with open_workers(settled, engine, workers, fitness, cluster) as pool:
        prepare_stages(settled, pool)
        folder = RunFolder.create(path, settled) if path else None
        with folder or contextlib.nullcontext():
            return _run(Checkpoint(SearchState.new(settled)), pool, folder, progress, audit)


@checks_types
def resume(
    folder: Source | Run,
    *,
    generations: int | None = None,
    time: float | None = None,
    fitness: FitnessFunction | None = None,
    workers: int | None = None,
    cluster: str | None = None,
    engine: str = "compiled",
    audit: bool = True,
    progress: OnProgress | None = None,
) -> Run:
    """Finish a run. With `generations` or `time`, go on for that much more, even if it finished."""
    check_arguments(generations=generations, time=time, workers=workers)
    with RunFolder.reopen(_folder_of(folder)) as run_folder:
        saved = run_folder.last_good_checkpoint()
        _require_same_fitness(saved.custom_fitness, fitness, run_folder.path)
        require_same_genes(saved.state, run_folder.path)
        config = saved.state.config
        extension = pending = run_folder.pending_extension()
        if generations or time:
            extension = Extension(
                generations=generations and int(generations), time=time and float(time)
            )
            run_folder.note_extension(extension)  # at once, since compiling may take a minute
        elif pending:
            log.warning("Going on with an extension of %s, which was cut off.", pending)
        with contextlib.ExitStack() as stack:
            try:
                pool = stack.enter_context(open_workers(config, engine, workers, fitness, cluster))
                prepare_stages(config, pool)
            except InputError:
                run_folder.note_extension(pending)  # a refused command asks for nothing
                raise
            return _run(saved, pool, run_folder, progress, audit, extension)


@checks_types
def refine(
    champion: AnyChampion,
    *,
    out: Source | None = None,
    method: str = "ascent",
    steps: int = 1000,
    seed: int | None = None,
    overrides: Overrides = (),
    fitness: FitnessFunction | None = None,
    workers: int | None = None,
    engine: str = "compiled",
    audit: bool = True,
    progress: OnProgress | None = None,
) -> Run:
    """Try `steps` changes to a champion. It stays as it was unless the result is surely better."""
    check_arguments(steps=0 if steps is None else steps)  # so that None is refused too
    if method.casefold() not in REFINEMENTS:
        raise InputError(f"unknown method {quoted(method)}; {suggest(method, REFINEMENTS)}")
    given = load_champion(champion, overrides=overrides)
    stage = STAGES[method.casefold()].model_validate({"fine": True})
    stage = stage.replace(generations=1 + math.ceil(float(steps) / stage.population))
    config = given.config()
    search = config.search.replace(
        stages=(stage,),
        start=(given.genome,),
        gaits=1,
        time=None,
        generations=None,
        finals=None,
        seed=given.seed,
    )
    return evolve(
        config.replace(search=search),
        out=out,
        seed=seed,
        fitness=fitness,
        workers=workers,
        engine=engine,
        audit=audit,
        progress=progress,
    )


@checks_types
def train(
    config: AnyConfig,
    *,
    creature: AnyCreature | None = None,
    out: Source | None = None,
    seed: int | None = None,
    generations: int | None = None,
    time: float | None = None,
    overrides: Overrides = (),
    start: AnyChampion | Sequence[AnyChampion] = (),
    workers: int | None = None,
    audit: bool = True,
    progress: OnProgress | None = None,
) -> Run:
    """Train an `mlp` controller by PPO. The arguments mean what they do for `evolve`.

    A config with no `ppo` stage gets one in the place of its own stages.
    """
    settings = as_settings(overrides)
    loaded = config_starting_from(start, config, creature, settings, for_a_body="ppo")
    if not any(stage.method == "ppo" for stage in loaded.search.stages):
        loaded = config_starting_from(start, config, creature, [*settings, "search.stages=[ppo]"])
    bounds: dict[str, Any] = {"seed": seed, "generations": generations, "time": time}
    return evolve(loaded, out=out, workers=workers, audit=audit, progress=progress, **bounds)


@checks_types
def history(folder: Source | Run) -> list[Generation]:
    """The rows of a run's history.csv, as named tuples."""
    return list(folder.history) if isinstance(folder, Run) else read_history(Path(folder))


def _run(
    start: Checkpoint,
    pool: Workers,
    folder: RunFolder | None,
    progress: OnProgress | None,
    audit: bool,
    extension: Extension | None = None,
) -> Run:
    """Run a search to its end. In a notebook it shows its progress, unless `progress` is given."""
    if progress or not in_notebook():
        return Runner(start, pool, folder, progress).run(audit, extension)
    display = ProgressDisplay(start.state.config.task)
    display.finish(run := Runner(start, pool, folder, display).run(audit, extension))
    return run


def _folder_of(run: Source | Run) -> Path:
    """The folder of a run, or a path as it is. Raises `InputError` for a run with no folder."""
    folder = run.folder if isinstance(run, Run) else run
    if folder is None:
        raise InputError("this run has no folder to resume; evolve a new one with start=run")
    return Path(folder)


def with_flags(
    config: Config, seed: int | None, generations: int | None, time: float | None
) -> Config:
    """The config with this seed, and with these bounds in the place of its own, where given."""
    if seed is not None:
        config = with_seed(config, int(seed))
    if not (generations or time):
        return config
    bounds = {"generations": generations and int(generations), "time": time and float(time)}
    return config.replace(search=without_bounds(config).search.replace(**bounds))


def open_workers(
    config: Config,
    engine: str,
    count: int | None,
    fitness: FitnessFunction | None,
    cluster: str | None,
) -> Workers:
    """Check that a config can run, and open `count` workers for its trials, here or on Dask."""
    check_types(engine=engine, **({} if fitness is None else {"fitness": fitness}))
    require_runnable(config, engine)
    count = count and int(count)
    physics = _physics(config, fitness)
    if cluster is not None:
        return ClusterWorkers(config, engine, cluster, count, fitness, physics)
    if physics != "pymunk" and engine.casefold() == "compiled" and work.awaits_caching():
        # pymunk's step loop is not cached: start in the lanes while another process compiles it.
        return FirstRunWorkers(config, count, physics)
    return Workers(open_simulator(config, engine), count, fitness, physics)


def _physics(config: Config, fitness: FitnessFunction | None) -> str:
    """Return `search.physics`. With a fitness function, `auto` is pymunk, and `lanes` refused."""
    asked = config.search.physics
    if (fitness or asked == "pymunk") and any(s.method == "ppo" for s in config.search.stages):
        log.info("PPO learns in the lanes. Only the trials that test its policies run on pymunk.")
    if not fitness or asked == "pymunk":
        return asked
    reason = "a fitness function reads traces, which only pymunk records"
    if asked == "lanes":
        raise InputError(f"search.physics is lanes, but {reason}; set it to auto")
    log.info("Searching with pymunk, not in lanes: %s.", reason)
    return "pymunk"


def prepare_stages(config: Config, workers: Workers) -> None:
    """Have each stage import and compile what it needs, before the clock starts."""
    for stage in config.search.stages:
        stage.prepare(workers.simulator)


def _require_same_fitness(used: str | None, fitness: FitnessFunction | None, path: Path) -> None:
    """Refuse to resume a run with another fitness function than the one that it `used`."""
    if used != (fitness and function_name(fitness)):
        what = f"the Python function {quoted(used)}" if used else "the built-in terms"
        how = "evogait.resume(folder, fitness=...)" if used else "no fitness function"
        raise InputError(f"this run's fitness is {what}; resume it with {how}", file=path)

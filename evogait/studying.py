"""The Python API: studies, which compare settings over several seeds."""

import contextlib
import functools
import json
import logging
import math
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import Field

from evogait import evolving
from evogait.arguments import check_arguments, checks_types, validate_arguments
from evogait.config_warnings import warnings_about
from evogait.loading import AnyConfig, AnyCreature, Overrides, as_settings, load_config
from evolution.config import Config
from evolution.runs.input_files import Source
from evolution.runs.outcomes import Interrupted
from evolution.search.schedule import Schedule
from evolution.studies import study_folder
from evolution.studies.cluster_runs import RunsOnCluster
from evolution.studies.dispatch import Ending, RunMaker, make_runs, sigterm_as_ctrl_c
from evolution.studies.figures import why_incomparable
from evolution.studies.groups import study_groups, usual_measure
from evolution.studies.likeness import require_alike
from evolution.studies.local_runs import RunsHere, RunsInProcesses
from evolution.studies.plan import (
    MOST_CONDITIONS,
    MOST_SEEDS,
    Plan,
    Replicate,
    SeedCount,
    Variation,
    make_conditions,
)
from evolution.studies.result_tables import ResultTables, Row, csv_bytes
from evolution.studies.statistics import fewest_seeds
from evolution.workers.cluster import ClusterWorkers
from evolution.workers.connection import cluster_address
from evolution.workers.threads import all_cores
from storage import registry
from storage.errors import ArgumentError, InputError, counted, quoted
from storage.manifest import Manifest
from storage.schema import AnyCase, Integer, Name, Section
from storage.yaml_reader import fold
from worlds.provenance import plugins_in

if TYPE_CHECKING:
    from matplotlib.figure import Figure

log = logging.getLogger("evogait")

Varied = Mapping[str, Sequence[Any]] | Sequence[str]
"""`{"world.gravity": [1.6, 9.8]}`, or `["world.gravity=1.6,9.8"]` as for `--vary`."""
OnResult = Callable[[Row], None]


@dataclass(frozen=True)
class Study:
    """A finished study. Each table is a list of dicts, whose keys are its CSV file's columns."""

    folder: Path | None
    measure: str
    """The champions' figure that was compared, such as "fitness"."""
    results: list[Row] = field(repr=False)
    """A row for each run."""
    summary: list[Row] = field(repr=False)
    """A row for each condition."""
    comparisons: list[Row] = field(repr=False)
    """A row for each pair of conditions that differ in one setting."""
    figure: "Figure" = field(repr=False)
    """Each condition's median with a band, and its champions."""

    def _repr_png_(self) -> bytes:
        return self.figure._repr_png_()  # type: ignore[attr-defined]


class StudyError(InputError):
    """Some of a study's runs failed. `study` has the other conditions, if any finished."""

    study: Study | None = None


class _StudyArguments(Section):
    seeds: SeedCount
    seed: Annotated[Integer, Field(le=2**63 - 1 - MOST_CONDITIONS * MOST_SEEDS)]
    measure: Annotated[Name, AnyCase]


@checks_types
def study(
    config: AnyConfig,
    *,
    vary: Varied = (),
    seeds: int = 5,
    creature: AnyCreature | None = None,
    out: Source | None = None,
    seed: int | None = None,
    generations: int | None = None,
    time: float | None = None,
    overrides: Overrides = (),
    measure: str | None = None,
    workers: int | None = None,
    cluster: str | None = None,
    engine: str = "compiled",
    audit: bool = False,
    progress: OnResult | None = None,
) -> Study:
    """Evolve every combination of the values in `vary` from several seeds, and compare them.

    The seeds count up from `seed`. `generations` or `time` bound each run. Nothing is kept unless
    `out` names a folder, and then the same call goes on with a study that was stopped.
    `progress` gets each run's row of the results as it finishes. `measure` is "fitness", "score",
    or the name of any term or gait measure. If a run fails, the others finish, and then this raises
    an `InputError` that names it.
    """
    plan = plan_study(
        config, vary, seeds, creature, seed, generations, time, overrides, measure, audit
    )
    return run_study(plan, None if out is None else Path(out), workers, cluster, engine, progress)


def plan_study(
    config: AnyConfig,
    vary: Varied,
    seeds: int,
    creature: AnyCreature | None,
    seed: int | None,
    generations: int | None,
    time: float | None,
    overrides: Overrides,
    measure: str | None,
    audit: bool,
) -> Plan:
    """Check the arguments and each condition's config, and return the plan. It writes nothing."""
    check_arguments(seed=seed, generations=generations, time=time)
    variations = _variations(vary)
    if creature is not None and any(fold(each.key) == "creature" for each in variations):
        raise ArgumentError("vary", "names the creature, and so does --creature; leave that out")
    conditions = make_conditions(
        variations,
        as_settings(overrides),
        lambda settings: load_config(config, creature=creature, overrides=settings),
        lambda loaded: evolving.with_flags(loaded, seed, generations, time),
    )
    configs = [condition.config for condition in conditions]
    measure = measure or usual_measure(configs)
    given = {"seeds": seeds, "seed": configs[0].search.seed, "measure": measure}
    checked = validate_arguments(_StudyArguments, given)
    return Plan(
        keys=tuple(variation.key for variation in variations),
        seeds=checked.seeds,
        measure=checked.measure,
        audit=bool(audit),
        conditions=tuple(conditions),
    )


def _variations(vary: Any) -> list[Variation]:
    """Read the argument `vary`, in either of its forms."""
    expected = 'must be like {"world.gravity": [1.6, 9.8]} or ["world.gravity=1.6,9.8"]'
    if not isinstance(vary, Mapping):
        texts = vary if isinstance(vary, list | tuple) else [vary]
        if not all(isinstance(text, str) for text in texts):
            raise ArgumentError("vary", f"{expected}; got {quoted(vary)}")
        return list(map(Variation.parse, texts))
    variations = []
    for key, values in vary.items():
        # By way of JSON, so that arrays, tuples and paths become what a file would hold.
        (setting,) = as_settings({"": list(values) if isinstance(values, range) else values})
        listed = json.loads(setting.removeprefix("="))
        if not isinstance(listed, list) or not listed:
            raise ArgumentError("vary", f"{expected}; got {quoted(values)} for {quoted(key)}")
        variations.append(Variation(str(key), listed))
    return variations


def run_study(
    plan: Plan,
    out: Path | None,
    workers: int | None,
    cluster: str | None,
    engine: str,
    progress: OnResult | None,
) -> Study:
    """Make the runs that the folder lacks, and then its tables and figure."""
    check_arguments(workers=workers)
    if cluster is not None:
        cluster_address(cluster)  # only to refuse a bad one early
    for condition in plan.conditions:
        if problem := why_incomparable(plan.measure, condition.config):
            raise ArgumentError("measure", problem)
    with contextlib.ExitStack() as stack:
        path = out or Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="evogait-")))
        study_folder.require_room(path, plan)
        require_alike(path, plan)
        left = [each for each in plan.replicates() if not _is_finished(path, plan, each)]
        _announce(plan, len(left))
        cores = int(workers or all_cores())
        maker = stack.enter_context(_run_maker(plan, cores, cluster, engine)) if left else None
        manifest = stack.enter_context(study_folder.open_study(path, plan))
        tables = ResultTables(path, plan, engine)
        for replicate in set(plan.replicates()).difference(left):
            tables.add(replicate)
        if maker:
            _estimate(plan, left, maker.room)
            try:
                _collect(make_runs(path, plan, left, maker), tables, progress)
            except KeyboardInterrupt:
                _write_results(manifest, tables)
                raise Interrupted(out, None) from None
        require_alike(path, plan)  # a run may have been extended in the meantime
        return _conclude(manifest, plan, tables, out)


def _collect(ending: Iterator[Ending], tables: ResultTables, progress: OnResult | None) -> None:
    """Add each run to the tables as it ends, and tell `progress` of each that has finished."""
    with sigterm_as_ctrl_c():
        for replicate, error in ending:
            if (row := tables.add(replicate, error)) and progress:
                progress(row)


def finish_run(
    folder: Path,
    plugins: Sequence[registry.PluginCode],
    progress: evolving.OnProgress = lambda _: None,
    **options: Any,
) -> None:
    """Make one run of a study, in whichever process or on whichever worker it has been given."""
    registry.load_code(plugins)
    with registry.naming_faults():
        evolving.resume(folder, progress=progress, **options)


@contextlib.contextmanager
def _run_maker(plan: Plan, cores: int, cluster: str | None, engine: str) -> Iterator[RunMaker]:
    """Prepare each condition, and yield what makes the runs: this process, others, or Dask."""
    valid, physics = _prepare_conditions(plan, engine)
    plugins = [each for condition in plan.conditions for each in plugins_in(condition.config)]
    # A run's threads do not depend on how many runs are left, so that timed ones are all alike.
    at_once = min(cores, len(plan.replicates()))
    if at_once > 1 and (local_only := [each.label for each in plugins if not each.travels]):
        at_once = 1
        if cluster is None:
            log.info(
                "Runs are made one at a time, since other processes cannot load the %s."
                " They can if it is in a file for evogait.load_plugins.",
                local_only[0],
            )
    finish = functools.partial(
        finish_run,
        plugins=registry.code_of(plugins),
        workers=cores // at_once if cluster is None else 1,
        engine=engine,
        audit=plan.audit,
    )
    with contextlib.ExitStack() as stack:
        maker: RunMaker = RunsHere(finish)
        if at_once > 1:
            maker = stack.enter_context(contextlib.closing(RunsInProcesses(finish, at_once)))
        if cluster is not None:
            dask = stack.enter_context(ClusterWorkers(valid, engine, cluster, cores, None, physics))
            maker = stack.enter_context(contextlib.closing(RunsOnCluster(dask.pool, finish, maker)))
        yield maker


def _prepare_conditions(plan: Plan, engine: str) -> tuple[Config, str]:
    """Compile and check what the runs need. Returns a config that passed, and its physics.

    It raises only if none passes. Otherwise the runs of one that does not will fail, and say why.
    """
    passed, errors = [], []
    for config in (condition.config for condition in plan.conditions):
        try:
            with evolving.open_workers(config, engine, 1, None, None) as pool:
                evolving.prepare_stages(config, pool)
                pool.await_pymunk()
                passed.append((config, pool.physics))
        except InputError as error:
            errors.append(error)
    if not passed:
        raise errors[0]
    return passed[0]


def _is_finished(path: Path, plan: Plan, replicate: Replicate) -> bool:
    """Whether this run of the study in `path` has its champion, and any audit that is planned."""
    return study_folder.is_finished(study_folder.run_folder(path, replicate), plan.audit)


def _announce(plan: Plan, left: int) -> None:
    """Say how many runs there are, and warn of what would make them a waste."""
    total, count = len(plan.replicates()), len(plan.conditions)
    log.info(
        "%s: %s, with %s each.%s",
        *map(counted, (total, count, plan.seeds), ("run", "condition", "seed")),
        f" Finished already: {total - left:,}." if left < total else "",
    )
    configs = [condition.config for condition in plan.conditions]
    for warning in dict.fromkeys(each for config in configs for each in warnings_about(config)):
        log.warning("%s.", warning)
    for number, config in enumerate(configs, 1):
        if config.search.seed >= configs[0].search.seed + MOST_SEEDS:
            log.warning(
                "Condition %d has the settings of an earlier one, so its seeds count from %d."
                " Any difference between them is chance.",
                *(number, config.search.seed),
            )
    if (pairs := len(plan.pairs())) and plan.seeds < (fewest := fewest_seeds(pairs)):
        log.warning(
            "With so few seeds, no difference can be beyond chance. For %s, that takes %d or more.",
            *(counted(pairs, "comparison"), fewest),
        )


def _estimate(plan: Plan, left: Sequence[Replicate], at_once: int) -> None:
    """Say how long the runs that are left will take, if each has a time limit."""
    times = [Schedule.of(plan.config_of(each).search).time or 0 for each in left]
    if all(times):
        minutes = math.ceil(sum(times) / min(at_once, len(left)) / 60)
        log.info("Their searches will take up to %s.", counted(minutes, "minute"))


def _write_results(manifest: Manifest, tables: ResultTables) -> None:
    """Write the tables that have rows for each finished run."""
    _store(manifest, study_folder.RESULTS, csv_bytes(tables.results()))
    _store(manifest, study_folder.CURVES, csv_bytes(tables.curves()))


def _store(manifest: Manifest, name: str, contents: bytes) -> None:
    """Write a file. With no contents, remove any that was written earlier."""
    if contents:
        manifest.write(name, contents)
    else:
        manifest.remove(name)


def _conclude(manifest: Manifest, plan: Plan, tables: ResultTables, out: Path | None) -> Study:
    """Write the tables and the figure, and return the study. Raises `StudyError` if runs failed."""
    from viewer.export.plot_style import png_of
    from viewer.export.study_plot import groups_figure

    summary, comparisons, study = tables.summary(), tables.comparisons(), None
    _write_results(manifest, tables)
    _store(manifest, study_folder.SUMMARY, csv_bytes(summary))
    _store(manifest, study_folder.COMPARISONS, csv_bytes(comparisons))
    if summary:
        figure = groups_figure(study_groups(manifest.folder, plan, tables.compared()))
        study = Study(out, plan.measure, tables.results(), summary, comparisons, figure)
    _store(manifest, study_folder.FIGURE, png_of(study.figure) if study and out else b"")
    if study and not tables.failures:
        return study
    error = StudyError(tables.failure_report() or f"no champion has a {plan.measure} to compare")
    error.study = study
    raise error from next(iter(tables.failures.values()), None)

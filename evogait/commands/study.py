"""`evogait study`, and `resume` for a study's folder."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Exit, Option

from evogait.commands import options
from evogait.commands.output import command, say
from evogait.console import INTERRUPTED
from storage.errors import InputError, counted, printable

if TYPE_CHECKING:
    from evogait.studying import Study
    from evolution.studies.plan import Plan

_MOST_LISTED = 20  # differences
_HIGHER_IS_BETTER = ("fitness", "score")


def study(
    config: Annotated[str, Argument(metavar="CONFIG", help="A config; or a creature, for sprint.")],
    vary: Annotated[
        list[str] | None,
        Option(metavar="a.b=V1,V2", help="A setting and its values. May be given many times."),
    ] = None,
    seeds: Annotated[int, Option(metavar="N", help="Runs of each combination.")] = 5,
    out: Annotated[
        Path | None,
        Option(metavar="DIR", help="A new folder, or this study's own. Default: under runs/."),
    ] = None,
    creature: Annotated[str | None, Option(metavar="CREATURE", help="The body to use.")] = None,
    gait: options.Gait = None,
    seed: Annotated[int | None, Option(metavar="N", help="The first of the seeds.")] = None,
    generations: Annotated[int | None, Option(metavar="N", help="For each run.")] = None,
    time: Annotated[float | None, Option(metavar="SECONDS", help="For each run.")] = None,
    settings: options.Set = None,
    measure: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="What to compare: fitness, score, or any term or gait measure. Default: fitness,"
            " or score if the weights vary.",
        ),
    ] = None,
    workers: Annotated[
        int | None, Option(metavar="N", help="Cores to use, a run on each. Default: all.")
    ] = None,
    cluster: Annotated[
        str | None,
        Option(metavar="ADDRESS", help="Make the runs on Dask: `local`, or tcp://HOST:PORT."),
    ] = None,
    engine: options.Engine = "compiled",
    audit: Annotated[bool, Option(help="Audit each champion, which takes a few seconds.")] = False,
) -> None:
    """Compare settings, each over several seeds."""
    from evogait.commands.gait_flag import Request, with_gait
    from evogait.studying import plan_study

    config, creature, settings = with_gait(Request(config, creature, settings or []), gait)
    bounds = seed, generations, time
    plan = plan_study(config, vary or (), seeds, creature, *bounds, settings, measure, audit)
    name = f"{plan.conditions[0].config.creature.name}-study"
    with options.new_folder(out, name) as folder:
        _run(plan, folder, workers, cluster, engine)


def resume_study(
    folder: Path, workers: int | None, cluster: str | None, engine: str, audit: bool, **refused: Any
) -> None:
    """Finish a study. `refused` holds the flags of `resume` that suit only a single run."""
    from evolution.studies.study_folder import read_plan

    for flag, value in refused.items():
        if value is not None and value is not False:
            problem = f"this is a study, and --{flag} is for a single run; leave it out"
            raise InputError(problem, file=folder)
    plan = read_plan(folder)
    _run(plan.replace(audit=plan.audit and audit), folder, workers, cluster, engine)


def _run(plan: "Plan", folder: Path, workers: int | None, cluster: str | None, engine: str) -> None:
    """Make a study's runs with a line for each, and print its findings or how to resume it."""
    from evogait.studying import StudyError, run_study
    from evolution.runs.outcomes import Interrupted
    from evolution.studies.study_folder import is_finished, run_folder
    from storage.run_layout import is_study
    from storage.writing import WriteError
    from worlds.standards import show_fitness

    names, runs = plan.names(), plan.replicates()
    done = sum(is_finished(run_folder(folder, each), plan.audit) for each in runs)

    def progress(row: dict[str, Any]) -> None:
        """Print a finished run's number, condition, seed and measure."""
        nonlocal done
        done += 1
        run = f"{names[row['condition']]}, seed {row['seed']}"
        line = f"{done:>{len(str(len(runs)))}}/{len(runs)}  {run}: {plan.measure}"
        value = show_fitness(row[plan.measure]) if plan.measure in row else "not measured"
        print(printable(f"{line} {value}"), file=sys.stderr, flush=True)

    go_on = command("resume", folder, *(("--cluster", cluster) if cluster else ()))
    try:
        result = run_study(plan, folder, workers, cluster, engine, progress)
    except Interrupted:
        print(f"Stopped after {done:,} of {counted(len(runs), 'run')}. To go on:", file=sys.stderr)
        say(f"  {go_on}")
        raise Exit(INTERRUPTED) from None
    except WriteError as error:
        if not is_study(folder):
            raise
        raise InputError(f"{error}. The runs so far are safe. Mend that, then: {go_on}") from None
    except StudyError as error:
        if error.study:
            _say_findings(error.study, names)
        raise InputError(f"{error.problem} To try those runs again: {go_on}") from None
    _say_findings(result, names)


def _say_findings(result: "Study", names: dict[int, str]) -> None:
    """Print a study's summary, its comparisons and the command that replays its best run."""
    _say_summary(result, names)
    _say_comparisons(result, names)
    say(f"The tables and the figure are in {result.folder}. Watch the best run:")
    ranking = result.measure if result.measure in _HIGHER_IS_BETTER else "score"
    best = max(result.results, key=lambda row: row[ranking])
    say(f"  {command('replay', Path(str(result.folder), best['folder']))}")


def _say_summary(result: "Study", names: dict[int, str]) -> None:
    """Print each condition's median and quartiles, and how many of its runs passed the audit."""
    from worlds.standards import show_fitness

    width = max(map(len, names.values()))
    say(f"The champions' {result.measure}, over {counted(result.summary[0]['runs'], 'seed')}:")
    for row in result.summary:
        median, low, high = (show_fitness(row[name]) for name in ("median", "q1", "q3"))
        spread = f"median {median}, middle half {low} to {high}"
        passed = row["audits_passed"]
        audits = "" if passed is None else f"; {passed} passed the audit"
        say(f"  {names[row['condition']]:<{width}}  {spread}{audits}")


def _say_comparisons(result: "Study", names: dict[int, str]) -> None:
    """Print which conditions differ significantly, the smallest p-value first."""
    from evolution.studies.statistics import LEVEL, TEST
    from evolution.studies.study_folder import COMPARISONS

    if not (count := len(result.comparisons)):
        return
    found = [row for row in result.comparisons if row["significant"]]
    found.sort(key=lambda row: row["p_holm"])
    say(f"Test: {TEST}, at {LEVEL:.0%}, with Holm's correction for {counted(count, 'comparison')}.")
    say("Beyond chance:" if found else "No difference is beyond chance.")
    verb = "beats" if result.measure in _HIGHER_IS_BETTER else "is higher than"
    for row in found[:_MOST_LISTED]:
        pair = names[row["first"]], names[row["second"]]
        higher, lower = pair if row["superiority"] > 0.5 else reversed(pair)
        say(f"  {higher} {verb} {lower} (p = {row['p_holm']:.2g})")
    if len(found) > _MOST_LISTED:
        say(f"  and {len(found) - _MOST_LISTED:,} more, in {COMPARISONS}")
    if len(found) < count:
        others = f"Not beyond chance: the other {count - len(found):,}. " if found else ""
        say(f"{others}That does not show that they are equal; more seeds may tell them apart.")

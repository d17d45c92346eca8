"""`evogait evolve`, `resume`, `refine` and `train`."""

import contextlib
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Exit, Option
from typer.core import TyperCommand

from evogait.commands import options
from evogait.commands.output import command, say
from evogait.commands.summary import say_result
from evogait.console import INTERRUPTED
from storage.errors import InputError, printable, quoted

if TYPE_CHECKING:
    from evolution.runs.outcomes import Progress, Run
    from worlds.experiment import Experiment

Out = Annotated[Path | None, Option(metavar="DIR", help="A new folder. Default: under runs/.")]
OtherBody = Annotated[str | None, Option(metavar="CREATURE", help="Use this body instead.")]
NoAudit = Annotated[bool, Option("--no-audit", help="Skip the closing audit.")]
Watch = Annotated[bool, Option("--watch", help="Show the search in a window as it goes.")]


class TakesOneConfig(TyperCommand):
    """A command that refuses a second argument by pointing to `--creature`."""

    allow_extra_args = True  # or the parser would refuse it first, with no advice

    def invoke(self, ctx: Any) -> Any:
        """Run the command, unless the parser has left arguments over in `ctx.args`."""
        if ctx.args:
            problem = f"{self.name} takes one CONFIG, and {quoted(ctx.args[0])} is a second"
            advice = "to use a body, give --creature FILE; to change a setting, --set a.b=VALUE"
            raise InputError(f"{problem}; {advice}")
        return super().invoke(ctx)


def evolve(
    config: Annotated[
        str,
        Argument(
            metavar="CONFIG", help="A config; a creature, for sprint; or a champion to make again."
        ),
    ],
    creature: OtherBody = None,
    gait: options.Gait = None,
    out: Out = None,
    seed: options.Seed = None,
    workers: options.Workers = None,
    generations: Annotated[int | None, Option(metavar="N", help="For all stages together.")] = None,
    time: Annotated[
        float | None, Option(metavar="SECONDS", help="For all stages together.")
    ] = None,
    settings: options.Set = None,
    start: Annotated[
        list[str] | None, Option(metavar="CHAMPION", help="Start from it. May be given many times.")
    ] = None,
    cluster: options.Cluster = None,
    engine: options.Engine = "compiled",
    no_audit: NoAudit = False,
    watch: Watch = False,
) -> None:
    """Evolve a gait for a creature, or from a config."""
    from evogait import evolving
    from evogait.commands.gait_flag import Request, with_gait
    from evolution.runs.input_files import read_config

    config, creature, settings = with_gait(Request(config, creature, settings or []), gait)
    loaded = read_config(config, settings, creature, start or ())
    flags = {"seed": seed, "generations": generations, "time": time, "workers": workers}
    more = {"cluster": cluster, "engine": engine, "audit": not no_audit}
    with options.new_folder(out, loaded.creature.name) as folder:
        _run(evolving.evolve, loaded, loaded, folder, watch, out=folder, **flags, **more)


def resume(
    folder: Annotated[Path, Argument(metavar="DIR", help="A run's or a study's folder.")],
    generations: Annotated[int | None, Option(metavar="N", help="Run this many more.")] = None,
    time: Annotated[float | None, Option(metavar="SECONDS", help="Run this much longer.")] = None,
    workers: options.Workers = None,
    cluster: options.Cluster = None,
    engine: options.Engine = "compiled",
    no_audit: NoAudit = False,
    watch: Watch = False,
) -> None:
    """Finish a run or a study that was stopped, or extend a finished run."""
    from evogait import evolving
    from evogait.commands.study import resume_study
    from evolution.runs.reading import stored_config
    from storage.run_layout import is_study

    if is_study(folder):
        for_one_run = {"generations": generations, "time": time, "watch": watch}
        return resume_study(folder, workers, cluster, engine, not no_audit, **for_one_run)
    flags = {"generations": generations, "time": time, "workers": workers, "engine": engine}
    config = stored_config(folder)
    _run(
        evolving.resume, folder, config, folder, watch, audit=not no_audit, cluster=cluster, **flags
    )


def refine(
    champion: Annotated[str, Argument(metavar="CHAMPION")],
    out: Out = None,
    method: Annotated[str, Option(metavar="ascent|anneal|cma", help="The optimiser.")] = "ascent",
    steps: Annotated[int, Option(metavar="N", help="How many changes to try.")] = 1000,
    seed: options.Seed = None,
    workers: options.Workers = None,
    settings: options.Set = None,
    engine: options.Engine = "compiled",
    no_audit: NoAudit = False,
) -> None:
    """Fine-tune a champion. The result is never worse."""
    from evogait import evolving
    from evolution.runs.input_files import read_champion

    given = read_champion(champion, settings or ())
    flags = {"method": method, "steps": steps, "seed": seed, "workers": workers, "engine": engine}
    with options.new_folder(out, f"{given.creature.name}-refined") as folder:
        _run(evolving.refine, given, given, folder, out=folder, audit=not no_audit, **flags)


def train(
    config: Annotated[
        str, Argument(metavar="CONFIG", help="A config with an mlp; a creature, for ppo.")
    ],
    creature: OtherBody = None,
    out: Out = None,
    seed: options.Seed = None,
    workers: options.Workers = None,
    generations: Annotated[int | None, Option(metavar="N", help="Of a few updates each.")] = None,
    time: Annotated[float | None, Option(metavar="SECONDS", help="Train this long.")] = None,
    settings: options.Set = None,
    start: Annotated[str | None, Option(metavar="CHAMPION", help="Start from its weights.")] = None,
    no_audit: NoAudit = False,
) -> None:
    """Train an mlp controller by reinforcement learning (PPO)."""
    from evogait import evolving
    from evolution.runs.input_files import read_config

    given = {"creature": creature, "overrides": settings or (), "start": [start] if start else []}
    flags = {"seed": seed, "generations": generations, "time": time, "workers": workers}
    loaded = read_config(config, settings or (), creature, for_a_body="ppo")
    with options.new_folder(out, f"{loaded.creature.name}-ppo") as folder:
        _run(
            evolving.train, config, loaded, folder, out=folder, audit=not no_audit, **given, **flags
        )


def _run(
    job: Callable[..., "Run"],
    subject: Any,
    experiment: "Experiment",
    folder: Path,
    watch: bool = False,
    /,
    **flags: Any,
) -> None:
    """Call `job(subject, **flags)` under a progress bar, and print its result or how to resume.

    `job` is a search of the Python API, which writes `folder`. `watch` adds a window.
    """
    from evogait.commands.progress_bar import ProgressBar

    with contextlib.ExitStack() as stack:
        window = None
        if watch:
            from viewer.replay.watcher import WatchWindow

            window = stack.enter_context(WatchWindow(experiment, folder))
        with (
            _saying_how_to_resume(folder, flags.get("cluster")),
            ProgressBar(experiment.task) as bar,
        ):

            def progress(news: "Progress") -> None:
                bar(news)
                if window:
                    window(news)

            run = job(subject, progress=progress, **flags)
        say_result(run, folder, flags.get("engine", "compiled"))
        if window and sys.stderr.isatty():  # a script must not be left waiting for a click
            window.show_champion()


@contextlib.contextmanager
def _saying_how_to_resume(folder: Path, cluster: str | None) -> Iterator[None]:
    """End with the command that resumes the run, if it is stopped or cannot write a file."""
    from evolution.runs.outcomes import Interrupted
    from storage.manifest import latest_path
    from storage.run_layout import CHAMPION, CONFIG
    from storage.writing import WriteError

    go_on = command("resume", folder, *(("--cluster", cluster) if cluster else ()))
    try:
        yield
    except Interrupted as stop:
        kept = f" The best so far is {latest_path(folder, CHAMPION)}." if stop.champion else ""
        print(printable(f"Stopped.{kept} To go on:"), file=sys.stderr)
        say(f"  {go_on}")
        raise Exit(INTERRUPTED) from None
    except WriteError as error:
        if not (folder / CONFIG).exists():  # there is no run to resume yet
            raise
        advice = "The run is safe up to its last checkpoint. Mend that, then:"
        raise InputError(f"{error}. {advice} {go_on}") from None

"""The Python API: figures of how runs went."""

from pathlib import Path
from typing import TYPE_CHECKING

from evogait.arguments import checks_types
from evogait.evolving import history
from evolution.runs.files import Source
from evolution.runs.runner import Run
from evolution.studies.groups import grouped
from storage.errors import ArgumentError, InputError, quoted, suggest

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@checks_types
def plot(*runs: Source | Run, out: Source | None = None, by: str = "generation") -> "Figure":
    """Draw a run's fitness and diversity, or compare several runs, as a matplotlib figure.

    `by` is what runs along the x axis: "generation", "trials" or "steps". `out` names a .png, .svg
    or .pdf to write too. A study's folder, or four or more runs of which some differ only in their
    seeds, are drawn as medians with bands.
    """
    from viewer.export.pictures import check_target
    from viewer.export.plot import AXES, FORMATS, history_figure, write_plot
    from viewer.export.study_plot import groups_figure

    if not runs:
        raise InputError("give at least one run")
    if by.casefold() not in AXES:
        raise ArgumentError("by", f"has no choice {quoted(by)}; {suggest(by, AXES)}")
    if grouping := grouped(_named(runs)):
        figure = groups_figure(grouping, by.casefold())
    else:
        histories = {name: history(run) for name, run in _named(runs).items()}
        for name, rows in histories.items():
            if not rows:
                raise InputError("this run has no generation yet, so nothing to plot", file=name)
        figure = history_figure(histories, by.casefold())
    if out is not None:
        check_target(Path(out), FORMATS)
        write_plot(Path(out), figure)
    return figure


def _named(runs: tuple[Source | Run, ...]) -> dict[str, Source | Run]:
    """By their folders' names, or by whole paths where those are alike."""

    def name(number: int, run: Source | Run, whole: bool) -> str:
        if not isinstance(run, Run):
            return str(Path(run)) if whole else Path(run).resolve().name
        if run.folder:
            return f"{run.folder} ({number})" if whole else run.folder.resolve().name
        return run.champion.creature.name + f" ({number})" * whole

    short = {name(number, run, False): run for number, run in enumerate(runs, 1)}
    if len(short) == len(runs):
        return short
    return {name(number, run, True): run for number, run in enumerate(runs, 1)}

"""The Python API: figures of how runs went."""

from pathlib import Path

from matplotlib.figure import Figure

from evogait.arguments import checks_types
from evogait.evolving import history
from evolution.runs.ancestry import family_lines, has_bodies, is_of_bodies
from evolution.runs.input_files import Source, read_champion
from evolution.runs.outcomes import Run
from evolution.runs.reading import read_lineage
from evolution.runs.zoo import read_zoo
from evolution.studies.groups import grouped
from storage.errors import ArgumentError, InputError, quoted, suggest
from storage.run_layout import LINEAGE, ZOO
from viewer.export.body_tree import MOST_LINES, body_tree_figure
from viewer.export.family_tree import family_figure
from viewer.export.gallery import gallery_figure
from viewer.export.history_plot import AXES, history_figure
from viewer.export.pictures import check_target
from viewer.export.plot_style import FORMATS, write_plot
from viewer.export.study_plot import groups_figure
from viewer.export.zoo_plot import zoo_figure

FIGURES = ("history", "zoo", "lineage")


@checks_types
def plot(
    *runs: Source | Run, out: Source | None = None, by: str = "generation", show: str | None = None
) -> Figure:
    """Draw a run's fitness and diversity, or compare several runs, as a matplotlib figure.

    `show` is "history" for that, "zoo" for a run's map, front or gallery of creatures, or
    "lineage" for its family tree. A lone run with a zoo shows the zoo by default.
    `by` is what runs along the x axis: "generation", "trials" or "steps". `out` names a .png, .svg
    or .pdf to write too. A study's folder, or four or more runs of which some differ only in their
    seeds, are drawn as medians with bands.
    """
    if not runs:
        raise InputError("give at least one run")
    if by.casefold() not in AXES:
        raise ArgumentError("by", f"has no choice {quoted(by)}; {suggest(by, AXES)}")
    named = _named(runs)
    show = _chosen(show, named, by.casefold())
    if out is not None:
        check_target(Path(out), FORMATS)
    if show == "history":
        figure = _history_figure(named, by.casefold())
    else:
        figure = (_zoo_figure if show == "zoo" else _family_figure)(*named.popitem())
    if out is not None:
        write_plot(Path(out), figure)
    return figure


def figures_of(run: Source | Run) -> list[str]:
    """The values of `show` that this run has something for."""
    folder = run.folder if isinstance(run, Run) else Path(run)
    has_zoo = run.zoo if isinstance(run, Run) else any(Path(run, ZOO).glob("*.json"))
    has = {"history": True, "zoo": has_zoo, "lineage": folder and (folder / LINEAGE).exists()}
    return [name for name in FIGURES if has[name]]


def _chosen(show: str | None, runs: dict[str, Source | Run], by: str) -> str:
    """Check `show`, or choose the figure that suits these runs if it is None."""
    first, *others = runs.values()
    if show is None:
        plain = others or by != "generation" or "zoo" not in figures_of(first)
        return "history" if plain else "zoo"
    if show.casefold() not in FIGURES:
        raise ArgumentError("show", f"has no choice {quoted(show)}; {suggest(show, FIGURES)}")
    if others and show.casefold() != "history":
        raise ArgumentError("show", f"can draw the {show.casefold()} of only one run at a time")
    return show.casefold()


def _zoo_figure(name: str, run: Source | Run) -> Figure:
    """Draw a run's map, front or gallery of creatures."""
    if not (zoo := run.zoo if isinstance(run, Run) else read_zoo(Path(run))):
        history(run)  # says so if this is no run at all
        problem = "this run has no zoo; a stage of `map_elites`, `nsga2`, `bodies` or `reshape`"
        raise InputError(f"{problem} leaves one as its run ends", file=name)
    return (gallery_figure if is_of_bodies(zoo) else zoo_figure)(name, zoo)


def _family_figure(name: str, run: Source | Run) -> Figure:
    """Draw a run's family tree: of its bodies, or of its GA's genomes."""
    folder = run.folder if isinstance(run, Run) else Path(run)
    if folder is None:
        raise InputError("only a run's folder holds its lineage; evolve it with out=FOLDER")
    if has_bodies(folder):
        return _body_tree_figure(name, folder)
    if not (individuals := read_lineage(folder)):
        raise InputError("this run has no lineage; only a `ga` stage records one", file=name)
    return family_figure(name, individuals)


def _body_tree_figure(name: str, folder: Path) -> Figure:
    """The family tree of the zoo's creatures, or of an unfinished run's champion so far."""
    bodies = {member.name: member.champion for member in read_zoo(folder)[:MOST_LINES]}
    bodies = bodies or {"best so far": read_champion(folder)}
    lines = family_lines(folder, list(bodies.values()))
    return body_tree_figure(name, dict(zip(bodies, lines, strict=True)))


def _history_figure(runs: dict[str, Source | Run], by: str) -> Figure:
    """Draw the runs' curves: as medians with bands if they form groups, or else each its own."""
    if grouping := grouped(runs):
        return groups_figure(grouping, by)
    histories = {name: history(run) for name, run in runs.items()}
    for name, rows in histories.items():
        if not rows:
            raise InputError("this run has no generation yet, so nothing to plot", file=name)
    return history_figure(histories, by)


def _named(runs: tuple[Source | Run, ...]) -> dict[str, Source | Run]:
    """The runs by their folders' names, or by whole paths where those names are alike."""

    def name(number: int, run: Source | Run, whole: bool) -> str:
        """A run's name: its folder's last part, or with `whole` enough to tell it apart."""
        if not isinstance(run, Run):
            return str(Path(run)) if whole else Path(run).resolve().name
        if run.folder:
            return f"{run.folder} ({number})" if whole else run.folder.resolve().name
        return run.champion.creature.name + f" ({number})" * whole

    short = {name(number, run, False): run for number, run in enumerate(runs, 1)}
    if len(short) == len(runs):
        return short
    return {name(number, run, True): run for number, run in enumerate(runs, 1)}

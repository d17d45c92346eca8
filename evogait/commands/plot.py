"""`evogait plot`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from evogait.commands.output import say


def plot(
    folders: Annotated[list[Path], Argument(metavar="DIR...", help="Runs' folders, or a study's.")],
    out: Annotated[
        Path | None,
        Option(
            metavar="FILE.png|.svg|.pdf",
            help="Default: history.png, zoo.png and lineage.png in the run's folder, where it has"
            " those; for several runs, comparison.png here.",
        ),
    ] = None,
    by: Annotated[
        str, Option(metavar="generation|trials|steps", help="What runs along the x axis.")
    ] = "generation",
    show: Annotated[
        str | None,
        Option(metavar="history|zoo|lineage", help="The curves, the zoo, or the family tree."),
    ] = None,
) -> None:
    """Draw a run's fitness, its zoo and its family tree, or compare several runs."""
    from evogait import plotting

    alone = len(set(folders)) == 1
    files = {show: out or Path("comparison.png")}
    if alone and not out:
        shown = [show] if show else plotting.figures_of(folders[0])
        files = {each: folders[0] / f"{each.casefold()}.png" for each in shown}
    for each, path in files.items():
        plotting.plot(*dict.fromkeys(folders), out=path, by=by, show=each)
        say(f"Wrote {path}.")

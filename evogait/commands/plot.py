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
            help="Default: history.png in the run's folder; for several, comparison.png here.",
        ),
    ] = None,
    by: Annotated[
        str, Option(metavar="generation|trials|steps", help="What runs along the x axis.")
    ] = "generation",
) -> None:
    """Draw a run's fitness and diversity, or compare several runs."""
    from evogait import plotting

    alone = len(set(folders)) == 1
    out = out or (folders[0] / "history.png" if alone else Path("comparison.png"))
    plotting.plot(*dict.fromkeys(folders), out=out, by=by)
    say(f"Wrote {out}.")

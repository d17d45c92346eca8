"""`evogait plot`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from evogait.commands.output import say
from storage.errors import InputError, quoted, suggest


def plot(
    folders: Annotated[list[Path], Argument(metavar="DIR...", help="Runs' folders.")],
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
    from evolution.runs.folder import read_history
    from viewer.export.pictures import check_target
    from viewer.export.plot import AXES, FORMATS, write_plot

    if by.casefold() not in AXES:
        raise InputError(f"--by has no choice {quoted(by)}; {suggest(by, AXES)}")
    histories = {folder: read_history(folder) for folder in folders}
    for folder, history in histories.items():
        if not history:
            raise InputError("this run has no generation yet, so nothing to plot", file=folder)
    out = out or (folders[0] / "history.png" if len(histories) == 1 else Path("comparison.png"))
    check_target(out, FORMATS)
    names = [folder.resolve().name for folder in histories]
    if len(set(names)) < len(names):
        names = list(map(str, histories))
    write_plot(out, dict(zip(names, histories.values(), strict=True)), by.casefold())
    say(f"Wrote {out}.")

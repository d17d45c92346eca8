"""`evogait animate`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from evogait.commands.output import say


def animate(
    keyframes: Annotated[
        str, Argument(metavar="KEYFRAMES", help="An animation file, or a shipped name.")
    ],
    export: Annotated[
        Path | None,
        Option(metavar="FILE.gif|.mp4|.png", help="Write a file, with no window. PNG is a strip."),
    ] = None,
    duration: Annotated[
        float | None, Option(metavar="SECONDS", help="How much to export. Default: all of it.")
    ] = None,
    size: Annotated[str | None, Option(metavar="WIDTHxHEIGHT", help="In pixels.")] = None,
) -> None:
    """Watch keyframes in 3D. In the window, ? lists the keys."""
    from evogait import animating

    animating.animate(keyframes, export=export, duration=duration, size=size)
    if export:
        say(f"Wrote {export}.")

"""`evogait replay`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from evogait.commands import options
from evogait.commands.output import say


def replay(
    champions: Annotated[
        list[str],
        Argument(
            metavar="CHAMPION...", help="Or a run's folder, for its generations or ancestors."
        ),
    ],
    export: Annotated[
        Path | None,
        Option(
            metavar="FILE",
            help="Write a .gif or .mp4, a .png strobe, a live .html page,"
            " an .mjs module for a web game, or a looping .glb.",
        ),
    ] = None,
    settings: options.Set = None,
    duration: Annotated[
        float | None, Option(metavar="SECONDS", help="How much to show. Default: one trial.")
    ] = None,
    size: Annotated[str | None, Option(metavar="WIDTHxHEIGHT", help="In pixels.")] = None,
    panels: Annotated[
        bool, Option("--panels", help="Export the brain and the footfalls too.")
    ] = False,
    stride: Annotated[
        bool, Option("--stride", help="In a .png, show the phases and footfalls of one stride.")
    ] = False,
    sprites: Annotated[
        bool,
        Option(
            "--sprites", help="Make the .png a sprite sheet, with an atlas. --size is a frame's."
        ),
    ] = False,
) -> None:
    """Watch a champion, or race several. In the window, ? lists the keys."""
    from evogait import viewing

    def report(line: str) -> None:
        say(line)
        sys.stdout.flush()

    viewing.replay(
        *champions,
        export=export,
        overrides=settings or (),
        duration=duration,
        size=size,
        panels=panels,
        stride=stride,
        report=report,
        inline=False,
        sprites=sprites,
    )
    if export:
        atlas = f" and {export.with_suffix('.json')}" if sprites else ""
        say(f"Wrote {export}{atlas}.")

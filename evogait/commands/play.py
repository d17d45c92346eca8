"""`evogait play`."""

from typing import Annotated

from typer import Argument, Option

from evogait.commands import options


def play(
    champion: Annotated[str, Argument(metavar="CHAMPION", help="Such as dog-agile.")],
    ground: Annotated[
        str | None,
        Option(metavar="NAME", help="flat, slopes, rough, steps or course. Default: its own."),
    ] = None,
    settings: options.Set = None,
    size: Annotated[str | None, Option(metavar="WIDTHxHEIGHT", help="In pixels.")] = None,
) -> None:
    """Drive a champion with the keys or a gamepad. In the window, ? lists the keys."""
    from evogait import playing

    playing.play(champion, ground=ground, overrides=settings or (), size=size)

"""`evogait edit`."""

from typing import Annotated

from typer import Argument, Option

from evogait.commands import options


def edit(
    creature: Annotated[
        str | None,
        Argument(
            metavar="[CREATURE]",
            help="A body to open, a .yaml file to make, or a picture to draw over.",
        ),
    ] = None,
    config: Annotated[
        str, Option("--config", metavar="CONFIG", help="What the E key evolves with at first.")
    ] = "sprint",
    settings: options.Set = None,
) -> None:
    """Draw a creature, drop it and evolve it. In the window, ? lists the keys."""
    from evogait.commands.background import BackgroundRuns
    from storage.shipped import locate
    from viewer.editor.draft import Draft
    from viewer.editor.editor_view import EditorView
    from viewer.window import require_display, show

    draft = Draft() if creature is None else Draft.open(creature)
    locate(config, "config")
    require_display(
        "edit",
        "copy a body's YAML out with `evogait new NAME`, and see its gait with"
        " `evogait replay --export FILE.gif`",
    )
    with BackgroundRuns() as runs:
        show(EditorView(draft, runs.start, config, settings or ()))

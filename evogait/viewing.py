"""The Python API: watching champions, in a window or as a file."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from evogait.arguments import check_arguments, checks_types
from evogait.loading import AnyChampion, Overrides, load_champion
from evolution.runs.champion import Champion
from evolution.runs.files import Source
from evolution.runs.folder import CHAMPION, CONFIG
from evolution.runs.runner import Run
from storage.errors import InputError
from storage.shipped import locate


@checks_types
def replay(
    *champions: AnyChampion,
    export: Source | None = None,
    overrides: Overrides = (),
    duration: float | None = None,
    size: str | tuple[int, int] | None = None,
    panels: bool = False,
    report: Callable[[str], None] | None = None,
) -> None:
    """Show a champion's typical trial in a window, or write it to a .gif, .mp4 or .png.

    Several champions race in the first one's world. A run's folder shows its generations too.
    `size` is in pixels, and `panels` adds the brain and the footfalls to an exported animation.
    `report` gets a line of figures for each champion, before anything is shown.
    """
    from viewer.export import pictures as files
    from viewer.export.filming import export_replay
    from viewer.replay.player import ReplayView
    from viewer.replay.programme import Programme
    from viewer.window import SIZE, Window, require_display

    if not champions:
        raise InputError("give at least one champion")
    check_arguments(duration=duration)
    pixels = None if size is None else files.parse_size(size)
    loaded = [load_champion(each, overrides=overrides) for each in champions]
    if export is None:
        require_display("replay")
    else:
        files.check_target(Path(export))
    paths = list(map(_path_of, champions))
    run = paths[0] if len(paths) == 1 and paths[0] and (paths[0] / CONFIG).is_file() else None
    programme = Programme(list(zip(_names(paths, loaded), loaded, strict=True)), duration, run)
    if report:
        for figures in programme.figures:
            report(f"{figures.name}: {figures}")
    if export is None:
        with Window(pixels or SIZE) as window:
            window.run(ReplayView(programme))
    else:
        export_replay(programme, Path(export), pixels, panels)


def _path_of(given: AnyChampion) -> Path | None:
    if isinstance(given, Run):
        return given.folder
    return None if isinstance(given, Champion | Mapping) else locate(given, "champion")


def _names(paths: Sequence[Path | None], champions: Sequence[Champion]) -> list[str]:
    """A file's name, or its run's, numbered where two are alike."""

    def name(path: Path | None, champion: Champion) -> str:
        if path and path.name == CHAMPION:
            path = path.parent
        if path is None or (path.is_dir() and len(paths) == 1):
            return champion.creature.name
        return path.resolve().name if path.is_dir() else path.stem

    names = list(map(name, paths, champions))
    return [
        f"{each} ({names[: index + 1].count(each)})" if names.count(each) > 1 else each
        for index, each in enumerate(names)
    ]

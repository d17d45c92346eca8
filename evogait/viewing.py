"""The Python API: watching champions in a window or a notebook, or as a file."""

import logging
from collections.abc import Callable
from functools import partial
from pathlib import Path

from evogait import notebook
from evogait.arguments import check_arguments, checks_types
from evogait.lineup import Lineup
from evogait.loading import AnyChampion, Overrides, as_settings
from evolution.runs.input_files import Source
from storage.errors import InputError
from storage.writing import write_text
from viewer.export.filming import export_replay, film_size, stride_figure
from viewer.export.gltf import write_gltf
from viewer.export.motion import Motion, commanded_motions, stride_motion
from viewer.export.pictures import FORMATS, check_length, check_target, parse_size, write_png
from viewer.export.sprites import SMALLEST_FRAME, check_sprites, write_sprites
from viewer.replay.player import ReplayView
from viewer.replay.playlist import Playlist
from viewer.web.es_module import es_module
from viewer.window import SIZE, require_display, show

log = logging.getLogger("evogait")
_PAGE, _GLTF, _MODULE = ".html", ".glb", ".mjs"


@checks_types
def replay(
    *champions: AnyChampion,
    export: Source | None = None,
    overrides: Overrides = (),
    duration: float | None = None,
    size: str | tuple[int, int] | None = None,
    panels: bool = False,
    stride: bool = False,
    report: Callable[[str], None] | None = None,
    inline: bool = True,
    sprites: bool = False,
) -> None:
    """Show a champion's typical trial, or write it to a .gif, .mp4, .png, .html, .mjs or .glb.

    Several champions race in the first one's world. A run shows its zoo too, and its generations
    or, if bodies evolved, its champion's ancestors. Its page is its report.
    `size` is in pixels, and `panels` adds the brain and the footfalls to a film. `stride` makes a
    .png show the phases of one stride, with its footfalls and measures. `sprites` makes it a
    sprite sheet with an atlas beside it, and `size` is then one frame's.
    `report` gets a line of figures for each champion, before anything is shown. In a notebook the
    player appears under the cell, unless `inline` is false; elsewhere it opens a window.
    """
    if not champions:
        raise InputError("give at least one champion")
    check_arguments(duration=duration)
    read_size = partial(parse_size, min_side=SMALLEST_FRAME) if sprites else parse_size
    pixels, seconds = None if size is None else read_size(size), duration and float(duration)
    path = None if export is None else Path(export)
    if stride and not (path and path.suffix.lower() == ".png"):
        raise InputError("--stride draws a still figure; give --export a name that ends in .png")
    if sprites and (stride or not (path and path.suffix.lower() == ".png")):
        problem = "--sprites writes a sprite sheet; give --export a name that ends in .png"
        raise InputError(problem + ", and leave out --stride" * stride)
    lineup = Lineup(champions, as_settings(overrides))
    inline = inline and notebook.in_notebook()
    if path:
        _check_export(path, lineup, seconds, pixels, panels)
        if sprites:
            _check_sheet(path, lineup)
    elif not inline:
        require_display("replay")
    playlist = lineup.playlist(seconds, with_zoo=not path and not inline)
    lines = [f"{figures.name}: {figures}" for figures in playlist.figures]
    for line in lines:
        if report:
            report(line)
    if path and stride:
        write_png(path, stride_figure(playlist, pixels).image())
    elif path and sprites:
        write_sprites(path, _motions(path, lineup, playlist), pixels)
    elif path:
        _export(path, lineup, playlist, pixels, panels)
    elif inline:
        lines.append("The player needs HTML. For a window, call replay with inline=False.")
        notebook.show_page(lineup.page(playlist), "\n".join(lines))
    else:
        show(ReplayView(playlist), pixels or SIZE)


def _check_export(
    path: Path, lineup: Lineup, duration: float | None, size: tuple[int, int] | None, panels: bool
) -> None:
    """Refuse what cannot be made, before any trial is run for it."""
    check_target(path, (*FORMATS, _PAGE, _MODULE, _GLTF))
    if path.suffix.lower() in (_GLTF, _MODULE) and len(lineup.champions) > 1:
        problem = f"a {path.suffix.lower()} holds one creature; export each champion by itself"
        raise InputError(problem, file=path)
    if path.suffix.lower() not in (_PAGE, _MODULE, _GLTF):
        seconds = duration or lineup.champions[0].task.duration
        check_length(path, film_size(path, size, panels), seconds)
    elif size:
        log.warning("--size does nothing for a %s file, which fits any view.", path.suffix)
    if panels and path.suffix.lower() in (".png", _PAGE, _MODULE, _GLTF):
        log.warning("--panels does not apply to a %s file, only to a .gif or .mp4.", path.suffix)


def _export(
    path: Path, lineup: Lineup, playlist: Playlist, size: tuple[int, int] | None, panels: bool
) -> None:
    """Write a playlist as the kind of file that the path's ending names."""
    if path.suffix.lower() == _PAGE:
        write_text(path, lineup.page(playlist))
    elif path.suffix.lower() == _MODULE:
        write_text(path, es_module(playlist.scene(playlist.last).clips[0]))
    elif path.suffix.lower() == _GLTF:
        motions = {motion.name: motion for motion in _motions(path, lineup, playlist)}
        if "stride" in motions:  # the only motion of a champion that takes no commands
            write_gltf(path, motions["stride"])
        else:
            write_gltf(path, motions["walk"], list(motions.values()))
    else:
        export_replay(playlist, path, size, panels)


def _check_sheet(path: Path, lineup: Lineup) -> None:
    """Refuse a sprite sheet of several champions, or one whose atlas may not be written."""
    if len(lineup.champions) > 1:
        raise InputError("a sheet holds one creature; export each champion by itself", file=path)
    check_sprites(path)


def _motions(path: Path, lineup: Lineup, playlist: Playlist) -> list[Motion]:
    """Make what a game gets: one stride, or each motion of a champion that takes commands."""
    shown = playlist.scene(playlist.last).clips[0]  # the only champion's clip
    if lineup.champions[0].speeds:
        return commanded_motions(lineup.champions[0], shown.name)
    motion = stride_motion(shown)
    _warn_of_falls(path, playlist)
    return [motion]


def _warn_of_falls(path: Path, playlist: Playlist) -> None:
    """Warn if the gait falls, since one looping stride looks sound even then."""
    figures, shown = playlist.figures[0], playlist.scene(playlist.last).clips[0]
    if figures.falls:
        when = f"in {figures.falls} of {figures.trials} trials"
    elif shown.has_fallen(shown.ends_at):
        when = f"after {shown.ends_at:.1f} s"
    else:
        return
    words = "This gait falls %s. The %s loops one stride, and does not show that."
    log.warning(words, when, path.suffix)

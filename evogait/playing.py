"""The Python API: driving a champion with the keys or a gamepad."""

import logging

from evogait.arguments import checks_types
from evogait.lineup import Lineup
from evogait.loading import AnyChampion, Overrides, as_settings
from storage.errors import ArgumentError, quoted, suggest
from viewer.export.pictures import parse_size
from viewer.play.game import Game, grounds_for
from viewer.play.play_view import PlayView
from viewer.window import SIZE, require_display, show

log = logging.getLogger("evogait")


@checks_types
def play(
    champion: AnyChampion,
    *,
    ground: str | None = None,
    overrides: Overrides = (),
    size: str | tuple[int, int] | None = None,
) -> None:
    """Open a window in which the keys or a gamepad drive a champion, and the mouse shoves it.

    `ground` is `flat`, `slopes`, `rough`, `steps` or `course`; by default it starts on the
    champion's own. `size` is in pixels. A champion that takes no commands opens too.
    """
    pixels = SIZE if size is None else parse_size(size)
    lineup = Lineup([champion], as_settings(overrides))
    grounds = grounds_for(lineup.champions[0])
    if ground is not None and ground.casefold() not in grounds:
        hint = suggest(ground, grounds) if grounds else "this champion lives in water"
        raise ArgumentError("ground", f"cannot be {quoted(ground)}; {hint}")
    require_display("play", "`evogait replay CHAMPION --export FILE.html` plays in a browser")
    game = Game(lineup.names[0], lineup.champions[0], ground and ground.casefold())
    if game.advice:
        log.info("%s", game.advice)
    show(PlayView(game), pixels)

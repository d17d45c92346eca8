"""Shows a zoo of creatures as a grid, in which each can be clicked."""

from collections.abc import Callable, Sequence
from functools import partial

from evolution.runs.zoo import ZooMember
from viewer import theme
from viewer.drawing.canvas import Box, Canvas
from viewer.replay.grid import Tile, cells, draw_tile
from viewer.replay.playback import BAR, PlaybackView
from viewer.view import Action, rule

_PAGE = 20  # creatures


class ZooView(PlaybackView):
    """Plays a zoo's creatures side by side, a page at a time, for one to be picked.

    It then closes, and tells `on_pick` that one's place in the zoo.
    """

    keys = (
        ("Click a creature", "Play it"),
        ("Space", "Pause or play"),
        ("[ ]", f"In a zoo of more than {_PAGE}: the page before or after"),
        ("F11", "Full screen"),
        ("Z, Esc, Q", "Back to the replay"),
    )

    def __init__(self, zoo: Sequence[ZooMember], on_pick: Callable[[int], None]) -> None:
        super().__init__()
        self._zoo, self._on_pick = zoo, on_pick
        self._tiles: dict[int, Tile] = {}
        self._first = 0  # on this page

    @property
    def title(self) -> str:
        return "evogait replay: the zoo"

    @property
    def _shown(self) -> range:
        """List the places in the zoo of the creatures on this page."""
        return range(len(self._zoo))[self._first :][:_PAGE]

    def advance(self, seconds: float) -> None:
        """Run the trial of one creature that has no tile yet, or else let time pass.

        With one trial in each frame, the window never stalls for them all.
        """
        if absent := [place for place in self._shown if place not in self._tiles]:
            self._tiles[absent[0]] = Tile.of_member(self._zoo[absent[0]])
        elif self.is_playing:
            self.time += seconds

    def shortcuts(self) -> dict[str, Action]:
        turns = {"[": partial(self._turn_page, -1), "]": partial(self._turn_page, 1)}
        return super().shortcuts() | turns | {"z": self.on_close}

    def _turn_page(self, step: int) -> None:
        """Move on by `step` pages, wrapping round at either end."""
        firsts = range(0, len(self._zoo), _PAGE)
        self._first = firsts[(firsts.index(self._first) + step) % len(firsts)]

    def _pick(self, place: int) -> None:
        """Close this view, and tell `on_pick` the chosen member's index in the zoo."""
        self.closed = True
        self._on_pick(place)

    def paint(self, canvas: Canvas) -> None:
        """Draw this page's tiles as buttons, over the bar."""
        box, bar = canvas.box.split_y(-BAR)
        canvas.fill(box, theme.WELL)
        for place, cell in zip(self._shown, cells(box, min(len(self._zoo), _PAGE)), strict=False):
            if tile := self._tiles.get(place):
                draw_tile(canvas, cell, tile, self.time % tile.length, cell.holds(self.mouse))
                self.buttons[tile.title] = cell, partial(self._pick, place)
        self._paint_bar(canvas, bar)

    def _paint_bar(self, canvas: Canvas, bar: Box) -> None:
        """Draw the title, a hint and the buttons."""
        rule(canvas, bar, "top")
        y, right, shown = bar.centre[1], bar.right - 6, self._shown
        buttons = [("? Keys", self.toggle_help), ("Back", self.on_close)]
        words = "Click a creature to play it."
        if len(self._zoo) > _PAGE:
            buttons.append(("More", lambda: self._turn_page(1)))
            words = f"{shown[0] + 1} to {shown[-1] + 1} of {len(self._zoo)}. {words}"
        for label, action in buttons:
            right -= 72
            self.button(canvas, Box(right, y - 15, 66, 30), label, action)
        name = canvas.text("The zoo", (theme.MARGIN, y), theme.LARGE - 4, bold=True)
        canvas.text(words, (name.right + 16, y + 1), theme.SMALL + 1, theme.MUTED)

"""Defines the base of all that a window shows, and a few widgets that views share."""

from collections.abc import Callable, Mapping
from typing import ClassVar

from viewer import theme
from viewer.drawing.canvas import Box, Canvas, Point

Action = Callable[[], object]
_SAME_KEYS = {"=": "+", "page up": "[", "page down": "]"}


class View:
    """Draws itself in a window, and takes keys and the mouse.

    Override `paint`, and any of `advance`, `shortcuts` and the `on_` methods.
    Points are the canvas's.
    """

    keys: ClassVar[tuple[tuple[str, str], ...]] = ()
    """Each key and what it does, as `?` lists them."""
    frame_rate = 60
    is_game: ClassVar[bool] = False
    """If so, it hears gamepads, and a key that is held down does not repeat."""

    def __init__(self) -> None:
        self.closed = False
        self.helping = False
        self.mouse: Point = (-1.0, -1.0)
        self.held: Mapping[str, float] = {}  # each key that is down, and each stick's travel
        self.buttons: dict[str, tuple[Box, Action]] = {}  # as last drawn, by name
        self.child: View | None = None  # it has the window until it closes

    @property
    def front(self) -> "View":
        """Return the view that has the window."""
        return self.child.front if self.child and not self.child.closed else self

    @property
    def title(self) -> str:
        """Return the text for the window's title bar."""
        return "evogait"

    def advance(self, seconds: float) -> None:
        """Move on by this much real time. It is called before each frame."""

    def paint(self, canvas: Canvas) -> None:
        """Draw the view's own content on a cleared canvas."""
        raise NotImplementedError

    def shortcuts(self) -> dict[str, Action]:
        """Map keys, named like "a", "+", "space", "shift+left" or "ctrl+z", to what they do."""
        return {"escape": self.on_close, "q": self.on_close}

    def on_key(self, key: str) -> None:
        """Run a key's shortcut, if it has one."""
        if action := self.shortcuts().get(_SAME_KEYS.get(key, key)):
            action()

    def on_text(self, text: str) -> None:
        """Handle typed text, which comes after its key."""

    def on_press(self, point: Point, button: int) -> None:
        """Handle a press of the mouse that no drawn button took. The left mouse button is 1."""

    def on_move(self, point: Point) -> None:
        """Handle a move of the mouse, whether or not it is pressed."""

    def on_release(self, point: Point) -> None:
        """Handle the release of a mouse button."""

    def on_wheel(self, steps: float) -> None:
        """Handle a turn of the mouse's wheel. Steps above 0 are away from the user."""

    def on_drop(self, name: str) -> None:
        """Handle a file that was dropped on the window."""

    def on_close(self) -> None:
        """Handle a request to close, by closing."""
        self.closed = True

    def draw(self, canvas: Canvas) -> None:
        """Draw a whole frame: the view, and over it the list of keys if that is open."""
        canvas.clear()
        self.buttons = {}
        self.paint(canvas)
        if self.helping:
            self._list_keys(canvas)

    def key(self, key: str) -> None:
        """Open or close the list of keys, or else pass the key to `on_key`."""
        if self.helping or key in ("?", "h", "f1"):
            self.toggle_help()
        else:
            self.on_key(key)

    def press(self, point: Point, button: int = 1) -> None:
        """Close the list of keys, work the button under the mouse, or else call `on_press`."""
        self.mouse = point
        hit = [action for box, action in self.buttons.values() if box.holds(point)]
        if self.helping:
            self.toggle_help()
        elif hit and button == 1:
            hit[-1]()  # the last drawn is on top
        else:
            self.on_press(point, button)

    def move(self, point: Point) -> None:
        """Note where the mouse is, and call `on_move`."""
        self.mouse = point
        self.on_move(point)

    def toggle_help(self) -> None:
        self.helping = not self.helping

    def button(
        self, canvas: Canvas, box: Box, label: str, action: Action, on: bool = False, name: str = ""
    ) -> None:
        """Draw a button, and make it call `action` when clicked. `on` lights it."""
        fill = theme.ACCENT if on else theme.RULE if box.holds(self.mouse) else theme.WELL
        canvas.rect(box, fill, 7)
        if label:
            ink = theme.PAPER if on else theme.INK
            canvas.text(label, box.centre, theme.SMALL + 1, ink, "centre", max_width=box.width - 6)
        self.buttons[name or label] = box, action

    def sheet(self, canvas: Canvas, width: float, height: float) -> Box:
        """Dim everything, put a card in the middle, and return the room on it.

        Only the buttons that are drawn after it work.
        """
        canvas.rect(canvas.box, theme.fade(theme.INK, 0.35))
        canvas.written.clear()  # the text so far is now behind the sheet
        self.buttons = {}
        x, y = canvas.box.centre
        card = Box(x - width / 2, y - height / 2, width, height)
        canvas.rect(card, theme.PAPER, 14)
        return card.padded(26)

    def _list_keys(self, canvas: Canvas) -> None:
        """Draw the card that lists `keys`."""
        line = min(25.0, (canvas.box.height - 110) / max(len(self.keys), 1))
        card = self.sheet(canvas, 640, 92 + line * len(self.keys))
        canvas.text("Keys", (card.x, card.y + 8), theme.LARGE - 3, bold=True)
        for row, (key, meaning) in enumerate(self.keys):
            y = card.y + 50 + line * row
            canvas.text(key, (card.x, y), colour=theme.ACCENT, bold=True, max_width=180)
            canvas.text(meaning, (card.x + 190, y), max_width=card.width - 190)


def heading(canvas: Canvas, box: Box, words: str, note: str = "") -> Box:
    """Title a panel, and return the room that is left in it."""
    inner = box.inset(theme.MARGIN, 12, theme.MARGIN, 12)
    title = canvas.text(words, (inner.x, inner.y + 9), bold=True, max_width=inner.width)
    if note:
        room = inner.right - title.right - 12
        canvas.text(
            note, (inner.right, inner.y + 10), theme.SMALL, theme.MUTED, "right", max_width=room
        )
    return inner.inset(0, 28, 0, 0)


def rule(canvas: Canvas, box: Box, side: str) -> None:
    """Draw a hairline along the box's "top" or "left"."""
    thin = 1 / canvas.scale
    canvas.fill(box._replace(**{"height" if side == "top" else "width": thin}), theme.RULE)


def badge(
    canvas: Canvas, at: Point, words: str, colour: theme.Colour, max_width: float = 1e4
) -> None:
    """Draw a short notice in a pill, centred on a point."""
    width = min(canvas.measure(words, theme.SMALL + 1) + 26, max_width)
    canvas.rect(Box(at[0] - width / 2, at[1] - 13, width, 26), colour, 13)
    canvas.text(words, at, theme.SMALL + 1, theme.PAPER, "centre", max_width=width - 20)

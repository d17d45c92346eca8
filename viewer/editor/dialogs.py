"""Takes a line of typed text, and shows the questions that the editor asks."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from viewer import theme
from viewer.drawing.canvas import Box, Canvas
from viewer.view import Action, View


class Typing:
    """Holds a line of text while it is typed. All is selected at first, so typing replaces it."""

    def __init__(self, text: str, accept: Callable[[str], object]) -> None:
        self.text, self.accept, self.caret, self.selected = text, accept, len(text), True

    def insert(self, typed: str) -> None:
        """Put text in at the caret, or in the place of the whole line while that is selected."""
        self._replace(self.caret, self.caret, typed)

    def key(self, key: str) -> None:
        """Act on a key that erases, selects or moves the caret."""
        places = {"left": self.caret - 1, "right": self.caret + 1, "home": 0, "end": len(self.text)}
        if key == "backspace":
            self._replace(max(self.caret - 1, 0), self.caret, "")
        elif key == "delete":
            self._replace(self.caret, self.caret + 1, "")
        elif key == "ctrl+a":
            self.selected = True
        elif key in places:
            self.caret, self.selected = min(max(places[key], 0), len(self.text)), False

    def _replace(self, start: int, end: int, typed: str) -> None:
        """Replace the text from `start` to `end`, or all of it while it is selected."""
        before, after = ("", "") if self.selected else (self.text[:start], self.text[end:])
        self.text, self.caret, self.selected = before + typed + after, len(before + typed), False

    def draw(self, canvas: Canvas, box: Box, size: float = theme.SMALL + 1) -> None:
        """Draw the text in a field, scrolled so that the caret is in view."""
        canvas.rect(box, theme.PAPER, 5, theme.ACCENT)
        inner, first = box.inset(7, 3, 7, 3), 0
        while canvas.measure(self.text[first : self.caret], size) > inner.width - 14:
            first += 1
        shown, y = self.text[first:], box.centre[1]
        if self.selected and shown:
            width = min(canvas.measure(shown, size), inner.width)
            canvas.rect(inner._replace(width=width), theme.fade(theme.ACCENT, 0.22), 2)
        canvas.text(shown, (inner.x, y), size, max_width=inner.width)
        x = inner.x + canvas.measure(self.text[first : self.caret], size)
        canvas.line([(x, inner.y + 1), (x, inner.bottom - 1)], theme.INK)


@dataclass
class Dialog:
    """Asks a question on a card, with a button for each choice.

    Return takes the first choice, Esc cancels, and without `typing` a first letter chooses.
    """

    title: str
    note: str
    choices: Mapping[str, Action]
    typing: Typing | None = None

    def choice_for(self, key: str) -> Action | None:
        """Find the choice that a key stands for, if any."""
        for index, (label, action) in enumerate(self.choices.items()):
            if (key == "return" and not index) or (key == label[0].lower() and not self.typing):
                return action
        return None

    def draw(
        self, view: View, canvas: Canvas, choose: Callable[[Action], Action], problem: str
    ) -> None:
        """Draw the card, with any `problem` for its note. `choose` wraps each button's action."""
        lines = canvas.wrap(problem or self.note, 500)[:4]
        card = view.sheet(canvas, 560, 134 + 21 * len(lines) + 44 * bool(self.typing))
        canvas.text(
            self.title, (card.x, card.y + 8), theme.LARGE - 3, bold=True, max_width=card.width
        )
        ink = theme.ALERT if problem else theme.MUTED
        canvas.lines(lines, (card.x, card.y + 42), 21, ink, max_width=card.width)
        if self.typing:
            self.typing.draw(canvas, Box(card.x, card.bottom - 78, card.width, 32), theme.BODY)
        right = card.right
        for index, (label, action) in reversed(list(enumerate(self.choices.items()))):
            box = Box(right - 100, card.bottom - 32, 100, 32)
            view.button(canvas, box, label, choose(action), on=not index)
            right -= 108

"""Draws the side panel's rows, and takes what is typed into them."""

import functools
import re
from collections.abc import Callable

from creatures.creature import Creature
from storage.errors import InputError
from viewer import theme
from viewer.drawing.canvas import Box, Canvas
from viewer.editor.dialogs import Typing
from viewer.editor.draft import Draft
from viewer.editor.forms import rows_for
from viewer.editor.rows import ButtonRow, Choice, Edit, Field, HeadingRow, Note, Row, Switch
from viewer.editor.structure import Part
from viewer.view import View, rule

_LINE, _NOTE_LINE, _LABELS = 30, 18, 104
_TEXT = theme.SMALL + 1


class PropertyPanel:
    """Shows the selected part's values in a list that scrolls, and passes edits to `apply`."""

    def __init__(self, view: View, apply: Callable[[Edit], object]) -> None:
        """Make a panel whose buttons go on `view`, and which hands each edit to `apply`."""
        self._view, self._apply = view, apply
        self.box, self.scroll = Box(0, 0, 1, 1), 0.0
        self.typing: Typing | None = None
        self._rows: list[Row] = []
        self._shown: tuple[Creature, Part | None] | None = None
        self._focus = -1  # the row being typed in
        self._reveal = False  # whether the next draw must scroll to that row

    def show(self, body: Creature, part: Part | None) -> None:
        """Make the rows afresh, if the body or the selection is new."""
        if self._shown is None or self._shown[0] is not body or self._shown[1] != part:
            if self._shown and self._shown[1] != part:
                self.scroll, self.typing = 0.0, None
            self._rows, self._shown = rows_for(body, part), (body, part)

    def accept(self) -> None:
        """Take what was typed. If that raises an InputError, the typing goes on."""
        if self.typing:
            self.typing.accept(self.typing.text)
            self.typing = None

    def next_field(self, draft: Draft, way: int) -> None:
        """Accept what was typed, and start typing in the next field (1) or the one before (−1)."""
        start = self._focus if self.typing else -1 if way > 0 else len(self._rows)
        self.accept()
        self.show(draft.body, self._shown[1] if self._shown else None)
        fields = [index for index, row in enumerate(self._rows) if isinstance(row, Field)][::way]
        # After the last field it wraps round to the first.
        self._begin(next((index for index in fields if way * index > way * start), fields[0]))

    def _begin(self, index: int) -> None:
        """Start typing in the field at this row."""
        field = self._rows[index]
        assert isinstance(field, Field)

        def accept(text: str) -> None:
            """Apply the typed text if it is new. An error is prefixed with the field's label."""
            try:
                if text != field.text:
                    self._apply(functools.partial(field.edit, text))
            except InputError as error:
                raise InputError(f"{field.label.partition(',')[0]}: {error.problem}") from None

        self.typing, self._focus, self._reveal = Typing(field.text, accept), index, True

    def draw(self, canvas: Canvas, box: Box) -> None:
        """Draw the rows that are in view, and a scroll bar if some are not."""
        self.box, inner = box, box.inset(theme.MARGIN, 8, theme.MARGIN, 8)
        notes = {
            row: canvas.wrap(row.label, inner.width, _TEXT)
            for row in self._rows
            if isinstance(row, Note)
        }
        heights: list[float] = [
            10 + _NOTE_LINE * len(notes[row]) if isinstance(row, Note) else _LINE
            for row in self._rows
        ]
        if self._reveal:
            top, self._reveal = float(sum(heights[: self._focus])), False
            self.scroll = min(max(self.scroll, top + _LINE - inner.height), top)
        self.scroll = min(max(self.scroll, 0), max(sum(heights) - inner.height, 0))
        y = inner.y - self.scroll
        for index, (row, height) in enumerate(zip(self._rows, heights, strict=True)):
            place = Box(inner.x, y, inner.width, height)
            if isinstance(row, Note):
                self._draw_note(canvas, place, notes[row], row.alert)
            elif box.y <= place.y and place.bottom <= box.bottom:
                self._draw_row(canvas, place, index)
            y += height
        if (share := inner.height / sum(heights)) < 1:
            top, x = inner.y + self.scroll * share, box.right - 6
            canvas.line([(x, top), (x, top + inner.height * share)], theme.FAINT, 4)
        rule(canvas, box, "left")

    def _draw_note(self, canvas: Canvas, box: Box, lines: list[str], alert: bool) -> None:
        """Draw the lines of a note that are within the panel."""
        for number, line in enumerate(lines):
            y, ink = box.y + 15 + _NOTE_LINE * number, theme.ALERT if alert else theme.MUTED
            if self.box.y + 9 < y < self.box.bottom - 9:
                canvas.text(line, (box.x, y), _TEXT, ink, max_width=box.width)

    def _draw_row(self, canvas: Canvas, box: Box, index: int) -> None:
        """Draw a row of any kind but a note, and make its buttons work."""
        row, view, y = self._rows[index], self._view, box.centre[1]
        if isinstance(row, HeadingRow):
            canvas.text(row.label, (box.x, y + 2), bold=True, max_width=box.width)
        elif isinstance(row, ButtonRow):
            view.button(canvas, box.inset(0, 2, 0, 2), row.label, lambda: self._apply(row.edit))
        elif isinstance(row, Switch):
            colour = theme.ACCENT if row.on else theme.FAINT
            canvas.line([(box.x + 8, y), (box.x + 22, y)], colour, 16)
            canvas.discs((box.x + (22 if row.on else 8), y), 6, theme.PAPER)
            canvas.text(row.label, (box.x + 40, y), _TEXT, max_width=box.width - 40)
            view.buttons[row.label] = box, lambda: self._apply(row.edit)
        elif isinstance(row, Choice):
            canvas.text(row.label, (box.x, y), _TEXT, theme.MUTED, max_width=_LABELS - 4)
            step = (box.width - _LABELS + 3) / len(row.edits)
            for number, (name, edit) in enumerate(row.edits.items()):
                place = Box(box.x + _LABELS + number * step, box.y + 2, step - 3, box.height - 4)
                choose = functools.partial(self._apply, edit)
                view.button(canvas, place, name, choose, name == row.chosen, f"{row.label} {name}")
        elif isinstance(row, Field):
            canvas.text(row.label, (box.x, y), _TEXT, theme.MUTED, max_width=_LABELS - 4)
            well = box.inset(_LABELS, 2, 30 if row.remove else 0, 2)
            if row.remove:
                cross = Box(well.right + 4, well.y, 26, well.height)
                remove = functools.partial(self._apply, row.remove)
                view.button(canvas, cross, "×", remove, name=f"remove {row.label}")
            if self.typing and index == self._focus:
                self.typing.draw(canvas, well)
            else:
                canvas.rect(well, theme.WELL, 5)
                ink = theme.INK if row.text else theme.mix(theme.MUTED, theme.FAINT, 0.6)
                words = row.text or row.default
                if canvas.measure(words, _TEXT) > well.width - 14:  # typing shows every digit
                    words = re.sub(r"\d+\.\d{5,}", lambda number: f"{float(number[0]):.4g}", words)
                canvas.text(words, (well.x + 7, y), _TEXT, ink, max_width=well.width - 14)
            view.buttons[row.label] = well, functools.partial(self._begin, index)

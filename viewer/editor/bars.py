"""Draws the editor's toolbar, and the line of status at its foot."""

from collections.abc import Mapping, Sequence

from viewer import theme
from viewer.drawing.canvas import Box, Canvas
from viewer.view import Action, View, rule


def draw_toolbar(
    view: View, canvas: Canvas, bar: Box, groups: Sequence[Mapping[str, Action]], lit: str
) -> None:
    """Draw the groups of buttons, with the one labelled `lit` lit, and "? Keys" at the right."""
    rule(canvas, bar._replace(y=bar.bottom), "top")
    widths = {name: canvas.measure(name, theme.SMALL + 1) for group in groups for name in group}
    # What the labels, the gaps and 100 for the margins and "? Keys" leave is shared as padding.
    spare = bar.width - 100 - sum(widths.values()) - 4 * len(widths) - 14 * len(groups)
    padding, x, y = min(spare / len(widths), 28), bar.x + 12, bar.centre[1] - 15
    for group in groups:
        for label, action in group.items():
            place = Box(x, y, widths[label] + padding, 30)
            view.button(canvas, place, label, action, label == lit)
            x = place.right + 4
        x += 14
    view.button(canvas, Box(bar.right - 78, y, 66, 30), "? Keys", view.toggle_help)


def draw_status(canvas: Canvas, foot: Box, words: str, ink: theme.Colour) -> None:
    """Draw a message on one line, or if it is long on two in smaller letters."""
    rule(canvas, foot, "top")
    size, max_width = theme.SMALL + 1, foot.width - 2 * theme.MARGIN
    if canvas.measure(words, size) > max_width:
        size = theme.SMALL - 1
    first, *rest = canvas.wrap(words, max_width, size)
    at = theme.MARGIN, foot.centre[1] - 8 * bool(rest)
    canvas.lines(
        [first, " ".join(rest)][: 1 + len(rest)], at, 16, ink, size=size, max_width=max_width
    )

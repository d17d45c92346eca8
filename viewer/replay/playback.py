"""Defines the base of the views that play something: a clock, a zoom, and their controls."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import TypeVar

from viewer import theme
from viewer.drawing.canvas import Box, Canvas
from viewer.view import Action, View

BAR = 52  # the height of the controls, in canvas units
NOWHERE = Box(-9, -9, 1, 1)  # the place of a control that is not drawn
_SPEEDS = (0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0)
_Value = TypeVar("_Value")


class PlaybackView(View):
    """Has a time that can be paused and sped up, a zoom, and the keys that change them."""

    def __init__(self) -> None:
        super().__init__()
        self.time, self.speed, self.zoom, self.paused = 0.0, 1.0, 1.0, False
        self.timeline = NOWHERE

    @property
    def is_playing(self) -> bool:
        return not (self.paused or self.helping)

    def shortcuts(self) -> dict[str, Action]:
        return super().shortcuts() | {
            "space": self.toggler("paused"),
            "up": partial(self.change_speed, 1),
            "down": partial(self.change_speed, -1),
            "+": partial(self.on_wheel, 2),
            "-": partial(self.on_wheel, -2),
            "0": self.reset_camera,
        }

    def toggler(self, attribute: str) -> Action:
        """Make the action that turns a true-or-false attribute on or off."""
        return lambda: setattr(self, attribute, not getattr(self, attribute))

    def change_speed(self, steps: int) -> None:
        """Play faster by so many of the fixed `_SPEEDS`, or slower if `steps` is negative."""
        self.speed = neighbour(_SPEEDS, self.speed, steps)

    def on_wheel(self, steps: float) -> None:
        self.zoom = min(max(self.zoom * 1.12**steps, 0.1), 8.0)

    def reset_camera(self) -> None:
        self.zoom = 1.0

    def paint_buttons(
        self, canvas: Canvas, bar: Box, buttons: Mapping[str, tuple[Action, bool]]
    ) -> float:
        """Draw "? Keys" and these buttons, lit or not, from the right. Returns the x left free."""
        right, y = bar.right - 12, bar.centre[1] - 15
        for label, (action, lit) in {"? Keys": (self.toggle_help, False), **buttons}.items():
            width = canvas.measure(label) + 20
            self.button(canvas, Box(right - width, y, width, 30), label, action, lit)
            right -= width + 6
        return right

    def paint_timeline(
        self, canvas: Canvas, share: float, colour: theme.Colour, dots: Sequence[float] = ()
    ) -> None:
        """Draw `timeline` with its handle at this share of its length, and dots at others."""
        line, y = self.timeline, self.timeline.centre[1]
        now = line.x + line.width * share
        canvas.line([(line.x, y), (line.right, y)], theme.RULE, 5)
        canvas.line([(line.x, y), (now, y)], colour, 5)
        canvas.discs([(line.x + line.width * each, y) for each in dots], 4, theme.INK)
        canvas.discs((now, y), 7.5, theme.PAPER, colour, 2.5)


def neighbour(choices: Sequence[_Value], present: _Value, steps: int) -> _Value:
    """Return the choice that is so many steps after the present one, or else the nearest end."""
    return choices[min(max(choices.index(present) + steps, 0), len(choices) - 1)]

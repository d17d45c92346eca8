"""The choice of the config that the E key evolves with, and its strip under the side panel."""

import functools
from pathlib import Path

from viewer.drawing import theme
from viewer.drawing.canvas import Box, Canvas
from viewer.view import View, rule

HEIGHT = 92
_OFFERED = {
    "sprint": "A natural run, as fast as it can",
    "stroll": "A natural walk, at an easy pace",
    "san": "Any gait at all, by a sensor network",
}
USUAL = next(iter(_OFFERED))


class SearchChoice:
    def __init__(self, config: str) -> None:
        """A `config` that is not among those always offered is offered too."""
        self.config = config
        self._offered = _OFFERED | {config: _OFFERED.get(config, f"From --config {config}")}

    def choose(self, config: str) -> None:
        self.config = config

    def choose_next(self) -> None:
        configs = list(self._offered)
        self.config = configs[(configs.index(self.config) + 1) % len(configs)]

    def draw(self, view: View, canvas: Canvas, box: Box) -> None:
        rule(canvas, box, "top")
        rule(canvas, box, "left")
        inner = box.inset(theme.MARGIN, 8, theme.MARGIN, 8)
        canvas.text("Evolve with", (inner.x, inner.y + 10), bold=True)
        step = (inner.width + 4) / len(self._offered)
        for index, config in enumerate(self._offered):
            place = Box(inner.x + index * step, inner.y + 24, step - 4, 28)
            choose, on = functools.partial(self.choose, config), config == self.config
            view.button(canvas, place, Path(config).stem, choose, on, name=f"with {config}")
        at = inner.x, inner.y + 67
        canvas.text(self._offered[self.config], at, theme.SMALL, theme.MUTED, most=inner.width)

"""Draws a row of portraits as HTML with no script, for a notebook to show while bodies evolve."""

import html

import numpy as np

from evolution.runs.crowning import Elites
from storage.pictures import compact_data_url
from viewer import labels
from viewer.portrait import Portrait
from viewer.theme import css

_SHOWN = 8
_PICTURE = 104, 76  # pixels
_PICTURE_BYTES = 10_000  # of a skin


class PortraitRow:
    """Draws the row, and remembers its last portraits, since each costs a short trial."""

    def __init__(self) -> None:
        self._known: dict[int, Portrait] = {}

    def markup(self, elites: Elites) -> str:
        """Return HTML that shows the best few bodies at one scale."""
        best = elites.kept[:_SHOWN]
        self._known = {
            elite.id: self._known.get(elite.id) or Portrait.of(elites[place])
            for place, elite in enumerate(best)
        }
        sizes = np.array([np.ptp(each.bounds, axis=0) for each in self._known.values()])
        metres = np.max(sizes / _PICTURE) * 1.08 * np.array(_PICTURE)
        task = elites.encoding.experiment.task
        cards = "".join(
            f'<div style="text-align: center; font-size: 12px">{_svg(self._known[k.id], *metres)}'
            f"<br>{html.escape(labels.score_in(task, k.scores.score))}</div>"
            for k in best
        )
        return f'<div style="display: flex; flex-wrap: wrap; gap: 6px; margin: 6px 0">{cards}</div>'


def _svg(portrait: Portrait, width: float, height: float) -> str:
    """Draw a portrait in a picture that shows this much of the world, m. SVG's y is down."""
    (x, y), lines = portrait.bounds.mean(axis=0), []
    for a, b, radius, fill, edge in portrait.strokes():
        path = f"M{a[0]:.4f} {-a[1]:.4f}L{b[0]:.4f} {-b[1]:.4f}"
        for colour, thickness in ((edge, 2 * radius + width / 80), (fill, 2 * radius)):
            if colour:
                lines.append(
                    f'<path d="{path}" stroke="{css(colour)}" stroke-width="{thickness:.4f}"/>'
                )
    if portrait.figure.cutouts:
        (left, bottom), (right, top) = portrait.bounds
        url = compact_data_url(portrait.picture(2 * _PICTURE[0]), _PICTURE_BYTES)
        size = f'width="{right - left:.4f}" height="{top - bottom:.4f}"'
        lines.append(f'<image x="{left:.4f}" y="{-top:.4f}" {size} href="{url}"/>')
    view = f"{x - width / 2:.4f} {-y - height / 2:.4f} {width:.4f} {height:.4f}"
    return (
        f'<svg width="{_PICTURE[0]}" height="{_PICTURE[1]}" viewBox="{view}" stroke-linecap="round"'
        f' style="background: #e9f2f8; border-radius: 6px">{"".join(lines)}</svg>'
    )

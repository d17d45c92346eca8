"""Gives every matplotlib figure one style, and writes it to a file."""

import contextlib
import io
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from storage.errors import printable
from storage.writing import atomic_file
from viewer import theme
from viewer.drawing.fonts import font_families

_DPI = 160
FORMATS = (".png", ".svg", ".pdf")
_STYLE: Any = {
    "font.size": 10,
    "text.parse_math": False,  # a folder's name may hold a $
    "text.color": theme.INK,
    "axes.labelcolor": theme.INK,
    "axes.edgecolor": theme.FAINT,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "xtick.color": theme.MUTED,
    "ytick.color": theme.MUTED,
    "grid.color": theme.RULE,
    "legend.frameon": False,
    "pdf.fonttype": 42,  # journals refuse the default, Type 3
}


class PlotFigure(Figure):
    """Saves a figure in the plots' style, and shows it in a notebook even without pyplot."""

    def savefig(self, *arguments: Any, **options: Any) -> None:
        with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing")  # `font_families` has warned
            super().savefig(*arguments, **options)

    def _repr_png_(self) -> bytes:
        """Return the figure as a PNG, which is how a notebook shows it."""
        self.savefig(picture := io.BytesIO(), format="png", dpi=100)
        return picture.getvalue()


def write_plot(path: Path, figure: Figure) -> None:
    """Write a figure to a file, in the format of the name's ending."""
    with atomic_file(path) as file:
        figure.savefig(file, format=path.suffix[1:].lower(), dpi=_DPI)


def png_of(figure: Figure) -> bytes:
    """Return the bytes that `write_plot` would write to a .png file."""
    figure.savefig(file := io.BytesIO(), format="png", dpi=_DPI)
    return file.getvalue()


def styled(words: str) -> contextlib.AbstractContextManager[None]:
    """Return a context with the look of every plot, and fonts that have these words' characters."""
    return matplotlib.rc_context(_STYLE | {"font.family": font_families(printable(words))})


def new_figure(size: tuple[float, float], name: str) -> Figure:
    """Make an empty figure of this size in inches, under a run's name."""
    figure = PlotFigure(size, layout="constrained")
    figure.suptitle(short_name(name), x=0.01, ha="left", fontweight=title_weight())
    return figure


def title_weight() -> str:
    """Choose bold for a title, unless it needs a system's font, which may have no bold."""
    return "bold" if len(matplotlib.rcParams["font.family"]) == 1 else "normal"


def short_name(name: str) -> str:
    """Shorten a long name to its end, which is where runs' names tend to differ."""
    return printable(name if len(name) <= 24 else f"…{name[-23:]}")


def add_colour_key(figure: Figure, colours: Mapping[str, theme.Colour]) -> None:
    """Put a row of named dots under a figure."""
    dots = [Line2D([], [], color=colour, marker="o", linestyle="") for colour in colours.values()]
    names = map(printable, colours)
    figure.legend(dots, names, ncols=8, loc="outside lower center", handletextpad=0)

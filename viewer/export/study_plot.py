"""Plots groups of runs: each group's median with a band, and then its champions."""

import math
import textwrap
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, MaxNLocator

from evolution.search.staged import Generation
from evolution.studies.groups import Group, Grouping
from evolution.studies.plan import group_name
from numerics.records import Floats
from storage.errors import printable
from viewer import theme
from viewer.curves import fitness_columns, is_measured
from viewer.export.history_plot import AXES
from viewer.export.plot_style import PlotFigure, styled

_WIDTH, _PANEL, _SMALL_PANEL, _ROW, _MARGIN = 8.0, 3.4, 2.2, 0.3, 0.9  # inches
_MOST_TOGETHER = 4  # groups in one panel, if their settings allow a split
_MOST_ACROSS = 3  # panels
_MOST_POINTS = 1000  # of a curve
_LETTERS = 44  # of a group's name


def groups_figure(grouping: Grouping, by: str = "generation") -> Figure:
    """Plot one or more panels of the groups' curves, over a row of champions for each group."""
    with styled("".join(group_name(group.settings) for group in grouping.groups)):
        return _draw(grouping, by)


def quartile_curves(
    histories: Sequence[Sequence[Generation]], measure: str, by: str
) -> tuple[Floats, Floats]:
    """Return places along x, and the runs' lower quartile, median and upper quartile at each.

    They span only what every run covers, so that no step in a curve comes from a run's ending.
    """
    places, values = [], []
    for history in histories:
        column = np.array([getattr(row, by) for row in history], float)
        places.append(column if by == "generation" else np.cumsum(column))
        scores = np.array([row.best_score for row in history])
        best_fitness, _median = fitness_columns(history)
        values.append(best_fitness if measure == "fitness" else scores)
    x = np.unique(np.concatenate(places))
    x = x[(x >= max(each[0] for each in places)) & (x <= min(each[-1] for each in places))]
    x = x[np.unique(np.linspace(0, len(x) - 1, min(len(x), _MOST_POINTS)).round().astype(int))]
    curves = [np.interp(x, *run) for run in zip(places, values, strict=True)]
    return x, np.percentile(curves, [25, 50, 75], axis=0).reshape(3, -1)


def _panels(groups: Sequence[Group]) -> dict[str, list[Group]]:
    """Share the groups among panels, and return those by their titles.

    Many groups are split, so that those in one panel differ only in the first key.
    """
    panels: dict[str, list[Group]] = {}
    for group in groups:
        others = dict(list(group.settings.items())[1:]) if len(groups) > _MOST_TOGETHER else {}
        panels.setdefault(group_name(others) if others else "", []).append(group)
    return panels


def _draw(grouping: Grouping, by: str) -> Figure:
    """Draw the figure. Where there are several panels, a colour is a value of the first key."""
    panels = _panels(grouping.groups)
    rows = math.ceil(len(panels) / _MOST_ACROSS)
    across = math.ceil(len(panels) / rows)
    heights = [
        _PANEL if rows == 1 else rows * _SMALL_PANEL,
        _ROW * len(grouping.groups) + _MARGIN,
    ]
    figure = PlotFigure((_WIDTH, sum(heights)), layout="constrained")
    upper, lower = figure.subfigures(2, squeeze=False, height_ratios=heights).flat
    grid = upper.subplots(rows, across, sharey=True, squeeze=False)
    for axes in grid.flat[len(panels) :]:
        axes.remove()
    firsts = list(dict.fromkeys(next(iter(g.settings.values()), "") for g in grouping.groups))
    coloured: list[tuple[Group, theme.Colour]] = []
    for axes, (title, groups) in zip(grid.flat, panels.items(), strict=False):
        for index, group in enumerate(groups):
            first = next(iter(group.settings.values()), "")
            colour = theme.series(firsts.index(first) if len(panels) > 1 else index)
            _draw_curve(axes, group, colour, grouping.curve, by)
            coloured.append((group, colour))
        axes.set_title(textwrap.fill(_short(title), 84 // across), loc="left", fontsize=9)
    for axes in grid[:, 0]:
        axes.set_ylabel(f"best {grouping.curve}")
    _draw_champions(lower.subplots(), coloured, grouping.measure)
    caption = "Lines are medians over the runs, and bands hold the middle half."
    upper.suptitle(caption, x=0.99, ha="right", fontsize=9, color=theme.MUTED)
    return figure


def _draw_curve(axes: Axes, group: Group, colour: theme.Colour, measure: str, by: str) -> None:
    """Draw a group's median curve, in a band that holds the middle half of its runs."""
    x, (low, median, high) = quartile_curves([each.history for each in group.members], measure, by)
    axes.fill_between(x, low, high, color=theme.fade(colour, 0.2), linewidth=0)
    axes.plot(x, median, color=colour, linewidth=1.8, marker="o" * (len(x) < 8), markersize=3)
    axes.set(xlabel=AXES[by], axisbelow=True)
    axes.xaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10], integer=True))
    if by != "generation":
        axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    axes.grid(True, axis="y")


def _draw_champions(
    axes: Axes, coloured: Sequence[tuple[Group, theme.Colour]], measure: str
) -> None:
    """Draw a dot for each champion. The rows' names are also the key to the curves' colours."""
    names = []
    for row, (group, colour) in enumerate(coloured):
        values = [each.figure for each in group.members if each.figure is not None]
        values = [value for value in values if is_measured(value)]
        names.append(f"{_short(group_name(group.settings))}  (n = {len(group.members)})")
        axes.plot(
            [-0.02], [row], "s", color=colour, transform=axes.get_yaxis_transform(), clip_on=False
        )
        if values:
            low, median, high = np.percentile(values, [25, 50, 75])
            axes.barh(row, high - low, 0.7, low, color=theme.fade(colour, 0.2))
            axes.vlines(median, row - 0.35, row + 0.35, color=colour, linewidth=2)
            apart = np.resize([0, -0.14, 0.14], len(values))  # so that equal ones can be counted
            axes.plot(values, row + apart, "o", color=theme.fade(colour, 0.8), markersize=4, mew=0)
    axes.use_sticky_edges = False
    axes.set_yticks(range(len(names)), names, color=theme.INK)
    axes.set(ylim=(len(names) - 0.5, -0.5), xlabel=f"each champion's {measure}", axisbelow=True)
    axes.tick_params(axis="y", length=0, pad=20)
    axes.spines["left"].set_visible(False)
    axes.grid(True, axis="x")


def _short(name: str) -> str:
    """Shorten a long name by cutting out its middle."""
    half = _LETTERS // 2
    return printable(name if len(name) <= _LETTERS else f"{name[: half - 1]}…{name[-half:]}")

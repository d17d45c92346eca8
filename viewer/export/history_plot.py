"""Plots how runs went: their fitness and diversity, with their stages marked."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import EngFormatter, MaxNLocator

from evolution.search.staged import Generation
from numerics.records import Floats
from viewer import theme
from viewer.curves import fitness_columns, stages
from viewer.export.plot_style import PlotFigure, short_name, styled, title_weight

AXES = {"generation": "generation", "trials": "trials run", "steps": "physics steps run"}
_WIDTH, _CURVES, _STRIP = 8.0, 4.6, 0.26  # inches
_LETTERS_ACROSS = 105  # of the stages' labels
Runs = Mapping[str, Sequence[Generation]]


def history_figure(runs: Runs, by: str = "generation") -> Figure:
    """Plot these runs against generations, trials or steps, as `by` says.

    The figure's axes are the stages, with a strip for each run, then the fitness and the diversity.
    """
    with styled("".join(map(short_name, runs))):
        return _draw(runs, by)


def _draw(runs: Runs, by: str) -> Figure:
    """Draw the figure. A lone run gets shaded stages, and several get a colour each."""
    strips = _STRIP * len(runs)
    figure = PlotFigure((_WIDTH, _CURVES + strips), layout="constrained")
    heights = [strips, 0.7 * _CURVES, 0.3 * _CURVES]
    strip, fitness, diversity = figure.subplots(3, sharex=True, height_ratios=heights)
    edges = [_edges(history, by) for history in runs.values()]
    left, right = min(each[0] for each in edges), max(each[-1] for each in edges)
    alone = len(runs) == 1
    for index, (history, edge) in enumerate(zip(runs.values(), edges, strict=True)):
        colour, x = theme.series(index), edge[1:] - 0.5 * (by == "generation")
        second = theme.ACCENT if alone else colour
        dots: Any = {"marker": "o", "markersize": 3} if len(history) < 20 else {}
        best, median = fitness_columns(history)
        fitness.plot(x, best, color=colour, linewidth=1.8, zorder=3, **dots)
        fitness.plot(x, median, color=second, linewidth=1, linestyle="-" if alone else "--", **dots)
        diversity.plot(x, [row.diversity for row in history], color=second, linewidth=1.4, **dots)
        spans = _stage_spans(history, edge)
        _draw_strip(strip, index, spans, theme.FAINT if alone else colour, right - left)
        for _, begin, end in spans[1::2] if alone else ():
            for axes in (fitness, diversity):
                axes.axvspan(begin, end, color=theme.WELL, linewidth=0, zorder=0)
    names = [short_name(name) for name in runs]
    strip.set_yticks(range(len(runs)), ["stage"] if alone else names, color=theme.INK)
    strip.set(ylim=(len(runs) - 0.5, -0.5), xlim=(left, right), frame_on=False)
    strip.tick_params(length=0)
    if alone:
        strip.set_title(names[0], loc="left", fontweight=title_weight())
    _label(fitness, diversity, by, alone)
    if all(history[0].method == "bodies" for history in runs.values()):
        diversity.set_ylabel("kinds ÷ bodies")
    return figure


def _edges(history: Sequence[Generation], by: str) -> Floats:
    """Return where the first generation begins on the x axis, and where each one ends."""
    if by == "generation":
        return np.array([history[0].generation - 1, *(row.generation for row in history)]) + 0.5
    return np.cumsum([0.0, *(max(getattr(row, by), 1) for row in history)])


def _stage_spans(history: Sequence[Generation], edges: Floats) -> list[tuple[str, float, float]]:
    """Return each stage's method, and where it begins and ends on the x axis."""
    rows = {row.generation: index for index, row in enumerate(history)}
    return [(name, edges[rows[a]], edges[rows[b] + 1]) for name, a, b in stages(history)]


def _draw_strip(
    axes: Axes, row: int, spans: list[tuple[str, float, float]], colour: theme.Colour, x_span: float
) -> None:
    """Draw one run's stages as a row of bars, and name those that are wide enough."""
    for index, (method, begin, end) in enumerate(spans):
        fill = theme.mix(colour, theme.PAPER, 0.55 if index % 2 else 0.75)
        axes.barh(row, end - begin, 0.86, begin, color=fill)
        if (end - begin) / x_span * _LETTERS_ACROSS > len(method) + 1:
            axes.text((begin + end) / 2, row, method, ha="center", va="center", fontsize=8)


def _label(fitness: Axes, diversity: Axes, by: str, alone: bool) -> None:
    """Add the legend, the axes' labels and the grid."""
    best, median = (theme.WARM, theme.ACCENT) if alone else (theme.MUTED, theme.MUTED)
    keys = [
        Line2D([], [], color=best, linewidth=1.8, label="best"),
        Line2D([], [], color=median, linewidth=1, linestyle="-" if alone else "--", label="median"),
    ]
    fitness.legend(handles=keys, ncols=2, loc="lower right", bbox_to_anchor=(1, 1), borderpad=0)
    fitness.set_ylabel("fitness")
    diversity.set(ylabel="diversity", xlabel=AXES[by], ylim=(0, 1.1 * diversity.get_ylim()[1]))
    diversity.xaxis.set_major_locator(MaxNLocator(8, integer=True, min_n_ticks=1))
    if by != "generation":
        diversity.xaxis.set_major_formatter(EngFormatter(sep=""))
    for axes in (fitness, diversity):
        axes.grid(axis="y")
        axes.set_axisbelow(True)

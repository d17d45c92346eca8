"""Draws a family tree of bodies, with a silhouette for each."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import FancyBboxPatch

from evolution.runs.ancestry import Ancestor, novelty
from storage.errors import printable
from viewer import labels, theme
from viewer.export.plot_style import styled
from viewer.export.silhouettes import common_scale, draw_portrait, new_sheet
from viewer.figure import own_colour
from viewer.portrait import Portrait

MOST_LINES = 16
_COLUMNS, _FEWEST_COLUMNS = 9, 6
_STEP, _PICTURE = np.array([1.42, -1.2]), (0.98, 0.66)  # inches
_CARD = 1.16, 1.1  # inches, with the words
_ANCESTOR_COLOUR = theme.mix(theme.STEEL, theme.MUTED, 0.25)


@dataclass(eq=False)
class _TreeNode:
    """Holds one body in the tree, with those that descend from it."""

    body: Ancestor
    novelty: tuple[bool, float]
    name: str = ""  # if it is in the zoo
    children: list["_TreeNode"] = field(default_factory=list)
    births: int = 1  # since the body that is drawn before it; 0 once it has been dropped

    def paths(self) -> Iterator[list["_TreeNode"]]:
        """Yield the path from this node to each of its descendants that has no children."""
        waiting = [[self]]
        while waiting:
            path = waiting.pop()
            waiting += [[*path, child] for child in reversed(path[-1].children)]
            if not path[-1].children:
                yield path


def body_tree_figure(name: str, lines: Mapping[str, Sequence[Ancestor]]) -> Figure:
    """Draw the tree of these `lines`, each of which leads from a founder to a named body.

    The first line, the champion's, is on top.
    """
    paths = [path for root in _thinned(_joined(lines)) for path in root.paths()]
    cells: dict[_TreeNode, tuple[int, int]] = {}
    for row, path in enumerate(paths):
        for column, node in enumerate(path):
            cells.setdefault(node, (column, row))
    spots = {node: _STEP * np.add(cell, 0.5) for node, cell in cells.items()}
    first = next(iter(lines.values()))
    top_line, colour = {each.birth.id for each in first}, own_colour(first[-1].champion.creature)

    def portrait(node: _TreeNode) -> Portrait:
        other = None if node.name else _ANCESTOR_COLOUR
        return Portrait.of(node.body.champion, colour if node.body.birth.id in top_line else other)

    portraits = {node: portrait(node) for node in spots}
    scale = common_scale(portraits.values(), _PICTURE)
    width, height = np.abs(_STEP) * (max(*map(len, paths), _FEWEST_COLUMNS), len(paths))
    note = "Descent runs from left to right, and the top row is the champion's line."
    note += " An ancestor's score is the search's, at its birth."
    with styled(name + "".join(lines)):
        figure, axes = new_sheet((width, height + 0.05), name, note)
        for node, spot in spots.items():
            _draw_card(axes, node, spot)
            draw_portrait(axes, portraits[node], spot + np.array([0, 0.16]), scale)
            for child in node.children:
                _draw_branch(axes, spot, spots[child], child.body.birth.id in top_line)
    return figure


def _joined(lines: Mapping[str, Sequence[Ancestor]]) -> list[_TreeNode]:
    """Merge the lines into trees where they share ancestors, and return the founders."""
    nodes: dict[int, _TreeNode] = {}
    roots: list[_TreeNode] = []
    for name, line in lines.items():
        for parent, body in zip([None, *line], line, strict=False):
            if body.birth.id not in nodes:
                node = nodes[body.birth.id] = _TreeNode(body, novelty(parent or body, body))
                (nodes[parent.birth.id].children if parent else roots).append(node)
        last = nodes[line[-1].birth.id]
        last.name, last.body = name, line[-1]
    return roots


def _thinned(roots: list[_TreeNode]) -> list[_TreeNode]:
    """Shorten long lines by dropping the bodies that changed least.

    It works in place, aiming at `_COLUMNS` a line. Founders, forks and named bodies all stay.
    """
    for path in sorted((path for root in roots for path in root.paths()), key=len, reverse=True):
        path = [node for node in path if node.births]
        plain = [node for node in path[1:] if len(node.children) == 1 and not node.name]
        plain.sort(key=lambda node: node.novelty)
        for node in itertools.islice(plain, max(len(path) - _COLUMNS, 0)):
            siblings, (child,) = path[path.index(node) - 1].children, node.children
            siblings[siblings.index(node)] = child
            child.births, node.births = child.births + node.births, 0
            path.remove(node)
    return roots


def _draw_card(axes: Axes, node: _TreeNode, spot: np.ndarray) -> None:
    """Write a body's name or change, and its figures. One of the zoo also gets a tinted card."""
    (x, y), body = spot, node.body
    if node.name:
        corner = x - _CARD[0] / 2, y - _CARD[1] / 2
        style = "round,pad=0,rounding_size=0.08"
        axes.add_patch(FancyBboxPatch(corner, *_CARD, boxstyle=style, color=theme.WELL))
    how = labels.change(body) if node.births == 1 else f"{node.births} changes"
    words, ink = (node.name[:18], theme.INK) if node.name else (how, theme.MUTED)
    figures = f"gen {body.birth.generation} · {labels.score(body.champion)}"
    axes.text(x, y - 0.33, printable(words), size=8, color=ink, ha="center")
    axes.text(x, y - 0.47, printable(figures), size=7.5, color=theme.MUTED, ha="center")


def _draw_branch(axes: Axes, parent: np.ndarray, child: np.ndarray, in_top_line: bool) -> None:
    """Draw the line from a parent to its child, which is dark in the champion's line."""
    begin, end = parent[0] + _CARD[0] / 2, child[0] - _CARD[0] / 2
    x = [begin, (begin + end) / 2, (begin + end) / 2, end]
    y = np.repeat([parent[1], child[1]], 2) + 0.1
    colour, order = (theme.INK, 2) if in_top_line else (theme.FAINT, 1)
    axes.plot(x, y, color=colour, linewidth=1.3, zorder=order)

"""A body's genome: a tree of segments, each with its own share of the controller's genes."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Annotated

from pydantic import Field

from evolution.bodies.budget import SHORTEST_TRUNK, Budget

Path = tuple[int, ...]
"""The way from the trunk to a segment: at each step, a place among the `branches`."""

MOST_REPEATS = 4
Repeats = Annotated[int, Field(ge=1, le=MOST_REPEATS)]  # checked when a stored body is read
_DECIMALS = 3  # mm, and thousandths of a link


@dataclass(frozen=True)
class Segment:
    """The trunk, or a part of a limb. It grows into one link, or into several that are alike."""

    length: float  # m
    place: float = 1.0  # of its hinge along its parent: 0 is the start, and 1 the tip
    angle: float = 0.0  # ° anticlockwise from its parent
    repeats: Repeats = 1  # links in a row. Its branches hang from the last.
    curl: float = 0.0  # ° between one of those links and the next
    paired: bool = False  # only a limb's first segment: the limb grows on both sides
    genes: dict[str, float] = field(default_factory=dict)  # of the controller, in their own units
    branches: tuple["Segment", ...] = ()

    def walk(self, path: Path = (), sides: int = 1) -> Iterator[tuple[Path, "Segment", int]]:
        """This segment and all beyond it, each with its path and the number of its links."""
        sides *= 1 + self.paired
        yield path, self, sides * self.repeats
        for index, branch in enumerate(self.branches):
            yield from branch.walk((*path, index), sides)

    @property
    def link_count(self) -> int:
        return sum(links for _, _, links in self.walk())

    @property
    def total_length(self) -> float:
        """The length of all links that it and its branches grow, with repeats and twins, m."""
        return math.fsum(links * segment.length for _, segment, links in self.walk())

    def at(self, path: Path) -> "Segment":
        """The segment that this path leads to."""
        return self.branches[path[0]].at(path[1:]) if path else self

    def spliced(self, path: Path, *new: "Segment") -> "Segment":
        """A copy with these segments in the place of the one at `path`. Give none to remove it."""
        if not path:
            return new[0]
        first, inner = path[0], self.branches[path[0]]
        middle = (inner.spliced(path[1:], *new),) if path[1:] else new
        branches = *self.branches[:first], *middle, *self.branches[first + 1 :]
        return replace(self, branches=branches)

    def with_branch(self, path: Path, branch: "Segment") -> "Segment":
        """A copy in which the segment at `path` has one more branch."""
        parent = self.at(path)
        branch = replace(branch, paired=branch.paired and not path)
        return self.spliced(path, replace(parent, branches=(*parent.branches, branch)))


def fitted(body: Segment, budget: Budget) -> Segment | None:
    """The body resized to fit the budget. None if it has one link, or more than can fit."""
    floor = budget.shortest * (body.link_count - 1 + SHORTEST_TRUNK)
    if not 2 <= body.link_count <= budget.links or floor > budget.length:
        return None
    body = _resized(body, budget, 1.0, is_trunk=True)
    if (total := body.total_length) > budget.length:
        body = _resized(body, budget, (budget.length - floor) / (total - floor), is_trunk=True)
    return body


def _resized(segment: Segment, budget: Budget, share: float, is_trunk: bool = False) -> Segment:
    """Shrink each link to this share of its length beyond the least, and round all numbers."""
    least = budget.shortest * (SHORTEST_TRUNK if is_trunk else 1)
    length = least + share * (min(segment.length, budget.longest) - least)
    whole_steps = math.floor(length * 10**_DECIMALS + 1e-9 * (share == 1))  # never rounded up
    return replace(
        segment,
        length=max(whole_steps / 10**_DECIMALS, least),
        place=round(min(max(segment.place, 0.0), 1.0), _DECIMALS),
        angle=round(math.remainder(segment.angle, 360), 1),
        curl=round(min(max(segment.curl, -90.0), 90.0), 1),
        branches=tuple(_resized(each, budget, share) for each in segment.branches),
    )

"""Handing a controller's values from a body to its child, by way of the segments that carry them.

A value belongs to the link that its gene names, or else to the trunk. It is kept under a key that
does not name that link, so it still applies when the segment is moved, copied or grafted.
"""

import functools
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from controllers.genes import Genes, Value
from creatures.creature import Creature
from creatures.parts import AngleSensor
from evolution.bodies.growth import TRUNK, Grown, LinkOrigin
from evolution.bodies.segments import Path, Segment
from numerics.records import Floats

_DECIMALS = 4
_SENSOR = re.compile(r"sensor (\d+)(?: \(.*\))?")
_LINK = re.compile(r"(?:near|far|limb) \d+\.\d+")


class Locus(NamedTuple):
    """Where a value is kept."""

    path: Path
    key: str
    first_key: str  # of the same value in the segment's first link, which a new link starts from


def loci_of(grown: Grown, genes: Genes) -> list[Locus | None]:
    """Where in the body's segments each of the controller's values is kept.

    A weight between two limbs has no locus, and stays at 0.
    """
    sensors = list(_sensor_names(grown.creature))

    @functools.cache
    def links_in(text: str) -> tuple[str, list[str]]:
        text = _SENSOR.sub(lambda found: sensors[int(found[1])], text)
        return _LINK.sub("*", text), _LINK.findall(text)

    def locus(value: Value) -> Locus | None:
        """The segment and the key that keep a value. None if it joins two limbs."""
        (gene, links), (name, others) = links_in(value.gene), links_in(value.name)
        own, *sources = (grown.origins[link] for link in [*links, *others] or [TRUNK])
        if any((each.path[0], each.near) != (own.path[0], own.near) for each in sources):
            return None
        key = " ".join([f"{gene}: {name}", *(_seen_from(own, each) for each in sources)])
        return Locus(own.path, f"{'near ' * own.near}{'+' * own.repeat}{key}", key)

    return list(map(locus, genes.values))


def _sensor_names(creature: Creature) -> Iterator[str]:
    """Each sensor by its link, which gives its joint's name too, and by its rank on that link."""
    seen: list[str] = []
    for sensor in creature.sensors or ():
        link = sensor.joint if isinstance(sensor, AngleSensor) else getattr(sensor, "link", "")
        seen.append(name := f"{link} {sensor.type}")
        yield f"{name} {seen.count(name)}"


def _seen_from(own: LinkOrigin, other: LinkOrigin) -> str:
    """A relative address, which survives a graft: segments in/branches out/change in repeat."""
    shared = 0
    while shared < len(own.path) and own.path[: shared + 1] == other.path[: shared + 1]:
        shared += 1
    return f"{len(own.path) - shared}/{list(other.path[shared:])}/{other.repeat - own.repeat}"


def inherited(body: Segment, loci: list[Locus | None]) -> Floats:
    """The controller's values that the body carries at these loci, each in its own unit.

    A value that no ancestor has learnt is NaN, and one with no locus is 0.
    """
    carried = {path: segment.genes for path, segment, _ in body.walk()}

    def value(locus: Locus) -> float:
        genes = carried[locus.path]
        return genes.get(locus.key, genes.get(locus.first_key, np.nan))

    return np.array([value(locus) if locus else 0.0 for locus in loci])


def having_learnt(body: Segment, loci: list[Locus | None], values: Floats) -> Segment:
    """The body with these values in its segments, in the place of all that they had."""
    carried: dict[Path, dict[str, float]] = {}
    for locus, value in zip(loci, tidied(values), strict=True):
        if locus:
            carried.setdefault(locus.path, {})[locus.key] = value
    return _with_genes(body, (), carried)


def tidied(values: Floats) -> list[float]:
    """The values as a list, rounded so that a stored body is short."""
    return values.round(_DECIMALS).tolist()


def _with_genes(segment: Segment, path: Path, genes: Mapping[Path, dict[str, float]]) -> Segment:
    """A copy of the segment at `path` and all beyond it, each with the genes of its own path."""
    branches = (_with_genes(each, (*path, i), genes) for i, each in enumerate(segment.branches))
    return replace(segment, genes=genes.get(path, {}), branches=tuple(branches))

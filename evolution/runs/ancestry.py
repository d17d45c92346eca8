"""The bodies that a run's creatures descend from, read from its folder and grown again."""

import contextlib
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from evolution.champion import Champion
from evolution.lineage import Individual, Pedigree
from evolution.optimisers.bodies import BodiesStage
from evolution.optimisers.reshape import ReshapeStage
from evolution.runs.crowning import Elites
from evolution.runs.reading import read_bodies, read_history, read_lineage, stored_config
from evolution.runs.zoo import ZooMember
from storage.errors import InputError
from storage.run_layout import BODIES, CHAMPION, LINEAGE

_BODY_MAKING = BodiesStage().method, ReshapeStage().method


class Ancestor(NamedTuple):
    """A body in a line of descent: its row of lineage.csv, and a champion that shows it."""

    birth: Individual
    champion: Champion  # as it was when it became an elite


def has_bodies(folder: Path) -> bool:
    """Whether this is a run in which bodies have evolved, even if their file has been lost."""
    if (folder / BODIES).is_file():
        return True
    with contextlib.suppress(InputError):
        return any(row.method in _BODY_MAKING for row in read_history(folder))
    return False


def is_of_bodies(zoo: Sequence[ZooMember]) -> bool:
    """Whether this zoo holds different creatures, and not one creature's gaits."""
    return bool(zoo) and {"id", "links"} <= zoo[0].figures.keys()


def likenesses(folder: Path, individuals: Sequence[Individual]) -> dict[int, Champion]:
    """A champion for each of these bodies, by its id, as it was when it became an elite.

    A body that never became one is left out.
    """
    config, champions = stored_config(folder), {}
    if encoding := config.encoding():
        bodies = read_bodies(folder, {each.id for each in individuals})
        elites = Elites(encoding, config.search.seed, tuple(bodies))
        for place, body in enumerate(bodies):
            try:
                champions[body.id] = elites[place]
            except (ArithmeticError, InputError, LookupError, ValueError):
                raise InputError(f"the body {body.id} is damaged", file=folder / BODIES) from None
    return champions


def family_lines(folder: Path, heirs: Sequence[Champion]) -> list[list[Ancestor]]:
    """For each of a run's creatures, its line of descent, which ends with the creature itself."""
    for path in (folder / LINEAGE, folder / BODIES):
        if not path.exists():
            raise InputError("this file is missing", file=path)
    ids = [_id_of(heir, folder) for heir in heirs]
    lines = lines_of_descent(read_lineage(folder), ids)
    for number, line in zip(ids, lines, strict=True):
        if not line:
            raise InputError(f"the body {number} has no row", file=folder / LINEAGE)
        if line[0].parents:
            problem = f"the parent of the body {line[0].id} has no earlier row"
            raise InputError(problem, file=folder / LINEAGE)
    elders = sorted({each for line in lines for each in line[:-1]})
    grown = likenesses(folder, elders)
    if missing := [each.id for each in elders if each.id not in grown]:
        raise InputError(f"the body {missing[0]} has no row", file=folder / BODIES)
    return [
        [*(Ancestor(each, grown[each.id]) for each in line[:-1]), Ancestor(line[-1], heir)]
        for line, heir in zip(lines, heirs, strict=True)
    ]


def novelty(parent: Ancestor, child: Ancestor) -> tuple[bool, float]:
    """A key for sorting births by change: whether the link count differs, then score gained."""
    before, after = parent.champion, child.champion
    return len(before.creature.links) != len(after.creature.links), after.score - before.score


def _id_of(heir: Champion, folder: Path) -> int:
    """The id of an evolved creature, which its name ends with."""
    number = heir.creature.name.rpartition("-")[2]
    if not number.isdecimal():
        problem = "this creature's name does not end with the id of an evolved body"
        raise InputError(problem, file=folder / CHAMPION)
    return int(number)


def lines_of_descent(
    individuals: Sequence[Individual], heirs: Sequence[int]
) -> list[list[Individual]]:
    """The bodies from a founder down to each id, through the parent that gave each its trunk."""
    by_id, pedigree = {each.id: each for each in individuals}, Pedigree(individuals)
    lines = [[by_id[heir]] if heir in by_id else [] for heir in heirs]
    for line in lines:
        while line and (parents := pedigree.parents(line[0])):
            line.insert(0, parents[0])  # a graft's donor comes second
    return lines

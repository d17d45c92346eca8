"""The bodies that a run's creatures descend from, read from its folder and grown again."""

from collections.abc import Sequence
from pathlib import Path

from evolution.bodies.breeds import breed_of
from evolution.runs.body_zoo import Entrant
from evolution.runs.champion import Champion
from evolution.runs.folder import read_bodies, read_lineage, stored_config
from evolution.search.lineage import Individual, Pedigree
from storage.errors import InputError
from storage.run_layout import BODIES


def has_bodies(folder: Path) -> bool:
    """Whether this is a run in which bodies have evolved."""
    return (folder / BODIES).is_file()


def likenesses(folder: Path, individuals: Sequence[Individual]) -> dict[int, Champion]:
    """Each one as it was when it became an elite, by its id. One that never did is left out."""
    config, champions = stored_config(folder), {}
    if breed := breed_of(config, config.search):
        for number, (body, mark) in read_bodies(folder, {k.id for k in individuals}).items():
            try:
                entrant = Entrant.of(breed, number, body)
                champions[number] = entrant.likeness(config.search.seed, mark)
            except (ArithmeticError, LookupError, ValueError):
                raise InputError(f"the body {number} is damaged", file=folder / BODIES) from None
    return champions


def line_of_descent(folder: Path, heir: int) -> list[Individual]:
    """From a founder down to the body with this id, through the parent that gave each its trunk."""
    by_id = {each.id: each for each in read_lineage(folder)}
    pedigree, line = Pedigree([*by_id.values()]), [by_id[heir]] if heir in by_id else []
    while line and (parents := pedigree.parents(line[-1])):
        line.append(parents[0])
    return line[::-1]

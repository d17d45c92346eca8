"""What a run tells its caller: how far it has come, what it found, or that it was stopped."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from evolution.champion import Champion
from evolution.evaluation import Evaluation
from evolution.runs.crowning import Elites
from evolution.runs.zoo import ZooMember
from evolution.search.staged import Generation
from numerics.records import Floats


@dataclass(frozen=True)
class Progress:
    """How far a run has come, and its latest generation.

    Given to a `progress` function after each generation, and as the finals and audit begin.
    """

    activity: str
    """The stage's method, "finals" or "audit"."""
    generation: Generation | None
    """The row that was just added to the history, if any."""
    fraction: float
    """How much of the search is over, 0 to 1."""
    trials_per_second: float
    genomes: Floats = field(repr=False)
    """The latest generation, best first."""
    fitness: Floats = field(default_factory=lambda: np.zeros(0), repr=False)
    """Of each of those genomes, as the search ranked them; or of each body, best first."""
    elites: Elites | tuple[()] = field(default=(), repr=False)
    """While bodies evolve, `genomes` is empty, and this has a champion for each kind of body."""


@dataclass(frozen=True)
class Run:
    """A finished run."""

    champion: Champion
    other_gaits: tuple[Champion, ...]
    """Champions that move in clearly different ways, best first."""
    audit: Evaluation | None
    """The champion's closing audit, unless it was skipped."""
    folder: Path | None
    generations: int
    trials: int
    steps: int
    blew_up: int
    """Trials whose simulation blew up. They got the worst fitness."""
    seconds: float
    """Spent on the stages and the finals."""
    history: tuple[Generation, ...] = ()
    """A row for each generation, as in history.csv."""
    falls: tuple[int, ...] = ()
    """In how many of its reported trials the champion fell, and then each other gait."""
    zoo: tuple[ZooMember, ...] = ()
    """The elites of a map, the gaits on a front, or different bodies, if a stage keeps those."""

    def __repr__(self) -> str:
        audit = self.audit and self.audit.audit
        verdict = "not audited" if not audit else f"audit {'passed' if audit.passed else 'failed'}"
        place = f", in {self.folder}" if self.folder else ""
        return f"<Run of {self.generations:,} generations{place}: {self.champion!r}, {verdict}>"


class Interrupted(KeyboardInterrupt):
    """Ctrl-C or SIGTERM stopped a run. Its folder, if it has one, is ready to resume."""

    def __init__(self, folder: Path | None, champion: Champion | None) -> None:
        """`champion` is the run's champion or its best so far, and None if it has neither."""
        super().__init__()
        self.folder, self.champion = folder, champion

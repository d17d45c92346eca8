"""Evolving a body's plan: MAP-Elites over trees of segments."""

from collections.abc import Sequence
from typing import ClassVar, Literal

from numpy.random import Generator

from evolution.bodies import variation
from evolution.bodies.encodings import Encoding, SegmentEncoding
from evolution.bodies.segments import Segment
from evolution.optimisers.body_archive import Elite
from evolution.optimisers.body_stages import BodyStage, ProposedBody, admit
from evolution.optimisers.findings import Findings
from evolution.optimisers.stages import GenerationResult, StageContext
from worlds.settings import Share

_FOUNDING = 2  # generations' worth of bodies at the start that have no parents
_GREED = 5  # a parent's place among the elites is a uniform draw to this power
_RETESTED = 12  # of the best elites


class BodiesStage(BodyStage):
    """Evolves the body's plan within `search.budget`, and keeps the best body of each kind."""

    encoding: ClassVar[type[Encoding]] = SegmentEncoding

    method: Literal["bodies"] = "bodies"
    """Selects this stage."""
    retests: Share = 0.2
    """The share of a generation that is of elites, which learn further and are tested again."""
    immigrants: Share = 0.0
    """The share of new bodies that are made as the first were, with no parent among the elites."""
    crossover: Share = 0.15
    """The chance that a child has two parents."""

    def evolve(
        self, found: Findings, encoding: Encoding, context: StageContext
    ) -> GenerationResult:
        """Propose a generation of bodies, tune their controllers, and offer them to the archive."""
        archive = found.bodies
        proposed = self._propose(archive.elites, found.births.born, encoding, context.rng())
        tuned = self.tune(proposed, found, encoding, context)
        # After other stages, all compete as equals again, and `reshape` begins afresh.
        archive.elites = [elite._replace(tier=0) for elite in archive.elites]
        archive.reshaping = None
        return admit(proposed, tuned, found, context.generation, tier=0)

    def _propose(
        self, elites: Sequence[Elite], bodies_made: int, encoding: Encoding, rng: Generator
    ) -> list[ProposedBody]:
        """The next generation: the least tested of the best elites, and then new bodies.

        The first `_FOUNDING` generations have only bodies with no parents, and begin with the
        creature as it is drawn, unless it has too few links to start from.
        """
        original, founding = encoding.original(), bodies_made < _FOUNDING * self.population
        proposed = [ProposedBody(original, "start")] if original and bodies_made == 0 else []
        if not founding:
            least_tested = sorted(elites[:_RETESTED], key=lambda elite: elite.tests)
            for elite in least_tested[: round(self.retests * self.population)]:
                proposed.append(ProposedBody(encoding.parse(elite.body), elite=elite))
        while len(proposed) < self.population:
            if founding or rng.random() < self.immigrants:
                proposed.append(ProposedBody(_founder(original, encoding, rng)))
            else:
                proposed.append(self._child(elites, encoding, rng))
        return proposed

    def _child(self, elites: Sequence[Elite], encoding: Encoding, rng: Generator) -> ProposedBody:
        """An elite with a part of another grafted on, or else with a mutation."""
        parent, mate = (elites[int(len(elites) * draw**_GREED)] for draw in rng.random(2))
        body, budget = encoding.parse(parent.body), encoding.budget
        crosses = mate is not parent and rng.random() < self.crossover
        if crosses and (child := variation.grafted(body, encoding.parse(mate.body), budget, rng)):
            return ProposedBody(child, "crossover", (parent.id, mate.id))
        child, operator = variation.mutant(body, budget, rng)
        return ProposedBody(child, operator, (parent.id,))


def _founder(original: Segment | None, encoding: Encoding, rng: Generator) -> Segment:
    """A body with no parent: a variation on the original, or a random one if there is none."""
    if original is None:
        return variation.random_body(encoding.budget, rng)
    for _ in range(rng.integers(1, 4)):
        original, _ = variation.mutant(original, encoding.budget, rng)
    return original

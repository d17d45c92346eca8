"""A search whose later stages are of bodies."""

from collections.abc import Sequence

import numpy as np

from evolution.bodies.breeds import Breed, Plans, Shapes
from evolution.bodies.lesson import Lesson, Outcome
from evolution.bodies.nursery import Elite, Entry, Nursery
from evolution.bodies.reshaping import Gaussian, Reshaping
from evolution.optimisers.body_stages import (
    BodiesStage,
    BodyStage,
    ReshapeStage,
    breeding_stage,
)
from evolution.optimisers.stages import Cost
from evolution.search.staged import Generation, SearchState, StagedSearch
from evolution.workers.threads import Workers
from worlds.trials import Purpose

# What `reshape` keeps in a search's memory: the body that it began from, as JSON; the id of its
# latest birth; and its Gaussian.
_RESHAPING = "shape_original", "shape_parent", "shape_centre", "shape_covariance"


class BodySearch(StagedSearch):
    """A staged search that can also run the stages that evolve bodies.

    Stages of genomes may come first. Their best is then the first body's controller.
    """

    def __init__(self, state: SearchState, workers: Workers, breed: Breed) -> None:
        super().__init__(state, workers)
        self.nursery = Nursery(breed, state.memory)
        self.forebears: list[Elite] = []  # the latest generation's births that may have children

    def step(self) -> Generation:
        """Run a generation, and return its row of the history. If stopped, it changes nothing."""
        schedule, nursery, breed = self.state.schedule, self.nursery, self.nursery.breed
        stages = self.state.config.search.stages
        if not isinstance(stage := stages[schedule.stage], BodyStage):
            return super().step()
        if not nursery.elites:  # so there is nothing to polish or to reshape yet
            stage = breeding_stage(stages) or stage
        key, memory = [*self.key, schedule.generation], self.state.memory
        if isinstance(stage, BodiesStage) and isinstance(breed, Plans):
            entries = nursery.brood(breed, stage, np.random.default_rng([*key, Purpose.SEARCH]))
        elif isinstance(breed, Shapes) and not nursery.elites:
            genome = memory["pool"][0] if len(memory["pool"]) else self._genes.guess
            return self._test(
                Entry(breed.as_drawn(self._genes, genome), operator="start"), stage, key
            )
        elif isinstance(stage, ReshapeStage):
            return self._reshape(stage, key)
        else:
            entries = nursery.leaders(stage.population)
        outcomes = self._teach(nursery.lessons(entries, stage, key))
        if isinstance(stage, BodiesStage):  # a later `reshape` begins afresh, from the new best
            for name in _RESHAPING:
                memory.pop(name, None)
        return self._close(stage, entries, outcomes)

    def _teach(self, lessons: Sequence[Lesson]) -> list[Outcome]:
        return list(map(Outcome.parse, self._workers.perform(lessons)))

    def _reshape(self, stage: ReshapeStage, key: Sequence[int]) -> Generation:
        """Run a generation of `reshape`. Its one birth is the body at the Gaussian's new centre."""
        memory, breed, best = self.state.memory, self.nursery.breed, self.nursery.elites[0]
        original, parent, *kept = [memory[name] for name in _RESHAPING if name in memory] or (
            np.frombuffer(best.body.encode(), np.uint8),
            np.array(best.id),
        )
        reshaping = Reshaping(breed, breed.parse(original.tobytes().decode()))
        gaussian = Gaussian(*kept) if kept else reshaping.first()
        gaussian, cost = reshaping.generation(gaussian, stage, key, self._workers.perform)
        entry = Entry(reshaping.body_at(gaussian.centre), None, (int(parent),), "reshape")
        generation = self._test(entry, stage, key, cost)
        kept = [original, np.array(self.nursery.born), *gaussian]
        memory |= dict(zip(_RESHAPING, kept, strict=True))
        spread = stage.sigma * float(np.sqrt(gaussian.covariance.diagonal()).mean())
        return generation._replace(diversity=spread)

    def _test(self, entry: Entry, stage: BodyStage, key: Sequence[int], *more: Cost) -> Generation:
        """Close a generation of one body, which gets no lesson and may be the next one's parent."""
        breed = self.nursery.breed
        (outcome,) = self._teach([Lesson(breed, entry.body, stage, key, 0, learns=False)])
        generation = self._close(stage, [entry], [outcome], *more)
        born = self.nursery.born
        self.forebears = [Elite(born, breed.kind(entry.body), outcome.body, outcome.mark)]
        self.state.memory["last_elite"] = np.array(born)
        return generation

    def _close(
        self, stage: BodyStage, entries: Sequence[Entry], outcomes: Sequence[Outcome], *more: Cost
    ) -> Generation:
        """Keep the best of a generation, and return its row of the history."""
        state, schedule, nursery = self.state, self.state.schedule, self.nursery
        schedule.done[schedule.stage] += 1
        league = 0 if isinstance(stage, BodiesStage) else schedule.stage + 1
        self.births, self.forebears = nursery.admit(entries, outcomes, schedule.generation, league)
        best, fitness = nursery.elites[0].mark, np.sort([each.mark.fitness for each in outcomes])
        state.memory |= {"population": state.memory["pool"][:0], "fitness": fitness[::-1]}
        spent: list[Outcome | Cost] = [*outcomes, *more]
        costs = {name: sum(getattr(each, name) for each in spent) for name in Cost._fields}
        for name, cost in costs.items():
            state.totals[name] += cost
        return Generation(
            generation=schedule.generation,
            stage=schedule.stage + 1,
            method=state.config.search.stages[schedule.stage].method,
            best_fitness=best.fitness,
            median_fitness=float(np.median(fitness)),
            best_speed=best.speed,
            best_score=best.score,
            diversity=len({nursery.breed.kind(entry.body) for entry in entries}) / len(entries),
            **costs,
        )

"""A search whose later stages are of bodies."""

import numpy as np

from evolution.bodies.breeds import Body, Breed, Shapes
from evolution.bodies.lesson import Outcome
from evolution.bodies.nursery import Elite, Nursery
from evolution.optimisers.base import Cost
from evolution.optimisers.body_stages import BodyStage, PolishStage
from evolution.search.staged import Generation, SearchState, StagedSearch
from evolution.workers.threads import Workers
from worlds.trials import Purpose


class BodySearch(StagedSearch):
    """Stages of genomes may come first. Their best is then the first body's controller."""

    def __init__(self, state: SearchState, workers: Workers, breed: Breed) -> None:
        super().__init__(state, workers)
        self.nursery = Nursery(breed, state.memory)
        self.new_elites: list[Elite] = []  # among the latest generation's births

    def step(self) -> Generation:
        """One generation. If the workers are stopped, nothing has changed."""
        state, schedule, nursery = self.state, self.state.schedule, self.nursery
        stage = state.config.search.stages[schedule.stage]
        if not isinstance(stage, BodyStage):
            return super().step()
        key = [*self.key, schedule.generation]
        rng = np.random.default_rng([*key, Purpose.SEARCH])
        entries = nursery.entries(stage, self._original(), rng)
        replies = self._workers.perform(nursery.lessons(entries, stage, key))
        outcomes = list(map(Outcome.parse, replies))
        schedule.done[schedule.stage] += 1
        polish = (schedule.stage + 1) * isinstance(stage, PolishStage)
        self.births, self.new_elites = nursery.admit(entries, outcomes, schedule.generation, polish)
        best, fitness = nursery.elites[0].mark, np.sort([each.mark.fitness for each in outcomes])
        state.memory |= {"population": state.memory["pool"][:0], "fitness": fitness[::-1]}
        costs = {name: sum(getattr(each, name) for each in outcomes) for name in Cost._fields}
        for name, cost in costs.items():
            state.totals[name] += cost
        return Generation(
            generation=schedule.generation,
            stage=schedule.stage + 1,
            method=stage.method,
            best_fitness=best.fitness,
            median_fitness=float(np.median(fitness)),
            best_speed=best.speed,
            best_score=best.score,
            diversity=len({nursery.breed.kind(entry.body) for entry in entries}) / len(entries),
            **costs,
        )

    def _original(self) -> Body | None:
        breed, pool = self.nursery.breed, self.state.memory["pool"]
        if isinstance(breed, Shapes) and len(pool):
            return breed.driven_by(self._genes, pool[0])
        return breed.original()

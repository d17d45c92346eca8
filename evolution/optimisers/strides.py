"""The stage that evolves the strides by which an `agile` controller is guided."""

from functools import cache
from typing import Any, ClassVar, Literal

import numpy as np

from controllers.agile import Agile
from controllers.genes import Genes
from controllers.rhythm import RhythmSettings
from evolution.learning.guides import guided_genome
from evolution.optimisers.cma import CmaStage
from evolution.optimisers.findings import NamedArrays
from evolution.optimisers.ga import GaStage
from evolution.optimisers.genome_stage import (
    AskTellOptimiser,
    GenomeStage,
    Proposal,
    score_generation,
)
from evolution.optimisers.jump_search import JumpSearch
from evolution.optimisers.stages import Cost
from evolution.workers.threads import Workers
from numerics.records import Floats
from storage.documents import read_document
from storage.schema import Invalid
from storage.shipped import shipped
from worlds.experiment import Experiment
from worlds.settings import Terrain, TrialSettings
from worlds.tasks.run import RunTask

_TURNS = 10  # generations of each stride, in one generation of this stage
_QUICK: dict[str, Any] = {"trials": 1, "coarse": True, "keep": 1}
_PHASES: dict[int, GenomeStage] = {  # by the generation in which each begins
    0: GaStage(length=0.4, population=128, manners=0.2, **_QUICK),
    1: CmaStage(length=0.5, population=64, sigma=0.06, manners=0.4, covariance="full", **_QUICK),
    16: CmaStage(length=0.6, population=64, sigma=0.03, covariance="full", **_QUICK),
}
_MIDDLE_FROUDE = 1.2  # of the gait half-way between the walk and the sprint
_HIGHEST_FROUDE = 6.5  # of the sprint: a wilder one cannot be steered, or reached from a trot
_WALKS = "walk", "wave"


class StridesStage(GenomeStage):
    """Evolves a rhythm for each of an `agile` controller's `gaits`, and makes guides of them.

    The first is evolved as in the config `stroll`, and the others as in `sprint`.
    """

    opens: ClassVar[bool] = True

    method: Literal["strides"] = "strides"
    """Selects this optimiser."""

    def check(self, experiment: Experiment) -> None:
        if experiment.controller.type != "agile":
            problem = (
                f"the stage strides guides the controller agile, not {experiment.controller.type}"
            )
            raise Invalid(f"{problem}; try: evogait evolve agile --creature CREATURE", "controller")

    def build(self, genes: Genes, pool: Floats) -> "StrideSearch":
        return StrideSearch(self, genes, pool)


def stride_experiments(experiment: Experiment) -> list[Experiment]:
    """For each gait of an agile experiment, the experiment in which a rhythm evolves it."""
    gaits, creature = getattr(experiment.controller, "gaits", ()), experiment.creature
    blind = tuple(sensor for sensor in creature.sensors if sensor.type != "ground")
    sections: dict[str, Any] = {
        "creature": creature.replace(sensors=blind),
        "world": experiment.world.replace(terrain=Terrain()),
        "trials": TrialSettings(tilt=2, rates=experiment.trials.rates),
    }
    slowest = _task_of("stroll").froude or 0
    experiments = []
    for number, gait in enumerate(gaits):
        task = _task_of("stroll" if gait in _WALKS else "sprint")
        along = 2 * number / (len(gaits) - 1)  # 0 for the first gait, 1 half-way, 2 for the last
        sprints = along == 2
        froude = _HIGHEST_FROUDE if sprints else slowest * (_MIDDLE_FROUDE / slowest) ** along
        task = task.replace(froude=froude, fitness=task.fitness.replace(dawdle=10 * (not sprints)))
        controller = RhythmSettings(gait=gait, rate=experiment.controller.rate)
        experiments.append(experiment.with_sections(controller=controller, task=task, **sections))
    return experiments


@cache
def _task_of(config: str) -> RunTask:
    """The task of the shipped config of this name."""
    return RunTask.model_validate(read_document(shipped("config")[config]).get("task"))


class StrideSearch(AskTellOptimiser[StridesStage]):
    """Runs a search for each stride and one for a jump, and proposes a genome with their best.

    The state is that genome, and each search's own state and leaders under its name.
    """

    def __init__(self, settings: StridesStage, genes: Genes, pool: Floats) -> None:
        super().__init__(settings, genes, pool)
        self._found: NamedArrays = {}  # behind the genome that was last asked for

    def ask(self, rng: np.random.Generator) -> Proposal:
        """Advance each stride's search and the jump's, and propose one genome with their best."""
        simulator, generation = self.workers.simulator, int(self.state.get("generations", 0))
        assert isinstance(simulator.controller, Agile)
        self._found, costs, gaits = {"generations": np.array(generation + 1)}, [], []
        for number, workers in enumerate(self.workers.derived(stride_experiments)):
            own, cost = _search_on(workers, self._part(number), generation, rng)
            self._found |= {f"{number}/{key}": value for key, value in own.items()}
            costs.append(cost)
            gaits.append((workers.simulator, own["leaders"]))
        self.workers.await_pymunk()
        guided = guided_genome(simulator.controller, gaits)
        jump = JumpSearch(self.workers, guided, self._part("jump"))
        costs += [jump.run_generation(rng) for _ in range(_TURNS)]
        self._found |= {f"jump/{key}": value for key, value in jump.state.items()}
        return Proposal(jump.best()[None], unscreened=1, cost=Cost.total(*costs))

    def _part(self, name: object) -> NamedArrays:
        """The state that is stored under "name/": a stride's by its number, or the jump's."""
        prefix = f"{name}/"
        return {k.removeprefix(prefix): v for k, v in self.state.items() if k.startswith(prefix)}

    def tell(self, genomes: Floats, fitness: Floats, rng: np.random.Generator) -> None:
        """Keep the states that `ask` reached, and the genome it proposed. Fitness is ignored."""
        self.state = self._found | {"guided": genomes}

    def leaders(self) -> Floats:
        return self.state["guided"]


def _search_on(
    workers: Workers, state: NamedArrays, generation: int, rng: np.random.Generator
) -> tuple[NamedArrays, Cost]:
    """Run one stride's search for `_TURNS` generations. Returns its new state and their cost."""
    genes = workers.simulator.controller.genes
    stage = _PHASES[max(first for first in _PHASES if first <= generation)]
    optimiser = stage.build(genes, state.pop("leaders", np.zeros((0, genes.size))))
    # A new phase has another optimiser, which takes over only the last one's leaders.
    optimiser.state, costs = {} if generation in _PHASES else state, []
    for turn in range(_TURNS):
        proposal, key = optimiser.ask(rng), [int(rng.integers(2**63))]
        scored = score_generation(workers, proposal, key, turn, stage)
        optimiser.tell(proposal.genomes, scored.fitness, rng)
        costs.append(scored.cost)
    return optimiser.state | {"leaders": optimiser.leaders()}, Cost.total(*costs)

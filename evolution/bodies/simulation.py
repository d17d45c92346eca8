"""A grown body with its controller, ready for trials on the thread that grew it."""

from collections.abc import Sequence

import numpy as np

from evolution.bodies.encodings import Body, Encoding
from evolution.bodies.heredity import tidied
from evolution.workers.raw_results import score_here
from evolution.workers.threads import TrialRunner
from numerics.records import Floats
from worlds.engines import Solver
from worlds.experiment import Experiment
from worlds.lane_simulator import LaneSimulator
from worlds.results import Results
from worlds.simulator import Simulator
from worlds.trials import TrialSet

_NO_TRIALS = TrialRunner("compiled", "pymunk", fitness=None, stop=np.zeros(1, np.int64))


class BodySimulation:
    """Runs trials of one body on this thread, for a job that brings its own body."""

    def __init__(self, experiment: Experiment, runner: TrialRunner) -> None:
        self.simulator = simulator = Simulator(experiment, runner.engine)
        simulator.stop, self._fitness = runner.stop, runner.fitness
        self._solver: Solver = LaneSimulator(simulator) if runner.physics == "lanes" else simulator

    def run(self, genomes: Floats, trials: TrialSet) -> Results:
        """Run every genome on every trial."""
        tallies, custom = score_here(self._solver, genomes, trials, self._fitness)
        experiment = self.simulator.experiment
        return Results(experiment, tallies, trials.duration, custom if self._fitness else None)


class GrownBody(BodySimulation):
    """A grown body. `genome` is the controller that it has inherited, and `bounds` its limits."""

    def __init__(self, encoding: Encoding, body: Body, runner: TrialRunner = _NO_TRIALS) -> None:
        """Grow `body` into an experiment, and give it the genes that its ancestors learnt."""
        decoded = encoding.grow(body)
        super().__init__(decoded.experiment, runner)
        self.genes = self.simulator.controller.genes
        self._inherited = inherited = decoded.inheritance(self.simulator.controller)
        self.bounds = self.genes.unscale(np.array([inherited.low, inherited.high]))
        self.is_new = np.isnan(inherited.values)  # for each value, whether no ancestor learnt it
        self.genome = self._within_bounds(inherited.values)

    def _within_bounds(self, values: Floats) -> Floats:
        """The genome of these scaled values, with a first guess for each that is NaN."""
        genomes = self.genes.unscale(values)
        return np.where(np.isnan(genomes), self.genes.guess, genomes).clip(*self.bounds)

    def genomes_with(self, names: Sequence[str], values: Floats) -> Floats:
        """A genome for each row of these named values, which are in their own units."""
        columns, missing = dict(zip(names, values.T, strict=True)), np.full(len(values), np.nan)
        return self._within_bounds(np.array([columns.get(n, missing) for n in self.genes.names]).T)

    def as_stored(self, genomes: Floats) -> Floats:
        """These genomes as they will be once the body has stored them, and is grown again."""
        values = self.genes.scale(genomes.clip(*self.bounds))
        return self._within_bounds(np.array([*map(tidied, values)]))

    def having_learnt(self, genome: Floats) -> Body:
        """The body, with this controller in the place of the one that it inherited."""
        return self._inherited.having_learnt(self.genes.scale(genome))

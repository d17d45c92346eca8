"""The way into the step loop on pymunk: workers take trials from a shared batch, one at a time."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from controllers.base import Act, Decoded
from numerics.compiled import Entry
from numerics.primitives import take_number
from numerics.records import Floats, Table
from numerics.references import by_reference
from worlds.loop.counting import close_tally
from worlds.loop.signature import supports
from worlds.loop.starts import draw_start_angles
from worlds.loop.ticks import begin, is_over, tick
from worlds.solvers.space import free_space
from worlds.tables.model import Model
from worlds.tables.state import Phenotype, Recording, State, Trial
from worlds.tables.tally import Tally

WHOLE_BATCH = -1


@by_reference
class Batch(NamedTuple):
    """The work of running every genome on every trial, which threads share, and its results."""

    genomes: Decoded
    trials: Table[Trial]
    paths: Floats  # of the target, for each trial
    tallies: Table[Table[Tally]]  # the results, by genome and trial
    next_job: NDArray[np.int64]  # one element
    stop: NDArray[np.int64]  # one element: set it to give up


def _work(
    model: Model, state: State, act: Act, batch: Batch, recording: Recording, ticks: int
) -> None:
    """Run the batch's trials until none is left, and store their tallies in it.

    Unless `ticks` is `WHOLE_BATCH`, it only advances the first by so many, and leaves it open.
    """
    genomes, trials = batch.genomes, len(batch.trials)
    job = take_number(batch.next_job) if ticks == WHOLE_BATCH else 0
    while job < len(batch.tallies) * trials and not batch.stop[0]:
        genome, trial = job // trials, job % trials
        phenotype = Phenotype(
            genomes.parameters[genome], genomes.servos[genome], genomes.bands[genome]
        )
        if not state.solver.space[0].address:  # no trial is open from an earlier call
            state.trial[0] = batch.trials[trial]
            state.trial[0].path = trial
            draw_start_angles(state.trial[0], state.start_angles)
            begin(model, state, phenotype, batch.paths, recording)
        done = 0
        while done != ticks and not is_over(state) and not batch.stop[0]:
            tick(model, state, act, phenotype, batch.paths, recording)
            done += 1
        if ticks != WHOLE_BATCH:
            return
        close_tally(model, state)
        state.tally[0].supports = supports(state, 0)
        batch.tallies[genome][trial] = state.tally[0]
        free_space(state.solver)
        job = take_number(batch.next_job)


work = Entry(_work, "the step loop", ("worlds", "controllers"))

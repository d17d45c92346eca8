"""The one way into the compiled loop: workers take trials from a shared batch."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from controllers.base import Act, Decoded
from numerics.compiled import Entry
from numerics.primitives import take_number
from numerics.records import Floats, Table
from worlds.loop.tables import Brain, Model, Recording, State, Tally, Trial
from worlds.loop.tally import close_tally
from worlds.loop.ticks import advance, begin, is_over
from worlds.solvers.space import free_space

WHOLE_BATCH = -1
_TICKS_BETWEEN_LOOKS = 16  # at the batch's stop flag


class Batch(NamedTuple):
    """Every genome on every trial."""

    genomes: Decoded
    trials: Table[Trial]
    paths: Floats  # of the target, for each trial
    tallies: Table[Table[Tally]]  # the results, by genome and trial
    next_job: NDArray[np.int64]  # one element
    stop: NDArray[np.int64]  # one element: set it to give up


def _work(
    model: Model, state: State, act: Act, batch: Batch, recording: Recording, ticks: int
) -> None:
    """Run trials until none is left; or, given `ticks`, that many of the first, left open."""
    genomes, trials = batch.genomes, len(batch.trials)
    job = take_number(batch.next_job) if ticks == WHOLE_BATCH else 0
    stride = _TICKS_BETWEEN_LOOKS if ticks == WHOLE_BATCH else ticks
    while job < len(batch.tallies) * trials and not batch.stop[0]:
        genome, trial = job // trials, job % trials
        brain = Brain(genomes.parameters[genome], genomes.servos[genome], genomes.bands[genome])
        if not state.run[0].space:
            state.trial[0] = batch.trials[trial]
            begin(model, state, brain, batch.paths[trial], recording)
        advance(model, state, act, brain, batch.paths[trial], recording, stride)
        if ticks != WHOLE_BATCH:
            return
        if is_over(state):
            close_tally(model, state)
            batch.tallies[genome][trial] = state.tally[0]
            free_space(state)
            job = take_number(batch.next_job)
    free_space(state)


work = Entry(_work, "the step loop", ("worlds", "controllers"))

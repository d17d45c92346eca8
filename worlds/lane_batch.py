"""The way into the step loop in lanes: a pack takes trials from a queue as its lanes fall idle."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from controllers.base import Act
from numerics.branching import in_lane, negated, some
from numerics.compiled import Entry, compiled, compiled_apart
from numerics.lanes import Singles
from numerics.primitives import take_number
from numerics.records import Floats
from worlds.loop.tables import Brain, Model, State
from worlds.loop.tally import close_tally, supports
from worlds.loop.ticks import begin, is_over, tick

NO_JOB = -1
_TICKS_BETWEEN_REFILLS = 24  # a refill costs about as much as two ticks
Integers = NDArray[np.int64]


class Queue(NamedTuple):
    """The jobs that packs take as their lanes fall idle, and their results.

    Every genome on some trials that have the same rate and iterations, which lanes share.
    """

    bodies: Singles  # a row of lane values for each body, genome and trial
    brains: Singles
    starts: Singles
    body_of: Integers  # each genome's body
    trials: Integers  # which of `starts` are in this queue
    paths: Floats  # of the target, for each trial; in float32
    tallies: Singles  # the results: a row of lane values for each genome and trial
    supports: Integers  # for each genome and trial
    next_job: Integers  # one element
    stop: Integers  # one element: set it to give up


class Seats(NamedTuple):
    """One pack's memory, which of its lines hold what, and the job that each lane is on."""

    values: Singles
    spare: Singles  # of the same shape
    body: Integers
    brain: Integers
    start: Integers
    state: Integers
    tally: Integers
    idle: int
    jobs: Integers


@compiled_apart
def _write(values: Singles, lines: Integers, lane: int, row: Singles) -> None:
    for index in range(len(lines)):
        values[lines[index], lane] = row[index]


@compiled_apart
def _copy_running_lanes(source: Singles, target: Singles, seats: Seats, idle: Singles) -> None:
    for index in range(len(seats.state)):
        given, taken = source[seats.state[index]], target[seats.state[index]]
        for lane in range(len(idle)):
            taken[lane] = taken[lane] if idle[lane] else given[lane]


@compiled
def _take_jobs(queue: Queue, seats: Seats) -> int:
    """Load a body, a genome and a trial into each idle lane. Returns how many got one."""
    taken, trials = 0, len(queue.trials)
    for lane in range(len(seats.jobs)):
        if seats.jobs[lane] == NO_JOB:
            job = take_number(queue.next_job)
            if job >= len(queue.brains) * trials:
                break
            seats.jobs[lane], genome = job, job // trials
            _write(seats.values, seats.body, lane, queue.bodies[queue.body_of[genome]])
            _write(seats.values, seats.brain, lane, queue.brains[genome])
            _write(seats.values, seats.start, lane, queue.starts[queue.trials[job % trials]])
            taken += 1
    return taken


@compiled
def _refill(model: Model, state: State, brain: Brain, queue: Queue, seats: Seats) -> None:
    """Start new trials in the idle lanes. `begin` starts all lanes, so the others are put back."""
    was_idle = seats.spare[seats.idle]
    for lane in range(len(seats.jobs)):
        was_idle[lane] = seats.jobs[lane] == NO_JOB
    if not _take_jobs(queue, seats):
        return
    _copy_running_lanes(seats.values, seats.spare, seats, was_idle)
    begin(model, state, brain, queue.paths, None)
    _copy_running_lanes(seats.spare, seats.values, seats, was_idle)
    for lane in range(len(seats.jobs)):
        seats.values[seats.idle, lane] = seats.jobs[lane] == NO_JOB


@compiled
def _collect(model: Model, state: State, queue: Queue, seats: Seats, ended: bool) -> None:
    """Store the tallies of the lanes whose trials have just ended, and leave them idle."""
    close_tally(model, state)
    for lane in range(len(seats.jobs)):
        if in_lane(ended, lane):
            job, seats.jobs[lane] = seats.jobs[lane], NO_JOB
            genome, trial = job // len(queue.trials), queue.trials[job % len(queue.trials)]
            for index in range(len(seats.tally)):
                queue.tallies[genome, trial, index] = seats.values[seats.tally[index], lane]
            queue.supports[genome, trial] = supports(state, lane)
    state.run[0].idle |= ended


def _work_in_lanes(
    model: Model, state: State, brain: Brain, act: Act, queue: Queue, seats: Seats
) -> None:
    """Run trials until none is left. An idle lane is still stepped, and nothing reads it."""
    run = state.run[0]
    run.idle = True
    while not queue.stop[0]:
        _refill(model, state, brain, queue, seats)
        if not some(negated(run.idle)):
            return
        for _ in range(_TICKS_BETWEEN_REFILLS):
            tick(model, state, act, brain, queue.paths, None)
            ended = is_over(state) & negated(run.idle)
            if some(ended):
                _collect(model, state, queue, seats, ended)
                if not some(negated(run.idle)):
                    break


work_in_lanes = Entry(_work_in_lanes, "the step loop in lanes", ("worlds", "controllers"))

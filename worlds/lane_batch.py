"""The way into the step loop in lanes: a pack takes trials from a queue as its lanes fall idle."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from controllers.base import Act
from numerics.branching import any_lane, in_lane, negated
from numerics.compiled import Entry, compiled, compiled_apart
from numerics.lanes import Singles
from numerics.primitives import take_number
from numerics.records import Floats
from numerics.references import by_reference
from worlds.loop.counting import close_tally
from worlds.loop.signature import supports
from worlds.loop.ticks import begin, is_over, tick
from worlds.tables.model import Model
from worlds.tables.state import Phenotype, State

NO_JOB = -1
_TICKS_BETWEEN_REFILLS = 24  # a refill costs about as much as two ticks
Integers = NDArray[np.int64]


@by_reference
class Queue(NamedTuple):
    """The jobs that packs take as their lanes fall idle, and their results.

    Every genome on some trials that have the same rate and iterations, which lanes share.
    """

    bodies: Singles  # a row of lane values for each body, genome and trial
    phenotypes: Singles
    starts: Singles
    body_of: Integers  # each genome's body
    trials: Integers  # which of `starts` are in this queue
    paths: Floats  # of the target, for each trial; in float32
    tallies: Singles  # the results: a row of lane values for each genome and trial
    supports: Integers  # for each genome and trial
    next_job: Integers  # one element
    stop: Integers  # one element: set it to give up


@by_reference
class LaneSlots(NamedTuple):
    """One pack's memory, which of its lines hold what, and the job that each lane is on."""

    values: Singles
    spare: Singles  # of the same shape
    body: Integers
    phenotype: Integers
    start: Integers
    state: Integers
    tally: Integers
    idle: int
    jobs: Integers


@compiled_apart
def write_lane(values: Singles, lines: Integers, lane: int, row: Singles) -> None:
    """Write a row of numbers into one lane of these lines of a pack."""
    for index in range(len(lines)):
        values[lines[index], lane] = row[index]


@compiled_apart
def copy_running_lanes(source: Singles, target: Singles, slots: LaneSlots, idle: Singles) -> None:
    """Copy the state of each lane that is not idle from one pack's memory to another's."""
    for index in range(len(slots.state)):
        given, taken = source[slots.state[index]], target[slots.state[index]]
        for lane in range(len(idle)):
            taken[lane] = taken[lane] if idle[lane] else given[lane]


@compiled
def _take_jobs(queue: Queue, slots: LaneSlots) -> int:
    """Load a body, a genome and a trial into each idle lane. Returns how many got one."""
    taken, trials = 0, len(queue.trials)
    for lane in range(len(slots.jobs)):
        if slots.jobs[lane] == NO_JOB:
            job = take_number(queue.next_job)
            if job >= len(queue.phenotypes) * trials:
                break
            slots.jobs[lane], genome = job, job // trials
            write_lane(slots.values, slots.body, lane, queue.bodies[queue.body_of[genome]])
            write_lane(slots.values, slots.phenotype, lane, queue.phenotypes[genome])
            write_lane(slots.values, slots.start, lane, queue.starts[queue.trials[job % trials]])
            taken += 1
    return taken


@compiled
def _refill(
    model: Model, state: State, phenotype: Phenotype, queue: Queue, slots: LaneSlots
) -> None:
    """Start new trials in the idle lanes. `begin` starts all lanes, so the others are put back."""
    was_idle = slots.spare[slots.idle]
    for lane in range(len(slots.jobs)):
        was_idle[lane] = slots.jobs[lane] == NO_JOB
    if not _take_jobs(queue, slots):
        return
    copy_running_lanes(slots.values, slots.spare, slots, was_idle)
    begin(model, state, phenotype, queue.paths, None)
    copy_running_lanes(slots.spare, slots.values, slots, was_idle)
    for lane in range(len(slots.jobs)):
        slots.values[slots.idle, lane] = slots.jobs[lane] == NO_JOB


@compiled
def _collect(model: Model, state: State, queue: Queue, slots: LaneSlots, ended: bool) -> None:
    """Store the tallies of the lanes whose trials have just ended, and leave them idle."""
    close_tally(model, state)
    for lane in range(len(slots.jobs)):
        if in_lane(ended, lane):
            job, slots.jobs[lane] = slots.jobs[lane], NO_JOB
            genome, trial = job // len(queue.trials), queue.trials[job % len(queue.trials)]
            for index in range(len(slots.tally)):
                queue.tallies[genome, trial, index] = slots.values[slots.tally[index], lane]
            queue.supports[genome, trial] = supports(state, lane)
    state.run[0].idle |= ended


def _work_in_lanes(
    model: Model, state: State, phenotype: Phenotype, act: Act, queue: Queue, slots: LaneSlots
) -> None:
    """Run trials until none is left. An idle lane is still stepped, and nothing reads it."""
    run = state.run[0]
    run.idle = True
    while not queue.stop[0]:
        _refill(model, state, phenotype, queue, slots)
        if not any_lane(negated(run.idle)):
            return
        for _ in range(_TICKS_BETWEEN_REFILLS):
            tick(model, state, act, phenotype, queue.paths, None)
            ended = is_over(state) & negated(run.idle)
            if any_lane(ended):
                _collect(model, state, queue, slots, ended)
                if not any_lane(negated(run.idle)):
                    break


work_in_lanes = Entry(_work_in_lanes, "the step loop in lanes", ("worlds", "controllers"))

"""Solves by the hybrid genetic swarm algorithm (Starke, 2016). A genome is the joint values.

Three choices are ours. A move that exploitation keeps adds to the momentum. A wipe waits for ten
generations with no gain, not one. A leader that has stalled is left out of the restart.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kinematics.solvers.problem import (
    Goal,
    Problem,
    clip,
    copy,
    forward_kinematics,
    keep_if_best,
    randomise,
    uniform,
)
from kinematics.solvers.spatial import (
    Pose,
    about,
    multiply,
    norm,
    plus,
    pose_of,
    rotate,
    set_pose,
    turn_between,
)
from numerics.compiled import compiled
from numerics.records import Floats, Record, Table

PARTS = (
    "weighting",  # each evaluation weighs position against orientation at random
    "selection",  # parents are drawn by rank
    "recombination",  # a child is a blend of two parents
    "momentum",  # a child moves on as its parents last moved
    "extinction",  # worse parents' children mutate further
    "mutation",  # genes move at random
    "adoption",  # a child is drawn to its parents and to the best individual
    "niching",  # a parent that its child beats leaves the pool
    "elitism",  # the elites survive
    "exploitation",  # each gene of an elite is tried a little up and down
    "wipe",  # a stuck population restarts around its leader
)
(
    WEIGHTING,
    SELECTION,
    RECOMBINATION,
    MOMENTUM,
    EXTINCTION,
    MUTATION,
    ADOPTION,
    NICHING,
    ELITISM,
    EXPLOITATION,
    WIPE,
) = (1 << bit for bit in range(len(PARTS)))

SIZE = 12
ELITES = 4
LEADER = 2 * SIZE  # the row of the best genome since the last fresh start, at even weights
_PROBE = LEADER + 1  # a spare row
_FIXED_EXTINCTION = 0.1  # with that part off
_EVEN = 0.5  # the weight at which position and orientation count alike
_PROGRESS = 0.9  # the share of the leader's fitness that may remain, to count as progress
# Generations before a wipe. Near a singularity the swarm creeps along a narrow valley, and wiping
# at the first pause scatters it; so a search that has gone on for long also waits longer.
_PATIENCE = 10
_PATIENCE_GROWTH = 0.02  # for each generation so far


class Standing(Record):
    """How one genome stands in the swarm. A higher extinction makes its children mutate more."""

    fitness: float  # lower is better
    extinction: float
    in_pool: bool


class Stagnation(Record):
    """Counts how long the leader has gone without improving, which decides when to wipe."""

    unimproved: int  # generations since the leader last improved at all
    last_progress: float  # the leader's fitness when it last made progress
    idle: int  # generations since then
    answers: bool  # whether a genome may replace `problem.best`


class Swarm(NamedTuple):
    """The genomes of one search, with all that is known of each."""

    genes: Floats  # the population by rank, then the next one, then LEADER and a spare
    momentum: Floats  # the change that mutation, adoption or exploitation made to each genome
    members: Table[Standing]
    stagnation: Table[Stagnation]  # one row
    carries: NDArray[np.bool_]  # (nodes, goals): whether the node moves that tip


def new_swarm(variables: int, carries: NDArray[np.bool_]) -> Swarm:
    """Make an empty swarm for genomes of this many variables."""
    shape = (_PROBE + 1, variables)
    return Swarm(
        genes=np.zeros(shape),
        momentum=np.zeros(shape),
        members=Standing.zeros(shape[0]),
        stagnation=Stagnation.zeros(1),
        carries=carries,
    )


@compiled
def populate(problem: Problem, swarm: Swarm, first: Floats, fresh: bool) -> None:
    """Fill the swarm with one given genome and the rest random. `fresh` forgets the leader."""
    swarm.stagnation[0].unimproved = 0
    if fresh:
        swarm.members[LEADER].fitness = swarm.stagnation[0].last_progress = math.inf
        swarm.stagnation[0].idle = 0
    for row in range(SIZE, 2 * SIZE):
        if row == SIZE:
            copy(first, swarm.genes[row])
        else:
            randomise(problem, swarm.genes[row])
        swarm.momentum[row].fill(0.0)
        swarm.members[row].fitness = _evaluate(problem, swarm, row)
    _rank(swarm)


@compiled
def evolve(problem: Problem, swarm: Swarm) -> None:
    """Run one generation: keep the elites, replace the rest, and wipe the swarm if it is stuck."""
    parts, stagnation = problem.state[0].parts, swarm.stagnation[0]
    stagnation.unimproved += 1
    elites = ELITES if parts & ELITISM else 0
    for rank in range(elites):
        _survive(problem, swarm, rank)
    pool = SIZE
    for row in range(SIZE + elites, 2 * SIZE):
        pool = _add_child(problem, swarm, row, pool)
    _rank(swarm)
    if parts & WIPE:
        _wipe_if_stuck(problem, swarm)


@compiled
def _survive(problem: Problem, swarm: Swarm, rank: int) -> None:
    """Carry an elite into the next generation, and improve it by exploitation."""
    row = SIZE + rank
    copy(swarm.genes[rank], swarm.genes[row])
    copy(swarm.momentum[rank], swarm.momentum[row])
    swarm.members[row].fitness = swarm.members[rank].fitness
    if problem.state[0].parts & EXPLOITATION:
        swarm.members[row].fitness = _exploit(problem, swarm, row, False)
        _update_best(problem, swarm, row)


@compiled
def _add_child(problem: Problem, swarm: Swarm, row: int, pool: int) -> int:
    """Breed a child into `row` from the `pool` parents left, and return how many then remain."""
    members = swarm.members
    if pool == 0:  # niching has taken every parent out
        randomise(problem, swarm.genes[row])
        swarm.momentum[row].fill(0.0)
        members[row].fitness = _evaluate(problem, swarm, row)
        return 0
    a, b = _select(problem, swarm, pool), _select(problem, swarm, pool)
    _make_offspring(problem, swarm, a, b, row)
    members[row].fitness = _evaluate(problem, swarm, row)
    if problem.state[0].parts & NICHING:
        for parent in (a, b):
            if members[parent].in_pool and members[row].fitness < members[parent].fitness:
                members[parent].in_pool = False
                pool -= 1
    return pool


@compiled
def _select(problem: Problem, swarm: Swarm, pool: int) -> int:
    """Draw a parent from the pool by lottery. In a pool of m, the i-th best has m − i tickets."""
    by_rank = problem.state[0].parts & SELECTION
    ticket = int(uniform(problem.rng) * (pool * (pool + 1) // 2 if by_rank else pool))
    for rank in range(SIZE):
        if swarm.members[rank].in_pool:
            ticket -= pool if by_rank else 1
            pool -= 1
            if ticket < 0:
                return rank
    return 0


@compiled
def _make_offspring(problem: Problem, swarm: Swarm, a: int, b: int, child: int) -> None:
    """Make a child of two parents, by recombination, mutation and adoption.

    Adoption pulls it towards its parents and the prototype, which is the best individual.
    """
    parts, rng, genes, momentum = problem.state[0].parts, problem.rng, swarm.genes, swarm.momentum
    count = len(problem.variables)
    extinction = _FIXED_EXTINCTION
    if parts & EXTINCTION:
        extinction = 0.5 * (swarm.members[a].extinction + swarm.members[b].extinction)
    # A gene's chance to mutate runs from 1/count, at an extinction of 0, to 1.
    chance = (extinction * (count - 1) + 1) / max(count, 1)
    for i in range(count):
        w = uniform(rng) if parts & RECOMBINATION else 1.0
        x = w * genes[a, i] + (1 - w) * genes[b, i]
        if parts & MOMENTUM:
            x += uniform(rng) * momentum[a, i] + uniform(rng) * momentum[b, i]
        inherited, variable = x, problem.variables[i]
        if parts & MUTATION and uniform(rng) < chance:
            span = min(variable.span, variable.upper - variable.lower)
            x += (2 * uniform(rng) - 1) * extinction * span
        if parts & ADOPTION:
            w = uniform(rng)
            to_parents, to_prototype = 0.5 * (genes[a, i] + genes[b, i]) - x, genes[0, i] - x
            x += w * uniform(rng) * to_parents + (1 - w) * uniform(rng) * to_prototype
        genes[child, i] = clip(variable, x)
        momentum[child, i] = genes[child, i] - inherited


@compiled
def _rank(swarm: Swarm) -> None:
    """Make the next generation the population, best first, and put all of it in the pool.

    Each genome's extinction follows from its fitness and rank: 0 for the best, 1 for the worst.
    """
    members = swarm.members
    for row in range(SIZE, 2 * SIZE):
        fitness, rank = members[row].fitness, 0
        for other in range(SIZE, 2 * SIZE):
            rival = members[other].fitness
            rank += rival < fitness or (rival == fitness and other < row)
        copy(swarm.genes[row], swarm.genes[rank])
        copy(swarm.momentum[row], swarm.momentum[rank])
        members[rank].fitness, members[rank].in_pool = fitness, True
    least, most = members[0].fitness, members[SIZE - 1].fitness
    for rank in range(SIZE):
        excess = members[rank].fitness + least * (rank / (SIZE - 1) - 1)
        members[rank].extinction = excess / most if most > 0 else 0.0


@compiled
def _wipe_if_stuck(problem: Problem, swarm: Swarm) -> None:
    """Restart around a leader that neither generations nor exploitation can improve.

    A leader in a local minimum would only draw the rest back, so in the end it is left out too.
    """
    stagnation, leader = swarm.stagnation[0], swarm.members[LEADER]
    stagnation.idle += 1
    if leader.fitness < _PROGRESS * stagnation.last_progress:
        stagnation.last_progress, stagnation.idle = leader.fitness, 0
    abandon = stagnation.idle > _PATIENCE + _PATIENCE_GROWTH * problem.state[0].steps
    if abandon:
        randomise(problem, swarm.genes[_PROBE])
    elif stagnation.unimproved > _PATIENCE:
        copy(swarm.genes[LEADER], swarm.genes[_PROBE])
        _exploit(problem, swarm, _PROBE, True)
        _update_best(problem, swarm, _PROBE)
    if abandon or stagnation.unimproved > _PATIENCE:
        populate(problem, swarm, swarm.genes[_PROBE], abandon)


@compiled
def _exploit(problem: Problem, swarm: Swarm, row: int, evenly: bool) -> float:
    """Move each gene of `row` up or down if that helps, and return the mean fitness after each.

    A move is random, at most the current error in size, and adds to the momentum if it is kept.
    `evenly` weighs position and orientation alike, and not at random.
    Going from the tips to the base, a joint's frame is still right when its turn comes, so a try
    swings the tips about that frame instead of placing the whole chain again.
    """
    genes, momentum, total = swarm.genes[row], swarm.momentum[row], 0.0
    forward_kinematics(problem.nodes, problem.frames, genes)
    for i in range(len(genes) - 1, -1, -1):
        variable, value = problem.variables[i], genes[i]
        w = _EVEN if evenly else _weight(problem)
        fitness = reach = _fitness_after(problem, swarm, variable.node, 0.0, w, False)
        kept = value
        for direction in (1.0, -1.0):
            genes[i] = clip(variable, value + direction * uniform(problem.rng) * reach)
            if variable.node < 0:  # it moves several nodes, so one swing will not do
                forward_kinematics(problem.nodes, problem.frames, genes)
            w = _EVEN if evenly else _weight(problem)
            tried = _fitness_after(problem, swarm, variable.node, genes[i] - value, w, False)
            if tried < fitness:
                fitness, kept = tried, genes[i]
        genes[i] = kept
        if variable.node < 0:
            forward_kinematics(problem.nodes, problem.frames, genes)
        elif kept != value:
            _fitness_after(problem, swarm, variable.node, kept - value, w, True)
        if kept != value:
            momentum[i] = uniform(problem.rng) * momentum[i] + kept - value
        total += fitness
    return total / max(len(genes), 1)


@compiled
def _fitness_after(
    problem: Problem, swarm: Swarm, node: int, change: float, w: float, keep: bool
) -> float:
    """Return the fitness that the tips would have if the variable of `node` grew by `change`.

    A `node` of −1 moves nothing. `w` is the weight of position against orientation, from 0 to 1.
    With `keep`, it moves the tips' frames there instead, and returns 0.
    """
    total = 0.0
    for index in range(len(problem.goals)):
        goal = problem.goals[index]
        position, rotation = pose_of(problem.frames[goal.node])
        if change != 0 and node >= 0 and swarm.carries[node, index]:
            frame, amount = problem.frames[node], change * problem.nodes[node].multiplier
            axis, pivot = (frame.ax, frame.ay, frame.az), pose_of(frame)[0]
            if problem.nodes[node].slides:
                position = plus(position, amount, axis)
            else:
                swing = about(axis, amount)
                position = plus(pivot, 1.0, rotate(swing, plus(position, -1.0, pivot)))
                rotation = multiply(swing, rotation)
            if keep:
                set_pose(problem.frames[goal.node], (position, rotation))
        if not keep:
            total += _goal_error(goal, (position, rotation), w)[0]  # the tip's fitness
    return total / len(problem.goals)


@compiled
def _goal_error(goal: Goal, pose: Pose, w: float) -> tuple[float, float, float]:
    """Return one tip's fitness, and its distance and angle from the goal.

    For a full pose, the distance is scaled to about the angle's range, and gets the weight `w`.
    """
    wanted_position, wanted_rotation = pose_of(goal)
    distance = norm(plus(wanted_position, -1.0, pose[0])) if goal.position else 0.0
    angle = turn_between(pose[1], wanted_rotation)[1] if goal.orientation else 0.0
    if not (goal.position and goal.orientation):
        return distance + angle, distance, angle
    extension = max(norm(pose[0]), 1e-3 * goal.length)  # the tip may be at the base
    shift = math.pi * distance / math.sqrt(goal.length * extension)
    return w * shift + (1 - w) * angle, distance, angle


@compiled
def _weight(problem: Problem) -> float:
    """Draw the weight of position against orientation. It is even if weighting is off."""
    return uniform(problem.rng) if problem.state[0].parts & WEIGHTING else _EVEN


@compiled
def _evaluate(problem: Problem, swarm: Swarm, row: int) -> float:
    """Place a genome's tips, keep it if it is the best so far, and return its fitness."""
    forward_kinematics(problem.nodes, problem.frames, swarm.genes[row])
    _update_best(problem, swarm, row)
    return _fitness_after(problem, swarm, -1, 0.0, _weight(problem), False)


@compiled
def _update_best(problem: Problem, swarm: Swarm, row: int) -> None:
    """Make the genome in `row` the leader if it beats it, and likewise `problem.best` if allowed.

    `problem.frames` must hold its tips' poses. Position and orientation are weighed alike.
    """
    fitness, worst_distance, worst_angle = 0.0, 0.0, 0.0
    for goal in problem.goals:
        error, distance, angle = _goal_error(goal, pose_of(problem.frames[goal.node]), _EVEN)
        fitness += error / len(problem.goals)
        worst_distance, worst_angle = max(worst_distance, distance), max(worst_angle, angle)
    genes, leader = swarm.genes[row], swarm.members[LEADER]
    if fitness < leader.fitness * (1 - 1e-12):  # by more than rounding
        leader.fitness, swarm.stagnation[0].unimproved = fitness, 0
        copy(genes, swarm.genes[LEADER])
    if swarm.stagnation[0].answers:
        keep_if_best(problem.state[0], problem.best, genes, fitness, worst_distance, worst_angle)

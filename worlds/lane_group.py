"""Many open trials in lanes, whose controller's network is run from outside.

PPO and the environments both step the lanes through it.
"""

from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import numba
import numpy as np
from numba import types

from controllers.base import Act, act_signature
from controllers.network import NetworkController
from numerics.compiled import Entry, compiled, compiled_apart
from numerics.lanes import WIDTH, Singles
from numerics.packs import lane_fields, lane_values
from numerics.primitives import take_number
from numerics.records import Floats, Table
from numerics.references import by_reference
from numerics.views import relocated
from worlds.lane_batch import Integers, LaneSlots, write_lane
from worlds.lane_simulator import LaneSimulator
from worlds.loop.chance import SEEDS
from worlds.loop.ticks import begin
from worlds.rewards import Reward, rewarded_tick
from worlds.tables.model import Model
from worlds.tables.state import Phenotype, State, Trial

_REWARD_LINES = len(lane_fields(Reward))


@by_reference
class GroupTables(NamedTuple):
    """The copies' states, and what passes in and out of them."""

    blocks: Singles  # for each pack's worth of copies: the lines of its state, then of its reward
    substeps: Integers  # of each block
    next_block: Integers  # one element, from which the threads take their work
    paths: Floats  # of the target, for each trial; in float32
    actions: Singles  # a row for each copy, as is `seen`
    action_lines: Integers  # of a block, as are `seen_lines`
    seen: Singles
    seen_lines: Integers


@compiled_apart
def _read_lane(values: Singles, lines: Integers, lane: int, row: Singles) -> None:
    """Copy one lane's values from these `lines` of a block into `row`."""
    for index in range(len(lines)):
        row[index] = values[lines[index], lane]


@compiled
def _look(model: Model, state: State, phenotype: Phenotype, look: Act) -> None:
    """Call the controller's `look`, which writes the network's inputs into `state.memory`."""
    time, dt = state.tally[0].time, 1 / model.scene[0].control_rate
    look(phenotype.parameters, state.memory, state.inputs, state.commands, time, dt)


def _step_blocks(
    model: Model,
    state: State,
    phenotype: Phenotype,
    reward: Table[Reward],
    group: GroupTables,
    obey: Act,
    look: Act,
    ticks: int,
) -> None:
    """Give each block's copies their actions, run `ticks` ticks, and fill their rows of `seen`.

    Threads take blocks until none is left. They share the pack, and only read it.
    """
    width = group.blocks.shape[2]
    while True:
        number = take_number(group.next_block)
        if number >= len(group.blocks):
            return
        block, first = group.blocks[number], number * width
        own, lanes = relocated(state, state.run, block), min(width, len(group.seen) - first)
        earned = relocated(reward, reward, block[-_REWARD_LINES:])[0]
        for lane in range(lanes):
            write_lane(block, group.action_lines, lane, group.actions[first + lane])
        for _ in range(ticks):
            rewarded_tick(model, own, obey, phenotype, group.paths, None, earned)
        _look(model, own, phenotype, look)
        for lane in range(lanes):
            _read_lane(block, group.seen_lines, lane, group.seen[first + lane])


def _begin_copies(
    model: Model,
    state: State,
    phenotype: Phenotype,
    slots: LaneSlots,
    group: GroupTables,
    look: Act,
    copies: Integers,
    starts: Singles,
) -> None:
    """Begin a trial in the pack for each of these copies, and move it into the copy's own lane.

    `begin` costs as much for one lane as for all, so copies of several blocks begin together.
    """
    width, first_line, done = group.blocks.shape[2], slots.state[0], 0
    while done < len(copies):
        substeps, lanes = group.substeps[copies[done] // width], 0
        for copy in copies[done : done + width]:
            if group.substeps[copy // width] != substeps:
                break
            write_lane(slots.values, slots.start, lanes, starts[done + lanes])
            lanes += 1
        state.trial[0].substeps = substeps
        begin(model, state, phenotype, group.paths, None)
        _look(model, state, phenotype, look)
        for lane in range(lanes):
            copy = copies[done + lane]
            block, own_lane = group.blocks[copy // width], copy % width
            for line in slots.state:
                block[line - first_line, own_lane] = slots.values[line, lane]
            _read_lane(block, group.seen_lines, own_lane, group.seen[copy])
        done += lanes


step_blocks = Entry(_step_blocks, "a learner's step in lanes", ("worlds", "controllers"))
begin_copies = Entry(_begin_copies, "a learner's restart in lanes", ("worlds", "controllers"))


def trial_column(name: str) -> int:
    """Where a row of starts has this field of its `Trial`."""
    return lane_fields(Trial).index(name)


class StartPool:
    """Trials that are drawn once, since drawing one for each episode would cost more than it."""

    def __init__(self, lanes: LaneSimulator, key: int, count: int) -> None:
        """Draw `count` trials from the seed `key`, with their targets' paths, for the lanes."""
        self.trials = lanes.simulator.trials([key], count=count)
        self.paths: Any = self.trials.paths.astype(np.float32)
        self._values = lanes.start_values(self.trials)

    def starts(self, draws: Floats) -> Singles:
        """A start for each draw from 0 to 1: a trial, with commands and pushes of its own."""
        numbers, seeds = np.divmod((draws * (self.trials.size * SEEDS)).astype(int), SEEDS)
        starts = self._values[numbers]
        starts[:, trial_column("seed")] = seeds
        return starts


class LaneGroup:
    """Many copies of one creature, each in an open trial.

    A step writes `actions` in the place of the network's outputs, and lasts until its next turn.
    `seen` then has the `watched` values. A copy that falls lies limp until it begins again. Its
    results depend on no other copy, and not on the number of threads.
    """

    def __init__(
        self,
        lanes: LaneSimulator,
        count: int,
        genome: Floats,
        rates: tuple[int, ...],
        pool: StartPool,
        watched: tuple[str, ...],
        threads: int = 1,
    ) -> None:
        """Runs of `WIDTH` copies take the physics `rates` in turn. See `lines` for `watched`."""
        simulator, controller = lanes.simulator, lanes.simulator.controller
        assert isinstance(controller, NetworkController)
        self._lanes, self._controller, self._threads = lanes, controller, threads
        self._helpers = ThreadPoolExecutor(max(threads - 1, 1), "evogait")
        self._pack, self._slots = pack, slots = lanes.new_pack(Reward.zeros(1))
        pack.values[slots.body] = lanes.body_values.T
        pack.values[slots.phenotype] = lane_values(controller.decode(genome[None])).T
        self._tables = pack.plain if simulator.engine == "reference" else pack.native
        self._tables[1].trial["iterations"] = simulator.experiment.trials.iterations
        self._blank = pack.values[slots.state[0] : slots.phenotype[0]]  # the pack's own state
        lines = [self.lines(name) for name in watched]
        ends = np.cumsum([0, *map(len, lines)]).tolist()
        self.columns = {name: slice(*ends[n : n + 2]) for n, name in enumerate(watched)}
        """Where `seen` has each of the watched names."""
        turns = np.arange(0, count, lanes.width) // WIDTH % len(rates)
        substeps = np.array(rates)[turns] // simulator.experiment.controller.rate
        self.blocks = _aligned_zeros(len(substeps), len(self._blank) + _REWARD_LINES, lanes.width)
        """The whole state of all the copies."""
        outputs = self.lines("memory")[-controller.widths[-1] :]
        self.actions = np.zeros((count, len(outputs)), np.float32)
        self.seen = np.zeros((count, ends[-1]), np.float32)
        work = self.blocks, substeps, np.zeros(1, np.int64), pool.paths  # the 0 is `next_block`
        self._group = GroupTables(
            *work,
            self.actions,
            action_lines=outputs,
            seen=self.seen,
            seen_lines=np.concatenate(lines),
        )
        self._step, self._begin, self._obey, self._look = self._prepared()
        # A restart leaves alone what the lanes of a block share, so each block begins whole.
        for each, block in zip(*np.unique(substeps, return_index=True), strict=True):
            self.begin(np.array([block * lanes.width]), pool.starts(np.zeros(1)))
            self.blocks[substeps == each, :-_REWARD_LINES] = self._blank

    def lines(self, name: str) -> Integers:
        """The rows of a block that hold a table of the state, or one field: `inputs`, `tally.x`.

        The last tick's `reward` is a table too. `observed` stands for the inputs that follow the
        sensors', and `network` for the network's inputs.
        """
        if name == "observed":
            return self.lines("inputs")[len(self._lanes.simulator.model.sensors) :]
        if name == "network":
            return self.lines("memory")[self._controller.first_node :][: self._controller.widths[0]]
        (table_name, _, field), (_, state, _, table) = name.partition("."), self._pack.tree
        lines = len(self._blank) + np.arange(_REWARD_LINES)
        if table_name != "reward":
            table = getattr(state, table_name)
            lines = self._pack.lines(table) - self._slots.state[0]
        if not field:
            return lines
        return lines.reshape(len(table), -1)[:, lane_fields(table.dtype.type).index(field)]

    def state(self, index: int) -> State:
        """One copy's state as ordinary tables, without the solver's and what all lanes share."""
        block, lane = divmod(index, self._lanes.width)
        values, state = np.nan_to_num(self.blocks[block, :, lane]), self._pack.tree[1]
        tables = {name: getattr(state, name).copy() for name in State._fields if name != "solver"}
        for name, table in tables.items():
            own = values[self.lines(name)]
            if not table.dtype.names:
                table[:] = own
                continue
            fields = lane_fields(table.dtype.type)
            with np.errstate(invalid="ignore"):  # after a blow-up, a count may be any number
                for field, column in zip(fields, own.reshape(-1, len(fields)).T, strict=True):
                    table[field] = column
        return State(**tables, solver=None)

    def step(self) -> None:
        """Every copy takes its action. This thread works through the blocks, with the others."""
        self._group.next_block[0] = 0
        jobs = [self._helpers.submit(self._work) for _ in range(self._threads - 1)]
        self._work()
        for job in jobs:
            if not job.cancel():  # one that has yet to start would find no work left
                job.result()

    def _work(self) -> None:
        """Step blocks on this thread until none is left to take."""
        with np.errstate(all="ignore"):  # the reference engine must blow up as quietly
            self._step(*self._tables, self._group, self._obey, self._look, self._controller.ticks)

    def begin(self, copies: Integers, starts: Singles) -> None:
        """The copies with these numbers each begin a trial, from their row of the pool's starts."""
        with np.errstate(all="ignore"):
            self._begin(*self._tables[:3], self._slots, self._group, self._look, copies, starts)

    def _prepared(self) -> tuple[Any, ...]:
        """The step, the restart, and the controller's `obey` and `look`, compiled or loaded."""
        acts, width = (self._controller.obey, self._controller.look), self._lanes.width
        if self._lanes.simulator.engine == "reference":
            return tuple(each.python for each in (step_blocks, begin_copies, *acts))
        return (
            step_blocks.unchecked(self._step_signature, key=width),
            begin_copies.unchecked(self._begin_signature, key=width),
            *(each.as_argument(act_signature(width)) for each in acts),
        )

    def _step_signature(self) -> tuple[Any, ...]:
        """numba's types for the arguments of `_step_blocks`."""
        act = types.FunctionType(act_signature(self._lanes.width))
        return *self._pack.types, numba.typeof(self._group), act, act, types.int64

    def _begin_signature(self) -> tuple[Any, ...]:
        """numba's types for the arguments of `_begin_copies`."""
        act = types.FunctionType(act_signature(self._lanes.width))
        slots, group = numba.typeof(self._slots), numba.typeof(self._group)
        return *self._pack.types[:3], slots, group, act, types.int64[::1], types.float32[:, ::1]


def _aligned_zeros(blocks: int, lines: int, width: int) -> Singles:
    """Zeros of this shape, aligned in memory so that each line can be loaded as one vector."""
    memory = np.zeros((blocks * lines + 1) * width, np.float32)
    start = -memory.ctypes.data // memory.itemsize % width
    return memory[start : start - width].reshape(blocks, lines, width)

"""Many open trials in lanes, whose controller's network is run from outside."""

import math
from typing import Any, NamedTuple

import numba
import numpy as np
from numba import types
from numba.core.types.function_type import CompileResultWAP
from numpy.typing import NDArray

from controllers.base import Act, act_signature
from controllers.network import NetworkController
from numerics.compiled import Entry, compiled_apart
from numerics.lanes import WIDTH, Singles
from numerics.packs import lane_fields, lane_values
from numerics.records import Floats
from worlds.lane_batch import Integers, LaneSlots, copy_running_lanes, write_lane
from worlds.lane_simulator import LaneSimulator
from worlds.loop.ticks import begin, tick
from worlds.tables.model import Model
from worlds.tables.state import Phenotype, State

_loops: dict[int, Any] = {}  # by width


class Herd(NamedTuple):
    """The copies' states, and what passes in and out of them. Each has a row of the rest."""

    blocks: Singles  # for each pack's worth of copies, the whole of the pack's state
    first: int  # the pack's line at which its state begins
    paths: Floats  # of the target, in float32
    starts: Singles  # what a copy's next trial is loaded with
    beginning: NDArray[np.bool_]
    actions: Singles
    action_lines: Integers
    seen: Singles
    seen_lines: Integers


@compiled_apart
def _copy_lines(source: Singles, target: Singles) -> None:
    for line in range(min(len(source), len(target))):
        given, taken = source[line], target[line]
        for lane in range(len(given)):
            taken[lane] = given[lane]


def _take_turns(
    model: Model,
    state: State,
    phenotype: Phenotype,
    obey: Act,
    look: Act,
    slots: LaneSlots,
    herd: Herd,
    ticks: int,
) -> None:
    """Step every copy by so many ticks; or with none, begin the trials of those `beginning`."""
    width, dt = slots.values.shape[1], 1 / model.scene[0].control_rate
    idle = slots.spare[slots.idle]
    for block in range(len(herd.blocks)):
        first, begun = block * width, 0
        lanes = min(width, len(herd.seen) - first)
        for lane in range(width):
            idle[lane] = lane < lanes and herd.beginning[first + lane]
            begun += idle[lane] > 0
        if not ticks and not begun:
            continue
        _copy_lines(herd.blocks[block], slots.values[herd.first :])
        for lane in range(lanes):
            if ticks:
                write_lane(slots.values, herd.action_lines, lane, herd.actions[first + lane])
            elif idle[lane]:
                write_lane(slots.values, slots.start, lane, herd.starts[first + lane])
        if not ticks:
            copy_running_lanes(slots.values, slots.spare, slots, idle)
            begin(model, state, phenotype, herd.paths, None)
            copy_running_lanes(slots.spare, slots.values, slots, idle)
        for _ in range(ticks):
            tick(model, state, obey, phenotype, herd.paths, None)
        time = state.tally[0].time
        look(phenotype.parameters, state.memory, state.inputs, state.commands, time, dt)
        for index in range(len(herd.seen_lines)):
            line = slots.values[herd.seen_lines[index]]
            for lane in range(lanes):
                herd.seen[first + lane, index] = line[lane]
        _copy_lines(slots.values[herd.first :], herd.blocks[block])


take_turns = Entry(_take_turns, "the learner's step in lanes", ("worlds", "controllers"))


class LaneEpisodes:
    """Many copies of one creature, each in an open trial, stepped by one thread.

    A step writes `actions` in the place of the network's outputs, and lasts until its next turn.
    `seen` then has the network's inputs, followed by the `watched` values. A copy that falls lies
    limp until it begins again. Its results depend on no other copy.
    """

    def __init__(
        self,
        lanes: LaneSimulator,
        count: int,
        genome: Floats,
        rates: tuple[int, ...],
        watched: tuple[str, ...] = (),
    ) -> None:
        """Each `WIDTH` copies take the next of the physics `rates`. `watched` is as for `lines`."""
        simulator, controller = lanes.simulator, lanes.simulator.controller
        assert isinstance(controller, NetworkController)
        self.lanes, self._ticks = lanes, controller.ticks
        self._pack, self._slots = pack, slots = lanes.new_pack()
        pack.values[slots.body] = lanes.body_values.T
        pack.values[slots.phenotype] = lane_values(controller.decode(genome[None])).T
        first, end = slots.state.min(), slots.phenotype.min()
        blocks = np.zeros((math.ceil(count / lanes.width), end - first, lanes.width), np.float32)
        trial, experiment = pack.native[1].trial, simulator.experiment
        for index, block in enumerate(blocks):
            rate = rates[index * lanes.width // WIDTH % len(rates)]
            trial["substeps"] = rate // experiment.controller.rate
            trial["iterations"] = experiment.trials.iterations
            block[:] = pack.values[first:end]
        nodes = self.lines("memory")[controller.first_node :]
        inputs, outputs = nodes[: controller.widths[0]], nodes[-controller.widths[-1] :]
        seen_lines = np.concatenate([inputs, *map(self.lines, watched)])
        self.actions = np.zeros((count, len(outputs)), np.float32)
        self.seen = np.zeros((count, len(seen_lines)), np.float32)
        self.starts = np.zeros((count, len(slots.start)), np.float32)
        """For each copy, a row of `LaneSimulator.start_values`: the trial that it begins next."""
        paths: Any = np.zeros((1, 0, 2), np.float32)
        exchange = np.zeros(count, bool), self.actions, outputs.copy(), self.seen, seen_lines
        self._herd = Herd(blocks, int(first), paths, self.starts, *exchange)
        self._loop, self._acts = self._prepared(controller)

    def lines(self, name: str) -> Integers:
        """The pack's lines for a table of the state, or a field of one: `inputs`, `tally.x`."""
        table_name, _, field = name.partition(".")
        table = getattr(self._pack.tree[1], table_name)
        lines = self._pack.lines(table)
        if not field:
            return lines
        return lines.reshape(len(table), -1)[:, lane_fields(table.dtype.type).index(field)]

    def read(self, name: str) -> Singles:
        """What these `lines` hold now, with a row for each copy."""
        values = self._herd.blocks[:, self.lines(name) - self._herd.first]
        return values.transpose(0, 2, 1).reshape(-1, values.shape[1])[: len(self.seen)]

    def step(self) -> None:
        """Every copy takes its action."""
        self._run(self._ticks)

    def begin(self, mask: Any = True) -> None:
        """These copies begin the trials in their `starts`, while the others wait."""
        self._herd.beginning[:] = mask
        self._run(0)

    def _run(self, ticks: int) -> None:
        plain = self.lanes.simulator.engine == "reference"
        tables = self._pack.plain if plain else self._pack.native
        with np.errstate(all="ignore"):  # the reference engine must blow up as quietly
            self._loop(*tables, *self._acts, self._slots, self._herd, ticks)

    def _prepared(self, controller: NetworkController) -> tuple[Any, tuple[Any, ...]]:
        """The loop, and the controller's `obey` and `look`, compiled or loaded."""
        if self.lanes.simulator.engine == "reference":
            return take_turns.python, (controller.obey.python, controller.look.python)
        width = self.lanes.width
        if width not in _loops:
            act, more = types.FunctionType(act_signature(width)), (self._slots, self._herd, 0)
            signature = *self._pack.types, act, act, *map(numba.typeof, more)
            _loops[width] = take_turns.native(signature).get_overload(signature)
        signature = act_signature(width)
        obey, look = (each.native(signature) for each in (controller.obey, controller.look))
        # Looking up a dispatcher's address at each call would cost as much as a step.
        addresses = (CompileResultWAP(each.overloads[signature.args]) for each in (obey, look))
        return _loops[width], tuple(addresses)

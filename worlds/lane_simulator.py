"""Running many trials of one experiment at once, in lanes."""

import math
import threading
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numba
import numpy as np
from numba import types

from controllers.base import act_signature
from numerics.lane_types import NATIVE_WIDTH
from numerics.packs import Pack, Shared, lane_fields, lane_values, shared_fields, tables_in
from numerics.records import Floats
from worlds.ground.course import LAYOUTS
from worlds.lane_batch import NO_JOB, LaneSlots, Queue, work_in_lanes
from worlds.loop.starts import draw_start_angles
from worlds.model import new_state
from worlds.results import Results
from worlds.simulator import Simulator
from worlds.solvers.lanes.solver_tables import new_constraints
from worlds.tables.model import Model
from worlds.tables.state import Phenotype, TrialState
from worlds.tables.tally import Tally
from worlds.trials import TrialSet

MOST_TICKS = 2**24  # float32 counts no further


class LaneBatch(NamedTuple):
    """Every genome on every trial, as work that threads can share."""

    jobs: list[Callable[[], None]]  # call each once, on any thread, in this order
    queue: Queue

    def tallies(self) -> Any:
        """The results by genome and trial, once all the jobs are done."""
        tallies = Tally.zeros(*self.queue.supports.shape)
        values = np.nan_to_num(self.queue.tallies, posinf=0, neginf=0)  # from a blow-up
        for index, name in enumerate(lane_fields(Tally)):
            tallies[name] = values[..., index]
        tallies["supports"] = self.queue.supports
        return tallies


class LaneSimulator:
    """Runs a simulator's trials many at a time, in lanes. Threads may share one.

    A trial's result depends on neither the width nor the trials in the other lanes.
    """

    def __init__(self, simulator: Simulator, width: int = NATIVE_WIDTH) -> None:
        self.simulator, self.width = simulator, width
        self.body_values = lane_values(_for_a_pack(simulator.model))
        self._own = threading.local()  # a pack for each thread
        self._entry: tuple[Any, Any] | None = None

    def new_pack(self, *more: Any) -> tuple[Pack, LaneSlots]:
        """A pack of a model, a state, a phenotype and any further tables, with no trial in it."""
        model, controller = self.simulator.model, self.simulator.controller
        state = new_state(model, controller, new_constraints(model))
        decoded = controller.decode(np.full((1, controller.genes.size), 0.5))
        body, phenotype = _for_a_pack(model), Phenotype._make(table[0] for table in decoded)
        pack = Pack((body, state, phenotype, *more), self.width)
        idle = pack.lines(state.run)[lane_fields(TrialState).index("idle")]
        return pack, LaneSlots(
            values=pack.values,
            spare=np.zeros_like(pack.values),
            body=pack.lines(body),
            phenotype=pack.lines(phenotype),
            start=pack.lines((state.trial, state.start_angles)),
            state=pack.lines(state),
            tally=pack.lines(state.tally),
            idle=int(idle),
            jobs=np.full(self.width, NO_JOB),
        )

    def prepare(self) -> tuple[Any, Any]:
        """Compile the loop and the controller, or load them, now rather than on first use."""
        simulator, act = self.simulator, self.simulator.controller.act
        if self._entry is None and simulator.engine == "reference":
            self._entry = work_in_lanes.python, act.python
        elif self._entry is None:
            loop = work_in_lanes.unchecked(self._signature, key=self.width)
            self._entry = loop, act.native(act_signature(self.width))
        return self._entry

    def _signature(self) -> tuple[Any, ...]:
        """numba's types for the loop's arguments, which depend on nothing but the width."""
        genome = np.full((1, self.simulator.controller.genes.size), 0.5)
        queue = self.new_batch(genome, self.simulator.trials([0], 0.1, count=1)).queue
        pack, slots = self.new_pack()
        act = types.FunctionType(act_signature(self.width))
        return *pack.types, act, numba.typeof(queue), numba.typeof(slots)

    def new_batch(
        self, genomes: Floats, trials: TrialSet, threads: int = 1, bodies: Sequence[Model] = ()
    ) -> LaneBatch:
        """The jobs that run every genome on every trial, for up to this many threads.

        With `bodies`, each genome has its own. They may differ in their masses and lengths.
        """
        table = trials.table
        shape = len(genomes), trials.size
        whole = Queue(
            bodies=np.vstack([*map(self._values_of, bodies)]) if bodies else self.body_values,
            phenotypes=lane_values(self.simulator.controller.decode(genomes), len(genomes)),
            starts=self.start_values(trials),
            body_of=np.arange(len(genomes)) * bool(bodies),  # all 0 if they share one body
            trials=np.arange(trials.size),
            paths=trials.paths.astype(np.float32),  # type: ignore[arg-type]
            tallies=np.zeros((*shape, len(lane_fields(Tally))), np.float32),
            supports=np.zeros(shape, np.int64),
            next_job=np.zeros(1, np.int64),
            stop=self.simulator.stop,
        )
        # A queue for each physics setting. Each gets a thread, most substeps first; the rest help.
        settings = list(zip(table["substeps"].tolist(), table["iterations"].tolist(), strict=True))
        turns = []
        for setting in sorted(set(settings), reverse=True):
            members = np.flatnonzero([each == setting for each in settings])
            queue = whole._replace(trials=members, next_job=np.zeros(1, np.int64))
            packs = min(threads, math.ceil(len(genomes) * len(members) / self.width))
            turns += [(turn, partial(self._work, queue, *setting)) for turn in range(packs)]
        return LaneBatch([job for _, job in sorted(turns, key=lambda turn: turn[0])], whole)

    def run(self, genomes: Floats, trials: TrialSet, bodies: Sequence[Model] = ()) -> Results:
        """Run every genome on every trial, on this thread."""
        batch = self.new_batch(genomes, trials, bodies=bodies)
        for job in batch.jobs:
            job()
        return Results(self.simulator.experiment, batch.tallies(), trials.duration)

    def _work(self, queue: Queue, substeps: int, iterations: int) -> None:
        """Run this thread's pack until the queue is empty."""
        loop, act = self.prepare()
        if not hasattr(self._own, "pack"):
            self._own.pack = self.new_pack()
        pack, slots = self._own.pack
        slots.jobs[:] = NO_JOB
        tables = pack.plain if self.simulator.engine == "reference" else pack.native
        trial = tables[1].trial
        trial["substeps"], trial["iterations"] = substeps, iterations
        with np.errstate(all="ignore"):  # the reference engine must blow up as quietly
            loop(*tables, act, queue, slots)

    def start_values(self, trials: TrialSet) -> Any:
        """A row for each trial, of what its lane is loaded with at the start."""
        model, table = self.simulator.model, trials.table.copy()
        table["path"] = np.arange(trials.size)
        table["ground_shift"] %= len(model.profile) or LAYOUTS  # so that float32 holds it exactly
        start_angles = np.zeros((trials.size, len(model.joints)))
        for index in np.flatnonzero(table["start_angle_spread"]):
            draw_start_angles(table[index], start_angles[index])
        return lane_values((table, start_angles), trials.size)

    def _values_of(self, body: Model) -> Any:
        """What a lane is loaded with for this body: its masses, lengths and strengths."""
        if _plan(body) != _plan(self.simulator.model):
            raise ValueError("bodies that share a pack must have the same parts and world")
        return lane_values(_for_a_pack(body))


def _for_a_pack(model: Model) -> Model:
    """The model as a pack takes it: all lanes read one profile of the ground, and one course."""
    profile, course = (Shared(each.astype(np.float32)) for each in (model.profile, model.course))
    return model._replace(profile=profile, course=course)  # type: ignore[arg-type]


def _plan(model: Model) -> list[Any]:
    """All of a model that the lanes of a pack share."""
    tables = tables_in(_for_a_pack(model))
    return [table[name].tolist() for table in tables for name in shared_fields(table.dtype.type)]

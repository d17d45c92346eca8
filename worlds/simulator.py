"""Running trials of one experiment, compiled or as the plain Python reference."""

from collections.abc import Callable, Sequence
from typing import Any, Literal

import numba
import numpy as np
from numba import types

from controllers.base import act_signature
from numerics.records import Floats
from worlds.batch import WHOLE_BATCH, Batch, work
from worlds.experiment import Experiment
from worlds.ground.polyline import segment_under
from worlds.ground.surface import Surface
from worlds.loop.ticks import is_over
from worlds.model import build_model, new_recording, new_state
from worlds.results import Results
from worlds.scripts import with_commands
from worlds.solvers.space import free_space, new_handles
from worlds.tables.model import NO_GROUND
from worlds.tables.state import Recording, State
from worlds.tables.tally import Tally
from worlds.trace import Trace
from worlds.trials import TrialPlan, TrialSet

Engine = Literal["compiled", "reference"]
_PIECE_TICKS = 512


class Simulator:
    """Runs trials of one experiment on pymunk.

    A trial is a pure function of the genome and the trial. Threads may share a simulator.
    """

    def __init__(self, experiment: Experiment, engine: Engine = "compiled") -> None:
        """Fit the controller to the body, and build the tables of the body and its world."""
        self.experiment, self.engine = experiment, engine
        self.controller = experiment.controller.build(experiment.creature)
        torque_drive = self.controller.drive == "torque"
        model = build_model(
            experiment.creature,
            experiment.world,
            experiment.controller.rate,
            torque_drive,
            self.controller.observations,
            experiment.task.counts_manners,
            experiment.controller.footfall_pattern(experiment.creature),
        )
        self.model = with_commands(model, experiment)
        self.size = float(self.model.scene[0].body_length)
        self._blank_state = self.new_state()
        self._no_recording = new_recording(self._blank_state, 0)
        self._entry: tuple[Any, Any] | None = None
        self.stop = np.zeros(1, np.int64)  # while this is 1, all work gives up at once

    def trials(self, key: Sequence[int], duration: float | None = None, **changes: Any) -> TrialSet:
        """The experiment's trials for `key`, with any of its `trials` settings changed."""
        return self.plan(key, duration, **changes).all()

    def plan(self, key: Sequence[int], duration: float | None = None, **changes: Any) -> TrialPlan:
        """The trials that `trials` would give, as a plan that draws each when it is asked for."""
        settings = self.experiment.trials.replace(**changes)
        duration = duration or self.experiment.task.duration
        return TrialPlan(self.experiment, self.size, key, settings, duration)

    def started_at(self, trial: TrialSet, x: float, duration: float) -> TrialSet:
        """A one-trial set, changed to last `duration` and to start on its hills or bumps at x."""
        table, rate = trial.table.copy(), self.experiment.controller.rate
        table["ground_shift"] += segment_under(self.model.ground[0], x)
        table["ground_shift"] %= max(len(self.model.profile), 1)
        table["ticks"] = ticks = max(round(duration * rate), 1)
        return TrialSet(table, trial.paths, ticks / rate)

    def new_state(self) -> State:
        return new_state(self.model, self.controller, new_handles(self.model))

    def new_batch(self, genomes: Floats, trials: TrialSet) -> Batch:
        """Decode these genomes, and make a batch of every genome on every trial for `work`."""
        decoded = self.controller.decode(genomes)
        decoded = decoded._replace(parameters=np.ascontiguousarray(decoded.parameters))
        tallies = Tally.zeros(len(genomes), trials.size)
        # The lone 0 is `next_job`.
        return Batch(decoded, trials.table, trials.paths, tallies, np.zeros(1, np.int64), self.stop)

    def prepare(self) -> tuple[Any, Any]:
        """Compile the loop and the controller, or load them, now rather than on first use."""
        if self._entry is None and self.engine == "reference":
            self._entry = work.python, self.controller.act.python
        elif self._entry is None:
            loop = work.loaded or work.native(self._signature())
            self._entry = loop, self.controller.act.native(act_signature())
        return self._entry

    def _signature(self) -> tuple[Any, ...]:
        """numba's types for the loop's arguments, which are the same for every experiment."""
        genome = np.full((1, self.controller.genes.size), 0.5)
        batch = self.new_batch(genome, self.trials([0], 0.1, count=1))
        model, state, batch_type, recording = map(
            numba.typeof, (self.model, self._blank_state, batch, self._no_recording)
        )
        return model, state, types.FunctionType(act_signature()), batch_type, recording, types.int64

    def work(
        self,
        batch: Batch,
        state: State | None = None,
        recording: Recording | None = None,
        ticks: int = WHOLE_BATCH,
    ) -> None:
        """Take trials from the batch until none is left. Several threads may do so at once."""
        loop, act = self.prepare()
        state, recording = state or self.new_state(), recording or self._no_recording
        with np.errstate(all="ignore"):  # the reference engine must blow up as quietly
            loop(self.model, state, act, batch, recording, ticks)

    def run(self, genomes: Floats, trials: TrialSet) -> Results:
        """Run every genome on every trial, on this thread."""
        batch = self.new_batch(genomes, trials)
        self.work(batch)
        return Results(self.experiment, batch.tallies, trials.duration)

    def record(self, genome: Floats, trial: TrialSet) -> tuple[Trace, Any]:
        """Run a genome on a set's only trial, and return the trace and the closing tally."""
        batch = self.new_batch(genome[None], trial)
        recording = new_recording(self._blank_state, int(trial.table["ticks"][0]) + 1)
        self.work(batch, recording=recording)
        tally = batch.tallies[0][0]
        return self.trace(recording, slice(tally.ticks + 1), trial), tally

    def stream(self, genome: Floats, trial: TrialSet, read: Callable[[Trace], None]) -> Any:
        """Run a set's only trial, hand its trace to `read` in pieces, and return the tally.

        Unlike `record`, it takes no more memory for a longer trial.
        """
        batch, state, done = self.new_batch(genome[None], trial), self.new_state(), 0
        ring = new_recording(self._blank_state, _PIECE_TICKS + 1)
        try:
            while not done or not is_over(state):
                self.work(batch, state, ring, _PIECE_TICKS)
                if self.stop[0]:
                    break
                rows = np.arange(done, state.tally[0].ticks + 1)
                if len(rows):
                    read(self.trace(ring, rows % len(ring.tallies), trial))
                done += len(rows)
            self.work(batch, state, ring)  # closes the tally
        finally:
            free_space(state.solver)
        return batch.tallies[0][0]

    def surface(self, trial: TrialSet) -> Surface | None:
        """The ground of a set's first trial. Water has none."""
        ground, shift = self.model.ground[0], int(trial.table["ground_shift"][0])
        return (
            Surface(ground, self.model.profile, shift, self.model.course)
            if ground.kind != NO_GROUND
            else None
        )

    def trace(self, recording: Recording, rows: Any, trial: TrialSet) -> Trace:
        """Make a trace of these rows of a recording. `rows` may be a slice or a list."""
        tallies, links, signals = (np.asarray(table)[rows] for table in recording)
        state, creature = self._blank_state, self.experiment.creature
        widths = np.cumsum([len(state.inputs), len(state.memory), len(state.commands)])
        inputs, memory, commands, torques = np.split(signals, widths, axis=1)
        sensors, observations = np.split(inputs, [len(self.model.sensors)], axis=1)
        positions = _pairs(links, "x", "y")
        masses = np.asarray(self.model.links)["mass"]
        angles, names = np.degrees(links["angle"]), tuple(link.name for link in creature.links)
        children = [names.index(joint.child) for joint in creature.joints]
        parents = [names.index(joint.parent) for joint in creature.joints]
        drawn = [joint.angle for joint in creature.joints]
        return Trace(
            links=names,
            actuators=tuple(actuator.label for actuator in creature.actuators),
            duration=trial.duration,
            fell=bool(tallies["fell"][-1]),
            time=tallies["time"],
            positions=positions,
            angles=angles,
            velocities=_pairs(links, "vx", "vy"),
            centre=np.einsum("rla,l->ra", positions, masses / masses.sum()),
            contacts=links["down"],
            end_contacts=_pairs(links, "from_down", "to_down"),
            sensors=sensors,
            nodes=self.controller.node_states(memory),
            commands=commands,
            torques=torques,
            target=_pairs(tallies, "target_x", "target_y") if trial.paths.size else None,
            energy=tallies["energy"],
            work=tallies["work"],
            _tallies=tallies,
            _memory=memory,
            observations=observations if self.controller.observations else None,
            joints=tuple(joint.label for joint in creature.joints),
            joint_angles=angles[:, children] - angles[:, parents] + drawn,
            _surface=self.surface(trial),
        )


def _pairs(table: Any, first: str, second: str) -> Any:
    """Two fields of a table as one array, whose last axis holds the two, such as x and y."""
    return np.stack([table[first], table[second]], axis=-1)

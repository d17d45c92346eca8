"""Recording a trial in the lanes, which the product never does, so that tests can look at one."""

import numba
import numpy as np
from numba import types

from controllers.base import act_signature
from numerics.branching import any_lane
from numerics.compiled import Entry
from numerics.packs import lane_fields
from worlds.lane_simulator import LaneSimulator
from worlds.loop.ticks import begin, is_over, tick
from worlds.model import new_recording


def _record_in_lanes(model, state, phenotype, recording, act, paths, vx, vy):
    begin(model, state, phenotype, paths, recording)
    for index in range(len(state.links)):
        state.links[index].vx += vx
        state.links[index].vy += vy
    while not any_lane(is_over(state)):
        tick(model, state, act, phenotype, paths, recording)


_entry = Entry(_record_in_lanes, "a recorder of lanes", ("worlds", "controllers"))


def record_in_lanes(sim, genome, trial, velocity=(0.0, 0.0)):
    """As `Simulator.record`. Every lane runs the same trial, and the first is read."""
    lanes = LaneSimulator(sim)
    recording = new_recording(sim.new_state(), int(trial.table["ticks"][0]) + 1)
    pack, slots = lanes.new_pack(recording)
    queue = lanes.new_batch(genome[None], trial).queue
    given = queue.bodies, queue.phenotypes, queue.starts
    for lines, rows in zip((slots.body, slots.phenotype, slots.start), given, strict=True):
        pack.values[lines] = rows[0][:, None]
    for name in ("substeps", "iterations"):
        pack.native[1].trial[name] = trial.table[name]
    act_type = act_signature(lanes.width)
    others = types.FunctionType(act_type), numba.typeof(queue.paths), types.float64, types.float64
    signature = *pack.types, *others
    loop = _entry.native(signature).get_overload(signature)
    loop(*pack.native, sim.controller.act.native(act_type), queue.paths, *map(float, velocity))
    for table in recording:
        _read_first_lane(pack, table)
    _undo_recentring(sim, recording)
    last = int(recording.tallies["ticks"].argmax())
    return sim.trace(recording, slice(last + 1), trial), recording.tallies[last]


def _read_first_lane(pack, table):
    values = pack.values[pack.lines(table), 0]
    if not table.dtype.names:
        table[:] = values.reshape(table.shape)
        return
    for index, name in enumerate(lane_fields(table.dtype.type)):
        table[name] = values.reshape(*table.shape, -1)[..., index]


def _undo_recentring(sim, recording):
    masses = np.asarray(sim.model.links)["mass"]
    for axis in "xy":
        centre = recording.links[axis] @ masses / masses.sum()
        recording.links[axis] += (centre[0] + recording.tallies[axis] - centre)[:, None]

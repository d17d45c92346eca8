"""Lays a trial out as the memory of the WebAssembly module, and says where its fields are.

`viewer/web/script/simulation.js` reads what this writes.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numba import types

from controllers.base import Speeds
from creatures.body_plans import body_plan
from numerics.packs import Pack, Shared, lane_values
from numerics.records import Floats
from numerics.webassembly import arrays_in
from worlds.audit import audit_trials
from worlds.lane_batch import LaneSlots
from worlds.lane_simulator import LaneSimulator
from worlds.live import LiveTrial
from worlds.loop.fluid import AIR_DENSITY
from worlds.simulator import Simulator
from worlds.tables.model import COURSE, HEIGHTFIELD, NO_GROUND, PLANE
from worlds.trials import TrialSet, recovery_time_in_play
from worlds.wasm.exports import WIDTH

BASE = 1 << 20  # the image's address. Under it are the module's constants, and then its stack.
_ALIGNMENT = 8
# The lane strays from pymunk between two snapshots, so they come as often as their size allows.
_SNAPSHOT_WORDS, _LONGEST_SNAPSHOT_GAP = 800, 1.0  # in each second of a trial; s
_GROUNDS = {NO_GROUND: None, PLANE: "plane", HEIGHTFIELD: "heightfield", COURSE: "course"}
_FIELDS = {  # that the script reads or writes, by table
    "scene": ("gravity", "wind", "density"),
    "trial": ("start_x", "push_speed"),
    "run": (
        "origin_x",
        "origin_y",
        "height",
        "endless",
        "target_from_outside",
        "commands_from_outside",
    ),
    "tally": ("fell", "blew_up", "target_x", "target_y", "asked_speed", "jumps_asked"),
    "links": ("x", "y", "angle", "down"),
}


class Image(NamedTuple):
    """One trial of one genome, loaded into a pack of one lane and not yet begun."""

    simulator: Simulator
    genome: Floats
    trial: TrialSet
    pack: Pack  # of the tables that `worlds.wasm.exports` takes
    slots: LaneSlots

    @property
    def tables_type(self) -> Any:
        """numba's type for its tables, which is the same for every image."""
        return types.Tuple(self.pack.types)


def in_live_physics(simulator: Simulator, trial: TrialSet) -> TrialSet:
    """The same trial in the audit's physics, unless the champion was bred on that one trial alone.

    A gait may falter in a search's coarse steps over a long run, and the audit vouches for its own.
    """
    table = trial.table.copy()
    if simulator.experiment.trials.varied:
        audited = audit_trials(simulator, [0], trial.duration).only(0).table
        table["substeps"], table["iterations"] = audited["substeps"], audited["iterations"]
    return trial._replace(table=table)


def load_image(simulator: Simulator, genome: Floats, trial: TrialSet) -> Image:
    """Load a set's only trial into a lane."""
    lanes = LaneSimulator(simulator, WIDTH)
    played = trial._replace(table=trial.table.copy())
    played.table["recovery_time"] = recovery_time_in_play(simulator.experiment)
    queue = lanes.new_batch(genome[None], played).queue
    pack, slots = lanes.new_pack(Shared(queue.paths), np.zeros(3))
    pack.values[slots.body], pack.values[slots.start] = queue.bodies.T, queue.starts.T
    pack.values[slots.phenotype] = queue.phenotypes.T
    physics = in_live_physics(simulator, trial).table
    for name in ("substeps", "iterations"):
        pack.native[1].trial[name] = physics[name]
    return Image(simulator, genome, trial, pack, slots)


def body_data(image: Image, speeds: Speeds | None) -> dict[str, Any]:
    """Describe what is the same in any world: the body, and its controller's parameters."""
    simulator, experiment = image.simulator, image.simulator.experiment
    creature = experiment.creature
    shape_fields = "link", "ax", "ay", "bx", "by", "radius"
    return {
        "rate": experiment.controller.rate,
        "size": simulator.size,
        "links": [link.name for link in creature.links],
        "masses": [float(link.mass) for link in simulator.model.links],
        "trunk": creature.link_index(body_plan(creature).trunk),
        "shapes": [
            {name: round(shape[name].item(), 7) for name in shape_fields}
            for shape in np.asarray(simulator.model.shapes)
        ],
        "speeds": speeds and {name: float(each) for name, each in speeds._asdict().items()},
        "parameters": image.pack.native[2].parameters.view("<f4"),
    }


def world_data(image: Image) -> dict[str, Any]:
    """Describe the world to the page: the module's memory, its fields' addresses, and settings."""
    model, state, phenotype, paths, found = tables = image.pack.native
    values, world = image.pack.values, image.simulator.experiment.world
    memory, addresses = bytearray(values.tobytes()), {}
    for array in arrays_in(tables):
        offset = array.ctypes.data - values.ctypes.data
        if not np.shares_memory(array, values):  # it is outside the pack, so add it
            memory += bytes(-len(memory) % _ALIGNMENT)
            offset = len(memory)
            memory += array.tobytes()
        addresses[id(array)] = BASE + offset
    start, size = addresses[id(phenotype.parameters)] - BASE, phenotype.parameters.nbytes
    memory[start : start + size] = bytes(size)  # blanked, since `body_data` has the parameters
    memory += bytes(-len(memory) % _ALIGNMENT)
    directory = [word for each in arrays_in(tables) for word in (addresses[id(each)], *each.shape)]

    def field(table: Any, name: str | None = None) -> dict[str, Any]:
        """Where a column of a table is, or with no name the numbers of a plain array."""
        kind, offset = table.dtype.fields[name][:2] if name else (np.dtype("f4"), 0)
        address = addresses[id(table)] + offset
        return {"address": address, "stride": table.itemsize, "bytes": kind.itemsize}

    scene = image.simulator.model.scene[0]
    density = float(scene.density)
    records = {"scene": model.scene} | state._asdict()
    plain = {name: records[name] for name in ("inputs", "memory", "commands")}
    plain |= {"parameters": phenotype.parameters, "edge": found}
    return {
        "base": BASE,
        "directory": BASE + len(memory),
        "memory": np.concatenate([np.frombuffer(memory, "<u4"), np.array(directory, "<u4")]),
        "fields": {name: field(array) for name, array in plain.items()}
        | {name: field(records[table], name) for table in _FIELDS for name in _FIELDS[table]},
        "ground": _GROUNDS[int(model.ground[0].kind)],
        "gravity": float(scene.gravity),
        "wind": float(scene.wind),
        "slope": math.radians(world.terrain.slope),
        "densities": {"still": density, "windy": density or AIR_DENSITY * (world.density is None)},
        "hasTarget": bool(paths.size),
        "scripted": bool(len(model.script)) and image.simulator.experiment.task.gives_commands,
    }


def snapshot_data(image: Image, seconds: float) -> dict[str, Any]:
    """Describe the trial's state on pymunk at even times, so that the lane can go on from each.

    `values` has a row for each of the image's `words`, and a column for each time.
    """
    rate = image.simulator.experiment.controller.rate
    live = LiveTrial(image.simulator, image.genome, image.trial, remember=0)
    state, states = live.state._replace(solver=()), list[Any]()
    words = image.slots.state[: lane_values(state).size]  # the solver's own tables come last
    ticks = max(round(rate * min(len(words) / _SNAPSHOT_WORDS, _LONGEST_SNAPSHOT_GAP)), 1)
    while len(states) * ticks <= seconds * rate and not live.blew_up:
        states.append(lane_values(state)[0])
        live.advance(ticks)
    used = ~np.isin(words, image.slots.start) & np.any(states, axis=0)
    values = np.transpose(states)[used]
    recorded, own = image.trial.table[0], image.pack.native[1].trial[0]
    return {
        "ticks": ticks,
        "count": len(states),
        "words": words[used].tolist(),
        "values": values,
        "recordedPhysics": [int(recorded["substeps"]), int(recorded["iterations"])],
        "livePhysics": [int(own["substeps"]), int(own["iterations"])],
    }

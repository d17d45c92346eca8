"""Gathers what the page's `script/live_scene.js` needs to simulate a clip, and to play it."""

import numpy as np

from numerics.lanes import Singles
from viewer.clip import Clip, Framing
from viewer.play import rules
from viewer.web.assets import Assets
from viewer.web.ground import endless_ground_data
from viewer.web.series import Data
from worlds.simulator import Simulator
from worlds.wasm.image import body_data, load_image, snapshot_data, world_data

RULES = {"deadZone": rules.DEAD_ZONE, "pauseAfterFall": rules.PAUSE_AFTER_FALL}
_ROOM = 1.6  # times as much as a recording's view shows: room to lift and throw
_MANY_PARAMETERS = 4096
_SMALL = 8.0  # under which three bytes hold a place to within 0.1 mm


def live_data(clip: Clip, seconds: float, assets: Assets) -> Data | None:
    """Gather the data to resume a clip live in its first `seconds`. None if no module builds."""
    if (number := assets.module_number(clip)) is None:
        return None
    image = load_image(clip.simulator, clip.genome, clip.trial)
    speeds = rules.speeds_of(clip.simulator, clip.genome)
    roomier = Framing(*(_ROOM * length for length in clip.framing))
    blueprint = body_data(image, speeds) | world_data(image)
    snapshots = snapshot_data(image, seconds)
    snapshots["values"] = _in_three_bytes(snapshots["values"])
    if blueprint["parameters"].size > _MANY_PARAMETERS:
        blueprint["parameters"] = _in_three_bytes(blueprint["parameters"])
    return {
        "module": number,
        "framing": (rules.framing_for_play(clip) if speeds else roomier)._asdict(),
        "blueprint": blueprint,
        "snapshots": snapshots,
        "land": endless_ground_data(clip.surface, clip.size),
    }


def _in_three_bytes(values: Singles) -> Singles:
    """Round each float32 under `_SMALL` so that its lowest byte is 0, which deflates away."""
    rounded = ((values.view(np.uint32) + 0x80) & 0xFFFFFF00).view(np.float32)
    return np.where(np.abs(values) < _SMALL, rounded, values)


def playgrounds_data(clip: Clip) -> list[Data]:
    """Describe each ground that a champion can be played on. Empty if it takes no commands."""
    experiment, found = clip.experiment, []
    if clip.surface is None or not rules.speeds_of(clip.simulator, clip.genome):
        return []
    trial = clip.trial._replace(table=clip.trial.table.copy())
    trial.table["ground_shift"] = 0
    for name in rules.GROUNDS:
        simulator = Simulator(rules.on_ground(experiment, name))
        found.append(
            {
                "name": name,
                "world": world_data(load_image(simulator, clip.genome, trial)),
                "land": endless_ground_data(simulator.surface(trial), clip.size),
                "finish": rules.finish_line(experiment.creature) if name == "course" else None,
            }
        )
    return found

"""Writes a champion's simulation as one ES module, with no imports and no drawing."""

from storage.errors import InputError
from viewer.clip import Clip
from viewer.play.rules import speeds_of
from viewer.web.assets import Assets
from viewer.web.bundling import bundle
from viewer.web.packing import packed
from worlds.wasm.image import body_data, load_image, world_data

_HEADING = """\
// A creature that evogait evolved, with its physics and its controller.
//
//   import { create } from "./this-file.mjs";
//   const creature = await create();
//   creature.step(1 / 60);
//   for (const { name, x, y, angle } of creature.links) ...

"""


def es_module(clip: Clip) -> str:
    """Return the module that simulates a clip's trial from its start."""
    assets = Assets()
    if (number := assets.module_number(clip)) is None:
        raise InputError(f"cannot build the simulation: {assets.problem}")
    image = load_image(clip.simulator, clip.genome, clip.trial)
    blueprint = body_data(image, speeds_of(clip.simulator, clip.genome)) | world_data(image)
    data = {"module": assets.modules[number], "blueprint": blueprint}
    return _HEADING + bundle("create", {"packed": f'const PACKED = "{packed(data)}";\n'})

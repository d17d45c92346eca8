// The way into an exported .mjs file.

import { PACKED } from "./packed.js";
import { Simulation } from "./simulation.js";
import { unpack } from "./unpack.js";

/** @type {Promise<[WebAssembly.Module, Blueprint]> | undefined} */
let loading;

/** @returns {Promise<[WebAssembly.Module, Blueprint]>} */
async function loadOnce() {
  const { module, blueprint } = await unpack(PACKED);
  return [await WebAssembly.compile(module), blueprint];
}

/** Makes a creature, in a world of its own. */
export async function create() {
  const [module, blueprint] = await (loading ??= loadOnce());
  return Simulation.open(module, blueprint);
}

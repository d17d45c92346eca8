// Runs evogait's step loop, as WebAssembly, on the memory that worlds/wasm/image.py lays out.

const PAGE_BYTES = 65536;

/** Finds a function of the maths library by C's name for it. @param {string} name */
function mathsFunction(name) {
  /** @type {any} */
  const others = { exp2: (/** @type {number} */ x) => 2 ** x, fmod: (/** @type {number} */ x, /** @type {number} */ y) => x % y };
  const plain = name.replace(/f$/, "");
  return others[plain] ?? Reflect.get(Math, plain);
}

export class Machine {
  /** @param {WebAssembly.Module} module @param {Blueprint} blueprint */
  static async open(module, blueprint) {
    const image = blueprint.memory.slice();
    const memory = new WebAssembly.Memory({ initial: Math.ceil((blueprint.base + image.length) / PAGE_BYTES) });
    const functions = WebAssembly.Module.imports(module).filter(({ kind }) => kind === "function");
    const env = {
      ...Object.fromEntries(functions.map(({ name }) => [name, mathsFunction(name)])),
      __linear_memory: memory,
      __stack_pointer: new WebAssembly.Global({ value: "i32", mutable: true }, blueprint.base),
    };
    image.set(blueprint.parameters, blueprint.fields.parameters.address - blueprint.base);
    const { exports } = await WebAssembly.instantiate(module, { env });
    return new Machine(exports, new DataView(memory.buffer), image, blueprint);
  }

  /** @param {WebAssembly.Exports} exports @param {DataView} view @param {Uint8Array} image @param {Blueprint} blueprint */
  constructor(exports, view, image, blueprint) {
    this.exports = /** @type {Record<Export, (...numbers: number[]) => number>} */ (exports);
    this.view = view;
    this.image = image;
    this.blueprint = blueprint;
  }

  /** Puts the memory back as it was before the trial began. */
  load() {
    new Uint8Array(this.view.buffer).set(this.image, this.blueprint.base);
  }

  /** Overwrites the state with one that was taken on pymunk. @param {Snapshots} snapshots @param {number} index */
  restore({ words, count, values }, index) {
    const table = new Float32Array(values.buffer);
    words.forEach((word, row) => this.view.setFloat32(this.blueprint.base + 4 * word, table[row * count + index], true));
  }

  /** Calls a function of worlds/wasm/exports.py. @param {Export} name @param {number[]} numbers */
  call(name, ...numbers) {
    return this.exports[name](this.blueprint.directory, ...numbers);
  }

  /** @param {FieldName} name */
  read(name, row = 0) {
    const { address, stride, bytes } = this.blueprint.fields[name];
    const at = address + row * stride;
    if (bytes === 4) return this.view.getFloat32(at, true);
    return bytes === 8 ? this.view.getFloat64(at, true) : this.view.getUint8(at);
  }

  /** @param {FieldName} name @param {number} value */
  write(name, value) {
    const { address, bytes } = this.blueprint.fields[name];
    if (bytes === 4) this.view.setFloat32(address, value, true);
    else if (bytes === 8) this.view.setFloat64(address, value, true);
    else this.view.setUint8(address, value);
  }
}

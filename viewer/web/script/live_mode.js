// Takes the player from a recording into a simulation, and has the controls of the live world.

import { byId, html, inputById, write } from "./elements.js";
import { LiveScene } from "./live_scene.js";
import { DEGREE, numeral } from "./numbers.js";
import { Simulation } from "./simulation.js";
/** @import { Player } from "./player.js" */
/** @import { Scene } from "./scene.js" */

/** Each slider's unit, its digits, and how many of the simulation's units are in one of its own. */
const SLIDERS = /** @type {const} */ ([["gravity", " m/s²", 1, 1], ["slope", "°", 0, DEGREE], ["wind", " m/s", 2, 1]]);
const STRONGEST = { gravity: 25, slope: 30, wind: 25, current: 1 }; // the current is in body lengths a second

export class LiveMode {
  /** @type {{ recorded: Scene, racers: Simulation[], playgrounds: Simulation[] } | null} The recording's simulations, once they are loaded. */
  ready = null;
  /** @type {Promise<WebAssembly.Module>[]} */
  modules = [];
  /** @type {Scene | null} */
  preparing = null;

  /** @param {Player} player @param {LiveData} data */
  constructor(player, data) {
    this.player = player;
    this.data = data;
    for (const [name] of SLIDERS) {
      byId(name).addEventListener("input", () => this.changeWorld());
      byId(name).addEventListener("pointerup", () => byId(name).blur()); // or the arrow keys would move it
    }
    byId("stand").addEventListener("click", () => this.standUp());
    byId("recording").addEventListener("click", () => player.seek(0));
    byId("playground").addEventListener("change", () => this.enter(Number(inputById("playground").value)));
    player.onShow.push(() => this.showMode());
    this.showMode();
  }

  /** Loads the simulations of a recording, so that the first touch need not wait. @param {Scene} recorded */
  async prepare(recorded) {
    const { clips, playgrounds = [] } = recorded.data;
    this.preparing = recorded;
    this.ready = null;
    const open = async (/** @type {ClipData} */ { live }, world = {}) => {
      if (!live) throw new Error(`its simulation could not be built (${this.data.problem})`);
      if (!globalThis.WebAssembly) throw new Error("this browser has no WebAssembly");
      const module = await (this.modules[live.module] ??= WebAssembly.compile(this.data.modules[live.module]));
      return Simulation.open(module, { ...live.blueprint, ...world });
    };
    let problem = "";
    try {
      const all = await Promise.all([...clips.map((clip) => open(clip)), ...playgrounds.map(({ world }) => open(clips[0], world))]);
      if (recorded === this.preparing) this.ready = { recorded, racers: all.slice(0, clips.length), playgrounds: all.slice(clips.length) };
    } catch (error) {
      problem = error instanceof Error && error.name === "Error" ? error.message : "this browser, or the site that shows it, does not let its WebAssembly run";
    }
    if (recorded !== this.preparing) return;
    write(byId("no-live"), problem && `This page only plays its recording, because ${problem}.`);
    this.showMode();
  }

  /** Returns the live scene, which begins now if the recording is playing. It is null if there can be none. */
  begin() {
    const { player, ready } = this;
    if (!player.live && ready) player.showLive(LiveScene.from(ready.recorded, ready.racers, player.time, this.data.rules));
    if (player.live) player.play(true);
    return player.live;
  }

  /** Starts afresh on the ground of play with this number. @param {number} number */
  enter(number) {
    const { player, ready } = this;
    const playground = ready?.recorded.data.playgrounds?.[number];
    if (!ready || !playground) return;
    player.showLive(LiveScene.on(ready.recorded, ready.playgrounds[number], playground, this.data.rules));
    player.play(true);
  }

  standUp() {
    const scene = this.begin();
    scene?.standUp(scene.live[scene.clips.indexOf(this.player.focus)]);
  }

  /** Gives the live world what the sliders say. */
  changeWorld() {
    const [gravity, slope, wind] = SLIDERS.map(([name, , , unit]) => inputById(name).valueAsNumber * unit);
    const scene = this.begin();
    if (!scene) return;
    if (scene.ground) scene.slope = slope;
    for (const { simulation } of scene.live) Object.assign(simulation, scene.ground ? { gravity, wind } : { wind });
    scene.altered = true;
    this.showWorld({ gravity, slope, wind });
  }

  /** Shows the controls that suit the player's scene. */
  showMode() {
    const { recorded, live } = this.player;
    if (recorded !== this.preparing) void this.prepare(recorded);
    const { ready } = this;
    const { clips: [{ live: first, size }], playgrounds = [] } = recorded.data;
    const inWater = !recorded.ground;
    const { dataset } = byId("player");
    dataset.mode = live ? "live" : ready ? "ready" : "recording";
    dataset.medium = inWater ? "water" : "land";
    dataset.steered = String(Boolean(!recorded.isRace && first?.blueprint.speeds));
    write(byId("wind-name"), inWater ? "Current" : "Wind");
    const options = playgrounds.map(({ name }, value) => html("option", { value }, `${value + 1} ${name}`));
    byId("playground").replaceChildren(html("option", { value: -1, disabled: true }, "Ground"), ...options);
    byId("playground").hidden = byId("course").hidden = !playgrounds.length;
    inputById("playground").value = `${live?.playground ? playgrounds.indexOf(live.playground) : -1}`;
    const world = live?.live[0].simulation ?? first?.blueprint;
    if (!world) return;
    const strongest = { ...STRONGEST, wind: inWater ? STRONGEST.current * size : STRONGEST.wind };
    for (const [name, , , unit] of SLIDERS) {
      const most = Math.max(strongest[name], Math.abs(world[name] / unit));
      Object.assign(inputById(name), { min: name === "gravity" ? 0 : -most, max: most });
    }
    this.showWorld(world);
  }

  /** @param {{ gravity: number, slope: number, wind: number }} world */
  showWorld(world) {
    for (const [name, symbol, digits, unit] of SLIDERS) {
      const value = world[name] / unit;
      inputById(name).valueAsNumber = value;
      write(byId(`${name}-value`), numeral(value, Math.abs(value) < 1 ? digits : Math.min(digits, 1)) + symbol);
    }
  }
}

// Drives a champion that takes commands, and times it over the course.

import { byId, write } from "./elements.js";
import { askedSpeed } from "./pilot.js";
/** @import { LiveMode } from "./live_mode.js" */
/** @import { LiveScene } from "./live_scene.js" */
/** @import { Pilot } from "./pilot.js" */

/** Makes a short name for many bytes, by the FNV-1a hash. */
function fingerprint(bytes = new Uint8Array()) {
  return (bytes.reduce((hash, byte) => Math.imul(hash ^ byte, 0x01000193), 0x811c9dc5) >>> 0).toString(16);
}

/** Keeps a champion's best time in the browser's storage, or where that is forbidden for as long as the page is open. */
class BestTime {
  seconds = Infinity;

  /** @param {SceneData} scene */
  constructor({ clips: [{ live }], playgrounds }) {
    const course = playgrounds?.find(({ finish }) => finish !== null);
    this.key = `evogait best time ${fingerprint(live?.blueprint.parameters)} ${fingerprint(course?.world.memory)}`;
    try {
      this.seconds = Number(localStorage.getItem(this.key)) || Infinity;
    } catch {
      // There is no storage.
    }
  }

  /** @param {number} seconds */
  offer(seconds) {
    this.seconds = Math.min(seconds, this.seconds);
    try {
      localStorage.setItem(this.key, `${this.seconds}`);
    } catch {
      // There is no storage.
    }
  }
}

export class Game {
  /** @type {number | null} When the first command came in this live scene. */
  began = null;
  /** @type {number | null} The time that it took to the finish. */
  result = null;

  /** @param {LiveMode} liveMode @param {Pilot} pilot */
  constructor(liveMode, pilot) {
    this.liveMode = liveMode;
    this.player = liveMode.player;
    this.pilot = pilot;
    this.best = new BestTime(this.player.champions.data);
    this.player.onShow.push(() => (this.began = this.result = null));
    byId("course").addEventListener("click", () => liveMode.enter(this.playgrounds.findIndex(({ finish }) => finish !== null)));
  }

  get playgrounds() {
    return this.player.recorded.data.playgrounds ?? [];
  }

  /** The speeds of the creature that can be driven, if there is one. */
  get speeds() {
    const racers = this.liveMode.ready?.racers;
    return racers?.length === 1 ? racers[0].speeds : null;
  }

  /** Goes back to the start of a ground of play. From there, or from anywhere else, it goes back to the recording. */
  restart() {
    const { live } = this.player;
    if (live?.playground && (this.began !== null || live.altered)) this.liveMode.enter(this.playgrounds.indexOf(live.playground));
    else this.player.seek(0);
  }

  nextGround() {
    const { playgrounds, player: { live } } = this;
    this.liveMode.enter((playgrounds.findIndex((each) => each === live?.playground) + 1) % playgrounds.length);
  }

  /** Passes the controls on, and keeps the clock. Call it before each frame. */
  update() {
    const { speeds, player } = this;
    const { lean, hurry, taps } = this.pilot.read();
    const jumps = taps.includes("jump");
    if (taps.includes("pause")) player.play(!player.playing);
    if (taps.includes("restart")) this.restart();
    if (taps.includes("ground")) this.nextGround();
    const scene = speeds && (lean || jumps) ? (player.live ?? this.liveMode.begin()) : player.live;
    byId("stopwatch").hidden = !scene || scene.finish === null;
    if (!speeds || !scene) return;
    const [{ simulation }] = scene.live;
    if (lean || jumps) this.began ??= scene.time;
    if (this.began !== null || scene.playground) simulation.speed = askedSpeed(speeds, lean, hurry);
    if (jumps) simulation.jump();
    if (scene.finish !== null) this.keepTime(scene, simulation.centre.x >= scene.finish);
  }

  /** A time counts as the best only if nothing helped: no hand, no slider and no slow motion. @param {LiveScene} scene @param {boolean} across */
  keepTime(scene, across) {
    const clock = this.result ?? scene.time - (this.began ?? scene.time);
    scene.altered ||= this.began !== null && this.result === null && this.player.speed < 1;
    if (across && this.result === null) {
      this.result = clock;
      if (!scene.altered) this.best.offer(clock);
    }
    const { seconds } = this.best;
    const best = seconds === this.result ? "best time!" : seconds < Infinity ? `best ${seconds.toFixed(2)} s` : "no best time yet";
    write(byId("lap"), `${this.result === null ? "" : "Finished in "}${clock.toFixed(2)} s`);
    write(byId("best"), scene.altered && seconds !== this.result ? `helped; ${best}` : best);
  }
}

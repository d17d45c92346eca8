// A scene that is simulated as it is shown, in a world that can be changed. Fallen creatures come back.

import { LiveClip } from "./live_clip.js";
import { Surveyor } from "./live_ground.js";
import { DEGREE, clamp } from "./numbers.js";
import { Scene } from "./scene.js";
/** @import { Simulation } from "./simulation.js" */

const TILTING = 40 * DEGREE; // in a second, so that the ground strikes no one
const HIGHEST_FLIGHT = 40; // body lengths, from which what has no wings is brought back
const LEAST_SURVEY = 6; // body lengths of ground to each side of the camera

export class LiveScene extends Scene {
  /** Goes on from this time in a recorded scene. @param {Scene} recorded @param {Simulation[]} simulations @param {number} time @param {Rules} rules */
  static from(recorded, simulations, time, rules) {
    const clips = recorded.clips.map((clip, index) => {
      const tick = Math.floor(time * clip.rate + 1e-6);
      if (clip.data.live) simulations[index].resume(clip.data.live.snapshots, tick);
      const live = new LiveClip(clip.data, simulations[index], tick);
      live.inherit(clip);
      return live;
    });
    return new LiveScene(recorded, clips, recorded.clips[0].data.live?.land ?? null, time, rules);
  }

  /** Starts a lone champion afresh on a ground of play. @param {Scene} recorded @param {Simulation} simulation @param {Playground} playground @param {Rules} rules */
  static on(recorded, simulation, playground, rules) {
    simulation.resetWorld();
    simulation.reset();
    const scene = new LiveScene(recorded, [new LiveClip(recorded.clips[0].data, simulation, 0)], playground.land, 0, rules);
    scene.playground = playground;
    scene.finish = playground.finish;
    return scene;
  }

  /** @param {Scene} recorded @param {LiveClip[]} clips @param {Land | null} land @param {number} time @param {Rules} rules */
  constructor(recorded, clips, land, time, rules) {
    super(recorded.data, clips, null);
    const [{ simulation, target }] = clips;
    this.live = clips;
    this.rules = rules;
    this.time = time;
    this.isLive = true;
    this.duration = Infinity;
    this.measure = target ? { name: "to target", unit: "m", way: -1 } : { name: "distance", unit: "m", way: this.measure.way };
    /** @type {Playground | null} */
    this.playground = null;
    /** Whether a hand or a slider has been at it. */
    this.altered = false;
    /** The slope that the ground is on its way to, rad. */
    this.slope = simulation.slope;
    this.drifted = recorded.drift(time);
    /** How long each has lain on the ground since it fell, s. */
    this.lain = clips.map(() => 0);
    this.surveyor = recorded.ground && new Surveyor(land, simulation.slope);
    this.surveyed = { left: 0, right: 0, slope: NaN };
    this.survey(clips[0], 0);
    this.advance(0);
  }

  /** @override */
  drift() {
    return this.drifted;
  }

  /** @param {number} seconds */
  advance(seconds) {
    const [{ simulation: { slope, wind } }] = this.live;
    const tilted = clamp(this.slope, slope - TILTING * seconds, slope + TILTING * seconds);
    this.time += seconds;
    this.drifted += wind * seconds;
    this.live.forEach((clip, index) => {
      if (tilted !== slope) clip.tilt(tilted);
      const { fallen, hand } = clip.simulation;
      this.lain[index] = fallen && !hand ? this.lain[index] + (clip.touchesTheGround ? seconds : 0) : 0;
      if (this.lain[index] > this.rules.pauseAfterFall || this.isLost(clip)) this.standUp(clip);
      clip.catchUp(this.time);
    });
  }

  /** Tells whether a creature has sailed off into the sky. @param {LiveClip} clip */
  isLost({ simulation, size, data }) {
    if (!this.ground || (data.flies && !simulation.fallen)) return false;
    const { x, y } = simulation.centre;
    return y - simulation.ground(x, x)[0][1] > HIGHEST_FLIGHT * size;
  }

  /** @param {LiveClip} clip */
  standUp({ simulation }) {
    const { x } = simulation.centre;
    simulation.standUp(this.surveyor?.placeToStand(simulation, x) ?? x);
  }

  /** Makes sure that `ground` reaches well past this many metres to each side of a clip. @param {LiveClip} clip @param {number} reach */
  survey({ simulation, size }, reach) {
    const { x } = simulation.centre;
    const needed = Math.max(reach, LEAST_SURVEY * size);
    const { left, right, slope } = this.surveyed;
    if (!this.surveyor || (left < x - needed && x + needed < right && slope === simulation.slope)) return;
    this.surveyed = { left: x - 1.5 * needed, right: x + 1.5 * needed, slope: simulation.slope };
    this.ground = this.surveyor.survey(simulation, this.surveyed.left, this.surveyed.right);
  }
}

// A clip that a simulation writes as it is shown. It keeps only its last few seconds.

import { Clip } from "./clip.js";
import { DEGREE, clamp } from "./numbers.js";
/** @import { Simulation } from "./simulation.js" */

const KEPT_SECONDS = 7; // enough for the trail and the panels
const BLEND_SECONDS = 0.15; // in which a difference between the recording and the simulation fades
const STEADYING_SECONDS = 0.5;

export class LiveClip extends Clip {
  /** Starts at the simulation's present pose, as at this tick. @param {ClipData} data @param {Simulation} simulation @param {number} tick */
  constructor(data, simulation, tick) {
    const kept = Math.ceil(KEPT_SECONDS * data.rate);
    super(data, () => new Float64Array(2 * kept));
    this.kept = kept;
    this.framing = data.live?.framing ?? data.framing;
    this.simulation = simulation;
    /** @type {number[][]} What is still added to each link's x, y and angle, of the recording's difference. */
    this.offsets = [];
    this.starts = simulation.starts;
    this.beginAt(tick);
    this.start = this.centre(0);
  }

  /** Forgets the past, which a creature that has been stood up has nothing to do with. @param {number} tick */
  beginAt(tick) {
    this.first = tick;
    this.rows = 0;
    this.mishap = null;
    this.offsets = this.x.map(() => [0, 0, 0]);
    this.starts = this.simulation.starts;
    this.append();
  }

  /** Takes on a recording's past, and blends from its present pose into the simulation's. @param {Clip} recorded */
  inherit(recorded) {
    const last = Math.min(this.first, recorded.rows - 1);
    const from = Math.max(last - this.kept, 0);
    const [was, now] = [recorded.pose(this.timeOf(0)), this.pose(0)];
    this.offsets = was.map(({ x, y, angle }, link) => [x - now[link].x, y - now[link].y, angle - now[link].angle]);
    const theirs = recorded.tracks;
    this.tracks.forEach((track, index) => track.set(theirs[index].subarray(from, last + 1)));
    this.rows = last + 1 - from;
    this.first += 1 - this.rows;
    this.start = recorded.start;
    if (recorded.mishapAt(recorded.timeOf(last))) this.mishap = recorded.mishap;
  }

  /** Simulates up to this time. @param {number} time */
  catchUp(time) {
    if (this.starts !== this.simulation.starts) this.beginAt(this.first + this.rows - 1);
    while (this.timeOf(this.rows - 1) < time) {
      this.simulation.tick();
      if (this.starts === this.simulation.starts) this.append();
      else this.beginAt(this.first + this.rows);
    }
  }

  /** Adds a row, with the simulation's present pose and signals. */
  append() {
    if (this.rows === 2 * this.kept) {
      for (const track of this.tracks) track.copyWithin(0, this.kept);
      this.first += this.kept;
      this.rows -= this.kept;
    }
    const { simulation } = this;
    const [row, fading] = [this.rows++, Math.exp(-1 / (BLEND_SECONDS * this.rate))];
    simulation.links.forEach(({ x, y, angle }, link) => {
      const offset = (this.offsets[link] = this.offsets[link].map((part) => fading * part));
      this.x[link][row] = x + offset[0];
      this.y[link][row] = y + offset[1];
      this.angles[link][row] = angle / DEGREE + offset[2];
      this.contacts[link][row] = simulation.signal("down", link);
    });
    [this.x, this.y].forEach((links, axis) => (this.middle[axis][row] = this.weighed(links, row)));
    const { target } = simulation;
    if (this.target && target) [this.target[0][row], this.target[1][row]] = [target.x, target.y];
    for (const [{ tap: { table, indices, factor, offset } }, values] of this.signals) {
      values[row] = indices.reduce((sum, index) => sum + factor * simulation.signal(table, index), offset);
    }
    if (simulation.fallen) this.mishap ??= { time: this.timeOf(row), words: "fell" };
  }

  /** Tilts the ground, and the past with it. @param {number} slope rad */
  tilt(slope) {
    const change = Math.tan(slope) - Math.tan(this.simulation.slope);
    const [along] = this.middle;
    this.simulation.slope = slope;
    for (const heights of [...this.y, this.middle[1], ...(this.target?.slice(1) ?? [])]) {
      for (let row = 0; row < this.rows; row++) heights[row] += change * along[row];
    }
  }

  get touchesTheGround() {
    return this.contacts.some((down) => down[this.rows - 1]);
  }

  /** With no future to average over, it goes by the recent past and its trend. @override @param {number} time */
  course(time) {
    const from = time - clamp(time - this.timeOf(0), 0, STEADYING_SECONDS);
    const [before, now] = [this.centre(from), this.centre(time)];
    return this.meanCentre(from, time).map((middle, axis) => middle + (now[axis] - before[axis]) / 2);
  }

  /** @override @param {number} time */
  distance(time) {
    return this.centre(time)[0] - this.start[0];
  }

  /** @override @param {number} time */
  standing(time) {
    return this.progress(time);
  }
}

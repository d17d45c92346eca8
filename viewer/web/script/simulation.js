// One creature in its world, to be stepped and interfered with. Units are metres, seconds and radians, with y up.
// The physics, the senses and the controller are all in the machine's WebAssembly.

import { Machine } from "./machine.js";

const STEEPEST = Math.PI / 3;
const GROUND_SAMPLES = 40; // in a body length of uneven ground
const MOST_SAMPLES = 4000;
const TICK_ROUNDING = 1e-6; // of a tick, so that 1/60 s is exactly two ticks at 120 Hz

/** Returns a number if it is finite and within these bounds. @param {string} name @param {unknown} value */
function checked(name, value, low = -Infinity, high = Infinity) {
  const shown = typeof value === "string" ? `the string "${value}"` : value; // as a slider gives
  if (typeof value !== "number" || !Number.isFinite(value)) throw new TypeError(`${name} must be a finite number, not ${shown}`);
  if (value < low || value > high) throw new RangeError(`${name} must be from ${low} to ${high}, not ${value}`);
  return value;
}

export class Simulation {
  #machine;
  #blueprint;
  /** Each link's x, y and angle, after the last tick and before it. */
  #now;
  #before;
  /** The share of the last tick that `step` has not been asked for yet. */
  #spare = 0;
  #gravity;
  #wind;
  #slope;
  #tilted = false;
  /** @type {number | null} Until this is set, the task gives the commands. */
  #asked = null;
  /** @type {Place | null} */
  #heldTarget = null;

  /** @type {Hand | null} A hand at (x, y), which holds the point (u, v) of a link. */
  hand = null;
  /** How many times it has been set on its feet. */
  starts = 0;

  /** @param {WebAssembly.Module} module @param {Blueprint} blueprint */
  static async open(module, blueprint) {
    return new Simulation(await Machine.open(module, blueprint));
  }

  /** @param {Machine} machine */
  constructor(machine) {
    const { blueprint } = machine;
    this.#machine = machine;
    this.#blueprint = blueprint;
    this.#now = new Float64Array(3 * blueprint.links.length);
    this.#before = this.#now.slice();
    this.#gravity = blueprint.gravity;
    this.#wind = blueprint.wind;
    this.#slope = blueprint.slope;
    /** Its capsules, each in the frame of the link with that number. */
    this.shapes = blueprint.shapes;
    /** The speeds that it can be asked for, or null if it takes no commands. */
    this.speeds = blueprint.speeds;
    /** Its body length. */
    this.size = blueprint.size;
    this.reset();
  }

  /** Goes back to the start. The world stays as it has been set. */
  reset() {
    this.#asked = this.speeds && !this.#blueprint.scripted ? 0 : null;
    this.#heldTarget = null;
    this.standUp(0);
  }

  /** Sets it on its feet at this x, or else where it is. */
  standUp(x = this.centre.x) {
    this.#begin(checked("x", x));
    this.#machine.write("push_speed", 0);
  }

  /** Takes up the recorded trial at this tick, in the world of the recording. @param {Snapshots} snapshots @param {number} tick */
  resume(snapshots, tick) {
    const index = Math.min(Math.floor(tick / snapshots.ticks), snapshots.count - 1);
    this.#asked = this.#heldTarget = null;
    this.resetWorld();
    this.#begin(0);
    this.#machine.restore(snapshots, index);
    this.#readPose();
    this.#machine.call("set_physics", ...snapshots.recordedPhysics);
    for (let done = index * snapshots.ticks; done < tick; done++) this.tick();
    this.#machine.call("set_physics", ...snapshots.livePhysics);
    this.#machine.write("push_speed", 0);
  }

  /** Gives the next start the gravity, the wind and the slope that it was bred in. */
  resetWorld() {
    ({ gravity: this.#gravity, wind: this.#wind, slope: this.#slope } = this.#blueprint);
    this.#tilted = false;
  }

  /** @param {number} x */
  #begin(x) {
    const machine = this.#machine;
    machine.load();
    this.gravity = this.#gravity;
    this.wind = this.#wind;
    if (this.#tilted) this.slope = this.#slope;
    machine.write("start_x", x);
    machine.call("begin");
    machine.write("endless", 1);
    if (this.#asked !== null) this.speed = this.#asked;
    this.hand = null;
    this.#spare = 0;
    this.starts++;
    this.#readPose();
    this.#before.set(this.#now);
  }

  /** Moves on by this much time. The pose is blended between the controller's ticks. @param {number} seconds */
  step(seconds) {
    let owed = checked("seconds", seconds, 0) * this.#blueprint.rate - this.#spare;
    for (; owed > TICK_ROUNDING; owed--) this.tick();
    this.#spare = -owed;
  }

  /** Runs the controller once. A creature that blows up, or sinks through the ground, comes back where it was. */
  tick() {
    const [machine, hand, target] = [this.#machine, this.hand, this.#heldTarget];
    const [originX, originY] = [machine.read("origin_x"), machine.read("origin_y")];
    if (hand) machine.call("pull", hand.link, hand.u, hand.v, hand.x - originX, hand.y - originY);
    if (target) {
      machine.write("target_from_outside", 1);
      machine.write("target_x", target.x - originX);
      machine.write("target_y", target.y - originY);
    }
    machine.call("tick");
    const sunk = this.#blueprint.ground && machine.read("height") < -this.size;
    if (machine.read("blew_up") || sunk) return this.standUp();
    this.#before.set(this.#now);
    this.#readPose();
  }

  #readPose() {
    const machine = this.#machine;
    const [originX, originY] = [machine.read("origin_x"), machine.read("origin_y")];
    for (let link = 0; link < this.#blueprint.links.length; link++) {
      this.#now[3 * link] = originX + machine.read("x", link);
      this.#now[3 * link + 1] = originY + machine.read("y", link);
      this.#now[3 * link + 2] = machine.read("angle", link);
    }
  }

  /** Where each link's centre of mass is, and how far it has turned anticlockwise from the drawn pose. */
  get links() {
    const spare = this.#spare > TICK_ROUNDING ? this.#spare : 0;
    const blended = (/** @type {number} */ at) => this.#now[at] + spare * (this.#before[at] - this.#now[at]);
    return this.#blueprint.links.map((name, link) => (
      { name, x: blended(3 * link), y: blended(3 * link + 1), angle: blended(3 * link + 2) }));
  }

  /** The whole creature's centre of mass. @returns {Place} */
  get centre() {
    const [links, { masses }] = [this.links, this.#blueprint];
    const total = masses.reduce((sum, mass) => sum + mass);
    const weighed = (/** @type {"x" | "y"} */ axis) => links.reduce((sum, link, at) => sum + link[axis] * masses[at], 0) / total;
    return { x: weighed("x"), y: weighed("y") };
  }

  /** Whether it has fallen. It is then limp, until `standUp` or `reset`. */
  get fallen() {
    return this.#machine.read("fell") > 0;
  }

  /** Reads a link's contact with the ground, or one of the controller's signals. @param {Signals} name @param {number} index */
  signal(name, index) {
    return this.#machine.read(name, index);
  }

  /** The speed that it is asked for, which is kept within `speeds`. It is 0 if it takes no commands. */
  get speed() {
    return this.#asked ?? (this.speeds ? this.#machine.read("asked_speed") : 0);
  }

  set speed(speed) {
    if (!this.speeds) throw new Error("this champion takes no commands; one from `evogait evolve agile` does");
    this.#asked = Math.min(Math.max(checked("speed", speed), this.speeds.back), this.speeds.run);
    this.#machine.write("commands_from_outside", 1);
    this.#machine.write("asked_speed", this.#asked);
  }

  /** Asks for a jump. One that is asked for during another is dropped. */
  jump() {
    const { speed } = this;
    this.speed = speed; // takes the commands over from the task
    this.#machine.write("jumps_asked", this.#machine.read("jumps_asked") + 1);
  }

  /**
   * Changes the whole body's velocity by this much, through its trunk or through the link of this name.
   * @param {number} dvx @param {number} dvy @param {string} [link]
   */
  push(dvx, dvy = 0, link = undefined) {
    const { links, trunk } = this.#blueprint;
    const index = link === undefined ? trunk : links.indexOf(link);
    if (index < 0) throw new RangeError(`there is no link '${link}'; the links are ${links.join(", ")}`);
    this.#machine.call("push", index, checked("dvx", dvx), checked("dvy", dvy));
  }

  /** The point that it follows, or null if its task has none. @returns {Place | null} */
  get target() {
    const read = (/** @type {FieldName} */ name) => this.#machine.read(name);
    if (!this.#blueprint.hasTarget) return null;
    return this.#heldTarget ?? { x: read("origin_x") + read("target_x"), y: read("origin_y") + read("target_y") };
  }

  /** @param {Place} place */
  set target({ x, y }) {
    if (!this.#blueprint.hasTarget) throw new Error("this champion follows no target");
    this.#heldTarget = { x: checked("x", x), y: checked("y", y) };
  }

  get gravity() {
    return this.#gravity;
  }

  set gravity(gravity) {
    this.#machine.write("gravity", (this.#gravity = checked("gravity", gravity, 0)));
  }

  /** The speed of the air along x, or in water of the current. */
  get wind() {
    return this.#wind;
  }

  set wind(wind) {
    this.#machine.write("wind", (this.#wind = checked("wind", wind)));
    this.#machine.write("density", this.#blueprint.densities[wind ? "windy" : "still"]);
  }

  /** The ground's angle, uphill towards +x. It tilts about x = 0, and takes the creature with it. */
  get slope() {
    return this.#slope;
  }

  set slope(slope) {
    if (!this.#blueprint.ground) throw new Error("water has no slope");
    this.#machine.call("tilt", (this.#slope = checked("slope", slope, -STEEPEST, STEEPEST)));
    this.#tilted = true;
    this.#readPose();
    this.#before.set(this.#now);
  }

  /** Lists the points [x, y] of the ground between two values of x. Water has none. @param {number} left @param {number} right */
  ground(left, right) {
    checked("right", right, checked("left", left));
    const kind = this.#blueprint.ground;
    if (kind === null) return [];
    if (kind === "course") return this.#course(left, right);
    const machine = this.#machine;
    const [originX, originY] = [machine.read("origin_x"), machine.read("origin_y")];
    const places = [left];
    if (kind === "heightfield") { // at fixed places, or the line would shimmer
      const finest = this.size / GROUND_SAMPLES;
      const gap = finest * 2 ** Math.max(Math.ceil(Math.log2((right - left) / finest / MOST_SAMPLES)), 0);
      for (let index = Math.floor(left / gap) + 1; index * gap < right; index++) places.push(index * gap);
    }
    return [...places, right].map((x) => [x, originY + machine.call("surface_at", x - originX)]);
  }

  /** Lists a course's corners, with two for each wall. @param {number} left @param {number} right */
  #course(left, right) {
    const machine = this.#machine;
    const first = machine.call("column_under", left);
    const last = Math.min(machine.call("column_under", right) + 1, first + MOST_SAMPLES);
    const corners = [];
    for (let number = first; number <= last; number++) {
      machine.call("find_edge", number);
      const [x, before, after] = [0, 1, 2].map((part) => machine.read("edge", part));
      if (number > first) corners.push([x, before]);
      if (number === first || (number < last && after !== before)) corners.push([x, after]);
    }
    const cut = (/** @type {number[][]} */ [[ax, ay], [bx, by]], /** @type {number} */ x) => [x, ay + ((by - ay) * (x - ax)) / (bx - ax)];
    const line = [cut(corners.slice(0, 2), left), ...corners.slice(1, -1), cut(corners.slice(-2), right)];
    return line.map(([x, y]) => [x, y + Math.tan(this.#slope) * x]);
  }
}

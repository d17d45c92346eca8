// One creature's motion and signals, as packing.py writes them. Units are metres, seconds and degrees.

import { DEGREE, clamp, count, mean, numeral } from "./numbers.js";
import { readSeries } from "./series.js";
import { SPEED_SECONDS } from "./theme.js";

/** Lists the controller's signals that the panels and the marks show. @param {ClipData} data */
function signalsOf({ asked, watches, brain: { commands, network, rhythm } }) {
  const gauges = rhythm ? [...rhythm.gauges, ...rhythm.ground.gauges].map(({ readings }) => readings) : [];
  const dial = rhythm ? [rhythm.clock.hand, ...rhythm.clock.rings.flatMap(({ down }) => down ?? [])] : [];
  return [...commands, ...watches.map(({ on }) => on), ...(network?.states ?? []), ...gauges, ...dial, ...(asked ? [asked] : [])];
}

export class Clip {
  /** @param {ClipData} data @param {(series: Series) => Float64Array} read */
  constructor(data, read = readSeries) {
    this.data = data;
    this.size = data.size;
    this.rate = data.rate;
    this.framing = data.framing;
    this.mishap = data.mishap;
    this.x = data.x.map(read);
    this.y = data.y.map(read);
    this.angles = data.angles.map(read);
    this.contacts = data.contacts.map(read);
    this.target = data.target?.map(read);
    this.score = data.score && read(data.score);
    this.signals = new Map(signalsOf(data).map((signal) => [signal, read(signal)]));
    /** The tick that row 0 of each series holds. */
    this.first = 0;
    this.rows = this.x[0].length;
    this.middle = [this.x, this.y].map((links) => links[0].map((_, row) => this.weighed(links, row)));
    this.start = this.centre(0);
  }

  /** Averages a row of the links' x or y by their masses. @param {Float64Array[]} links @param {number} row */
  weighed(links, row) {
    const { masses } = this.data;
    return mean(links.map((link, at) => link[row] * masses[at])) / mean(masses);
  }

  /** Lists every series that goes on when it is live. */
  get tracks() {
    return [...this.x, ...this.y, ...this.angles, ...this.contacts, ...this.middle, ...(this.target ?? []), ...this.signals.values()];
  }

  /** @param {Signal} signal */
  values(signal) {
    return /** @type {Float64Array} */ (this.signals.get(signal));
  }

  /** @param {number} time */
  row(time) {
    return clamp(Math.round(time * this.rate) - this.first, 0, this.rows - 1);
  }

  /** @param {number} row */
  timeOf(row) {
    return (this.first + row) / this.rate;
  }

  /** Reads a series at any time, between ticks too, so that slow motion is smooth. @param {Float64Array} series @param {number} time */
  at(series, time) {
    const place = clamp(time * this.rate - this.first, 0, this.rows - 1);
    const row = Math.floor(place);
    return series[row] + (place - row) * (series[Math.ceil(place)] - series[row]);
  }

  /** @param {number} time @returns {Pose} */
  pose(time) {
    return this.x.map((_, link) => {
      const [x, y, angle] = [this.x, this.y, this.angles].map((links) => this.at(links[link], time));
      const [cos, sin] = [Math.cos(angle * DEGREE), Math.sin(angle * DEGREE)];
      return { x, y, angle, carry: (u, v) => [x + cos * u - sin * v, y + sin * u + cos * v] };
    });
  }

  /** Lists the ends of all its links' capsules, each [x, y, radius, link]. @param {Pose} pose */
  ends(pose) {
    return this.data.capsules.flatMap((capsules, link) =>
      capsules.flatMap(([ax, ay, bx, by, radius]) => [
        [...pose[link].carry(ax, ay), radius, link],
        [...pose[link].carry(bx, by), radius, link],
      ]));
  }

  /** Lists points around all that is drawn of it, with its pictures. @param {Pose} pose */
  extent(pose) {
    return [...this.ends(pose), ...this.data.rims.flatMap(([link, points]) => points.map(([u, v]) => pose[link].carry(u, v)))];
  }

  /** @param {number} time */
  centre(time) {
    return this.middle.map((axis) => this.at(axis, time));
  }

  /** Returns the centre without the sway of each stride, for a camera to follow. @param {number} time */
  course(time) {
    const reach = clamp(Math.min(time, this.timeOf(this.rows - 1) - time), 0, 0.5);
    return this.meanCentre(time - reach, time + reach);
  }

  /** @param {number} from @param {number} to */
  meanCentre(from, to) {
    const times = count(21).map((step) => from + ((to - from) * step) / 20);
    return this.middle.map((axis) => mean(times.map((each) => this.at(axis, each))));
  }

  /** @param {number} time */
  targetAt(time) {
    return this.target?.map((axis) => this.at(axis, time));
  }

  /** Returns the velocity of the centre of mass, over the last second. @param {number} time */
  velocity(time) {
    const span = clamp(time - this.timeOf(0), ...SPEED_SECONDS);
    const before = this.centre(time - span);
    return this.centre(time).map((now, axis) => (now - before[axis]) / span);
  }

  /** Returns how far it has got towards +x. As in the score, it counts until a fall. @param {number} time */
  distance(time) {
    return this.centre(Math.min(time, this.mishap?.time ?? time))[0] - this.start[0];
  }

  /** Returns how far it is from its target, or if it has none its `distance`. @param {number} time */
  progress(time) {
    const [target, centre] = [this.targetAt(time), this.centre(time)];
    return target ? Math.hypot(target[0] - centre[0], target[1] - centre[1]) : this.distance(time);
  }

  /** Returns what a race ranks it by. @param {number} time */
  standing(time) {
    return this.score ? this.at(this.score, time) : 0;
  }

  /** @param {number} time */
  mishapAt(time) {
    return this.mishap && time >= this.mishap.time ? this.mishap.words : "";
  }

  /** Writes a length or a speed, with one more digit for a small body. @param {number} value @param {string} unit */
  measured(value, unit) {
    return `${numeral(value, this.size > 0.2 ? 2 : 3)} ${unit}`;
  }
}

// The ground of a scene, as ground.py writes it. Points are [x, y] in metres.

import { count, mean } from "./numbers.js";
import { readPoints } from "./series.js";

/** @type {(a: Point, b: Point) => number} */
const gradient = ([ax, ay], [bx, by]) => (by - ay) / (bx - ax);

/** Holds a line that runs from left to right. A wall has two corners at one x. */
export class Profile {
  /** @param {Point[]} corners */
  constructor(corners) {
    this.corners = corners;
    this.slope = gradient(corners[0], corners[corners.length - 1]);
  }

  /** Finds the first corner past x. @param {number} x */
  after(x) {
    let [low, high] = [0, this.corners.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.corners[middle][0] > x) high = middle;
      else low = middle + 1;
    }
    return low;
  }

  /** Returns the y at x. Past its ends, the line goes on at its mean slope. @param {number} x */
  height(x) {
    const next = this.after(x);
    const last = this.corners[Math.max(next - 1, 0)];
    const inside = next > 0 && next < this.corners.length;
    return last[1] + (inside ? gradient(last, this.corners[next]) : this.slope) * (x - last[0]);
  }

  /** Cuts out the part between two values of x. @param {number} left @param {number} right */
  between(left, right) {
    const corners = this.corners.slice(this.after(left), this.after(right));
    return [[left, this.height(left)], ...corners, [right, this.height(right)]];
  }
}

export class Ground extends Profile {
  /**
   * Takes the outline, the `way`, which has stairs as a ramp and no obstacles, and each obstacle's four corners.
   * @param {Point[]} outline @param {Point[] | undefined} way @param {{ hurdles?: Point[], gaps?: Point[] }} obstacles
   */
  constructor(outline, way, { hurdles = [], gaps = [] }) {
    super(outline);
    /** @type {Profile} */
    this.way = way ? new Profile(way) : this;
    this.slope = this.way.slope;
    const inFours = (/** @type {Point[]} */ points) => count(points.length / 4).map((index) => points.slice(4 * index, 4 * index + 4));
    this.hurdles = inFours(hurdles);
    this.gaps = inFours(gaps);
  }

  /** Averages the way over a body length to each side, so that nothing shakes the camera. @param {number} x @param {number} size */
  level(x, size) {
    return mean(count(17).map((step) => this.way.height(x + size * (step / 8 - 1))));
  }
}

/** @param {GroundData} data */
export function readGround({ outline, way, hurdles, gaps }) {
  const obstacles = { hurdles: hurdles && readPoints(hurdles), gaps: gaps && readPoints(gaps) };
  return new Ground(readPoints(outline), way && readPoints(way), obstacles);
}

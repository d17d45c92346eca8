// The endless ground of a simulation, a stretch at a time.

import { Ground, Profile } from "./ground.js";
import { count } from "./numbers.js";
import { readPoints } from "./series.js";
/** @import { Simulation } from "./simulation.js" */

/** Picks the four corners of each whole hurdle or gap out of an outline. @param {Point[]} outline @param {boolean} pitted */
function obstacleCorners(outline, pitted) {
  const isWall = (/** @type {number} */ at) => outline[at][0] === outline[at + 1][0];
  const begins = (/** @type {number} */ at) => isWall(at) && isWall(at + 2) && outline[at + 1][1] < outline[at][1] === pitted;
  return count(outline.length - 3).filter(begins).flatMap((at) => outline.slice(at, at + 4));
}

export class Surveyor {
  /** @param {Land | null} land @param {number} slope that the land's way was measured on, rad */
  constructor(land, slope) {
    this.way = land && new Profile(readPoints(land.way));
    this.drawnHurdles = land ? readPoints(land.drawnHurdles) : [];
    this.obstacles = land?.obstacles;
    this.slope = slope;
  }

  /** Asks a simulation for its ground between two values of x. @param {Simulation} simulation @param {number} left @param {number} right */
  survey(simulation, left, right) {
    const outline = simulation.ground(left, right);
    const tilt = Math.tan(simulation.slope) - Math.tan(this.slope);
    const tilted = (/** @type {Point} */ [x, y]) => [x, y + tilt * x];
    const way = this.way?.between(left, right).map(tilted);
    /** @type {Record<string, Point[]>} */
    const obstacles = { hurdles: this.drawnHurdles.map(tilted) };
    if (this.obstacles) obstacles[this.obstacles] = obstacleCorners(outline, this.obstacles === "gaps");
    const ground = new Ground(outline, way, obstacles);
    // A camera leans with the slope, so that must not depend on the stretch.
    ground.slope = this.way ? this.way.slope + tilt : Math.tan(simulation.slope);
    return ground;
  }

  /**
   * Finds where to stand a creature that fell at x: the nearest place with no wall within half its length, and no gap under it.
   * @param {Simulation} simulation @param {number} x
   */
  placeToStand(simulation, x) {
    const { size } = simulation;
    const { corners, gaps } = this.survey(simulation, x - 12 * size, x + 12 * size);
    const walls = corners.filter(([along], at) => along === corners[at + 1]?.[0]).map(([along]) => along);
    const inAGap = (/** @type {number} */ place) => gaps.some(([[from], , , [to]]) => from < place && place < to);
    const places = count(33).map((step) => x + (size / 4) * Math.ceil(step / 2) * (step % 2 ? -1 : 1));
    const clear = places.find((place) => !inAGap(place) && walls.every((wall) => Math.abs(wall - place) > size / 2));
    return clear ?? (gaps.length ? 0 : x);
  }
}

// Reads the numbers that series.py has rounded and differenced.

import { count } from "./numbers.js";

/** @param {Series} series */
export function readSeries({ unit, order, steps }) {
  const values = Float64Array.from(steps);
  for (let pass = 0; pass < order; pass++) {
    for (let row = 1; row < values.length; row++) values[row] += values[row - 1];
  }
  return values.map((value) => value * unit);
}

/** @param {Line} line @returns {Point[]} */
export function readPoints({ x, y }) {
  const [along, up] = [x, y].map(readSeries);
  return count(along.length).map((index) => [along[index], up[index]]);
}

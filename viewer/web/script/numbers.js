// Small sums, and plane geometry.

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
/** @type {(length: number) => number[]} */
export const count = (length) => Array.from({ length }, (_, index) => index);
/** @type {(values: number[]) => number} */
export const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
/** @type {(value: number) => number} */
export const scatter = (value) => value - Math.floor(value);
export const DEGREE = Math.PI / 180;

/** Returns the smallest of 1, 2 or 5 times a power of ten that is `least` or more. @param {number} least */
export function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((each) => power * each >= least * (1 - 1e-9)) ?? 10);
}

/**
 * Lists the whole numbers of steps from `origin` that cover the span from `low` to `high`.
 * @param {number} low @param {number} high @param {number} origin @param {number} step
 */
export function stepsOver(low, high, origin, step) {
  const first = Math.floor((low - origin) / step);
  return count(Math.ceil((high - origin) / step) - first + 1).map((index) => first + index);
}

/**
 * Writes a number with a true minus sign, and with no needless digits unless `digits` says how many.
 * @param {number} value @param {number} [digits]
 */
export function numeral(value, digits) {
  const rounded = Number(value.toFixed(digits ?? 9));
  return (digits === undefined ? String(rounded) : rounded.toFixed(digits)).replace("-", "−");
}

/** Returns the smallest box around points, each [x, y] or [x, y, radius]. @param {Point[]} points @returns {Box} */
export function boxAround(points) {
  /** @type {(axis: number, way: number) => number[]} */
  const reach = (axis, way) => points.map((point) => point[axis] + way * (point[2] ?? 0));
  const [left, bottom] = [0, 1].map((axis) => Math.min(...reach(axis, -1)));
  const [right, top] = [0, 1].map((axis) => Math.max(...reach(axis, 1)));
  return { left, right, bottom, top, width: right - left, height: top - bottom };
}

/** Returns the point of the segment from `a` to `b` that is nearest to a given one. @param {Point} point @param {Point} a @param {Point} b */
export function nearestOnSegment([x, y], [ax, ay], [bx, by]) {
  const [u, v] = [bx - ax, by - ay];
  const along = clamp(((x - ax) * u + (y - ay) * v) / (u * u + v * v || 1), 0, 1);
  return [ax + along * u, ay + along * v];
}

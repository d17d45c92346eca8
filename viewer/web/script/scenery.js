// Draws what is around the creatures, in pixels: the ground under its sky, or water, with distance marks.

import { set, svg, writeAll } from "./elements.js";
import { count, numeral, roundStep, scatter, stepsOver } from "./numbers.js";
import { through, under } from "./paths.js";
import { Sky } from "./sky.js";
import { FLAG_SQUARE, FLAG_SQUARES, HURDLE_STRIPES, LONG_TICK, MARK_GAP, PIT_DARKENING, PIT_SHADES, SHORT_TICK, SPECK_RADII } from "./theme.js";
/** @import { Ground } from "./ground.js" */
/** @import { Scene } from "./scene.js" */
/** @typedef {{ left: number, top: number, right: number, bottom: number, step: number, origin: number, steps: number[] }} View */

const HALF_LETTER = 4; // pixels
const FLAG_POLE = 110; // pixels
const LAND = ["pit", ...count(PIT_SHADES - 1).map(() => "gloom"), "soil", "bands", "ticks", "surface", "hurdles", "stripes", "rails"];

/**
 * Outlines an obstacle between two shares of the way from the ground's line to its top or floor.
 * @param {Point[]} corners @param {number} from @param {number} to
 */
function slice([a, b, c, d], from, to) {
  /** @type {(foot: Point, end: Point, share: number) => Point} */
  const on = (foot, end, share) => foot.map((value, axis) => value + share * (end[axis] - value));
  return `${through([on(a, b, from), on(a, b, to), on(d, c, to), on(d, c, from)])}Z`;
}

function chequeredFlag() {
  const squares = count(FLAG_SQUARES[0]).flatMap((column) => count(FLAG_SQUARES[1]).map((row) => svg("rect", {
    x: column * FLAG_SQUARE, y: row * FLAG_SQUARE - FLAG_POLE, width: FLAG_SQUARE, height: FLAG_SQUARE, class: (column + row) % 2 ? "light" : "",
  })));
  return svg("g", { class: "flag" }, squares, svg("path", { class: "pole", d: `M0 0V${-FLAG_POLE}` }));
}

export class Scenery {
  /** @param {Scene} scene @param {boolean} labelled */
  constructor(scene, labelled) {
    this.scene = scene;
    this.labelled = labelled;
    const layers = scene.ground ? LAND : ["grid", "specks", "specks"];
    this.layers = layers.map((name) => svg("path", { class: name }));
    this.marks = svg("g", { class: "marks" });
    this.sky = scene.ground && new Sky(scene, labelled);
    this.flag = scene.finish !== null && chequeredFlag();
    this.element = svg("g", {}, this.sky?.element, this.flag, this.layers, this.marks);
  }

  /** @param {Camera} camera @param {number} time */
  draw(camera, time) {
    const step = roundStep(MARK_GAP / camera.scale);
    const [left, top] = camera.world(0, 0);
    const [right, bottom] = camera.world(camera.width, camera.height);
    const [origin] = this.scene.clips[0].start;
    const view = { left, top, right, bottom, step, origin, steps: stepsOver(left, right, origin, step) };
    const { ground, finish } = this.scene;
    if (this.flag && ground && finish) set(this.flag, { transform: `translate(${camera.place([finish, ground.height(finish)]).join()})` });
    if (ground) this.sky?.draw(camera, ground, time);
    const paths = ground ? this.land(camera, ground, view) : this.water(camera, view, time);
    this.layers.forEach((layer, index) => set(layer, paths[index]));
    if (!this.labelled) return;
    writeAll(this.marks, view.steps.flatMap((index) => {
      const [along, words] = [origin + index * step, `${numeral(index * step)} m`];
      const half = HALF_LETTER * words.length;
      const [x, y] = camera.place([along, ground ? this.clearOfWalls(ground, along, half / camera.scale) : 0]);
      const whole = Math.min(x, camera.width - x) > half; // a cut number reads as another
      return whole ? [{ x, y: ground ? y + 29 : camera.height - 12, words }] : [];
    }));
  }

  /**
   * Returns a height that is under all the ground within `half` of x, and under a course's way.
   * @param {Ground} ground @param {number} x @param {number} half
   */
  clearOfWalls(ground, x, half) {
    return Math.min(ground.way.height(x), ...ground.between(x - half, x + half).map(([, y]) => y));
  }

  /** Returns the attributes of each of the layers in `LAND`. @param {Camera} camera @param {Ground} ground @param {View} view */
  land(camera, ground, { left, right, step, origin, steps }) {
    /** @type {(from: number, to: number) => Point[]} */
    const surface = (from, to) => ground.between(from, to).map(camera.place);
    const bands = steps.filter((index) => index % 2).map((index) => surface(origin + index * step, origin + (index + 1) * step));
    const ticks = stepsOver(left, right, origin, step / 5).map((index) => {
      const x = origin + (index * step) / 5;
      return `${through([camera.place([x, ground.height(x)])])}v${index % 5 || !this.labelled ? SHORT_TICK : LONG_TICK}`;
    });
    const line = surface(left, right);
    const [gaps, hurdles] = [ground.gaps, ground.hurdles].map((all) =>
      all.filter((corners) => corners[3][0] > left && corners[0][0] < right).map((corners) => corners.map(camera.place)));
    const pits = count(PIT_SHADES).map((shade) => gaps.map((corners) => {
      const dark = Math.min((PIT_DARKENING * (corners[2][0] - corners[1][0])) / (corners[1][1] - corners[0][1]), 1);
      return slice(corners, (dark * shade) / PIT_SHADES, 1);
    }).join(""));
    /** @type {(from: number, to: number) => string} */
    const bars = (from, to) => hurdles.map((corners) => slice(corners, from, to)).join("");
    const soil = [under(camera, line), bands.map((band) => under(camera, band)).join(""), ticks.join("")];
    const paths = (/** @type {string[]} */ all) => all.map((d) => ({ d }));
    return [
      ...paths([...pits, ...soil]),
      { d: through(line), transform: "translate(0 1)" },
      ...paths([bars(0, 1), HURDLE_STRIPES.map(([from, to]) => bars(from, to)).join(""), bars(0, 1)]),
    ];
  }

  /** Outlines a still grid, and specks that the current carries. @param {Camera} camera @param {View} view @param {number} time */
  water(camera, { left, right, top, bottom, step, origin, steps }, time) {
    const [drift, depth] = [this.scene.drift(time), this.scene.clips[0].start[1]];
    const rows = stepsOver(bottom, top, depth, step);
    const grid = [
      ...steps.map((index) => `M${camera.place([origin + index * step, 0])[0]} 0v${camera.height}`),
      ...rows.map((index) => `M0 ${camera.place([0, depth + index * step])[1]}h${camera.width}`),
    ];
    const specks = (/** @type {number} */ seed) => stepsOver(left, right, drift, step).flatMap((column) => rows.map((row) => {
      const x = column + scatter(437.5 * seed * Math.sin(column * 12.9 + row * 78.2));
      const y = row + scatter(437.5 * seed * Math.sin(column * 39.3 + row * 11.1));
      return `${through([camera.place([drift + x * step, depth + y * step])])}h0.01`;
    }));
    return [{ d: grid.join("") }, ...SPECK_RADII.map((radius, at) => ({ d: specks(at + 1).join(""), "stroke-width": 2 * radius }))];
  }
}

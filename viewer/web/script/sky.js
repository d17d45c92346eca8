// Draws what is behind a creature on land, in pixels: far hills, and for a flyer clouds and heights.

import { PHONE, makeCamera } from "./camera.js";
import { set, svg, writeAll } from "./elements.js";
import { count, numeral, roundStep, scatter, stepsOver } from "./numbers.js";
import { capsulePath, under } from "./paths.js";
import { CLOUD_COVER, CLOUD_LAYERS, CLOUD_PUFFS, HILL_RANGES, LEAST_CLOUD_CELL, MARK_GAP, TALLEST_VIEW } from "./theme.js";
/** @import { Ground } from "./ground.js" */
/** @import { Scene } from "./scene.js" */

export class Sky {
  /** @param {Scene} scene @param {boolean} labelled */
  constructor(scene, labelled) {
    this.scene = scene;
    this.labelled = labelled;
    this.clouds = scene.inTheAir ? CLOUD_LAYERS.map(([, , opacity]) => svg("path", { class: "clouds", opacity })) : [];
    this.hills = HILL_RANGES.map((_, depth) => svg("path", { class: `hills-${depth}` }));
    this.rungs = svg("path", { class: "rungs" });
    this.heights = svg("g", { class: "heights" });
    this.element = svg("g", {}, this.clouds, this.hills, this.rungs, this.heights);
  }

  /** @param {Camera} camera @param {Ground} ground @param {number} time */
  draw(camera, ground, time) {
    const { clips: [{ size }], inTheAir } = this.scene;
    const level = ground.level(camera.x, size);
    this.clouds.forEach((layer, index) => {
      const [parallax, cell] = CLOUD_LAYERS[index];
      const [x, y] = [camera.x - this.scene.drift(time), camera.y - level].map((far) => (far * parallax) / (cell * size));
      set(layer, { d: this.cloudsIn(makeCamera(camera.width, camera.height, x, y, camera.scale * cell * size)) });
    });
    this.hills.forEach((layer, depth) => set(layer, { d: this.range(camera, camera.place([0, level])[1], depth) }));
    if (inTheAir && this.labelled) this.drawHeights(camera, level);
  }

  /**
   * Outlines hills that drift by, so that speed shows even in a leap. They sink slowly after the ground.
   * @param {Camera} camera @param {number} horizon @param {number} depth
   */
  range(camera, horizon, depth) {
    const [parallax, sinking, height, swing, waves] = HILL_RANGES[depth];
    const tall = Math.min(camera.height, TALLEST_VIEW);
    const foot = horizon - (1 - sinking) * Math.max(horizon - camera.height, 0);
    return under(camera, count(65).map((index) => {
      const x = (index / 64) * camera.width;
      const along = (x - camera.width / 2 + camera.x * camera.scale * parallax) / tall;
      const wave = waves.reduce((sum, [size, frequency, phase]) => sum + size * Math.sin(along * frequency + phase), 0);
      return [x, foot - tall * (height + swing * wave)];
    }));
  }

  /** Outlines a cloud in most cells over the ground. The camera's unit is one cell. @param {Camera} layer */
  cloudsIn(layer) {
    if (layer.scale < LEAST_CLOUD_CELL) return "";
    const [[left, top], [right, bottom]] = [layer.world(0, 0), layer.world(layer.width, layer.height)];
    const rows = stepsOver(bottom - 1, top, 0, 1).filter((row) => row >= 0);
    return stepsOver(left - 1, right, 0, 1).flatMap((column) => rows.flatMap((row) => {
      const [chance, x, y, bulk] = count(4).map((n) => scatter(437.5 * Math.sin((column * 12.9 + row * 78.2 + 1) * (n + 1))));
      /** @type {(u: number, v: number) => Point} */
      const spot = (u, v) => layer.place([u + column + 0.6 * x, v + row + 0.25 + 0.7 * y]);
      const puffs = chance < CLOUD_COVER ? CLOUD_PUFFS.map((puff) => puff.map((part) => part * (0.7 + 0.6 * bulk))) : [];
      return puffs.map(([from, to, up, radius]) => capsulePath([...spot(from, up), ...spot(to, up), radius * layer.scale]));
    })).join("");
  }

  /**
   * Draws a scale of heights over `level` at the left edge. On a phone it stops under the readings.
   * @param {Camera} camera @param {number} level
   */
  drawHeights(camera, level) {
    const fifth = roundStep(MARK_GAP / camera.scale) / 5;
    const rungs = stepsOver(camera.world(0, camera.height)[1], camera.world(0, 0)[1], level, fifth)
      .map((index) => ({ index, y: camera.place([0, level + index * fifth])[1] }))
      .filter(({ index, y }) => index > 0 && y > (camera.width < PHONE ? 60 : 12) && y < camera.height - 8);
    set(this.rungs, { d: rungs.map(({ index, y }) => `M0 ${y}h${index % 5 ? 6 : 14}`).join("") });
    const named = rungs.filter(({ index }) => index % 5 === 0);
    writeAll(this.heights, named.map(({ index, y }) => ({ x: 19, y: y + 4, words: `${numeral(index * fifth)} m` })));
  }
}

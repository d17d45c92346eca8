// Draws what a creature leaves on the ground, in pixels: its shadow, its touches, and what it watches.

import { set, svg } from "./elements.js";
import { boxAround, clamp, count, nearestOnSegment } from "./numbers.js";
import { through } from "./paths.js";
import { SHADOW_DEPTH, SHADOW_HALVED, SHADOW_OPACITY, TOUCH_BOUNDS, TOUCH_FLATNESS, TOUCH_SIZE, TOUCH_TOLERANCE, WATCHED_GAP } from "./theme.js";
/** @import { Clip } from "./clip.js" */
/** @import { Ground } from "./ground.js" */
/** @typedef {{ place: Point, gap: number, wall: boolean }} Meeting */

export class ContactMarks {
  /** @param {Clip} clip */
  constructor(clip) {
    this.clip = clip;
    this.shadow = svg("path", { class: "shadow" });
    this.touches = svg("path", { class: "touches" });
    this.watched = clip.data.watches.map(() => svg("path", { class: "watched" }));
    this.element = svg("g", {}, this.shadow, this.watched, this.touches);
  }

  /**
   * Draws the shadow and the touches, and with `senses` also the stretch that each ground sensor watches.
   * @param {Camera} camera @param {Ground} ground @param {Pose} pose @param {number} time @param {boolean} senses
   */
  draw(camera, ground, pose, time, senses) {
    const { clip } = this;
    const [ends, row] = [clip.ends(pose), clip.row(time)];
    const box = boxAround(ends);
    this.drawShadow(camera, ground, ends, box);
    const outline = ground.between(box.left - 0.1 * clip.size, box.right + 0.1 * clip.size);
    const places = clip.data.links.flatMap((_, link) =>
      (clip.contacts[link][row] ? this.met(outline, ends.filter((end) => end[3] === link)) : []));
    const wide = clamp(TOUCH_SIZE * clip.size * camera.scale, ...TOUCH_BOUNDS);
    const marks = places.map(({ place, wall }) => {
      const [u, v] = wall ? [TOUCH_FLATNESS * wide, wide] : [wide, TOUCH_FLATNESS * wide];
      return `M${camera.place(place).join()}m${-u} 0a${u} ${v} 0 0 0 ${2 * u} 0a${u} ${v} 0 0 0 ${-2 * u} 0`;
    });
    set(this.touches, { d: marks.join("") });
    clip.data.watches.forEach(({ link, ahead: [near, far], on }, index) => {
      const short = Math.min(WATCHED_GAP / camera.scale, (far - near) / 2);
      const line = senses ? ground.between(pose[link].x + near + short, pose[link].x + far - short) : [];
      set(this.watched[index], { d: through(line.map(camera.place)) }).classList.toggle("on", clip.values(on)[row] > 0);
    });
  }

  /** @param {Camera} camera @param {Ground} ground @param {Point[]} ends @param {Box} box */
  drawShadow(camera, ground, ends, { left, width }) {
    const { clip } = this;
    const across = count(17).map((step) => left + (width * step) / 16);
    const edge = across.slice(1).flatMap((x, index) => ground.between(across[index], x));
    const depth = Math.min(SHADOW_DEPTH, camera.height / 36) / camera.scale;
    const rim = edge.map(([x, y]) => [x, y - depth * Math.sqrt(Math.max(1 - ((2 * (x - left)) / width - 1) ** 2, 0))]);
    const gap = Math.min(...ends.map(([x, y, radius]) => y - radius - ground.height(x)));
    const opacity = SHADOW_OPACITY / (1 + Math.max(gap, 0) / (SHADOW_HALVED * clip.size));
    set(this.shadow, { d: through([...edge, ...rim.toReversed()].map(camera.place)), opacity });
  }

  /**
   * Finds where one link meets the outline. An end may meet a top or a wall, and a side a corner.
   * @param {Point[]} outline @param {Point[]} ends
   */
  met(outline, ends) {
    /** @type {(place: Point, on: Point, radius: number) => Meeting} */
    const between = (place, on, radius) => {
      const [u, v] = [on[0] - place[0], on[1] - place[1]];
      return { place, gap: Math.hypot(u, v) - radius, wall: Math.abs(u) > 2 * Math.abs(v) };
    };
    const nearest = (/** @type {Meeting[]} */ all) => all.reduce((best, each) => (each.gap < best.gap ? each : best));
    const found = ends.flatMap((end, index) => [
      nearest(outline.slice(1).map((next, at) => between(nearestOnSegment(end, outline[at], next), end, end[2]))),
      ...(index % 2 ? [nearest(outline.map((corner) => between(corner, nearestOnSegment(corner, ends[index - 1], end), end[2])))] : []),
    ]);
    const least = nearest(found).gap;
    return found.filter(({ gap }) => gap < least + TOUCH_TOLERANCE * this.clip.size);
  }
}

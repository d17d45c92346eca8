// Draws a scene in an element.

import { Operator } from "./camera.js";
import { ContactMarks } from "./contact_marks.js";
import { set, svg, whenResized } from "./elements.js";
import { CreatureFigure } from "./figure.js";
import { count } from "./numbers.js";
import { through } from "./paths.js";
import { Scenery } from "./scenery.js";
import { TARGET_DOT, TARGET_HALO, TARGET_RING, TRAIL_OPACITY, TRAIL_SECONDS, TRAIL_SHADES } from "./theme.js";
/** @import { Clip } from "./clip.js" */
/** @import { Scene } from "./scene.js" */

/** @param {string} stroke */
function trailShades(stroke) {
  return count(TRAIL_SHADES).map((shade) => svg("path", { class: "trail", stroke, opacity: (TRAIL_OPACITY * (shade + 1)) / TRAIL_SHADES }));
}

export class SceneRenderer {
  time = 0;
  senses = false;
  /** @type {Clip | null} The racer to follow, in the place of the leader. */
  chosen = null;
  /** @type {Point[]} From the point that a hand holds, to the hand. */
  tether = [];

  /** Builds a scene's picture. A `small` one has no labels. @param {Element} holder @param {Scene} scene */
  constructor(holder, scene, small = false) {
    this.scene = scene;
    this.trails = !small;
    this.operator = new Operator(scene, small);
    this.scenery = new Scenery(scene, !small);
    this.creatures = scene.clips.map((clip) => ({
      clip,
      figure: new CreatureFigure(clip.data),
      trail: trailShades(clip.data.colour),
      marks: new ContactMarks(clip),
      pointer: svg("path", { fill: clip.data.colour }),
    }));
    this.targetTrail = trailShades("color-mix(in srgb, var(--alert) 50%, transparent)");
    this.target = svg("g", { visibility: "hidden" },
      svg("circle", { r: TARGET_HALO, fill: "var(--alert)", opacity: 0.16 }),
      svg("circle", { r: TARGET_RING, class: "target" }),
      svg("circle", { r: TARGET_DOT, fill: "var(--alert)" }));
    this.world = svg("g", { class: "world" }, this.creatures.map(({ figure }) => figure.element).toReversed());
    this.band = svg("path", { class: "tether" });
    const about = { class: `stage ${scene.inTheAir ? "air" : scene.ground ? "land" : "water"}`, role: "img", "aria-label": scene.data.title };
    this.element = svg("svg", about, this.scenery.element, this.creatures.map(({ marks }) => marks.element),
      this.targetTrail, this.creatures.flatMap(({ trail }) => trail), this.world, this.target, this.band,
      this.creatures.map(({ pointer }) => pointer));
    holder.querySelector(".stage")?.remove();
    holder.append(this.element);
    whenResized(this.element, (width, height) => {
      if (width === this.operator.width && height === this.operator.height) return;
      Object.assign(this.operator, { width, height });
      this.draw(this.time);
    });
  }

  /** Returns the clip that the camera and the panels follow. @param {number} time */
  focus(time) {
    return this.chosen ?? this.scene.ranking(Math.max(time, Math.min(2, this.scene.duration)))[0];
  }

  /** Draws the scene at this time. The camera eases if `eased` says how many seconds have passed, and else it cuts. @param {number} time */
  draw(time, eased = Infinity) {
    this.time = time;
    if (!this.operator.width) return;
    const [focus, { ground }] = [this.focus(time), this.scene];
    const camera = this.operator.film(time, focus, eased);
    const [x, y] = camera.place([0, 0]);
    set(this.world, { transform: `matrix(${camera.scale} 0 0 ${-camera.scale} ${x} ${y})` });
    this.scenery.draw(camera, time);
    const absent = { left: 0, right: 0 };
    for (const { clip, figure, trail, marks, pointer } of this.creatures) {
      const pose = clip.pose(time);
      figure.draw(pose, camera.scale, clip.targetAt(time));
      if (clip === focus && this.world.lastChild !== figure.element) this.world.append(figure.element);
      if (ground) marks.draw(camera, ground, pose, time, this.senses && clip === focus);
      this.drawTrail(camera, clip, clip.middle, time, trail);
      set(pointer, { d: this.pointerTo(camera, camera.place(clip.centre(time))[0], absent) });
    }
    const target = focus.targetAt(time);
    if (focus.target && target) {
      set(this.target, { visibility: "visible", transform: `translate(${camera.place(target).join()})` });
      this.drawTrail(camera, focus, focus.target, time, this.targetTrail);
    }
    set(this.band, { d: through(this.tether.map(camera.place)) });
  }

  /**
   * Draws a path that fades towards its beginning.
   * @param {Camera} camera @param {Clip} clip @param {Float64Array[]} path @param {number} time @param {Element[]} shades
   */
  drawTrail(camera, clip, [xs, ys], time, shades) {
    const first = clip.row(time - (this.scene.ground ? TRAIL_SECONDS : 2 * TRAIL_SECONDS));
    const rows = this.trails ? clip.row(time) - first : 0;
    shades.forEach((shade, index) => {
      const [from, to] = [index, index + 1].map((part) => first + Math.floor((rows * part) / shades.length));
      const points = count(rows && to - from + 1).map((row) => camera.place([xs[from + row], ys[from + row]]));
      set(shade, { d: through(points) });
    });
  }

  /**
   * Draws an arrowhead at the edge, for a racer that is out of view. `absent` counts those on each side.
   * @param {Camera} camera @param {number} x @param {Record<string, number>} absent
   */
  pointerTo({ width }, x, absent) {
    if (!this.scene.isRace || (x > 0 && x < width)) return "";
    const [side, tip, back] = x <= 0 ? ["left", 8, 11] : ["right", width - 8, -11];
    return `M${tip} ${80 + 18 * absent[side]++}l${back} -7v14z`;
  }
}

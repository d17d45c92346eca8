// Lets a mouse or a finger hold a creature, or the target that it follows.

import { DEGREE, clamp, nearestOnSegment } from "./numbers.js";
import { GRASP } from "./theme.js";
/** @import { Clip } from "./clip.js" */
/** @import { LiveMode } from "./live_mode.js" */
/** @import { LiveScene } from "./live_scene.js" */
/** @typedef {{ racer: number, link: number, gap: number }} Touch How far a link's surface is from a point, m. */

const VIEW_MARGIN = 12; // pixels from the edge, beyond which a hand does not go

/** Lists how far each capsule of a clip is from a place. @param {Clip} clip @param {number} racer @param {number} time @param {Point} place @returns {Touch[]} */
function touchesOf(clip, racer, time, place) {
  const ends = clip.ends(clip.pose(time));
  return ends.filter((_, index) => index % 2).map((end, index) => {
    const [x, y] = nearestOnSegment(place, ends[2 * index], end);
    return { racer, link: end[3], gap: Math.hypot(place[0] - x, place[1] - y) - end[2] };
  });
}

export class Grasp {
  /** @type {{ scene: LiveScene, pixel: Point, racer: number | null } | null} With no racer, it holds the target. */
  held = null;

  /** @param {LiveMode} liveMode */
  constructor(liveMode) {
    this.liveMode = liveMode;
    this.player = liveMode.player;
  }

  /** Finds what could be held at a pixel of the view. @param {Point} pixel @returns {Touch | "target" | null} */
  under([u, v]) {
    const { scene, focus, time, renderer: { operator: { camera } } } = this.player;
    if (!camera || !this.liveMode.ready) return null;
    const [target, place] = [focus.targetAt(time), camera.world(u, v)];
    if (target && Math.hypot(target[0] - place[0], target[1] - place[1]) * camera.scale < GRASP) return "target";
    const touches = scene.clips.flatMap((clip, racer) => touchesOf(clip, racer, time, place));
    const nearest = touches.reduce((best, each) => (each.gap < best.gap ? each : best));
    return nearest.gap * camera.scale < GRASP ? nearest : null;
  }

  /** Takes hold of what is at a pixel, and tells whether there was anything. @param {Point} pixel */
  take(pixel) {
    const found = this.under(pixel);
    const scene = found && this.liveMode.begin();
    const { renderer, time } = this.player;
    const { operator } = renderer;
    if (!found || !scene || !operator.camera) return false;
    this.held = { scene, pixel, racer: found === "target" ? null : found.racer };
    scene.altered = true;
    if (found === "target") {
      operator.targetInHand = true;
      return true;
    }
    const clip = (renderer.chosen = scene.live[found.racer]);
    const [place, link] = [operator.camera.world(pixel[0], pixel[1]), clip.pose(time)[found.link]];
    const [dx, dy, cos, sin] = [place[0] - link.x, place[1] - link.y, Math.cos(link.angle * DEGREE), Math.sin(link.angle * DEGREE)];
    clip.simulation.hand = { link: found.link, u: cos * dx + sin * dy, v: cos * dy - sin * dx, x: place[0], y: place[1] };
    const still = scene.ground && !clip.data.flies ? [place[0], scene.ground.way.height(place[0])] : place;
    operator.anchor = { pixel: operator.camera.place(still), place: still };
    return true;
  }

  /** @param {Point} pixel */
  moveTo([u, v]) {
    const { width, height } = this.player.renderer.operator;
    if (this.held) this.held.pixel = [clamp(u, VIEW_MARGIN, width - VIEW_MARGIN), clamp(v, VIEW_MARGIN, height - VIEW_MARGIN)];
  }

  /** Tells the simulation where the hand now is. Call it before each frame, since the camera moves under a still finger. */
  update() {
    const { held, player: { renderer, scene, time } } = this;
    if (!held || !renderer.operator.camera) return;
    if (held.scene !== scene) return this.release();
    const [x, y] = renderer.operator.camera.world(held.pixel[0], held.pixel[1]);
    if (held.racer === null) {
      for (const { simulation } of held.scene.live) simulation.target = { x, y };
      return;
    }
    const clip = held.scene.live[held.racer];
    const { hand } = clip.simulation;
    if (!hand) return this.release(); // it has been stood up
    Object.assign(hand, { x, y });
    renderer.tether = [clip.pose(time)[hand.link].carry(hand.u, hand.v), [x, y]];
  }

  /** Lets go. The creature flies on at the speed that it has. */
  release() {
    const { held, player: { renderer } } = this;
    for (const { simulation } of held?.scene.live ?? []) simulation.hand = null;
    Object.assign(renderer.operator, { anchor: null, targetInHand: false });
    renderer.tether = [];
    this.held = null;
  }
}

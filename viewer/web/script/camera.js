// Aims a camera, so that it keeps a scene's creatures in view.

import { boxAround, clamp } from "./numbers.js";
import { CAMERA_LAG, INTO_A_GAP, MOST_ZOOM_OUT, SPARE_BELOW } from "./theme.js";
/** @import { Clip } from "./clip.js" */
/** @import { Scene } from "./scene.js" */

export const PHONE = 500; // pixels across, below which the camera stays closer

/**
 * Makes a camera. `x` and `y` are what is in the middle, m, and `scale` is in pixels to the metre.
 * @type {(width: number, height: number, x: number, y: number, scale: number) => Camera}
 */
export const makeCamera = (width, height, x, y, scale) => ({
  width, height, x, y, scale,
  place: ([u, v]) => [width / 2 + (u - x) * scale, height / 2 - (v - y) * scale],
  world: (u, v) => [x + (u - width / 2) / scale, y - (v - height / 2) / scale],
});

export class Operator {
  width = 0;
  height = 0;
  zoom = 1;
  /** In shares of the view without zoom. */
  pan = [0, 0];
  /** @type {{ pixel: Point, place: Point } | null} While a creature is held, this place stays at this pixel. */
  anchor = null;
  /** A target that is being dragged must not move the camera, or it would run away. */
  targetInHand = false;
  /** @type {Camera | null} The last that it made. */
  camera = null;
  /** @type {{ offset: number[], scale: number, focus: Clip } | null} */
  #eased = null;
  /** How far the camera still is from its aim, after an anchor or another scene, m. */
  #slack = [0, 0];

  /** A `small` view leaves no room for readings. @param {Scene} scene @param {boolean} small */
  constructor(scene, small) {
    this.scene = scene;
    this.small = small;
  }

  /** Goes on from where the operator of another scene is, with no cut. @param {Operator} other @param {Clip} focus */
  takeOver(other, focus) {
    this.#eased = other.#eased && { ...other.#eased, focus };
    const { camera } = other;
    this.anchor = camera && { pixel: [0, 0], place: camera.world(0, 0) };
  }

  /** Makes the camera for this time. It eases over `eased` seconds, and with Infinity it cuts. @param {number} time @param {Clip} focus @param {number} eased */
  film(time, focus, eased) {
    const share = 1 - Math.exp(-eased / CAMERA_LAG);
    const aimed = this.aim(time, focus, share);
    const { anchor } = this;
    const drifted = anchor && aimed.world(anchor.pixel[0], anchor.pixel[1]);
    this.#slack = this.#slack.map((slack, axis) => (anchor && drifted ? anchor.place[axis] - drifted[axis] : slack * (1 - share)));
    this.camera = makeCamera(this.width, this.height, aimed.x + this.#slack[0], aimed.y + this.#slack[1], aimed.scale);
    return this.camera;
  }

  /** Returns how much of the world the view should show, and how high a live body has been `lifted`, m. @param {Clip} focus @param {Box} body */
  needed(focus, body) {
    const { clips, ground, isLive } = this.scene;
    const most = (/** @type {keyof Framing} */ key) => Math.max(...clips.map(({ framing }) => framing[key]));
    const [width, height] = [most(this.small ? "across" : "roomy") * (this.width < PHONE ? 0.85 : 1), most("tall")];
    const top = isLive && ground && !focus.data.flies ? body.top - ground.level(body.left + body.width / 2, focus.size) : 0;
    const lifted = Math.max(top, 0);
    return { width, lifted, height: clamp(lifted, height, MOST_ZOOM_OUT * Math.max(height, focus.size)) };
  }

  /** @param {number} time @param {Clip} focus @param {number} share of the way that it eases to what it wants */
  aim(time, focus, share) {
    const { width, height, scene: { ground } } = this;
    const [side, above, below] = this.small ? [8, 8, 14] : [Math.min(28, width / 30), 50, 42];
    const room = { width: width - 2 * side, height: Math.max(height - above - below, height / 2) };
    const fit = (/** @type {{ width: number, height: number }} */ box) => Math.min(room.width / box.width, room.height / box.height);
    const body = focus.extent(focus.pose(time));
    const needed = this.needed(focus, boxAround(body));
    // A zoom moves the world under a finger, so in a hold it does no more than keep a lifted body in view.
    const holding = this.anchor && this.#eased;
    const usual = holding ? Math.min(holding.scale, room.height / Math.min(needed.lifted, needed.height)) : fit(needed);
    const target = !this.targetInHand && focus.targetAt(time);
    const withTarget = target ? [...body, [...target, 0.1 * focus.size]] : body;
    const kept = fit(boxAround(withTarget)) > usual / (3 * MOST_ZOOM_OUT) ? withTarget : body;
    const course = focus.course(time);

    // The camera rides with the clip in focus. Only its offset and scale ease, so that it never trails behind.
    const field = this.withNearest(kept, focus, time, (box) => fit(box) > usual / (width < PHONE ? 2 : MOST_ZOOM_OUT));
    let wanted = { offset: [0, 0], scale: usual };
    if (field !== body) {
      const box = boxAround(field);
      const centre = focus.centre(time);
      const offset = [box.left + box.width / 2 - centre[0], box.bottom + box.height / 2 - centre[1]];
      wanted = { offset, scale: Math.min(usual, 0.85 * fit(ground && !focus.data.flies ? { ...box, height: 0 } : box)) };
    }
    const before = this.#eased ?? { ...wanted, focus };
    const offset = before.focus.course(time).map((was, axis) => {
      const now = before.offset[axis] + was - course[axis];
      return now + share * (wanted.offset[axis] - now);
    });
    const box = boxAround(kept);
    const scale = Math.min(before.scale * (wanted.scale / before.scale) ** share, fit(box));
    this.#eased = { offset, scale, focus };

    let [x, y] = [course[0] + offset[0], course[1] + offset[1] + (above - below) / 2 / scale];
    if (ground) {
      const spare = Math.max(room.height - needed.height * scale, 0);
      const depth = Math.min(below + SPARE_BELOW * spare + 0.3 * width * Math.abs(ground.slope), height / 2);
      const standing = ground.level(x, focus.size) + (height / 2 - depth) / scale;
      y = focus.data.flies ? Math.max(y, standing) : standing;
    }
    x = clamp(x, box.right - room.width / 2 / scale, box.left + room.width / 2 / scale);
    const lowest = Math.max(box.bottom, ground?.gaps.length ? ground.level(x, focus.size) - INTO_A_GAP * focus.size : -Infinity);
    y = clamp(y, box.top - (height / 2 - above) / scale, lowest + (height / 2 - below + 6) / scale);
    [x, y] = [x, y].map((value, axis) => course[axis] + (value - course[axis]) / this.zoom);
    const [right, up] = this.pan;
    return makeCamera(width, height, x + (right * width) / scale, y + (up * height) / scale, scale * this.zoom);
  }

  /**
   * Gathers the points, and around them as many other racers, nearest first, as `fits` allows.
   * @param {Point[]} points @param {Clip} focus @param {number} time @param {(box: Box) => boolean} fits
   */
  withNearest(points, focus, time, fits) {
    const others = this.scene.clips.filter((clip) => clip !== focus).map((clip) => [...clip.centre(time), clip.size / 2]);
    const gap = (/** @type {Point} */ [x]) => Math.abs(x - focus.centre(time)[0]);
    let gathered = points;
    for (const other of others.toSorted((a, b) => gap(a) - gap(b))) {
      if (!fits(boxAround([...gathered, other]))) break;
      gathered = gathered.concat([other]);
    }
    return gathered;
  }
}

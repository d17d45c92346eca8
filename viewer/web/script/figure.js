// Draws a creature, in metres with y up, inside the scene's world.

import { set, svg } from "./elements.js";
import { clamp } from "./numbers.js";
import { capsulePath } from "./paths.js";
import { GLINT, GLINT_AT, OUTLINE_BOUNDS, OUTLINE_SHARE, PISTON_BARREL, PISTON_BRACKET, PISTON_PIN, PISTON_ROD, PUPIL, PUPIL_SHIFT } from "./theme.js";

const PICTURE_SIDE = 100; // of the square in which each is stored

/** Stores the pictures that creatures wear in the page, once each. @param {string[]} urls */
export function storePictures(urls) {
  const square = { width: PICTURE_SIDE, height: PICTURE_SIDE, preserveAspectRatio: "none" };
  const images = urls.map((href, number) => svg("image", { id: `picture-${number}`, href, ...square }));
  document.body.append(svg("svg", { id: "pictures", "aria-hidden": true }, svg("defs", {}, images)));
}

/** Shows a stored picture with its top left, top right and bottom left at these corners. @param {Picture} picture */
function placed({ number, corners: [origin, ...others] }) {
  const sides = others.flatMap((corner) => corner.map((value, axis) => (value - origin[axis]) / PICTURE_SIDE));
  return svg("use", { href: `#picture-${number}`, transform: `matrix(${[...sides, ...origin].join()})` });
}

export class CreatureFigure {
  /** @param {ClipData} clip */
  constructor(clip) {
    this.clip = clip;
    this.thinnest = Math.min(...clip.capsules.map((capsules) => capsules[0][4]));
    this.pistons = clip.pistons.map(({ width }) => {
      const part = (/** @type {string} */ fill) => svg("path", { "data-role": "pin", fill: `var(--${fill})`, stroke: clip.outline });
      const brackets = svg("path", { stroke: clip.outline, "stroke-width": PISTON_BRACKET * width });
      return [brackets, part("well"), part("steel"), part("paper")];
    });
    this.pieces = clip.pieces.map(({ role, link, capsules, fill, edge, picture }) => {
      if (picture) return svg("g", { "data-role": role, "data-link": clip.links[link] }, placed(picture));
      const d = role === "panel" ? `M${capsules.map(([x, y]) => [x, y]).join("L")}Z` : capsules.map(capsulePath).join("");
      return svg("path", { "data-role": role, "data-link": clip.links[link], d, fill, stroke: edge ?? "none" });
    });
    this.eyes = clip.eyes.map(({ radius }) => {
      const glint = svg("circle", { cx: GLINT_AT[0] * radius, cy: GLINT_AT[1] * radius, r: GLINT * radius, fill: "var(--paper)" });
      const pupil = svg("g", {}, svg("circle", { r: PUPIL * radius, fill: "var(--ink)" }), glint);
      const white = svg("circle", { "data-role": "eye", r: radius, fill: "var(--paper)", stroke: "var(--ink)" });
      return { eye: svg("g", {}, white, pupil), pupil };
    });
    this.element = svg("g", { class: "figure", "data-name": clip.name }, this.pistons.flat(), this.pieces, this.eyes.map(({ eye }) => eye));
  }

  /**
   * Draws a pose, at `scale` pixels to the metre. The eyes follow the `target`, if there is one.
   * @param {Pose} pose @param {number} scale @param {Point | undefined} target
   */
  draw(pose, scale, target) {
    const { pieces, pistons, eyes } = this.clip;
    this.element.style.setProperty("--edge", `${clamp(OUTLINE_SHARE * this.thinnest * scale, ...OUTLINE_BOUNDS).toFixed(1)}px`);
    pieces.forEach(({ link }, index) => {
      const { x, y, angle } = pose[link];
      set(this.pieces[index], { transform: `translate(${x} ${y}) rotate(${angle % 360})` });
    });
    pistons.forEach((piston, index) => this.drawPiston(piston, this.pistons[index], pose));
    eyes.forEach(({ link, at: [u, v], gaze, radius }, index) => {
      const [x, y] = pose[link].carry(u, v);
      const [toX, toY] = target ?? pose[link].carry(u + gaze[0], v + gaze[1]);
      const shift = (PUPIL_SHIFT * radius) / (Math.hypot(toX - x, toY - y) || 1);
      set(this.eyes[index].eye, { transform: `translate(${x} ${y})` });
      set(this.eyes[index].pupil, { transform: `translate(${shift * (toX - x)} ${shift * (toY - y)})` });
    });
  }

  /** @param {Piston} piston @param {Element[]} parts @param {Pose} pose */
  drawPiston({ links, ends, width, barrel }, [brackets, rod, sleeve, pins], pose) {
    const [a, b] = links.map((link, side) => pose[link].carry(ends[side][0], ends[side][1]));
    const share = Math.min(barrel / Math.hypot(b[0] - a[0], b[1] - a[1]), 1);
    const mouth = a.map((value, axis) => value + share * (b[axis] - value));
    set(brackets, { d: links.map((link, side) => `M${pose[link].x} ${pose[link].y}L${[a, b][side].join()}`).join("") });
    set(rod, { d: capsulePath([...a, ...b, PISTON_ROD * width]) });
    set(sleeve, { d: capsulePath([...a, ...mouth, PISTON_BARREL * width]) });
    set(pins, { d: [a, b].map((end) => capsulePath([...end, ...end, PISTON_PIN * width])).join("") });
  }
}

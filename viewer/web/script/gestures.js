// Answers the mouse and fingers in the view.

import { byId } from "./elements.js";
import { clamp } from "./numbers.js";
/** @import { Grasp } from "./grasp.js" */
/** @import { Player } from "./player.js" */

const TAP = 8; // pixels that a finger may stray
const DRAG_SECONDS = 3; // for a drag across the whole view

/**
 * Makes a press on a creature hold it, a tap elsewhere pause, and a pinch zoom.
 * A drag elsewhere pans a zoomed view; otherwise it scrubs a recording, or scrolls the page.
 * @param {Player} player @param {Grasp} grasp
 */
export function bindGestures(player, grasp) {
  const view = byId("view");
  /** @type {Map<number, Point>} Where each pointer that is down is, in the view's pixels. */
  const fingers = new Map();
  let began = { pixel: /** @type {Point} */ ([0, 0]), time: 0, zoom: 1, pinch: 0, moved: false };

  /** @param {PointerEvent} event */
  function pixelOf({ clientX, clientY }) {
    const { left, top } = view.getBoundingClientRect();
    return [clientX - left, clientY - top];
  }

  function spread() {
    const [a, b] = fingers.values();
    return b ? Math.hypot(a[0] - b[0], a[1] - b[1]) : 0;
  }

  view.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    const pixel = pixelOf(event);
    view.setPointerCapture(event.pointerId);
    fingers.set(event.pointerId, pixel);
    grasp.release();
    const moved = fingers.size > 1 || grasp.take(pixel);
    began = { pixel, time: player.time, zoom: player.zoom, pinch: spread(), moved };
  });
  // A finger that holds a creature must not scroll the page as well.
  view.addEventListener("touchstart", (event) => grasp.held && event.cancelable && event.preventDefault(), { passive: false });
  view.addEventListener("pointermove", (event) => {
    const [pixel, before] = [pixelOf(event), fingers.get(event.pointerId)];
    view.classList.toggle("in-reach", Boolean(grasp.held ?? grasp.under(pixel)));
    if (!before) return;
    fingers.set(event.pointerId, pixel);
    const [across, down] = [pixel[0] - began.pixel[0], pixel[1] - began.pixel[1]];
    if (grasp.held) {
      grasp.moveTo(pixel);
    } else if (began.pinch) {
      if (fingers.size > 1) player.setZoom((began.zoom * spread()) / began.pinch);
    } else if (player.isZoomedIn) {
      began.moved ||= Math.hypot(across, down) > TAP;
      player.panBy(pixel[0] - before[0], pixel[1] - before[1]);
    } else if ((began.moved ||= Math.abs(across) > TAP) && !player.live) {
      player.scrubbing = true;
      player.seek(began.time + (DRAG_SECONDS * across) / view.clientWidth);
    }
  });
  view.addEventListener("pointerup", (event) => {
    grasp.release();
    if (fingers.delete(event.pointerId) && !began.moved) player.play(!player.playing);
  });
  view.addEventListener("pointercancel", (event) => {
    grasp.release();
    fingers.delete(event.pointerId);
  });
  view.addEventListener("wheel", (event) => {
    if (!event.ctrlKey) return; // a trackpad's pinch comes with Ctrl too
    event.preventDefault();
    player.setZoom(player.zoom * Math.exp(-clamp(event.deltaY, -25, 25) / 100));
  }, { passive: false });
}

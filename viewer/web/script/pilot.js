// Turns keys, a gamepad and the buttons under the thumbs into commands, by the rules in viewer/play/rules.py.

import { byId, set } from "./elements.js";
import { clamp } from "./numbers.js";

/** @type {Record<string, string>} By where a key is, so that W, A and D are together in any layout. */
const DRIVING_KEYS = {
  ArrowLeft: "left", KeyA: "left", ArrowRight: "right", KeyD: "right",
  ShiftLeft: "run", ShiftRight: "run", Space: "jump", ArrowUp: "jump", KeyW: "jump",
};
const PAD = { run: 2, trigger: 7, left: 14, right: 15 }; // buttons of a standard gamepad
const PAD_TAPS = /** @type {const} */ ([["jump", 0], ["ground", 3], ["restart", 8], ["pause", 9]]);

/** Returns the speed to ask for. `lean` is from −1 to 1, and `hurry` from 0 to 1. @param {Speeds} speeds @param {number} lean @param {number} hurry */
export function askedSpeed({ back, walk, run }, lean, hurry) {
  const pace = walk + hurry * (run - walk);
  return lean * (lean > 0 ? pace : Math.min(pace, -back));
}

/** Rescales a stick's or a trigger's travel, so that it is 0 near its rest. @param {number} travel @param {number} deadZone */
export function pastDeadZone(travel, deadZone) {
  return Math.sign(travel) * clamp((Math.abs(travel) - deadZone) / (1 - deadZone), 0, 1);
}

/** Lists the gamepads. A frame that the site has not allowed them has none. */
function gamepads() {
  try {
    return navigator.getGamepads().filter((pad) => pad !== null);
  } catch {
    return [];
  }
}

export class Pilot {
  /** @type {Map<string | number, string>} What each key or pointer that is down asks for. */
  #pressed = new Map();
  /** @type {Set<string>} What has been pressed since the last reading. */
  #taps = new Set();
  /** @type {string[]} The gamepads' buttons that were down at the last reading. */
  #padDown = [];
  #alwaysRuns = false;

  /** @param {Rules} rules */
  constructor({ deadZone }) {
    this.deadZone = deadZone;
    addEventListener("keyup", ({ code }) => this.#pressed.delete(code));
    addEventListener("blur", () => this.#pressed.clear());
    for (const end of /** @type {const} */ (["pointerup", "pointercancel"])) {
      addEventListener(end, ({ pointerId }) => this.#pressed.delete(pointerId));
    }
    for (const control of ["left", "right", "jump"]) {
      byId(`pad-${control}`).addEventListener("pointerdown", ({ pointerId }) => this.#press(pointerId, control));
    }
    // A thumb cannot hold one button and tap another, so this one stays down.
    byId("pad-run").addEventListener("pointerdown", () => {
      set(byId("pad-run"), { "aria-pressed": (this.#alwaysRuns = !this.#alwaysRuns) });
    });
    byId("pad").addEventListener("contextmenu", (event) => event.preventDefault()); // a long press
  }

  /** Notes a key, and tells whether it is one that drives. @param {KeyboardEvent} event */
  hears({ code, repeat }) {
    const control = DRIVING_KEYS[code];
    if (control && !repeat) this.#press(code, control);
    return Boolean(control);
  }

  /** @param {string | number} source @param {string} control */
  #press(source, control) {
    this.#pressed.set(source, control);
    this.#taps.add(control);
  }

  /** Reads all the controls. `taps` names each press once. */
  read() {
    const down = new Set(this.#pressed.values());
    let lean = Number(down.has("right")) - Number(down.has("left"));
    let hurry = Number(down.has("run") || this.#alwaysRuns);
    const padDown = [];
    for (const { axes, buttons } of gamepads()) {
      const value = (/** @type {number} */ button) => buttons[button]?.value ?? 0;
      lean += pastDeadZone(axes[0] ?? 0, this.deadZone) + value(PAD.right) - value(PAD.left);
      hurry += pastDeadZone(value(PAD.trigger), this.deadZone) + value(PAD.run);
      padDown.push(...PAD_TAPS.filter(([, button]) => value(button)).map(([name]) => name));
    }
    const taps = [...this.#taps, ...padDown.filter((name) => !this.#padDown.includes(name))];
    this.#taps.clear();
    this.#padDown = padDown;
    return { lean: clamp(lean, -1, 1), hurry: clamp(hurry, 0, 1), taps };
  }
}

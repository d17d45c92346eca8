// Answers the keyboard.

import { byId } from "./elements.js";
import { ZOOM_STEP } from "./player.js";
/** @import { Game } from "./game.js" */

/** Names a pressed key. In a layout with no Latin letters, a key stands for the one that a US keyboard has there. @param {KeyboardEvent} event */
function keyName({ key = "", code = "" }) {
  if (!/[^ -~]/.test(key)) return key.toLowerCase();
  return { BracketLeft: "[", BracketRight: "]" }[code] ?? code.replace(/^(Key|Digit)/, "").toLowerCase();
}

/** @template T @param {T[]} list @param {T} present @param {number} way */
function neighbour(list, present, way) {
  return list[(list.indexOf(present) + way + list.length) % list.length];
}

/** Makes the keys work whatever has the focus, but for the arrows on a slider of the world. Enter presses a button. @param {Game} game */
export function bindKeys(game) {
  const { player, liveMode, pilot } = game;
  /** @type {Record<string, (event: KeyboardEvent) => unknown>} */
  const keys = {
    " ": () => player.play(!player.playing),
    p: () => player.play(!player.playing),
    arrowleft: (event) => player.step(-1, event.shiftKey),
    arrowright: (event) => player.step(1, event.shiftKey),
    arrowup: () => player.hurry(1),
    arrowdown: () => game.speeds || player.hurry(-1),
    "+": () => player.setZoom(player.zoom * ZOOM_STEP),
    "=": () => player.setZoom(player.zoom * ZOOM_STEP),
    "-": () => player.setZoom(player.zoom / ZOOM_STEP),
    0: () => player.setZoom(1),
    r: () => game.restart(),
    u: () => liveMode.standUp(),
    g: () => game.nextGround(),
    b: () => player.toggle("brain"),
    f: () => player.toggle("footfalls"),
    t: () => player.toggle("trail"),
    n: () => player.follow(neighbour(player.scene.clips, player.focus, 1)),
    "[": () => player.open(neighbour(player.scenes, player.recorded, -1)),
    "]": () => player.open(neighbour(player.scenes, player.recorded, 1)),
    "?": () => byId("keys").toggleAttribute("open"),
  };
  game.playgrounds.forEach((_, index) => (keys[index + 1] = () => liveMode.enter(index)));
  addEventListener("keydown", (event) => {
    const key = keyName(event);
    const shortcut = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
    const isArrow = key.startsWith("arrow");
    const scrolls = isArrow || (key === " " && event.target === document.body);
    const scrolledAway = byId("view").getBoundingClientRect().bottom < 0;
    const slides = isArrow && document.activeElement?.matches("#world input");
    if (shortcut || slides || (scrolls && scrolledAway)) return;
    const drives = game.speeds && pilot.hears(event);
    if (drives || keys[key]) event.preventDefault();
    if (!drives) keys[key]?.(event);
  });
  addEventListener("keyup", (event) => event.key === " " && event.preventDefault()); // where Firefox presses a button
}

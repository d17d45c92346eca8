// Draws the controller at work: a network lighting up, a clock turning, or waves under a moving cursor.

import { clockFace, gauges } from "./dial.js";
import { colourKey, html, set, svg, whenResized } from "./elements.js";
import { clamp, count } from "./numbers.js";
import { fillPanel, strips } from "./panels.js";
import { FOOTFALL_SECONDS, PLOTTED_STRIDES } from "./theme.js";
/** @import { Clip } from "./clip.js" */
/** @import { Trace } from "./panels.js" */

const LEAST_LINE = 17; // pixels for a row of sensors. The panel grows so that each keeps its label.
const MOTOR_LINE = 26;
const LIVE_POINTS = 120; // in a wave that is drawn anew for each frame

/** @param {Element} element @param {Clip} clip @param {number} duration */
export function showBrain(element, clip, duration) {
  const { kind, rhythm, network } = clip.data.brain;
  /** @type {Part[]} */
  const parts = rhythm ? [clockFace(clip, rhythm), gauges(clip, rhythm.gauges)] : [];
  if (rhythm?.ground.gauges.length) parts.push(gauges(clip, rhythm.ground.gauges, rhythm.ground.title));
  parts.push(network ? networkDiagram(clip, network) : commandPlots(clip, duration));
  const key = network ? [colourKey(["excites", "strong"], ["inhibits", "warm"])] : [];
  fillPanel(element, "Brain", kind, ...parts.map((part) => part.element), ...key);
  return (/** @type {number} */ time) => parts.forEach((part) => part.update(time));
}

/** Draws a plot for each motor, or for each pair of a rhythm's, with the far one behind. @param {Clip} clip @param {number} duration */
function commandPlots(clip, duration) {
  const { rhythm, commands, actuators: names } = clip.data.brain;
  const seconds = rhythm ? Math.min(PLOTTED_STRIDES / Math.max(rhythm.clock.hertz, 1e-9), FOOTFALL_SECONDS) : FOOTFALL_SECONDS;
  const every = duration < Infinity ? 1 : Math.ceil((seconds * clip.rate) / LIVE_POINTS);
  /** @type {(motor: number) => Trace} */
  const wave = (motor) => (from, to) => {
    const values = clip.values(commands[motor]);
    const first = from + every - ((clip.first + from) % every); // the same ticks in each frame, or it would shimmer
    const points = count(Math.floor((to - first) / every) + 1).map((index) => first + index * every)
      .map((row) => `${clip.timeOf(row).toFixed(4)} ${(-0.84 * clamp(values[row], -1, 1)).toFixed(2)}`);
    return `M0 0M${points.join("L") || "0 0"}`;
  };
  const groups = rhythm?.plots ?? names.map((name, motor) => ({ name, actuators: [motor] }));
  const diagram = strips(clip, groups.map(({ name, actuators }) => (
    { name, traces: actuators.map((motor, at) => [at < actuators.length - 1 ? "behind" : "wave", wave(motor)]) })), duration, seconds);
  diagram.element.style.setProperty("--plot", `${clamp((rhythm ? 280 : 360) / groups.length, 22, 72)}px`);
  return diagram;
}

/**
 * Sets a text element's words. If they are wider than `room`, they get smaller, and then lose their start.
 * @param {SVGTextElement} element @param {string} words @param {number} room
 */
function fitText(element, words, room) {
  const letters = Array.from(words);
  element.textContent = words;
  const share = room / element.getComputedTextLength();
  if (share < 1) element.style.fontSize = `${Math.max(0.97 * share, 0.8)}em`;
  for (let cut = 1; cut < letters.length && element.getComputedTextLength() > room; cut++) {
    element.textContent = `…${letters.slice(cut + 1).join("")}`;
  }
  element.append(svg("title", {}, words));
}

/** @param {Clip} clip @param {Network} network */
function networkDiagram(clip, network) {
  const [{ rows, hidden }, { actuators }] = [network, clip.data.brain];
  const least = 26 + Math.max(LEAST_LINE * Math.max(rows.length, hidden), MOTOR_LINE * actuators.length, 150);
  const picture = svg("svg", { role: "img", "aria-label": "Sensors, hidden nodes and actuators" });
  const element = html("div", { class: "diagram", style: `min-height: ${least}px` }, picture);
  /** @type {((row: number) => void) | undefined} */
  let light;
  let now = 0;
  whenResized(element, (width, height) => {
    light = drawNetwork(picture, clip, network, width, height);
    light(clip.row(now));
  });
  /** @param {number} time */
  function update(time) {
    now = time;
    light?.(clip.row(time));
  }
  return { element, update };
}

/**
 * Draws a network, and returns `light(row)`, which shows its state at that row of the clip.
 * @param {Element} picture @param {Clip} clip @param {Network} network @param {number} width @param {number} height
 */
function drawNetwork(picture, clip, network, width, height) {
  const [{ rows, hidden, wires, states }, { actuators, commands }] = [network, clip.data.brain];
  const column = (/** @type {number} */ size) => {
    const line = Math.min((height - 26) / size, 58);
    return count(size).map((index) => 24 + (height - 26) / 2 + line * (index - (size - 1) / 2));
  };
  const [rowYs, hiddenYs, motorYs] = [rows.length, hidden, actuators.length].map(column);
  const titles = rows.map(({ part, reading }) => `${part} ${reading}`.trim());
  const labels = titles.map((words, index) => svg("text", { y: rowYs[index], "text-anchor": "end" }, words));
  const names = actuators.map((name, index) => svg("text", { y: motorYs[index] - 5, class: "on" }, name));
  picture.replaceChildren(...labels, ...names);
  const widest = (/** @type {SVGTextElement[]} */ texts) => Math.max(40, ...texts.map((text) => text.getComputedTextLength()));
  const [labelRoom, nameRoom] = [Math.min(widest(labels), 0.42 * width), Math.min(widest(names), 0.27 * width)];
  const beside = Math.max(1, ...rows.map(({ sensors }) => sensors.length));
  const pitch = 13 * Math.min(4 / beside, 1);
  const [left, right] = [labelRoom + 14 + pitch * (beside - 1), width - nameRoom - 14];
  labels.forEach((label, index) => fitText(set(label, { x: labelRoom }), titles[index], labelRoom));
  names.forEach((name, index) => fitText(set(name, { x: right + 14 }), actuators[index], nameRoom));

  /** @type {Point[]} */
  const sources = [];
  rows.forEach(({ sensors }, index) => sensors.forEach((sensor, place) => {
    sources[sensor] = [left - pitch * (sensors.length - 1 - place), rowYs[index], beside > 1 ? 0.36 * pitch : 6];
  }));
  const middles = hiddenYs.map((y) => [(left + right) / 2, y, 6]);
  sources.push(...middles);
  const sinks = [...middles, ...motorYs.map((y) => [right, y])];
  const bundles = sources.map(() => svg("g"));
  for (const [source, sink, excites, strong] of wires) {
    const [[ax, ay], [bx, by]] = [[Math.max(sources[source][0], left), sources[source][1]], sinks[sink]];
    const bow = Math.sign(by - ay) * Math.min(6 + 0.12 * Math.abs(by - ay), 34); // between hidden nodes
    const [out, into] = ax === bx ? [bow, bow] : [0.4 * (bx - ax), 0.4 * (ax - bx)];
    const d = `M${ax} ${ay}C${ax + out} ${ay} ${bx + into} ${by} ${bx} ${by}`;
    bundles[source].append(svg("path", { d, class: `${excites ? "excites" : ""} ${strong ? "strong" : ""}` }));
  }
  const nodes = sources.map(([cx, cy, r]) => svg("circle", { class: "node", cx, cy, r }));
  const [middle, half] = [right + 14 + nameRoom / 2, nameRoom / 2 - 2];
  const sockets = motorYs.flatMap((cy) => [
    svg("circle", { class: "node", cx: right, cy, r: 7 }),
    svg("path", { class: "gauge", d: `M${middle - half} ${cy + 7}h${2 * half}` }),
  ]);
  const motors = motorYs.map((cy) => [svg("circle", { cx: right, cy, r: 7 }), svg("path", { class: "gauge" })]);
  const y = Math.min(...rowYs, ...hiddenYs, ...motorYs) - 26;
  /** @type {[words: string, x: number, anchor: string][]} */
  const captions = [["sensors", left + 6, "end"], ["actuators", right - 7, "start"]];
  if (hidden && right - left > 70) captions.push(["hidden", (left + right) / 2, "middle"]);
  picture.prepend(svg("g", { class: "wires" }, bundles), ...nodes, ...sockets, ...motors.flat(),
    ...captions.map(([words, x, anchor]) => svg("text", { x, y, "text-anchor": anchor }, words)));

  return (/** @type {number} */ row) => {
    const on = states.map((state) => clip.values(state)[row] > 0);
    on.forEach((lit, source) => [nodes, bundles].forEach((parts) => parts[source].classList.toggle("on", lit)));
    rows.forEach(({ sensors }, index) => labels[index].classList.toggle("on", sensors.some((sensor) => on[sensor])));
    motors.forEach(([disc, gauge], motor) => {
      const command = clamp(clip.values(commands[motor])[row], -1, 1);
      const colour = command < 0 ? "var(--warm)" : "var(--strong)";
      set(disc, { fill: colour, opacity: Math.abs(command) });
      set(gauge, { d: `M${middle} ${motorYs[motor] + 7}h${command * half}` }).style.stroke = colour;
    });
  };
}

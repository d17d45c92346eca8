// Draws the rhythm controller at work: its clock, and what it senses.

import { html, set, svg, write } from "./elements.js";
import { clamp, count, numeral } from "./numbers.js";
import { through } from "./paths.js";
import { RINGS_DEPTH, RING_STEP, RING_WIDTH } from "./theme.js";
/** @import { Clip } from "./clip.js" */

/**
 * Returns a point on the dial, whose radius is 50. A place is a share of a turn, clockwise from the top.
 * @param {number} place @param {number} radius
 */
function onDial(place, radius) {
  return [radius * Math.sin(2 * Math.PI * place), -radius * Math.cos(2 * Math.PI * place)];
}

/** Draws the dial, and beside it a row for each of its rings. @param {Clip} clip @param {Rhythm} rhythm */
export function clockFace(clip, { clock, note }) {
  const { hertz, rings } = clock;
  const places = clip.values(clock.hand);
  const step = 50 * Math.min(RINGS_DEPTH / rings.length, RING_STEP);
  const marks = rings.flatMap(({ colour, phase, stance }, index) => {
    const [radius, width] = [50 - step * (index + 0.5), RING_WIDTH * step];
    const arc = (/** @type {number[]} */ [start, end]) => through(count(49).map((at) => onDial(start + ((end - start) * at) / 48, radius)));
    const [cx, cy] = onDial(phase, radius);
    return [
      svg("circle", { class: "track", r: radius }),
      svg("path", { class: "stance", d: stance.map(arc).join(""), stroke: colour, "stroke-width": width }),
      svg("circle", { class: "mark", cx, cy, r: 0.6 * width, stroke: colour }),
    ];
  });
  const hand = svg("path", { class: "hand", d: "M0 0V-50" });
  const dial = svg("svg", { viewBox: "-52 -52 104 104", role: "img", "aria-label": "The clock, with a ring for each limb" }, marks, hand);
  const lamps = rings.map(({ down }) => html("span", down ? { class: "lamp" } : {}));
  const downs = rings.map(({ down }) => down && clip.values(down));
  const titles = [`clock, ${numeral(hertz, 1)} Hz`, "phase", downs.some(Boolean) ? "foot" : ""];
  const rows = rings.flatMap(({ name, colour, phase }, index) => [
    html("span", { class: "limb", title: name, style: `--swatch: ${colour}` }, name),
    html("span", {}, numeral(Number(phase.toFixed(2)) % 1, 2)),
    lamps[index],
  ]);
  const key = html("div", { class: "rings" }, titles.map((words) => html("span", { class: "note" }, words)), rows);
  /** @param {number} time */
  function update(time) {
    set(hand, { transform: `rotate(${360 * places[clip.row(time)]})` });
    downs.forEach((down, index) => down && lamps[index].classList.toggle("on", down[clip.row(time)] > 0));
  }
  return { element: html("div", {}, html("div", { class: "clock" }, dial, key), note && html("p", { class: "note over" }, note)), update };
}

/**
 * Shows gauges side by side, each with a bar that grows from its middle, under an optional title.
 * @param {Clip} clip @param {Gauge[]} shown
 */
export function gauges(clip, shown, title = "") {
  const cells = shown.map((gauge) => ({
    ...gauge, readings: clip.values(gauge.readings), value: html("span", { class: "value" }), bar: html("span"),
  }));
  const row = html("div", { class: "senses" }, cells.map(({ name, value, bar }) =>
    html("div", {}, html("span", { class: "note" }, name), value, html("div", { class: "well" }, bar))));
  /** @param {number} time */
  function update(time) {
    for (const { readings, unit, digits, reach, value, bar } of cells) {
      const reading = readings[clip.row(time)];
      write(value, `${numeral(reading, digits)}${unit}`);
      bar.style.transform = `scaleX(${clamp(reading / reach, -1, 1)})`;
      bar.style.background = reading < 0 ? "var(--warm)" : "var(--strong)";
    }
  }
  return { element: html("div", {}, title && html("div", { class: "note over" }, title), row), update };
}

// Draws the footfall diagram and the leaderboard. A panel fills its element, and returns `update(time)`.

import { html, set, svg, write } from "./elements.js";
import { clamp, count, numeral } from "./numbers.js";
import { FOOTFALL_SECONDS } from "./theme.js";
/** @import { Clip } from "./clip.js" */
/** @import { SceneRenderer } from "./renderer.js" */
/** @typedef {(from: number, to: number) => string} Trace Writes a path over these rows of a clip. */

/** @param {Element} element @param {string} title @param {string} note @param {Element[]} content */
export function fillPanel(element, title, note, ...content) {
  const heading = html("header", {}, html("h3", {}, title), html("span", { class: "note" }, note));
  element.replaceChildren(heading, ...content);
}

/**
 * Draws named paths over time, from −1 to 1 in height, that scroll under a cursor. With no end, they are drawn as they come.
 * @param {Clip} clip @param {{ name: string, traces: [kind: string, trace: Trace][] }[]} plots @param {number} duration @param {number} seconds
 */
export function strips(clip, plots, duration, seconds = FOOTFALL_SECONDS) {
  const span = Math.min(seconds, duration);
  const rows = plots.map(({ name, traces }) => {
    const cursor = svg("path", { class: "cursor" });
    const paths = traces.map(([kind]) => svg("path", { class: kind }));
    const plot = svg("svg", { preserveAspectRatio: "none", "aria-hidden": true }, paths, cursor);
    /** @type {(from: number, to: number) => void} */
    const draw = (from, to) => traces.forEach(([, trace], at) => set(paths[at], { d: trace(from, to) }));
    if (duration < Infinity) draw(0, clip.rows - 1);
    return { label: html("span", { title: name }, name), plot, cursor, draw };
  });
  /** @param {number} time */
  function update(time) {
    const left = duration < Infinity ? clamp(time - span / 2, 0, duration - span) : time - 0.98 * span;
    for (const { plot, cursor, draw } of rows) {
      if (duration === Infinity) draw(clip.row(left), clip.row(time));
      set(plot, { viewBox: `${left} -1 ${span} 2` });
      set(cursor, { d: `M${time} -1v2` });
    }
  }
  return { element: html("div", { class: "strips" }, rows.flatMap(({ label, plot }) => [label, plot])), rows, update };
}

/** Draws a bar while each link is on the ground. @param {Element} element @param {Clip} clip @param {number} duration */
export function showFootfalls(element, clip, duration) {
  const { feet, links, inTheAir } = clip.data;
  /** @type {(link: number) => Trace} */
  const bars = (link) => (from, to) => {
    const down = (/** @type {number} */ row) => row >= from && row <= to && clip.contacts[link][row] > 0;
    const changes = count(to + 2 - from).map((row) => from + row).filter((row) => down(row) !== down(row - 1));
    return changes.map((row, index) => (index % 2 ? `H${clip.timeOf(row)}v-2z` : `M${clip.timeOf(row)} -1v2`)).join("");
  };
  const diagram = strips(clip, feet.map((link) => ({ name: links[link], traces: [["bars", bars(link)]] })), duration);
  fillPanel(element, "Footfalls", duration < Infinity ? inTheAir : "", diagram.element);
  return (/** @type {number} */ time) => {
    diagram.update(time);
    feet.forEach((link, row) => diagram.rows[row].label.classList.toggle("on", clip.contacts[link][clip.row(time)] > 0));
  };
}

/** Draws the racers in order, and calls `follow` when one is chosen. @param {Element} element @param {SceneRenderer} renderer @param {(clip: Clip) => void} follow */
export function showLeaderboard(element, renderer, follow) {
  const { scene } = renderer;
  const { name: measure, unit, way } = scene.measure;
  const digits = unit && scene.clips.every(({ size }) => size > 0.2) ? 2 : 3;
  const rows = scene.clips.map((clip) => {
    const [place, name, value] = ["place", "name", "value"].map((part) => html("span", { class: part }));
    const bar = html("span", { class: "bar", style: `background: ${clip.data.colour}` });
    const button = html("button", {}, place, name, value, bar);
    button.addEventListener("click", () => follow(clip));
    return { clip, button, place, name, value, bar };
  });
  fillPanel(element, "Leaderboard", measure, html("div", { class: "racers" }, rows.map(({ button }) => button)));
  return (/** @type {number} */ time) => {
    const ranking = scene.ranking(time);
    for (const { clip, button, place, name, value, bar } of rows) {
      const [index, standing, mishap] = [ranking.indexOf(clip), clip.standing(time), clip.mishapAt(time)];
      set(button, { "aria-pressed": clip === renderer.focus(time) }).style.order = String(index);
      write(place, String(index + 1));
      write(name, mishap ? `${clip.data.name} (${mishap})` : clip.data.name);
      write(value, `${numeral(standing, digits)} ${unit}`);
      bar.style.width = `${(100 * Math.max(way * standing, 0)) / Math.max(way * ranking[0].standing(time), 1e-9)}%`;
    }
  };
}

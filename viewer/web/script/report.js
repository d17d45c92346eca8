// Shows a run's report, under the player: the audit, the fitness curve, and galleries of other gaits.

import { byId, colourKey, filled, html, prefersStillness, set, svg, whenResized, write } from "./elements.js";
import { count, numeral, roundStep, stepsOver } from "./numbers.js";
import { through } from "./paths.js";
import { SceneRenderer } from "./renderer.js";
import { Scene } from "./scene.js";
/** @import { Player } from "./player.js" */

/** @type {(words: string) => string} */
const sentence = (words) => `${words[0].toUpperCase()}${words.slice(1)}${/[.!?]$/.test(words) ? "" : "."}`;

/** @param {ReportData} report */
function auditCard({ audit, finished, changed }) {
  /** @type {(d: string, words: string) => HTMLElement} */
  const heading = (d, words) => html("h2", {}, svg("svg", { viewBox: "0 0 26 26", "aria-hidden": true }, svg("path", { d })), words);
  const note = (/** @type {string} */ words) => html("p", { class: "note" }, words);
  if (!audit) {
    const why = finished ? "This run has no verdict." : "This run is unfinished, and its champion is the best so far.";
    return html("section", { id: "audit", class: "card" }, heading("M8 13h10", "Not audited"),
      note(`${why} To learn whether the gait holds, run “evogait evaluate” on it with --audit.`));
  }
  const { passed, partial, trials, reasons, advice, notes, figures } = audit;
  const verdict = !passed ? "It was tried on" : partial ? "It passed the checks that could be made, on" : "The gait holds on";
  return html("section", { id: "audit", class: `card ${passed ? "passed" : "failed"}` },
    passed ? heading("M7.5 13.5l4 4 7-8", "Audit passed") : heading("M9 9l8 8m0-8l-8 8", "Audit failed"),
    note(`${verdict} ${trials}, under finer physics.`),
    changed && note("That was with the run's own settings. The player above shows changed ones."),
    reasons.length > 0 && html("ul", {}, reasons.map((reason, index) =>
      html("li", {}, sentence(reason), advice[index] && note(advice[index])))),
    notes.map(note),
    html("dl", { class: "tiles" }, figures.map(([value, name]) => html("div", {}, html("dt", {}, name), html("dd", {}, value)))));
}

/**
 * Draws the fitness curve. `marked` lists the gallery's scenes, each of which gets a dot.
 * @param {Curve} curve @param {SceneData[]} marked
 */
function fitnessCard(curve, marked) {
  const picture = svg("svg", { role: "img", "aria-label": "The best and the median fitness of each generation" });
  const diagram = html("div", { class: "diagram" }, picture);
  const totals = `${Math.max(...curve.generations).toLocaleString("en")} generations, ${curve.trials.toLocaleString("en")} trials`;
  const note = html("p", { class: "note" }, totals);
  /** @type {ReturnType<typeof drawCurve> | undefined} */
  let drawn;
  whenResized(diagram, (width, height) => (drawn = drawCurve(picture, curve, marked, width, height)));
  /** @param {PointerEvent} event */
  function point({ clientX }) {
    if (!drawn) return;
    const wanted = drawn.generationAt(clientX - diagram.getBoundingClientRect().left);
    const later = curve.generations.findIndex((generation) => generation >= wanted - 0.5);
    const row = later < 0 ? curve.generations.length - 1 : later;
    const [best, median] = [curve.best[row], curve.median[row]].map((value) => (value === null ? "none" : numeral(value, 3)));
    set(drawn.cursor, { visibility: "visible", transform: `translate(${drawn.across(curve.generations[row])} 0)` });
    write(note, `generation ${curve.generations[row]}: best ${best}, median ${median}`);
  }
  diagram.addEventListener("pointerdown", point);
  diagram.addEventListener("pointermove", point);
  diagram.addEventListener("mouseleave", () => {
    if (drawn) set(drawn.cursor, { visibility: "hidden" });
    write(note, totals);
  });
  return html("section", { id: "fitness", class: "card" }, html("header", {}, html("h2", {}, "Fitness in training"), note),
    diagram, colourKey(["best", "warm"], ["median", "strong"]));
}

/** @param {Element} picture @param {Curve} curve @param {SceneData[]} marked @param {number} width @param {number} height */
function drawCurve(picture, { generations, best, median, stages }, marked, width, height) {
  const [left, right, top, bottom] = [40, width - 6, 22, height - 24];
  const known = [0, ...best, ...median, ...marked.map(({ trained }) => trained)].filter((value) => typeof value === "number");
  const step = roundStep(Math.max(Math.max(...known) - Math.min(...known), 1e-3) / ((bottom - top) / 42));
  const low = step * Math.floor(Math.min(...known) / step + 0.25); // a slight dip below 0 is not worth a band
  const high = Math.max(step * Math.ceil(Math.max(...known) / step), low + step);
  const [first, last] = [generations[0] - 0.5, Math.max(...generations) + 0.5];
  const across = (/** @type {number} */ generation) => left + ((right - left) * (generation - first)) / (last - first);
  const up = (/** @type {number} */ fitness) => bottom - ((bottom - top) * (Math.max(fitness, low) - low)) / (high - low);
  /** @type {(words: string, x: number, y: number, anchor?: string) => SVGElement} */
  const text = (words, x, y, anchor = "middle") => svg("text", { x, y, "text-anchor": anchor }, words);
  const bands = stages.flatMap(([method, from, to], index) => {
    const [x, end] = [across(from - 0.5), across(to + 0.5)];
    return [
      index % 2 && svg("rect", { x, y: top, width: end - x, height: bottom - top, fill: "var(--hollow)" }),
      end - x > 7 * method.length + 4 && text(method, (x + end) / 2, top - 11),
    ];
  });
  const levels = count(Math.round((high - low) / step) + 1).map((index) => low + index * step).flatMap((level) => [
    svg("path", { d: `M${left} ${up(level)}H${right}`, stroke: "var(--rule)" }),
    text(numeral(level), left - 8, up(level), "end"),
  ]);
  const every = Math.max(roundStep(((last - first) * 70) / (right - left)), 1);
  const ticks = stepsOver(first, last, 0, every).map((index) => index * every).filter((each) => each > first && each < last);
  /** @type {(values: (number | null)[], colour: string, thickness: number) => SVGElement} */
  const line = (values, colour, thickness) => {
    const points = values.flatMap((value, row) => (value === null ? [] : [[across(generations[row]), up(value)]]));
    const d = points.length ? `${through(points)}h0` : "";
    return svg("path", { class: "curve", d, stroke: `var(--${colour})`, "stroke-width": thickness });
  };
  const dots = marked.map(({ generation = 0, trained }) => svg("circle", {
    cx: across(generation), cy: up(trained ?? low), r: 4.5, fill: "var(--card)", stroke: "var(--warm)", "stroke-width": 2,
  }));
  const cursor = svg("path", { d: `M0 ${top}V${bottom}`, stroke: "var(--muted)", visibility: "hidden" });
  picture.replaceChildren(svg("g", {}, bands, levels, ticks.map((each) => text(String(each), across(each), bottom + 14)),
    line(median, "strong", 1.5), line(best, "warm", 2.2), dots, cursor));
  return { cursor, across, generationAt: (/** @type {number} */ x) => first + ((x - left) * (last - first)) / (right - left) };
}

/**
 * Fills the report, and returns `advance(seconds)`, which moves the small scenes that are in view.
 * @param {ReportData} report @param {Player} player
 */
export function showReport(report, player) {
  /** @type {{ button: Element, scene: Scene, renderer: SceneRenderer }[]} */
  const cards = [];
  const visible = new Set();
  const inView = new IntersectionObserver((changes) => {
    for (const { target, isIntersecting } of changes) visible[isIntersecting ? "add" : "delete"](target);
  });

  /** @param {Scene} scene */
  function card(scene) {
    const isChampion = scene === player.champions;
    const holder = html("span", { class: "window" });
    const { caption, trained } = scene.data;
    const title = isChampion ? "The champion" : scene.data.title;
    const lines = [...caption.split(", "), ...(typeof trained === "number" ? [`(${numeral(trained, 3)} in training)`] : [])];
    const button = html("button", { "aria-current": isChampion }, holder, html("strong", {}, title), html("small", {}, lines.join("\n")));
    button.addEventListener("click", () => {
      player.open(scene);
      player.play(true);
      byId("heading").scrollIntoView({ behavior: prefersStillness() ? "instant" : "smooth" });
    });
    const renderer = new SceneRenderer(holder, scene, true);
    renderer.draw(0.4 * scene.duration); // at the start, all gaits look alike
    cards.push({ button, scene, renderer });
    if (!isChampion) player.scenes.push(scene);
    inView.observe(button);
    return button;
  }

  /** @param {string} id @param {string} title @param {string} note @param {SceneData[]} scenes @param {Scene[]} last */
  function gallery(id, title, note, scenes, ...last) {
    if (!scenes.length) return null;
    const buttons = [...scenes.map((data) => new Scene(data)), ...last].map(card);
    return html("section", { id, class: "gallery" }, html("h2", {}, title), html("p", { class: "note" }, note),
      html("div", { class: "cards", style: `--cards: ${buttons.length}` }, buttons));
  }

  const { curve, emergence, gaits, zoo, zooSize, ofBodies } = report;
  const some = zoo.length < zooSize ? `${zoo.length} of the ${zooSize}` : `The ${zooSize}`;
  const [story, whose] = ofBodies
    ? ["How the body evolved", "The champion's ancestors from the first body on"]
    : ["How the gait emerged", "The best of a few generations"];
  const members = ofBodies ? "different creatures that this run found, the champion first" : "champions that this run found, the fittest first";
  filled(byId("report"), {}, [
    auditCard(report),
    curve && fitnessCard(curve, emergence),
    gallery("emergence", story, `${whose}, measured on the same trials as the champion. The dots on the curve come from training, whose trials and weights differ. Choose one to play it above.`, emergence, player.champions),
    gallery("gaits", "Other gaits", "Clearly different ways of moving that the same search found.", gaits),
    gallery("zoo", "The zoo", `${some} ${members}.`, zoo),
  ]);
  player.onShow.push(() => cards.forEach(({ button, scene }) => set(button, { "aria-current": scene === player.recorded })));
  return (/** @type {number} */ seconds) => {
    for (const { scene, renderer } of cards.filter(({ button }) => visible.has(button))) {
      const time = renderer.time + seconds;
      if (time > scene.duration) renderer.draw(0);
      else renderer.draw(time, seconds);
    }
  };
}

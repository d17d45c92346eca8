// Makes and updates elements. Text only ever enters the page as text nodes.

/** @type {(id: string) => HTMLElement} */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** Finds a slider or a menu. @type {(id: string) => HTMLInputElement} */
export const inputById = (id) => /** @type {HTMLInputElement} */ (byId(id));
export const prefersStillness = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

/** @template {Element} E @param {E} element @param {Attributes} attributes */
export function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return element;
}

/** @template {Element} E @param {E} element @param {Attributes} attributes @param {(Child | Child[])[]} children */
export function filled(element, attributes, children) {
  set(element, attributes).append(.../** @type {(Node | string)[]} */ (children.flat().filter(Boolean)));
  return element;
}

/** @param {string} tag @param {Attributes} attributes @param {(Child | Child[])[]} children */
export function html(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

/** @template {keyof SVGElementTagNameMap} T @param {T} tag @param {Attributes} attributes @param {(Child | Child[])[]} children */
export function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** Changes an element's text only if it is new, since a change costs a layout. @param {Element} element @param {string} text */
export function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** Makes an SVG group show these labels, and reuses its text elements. @param {Element} group @param {(Place & { words: string })[]} labels */
export function writeAll(group, labels) {
  while (group.children.length < labels.length) group.append(svg("text"));
  [...group.children].forEach((text, index) => {
    const { x, y, words } = labels[index] ?? { x: 0, y: 0, words: "" };
    write(set(text, { x, y }), words);
  });
}

/** Calls `draw` now and whenever the element's size changes. @param {Element} element @param {(width: number, height: number) => void} draw */
export function whenResized(element, draw) {
  const observer = new ResizeObserver(([{ contentRect: { width, height } }]) => {
    if (!element.isConnected) observer.disconnect();
    else if (width && height) draw(width, height);
  });
  observer.observe(element);
}

/** @param {[words: string, colour: string][]} entries */
export function colourKey(...entries) {
  const swatches = entries.map(([words, name]) => html("span", { style: `--swatch: var(--${name})` }, words));
  return html("p", { class: "key" }, swatches);
}

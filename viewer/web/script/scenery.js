// What is around the creatures, in pixels: sky and ground, or water, with distance marks.

const MARK_GAP = 90; // pixels, at least
const HALF_LETTER = 4; // pixels

/** The whole numbers of steps from `origin` that cover the span from `low` to `high`. */
function stepsOver(low, high, origin, step) {
  const first = Math.floor((low - origin) / step);
  return count(Math.ceil((high - origin) / step) - first + 1).map((index) => first + index);
}

class Scenery {
  constructor(scene, labelled) {
    this.scene = scene;
    this.labelled = labelled;
    const layers = scene.ground ? ["hills-0", "hills-1", "soil", "bands", "ticks", "surface"] : ["grid", "specks", "specks"];
    this.layers = layers.map((name) => svg("path", { class: name }));
    this.marks = svg("g", { class: "marks" });
    this.element = svg("g", {}, this.layers, this.marks);
  }

  draw(camera, time) {
    const step = roundStep(MARK_GAP / camera.scale);
    const [left, top] = camera.world(0, 0);
    const [right, bottom] = camera.world(camera.width, camera.height);
    const [origin] = this.scene.clips[0].start;
    const view = { left, top, right, bottom, step, origin, steps: stepsOver(left, right, origin, step) };
    const { ground } = this.scene;
    const paths = ground ? this.land(camera, view) : this.water(camera, view, time);
    this.layers.forEach((layer, index) => set(layer, paths[index]));
    if (!this.labelled) return;
    while (this.marks.children.length < view.steps.length) this.marks.append(svg("text"));
    [...this.marks.children].forEach((mark, index) => {
      const distance = (view.steps[index] ?? view.steps[0]) * step;
      const [x, y] = camera.place([origin + distance, ground?.height(origin + distance) ?? 0]);
      const words = `${numeral(distance)} m`;
      const whole = Math.min(x, camera.width - x) > HALF_LETTER * words.length; // a cut number reads as another
      set(mark, { x, y: ground ? y + 29 : camera.height - 12 });
      write(mark, whole && index < view.steps.length ? words : "");
    });
  }

  land(camera, { left, right, step, origin, steps }) {
    const { ground, clips } = this.scene;
    const surface = (from, to) => ground.between(from, to).map(camera.place);
    const under = (line) => `${through(line)}V${camera.height + 9}H${line[0][0]}Z`;
    const horizon = camera.place([0, ground.level(camera.x, clips[0].size)])[1];
    const tall = Math.min(camera.height, 480);
    // Far hills drift by, so that speed shows even in a leap.
    const hills = [0, 1].map((depth) => count(65).map((index) => {
      const x = (index / 64) * camera.width;
      const along = (x - camera.width / 2 + camera.x * camera.scale * (0.06 + 0.1 * depth)) / tall;
      const wave = Math.sin(along * (3.1 + depth) + 4 * depth) + 0.45 * Math.sin(along * 7.3 + 1 + depth);
      return [x, horizon - tall * (0.19 - 0.1 * depth + (0.045 - 0.015 * depth) * wave)];
    }));
    const bands = steps.filter((index) => index % 2).map((index) => surface(origin + index * step, origin + (index + 1) * step));
    const ticks = stepsOver(left, right, origin, step / 5).map((index) => {
      const x = origin + (index * step) / 5;
      return `${through([camera.place([x, ground.height(x)])])}v${index % 5 ? 5 : this.labelled ? 12 : 8}`;
    });
    const line = surface(left, right);
    const paths = [...hills.map(under), under(line), bands.map(under).join(""), ticks.join("")];
    return [...paths.map((d) => ({ d })), { d: through(line), transform: "translate(0 1)" }];
  }

  /** A still grid, and specks that the current carries. */
  water(camera, { left, right, top, bottom, step, origin, steps }, time) {
    const [drift, depth] = [this.scene.current * time, this.scene.clips[0].start[1]];
    const rows = stepsOver(bottom, top, depth, step);
    const grid = [
      ...steps.map((index) => `M${camera.place([origin + index * step, 0])[0]} 0v${camera.height}`),
      ...rows.map((index) => `M0 ${camera.place([0, depth + index * step])[1]}h${camera.width}`),
    ];
    const scatter = (value) => value - Math.floor(value);
    const specks = (seed) => stepsOver(left, right, drift, step).flatMap((column) => rows.map((row) => {
      const x = column + scatter(437.5 * seed * Math.sin(column * 12.9 + row * 78.2 + 1));
      const y = row + scatter(437.5 * seed * Math.sin(column * 39.3 + row * 11.1 + 2));
      return `${through([camera.place([drift + x * step, depth + y * step])])}h0.01`;
    }));
    return [{ d: grid.join("") }, ...[1, 2].map((seed) => ({ d: specks(seed).join(""), "stroke-width": 1 + 2.2 * seed }))];
  }
}

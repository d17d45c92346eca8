// Shows the main scene with its panels, and the controls for time and view.

import { showBrain } from "./brain.js";
import { byId, html, inputById, prefersStillness, set, write } from "./elements.js";
import { LiveScene } from "./live_scene.js";
import { clamp, numeral } from "./numbers.js";
import { showFootfalls, showLeaderboard } from "./panels.js";
import { SceneRenderer } from "./renderer.js";
/** @import { Clip } from "./clip.js" */
/** @import { Scene } from "./scene.js" */

const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4];
const ZOOMS = /** @type {const} */ ([0.2, 8]);
export const ZOOM_STEP = 1.25;

export class Player {
  speed = 1;
  time = 0;
  zoom = 1;
  pan = [0, 0];
  playing = false;
  scrubbing = false;
  /** @type {Record<string, boolean>} */
  shown = { trail: true, footfalls: true, brain: true };
  /** @type {(() => void)[]} Each is called when another scene is shown, recorded or live. */
  onShow = [];
  /** @type {Record<string, (time: number) => void>} Each panel's `update`. */
  panels = {};
  /** @type {Set<string>} The panels that have been scrolled away. */
  outOfSight = new Set();
  /** @type {HTMLElement[]} */
  readings = [];
  /** @type {Clip | null} The clip that the panels are of. */
  introduced = null;

  /** @param {Scene} champions */
  constructor(champions) {
    this.champions = champions;
    this.scenes = [champions];
    /** The recording that is shown, or that the live scene came from. */
    this.recorded = champions;
    this.renderer = new SceneRenderer(byId("view"), champions);
    byId("speed").append(...SPEEDS.toReversed().map((speed) => html("option", { value: speed }, `${speed}×`)));
    this.bindControls();
    const sight = new IntersectionObserver((changes) => {
      for (const { target, isIntersecting } of changes) this.outOfSight[isIntersecting ? "delete" : "add"](target.id);
      if (this.live) this.draw(0);
    });
    for (const name of ["brain", "footfalls"]) sight.observe(byId(name));
    addEventListener("popstate", ({ state }) => this.show(this.scenes[state?.scene] ?? champions));
    this.show(champions);
    this.setSpeed(1);
    this.play(!prefersStillness());
  }

  get scene() {
    return this.renderer.scene;
  }

  get live() {
    return this.scene instanceof LiveScene ? this.scene : null;
  }

  get focus() {
    return this.renderer.focus(this.time);
  }

  /** Shows a recording, as a step that the browser's Back undoes. A notebook's history is not ours to add to. @param {Scene} scene */
  open(scene) {
    if (scene === this.recorded) return this.seek(0);
    if (!window.frameElement) history.pushState({ scene: this.scenes.indexOf(scene) }, "");
    this.show(scene);
  }

  /** @param {Scene} recorded */
  show(recorded, time = 0) {
    const { title, caption, changes, about, clips } = recorded.data;
    this.recorded = recorded;
    this.pan = [0, 0];
    write(byId("title"), title);
    write(byId("caption"), caption);
    write(byId("changes"), changes && `Changed from the stored settings: ${changes}`);
    write(byId("about"), about.join("\n"));
    byId("back").hidden = recorded === this.champions;
    byId("footfalls").style.setProperty("--feet", `${Math.max(...clips.map(({ feet }) => feet.length))}`);
    byId("download").style.setProperty("--letters", `${Math.max(...clips.map(({ file }) => file?.name.length ?? 0))}`);
    inputById("time").max = `${recorded.duration}`;
    byId("clock").style.minWidth = `${this.clock(recorded.duration).length - 1.5}ch`;
    this.stage(recorded, time);
    this.draw();
  }

  /** Shows a live scene. One that goes on from the recording's present moment gets no cut. @param {LiveScene} live */
  showLive(live) {
    const { operator, chosen } = this.renderer;
    const racer = this.scene.clips.indexOf(this.focus);
    this.stage(live, live.time);
    if (live.playground) return this.draw();
    this.renderer.chosen = chosen && live.clips[racer];
    this.renderer.operator.takeOver(operator, live.clips[racer]);
    this.draw(0);
    this.renderer.operator.anchor = null;
  }

  /** @param {Scene} scene @param {number} time */
  stage(scene, time) {
    const { width, height } = this.renderer.operator;
    this.renderer = new SceneRenderer(byId("view"), scene);
    Object.assign(this.renderer.operator, { width, height }); // or it would be blank until it is measured
    this.time = time;
    if (scene.isRace) this.panels.leaderboard = showLeaderboard(byId("leaderboard"), this.renderer, (clip) => this.follow(clip));
    for (const listener of this.onShow) listener();
  }

  /** Moves on by this much real time. @param {number} seconds */
  advance(seconds) {
    if (this.scrubbing) return;
    if (this.live) return this.runOn(this.live, seconds * this.speed, seconds);
    const time = this.time + seconds * this.speed;
    if (time > this.scene.duration) this.seek(0);
    else this.seek(time, seconds);
  }

  /** @param {LiveScene} live @param {number} seconds @param {number} eased */
  runOn(live, seconds, eased) {
    live.advance(seconds);
    this.time = live.time;
    this.draw(eased);
  }

  /** Goes to a time in the recording. @param {number} time */
  seek(time, eased = Infinity) {
    const within = clamp(time, 0, this.recorded.duration);
    if (this.live) return this.show(this.recorded, within);
    this.time = within;
    this.draw(eased);
  }

  draw(eased = Infinity) {
    const { scene, live, renderer, shown, time, focus, panels } = this;
    if (focus !== this.introduced) this.introduce(focus);
    byId("leaderboard").hidden = !scene.isRace;
    byId("brain").hidden = !shown.brain;
    byId("side").hidden = !shown.brain && !scene.isRace;
    byId("show-footfalls").hidden = !scene.hasFootfalls;
    byId("footfalls").hidden = !scene.hasFootfalls || !shown.footfalls;
    const { camera } = Object.assign(renderer.operator, { zoom: this.zoom, pan: this.pan });
    live?.survey(live.live[scene.clips.indexOf(focus)], camera ? camera.width / camera.scale : 0);
    Object.assign(renderer, { trails: shown.trail, senses: shown.brain }).draw(time, eased);
    if (scene.isRace) panels.leaderboard(time);
    for (const name of ["brain", "footfalls"]) { // live ones are dear, and on a phone mostly out of sight
      if (shown[name] && !(live && this.outOfSight.has(name))) panels[name](time);
    }
    this.showReadings(focus, time);
  }

  /** Switches the panels and the download to the clip that the camera follows. @param {Clip} focus */
  introduce(focus) {
    const { flies, file, asked } = focus.data;
    this.introduced = focus;
    this.panels.brain = showBrain(byId("brain"), focus, this.scene.duration);
    this.panels.footfalls = showFootfalls(byId("footfalls"), focus, this.scene.duration);
    const names = [focus.target ? "to target" : "distance", ...(flies ? ["height"] : []), ...(asked ? ["asked for"] : []), "speed now"];
    this.readings = names.map(() => html("dd"));
    byId("readings").replaceChildren(...names.map((name, at) => html("div", {}, html("dt", {}, name), this.readings[at])));
    const link = byId("download");
    URL.revokeObjectURL(link.getAttribute("href") ?? "");
    link.hidden = !file;
    if (!file) return;
    const href = URL.createObjectURL(new Blob([file.text], { type: "application/json" }));
    set(link, { href, download: file.name, "aria-label": `Download ${file.name}` });
    link.title = "The champion's file, which evogait can replay, score and evolve further";
    write(byId("file-name"), file.name);
  }

  /** @param {number} time */
  clock(time) {
    return `${time.toFixed(2)} / ${numeral(Number(this.recorded.duration.toFixed(2)))} s`;
  }

  /** @param {Clip} focus @param {number} time */
  showReadings(focus, time) {
    const [velocity, [x, y], { ground }] = [focus.velocity(time), focus.centre(time), this.scene];
    const height = focus.data.flies && ground ? [focus.measured(y - ground.way.height(x), "m")] : [];
    const speed = focus.measured(focus.target ? Math.hypot(...velocity) : velocity[0], "m/s");
    const asked = focus.data.asked ? [focus.measured(focus.values(focus.data.asked)[focus.row(time)], "m/s")] : [];
    [focus.measured(focus.progress(time), "m"), ...height, ...asked, speed].forEach((words, at) => write(this.readings[at], words));
    write(byId("mishap"), focus.mishapAt(time));
    byId("mishap").hidden = !focus.mishapAt(time);
    if (this.live) return;
    write(byId("clock"), this.clock(time));
    inputById("time").valueAsNumber = time;
    byId("time").style.setProperty("--done", `calc(9px + (100% - 18px) * ${time / this.scene.duration})`);
  }

  /** @param {boolean} playing */
  play(playing) {
    this.playing = playing;
    set(byId("play"), { "aria-label": playing ? "Pause" : "Play" });
  }

  /** @param {number} speed */
  setSpeed(speed) {
    inputById("speed").value = `${(this.speed = speed)}`;
  }

  /** @param {number} way 1 for the next speed up, or −1 for the next down */
  hurry(way) {
    this.setSpeed(SPEEDS[clamp(SPEEDS.indexOf(this.speed) + way, 0, SPEEDS.length - 1)]);
  }

  /** @param {number} zoom */
  setZoom(zoom) {
    this.zoom = clamp(zoom, ...ZOOMS);
    byId("view").classList.toggle("zoomed", this.isZoomedIn);
    this.panBy(0, 0);
  }

  get isZoomedIn() {
    return this.zoom > 1.001;
  }

  /** Drags the picture by so many pixels, as far as the edges of what it shows without zoom. @param {number} right @param {number} down */
  panBy(right, down) {
    const { width, height } = this.renderer.operator;
    const reach = Math.max(1 - 1 / this.zoom, 0);
    const moves = [-right / width, down / height];
    this.pan = this.pan.map((share, axis) => clamp(share + (moves[axis] || 0) / this.zoom, -reach, reach));
    this.draw(0);
  }

  /** @param {string} name */
  toggle(name) {
    this.shown[name] = !this.shown[name];
    set(byId(`show-${name}`), { "aria-pressed": this.shown[name] });
    this.draw(0);
  }

  /** @param {Clip} clip */
  follow(clip) {
    this.renderer.chosen = clip;
    this.draw(this.playing ? 0 : Infinity);
  }

  /** Steps by one tick, which pauses, or else by a whole second. A live scene only goes on. @param {number} way @param {boolean} whole */
  step(way, whole) {
    const { live, focus: { rate } } = this;
    const time = (Math.round(this.time * rate) + way * (whole ? rate : 1)) / rate;
    if (!whole) this.play(false);
    if (!live) this.seek(time);
    else if (way > 0) this.runOn(live, time - this.time, Infinity);
  }

  bindControls() {
    /** @type {Record<string, () => void>} */
    const buttons = {
      play: () => this.play(!this.playing),
      "zoom-in": () => this.setZoom(this.zoom * ZOOM_STEP),
      "zoom-out": () => this.setZoom(this.zoom / ZOOM_STEP),
      back: () => this.open(this.champions),
    };
    for (const name of Object.keys(this.shown)) buttons[`show-${name}`] = () => this.toggle(name);
    for (const [id, act] of Object.entries(buttons)) byId(id).addEventListener("click", act);
    byId("speed").addEventListener("change", () => this.setSpeed(Number(inputById("speed").value)));
    byId("time").addEventListener("input", () => this.seek(inputById("time").valueAsNumber));
    byId("time").addEventListener("pointerdown", () => (this.scrubbing = true));
    for (const end of ["pointerup", "pointercancel"]) addEventListener(end, () => (this.scrubbing = false));
  }
}

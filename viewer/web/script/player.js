// Shows the main stage with its panels, and the controls for time and view.

const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4];
const ZOOMS = [0.2, 8];
const ZOOM_STEP = 1.25;
const TAP = 8; // pixels that a finger may stray
const DRAG_SECONDS = 3; // for a drag across the whole view

class Player {
  constructor(champions) {
    Object.assign(this, { champions, scenes: [champions], speed: 1, time: 0, zoom: 1, onShow: () => {} });
    this.shown = { trail: true, footfalls: true, brain: true };
    byId("speed").append(...SPEEDS.map((speed) => html("option", { value: speed }, `${speed}×`)));
    this.bindControls();
    this.bindGestures(byId("view"));
    this.show(champions);
    this.setSpeed(1);
    this.play(!matchMedia("(prefers-reduced-motion: reduce)").matches);
  }

  show(scene) {
    this.scene = scene;
    this.stage = new Stage(byId("view"), scene);
    this.star = null;
    this.leaderboard = scene.isRace && showLeaderboard(byId("leaderboard"), this.stage, (clip) => this.follow(clip));
    write(byId("title"), scene.title);
    write(byId("caption"), scene.caption);
    write(byId("about"), scene.about.join("\n"));
    byId("back").hidden = scene === this.champions;
    byId("footfalls").style.setProperty("--feet", Math.max(...scene.clips.map(({ feet }) => feet.length)));
    byId("time").max = scene.duration;
    byId("clock").style.minWidth = `${this.clock(scene.duration).length - 1.5}ch`;
    this.seek(0);
    this.onShow(scene);
  }

  /** Moves on by this much real time. */
  advance(seconds) {
    if (this.scrubbing) return;
    const time = this.time + seconds * this.speed;
    if (time > this.scene.duration) this.seek(0);
    else this.seek(time, seconds);
  }

  seek(time, eased = Infinity) {
    const { scene, stage, shown } = this;
    this.time = time = clamp(time, 0, scene.duration);
    if (stage.star(time) !== this.star) this.introduce(stage.star(time));
    byId("leaderboard").hidden = !scene.isRace;
    byId("brain").hidden = !shown.brain;
    byId("side").hidden = !shown.brain && !scene.isRace;
    byId("show-footfalls").hidden = !scene.hasFootfalls;
    byId("footfalls").hidden = !scene.hasFootfalls || !shown.footfalls;
    Object.assign(stage, { zoom: this.zoom, trails: shown.trail, senses: shown.brain }).draw(time, eased);
    if (scene.isRace) this.leaderboard(time);
    if (shown.brain) this.brain(time);
    if (shown.footfalls) this.footfalls(time);
    this.showReadings(this.star, time);
  }

  /** Switches the panels and the download to the clip that the camera follows. */
  introduce(star) {
    this.star = star;
    this.brain = showBrain(byId("brain"), star, this.scene.duration);
    this.footfalls = showFootfalls(byId("footfalls"), star, this.scene.duration);
    const names = [star.target ? "to target" : "distance", ...(star.flies ? ["height"] : []), "speed now"];
    this.readings = names.map(() => html("dd"));
    byId("readings").replaceChildren(...names.map((name, at) => html("div", {}, html("dt", {}, name), this.readings[at])));
    const link = byId("download");
    URL.revokeObjectURL(link.href);
    link.hidden = !star.file;
    if (!star.file) return;
    const href = URL.createObjectURL(new Blob([star.file.text], { type: "application/json" }));
    set(link, { href, download: star.file.name, "aria-label": `Download ${star.file.name}` });
    link.title = "The champion's file, which evogait can replay, score and evolve further";
    write(link.lastElementChild, star.file.name);
  }

  clock(time) {
    return `${time.toFixed(2)} / ${numeral(Number(this.scene.duration.toFixed(2)))} s`;
  }

  showReadings(star, time) {
    const [velocity, target, centre] = [star.velocity(time), star.targetAt(time), star.centre(time)];
    const progress = target ? Math.hypot(target[0] - centre[0], target[1] - centre[1]) : star.distance(time);
    write(this.readings[0], star.measured(progress, "m"));
    if (star.flies) write(this.readings[1], star.measured(centre[1] - this.scene.ground.way.height(centre[0]), "m"));
    write(this.readings.at(-1), star.measured(target ? Math.hypot(...velocity) : velocity[0], "m/s"));
    write(byId("mishap"), star.mishapAt(time));
    byId("mishap").hidden = !star.mishapAt(time);
    write(byId("clock"), this.clock(time));
    byId("time").value = time;
    byId("time").style.setProperty("--done", `calc(9px + (100% - 18px) * ${time / this.scene.duration})`);
  }

  play(playing) {
    this.playing = playing;
    set(byId("play"), { "aria-label": playing ? "Pause" : "Play" });
  }

  setSpeed(speed) {
    byId("speed").value = this.speed = speed;
  }

  setZoom(zoom) {
    this.zoom = clamp(zoom, ...ZOOMS);
    this.seek(this.time, 0);
  }

  toggle(name) {
    this.shown[name] = !this.shown[name];
    set(byId(`show-${name}`), { "aria-pressed": this.shown[name] });
    this.seek(this.time, 0);
  }

  follow(clip) {
    this.stage.chosen = clip;
    this.seek(this.time, this.playing ? 0 : Infinity);
  }

  /** Steps by one tick, which pauses, or else by a whole second. */
  step(way, whole) {
    const { rate } = this.star;
    if (!whole) this.play(false);
    this.seek((Math.round(this.time * rate) + way * (whole ? rate : 1)) / rate);
  }

  bindControls() {
    const next = (list, present, way) => list.at((list.indexOf(present) + way) % list.length);
    const faster = (way) => this.setSpeed(SPEEDS[clamp(SPEEDS.indexOf(this.speed) + way, 0, SPEEDS.length - 1)]);
    const keys = {
      " ": () => this.play(!this.playing),
      arrowleft: (event) => this.step(-1, event.shiftKey),
      arrowright: (event) => this.step(1, event.shiftKey),
      arrowup: () => faster(1),
      arrowdown: () => faster(-1),
      "+": () => this.setZoom(this.zoom * ZOOM_STEP),
      "=": () => this.setZoom(this.zoom * ZOOM_STEP),
      "-": () => this.setZoom(this.zoom / ZOOM_STEP),
      0: () => this.setZoom(1),
      r: () => this.seek(0),
      b: () => this.toggle("brain"),
      f: () => this.toggle("footfalls"),
      t: () => this.toggle("trail"),
      n: () => this.follow(next(this.scene.clips, this.star, 1)),
      "[": () => this.show(next(this.scenes, this.scene, -1)),
      "]": () => this.show(next(this.scenes, this.scene, 1)),
      "?": () => byId("keys").toggleAttribute("open"),
    };
    addEventListener("keydown", (event) => {
      const { key = "", target } = event;
      const action = keys[key.toLowerCase()];
      const shortcut = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
      const itsOwn = target.closest("select") || (key === " " && target.closest("button, summary"));
      const scrolledAway = byId("view").getBoundingClientRect().bottom < 0;
      if (!action || shortcut || itsOwn || scrolledAway) return;
      event.preventDefault();
      action(event);
    });
    // After a click, Space should pause, and not press the same button again.
    addEventListener("click", (event) => event.detail && event.target.closest("button")?.blur());
    byId("play").onclick = keys[" "];
    byId("zoom-in").onclick = keys["+"];
    byId("zoom-out").onclick = keys["-"];
    byId("back").onclick = () => this.show(this.champions);
    for (const name of Object.keys(this.shown)) byId(`show-${name}`).onclick = () => this.toggle(name);
    byId("speed").onchange = ({ target }) => this.setSpeed(Number(target.value));
    byId("time").oninput = ({ target }) => this.seek(Number(target.value));
    byId("time").onpointerdown = () => (this.scrubbing = true);
    for (const end of ["pointerup", "pointercancel"]) addEventListener(end, () => (this.scrubbing = false));
  }

  /** Makes a tap pause, a sideways drag scrub, and a pinch zoom. Upright drags scroll the page. */
  bindGestures(view) {
    const fingers = new Map();
    const spread = ([a, b] = fingers.values()) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
    let began;
    view.onpointerdown = (event) => {
      if (event.button) return;
      view.setPointerCapture(event.pointerId);
      fingers.set(event.pointerId, event);
      const pinch = fingers.size > 1 && spread();
      began = { x: event.clientX, time: this.time, zoom: this.zoom, pinch, moved: fingers.size > 1 };
    };
    view.onpointermove = (event) => {
      if (!fingers.has(event.pointerId)) return;
      fingers.set(event.pointerId, event);
      if (began.pinch) {
        if (fingers.size > 1) this.setZoom((began.zoom * spread()) / began.pinch);
      } else if ((began.moved ||= Math.abs(event.clientX - began.x) > TAP)) {
        this.scrubbing = true;
        this.seek(began.time + (DRAG_SECONDS * (event.clientX - began.x)) / view.clientWidth);
      }
    };
    view.onpointerup = (event) => fingers.delete(event.pointerId) && !began.moved && this.play(!this.playing);
    view.onpointercancel = (event) => fingers.delete(event.pointerId);
    view.addEventListener("wheel", (event) => {
      if (!event.ctrlKey) return; // a trackpad's pinch comes with Ctrl too
      event.preventDefault();
      this.setZoom(this.zoom * Math.exp(-clamp(event.deltaY, -25, 25) / 100));
    }, { passive: false });
  }
}

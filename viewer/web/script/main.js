// Reads the page's data, and runs the clock.

import { byId, whenResized } from "./elements.js";
import { storePictures } from "./figure.js";
import { Game } from "./game.js";
import { bindGestures } from "./gestures.js";
import { Grasp } from "./grasp.js";
import { bindKeys } from "./keys.js";
import { LiveMode } from "./live_mode.js";
import { clamp } from "./numbers.js";
import { Pilot } from "./pilot.js";
import { Player } from "./player.js";
import { showReport } from "./report.js";
import { Scene } from "./scene.js";
import { LONGEST_FRAME } from "./theme.js";
import { unpack } from "./unpack.js";

/** Makes a notebook's frame as tall as the page in it. @param {HTMLElement} frame */
function fitFrame(frame) {
  document.documentElement.classList.add("embedded");
  whenResized(document.body, (_, height) => (frame.style.height = `${Math.ceil(height) + 2}px`));
}

/** @param {PageData} data */
function start(data) {
  byId("problem").hidden = true;
  byId("player").hidden = false;
  storePictures(data.pictures);
  const player = new Player(new Scene(data.scene));
  const liveMode = new LiveMode(player, data.live);
  const [grasp, game] = [new Grasp(liveMode), new Game(liveMode, new Pilot(data.live.rules))];
  bindGestures(player, grasp);
  bindKeys(game);
  const advanceReport = data.report && showReport(data.report, player);

  let [playerInView, before] = [true, performance.now()];
  new IntersectionObserver((changes) => (playerInView = changes[changes.length - 1].isIntersecting)).observe(byId("player"));
  requestAnimationFrame(function frame(now) {
    const seconds = clamp((now - before) / 1000, 0, LONGEST_FRAME);
    before = now;
    if (playerInView) {
      grasp.update();
      game.update();
      if (player.playing) player.advance(seconds);
    }
    if (player.playing) advanceReport?.(seconds * player.speed);
    requestAnimationFrame(frame);
  });
}

if (window.frameElement) fitFrame(/** @type {HTMLElement} */ (window.frameElement));
start(await unpack(byId("data").textContent));

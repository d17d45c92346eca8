// The clips that are shown together, on their ground.

import { Clip } from "./clip.js";
import { readGround } from "./ground.js";

export class Scene {
  /** Reads a recorded scene, unless it is given other clips and another ground. @param {SceneData} data */
  constructor(data, clips = data.clips.map((clip) => new Clip(clip)), ground = data.ground && readGround(data.ground)) {
    this.data = data;
    this.clips = clips;
    this.ground = ground;
    this.duration = data.duration;
    this.measure = data.measure;
    this.isLive = false;
    /** @type {number | null} The x of a line to cross. */
    this.finish = null;
    this.isRace = clips.length > 1;
    this.inTheAir = data.clips.some(({ flies }) => flies);
    this.hasFootfalls = data.clips.some(({ hasFootfalls }) => hasFootfalls);
  }

  /** @param {number} time */
  ranking(time) {
    return this.clips.toSorted((a, b) => this.measure.way * (b.standing(time) - a.standing(time)));
  }

  /** Returns how far the wind or the current has carried things by this time, m. @param {number} time */
  drift(time) {
    return this.data.current * time;
  }
}

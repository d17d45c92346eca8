// The data in a page, as viewer/web/ and worlds/wasm/image.py write it, and a few types that modules share.

/** [x, y], and for a capsule's end also its radius and its link. */
type Point = readonly number[];
type Place = { x: number; y: number };
type Box = { left: number; right: number; bottom: number; top: number; width: number; height: number };
type Pose = { x: number; y: number; angle: number; carry: (u: number, v: number) => Point }[];
type Camera = {
  width: number; height: number; x: number; y: number; scale: number;
  place: (point: Point) => Point;
  world: (u: number, v: number) => Point;
};
type Attributes = Record<string, string | number | boolean>;
type Child = Node | string | number | false | null | undefined;
/** A part of a panel. */
type Part = { element: HTMLElement; update: (time: number) => void };

// Recordings

type Series = { unit: number; order: number; steps: number[] };
type Signals = "down" | "inputs" | "memory" | "commands" | "asked_speed";
type Signal = Series & { tap: { table: Signals; indices: number[]; factor: number; offset: number } };
type Line = { x: Series; y: Series };
type Gauge = { name: string; unit: string; digits: number; reach: number; readings: Signal };
type Ring = { name: string; colour: string; phase: number; stance: number[][]; down: Signal | null };
type Clock = { hertz: number; hand: Signal; rings: Ring[] };
type Network = {
  rows: { part: string; reading: string; sensors: number[] }[];
  hidden: number;
  wires: [source: number, sink: number, excites: boolean, strong: boolean][];
  states: Signal[];
};
type Rhythm = {
  clock: Clock; note: string; gauges: Gauge[];
  ground: { title: string; gauges: Gauge[] };
  plots: { name: string; actuators: number[] }[];
};
type Framing = { across: number; tall: number; roomy: number };
type Picture = { number: number; corners: Point[] };
type Piston = { links: number[]; ends: Point[]; width: number; barrel: number };

interface ClipData {
  name: string; colour: string; outline: string; size: number; rate: number;
  framing: Framing;
  links: string[]; masses: number[];
  pieces: { role: string; link: number; capsules: number[][]; fill: string; edge: string | null; picture: Picture | null }[];
  capsules: number[][][]; rims: [link: number, points: Point[]][];
  eyes: { link: number; at: Point; gaze: Point; radius: number }[];
  pistons: Piston[];
  x: Series[]; y: Series[]; angles: Series[]; contacts: Series[];
  feet: number[]; inTheAir: string; flies: boolean; hasFootfalls: boolean;
  watches: { link: number; ahead: number[]; on: Signal }[];
  target: Series[] | null;
  score: Series | null;
  asked: Signal | null;
  mishap: { time: number; words: string } | null;
  brain: { kind: string; actuators: string[]; commands: Signal[]; network?: Network; rhythm?: Rhythm };
  file?: { name: string; text: string };
  live: { module: number; framing: Framing; blueprint: Blueprint; snapshots: Snapshots; land: Land | null } | null;
}

type GroundData = { outline: Line; way?: Line; hurdles?: Line; gaps?: Line };

interface SceneData {
  title: string; caption: string; about: string[]; changes: string; duration: number; current: number;
  measure: { name: string; unit: string; way: number };
  ground: GroundData | null;
  clips: ClipData[];
  playgrounds?: Playground[];
  generation?: number;
  trained?: number | null;
}

type Curve = {
  generations: number[]; best: (number | null)[]; median: (number | null)[]; trials: number;
  stages: [method: string, first: number, last: number][];
};

interface ReportData {
  finished: boolean; changed: boolean; zooSize: number; ofBodies: boolean;
  audit: null | {
    passed: boolean; partial: boolean; trials: string; reasons: string[]; advice: string[]; notes: string[];
    figures: [value: string, name: string][];
  };
  curve: Curve | null;
  emergence: SceneData[]; gaits: SceneData[]; zoo: SceneData[];
}

// Simulations

type Export = "begin" | "tick" | "set_physics" | "push" | "pull" | "tilt" | "surface_at" | "column_under" | "find_edge";
type FieldName = Signals | "parameters" | "edge" | "gravity" | "wind" | "density" | "start_x" | "push_speed"
  | "origin_x" | "origin_y" | "height" | "endless" | "target_from_outside" | "commands_from_outside"
  | "fell" | "blew_up" | "target_x" | "target_y" | "jumps_asked" | "x" | "y" | "angle";
type Bytes = Uint8Array<ArrayBuffer>;
type Speeds = { back: number; walk: number; run: number };
type Hand = { link: number; u: number; v: number; x: number; y: number };

interface World {
  base: number; directory: number; memory: Bytes;
  fields: Record<FieldName, { address: number; stride: number; bytes: number }>;
  ground: "plane" | "heightfield" | "course" | null;
  gravity: number; wind: number; slope: number;
  densities: { still: number; windy: number };
  hasTarget: boolean; scripted: boolean;
}

interface Blueprint extends World {
  rate: number; size: number; links: string[]; masses: number[]; trunk: number;
  shapes: { link: number; ax: number; ay: number; bx: number; by: number; radius: number }[];
  speeds: Speeds | null;
  parameters: Bytes;
}

type Snapshots = { ticks: number; count: number; words: number[]; values: Bytes; recordedPhysics: number[]; livePhysics: number[] };
type Land = { way: Line; drawnHurdles: Line; obstacles: "hurdles" | "gaps" | null };
type Playground = { name: string; world: World; land: Land | null; finish: number | null };
type Rules = { deadZone: number; pauseAfterFall: number };
type LiveData = { modules: Bytes[]; problem: string; rules: Rules };
type PageData = { scene: SceneData; report?: ReportData; live: LiveData; pictures: string[] };

// The shapes that the server sends, and those into which the page decodes them.
// Lengths are in Unreal units, with x ahead, y to the right and z up. Angles are in radians, and times in game seconds.

type Vec = [number, number, number];
type Colour = Vec;

/** The game that is played. Ask for a trait, and never compare the name. */
interface Mode {
  name: string;
  title: string;
  /** Red plays blue, and the higher score wins. */
  hasRivalTeams: boolean;
  /** The game brings the other side, and its ending says who has won. */
  hasOwnEnemies: boolean;
  /** The team gathers energy and spends it, in place of a score. */
  hasEnergy: boolean;
  hasWeapons: boolean;
  hasRespawns: boolean;
}

interface Facts {
  mode: Mode;
  flags: string[];
  colours: string[];
  /** The page keeps that of the frame that it shows here, since it decides the players' colours. */
  gameStatus?: GameStatus;
  weapons: string[];
  secondPools: number[];
  pickups: { name: string; category: string; weapon: number }[];
  projectiles: string[];
  damageTypes: string[];
  causes: string[];
  effects: EffectKind[];
}

interface Level {
  name: string;
  facts: Facts;
  /** This and the next are 32-bit floats in base 64, nine to a triangle. */
  triangles: string;
  cutaway: string;
  links: [Vec, Vec][];
  light: { low: Vec; cell: number; size: Vec; values: string };
  low: Vec;
  high: Vec;
  start: { place: Vec; yaw: number };
  items: { pickup: number; place: Vec }[];
  lifts: { low: Vec; high: Vec }[];
  pads: { place: Vec; velocity: Vec }[];
  teleporters: { place: Vec; yaw: number }[];
  volumes: { low: Vec; high: Vec; damage: number }[];
  resources: Vec[];
}

/** How a game with teams stands. Only Defend and Gather has resources. */
interface GameStatus {
  /** This and the next two are by slot. */
  teams: number[];
  roles: string[];
  colours: string[];
  team_scores: number[];
  energy: number;
  resources: number[];
  ending: string;
}

interface SentFrame {
  time: number;
  names: string[];
  poses: number[][];
  flights: number[][];
  drops: number[][];
  items: string;
  lifts: number[];
  effects: number[][];
  /** Stored frames have the game's status under this key. */
  contest?: GameStatus;
  /** Each is a slot, and a line that its bot logged. */
  logs?: [number, string][];
}

interface Player {
  slot: number;
  /** It is empty if the slot is. */
  name: string;
  place: Vec;
  velocity: Vec;
  yaw: number;
  pitch: number;
  weapon: number;
  /** It is negative if it is not told. */
  health: number;
  score: number;
  deaths: number;
  alive: boolean;
  firing: boolean;
  crouched: boolean;
  grounded: boolean;
  shielding: boolean;
  amplified: boolean;
  protected: boolean;
}

interface Flight {
  serial: number;
  kind: number;
  owner: number;
  load: number;
  place: Vec;
  velocity: Vec;
}

type EffectKind = "shot" | "beam" | "launch" | "impact" | "blast" | "hit" | "kill" | "pickup" | "arrival";

/** `gamebots_sim/state/effects.py` says what the fields mean for each kind. */
interface Effect {
  time: number;
  kind: EffectKind;
  slot: number;
  other: number;
  what: number;
  amount: number;
  place: Vec;
  end: Vec;
}

interface Frame {
  time: number;
  players: Player[];
  flights: Flight[];
  drops: { weapon: number; place: Vec }[];
  items: string;
  lifts: number[];
  effects: Effect[];
  gameStatus?: GameStatus;
}

interface Kill {
  effect: Effect;
  killer: string;
  victim: string;
}

/** What only a player's own page is told. */
interface Own {
  slot: number;
  view: number;
  answered: number;
  health: number;
  armor: number;
  amplified: number;
  next_weapon: number;
  owned: number[];
  ammo: number[][];
  load: number;
  quarry: number;
  /** In a blind match, each of its verdicts is a slot, what it said, and whether that was right. */
  verdicts?: [number, string, boolean][];
  /** In a blind match, this is the slot in its crosshair. */
  aimed?: number;
}

interface Status {
  type: "status";
  match: number;
  map: string;
  phase: "running" | "paused" | "over";
  step: number;
  rate: number;
  frags: number;
  rematch: boolean;
  /** The match is over, and the server is about to stop. */
  last: boolean;
  blind: boolean;
  awaited: number;
  /** A blind match has too few people for its votes to count. */
  practice: boolean;
  /** Once a blind match is over, these say which of its votes do not count. */
  notes?: string[];
  /** This many votes are not on the disk yet. */
  unsaved?: number;
  /** Once a blind match is over, this has a row for each slot. */
  unmasked?: Record<"name" | "kind" | "humanness" | "accuracy" | "all_humanness" | "all_accuracy", string>[];
}

type JudgingMessage =
  | { type: "clip"; number: number; count: number; frames: SentFrame[] }
  | { type: "round"; judge: string; own: boolean; anonymous: boolean; unsaved: number }
  | { type: "notice"; text: string }
  | ({ type: "results"; notes: string[] } & Record<"answers" | "round" | "players" | "judges", string[][]>)
  | { type: "bye"; reason: string };

type ServerMessage =
  | Status
  | { type: "welcome"; token: string }
  | { type: "notice"; text: string }
  | { type: "frame"; frame: SentFrame; left: number | null; own: Own | null }
  | { type: "bye"; reason: string; code?: boolean };

interface NetworkSignals {
  /** This and the other angles here are in degrees. */
  sight: number;
  sensors: string[];
  motors: string[];
  rays: [number, number][];
  /** Each has its signal's place, and its left, right, low and high edges. */
  arcs: number[][];
  signals: number[][];
}

/** A place and three axes, which may be scaled. */
interface Axes {
  origin: Vec;
  x: Vec;
  y: Vec;
  z: Vec;
}

interface Camera {
  eye: Vec;
  yaw: number;
  pitch: number;
  /** This is the width of the view, in degrees. */
  fov: number;
  /** The level is drawn without its ceilings and the backs of its walls. */
  cutaway?: boolean;
  /** Nothing of the level hides this place. */
  subject?: Vec;
  /** The camera is in this player's head. */
  inside?: number;
}

type Shape = "box" | "ball" | "rod" | "spike" | "ring";

/** A shape, its centre, its half sizes, its colour, and how it shines. Rods, spikes and rings lie along x. */
type Part = [Shape, number, number, number, number, number, number, Colour, number?];

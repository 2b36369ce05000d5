// The shapes that the server sends, and those into which the page decodes them.
// Lengths are in Unreal units, with x ahead, y to the right and z up. Angles are in radians, and times in game seconds.

type Vec = [number, number, number];
type Colour = Vec;

/** The game that is played. Code should test one of its traits, and never compare its name. */
interface Mode {
  name: string;
  title: string;
  /** Red plays blue, and the higher score wins. */
  hasRivalTeams: boolean;
  /** The game provides the enemies, and its ending decides who has won. */
  hasOwnEnemies: boolean;
  /** Each team has a flag at a base, and scores by capturing the other's. */
  hasFlags: boolean;
  /** The team gathers energy and spends it, in place of a score. */
  hasEnergy: boolean;
  hasWeapons: boolean;
  hasRespawns: boolean;
}

/** The game's tables, by which the numbers in frames are turned into names. */
interface Facts {
  mode: Mode;
  flags: string[];
  colours: string[];
  teamColours: string[];
  /** The status in the frame that is being shown. The page keeps it here because it decides the players' colours. */
  gameStatus?: GameStatus;
  weapons: string[];
  secondPools: number[];
  pickups: { name: string; category: string; weapon: number }[];
  projectiles: string[];
  damageTypes: string[];
  causes: string[];
  effects: EffectKind[];
}

/** A level, as `level_json` in page_data.py sends it. */
interface Level {
  name: string;
  facts: Facts;
  /** This and the next are 32-bit floats in base 64, nine to a triangle. */
  triangles: string;
  cutaway: string;
  links: [Vec, Vec][];
  light: { low: Vec; cell: number; size: Vec; values: string };
  /** The values of the shaders' uniforms that give the level its look. */
  look: Record<string, number[]>;
  low: Vec;
  high: Vec;
  start: { place: Vec; yaw: number };
  items: { pickup: number; place: Vec }[];
  lifts: { low: Vec; high: Vec; descends: boolean; drift: [number, number] }[];
  /** Each box is its lowest and its highest corner. */
  doors: { closed: [Vec, Vec]; open: [Vec, Vec] }[];
  pads: { place: Vec; velocity: Vec }[];
  teleporters: { place: Vec; yaw: number }[];
  volumes: { low: Vec; high: Vec; kind: "lava" | "water" | "healing" | "gravity" }[];
  /** The boxes that are below a kill height. */
  pits: [Vec, Vec][];
  /** Whether lava fills its volumes, as in the game's own levels. */
  hasDeepLava: boolean;
  resources: Vec[];
  /** Where the red and the blue flag stand while at home. It is empty on a level without flags. */
  bases: Vec[];
}

/** The state of a game with teams. Only Defend and Gather has resources. */
interface GameStatus {
  /** This and the next two are indexed by slot. */
  teams: number[];
  roles: string[];
  colours: string[];
  team_scores: number[];
  energy: number;
  resources: number[];
  ending: string;
  /** The red and the blue flag, in capture the flag. `holder` is a slot, or -1. */
  flags?: { state: number; holder: number; location: Vec }[];
}

/** A frame in the compact form that the server sends. `decode` in timeline.js expands it. */
interface SentFrame {
  time: number;
  names: string[];
  poses: number[][];
  flights: number[][];
  drops: number[][];
  items: string;
  lifts: number[];
  doors?: number[];
  effects: number[][];
  /** The game's status, under the key that stored frames use for it. */
  contest?: GameStatus;
  /** Each is a slot, and a line that its bot logged. */
  logs?: [number, string][];
}

/** One player at one moment. */
interface Player {
  slot: number;
  /** Empty if nobody is in the slot. */
  name: string;
  place: Vec;
  velocity: Vec;
  yaw: number;
  pitch: number;
  weapon: number;
  /** Negative if the page is not told it. */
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

/** A projectile in flight. */
interface Flight {
  serial: number;
  kind: number;
  owner: number;
  load: number;
  place: Vec;
  velocity: Vec;
}

type EffectKind =
  | "shot"
  | "beam"
  | "launch"
  | "impact"
  | "blast"
  | "hit"
  | "kill"
  | "pickup"
  | "arrival"
  | `flag_${"taken" | "dropped" | "returned" | "captured"}`;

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

/** The state of a match at one moment. */
interface Frame {
  time: number;
  players: Player[];
  flights: Flight[];
  drops: { weapon: number; place: Vec }[];
  items: string;
  lifts: number[];
  /** How far each door is open, from 0 to 1. */
  doors?: number[];
  effects: Effect[];
  gameStatus?: GameStatus;
}

/** A kill or a flag's event, with the names of the player who caused it and of any victim. */
interface Kill {
  effect: Effect;
  killer: string;
  victim: string;
}

/** What only a player's own page is told. `Kit` in gamebots_sim/snapshot.py explains most of the fields. */
interface Own {
  slot: number;
  /** How many times the game itself has turned the player's view, at a spawn or a teleporter. */
  view: number;
  /** The numbers of the latest input that the server has received, and of the latest that it has carried out. */
  heard: number;
  answered: number;
  body: BodyState;
  health: number;
  armor: number;
  amplified: number;
  next_weapon: number;
  owned: number[];
  ammo: number[][];
  load: number;
  quarry: number;
  /** In a blind match, the player's verdicts. Each is the target's slot, what was said, and whether that was right. */
  verdicts?: [number, string, boolean][];
  /** In a blind match, the slot of whoever is in the player's crosshair. */
  aimed?: number;
}

/** The match's phase and limits. `Status` in fight/hosted_game.py explains the fields. */
interface Status {
  type: "status";
  /** Each match has an id of its own. */
  match: string;
  map: string;
  mode: string;
  seconds: number;
  difficulty: number | null;
  role: string;
  abandoned: boolean;
  /** Once the match is over, what each player did with each weapon, by slot. */
  cards?: Record<number, WeaponUse[]>;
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
  /** Once a blind match is over, sentences that say which of its votes do not count. */
  notes?: string[];
  /** The number of votes that have not yet been written to disk. */
  unsaved?: number;
  /** Once a blind match is over, a row for each slot that says who it was. */
  unmasked?: Record<"name" | "kind" | "humanness" | "accuracy" | "all_humanness" | "all_accuracy", string>[];
}

/** What one player did with one weapon. `WeaponUse` in host/scorecard.py says what counts as a hit. */
type WeaponUse = Record<"weapon" | "shots" | "hits" | "kills" | "damage", number>;

/** The energy that has been gathered from each slot, in Defend and Gather. */
type Gathered = Record<number, number>;

/** A match in the lobby, as positions in the catalogue's lists. */
interface Choice {
  game: number;
  level: number;
  opponents: number[];
  count: number;
  difficulty: number;
  role: number;
}

/** All that the lobby offers, as fight/catalogue.py sends it. */
interface Catalogue {
  games: {
    title: string;
    about: string;
    hasRivalTeams: boolean;
    hasOwnEnemies: boolean;
    levels: { name: string; about: string; picture: string }[];
    opponents: { name: string; about: string; isOwn: boolean }[];
    mostOpponents: number;
    roles: string[];
    usual: Choice;
  }[];
  difficulties: string[];
}

/** The state of the lobby. `compiled` is the share of the compiling that is done, while there is any to do. */
interface LobbyNews {
  isOpen: boolean;
  choice: Choice;
  isPrepared: boolean;
  compiled: number | null;
  trouble: string;
}

/** What one page is told of the people who are present, and of the next match. */
interface RoomNews {
  type: "room";
  isHost: boolean;
  /** The host's name, which may be empty. */
  host: string;
  isReady: boolean;
  readyCount: number;
  /** The names of the others who have yet to agree to the next match. */
  waitingFor: string[];
  mayStartAlone: boolean;
  lobby: LobbyNews | null;
}

/** The keys that a person holds, as the bits of `KEY`, with the view's angles and any weapon to change to, or -1. */
interface Controls {
  keys: number;
  yaw: number;
  pitch: number;
  weapon: number;
}

/** All that decides how a person's body moves next, as `body_as_data` in host/physics_data.py sends it. */
interface BodyState {
  time: number;
  place: Vec;
  velocity: Vec;
  yaw: number;
  pitch: number;
  keys: number;
  grounded: boolean;
  crouched: boolean;
  /** The index of the lift that it stands on, or -1. `volume` is that of the volume that it is in. */
  lift: number;
  volume: number;
  submerged: boolean;
  /** It is rising from a jump out of water. */
  fromWater: boolean;
  jumpedTwice: boolean;
  isDodging: boolean;
  dodgeReadyAt: number;
  /** The direction key whose second press would make a dodge, and when it was pressed. */
  tap: number;
  tappedAt: number;
  moversStartedAt: number[];
  /** A factor on the running speed. */
  speed: number;
  /** Whether it may jump and dodge. */
  leaps: boolean;
  friction: number;
  jumpBoost: number;
}

/** What a body can touch in a level, as `physics_as_data` in host/physics_data.py sends it. */
interface Physics {
  constants: Record<string, number>;
  /** This and a volume's `shape` are 32-bit floats in base 64, nine to a triangle. */
  triangles: string;
  gravity: number;
  /** The lifts, and then the doors. `MOVER` in gamebots_sim/state/game.py explains the fields. */
  movers: (Record<"rest_low" | "rest_high" | "low_shift" | "high_shift" | "trigger_low" | "trigger_high", Vec> &
    Record<"travel" | "wait" | "delay", number> & { eased: boolean })[];
  lift_count: number;
  pads: { location: Vec; velocity: Vec; radius: number; half_height: number }[];
  volumes: { low: Vec; high: Vec; water: boolean; gravity: number; shape: string }[];
}

/** Only some browsers have this. */
interface Navigator {
  keyboard?: { getLayoutMap(): Promise<Map<string, string>> };
}

/** What the server of `judge` sends. */
type JudgingMessage =
  | { type: "clip"; number: number; count: number; frames: SentFrame[] }
  | { type: "round"; judge: string; own: boolean; anonymous: boolean; unsaved: number }
  | { type: "notice"; text: string }
  | ({ type: "results"; notes: string[] } & Record<"answers" | "round" | "players" | "judges", string[][]>)
  | { type: "bye"; reason: string };

/** What the server of `fight` sends. */
type ServerMessage =
  | Status
  | RoomNews
  | { type: "welcome"; token: string }
  | { type: "notice"; text: string }
  | { type: "frame"; frame: SentFrame; left: number | null; own: Own | null; gathered?: Gathered }
  | { type: "bye"; reason: string; code?: boolean };

/** One bot's sensor and motor signals in each frame, and the directions of its senses. */
interface NetworkSignals {
  /** Half of the field of view. This and the other angles here are in degrees. */
  sight: number;
  sensors: string[];
  motors: string[];
  rays: [number, number][];
  /** For each arc, the index of its signal, and its left, right, low and high edges. */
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
  /** The horizontal field of view, in degrees. */
  fov: number;
  /** Whether the level is drawn without its ceilings and the backs of its walls. */
  cutaway?: boolean;
  /** A place that must stay visible. A hole is cut in whatever hides it. */
  subject?: Vec;
  /** The slot of the player through whose eyes the camera looks. */
  inside?: number;
}

type Shape = "box" | "block" | "wedge" | "limb" | "ball" | "rod" | "spike" | "ring";

/**
 * One part of a model: its shape, its centre (x, y, z), its half sizes (x, y, z), its colour, and its finish, which
 * shaders.js explains. Rods, spikes and rings lie along x.
 */
type Part = [Shape, number, number, number, number, number, number, Colour, number?];

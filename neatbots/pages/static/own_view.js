// A player's own camera, and the clock by which the page draws a game that runs on the server.

import { eyeOf } from "./players.js";
import { along, clamp, easing, facing, length, raised, sub, yawOf } from "./vectors.js";

const MOST_DRIFT = 0.25; // Game seconds. A clock that is further off than this jumps to the right time.
const STAIR = 60; // The eye smooths out changes of height up to this many UU.
const SWITCH_SECONDS = 0.33;
const KILL_CAM_RANGE = 190; // The camera stays this many UU from the killer, and WALL_GAP from any wall.
const WALL_GAP = 14;
const KILL_CAM_FOV = 85;
const [KILL_CAM_PITCH, CORPSE_PITCH] = [0.16, 0.6]; // How far the camera looks down, in radians.
const SWINGS = [0, 0.5, -0.5, 1, -1, 1.6, -1.6, 2.3, -2.3, Math.PI];
const KILLER_SECONDS = 4;

/**
 * The page's estimate of the game's time. It runs evenly, and drifts towards the times of the frames, which arrive
 * unevenly.
 */
export class GameClock {
  time = 0;
  /** How late recent frames have arrived, at most, in game seconds. */
  jitter = 0;
  #newest = { time: 0, at: 0 };

  /**
   * Note that a frame with this game time has arrived. `rate` is the game seconds in a real second.
   * @type {(time: number, rate: number) => void}
   */
  noteFrame(time, rate) {
    const at = performance.now() / 1000;
    const late = (at - this.#newest.at) * rate - (time - this.#newest.time);
    this.jitter = Math.max(0.995 * this.jitter, late < MOST_DRIFT ? Math.min(late, 0.1) : 0);
    this.#newest = { time, at };
  }

  /**
   * Move the clock on by `seconds` real seconds.
   * @type {(seconds: number, status: Status) => void}
   */
  advance(seconds, { phase, rate, step }) {
    const since = phase === "running" ? (performance.now() / 1000 - this.#newest.at) * rate : 0;
    const target = this.#newest.time + Math.min(since, 2 * step);
    const next = this.time + seconds * rate;
    const follows = phase === "running" && Math.abs(target - next) < MOST_DRIFT;
    this.time = follows ? Math.min(next + (target - next) * easing(seconds, 0.15), target + step) : target;
  }
}

/** The first-person camera of the person who is playing. */
export class OwnView {
  /** How far the weapon is lowered during a switch, from 0 to 1. */
  lowered = 0;
  /** The slot of whoever last killed this player. */
  killer = -1;
  /** @type {Camera} */
  camera = { eye: [0, 0, 0], yaw: 0, pitch: 0, fov: 100 };
  /** @type {Vec} */
  #lastPlace = [0, 0, 0];
  #deadFor = 0;
  /**
   * The slot of whom the camera follows after a death. It is undefined for the player's own body, and null in life.
   * @type {number | undefined | null}
   */
  #watched = null;
  /** The direction from whom the camera follows to the camera. */
  #bearing = 0;

  /**
   * Put the camera at a living player's eye.
   * @type {(player: Player, own: Own, aim: { yaw: number, pitch: number }, fov: number, seconds: number) => void}
   */
  live(player, own, { yaw, pitch }, fov, seconds) {
    const eye = eyeOf(player);
    const last = this.camera.eye;
    // Stairs and crouching move the body in one step, and the eye follows a little later.
    if (player.grounded && Math.abs(eye[2] - last[2]) < STAIR && length(sub(eye, last)) < 2 * STAIR) {
      eye[2] = last[2] + (eye[2] - last[2]) * easing(seconds, 0.04);
    }
    this.lowered = clamp(this.lowered + ((own.next_weapon >= 0 ? 1 : -1) * seconds) / SWITCH_SECONDS, 0, 1);
    this.camera = { eye, yaw, pitch, fov, inside: player.slot };
    this.#lastPlace = player.place;
    this.#deadFor = 0;
    this.#watched = null;
  }

  /**
   * Show a dead player its killer, from the side on which it died. If it has no living killer, show its own body. In a
   * game without respawns, the camera goes on to a living teammate.
   * @type {(moment: Frame, self: Player, solids: import("./solids.js").Solids, fov: number, seconds: number) => void}
   */
  watchKiller(moment, self, solids, fov, seconds) {
    if (this.#watched === null && this.camera.inside === undefined) this.#lastPlace = self.place;
    this.#deadFor += seconds;
    const subject = this.#subjectFor(moment, self);
    const place = raised(subject?.place ?? this.#lastPlace, subject ? 20 : -20);
    const isCut = subject?.slot !== this.#watched;
    if (isCut) this.#bearing = subject ? yawOf(sub(this.camera.eye, place)) : this.camera.yaw + Math.PI;
    this.#watched = subject?.slot;
    const pitch = subject ? KILL_CAM_PITCH : CORPSE_PITCH;
    /** @type {(bearing: number) => number} */
    const room = (bearing) => solids.distanceAlong(place, facing(bearing, pitch), KILL_CAM_RANGE + WALL_GAP) - WALL_GAP;
    // If a wall is in the way, the camera swings to the nearest side that has room.
    const clear = SWINGS.find((swing) => room(this.#bearing + swing) > 0.7 * KILL_CAM_RANGE) ?? 0;
    this.#bearing += clear * (isCut ? 1 : easing(seconds, 0.15));
    const eye = along(place, facing(this.#bearing, pitch), Math.max(room(this.#bearing), WALL_GAP));
    this.camera = { eye, yaw: this.#bearing + Math.PI, pitch: -pitch, fov: Math.min(fov, KILL_CAM_FOV) };
  }

  /** @type {(moment: Frame, self: Player) => Player | undefined} */
  #subjectFor({ players, gameStatus }, self) {
    if (gameStatus?.roles[self.slot] && this.#deadFor > KILLER_SECONDS) {
      const mates = players.filter(
        ({ alive, slot }) => alive && gameStatus.teams[slot] === gameStatus.teams[self.slot],
      );
      return mates.find(({ slot }) => gameStatus.roles[slot] === "protector") ?? mates[0];
    }
    const killer = players[this.killer];
    return killer?.alive && killer.slot !== self.slot ? killer : undefined;
  }
}

// A player's own camera, and the clock by which the page draws a game that runs on the server.

import { eyeOf } from "./players.js";
import { clamp, easing, length, pitchOf, sub, wrap, yawOf } from "./vectors.js";

const MOST_DRIFT = 0.25; // Game seconds. A clock that is further off than this jumps to the right time.
const STAIR = 60; // The eye smooths out changes of height up to this many UU.
const SWITCH_SECONDS = 0.33;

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
  }

  /**
   * Leave the camera where the player died, and turn it towards the killer.
   * @type {(moment: Frame, fov: number, seconds: number) => void}
   */
  lie(moment, fov, seconds) {
    const { eye, yaw, pitch, inside } = this.camera;
    const killer = moment.players[this.killer];
    if (!killer?.alive || killer.slot === inside) return;
    const line = sub(killer.place, eye);
    const share = easing(seconds, 0.2);
    this.camera = {
      eye,
      inside,
      fov,
      yaw: yaw + wrap(yawOf(line) - yaw) * share,
      pitch: pitch + (pitchOf(line) - pitch) * share,
    };
  }
}

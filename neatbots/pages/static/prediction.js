// Predicts the person's own movement, so that it answers the keys at once however far away the server is.
//
// The page runs ahead of the frames that it receives by the network's round trip. It stamps each input with the step
// that it is meant for, and the server keeps the input until that step. Each frame gives the body's exact state, from
// which the page plays its unanswered inputs again. If the server saw things differently, for example because of a
// blast, the view glides to the new result.

import { stepBody } from "./movement.js";
import { along, easing, length, mix, scale, sub } from "./vectors.js";

// These times are in game seconds.
const MOST_LEAD = 0.45; // The page never runs further ahead of the frames than this.
const LEAD_MEMORY = 2; // The lead covers the slowest round trip of about this much of the past.
const MOST_DRIFT = 0.25; // A clock that is further off than this jumps to the right time.
const GLIDE = 0.1; // The time constant with which a correction is taken up.
const FURTHEST_GLIDE = 150; // A correction of more UU than this is made at once.
const SEND_PAUSE = 7; // The least milliseconds between two inputs that only turn the view.
const CURRENT_STEPS = 1.5; // Only a step that began at most this many steps ago may take an input.
const MOST_QUEUED = 8; // Presses and releases that may wait for a step.

/** @typedef {Controls & { number: number, self_at: number, view: number }} SentInput */

/** The person's inputs, and the body that they lead to. */
export class Predictor {
  /** The game time at which the person's own body is shown. */
  time = 0;
  /** The number of the latest input that has been sent. */
  sent = 0;
  #lead = 0;
  /**
   * The round trips that were measured lately, each with the game time of the frame that ended it.
   * @type {{ time: number, seconds: number }[]}
   */
  #trips = [];
  /**
   * Presses and releases that have yet to be given a step.
   * @type {Controls[]}
   */
  #queued = [];
  /**
   * The inputs that the server has not yet carried out, each with the frames' time when it was sent.
   * @type {(SentInput & { sentAt: number | null })[]}
   */
  #pending = [];
  #sentAt = 0;
  /**
   * The body in the newest frame, and then after each step that has been predicted.
   * @type {BodyState[]}
   */
  #path = [];
  #view = 0;
  #isAlive = false;
  /** @type {Player[]} */
  #others = [];
  /**
   * What is left of the corrections, which is added to the place that is shown.
   * @type {Vec}
   */
  #error = [0, 0, 0];

  /**
   * @param {import("./features.js").World} world
   * @param {(input: SentInput) => void} send
   */
  constructor(world, send) {
    this.world = world;
    this.send = send;
  }

  /**
   * Note a press, a release or a choice of weapon, with the aim at that moment. It gets a step of its own.
   * @param {Controls} controls
   */
  queue(controls) {
    this.#queued = [...this.#queued, controls].slice(-MOST_QUEUED);
  }

  /** Whether a choice of weapon has yet to be carried out, and if so which weapon, or else -1. */
  get weaponOnItsWay() {
    return [...this.#pending, ...this.#queued].findLast(({ weapon }) => weapon >= 0)?.weapon ?? -1;
  }

  /** Forget the inputs that are under way, as the server does when the person pauses. */
  letGo() {
    this.#queued = [];
    this.#pending = [];
  }

  /**
   * Start again from the body in a frame.
   * @type {(own: Own, frame: Frame, step: number) => void}
   */
  correct(own, frame, step) {
    const shown = this.#isAlive && own.view === this.#view ? this.#placeAt(this.time) : null;
    const until = this.#path.at(-1)?.time ?? 0;
    this.#measureTrips(own, frame.time, step);
    this.#pending = this.#pending.filter(({ number }) => number > own.answered);
    this.#view = own.view;
    this.#isAlive = frame.players[own.slot].alive;
    this.#others = frame.players.filter(({ alive, slot }) => alive && slot !== own.slot);
    this.#path = [own.body];
    const waiting = [...this.#pending];
    for (let time = own.body.time; time < until - step / 2; time += step) this.#step(this.#takeDue(waiting), step);
    const error = shown && along(this.#error, sub(shown, this.#placeAt(this.time)));
    this.#error = error && length(error) < FURTHEST_GLIDE ? error : [0, 0, 0];
  }

  /** @type {(own: Own, time: number, step: number) => void} */
  #measureTrips(own, time, step) {
    for (const input of this.#pending) {
      if (input.number > own.heard || input.sentAt === null) continue;
      this.#trips.push({ time, seconds: time - input.sentAt });
      input.sentAt = null;
    }
    const newest = this.#trips.at(-1)?.time ?? 0;
    this.#trips = this.#trips.filter((trip) => trip.time > newest - LEAD_MEMORY);
    this.#lead = Math.min(Math.max(step, ...this.#trips.map(({ seconds }) => seconds)) + step, MOST_LEAD);
  }

  /**
   * Remove and return the input that the server will take in the next step of the path, if there is one.
   * @param {SentInput[]} waiting
   */
  #takeDue(waiting) {
    const { time, keys } = this.#path[this.#path.length - 1];
    /** @type {(input: SentInput | undefined) => boolean} */
    const isDue = (input) => input !== undefined && input.self_at <= time + this.world.constants.rounding;
    while (isDue(waiting[1]) && waiting[0].keys === keys && waiting[0].weapon < 0) waiting.shift();
    return isDue(waiting[0]) ? waiting.shift() : undefined;
  }

  /** @type {(input: SentInput | undefined, step: number) => void} */
  #step(input, step) {
    const body = this.#path[this.#path.length - 1];
    // The server ignores the angles of an input that was made before it turned the view itself.
    const taken = input && input.view !== this.#view ? { ...input, yaw: body.yaw, pitch: body.pitch } : input;
    const next = this.#isAlive ? stepBody(this.world, body, taken, step, this.#others) : null;
    this.#path.push(next ?? { ...body, time: body.time + step });
  }

  /**
   * Move on by `seconds` real seconds, and make and send the inputs of the steps that have begun.
   * @param {number} seconds
   * @param {number} framesTime The game time that the frames have reached.
   * @param {Status} status
   * @param {Controls | null} controls The keys and the view now, or null while the page does not have the mouse.
   */
  advance(seconds, framesTime, { phase, rate, step }, controls) {
    if (this.#path.length === 0) return;
    this.#error = scale(this.#error, 1 - easing(seconds * rate, GLIDE));
    if (phase !== "running") {
      this.#path.length = 1;
      this.time = this.#path[0].time;
      return;
    }
    const target = framesTime + this.#lead;
    const next = this.time + seconds * rate;
    const wanted = Math.abs(target - next) < MOST_DRIFT ? next + (target - next) * easing(seconds, 0.3) : target;
    this.time = Math.min(Math.max(wanted, this.time), this.#path[0].time + MOST_LEAD + step);
    while (this.#path[this.#path.length - 1].time < this.time) {
      // After a stall, an input for one of the steps that are being caught up would reach the server too late.
      const isCurrent = this.#path[this.#path.length - 1].time >= this.time - CURRENT_STEPS * step;
      this.#step(controls && isCurrent ? this.#makeInput(controls, framesTime) : undefined, step);
    }
  }

  /** @type {(controls: Controls, framesTime: number) => SentInput | undefined} */
  #makeInput(controls, framesTime) {
    if (this.#queued.length === 0 && performance.now() < this.#sentAt + SEND_PAUSE) return undefined;
    const self_at = this.#path[this.#path.length - 1].time;
    const input = { ...(this.#queued.shift() ?? controls), number: ++this.sent, view: this.#view, self_at };
    this.#sentAt = performance.now();
    this.#pending.push({ ...input, sentAt: framesTime });
    this.send(input);
    return input;
  }

  /** @param {number} time */
  #placeAt(time) {
    const later = this.#path.findIndex((body) => body.time >= time);
    if (later <= 0) return this.#path[later < 0 ? this.#path.length - 1 : 0].place;
    const [before, after] = [this.#path[later - 1], this.#path[later]];
    return mix(before.place, after.place, (time - before.time) / (after.time - before.time));
  }

  /**
   * Return a living player with the predicted place and pose.
   * @type {(player: Player) => Player}
   */
  shown(player) {
    const { velocity, grounded, crouched } = this.#path[this.#path.length - 1];
    return { ...player, place: along(this.#placeAt(this.time), this.#error), velocity, grounded, crouched };
  }

  /**
   * Return the lifts' heights and how far the doors are open, at the predicted time, so that a rider stays on its lift.
   * @returns {Pick<Frame, "lifts" | "doors">}
   */
  movers() {
    const poses = this.world.moversAt(this.#path[this.#path.length - 1].moversStartedAt, this.time, 1);
    const { lift_count } = this.world.physics;
    return {
      lifts: poses.slice(0, lift_count).map(({ high }) => high[2]),
      doors: poses.slice(lift_count).map(({ share }) => share),
    };
  }
}

// Stores the frames of a match, and interpolates between them to give the state at any moment.

import { isFlagEvent } from "./flags.js";
import { along, clamp, length, mix, scale, sub, wrap } from "./vectors.js";

/**
 * A body that moves further between two frames than TELEPORT UU, plus half of what FASTEST UU a second would cover, has
 * respawned or teleported. It is not interpolated.
 */
const FASTEST = 2800;
const TELEPORT = 120;

/** @type {(values: number[], first: number) => Vec} */
const vec = (values, first) => [values[first], values[first + 1], values[first + 2]];

/**
 * Expand a frame from the compact arrays that the server sends into objects.
 * @type {(sent: SentFrame, facts: Facts) => Frame}
 */
function decode(sent, facts) {
  /** @type {(values: number[], name: string) => boolean} */
  const has = (values, name) => Boolean((values[5] >> facts.flags.indexOf(name)) & 1);
  return {
    ...sent,
    gameStatus: sent.contest,
    players: sent.poses.map((values, slot) => ({
      slot,
      name: sent.names[slot],
      place: vec(values, 0),
      velocity: [0, 0, 0],
      yaw: values[3],
      pitch: values[4],
      weapon: values[6],
      health: values[7],
      score: values[8],
      deaths: values[9],
      alive: has(values, "alive"),
      firing: has(values, "firing"),
      crouched: has(values, "crouched"),
      grounded: has(values, "grounded"),
      shielding: has(values, "shielding"),
      amplified: has(values, "amplified"),
      protected: has(values, "protected"),
    })),
    flights: sent.flights.map((values) => {
      const [serial, kind, owner, load] = values;
      return { serial, kind, owner, load, place: vec(values, 4), velocity: [0, 0, 0] };
    }),
    drops: sent.drops.map((values) => ({ weapon: values[0], place: vec(values, 1) })),
    effects: sent.effects.map((values) => {
      const [time, kind, slot, other, what, amount] = values;
      return { time, kind: facts.effects[kind], slot, other, what, amount, place: vec(values, 6), end: vec(values, 9) };
    }),
  };
}

/**
 * Return whether a player moved continuously between two frames, without dying or teleporting.
 * @type {(before: Player | undefined, after: Player | undefined, seconds: number) => boolean}
 */
const isOneMove = (before, after, seconds) =>
  Boolean(before?.alive && after?.alive && before.name === after.name && before.deaths === after.deaths) &&
  length(sub(after?.place ?? [0, 0, 0], before?.place ?? [0, 0, 0])) < TELEPORT + FASTEST * seconds * 0.5;

/**
 * Return the projectiles at a time between two frames, including those launched or ended between them.
 * @type {(before: Frame, after: Frame, time: number) => Flight[]}
 */
function flightsBetween(before, after, time) {
  /** @type {Map<number, { flight: Flight, since: number }>} */
  const starts = new Map(before.flights.map((flight) => [flight.serial, { flight, since: before.time }]));
  const ends = new Map(after.flights.map(({ serial, place }) => [serial, { place, time: after.time }]));
  for (const effect of after.effects) {
    const { other: serial, what: kind, slot: owner, place } = effect;
    if (effect.kind === "impact") ends.set(serial, effect);
    if (effect.kind === "launch") {
      starts.set(serial, { flight: { serial, kind, owner, load: 1, place, velocity: [0, 0, 0] }, since: effect.time });
    }
  }
  // A replay of version 1 does not say which projectile is which.
  const flights = before.flights.filter((flight) => flight.serial < 0);
  for (const [serial, { flight, since }] of starts) {
    const end = ends.get(serial);
    if (serial < 0 || !end || time < since || time > end.time) continue;
    const velocity = scale(sub(end.place, flight.place), 1 / Math.max(end.time - since, 1e-3));
    flights.push({ ...flight, velocity, place: along(flight.place, velocity, time - since) });
  }
  return flights;
}

/** The frames of one match in order of time, with its kills, its flags' events and its bots' log lines. */
export class Timeline {
  /** @type {Frame[]} */
  frames = [];
  /** @type {Kill[]} */
  kills = [];
  /** @type {{ time: number, slot: number, name: string, text: string }[]} */
  logs = [];

  /** @param {Facts} facts */
  constructor(facts) {
    this.facts = facts;
  }

  /** The game time of the first frame. */
  get start() {
    return this.frames[0]?.time ?? 0;
  }

  /** The game time of the last frame. */
  get end() {
    return this.frames.at(-1)?.time ?? 0;
  }

  /**
   * Decode a frame from the server, append it, and return it.
   * @type {(sent: SentFrame) => Frame}
   */
  add(sent) {
    const frame = decode(sent, this.facts);
    const last = this.frames.at(-1);
    this.facts.gameStatus = frame.gameStatus;
    // A frame may come again when a player joins a paused game.
    if (last && last.time >= frame.time) this.frames.pop();
    this.frames.push(
      last && last.time >= frame.time ? { ...frame, effects: [...last.effects, ...frame.effects] } : frame,
    );
    for (const effect of frame.effects) {
      if (effect.kind !== "kill" && !isFlagEvent(effect)) continue;
      this.kills.push({ effect, killer: sent.names[effect.slot] ?? "", victim: sent.names[effect.other] ?? "" });
    }
    for (const [slot, text] of sent.logs ?? []) this.logs.push({ time: sent.time, slot, name: sent.names[slot], text });
    return frame;
  }

  /**
   * Discard the frames and kills that are not needed to show this time or later.
   * @param {number} time
   */
  forgetBefore(time) {
    this.frames.splice(0, this.indexAt(time));
    this.kills = this.kills.filter((kill) => kill.effect.time >= time);
  }

  /**
   * Return the index of the last frame that is not after this time.
   * @param {number} time
   */
  indexAt(time) {
    let [low, high] = [0, this.frames.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (this.frames[middle].time <= time) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  /**
   * Return the effects later than `after`, up to and including `until`.
   * @type {(after: number, until: number) => Effect[]}
   */
  effects(after, until) {
    const frames = this.frames.slice(this.indexAt(after), this.indexAt(until) + 2);
    return frames.flatMap((frame) => frame.effects.filter((effect) => after < effect.time && effect.time <= until));
  }

  /**
   * Return the state at a game time, interpolated between two frames. After the last frame, bodies are extrapolated for
   * at most one more frame's length.
   * @type {(time: number) => Frame}
   */
  at(time) {
    const index = Math.max(Math.min(this.indexAt(time), this.frames.length - 2), 0);
    const [before, after] = [this.frames[index], this.frames[index + 1] ?? this.frames[index]];
    const seconds = Math.max(after.time - before.time, 1e-3);
    const share = clamp((time - before.time) / seconds, 0, 2);
    const base = share < 1 ? before : after;
    const players = base.players.map((player, slot) => {
      const [from, to] = [before.players[slot], after.players[slot]];
      if (before === after || !isOneMove(from, to, seconds)) {
        const fell = after.effects.find((effect) => effect.kind === "kill" && effect.other === slot);
        return fell && share < 1 && fell.time <= time ? { ...player, alive: false } : player;
      }
      return {
        ...player,
        place: this.#placeOf(index, slot, share),
        velocity: scale(sub(to.place, from.place), 1 / seconds),
        yaw: from.yaw + wrap(to.yaw - from.yaw) * Math.min(share, 1),
        pitch: from.pitch + (to.pitch - from.pitch) * Math.min(share, 1),
      };
    });
    const lifts = before.lifts.map((height, lift) => height + ((after.lifts[lift] ?? height) - height) * share);
    const doors = before.doors?.map((open, door) => open + ((after.doors?.[door] ?? open) - open) * share);
    const flights = share < 1 ? flightsBetween(before, after, time) : after.flights;
    return { ...base, time, players, lifts, doors, flights };
  }

  /**
   * Return a player's location between two frames. A Catmull-Rom curve rounds the corners that four frames a second
   * would leave. It never dips below the straight line, so the body stays above the floor.
   * @type {(index: number, slot: number, share: number) => Vec}
   */
  #placeOf(index, slot, share) {
    const [earlier, from, to, later] = [-1, 0, 1, 2].map((step) => this.frames[index + step]?.players[slot]);
    const straight = mix(from.place, to.place, share);
    const move = sub(to.place, from.place);
    const seconds = this.frames[index + 1].time - this.frames[index].time;
    if (share >= 1 || !isOneMove(earlier, from, seconds) || !isOneMove(to, later, seconds)) return straight;
    const bend = mix(sub(sub(from.place, earlier.place), move), sub(move, sub(later.place, to.place)), share);
    const curved = along(straight, bend, 0.5 * share * (1 - share));
    return [curved[0], curved[1], from.grounded && to.grounded ? straight[2] : Math.max(curved[2], straight[2])];
  }
}

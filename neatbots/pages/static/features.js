// The parts of a level that act on a body: lifts and doors, jump pads, and volumes such as water.
//
// This repeats gamebots_sim/stepping/movers.py and features.py. Teleporters are left to the server, since some choose
// their exit at random.

import { distanceToFace, facesOf, Solids } from "./solids.js";
import { along, clamp, flat, length, raised, scale, sub, unpackFloats } from "./vectors.js";

/** A timer counts as due this many game seconds early, because sums of steps are not exact. */
export const MOMENT = 1e-6;
export const NONE = -1; // As the index of a lift or of a volume.
/**
 * Nearly straight up, and askew enough that a ray from a place with round coordinates passes through no edge.
 * @type {Vec}
 */
const OUTWARDS = [0.0137, 0.0291, 0.9995];

/** @typedef {{ low: Vec, high: Vec, velocity: Vec, share: number }} MoverPose */

/** @type {(mover: Physics["movers"][0]) => number} */
const cycleOf = ({ travel, wait }) => 2 * travel + wait;

/**
 * Return how far a mover is from its resting position, from 0 to 1, this long after it started.
 * @type {(mover: Physics["movers"][0], elapsed: number) => number}
 */
function shareOf(mover, elapsed) {
  const share = clamp(Math.min(elapsed, cycleOf(mover) - elapsed) / mover.travel, 0, 1);
  return mover.eased ? share * share * (3 - 2 * share) : share;
}

/** @type {(place: Vec, low: Vec, high: Vec) => boolean} */
const isInBox = (place, low, high) => place.every((value, axis) => low[axis] <= value && value <= high[axis]);

/** A level as a body meets it. */
export class World {
  #shapes;

  /** @param {Physics} physics */
  constructor(physics) {
    this.physics = physics;
    this.constants = physics.constants;
    this.solids = new Solids(facesOf(unpackFloats(physics.triangles)), physics.constants);
    this.#shapes = physics.volumes.map(({ shape }) => facesOf(unpackFloats(shape)));
  }

  /** @param {BodyState} body */
  halfHeightOf(body) {
    return body.crouched ? this.constants.crouchedHalfHeight : this.constants.halfHeight;
  }

  /** @param {BodyState} body */
  gravityOn(body) {
    return (this.physics.volumes[body.volume] ?? this.physics).gravity;
  }

  /** @param {BodyState} body */
  isInWater(body) {
    return this.physics.volumes[body.volume]?.water ?? false;
  }

  /**
   * Return where the lifts, and then the doors, are at a game time, and how fast they moved in the `seconds` before.
   * @type {(startedAt: number[], time: number, seconds: number) => MoverPose[]}
   */
  moversAt(startedAt, time, seconds) {
    return this.physics.movers.map((mover, number) => {
      const share = shareOf(mover, time - startedAt[number]);
      const moved = share - shareOf(mover, time - seconds - startedAt[number]);
      return {
        low: along(mover.rest_low, mover.low_shift, share),
        high: along(mover.rest_high, mover.high_shift, share),
        velocity: scale(mover.high_shift, moved / seconds),
        share,
      };
    });
  }

  /**
   * Apply what a body touches at the end of a step. This changes the body.
   * @param {BodyState} body
   */
  touchFeatures(body) {
    if (body.lift !== NONE) this.#startIfIdle(body, body.lift);
    this.#touchPads(body);
    this.#touchDoors(body);
    body.volume = this.#volumeAt(body.place);
    const eye = raised(body.place, body.crouched ? this.constants.crouchedEyeHeight : this.constants.eyeHeight);
    body.submerged = this.isInWater(body) && Boolean(this.physics.volumes[this.#volumeAt(eye)]?.water);
  }

  /** @type {(body: BodyState, number: number) => void} */
  #startIfIdle(body, number) {
    const mover = this.physics.movers[number];
    if (body.time + MOMENT >= body.moversStartedAt[number] + cycleOf(mover)) {
      body.moversStartedAt[number] = body.time + mover.delay;
    }
  }

  /** @param {BodyState} body */
  #touchPads(body) {
    for (const pad of this.physics.pads) {
      const gap = sub(pad.location, body.place);
      const isBeside = length(flat(gap)) < pad.radius + this.constants.radius;
      if (isBeside && Math.abs(gap[2]) < pad.half_height + this.halfHeightOf(body) && body.velocity[2] <= 0) {
        Object.assign(body, { velocity: pad.velocity, grounded: false, lift: NONE });
      }
    }
  }

  /** @param {BodyState} body */
  #touchDoors(body) {
    /** @type {Vec} */
    const size = [this.constants.radius, this.constants.radius, this.halfHeightOf(body)];
    for (const [number, door] of this.physics.movers.entries()) {
      const isDoor = number >= this.physics.lift_count;
      if (!isDoor || !isInBox(body.place, sub(door.trigger_low, size), along(door.trigger_high, size))) continue;
      this.#startIfIdle(body, number);
      const elapsed = body.time - body.moversStartedAt[number];
      // A door that is closing opens again from where it is.
      if (elapsed > door.travel + door.wait) body.moversStartedAt[number] = body.time - (cycleOf(door) - elapsed);
    }
  }

  /**
   * Return the index of the last volume that holds a place, or NONE. A ray from inside a shape crosses an odd number of
   * its faces.
   * @param {Vec} place
   */
  #volumeAt(place) {
    return this.physics.volumes.findLastIndex(({ low, high }, number) => {
      if (!isInBox(place, low, high)) return false;
      const faces = this.#shapes[number];
      const crossed = faces.filter((face) => distanceToFace(face, place, OUTWARDS) < Infinity);
      return faces.length === 0 || crossed.length % 2 === 1;
    });
  }
}

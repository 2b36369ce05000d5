// Moves a body through the level and among other bodies, one short stride at a time.
//
// This repeats gamebots_sim/movement/collision.py. Bouncing off another player's head is left to the server, since its
// direction is random.

import { NONE } from "./features.js";
import { gapToBox } from "./solids.js";
import { along, dot, flat, length, sub, unit } from "./vectors.js";

/**
 * What is round a body during one step. `others` are the other living players.
 * @typedef {{ world: import("./features.js").World, movers: import("./features.js").MoverPose[], others: Player[] }} Surroundings
 */

/**
 * Find the floor that a body with its feet at this height could step to, the lift that it is on, and the ceiling.
 * @type {(around: Surroundings, centre: Vec, feet: number) => { floor: number, ceiling: number, lift: number }}
 */
export function headroom({ world, movers }, centre, feet) {
  const knee = feet + world.constants.stepHeight;
  const room = { ...world.solids.floorAndCeiling(centre, knee), lift: NONE };
  for (const [number, mover] of movers.entries()) {
    const top = mover.high[2];
    if (length(gapToBox(mover, centre)) < world.constants.radius && room.floor <= top && top <= knee) {
      Object.assign(room, { floor: top, lift: number });
    }
  }
  return room;
}

/**
 * Push a body horizontally out of the walls and movers. Walls that rise less than `step` UU are stepped over.
 * @type {(around: Surroundings, start: Vec, halfHeight: number, step: number) => { isFree: boolean, centre: Vec }}
 */
function clearOfWalls({ world, movers }, start, halfHeight, step) {
  const { radius, skin, stepHeight, pushes } = world.constants;
  const feet = start[2] - halfHeight;
  const knee = feet + stepHeight;
  const head = start[2] + halfHeight - skin;
  let centre = start;
  for (let push = 0; push < pushes; push++) {
    let gap = world.solids.nearestWall(centre, feet + step, knee, head);
    for (const mover of movers) {
      const toMover = gapToBox(mover, centre);
      if (length(toMover) < length(gap) && mover.high[2] > knee && mover.low[2] < head) gap = toMover;
    }
    const distance = length(gap);
    if (distance >= radius) return { isFree: true, centre };
    if (distance < 1e-6) break;
    centre = along(centre, gap, (radius + skin - distance) / distance);
  }
  return { isFree: false, centre };
}

/** @type {(around: Surroundings, body: BodyState, wanted: Vec) => Vec} */
function clearOfPlayers({ world, others }, body, wanted) {
  const { radius, skin, halfHeight, crouchedHalfHeight } = world.constants;
  let centre = wanted;
  for (const other of others) {
    const gap = sub(centre, other.place);
    const height = world.halfHeightOf(body) + (other.crouched ? crouchedHalfHeight : halfHeight) - skin;
    if (length(flat(gap)) < 2 * radius && Math.abs(gap[2]) < height) {
      centre = along(centre, unit(flat(gap)), 2 * radius + skin - length(flat(gap)));
    }
  }
  return centre;
}

/**
 * Return where a horizontal stride ends after sliding along walls and players. The body loses the part of its velocity
 * that points into whatever stopped it.
 * @type {(around: Surroundings, body: BodyState, stride: Vec) => { isFree: boolean, centre: Vec }}
 */
function slide(around, body, stride) {
  const { world } = around;
  const { stride: longest, stepHeight, airStep } = world.constants;
  const wanted = along(body.place, flat(stride));
  let beside = clearOfPlayers(around, body, wanted);
  if (length(sub(beside, body.place)) >= longest) beside = along(body.place, unit(sub(beside, body.place)), longest);
  const step = body.grounded || world.isInWater(body) ? stepHeight : airStep;
  const cleared = clearOfWalls(around, beside, world.halfHeightOf(body), step);
  const centre = cleared.isFree ? cleared.centre : body.place;
  const push = sub(centre, wanted);
  if (dot(push, push) > 1e-12) {
    const normal = unit(push);
    body.velocity = along(body.velocity, normal, Math.max(-dot(body.velocity, normal), 0));
  }
  return { isFree: cleared.isFree, centre };
}

/**
 * Put a body in the air, and off any lift that it stood on.
 * @param {BodyState} body
 */
export function leaveGround(body) {
  body.grounded = false;
  body.lift = NONE;
}

/**
 * Move a body that is on the ground by one stride. At a ledge, a body that `isCareful` stops, and any other falls.
 * @type {(around: Surroundings, body: BodyState, stride: Vec, isCareful: boolean) => void}
 */
export function strideOnGround(around, body, stride, isCareful) {
  const halfHeight = around.world.halfHeightOf(body);
  const feet = body.place[2] - halfHeight;
  const { centre } = slide(around, body, stride);
  const { floor, ceiling, lift } = headroom(around, centre, feet);
  const hasFloor = floor >= feet - around.world.constants.stepHeight;
  if (hasFloor && ceiling - floor >= 2 * halfHeight) {
    body.place = [centre[0], centre[1], floor + halfHeight];
    body.lift = lift;
  } else if (hasFloor || isCareful) {
    body.velocity = [0, 0, 0];
  } else {
    body.place = centre;
    leaveGround(body);
  }
}

/**
 * Move a body that is in the air or in water by one stride, and return whether it has landed.
 * @type {(around: Surroundings, body: BodyState, stride: Vec) => boolean}
 */
export function strideInAir(around, body, stride) {
  const { world } = around;
  const { airStep } = world.constants;
  const halfHeight = world.halfHeightOf(body);
  const feet = body.place[2] - halfHeight;
  const slid = slide(around, body, stride);
  let { isFree, centre } = slid.isFree ? slid : clearOfWalls(around, slid.centre, halfHeight, airStep);
  let room = headroom(around, centre, feet);
  // The body is wedged between steep faces, which then serve as a floor.
  if (!isFree || room.ceiling - room.floor < 2 * halfHeight) {
    centre = body.place;
    room = headroom(around, centre, feet);
    if (!clearOfWalls(around, centre, halfHeight, airStep).isFree) room.floor = Math.max(room.floor, feet);
  }
  let height = centre[2] + stride[2];
  if (height + halfHeight > room.ceiling) {
    height = room.ceiling - halfHeight;
    body.velocity = [body.velocity[0], body.velocity[1], Math.min(body.velocity[2], 0)];
  }
  body.place = [centre[0], centre[1], Math.max(height, room.floor + halfHeight)];
  if (height - halfHeight > room.floor || body.velocity[2] > 0) return false;
  body.velocity = flat(body.velocity);
  if (world.isInWater(body)) return false;
  body.grounded = true;
  body.lift = room.lift;
  return true;
}

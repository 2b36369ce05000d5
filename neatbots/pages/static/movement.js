// One step of a person's own movement, as the simulator would play it.
//
// This repeats gamebots_sim/host/controls.py, and motion.py, leaps.py and swimming.py in gamebots_sim/movement/, for the
// rules that a person has. A change to either side needs the same change to the other, and a test compares them.

import { headroom, leaveGround, strideInAir, strideOnGround } from "./collision.js";
import { MOMENT, NONE } from "./features.js";
import { along, clamp, dot, facing, flat, length, raised, scale, turned, unit } from "./vectors.js";

/** @typedef {import("./collision.js").Surroundings} Surroundings */

/** The bits of `Key` in gamebots_sim/host/controls.py. */
export const KEY = { forward: 1, back: 2, left: 4, right: 8, jump: 16, crouch: 32, walk: 64, fire: 128, altFire: 256 };
const DODGE_ANGLES = new Map([
  [KEY.forward, 0],
  [KEY.back, Math.PI],
  [KEY.left, -Math.PI / 2],
  [KEY.right, Math.PI / 2],
]);

/** @type {(body: BodyState, key: number) => number} */
const holds = (body, key) => Number((body.keys & key) !== 0);

/** @type {(velocity: Vec, top: number) => Vec} */
const limited = (velocity, top) => scale(velocity, Math.min(1, top / Math.max(length(velocity), 1e-9)));

/**
 * Return the body after one of the server's steps, which lasts `seconds` game seconds.
 * @param {import("./features.js").World} world
 * @param {BodyState} before
 * @param {Controls | undefined} input The input that the step takes. Without one, the keys and the view stay as they are.
 * @param {number} seconds
 * @param {Player[]} others The other living players.
 * @returns {BodyState}
 */
export function stepBody(world, before, input, seconds, others) {
  const body = { ...before, moversStartedAt: [...before.moversStartedAt], keys: input?.keys ?? before.keys };
  const pressed = body.keys & ~before.keys;
  const dodgeAngle = noteTaps(world, body, pressed);
  const forward = holds(body, KEY.forward) - holds(body, KEY.back);
  const right = holds(body, KEY.right) - holds(body, KEY.left);
  const up = forward * Math.tan(body.pitch) + holds(body, KEY.jump) - holds(body, KEY.crouch);
  const parts = Math.ceil(seconds / world.constants.longestStep - MOMENT);
  for (let part = 0; part < parts; part++) {
    const around = { world, movers: world.moversAt(body.moversStartedAt, body.time, seconds / parts), others };
    if (part === 0 && body.leaps && pressed & KEY.jump) jump(around, body);
    if (part === 0 && body.leaps && dodgeAngle !== null) dodge(around, body, body.yaw + dodgeAngle);
    if (input) {
      body.yaw = input.yaw;
      body.pitch = clamp(input.pitch, world.constants.lowestPitch, world.constants.highestPitch);
    }
    move(around, body, [forward, right, up], seconds / parts);
    body.time += seconds / parts;
    world.touchFeatures(body);
  }
  return body;
}

/**
 * Note the direction keys that have just been pressed, and return the angle of the dodge that they ask for, or null.
 * @type {(world: import("./features.js").World, body: BodyState, pressed: number) => number | null}
 */
function noteTaps(world, body, pressed) {
  let dodgeAngle = null;
  for (const [key, angle] of DODGE_ANGLES) {
    if (!(pressed & key)) continue;
    const isSecond = key === body.tap && body.time <= body.tappedAt + world.constants.doubleTap + MOMENT;
    if (isSecond) dodgeAngle = angle;
    body.tap = isSecond ? 0 : key;
    body.tappedAt = body.time;
  }
  return dodgeAngle;
}

/** @type {(around: Surroundings, body: BodyState) => void} */
function jump({ world, movers }, body) {
  const { jumpSpeed, secondJumpSpeed, apexSpeed } = world.constants;
  if (!body.grounded && !world.isInWater(body)) {
    if (body.jumpedTwice || Math.abs(body.velocity[2]) >= apexSpeed) return;
    body.velocity = raised(flat(body.velocity), secondJumpSpeed * body.jumpBoost);
    body.jumpedTwice = true;
  } else if (!body.crouched) {
    body.velocity = raised(flat(body.velocity), jumpSpeed * body.jumpBoost + (movers[body.lift]?.velocity[2] ?? 0));
    body.fromWater = world.isInWater(body);
    body.jumpedTwice = false;
    leaveGround(body);
  }
}

/** @type {(around: Surroundings, body: BodyState, yaw: number) => void} */
function dodge(around, body, yaw) {
  const { dodgeSpeed, dodgeLift } = around.world.constants;
  const heading = facing(yaw, 0);
  if (body.time + MOMENT < body.dodgeReadyAt || body.isDodging || body.crouched) return;
  if (!body.grounded && !hasWallAlong(around, body.place, scale(heading, -1))) return;
  const across = facing(yaw + Math.PI / 2, 0);
  const velocity = along(scale(heading, dodgeSpeed * body.speed), across, dot(body.velocity, across));
  body.velocity = raised(velocity, dodgeLift);
  body.isDodging = true;
  leaveGround(body);
}

/**
 * Return whether a wall, a lift or a door is near enough in this direction to dodge off.
 * @type {(around: Surroundings, place: Vec, direction: Vec) => boolean}
 */
function hasWallAlong({ world, movers }, place, direction) {
  const reach = world.constants.radius + world.constants.wallDodgeReach;
  const meetsMover = movers.some(({ low, high }) => {
    const spans = place.map((start, axis) => [low, high].map((side) => (side[axis] - start) / direction[axis]));
    const enter = Math.max(...spans.map((span) => Math.min(...span)));
    return enter >= 0 && enter < Math.min(reach, ...spans.map((span) => Math.max(...span)));
  });
  return meetsMover || world.solids.distanceAlong(place, direction, reach) < reach;
}

/**
 * Move a body for `seconds`. `axes` says how far the person is pushing forwards, to the right and upwards.
 * @type {(around: Surroundings, body: BodyState, axes: Vec, seconds: number) => void}
 */
function move(around, body, axes, seconds) {
  const { world, movers } = around;
  takeStance(around, body);
  const before = body.velocity;
  const wish = turned(unit(flat(axes)), body.yaw);
  if (world.isInWater(body) && !(body.fromWater && before[2] > 0)) {
    leaveGround(body);
    body.fromWater = false;
    body.velocity = swim(world, body, unit(turned(axes, body.yaw)), seconds);
  } else {
    body.velocity = body.grounded ? run(world, body, wish, seconds) : fly(world, body, wish, seconds);
  }
  let travel = scale(along(before, body.velocity), seconds / 2);
  if (body.lift !== NONE) {
    body.place = raised(flat(body.place), movers[body.lift].high[2] + world.halfHeightOf(body));
    travel = along(travel, flat(movers[body.lift].velocity), seconds);
  }
  const strides = Math.ceil(length(travel) / world.constants.stride);
  for (let stride = 0; stride < strides; stride++) {
    const part = scale(travel, 1 / strides);
    if (body.grounded) strideOnGround(around, body, part, body.crouched || holds(body, KEY.walk) > 0);
    else if (strideInAir(around, body, part)) return land(world, body);
  }
}

/** @type {(around: Surroundings, body: BodyState) => void} */
function takeStance(around, body) {
  const { world } = around;
  const crouches = holds(body, KEY.crouch) > 0 && body.grounded;
  if (crouches === body.crouched) return;
  const feet = body.place[2] - world.halfHeightOf(body);
  if (crouches || headroom(around, body.place, feet).ceiling >= feet + 2 * world.constants.halfHeight) {
    body.crouched = crouches;
    body.place = raised(flat(body.place), feet + world.halfHeightOf(body));
  }
}

/** @type {(world: import("./features.js").World, body: BodyState) => void} */
function land(world, body) {
  body.jumpedTwice = false;
  if (!body.isDodging) return;
  body.isDodging = false;
  body.dodgeReadyAt = body.time + world.constants.dodgeRest;
  body.velocity = scale(body.velocity, world.constants.dodgeLandingShare);
}

/** @type {(world: import("./features.js").World, body: BodyState, wish: Vec, seconds: number) => Vec} */
function run(world, body, wish, seconds) {
  const { brakedSpeed, acceleration, runSpeed, walkFraction } = world.constants;
  const velocity = flat(body.velocity);
  const speed = length(velocity);
  if (length(wish) === 0) {
    return speed < brakedSpeed ? [0, 0, 0] : scale(velocity, Math.max(1 - 2 * body.friction * seconds, 0));
  }
  // Friction swings the velocity towards the wanted direction.
  const swung = along(velocity, along(velocity, wish, -speed), -Math.min(body.friction * seconds, 1));
  const pace = body.crouched || holds(body, KEY.walk) ? walkFraction : 1;
  return limited(along(swung, wish, acceleration * seconds), runSpeed * body.speed * pace);
}

/** @type {(world: import("./features.js").World, body: BodyState, wish: Vec, seconds: number) => Vec} */
function fly(world, body, wish, seconds) {
  const { runSpeed, airControl, acceleration, terminalSpeed } = world.constants;
  const velocity = flat(body.velocity);
  const top = Math.max(length(velocity), runSpeed * body.speed);
  const rising = body.velocity[2] - world.gravityOn(body) * seconds;
  return raised(
    limited(along(velocity, wish, airControl * acceleration * seconds), top),
    clamp(rising, -terminalSpeed, Math.max(body.velocity[2], terminalSpeed)),
  );
}

/** @type {(world: import("./features.js").World, body: BodyState, wish: Vec, seconds: number) => Vec} */
function swim(world, body, wish, seconds) {
  const { waterFriction, acceleration, buoyancy, waterSpeed } = world.constants;
  const slowed = scale(body.velocity, Math.max(1 - waterFriction * seconds, 0));
  const pushed = along(slowed, wish, acceleration * seconds);
  const [x, y, z] = limited(raised(pushed, (buoyancy - 1) * world.gravityOn(body) * seconds), waterSpeed * body.speed);
  return [x, y, body.submerged ? z : Math.min(z, 0)];
}

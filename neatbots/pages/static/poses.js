// How a body stands at one moment: as it runs, crouches, jumps or dies. `body.js` draws a pose.

import { along, axesAt, clamp, dot, mix, raised, rolled, scale, turned, within } from "./vectors.js";

const RUN_SPEED = 440;
export const STRIDES_PER_SECOND = 2.1;
const GRAVITY = 950;
const [HALF_HEIGHT, HALF_CROUCHED] = [44, 29];
const TOPPLE_SECONDS = 0.55;
/** A dead body lies for this many game seconds, and sinks into the floor during the last of them. */
export const DEATH_SECONDS = 3;
const SIDES = [-1, 1];

/**
 * The places of a body's joints. The feet, the hands and the pelvis are given within `root`, which is between the soles.
 * @typedef {object} Pose
 * @property {Axes} root
 * @property {Vec} pelvis
 * @property {number} lean How far the chest leans forwards, in radians.
 * @property {number} nod How far the head looks up.
 * @property {Vec[]} feet The left and the right ankle.
 * @property {Vec[]} [hands] The left and the right hand, if they are not holding a weapon.
 */

/**
 * Return a player's speed on the ground as a share of the running speed, which sets how far its legs swing.
 * @type {(player: Player) => number}
 */
export const paceOf = (player) =>
  player.grounded ? Math.min(Math.hypot(player.velocity[0], player.velocity[1]) / RUN_SPEED, 1) : 0;

/**
 * Return the pose of a living player. It leans into its motion, which shows most in a dodge.
 * @type {(player: Player, time: number) => Pose}
 */
export function livingPose(player, time) {
  const { grounded, crouched } = player;
  const [ahead, aside] = scale(turned(player.velocity, -player.yaw), 1 / RUN_SPEED).map((one) => clamp(one, -1.4, 1.4));
  const pace = paceOf(player);
  const phase = 2 * Math.PI * STRIDES_PER_SECOND * time + player.slot;
  const middle = rolled(axesAt(player.place, player.yaw), (grounded ? 0.09 : 0.26) * aside);
  const root = within(middle, axesAt([0, 0, crouched ? -HALF_CROUCHED : -HALF_HEIGHT]));
  // The knees are drawn up while the body rises, and the feet reach down as it falls.
  const tuck = clamp(0.55 + player.velocity[2] / 550, 0, 1);
  /** @type {(side: number) => Vec} */
  const footOf = (side) => {
    if (!grounded) return [-9 * ahead + 9 * side * tuck, 10 * side - 9 * aside, 7 + (15 + 5 * side) * tuck];
    const swing = side * Math.sin(phase) * (crouched ? 14 : 23);
    const lift = 15 * Math.max(side * Math.cos(phase), 0) * pace;
    return [
      swing * clamp(ahead, -1, 1) + 4 * side * (1 - pace),
      9.5 * side + 0.5 * swing * clamp(aside, -1, 1),
      5 + lift,
    ];
  };
  const bounce = pace * (1.8 * Math.cos(2 * phase) - 2.4) + (1 - pace) * 0.5 * Math.sin(2 * time + player.slot);
  return {
    root,
    pelvis: crouched ? [-7, 0, 20] : [0, 0, 43 + bounce],
    lean: crouched ? 0.5 : 0.06 + 0.17 * ahead,
    nod: 0.6 * player.pitch,
    feet: SIDES.map(footOf),
  };
}

/**
 * Return the pose of a player `age` game seconds after its death. It is thrown in the level direction `blow`, and falls
 * on its back or its face onto the `floor`, which is the height of its soles.
 * @type {(player: Player, blow: Vec, floor: number, age: number) => Pose}
 */
export function dyingPose(player, blow, floor, age) {
  const toppled = Math.min(age / TOPPLE_SECONDS, 1) ** 2;
  const way = dot(turned(blow, -player.yaw), [1, 0, 0]) > 0 ? 1 : -1; // 1 falls forwards, and -1 backwards.
  const yaw = Math.atan2(way * blow[1], way * blow[0]);
  const soles = player.place[2] - (player.crouched ? HALF_CROUCHED : HALF_HEIGHT);
  const height = Math.max(soles + 120 * age - (GRAVITY * age * age) / 2, floor);
  const sunk = 26 * Math.max(age - (DEATH_SECONDS - 1), 0) ** 2;
  // The feet are swept from under it, so that it comes to lie where it stood and not inside a wall.
  const place = along([player.place[0], player.place[1], height], blow, -34 * toppled);
  const buckle = Math.sin(Math.PI * toppled);
  return {
    root: axesAt(raised(place, 9 * toppled - sunk), yaw, (-way * toppled * Math.PI) / 2),
    pelvis: [0, 0, 43 - 9 * buckle],
    lean: -0.5 * way * buckle,
    nod: 0.5 * way * buckle,
    feet: SIDES.map((side) => [0, side * (9 + 8 * toppled), 5 + (side > 0 ? 5 * toppled : 0)]),
    hands: SIDES.map((side) => mix([16, 10 * side, 56], [0, 40 * side, 66 + 16 * side], Math.sqrt(toppled))),
  };
}

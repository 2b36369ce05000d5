// Draws a player, living or dead, or only its hands and weapon if the camera looks through its eyes.

import { chestOf, drawBody, PLATE, SUIT } from "./body.js";
import { colourOf } from "./dom.js";
import { dyingPose, livingPose, paceOf, STRIDES_PER_SECOND } from "./poses.js";
import {
  axesAt,
  clamp,
  facing,
  flat,
  length,
  mix,
  pointIn,
  raised,
  rgb,
  rolled,
  scale,
  sub,
  unit,
  WHITE,
} from "./vectors.js";
import { tintOf, WEAPON_MODELS } from "./weapons.js";

const [AMPLIFIED, SHIELD] = ["#b030ff", "#3fe0c5"].map(rgb);
const FLASH_SECONDS = 0.07;
const LONGEST_JUMP = 2.5; // A body that dies in the air falls to where it stood within this many game seconds.

/**
 * The right hand, closed round a weapon's grip.
 * @type {Part[]}
 */
const FIST = [
  ["ball", -1.6, 0.6, -6, 3.2, 2.8, 3.6, SUIT],
  ["limb", 0.6, -1.9, -3.2, 3, 1.1, 1.1, SUIT],
  ...[0, 1, 2].map((finger) => /** @type {Part} */ (["ball", 1.3, -0.3, -4.6 - 1.7 * finger, 1.7, 2.2, 0.95, PLATE])),
];
/**
 * The left hand, under a weapon's barrel.
 * @type {Part[]}
 */
const CUPPED_HAND = [
  ["ball", 15, -2.4, -5, 4, 3.2, 2.2, SUIT],
  ...[0, 1, 2, 3].map((finger) => /** @type {Part} */ (["ball", 12.6 + 1.7 * finger, -4.4, -3, 0.9, 1, 2.3, PLATE])),
];

/**
 * Return the location of a player's eye.
 * @type {(player: Player) => Vec}
 */
export const eyeOf = (player) => raised(player.place, player.crouched ? 19 : 38);

/** @type {(batch: import("./batch.js").Batch, gun: Axes, colour: Colour, sinceShot: number, size: number) => void} */
function drawFlash(batch, gun, colour, sinceShot, size) {
  if (sinceShot > FLASH_SECONDS) return;
  batch.add(gun, [
    ["ball", 40, 0, 0, 1.6 * size, size, size, colour, 2],
    ["ball", 39, 0, 0, size, 0.45 * size, 0.45 * size, WHITE, 1.5],
  ]);
}

/**
 * Draw a player as others see it. `sinceShot` and `sinceHit` are the game seconds since it last fired and was hit.
 * @type {(stage: import("./batch.js").Stage, facts: Facts, player: Player, time: number, sinceShot: number, sinceHit: number) => void}
 */
export function drawPlayer(stage, facts, player, time, sinceShot, sinceHit) {
  const own = rgb(colourOf(facts, player.slot));
  const colour = mix(own, WHITE, clamp(1 - sinceHit / 0.15, 0, 0.8));
  const pose = livingPose(player, time);
  const grip = pointIn(chestOf(pose), 14 - 5 * Math.exp(-sinceShot / 0.08), 8, 1);
  const gun = axesAt(grip, player.yaw, player.pitch, 1.1);
  drawBody(stage.solids, pose, [pointIn(gun, 9, -2, -4), pointIn(gun, -1, 0, -6)], colour, true);
  stage.solids.add(gun, WEAPON_MODELS[facts.weapons[player.weapon]] ?? []);
  drawFlash(stage.glows, gun, own, sinceShot, 9);
  if (player.shielding) stage.glows.add(gun, [["ball", 26, -8, 0, 6, 34, 40, scale(SHIELD, 0.3), 0.4]]);
  if (player.amplified || player.protected) {
    const aura = scale(player.amplified ? AMPLIFIED : [1, 0.85, 0.3], 0.6);
    stage.glows.add(axesAt(player.place), [["ball", 0, 0, 0, 36, 36, 56, aura, -2]]);
  }
}

/**
 * Draw the victim of a kill, `age` game seconds after it.
 * @type {(stage: import("./batch.js").Stage, timeline: import("./timeline.js").Timeline, kill: Effect, age: number) => void}
 */
export function drawDeath(stage, timeline, kill, age) {
  const frames = timeline.frames.slice(timeline.indexAt(kill.time - LONGEST_JUMP), timeline.indexAt(kill.time) + 1);
  const life = frames.map(({ players }) => players[kill.other]).filter((player) => player?.alive);
  const victim = life.at(-1);
  if (!victim) return;
  const killer = frames.at(-1)?.players[kill.slot];
  const away = flat(sub(victim.place, killer?.place ?? victim.place));
  const blow = length(away) > 1 ? unit(away) : facing(victim.yaw, 0);
  const stood = life.findLast(({ grounded }) => grounded) ?? victim;
  const floor = Math.min(stood.place[2], kill.place[2]) - (stood.crouched ? 29 : 44);
  const pose = dyingPose({ ...victim, place: kill.place }, blow, floor, age);
  const own = rgb(colourOf(timeline.facts, kill.other));
  const hands = (pose.hands ?? []).map((hand) => pointIn(pose.root, ...hand));
  drawBody(stage.solids, pose, hands, mix(own, SUIT, Math.min(age, 0.5)), false);
  if (age < 0.25) stage.glows.ball(kill.place, 36 + 120 * age, scale(own, 0.6 - 2.4 * age), 1.5);
}

/**
 * Draw the weapon in the camera's own hands. `lowered` runs from 0 to 1 while the weapon is put away.
 * @type {(stage: import("./batch.js").Stage, facts: Facts, player: Player, camera: Camera, time: number, sinceShot: number, lowered: number) => void}
 */
export function drawHeld(stage, facts, player, camera, time, sinceShot, lowered) {
  const view = axesAt(camera.eye, camera.yaw, camera.pitch);
  const kick = Math.exp(-sinceShot / 0.09);
  const phase = 2 * Math.PI * STRIDES_PER_SECOND * time;
  const sway = 0.7 * Math.sin(phase / 2) * paceOf(player);
  const bob = 0.4 * Math.sin(phase) * paceOf(player);
  const lag = clamp(player.velocity[2] / 400, -1, 1); // The hands trail behind a jump.
  const grip = pointIn(view, 30 - 3.5 * kick, 12 + sway, -9.5 + bob - lag - 14 * lowered);
  const gun = rolled(axesAt(grip, camera.yaw - 0.08, camera.pitch + 0.04 + 0.05 * kick - 0.5 * lowered, 0.66), -0.06);
  const sleeve = rgb(colourOf(facts, player.slot));
  stage.held.add(gun, WEAPON_MODELS[facts.weapons[player.weapon]] ?? []);
  stage.held.add(gun, [...FIST, ...CUPPED_HAND]);
  stage.held.line(pointIn(gun, -26, 8, -16), pointIn(gun, -2.5, 1, -7), 2.8, sleeve, 0.1, "limb");
  stage.held.line(pointIn(gun, -6, -17, -22), pointIn(gun, 13.5, -3, -5.6), 2.8, sleeve, 0.1, "limb");
  drawFlash(stage.heldGlows, gun, scale(tintOf(facts, player.weapon), 0.6), sinceShot, 5);
  if (player.shielding) stage.heldGlows.add(view, [["ball", 70, 0, 0, 5, 34, 28, scale(SHIELD, 0.09), 0.5]]);
  if (player.amplified) stage.heldGlows.add(gun, [["ball", 14, 0, 0, 24, 8, 8, scale(AMPLIFIED, 0.3), 2]]);
}

// Draws a player's body, or only its weapon if the camera looks through its eyes.

import { colourOf } from "./dom.js";
import { axesAt, clamp, dot, facing, mix, pointIn, raised, rgb, scale, WHITE } from "./vectors.js";
import { tintOf, WEAPON_MODELS } from "./weapons.js";

const [SUIT, PLATE, VISOR, AMPLIFIED, SHIELD] = ["#262a31", "#aab3bf", "#d8fbff", "#b030ff", "#3fe0c5"].map(rgb);
const RUN_SPEED = 440;
const STRIDES_PER_SECOND = 2.1;
const FLASH_SECONDS = 0.07;

/**
 * Return the location of a player's eye.
 * @type {(player: Player) => Vec}
 */
export const eyeOf = (player) => raised(player.place, player.crouched ? 19 : 38);

/**
 * Return a player's speed on the ground as a share of the running speed, which sets how far its legs swing.
 * @type {(player: Player) => number}
 */
const paceOf = (player) =>
  player.grounded ? Math.min(Math.hypot(player.velocity[0], player.velocity[1]) / RUN_SPEED, 1) : 0;

/** @type {(stage: import("./batch.js").Stage, player: Player, colour: Colour, time: number) => void} */
function drawLegs(stage, player, colour, time) {
  const body = axesAt(player.place, player.yaw);
  const heading = facing(Math.atan2(dot(player.velocity, body.y), dot(player.velocity, body.x)), 0);
  const [hip, sole] = player.crouched ? [-14, -29] : [-2, player.grounded ? -44 : -34];
  for (const side of [-1, 1]) {
    const phase = 2 * Math.PI * STRIDES_PER_SECOND * time + side * 1.57 + player.slot;
    const reach = 22 * Math.sin(phase) * paceOf(player);
    const lift = 11 * Math.max(Math.cos(phase), 0) * paceOf(player);
    const [x, y] = [reach * heading[0] - (player.grounded ? 0 : 8 + 5 * side), 9 * side + 0.6 * reach * heading[1]];
    const bend = player.crouched ? 19 : 4 + lift + (player.grounded ? 0 : 14);
    const foot = pointIn(body, x, y, sole + 5 + lift);
    const knee = pointIn(body, x / 2 + bend, (y + 9 * side) / 2, (hip + sole) / 2 + 3);
    stage.solids.line(pointIn(body, 0, 8 * side, hip), knee, 6.4, colour, 0.25);
    stage.solids.line(knee, foot, 5, SUIT);
    stage.solids.ball(knee, 6.4, PLATE);
    stage.solids.add(axesAt(foot, player.yaw), [["box", 3, 0, -1.5, 8.5, 5, 3.5, PLATE]]);
  }
}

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
  const chest = raised(player.place, player.crouched ? -1 : 15);
  const body = axesAt(chest, player.yaw, player.crouched ? -0.35 : -0.12 * paceOf(player));
  drawLegs(stage, player, colour, time);
  stage.solids.add(body, [
    ["box", 0, 0, 1, 9, 13.5, 10, colour, 0.35],
    ["box", 9, 0, 3, 1.5, 8, 5, PLATE],
    ["box", 0, 0, -13, 7.5, 11, 5, SUIT],
    ["box", -12, 0, 2, 4, 9, 10, SUIT],
    ["box", -16, 0, 3, 0.6, 5, 6, colour, 1],
    ["ball", 0, -17, 7, 8, 7, 7, colour, 0.35],
    ["ball", 0, 17, 7, 8, 7, 7, colour, 0.35],
  ]);
  stage.solids.add(axesAt(raised(eyeOf(player), -3), player.yaw, 0.6 * player.pitch), [
    ["ball", 1, 0, 0, 9.5, 8.6, 9.2, colour, 0.3],
    ["ball", 5, 0, 1, 6.6, 7, 3.4, VISOR, 1],
    ["box", 7, 0, -5.5, 2.6, 3.6, 2, SUIT],
  ]);
  const gun = axesAt(pointIn(body, 15 - 5 * Math.exp(-sinceShot / 0.08), 9, 1), player.yaw, player.pitch, 1.15);
  stage.solids.line(pointIn(body, 0, 18, 4), pointIn(gun, 0, 0, -4), 3.8, SUIT);
  stage.solids.line(pointIn(body, 0, -17, 4), pointIn(gun, 10, -2, -3), 3.8, SUIT);
  stage.solids.add(gun, WEAPON_MODELS[facts.weapons[player.weapon]] ?? []);
  drawFlash(stage.glows, gun, own, sinceShot, 9);
  if (player.shielding) stage.glows.add(gun, [["ball", 26, -8, 0, 6, 34, 40, scale(SHIELD, 0.3), 0.4]]);
  if (player.amplified || player.protected) {
    const aura = scale(player.amplified ? AMPLIFIED : [1, 0.85, 0.3], 0.6);
    stage.glows.add(axesAt(player.place), [["ball", 0, 0, 0, 36, 36, 56, aura, -2]]);
  }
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
  const grip = pointIn(view, 33 - 3.5 * kick, 14 + sway, -12.5 + bob - 14 * lowered);
  const gun = axesAt(grip, camera.yaw, camera.pitch + 0.03 + 0.05 * kick - 0.5 * lowered, 0.66);
  stage.held.add(gun, WEAPON_MODELS[facts.weapons[player.weapon]] ?? []);
  stage.held.add(gun, [["ball", -1, 0, -6, 4, 3.4, 3.6, SUIT]]);
  stage.held.line(pointIn(gun, -3, 0.5, -7), pointIn(gun, -26, 7, -14), 2.4, rgb(colourOf(facts, player.slot)), 0.1);
  drawFlash(stage.heldGlows, gun, scale(tintOf(facts, player.weapon), 0.6), sinceShot, 5);
  if (player.shielding) stage.heldGlows.add(view, [["ball", 70, 0, 0, 5, 34, 28, scale(SHIELD, 0.09), 0.5]]);
  if (player.amplified) stage.heldGlows.add(gun, [["ball", 14, 0, 0, 24, 8, 8, scale(AMPLIFIED, 0.3), 2]]);
}

// Draws an armoured body in a pose.

import { along, axesAt, length, mix, pointIn, rgb, scale, sub, unit, within } from "./vectors.js";

export const [SUIT, PLATE] = ["#30353e", "#aab3bf"].map(rgb);
const VISOR = rgb("#d8fbff");
const [THIGH, UPPER_ARM] = [20.5, 15]; // The shin and the forearm are as long as these.

/**
 * Return the place of a knee or an elbow between two ends, which bends towards `bend`.
 * @type {(from: Vec, to: Vec, bone: number, bend: Vec) => Vec}
 */
function jointBetween(from, to, bone, bend) {
  const half = length(sub(to, from)) / 2;
  return along(mix(from, to, 0.5), unit(bend), Math.sqrt(Math.max(bone * bone - half * half, 0)));
}

/**
 * Return the axes of a pose's chest.
 * @type {(pose: import("./poses.js").Pose) => Axes}
 */
export const chestOf = ({ root, pelvis, lean }) => within(within(root, axesAt(pelvis, 0, -lean)), axesAt([0, 0, 18]));

/** @type {(batch: import("./batch.js").Batch, pose: import("./poses.js").Pose, colour: Colour, shine: number) => void} */
function drawLegs(batch, { root, pelvis, feet }, colour, shine) {
  for (const [place, foot] of feet.entries()) {
    const side = 2 * place - 1;
    const [hip, ankle] = [pointIn(root, pelvis[0], 6.5 * side, pelvis[2]), pointIn(root, ...foot)];
    const knee = jointBetween(hip, ankle, THIGH, along(root.x, root.y, 0.2 * side));
    batch.line(hip, knee, 6.8, colour, shine, "limb");
    batch.line(knee, ankle, 5.6, SUIT, 0, "limb");
    batch.ball(along(knee, root.x, 1.2), 4.9, PLATE);
    batch.add({ ...root, origin: ankle }, [
      ["wedge", 3.5, 0, -1.8, 8.5, 4.4, 3.4, PLATE],
      ["block", -0.5, 0, 3, 4.2, 4.2, 4, colour, shine],
    ]);
  }
}

/**
 * Draw a body with its hands at these two places. A living one shines, so that it stands out from any wall.
 * @type {(batch: import("./batch.js").Batch, pose: import("./poses.js").Pose, hands: Vec[], colour: Colour, isAlive: boolean) => void}
 */
export function drawBody(batch, pose, hands, colour, isAlive) {
  const [shine, lit] = isAlive ? [0.33, 1] : [0, 0];
  const chest = chestOf(pose);
  drawLegs(batch, pose, colour, shine);
  batch.add(within(chest, axesAt([0, 0, 0], 0, -Math.PI / 2)), [["wedge", 0, 0, 0, 11.5, 13, 9, colour, shine]]);
  batch.add(chest, [
    ["ball", 0, 0, -11, 6.4, 8.4, 7, SUIT],
    ["block", 0, 0, -17, 6.8, 10, 3.2, SUIT],
    ["block", 6.6, 0, -16.5, 1.2, 2.6, 2, PLATE],
    ["ball", 6, -5, 4, 4.4, 6, 5.4, PLATE],
    ["ball", 6, 5, 4, 4.4, 6, 5.4, PLATE],
    ["ball", 9, 0, -1, 1.2, 2, 2, VISOR, lit],
    ["ball", 0, 0, 12, 5, 5.4, 3.4, SUIT],
    ["block", -11, 0, 2, 3.6, 8, 9, SUIT],
    ["block", -14.4, -3.6, 2, 0.8, 1.4, 6, colour, lit],
    ["block", -14.4, 3.6, 2, 0.8, 1.4, 6, colour, lit],
  ]);
  batch.add(within(chest, axesAt([1, 0, 19], 0, pose.nod + pose.lean)), [
    ["ball", 0, 0, 0, 8.2, 7.2, 7.8, colour, shine],
    ["ball", 3.8, 0, 0.6, 5.4, 5.9, 2.8, isAlive ? VISOR : SUIT, lit],
    ["wedge", 4.6, 0, -4.4, 4, 4.4, 2.6, PLATE],
    ["block", -1, 0, 6.6, 6, 1.2, 1.8, PLATE],
    ["ball", -1, 0, -1, 3, 8.2, 3, SUIT],
  ]);
  for (const [place, hand] of hands.entries()) {
    const side = 2 * place - 1;
    const shoulder = pointIn(chest, 0, 15 * side, 6);
    const elbow = jointBetween(shoulder, hand, UPPER_ARM, along(scale(chest.y, 0.6 * side), chest.z, -1));
    batch.add(chest, [["ball", 0, 15.5 * side, 7.5, 7, 6.2, 5.6, colour, shine]]);
    batch.line(shoulder, elbow, 4.2, SUIT, 0, "limb");
    batch.line(elbow, hand, 4.2, colour, shine, "limb");
    batch.ball(elbow, 3.4, PLATE);
    batch.ball(hand, 3.3, SUIT);
  }
}

// Draws what belongs to the level and moves or shines: pickups, lifts, doors, pads, teleporters and volumes.

import { LAVA, STRIPES } from "./batch.js";
import { along, axesAt, mix, pitchOf, raised, rgb, scale, sub, WHITE, yawOf } from "./vectors.js";
import { tintOf, WEAPON_MODELS } from "./weapons.js";

const [DARK, STEEL, YELLOW, CYAN, VIOLET] = ["#23272e", "#69727e", "#ffc61a", "#35e0ff", "#c04dff"].map(rgb);
const [BLUE, GOLD, RED, GREEN] = ["#2b8cff", "#ffc933", "#ff3b4e", "#4dff9a"].map(rgb);
const UP = Math.PI / 2;
const ITEM_HEIGHT = 16;
const POINT_HEIGHT = 47;

/** @type {(size: number, colour: Colour) => Part[]} */
const cross = (size, colour) => [
  ["box", 0, 0, 8, 4 * size, 14 * size, 4.6 * size, colour, 0.6],
  ["box", 0, 0, 8, 3.9 * size, 4.6 * size, 14 * size, colour, 0.6],
  ["box", 0, 0, 8, 4.4 * size, 2.6 * size, 2.6 * size, WHITE, 1],
];

/** @type {(size: number, colour: Colour) => Part[]} */
const shield = (size, colour) => [
  ["ball", 0, 0, 12, 3.5 * size, 14 * size, 18 * size, colour, 0.45],
  ["ring", 0, 0, 12, 2.5 * size, 16 * size, 20 * size, WHITE, 0.5],
  ["box", 0, 0, 12, 3.9 * size, 2 * size, 11 * size, DARK],
];

/** @type {Record<string, { tint: Colour, parts: Part[] }>} */
const SUPPLIES = {
  health: { tint: BLUE, parts: cross(1, BLUE) },
  super_health: { tint: CYAN, parts: [...cross(1.4, CYAN), ["ring", 0, 0, 8, 2, 27, 27, WHITE, 1]] },
  mini_health: {
    tint: BLUE,
    parts: [
      ["ball", 0, 0, 2, 6, 6, 9, BLUE, 0.8],
      ["box", 0, 0, 12, 2.4, 2.4, 2.4, WHITE, 0.5],
    ],
  },
  shield: { tint: GOLD, parts: shield(0.9, GOLD) },
  super_shield: { tint: GOLD, parts: shield(1.35, rgb("#ff8a1f")) },
  udamage: {
    tint: VIOLET,
    parts: [
      ["spike", 14, 0, 14, 14, 9, 9, VIOLET, 0.8],
      ["ball", 0, 0, 14, 11, 11, 11, VIOLET, 1],
      ["ring", -4, 0, 14, 2, 22, 22, WHITE, 1],
    ],
  },
  adrenaline: {
    tint: RED,
    parts: [
      ["ball", 4, 0, 2, 7, 4.5, 4.5, RED, 0.6],
      ["ball", -4, 0, 2, 7, 4.4, 4.4, WHITE, 0.6],
    ],
  },
};

/** @type {(stage: import("./batch.js").Stage, facts: Facts, weapon: number, place: Vec, yaw: number) => void} */
function drawWeapon(stage, facts, weapon, place, yaw) {
  const axes = axesAt(place, yaw, 0, 1.5);
  stage.solids.add({ ...axes, origin: along(place, axes.x, -15) }, WEAPON_MODELS[facts.weapons[weapon]] ?? []);
}

/** @type {(stage: import("./batch.js").Stage, level: Level, moment: Frame) => void} */
function drawItems(stage, { items, facts }, { time, items: present, drops }) {
  for (const [number, { pickup, place }] of items.entries()) {
    const { name, category, weapon } = facts.pickups[pickup];
    const isThere = present[number] !== "0";
    const tint = SUPPLIES[name]?.tint ?? tintOf(facts, weapon);
    const floor = axesAt(raised(place, -ITEM_HEIGHT), 0, UP);
    const spin = 1.6 * time + number;
    const isMinor = category === "ammo" || name === "mini_health" || name === "adrenaline";
    if (!isMinor) {
      stage.solids.add(floor, [
        ["rod", 1, 0, 0, 2, 30, 30, DARK],
        ["ring", 3, 0, 0, 1.5, 30, 30, scale(tint, isThere ? 1 : 0.3), 1],
      ]);
    }
    if (!isThere) continue;
    const hover = raised(place, 8 + 3 * Math.sin(2 * spin));
    if (!isMinor) stage.glows.add(floor, [["spike", 42, 0, 0, 40, 27, 27, scale(tint, 0.11), 1.5]]);
    if (category === "weapon") drawWeapon(stage, facts, weapon, raised(hover, 12), spin);
    else if (category !== "ammo") stage.solids.add(axesAt(hover, spin), SUPPLIES[name]?.parts ?? []);
    else {
      stage.solids.add(axesAt(place, number), [
        ["box", 0, 0, -7, 13, 9, 9, STEEL],
        ["box", 0, 0, -6, 13.4, 9.4, 4, tint, 0.7],
        ["box", 0, 0, 2, 9, 5, 1, tint, 0.7],
      ]);
    }
  }
  for (const { weapon, place } of drops) {
    drawWeapon(stage, facts, weapon, raised(place, 8), 1.6 * time);
    stage.glows.ball(raised(place, 8), 26, scale(tintOf(facts, weapon), 0.1), 3);
  }
}

/** @type {(stage: import("./batch.js").Stage, place: Vec, left: number, time: number) => void} */
function drawResource(stage, place, left, time) {
  const floor = axesAt(place, time, UP);
  const size = 6 * Math.sqrt(left);
  stage.solids.add(floor, [["ring", 2, 0, 0, 1.5, 110, 110, scale(GREEN, left ? 1 : 0.25), 1]]);
  if (!left) return;
  stage.solids.add(floor, [["spike", 20 + size, 0, 0, size, 0.7 * size, 0.7 * size, GREEN, 0.7]]);
  stage.glows.add(floor, [["spike", 110, 0, 0, 110, 70, 70, scale(GREEN, 0.12), 1.5]]);
}

/** @type {(stage: import("./batch.js").Stage, lift: Level["lifts"][0], top: number) => void} */
function drawLift(stage, { low, high, descends, drift }, top) {
  const [x, y] = scale(sub(high, low), 0.5);
  const middle = mix(low, high, 0.5);
  const risen = top - low[2];
  const gone = (descends ? high[2] - top : risen) / Math.max(high[2] - low[2], 1);
  const platform = axesAt([middle[0] + gone * drift[0], middle[1] + gone * drift[1], top + 1.5]);
  stage.solids.add(platform, [
    ["box", 0, 0, -8, x, y, 8, YELLOW, STRIPES],
    ["box", 0, 0, 0, 0.76 * x, 0.76 * y, 0.8, STEEL],
    ["box", 0, 0, -16 - risen / 2, x - 2, y - 2, risen / 2 + 0.1, DARK],
  ]);
  for (let down = 50; down < risen; down += 50)
    stage.solids.add(platform, [["box", 0, 0, -down, x - 1, y - 1, 4, STEEL]]);
  stage.solids.add(axesAt(platform.origin, 0, UP), [["ring", 1, 0, 0, 1, 0.5 * y, 0.5 * x, GREEN, 1]]);
  const rail = (high[2] - low[2]) / 2;
  for (const corner of [0, 1, 2, 3]) {
    const across = corner & 1 ? x - 3 : 3 - x;
    const ahead = corner & 2 ? y - 3 : 3 - y;
    stage.glows.add(axesAt(middle), [["box", across, ahead, 0, 1.5, 1.5, rail + 0.1, scale(GREEN, 0.3)]]);
  }
}

/** @type {(stage: import("./batch.js").Stage, door: Level["doors"][0], share: number) => void} */
function drawDoor(stage, { closed, open }, share) {
  const [low, high] = [mix(closed[0], open[0], share), mix(closed[1], open[1], share)];
  const [x, y, z] = scale(sub(high, low), 0.5);
  stage.solids.add(axesAt(mix(low, high, 0.5)), [
    ["box", 0, 0, 0, x, y, z - 0.5, STEEL],
    ["box", 0, 0, Math.min(12 - z, 0), x + 0.6, y + 0.6, Math.min(10, z), YELLOW, STRIPES],
    ["box", 0, 0, 0, x + 0.6, y + 0.6, 2, share > 0 ? GREEN : RED, 1],
  ]);
}

/** @type {(stage: import("./batch.js").Stage, volume: Level["volumes"][0], level: Level, time: number) => void} */
function drawVolume(stage, { low, high, kind }, level, time) {
  const axes = axesAt(mix(low, high, 0.5));
  const [x, y, z] = scale(sub(high, low), 0.5);
  if (kind === "lava") {
    // A blueprint's surface is below its volume's top, so that a player who stands in it can see out.
    const surface = level.hasDeepLava ? z : Math.min(z, 60 - z);
    stage.solids.add(axes, [["box", 0, 0, surface, x, y, 1, [1, 0.33, 0.04], LAVA]]);
  } else if (kind === "water") {
    stage.glows.add(axes, [
      ["box", 0, 0, 0, x - 1, y - 1, z - 1, scale(BLUE, 0.12)],
      ["box", 0, 0, z + Math.sin(2 * time), x, y, 0.5, scale(BLUE, 0.16)],
    ]);
  } else if (kind === "gravity") {
    stage.glows.add(axes, [["box", 0, 0, 0, x - 1, y - 1, z - 1, scale(VIOLET, 0.04)]]);
    // Specks drift upwards. Two irrational strides scatter them evenly.
    for (let speck = 0; speck < 40; speck++) {
      const [across, ahead, up] = [0.755 * speck, 0.57 * speck, speck / 40 + time / 12].map((one) => 2 * (one % 1) - 1);
      stage.glows.add(axes, [["ball", across * x, ahead * y, up * z, 3, 3, 3, VIOLET]]);
    }
  } else {
    stage.glows.add(axes, [["box", 0, 0, 0, x, y, z, scale(GREEN, 0.05)]]);
  }
}

/**
 * Draw a red haze at the height below which a pit kills.
 * @type {(stage: import("./batch.js").Stage, pit: Level["pits"][0]) => void}
 */
function drawPit(stage, [low, high]) {
  const [x, y, z] = scale(sub(high, low), 0.5);
  stage.glows.add(axesAt(mix(low, high, 0.5)), [["box", 0, 0, z, x, y, 0.5, scale(RED, 0.2)]]);
}

/** @type {(stage: import("./batch.js").Stage, pad: Level["pads"][0], time: number) => void} */
function drawPad(stage, { place, velocity }, time) {
  const floor = raised(place, -POINT_HEIGHT);
  stage.solids.add(axesAt(floor, 0, UP), [
    ["rod", 2, 0, 0, 3, 52, 52, YELLOW, STRIPES],
    ["rod", 4, 0, 0, 2, 40, 40, DARK],
    ["rod", 5, 0, 0, 2, 28, 28, CYAN, 1],
  ]);
  // Rings rise in the direction in which the pad throws.
  const way = axesAt(raised(floor, 6), yawOf(velocity), pitchOf(velocity));
  for (const ring of [0, 1, 2, 3]) {
    const share = (time + ring / 4) % 1;
    const radius = 40 - 18 * share;
    stage.glows.add(way, [["ring", 150 * share, 0, 0, 2.5, radius, radius, scale(CYAN, 0.7 * (1 - share)), 0.5]]);
  }
}

/** @type {(stage: import("./batch.js").Stage, teleporter: Level["teleporters"][0], time: number) => void} */
function drawTeleporter(stage, { place, yaw }, time) {
  const gate = axesAt(raised(place, 22), yaw);
  stage.solids.add(axesAt(raised(place, -POINT_HEIGHT), 0, UP), [["rod", 1, 0, 0, 3, 46, 46, DARK]]);
  stage.solids.add(gate, [["ring", 0, 0, 0, 8, 54, 72, STEEL]]);
  stage.glows.add(gate, [["ball", 0, 0, 0, 14, 47, 63, scale(VIOLET, 0.3), 0.4]]);
  for (const ring of [0, 1, 2]) {
    const size = 1 - ((0.6 * time + ring / 3) % 1);
    stage.glows.add(gate, [["ring", 0, 0, 0, 3, 45 * size + 1, 61 * size + 1, scale(VIOLET, 0.7 * size), 0.5]]);
  }
  stage.flares.push({ place: gate.origin, colour: scale(VIOLET, 0.8) });
}

/**
 * Draw the level's items, resources, movers, pads, teleporters, volumes and pits, and its links if it has no triangles.
 * @type {(stage: import("./batch.js").Stage, level: Level, moment: Frame) => void}
 */
export function drawProps(stage, level, moment) {
  drawItems(stage, level, moment);
  for (const [number, left] of (moment.gameStatus?.resources ?? []).entries())
    drawResource(stage, level.resources[number], left, moment.time);
  for (const [number, lift] of level.lifts.entries())
    drawLift(stage, lift, moment.lifts[number] ?? (lift.descends ? lift.high : lift.low)[2]);
  for (const [number, door] of level.doors.entries()) drawDoor(stage, door, moment.doors?.[number] ?? 0);
  for (const pad of level.pads) drawPad(stage, pad, moment.time);
  for (const teleporter of level.teleporters) drawTeleporter(stage, teleporter, moment.time);
  for (const volume of level.volumes) drawVolume(stage, volume, level, moment.time);
  for (const pit of level.pits) drawPit(stage, pit);
  for (const [from, to] of level.links) stage.solids.line(from, to, 3, STEEL, 0.6);
}

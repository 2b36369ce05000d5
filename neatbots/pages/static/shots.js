// Draws projectiles, beams, blasts, hits and deaths. A shot's shape shows the weapon, and its colour the shooter.

import { colourOf } from "./dom.js";
import {
  along,
  axesAt,
  length,
  mix,
  pitchOf,
  pointIn,
  raised,
  rgb,
  scale,
  scatter,
  sub,
  WHITE,
  yawOf,
} from "./vectors.js";

/** No effect is drawn for longer than this many seconds. */
export const LONGEST_EFFECT = 1.4;
const [FIRE, GOO, SHOCK, PLASMA, STEEL] = ["#ff8a26", "#5cf03c", "#b45cff", "#c6ff3d", "#59616b"].map(rgb);

/** @type {Record<string, { solid: Part[], light: Colour | null, halo: number, tail: number }>} */
const PROJECTILES = {
  Grenade: {
    solid: [
      ["ball", 0, 0, 0, 7, 5, 5, STEEL],
      ["ring", 0, 0, 0, 2, 6, 6, [1, 0.1, 0.1], 1],
    ],
    light: null,
    halo: 11,
    tail: 60,
  },
  BioGlob: { solid: [["ball", 0, 0, 0, 11, 9, 8, GOO, 0.6]], light: scale(GOO, 0.3), halo: 16, tail: 30 },
  ShockProjectile: { solid: [["ball", 0, 0, 0, 13, 13, 13, SHOCK, 1]], light: SHOCK, halo: 28, tail: 0 },
  LinkProjectile: { solid: [["ball", 0, 0, 0, 20, 4, 4, PLASMA, 1]], light: scale(PLASMA, 0.4), halo: 11, tail: 70 },
  FlakChunk: { solid: [["box", 0, 0, 0, 3.5, 2, 2, [1, 0.85, 0.3], 1]], light: null, halo: 5, tail: 70 },
  FlakShell: { solid: [["ball", 0, 0, 0, 9, 9, 9, FIRE, 0.7]], light: scale(FIRE, 0.5), halo: 15, tail: 110 },
  RocketProj: {
    solid: [
      ["rod", 0, 0, 0, 12, 4, 4, WHITE],
      ["spike", 17, 0, 0, 5, 4, 4, [1, 0.2, 0.15], 0.6],
      ["ball", -20, 0, 0, 11, 4, 4, [1, 0.75, 0.3], 1],
    ],
    light: FIRE,
    halo: 13,
    tail: 240,
  },
  RedeemerProjectile: {
    solid: [
      ["rod", 0, 0, 0, 30, 14, 14, STEEL],
      ["spike", 42, 0, 0, 12, 14, 14, [1, 0.9, 0.2], 0.6],
      ["ball", -46, 0, 0, 24, 11, 11, [1, 0.75, 0.3], 1],
    ],
    light: scale(FIRE, 2),
    halo: 34,
    tail: 400,
  },
};

/** @type {Record<string, { seconds: number, radius: number, form?: "bolt" | "coil" }>} */
const BEAMS = {
  ShockBeam: { seconds: 0.4, radius: 4, form: "coil" },
  Verdict: { seconds: 0.5, radius: 3, form: "coil" },
  LinkShaft: { seconds: 0.15, radius: 4.5 },
  SniperShot: { seconds: 0.45, radius: 2.6, form: "bolt" },
  ClassicSniper: { seconds: 0.6, radius: 1.4 },
};
const BULLET = { seconds: 0.11, radius: 0.9, form: undefined };

/** @type {Record<string, Colour>} */
const BLASTS = { BioGlob: GOO, ShockBall: SHOCK, ShockCombo: SHOCK };

/**
 * Return whether a place is so near the camera that sparks there would fill the view.
 * @type {(place: Vec, camera: Camera) => boolean}
 */
const isAtEye = (place, camera) => length(sub(place, camera.eye)) < 110;

/** @type {(seed: number) => Vec} */
const anyWay = (seed) => [scatter(seed), scatter(seed + 0.31), scatter(seed + 0.67)];

/**
 * Draw a projectile, with its halo, its tail and the light that it casts.
 * @type {(stage: import("./batch.js").Stage, facts: Facts, flight: Flight, camera: Camera) => void}
 */
export function drawFlight(stage, facts, { kind, owner, load, place, velocity }, camera) {
  const distance = length(sub(place, camera.eye));
  if (owner === camera.inside && distance < 70) return;
  const look = PROJECTILES[facts.projectiles[kind]] ?? PROJECTILES.FlakShell;
  const colour = rgb(colourOf(facts, owner));
  const size = Math.sqrt(Math.max(load, 1));
  const axes = axesAt(place, yawOf(velocity), pitchOf(velocity), size);
  stage.solids.add(axes, look.solid);
  stage.glows.ball(place, size * Math.max(look.halo, distance / 250), scale(colour, 0.55), 1.5);
  const tail = Math.min(look.tail, length(velocity) * 0.2, owner === camera.inside ? distance - 70 : Infinity) / 2;
  const width = 0.45 * look.halo;
  if (tail > 1) stage.glows.add(axes, [["ball", -tail, 0, 0, tail, width, width, scale(colour, 0.45), 0.7]]);
  if (look.light) stage.flares.push({ place, colour: look.light });
}

/** @type {(stage: import("./batch.js").Stage, place: Vec, colour: Colour, count: number, share: number, seed: number) => void} */
function drawSparks(stage, place, colour, count, share, seed) {
  for (let spark = 0; spark < count && share < 1; spark++) {
    const way = anyWay(seed + spark);
    stage.glows.line(along(place, way, 34 * share), along(place, way, 10 + 44 * share), 0.9, scale(colour, 1 - share));
  }
}

/** @type {(stage: import("./batch.js").Stage, facts: Facts, beam: Effect, age: number, camera: Camera) => void} */
function drawBeam(stage, facts, { what, slot, place, end, time }, age, camera) {
  const look = BEAMS[facts.damageTypes[what]] ?? BULLET;
  // From afar a beam is drawn wider and for longer, so that one can tell who shot whom.
  const fade = 1 - age / Math.max(look.seconds, camera.cutaway ? 0.3 : 0);
  if (fade <= 0) return;
  const colour = scale(rgb(colourOf(facts, slot)), fade);
  const line = sub(end, place);
  const start = pointIn(axesAt(place, yawOf(line), pitchOf(line)), Math.min(50, length(line)), 12, -12);
  const radius = Math.max(look.radius, camera.cutaway ? length(sub(place, camera.eye)) / 650 : 0);
  const span = sub(end, start);
  const pieces = look.form === "bolt" ? 12 : 1;
  for (let piece = 0, from = start; piece < pieces; piece++) {
    const to = along(mix(start, end, (piece + 1) / pieces), anyWay(time + piece), piece + 1 < pieces ? 13 : 0);
    stage.glows.line(from, to, radius, scale(colour, 0.7));
    stage.glows.line(from, to, 0.3 * radius, scale(WHITE, 0.35 * fade));
    from = to;
  }
  const axes = axesAt(start, yawOf(span), pitchOf(span));
  for (let ahead = 90; look.form === "coil" && ahead < Math.min(length(span), 2500); ahead += 70) {
    stage.glows.add(axes, [["ring", ahead, 0, 0, 1.5, 16 - 10 * fade, 16 - 10 * fade, scale(SHOCK, 0.6 * fade)]]);
  }
  if (!isAtEye(end, camera)) drawSparks(stage, end, [1, 0.85, 0.5], 4, 1 - fade, time);
  if (look !== BULLET) stage.flares.push({ place: along(end, span, -20 / (length(span) + 1)), colour });
}

/** @type {(stage: import("./batch.js").Stage, facts: Facts, blast: Effect, age: number) => void} */
function drawBlast(stage, facts, { what, slot, place, amount, time }, age) {
  const share = age / 0.5;
  if (share >= 1) return;
  const fire = BLASTS[facts.damageTypes[what]] ?? FIRE;
  const radius = amount * (0.2 + 0.55 * Math.sqrt(share));
  stage.glows.ball(place, radius, scale(rgb(colourOf(facts, slot)), 0.5 * (1 - share)), -2.5);
  stage.glows.ball(place, 0.45 * radius, scale(WHITE, 0.6 * (1 - share) ** 3), 1.5);
  for (let puff = 0; puff < 5; puff++) {
    stage.glows.ball(
      along(place, anyWay(time + puff), 0.4 * radius),
      0.55 * radius,
      scale(fire, 0.4 * (1 - share) ** 1.5),
      2,
    );
  }
  stage.flares.push({ place: raised(place, 25), colour: scale(fire, 3 * (1 - share)) });
}

/**
 * Draw an effect as it looks `age` game seconds after it happened.
 * @type {(stage: import("./batch.js").Stage, facts: Facts, effect: Effect, age: number, camera: Camera) => void}
 */
export function drawEffect(stage, facts, effect, age, camera) {
  const { kind, slot, other, place, time } = effect;
  if (kind === "beam") drawBeam(stage, facts, effect, age, camera);
  else if (kind === "blast") drawBlast(stage, facts, effect, age);
  else if (kind === "impact" && !isAtEye(place, camera)) drawSparks(stage, place, [1, 0.8, 0.4], 3, age / 0.2, other);
  else if (kind === "hit" && other !== camera.inside && age < 0.3) {
    const colour = rgb(colourOf(facts, slot));
    const size = 26 + Math.min(effect.amount, 60) / 2 + 60 * age;
    drawSparks(stage, raised(place, 12), colour, 7, age / 0.3, time);
    if (camera.cutaway) stage.glows.ball(place, 1.5 * size, scale(colour, 1 - age / 0.3), -2);
  } else if ((kind === "arrival" || kind === "pickup") && slot !== camera.inside && age < 0.6) {
    const colour = scale(rgb(colourOf(facts, slot)), 1 - age / 0.6);
    for (const gap of kind === "arrival" ? [-40, -15, 10] : [-10]) {
      stage.glows.add(axesAt(place, 0, Math.PI / 2), [["ring", gap + 90 * age, 0, 0, 2, 38, 38, colour, 0.5]]);
    }
  }
}

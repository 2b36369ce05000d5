// What each weapon looks like. A model points along x, with its grip at the origin.

import { rgb } from "./vectors.js";

const [DARK, STEEL, PALE] = ["#2b2f36", "#78828f", "#c9d1d9"].map(rgb);

/**
 * The colour of each weapon, by its name.
 * @type {Record<string, string>}
 */
export const WEAPON_COLOURS = {
  shield_gun: "#3fe0c5",
  assault_rifle: "#c9c07a",
  bio_rifle: "#5cf03c",
  shock_rifle: "#b45cff",
  link_gun: "#c6ff3d",
  minigun: "#e8eef5",
  flak_cannon: "#ffa21f",
  rocket_launcher: "#ff3b30",
  lightning_gun: "#5cb8ff",
  sniper_rifle: "#b07845",
  redeemer: "#ffe135",
  ion_painter: "#ff6ad5",
};

/**
 * Return `count` copies of a part, spaced evenly on a circle round the x axis.
 * @type {(count: number, radius: number, part: (y: number, z: number) => Part) => Part[]}
 */
const around = (count, radius, part) =>
  Array.from({ length: count }, (_, place) => {
    const angle = (2 * Math.PI * place) / count;
    return part(radius * Math.sin(angle), radius * Math.cos(angle));
  });

/** @type {Record<string, (tint: Colour) => Part[]>} */
const BUILDERS = {
  shield_gun: (tint) => [
    ["rod", 6, 0, 0, 11, 4, 4, STEEL],
    ["ring", 8, 0, 0, 1.5, 5.5, 5.5, tint, 0.8],
    ["ball", 19, 0, 0, 2.5, 8, 8, DARK],
    ["ring", 20, 0, 0, 1.2, 9, 9, tint, 1],
    ["spike", 24, 0, 0, 4, 2.5, 2.5, tint, 1],
  ],
  assault_rifle: (tint) => [
    ["wedge", 7, 0, 0.3, 12, 2.3, 3.1, STEEL],
    ["block", -8, 0, -0.6, 4.5, 1.5, 2.4, DARK],
    ["block", 3, 0, 0.4, 4.5, 2.55, 1.2, tint],
    ["block", 4, 0, 3.6, 8, 0.8, 0.5, DARK],
    ["ring", -1.5, 0, 5, 0.8, 1.3, 1.3, DARK],
    ["rod", 25, 0, 1, 8, 0.9, 0.9, DARK],
    ...[19.5, 22, 24.5].map((x) => /** @type {Part} */ (["rod", x, 0, 1, 0.7, 1.5, 1.5, STEEL])),
    ["wedge", 33, 0, 1, 2, 1.4, 1.4, STEEL],
    ["block", 29, 0, 2.8, 0.5, 0.3, 1.2, DARK],
    ["rod", 18, 0, -2.4, 6, 1.9, 1.9, tint],
    ["ring", 24, 0, -2.4, 0.8, 2.2, 2.2, DARK],
    ["block", 7, 0, -6, 2, 1.2, 4, DARK],
    ["ball", -2.5, -2.1, 1.6, 0.9, 0.4, 0.4, rgb("#ff5a3c"), 1],
  ],
  bio_rifle: (tint) => [
    ["rod", 8, 0, -1, 13, 4, 4, DARK],
    ["ball", 8, 0, 3, 8, 5, 5, tint, 0.6],
    ["ring", 8, 0, 3, 1, 5.8, 5.8, STEEL],
    ["spike", 26, 0, -1, 5, 4, 4, STEEL],
    ["ball", 31, 0, -1, 1.6, 1.6, 1.6, tint, 1],
  ],
  shock_rifle: (tint) => [
    ["wedge", 3, 0, 0, 10, 3.2, 3.8, DARK],
    ["ball", 1, 0, 2.6, 4.5, 1.8, 2, tint, 0.9],
    ["ring", 1, 0, 2.2, 0.7, 2.8, 2.8, PALE],
    ["rod", 22, 0, 0, 13, 1.6, 1.6, tint, 1],
    ["wedge", 21, 0, 3.4, 15, 1, 0.7, PALE],
    ["wedge", 21, 0, -3.4, 15, 1, 0.7, PALE],
    ["ring", 14, 0, 0, 1, 4.8, 4.8, tint, 0.6],
    ["ring", 22, 0, 0, 1, 4.6, 4.6, tint, 0.6],
    ["ring", 30, 0, 0, 1, 4.4, 4.4, tint, 0.6],
  ],
  link_gun: (tint) => [
    ["ball", 7, 0, 0, 13, 4.6, 4.6, STEEL],
    ["block", 7, 0, 3.8, 6, 1, 1, tint, 1],
    ["ball", 22, 0, 0, 2.6, 2.6, 2.6, tint, 1],
    ...around(3, 4.6, (y, z) => ["spike", 23, y, z, 10, 1.6, 1.6, tint, 0.2]),
  ],
  minigun: (tint) => [
    ["rod", 3, 0, 0, 8, 5.2, 5.2, DARK],
    ["block", 3, -5, -3, 5, 3, 4, STEEL],
    ["rod", 20, 0, 0, 1, 4.9, 4.9, DARK],
    ["rod", 32, 0, 0, 1, 4.9, 4.9, DARK],
    ...around(6, 3.2, (y, z) => ["rod", 23, y, z, 13, 1.15, 1.15, tint]),
  ],
  flak_cannon: (tint) => [
    ["block", 6, 0, 0, 11, 5, 4.6, tint],
    ...[0, 3, 6].map((x) => /** @type {Part} */ (["block", x, 0, 2.2, 0.6, 5.15, 1.3, DARK])),
    ["block", 6, 0, 4.8, 8, 2.4, 0.8, DARK],
    ["block", 12, 0, 0, 1, 5.3, 4.9, DARK],
    ["block", -4, 0, 0, 1.6, 5.3, 4.9, STEEL],
    ["rod", 4, -5, 0, 5.5, 2, 2, STEEL],
    ["rod", 4, 5, 0, 5.5, 2, 2, STEEL],
    ["rod", 21, 0, 0, 5, 5.2, 5.2, STEEL],
    ["ring", 26, 0, 0, 1.6, 6.4, 6.4, tint, 0.4],
    ["rod", 26, 0, 0, 0.4, 4.4, 4.4, DARK],
  ],
  rocket_launcher: (tint) => [
    ["rod", 3, 0, 0, 6, 5.8, 5.8, tint],
    ["rod", -4, 0, 0, 2, 4.4, 4.4, DARK],
    ["ring", -3, 0, 0, 1, 6.2, 6.2, STEEL],
    ["block", 4, 0, 6, 4, 1, 1, DARK],
    ["ring", 24, 0, 0, 2, 7.4, 7.4, tint, 0.2],
    ...around(3, 3.5, (y, z) => ["rod", 18, y, z, 12, 2.9, 2.9, STEEL]),
    ...around(3, 3.5, (y, z) => ["spike", 32, y, z, 2.4, 2.1, 2.1, tint, 0.6]),
  ],
  lightning_gun: (tint) => [
    ["wedge", 6, 0, 0, 14, 2.4, 3.1, PALE],
    ["ball", 2, 0, 5, 0.4, 1.3, 1.3, tint, 1],
    ...[21, 24, 27].map((x) => /** @type {Part} */ (["ring", x, 0, 0, 0.6, 2.2, 2.2, STEEL])),
    ["rod", 8, 0, 5, 6, 1.7, 1.7, DARK],
    ["block", 10, 0, 0, 6, 2.3, 0.8, tint, 1],
    ["rod", 28, 0, 0, 11, 0.9, 0.9, tint, 1],
    ["spike", 32, 2.6, 0, 14, 1.2, 1.6, STEEL],
    ["spike", 32, -2.6, 0, 14, 1.2, 1.6, STEEL],
  ],
  sniper_rifle: (tint) => [
    ["wedge", 6, 0, -0.6, 16, 1.6, 2.2, tint],
    ["rod", 28, 0, 1, 19, 0.9, 0.9, DARK],
    ["rod", 8, 0, 4.4, 7, 1.6, 1.6, DARK],
    ["block", 46, 0, 1, 1.8, 1.4, 1.1, STEEL],
  ],
  redeemer: (tint) => [
    ["rod", 10, 0, 0, 20, 7, 7, rgb("#4c5a38")],
    ["rod", 6, 0, 0, 2, 7.4, 7.4, tint, 0.5],
    ["rod", 24, 0, 0, 2, 7.4, 7.4, tint, 0.5],
    ["spike", 36, 0, 0, 6, 6, 6, PALE],
  ],
  ion_painter: (tint) => [
    ["wedge", 6, 0, 0, 12, 2.8, 3.4, PALE],
    ["rod", 22, 0, 0, 6, 1.2, 1.2, DARK],
    ["ring", 25, 0, 0, 0.8, 6, 6, tint, 1],
    ["ball", 30, 0, 0, 2.2, 2.2, 2.2, tint, 1],
  ],
};

/**
 * The parts of each weapon, with a grip added.
 * @type {Record<string, Part[]>}
 */
export const WEAPON_MODELS = Object.fromEntries(
  Object.entries(BUILDERS).map(([name, build]) => [
    name,
    [["block", 0, 0, -5.5, 1.6, 1.3, 3.6, DARK], ...build(rgb(WEAPON_COLOURS[name]))],
  ]),
);

/**
 * Return a weapon's colour, or white if it has none.
 * @type {(facts: Facts, weapon: number) => Colour}
 */
export const tintOf = (facts, weapon) => rgb(WEAPON_COLOURS[facts.weapons[weapon]] ?? "#ffffff");

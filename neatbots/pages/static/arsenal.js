// Chooses the weapon that a number key, the wheel or a pickup asks for. Each function returns -1 if there is none.

/** The weapons that each number key selects, from key 1 to key 0. */
export const GROUPS = [[0], [1], [2], [3], [4], [5], [6], [7], [8, 9], [10, 11]];
/** Weapons from worst to best. Picking up a weapon that is not listed never switches to it. */
const PREFERRED = [
  "shield_gun",
  "assault_rifle",
  "bio_rifle",
  "link_gun",
  "shock_rifle",
  "sniper_rifle",
  "lightning_gun",
];
PREFERRED.push("minigun", "flak_cannon", "rocket_launcher");

/**
 * Return whether the player owns a weapon and has ammo for it. The Shield Gun needs none.
 * @type {(own: Own, weapon: number) => boolean}
 */
export const isUsable = (own, weapon) => Boolean(own.owned[weapon]) && (weapon === 0 || own.ammo[weapon].some(Boolean));

/**
 * Return the next usable weapon of a number key's group, so that pressing the key again cycles through them.
 * @type {(own: Own, current: number, group: number) => number}
 */
export function inGroup(own, current, group) {
  const usable = GROUPS[group].filter((weapon) => isUsable(own, weapon));
  return usable[(usable.indexOf(current) + 1) % usable.length] ?? -1;
}

/**
 * Return the next usable weapon after the current one, or the previous one if `way` is -1.
 * @type {(own: Own, current: number, way: number) => number}
 */
export function beside(own, current, way) {
  const count = own.owned.length;
  const order = own.owned.map((_, step) => (current + way * (step + 1) + 2 * count) % count);
  return order.find((weapon) => isUsable(own, weapon)) ?? -1;
}

/**
 * Return the weapon that the player has just picked up, if it is better than the current one.
 * @type {(facts: Facts, before: Own, own: Own, current: number) => number}
 */
export function upgrade(facts, before, own, current) {
  const gained = own.owned.findIndex((has, weapon) => has && !before.owned[weapon]);
  const rank = PREFERRED.indexOf(facts.weapons[current]);
  return rank >= 0 && PREFERRED.indexOf(facts.weapons[gained]) > rank ? gained : -1;
}

// Which weapon a number, the wheel or a pickup asks for. Each function returns -1 for none.

/** Each number key has these weapons. */
export const GROUPS = [[0], [1], [2], [3], [4], [5], [6], [7], [8, 9], [10, 11]];
/** The better a weapon, the later it comes. Picking up one that is not listed never changes to it. */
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

/** @type {(own: Own, weapon: number) => boolean} */
export const isUsable = (own, weapon) => Boolean(own.owned[weapon]) && (weapon === 0 || own.ammo[weapon].some(Boolean));

/** @type {(own: Own, current: number, group: number) => number} */
export function inGroup(own, current, group) {
  const usable = GROUPS[group].filter((weapon) => isUsable(own, weapon));
  return usable[(usable.indexOf(current) + 1) % usable.length] ?? -1;
}

/** @type {(own: Own, current: number, way: number) => number} */
export function beside(own, current, way) {
  const count = own.owned.length;
  const order = own.owned.map((_, step) => (current + way * (step + 1) + 2 * count) % count);
  return order.find((weapon) => isUsable(own, weapon)) ?? -1;
}

/** @type {(facts: Facts, before: Own, own: Own, current: number) => number} */
export function upgrade(facts, before, own, current) {
  const gained = own.owned.findIndex((has, weapon) => has && !before.owned[weapon]);
  const rank = PREFERRED.indexOf(facts.weapons[current]);
  return rank >= 0 && PREFERRED.indexOf(facts.weapons[gained]) > rank ? gained : -1;
}

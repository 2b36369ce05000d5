// Teaches Defend and Gather during play: it says what the person's role should do next, points there, and names things.

import { byId, colourOf, make, setShown, setText } from "./dom.js";
import { flat, length, raised, sub, wrap, yawOf } from "./vectors.js";

const RING = 110; // A collector gathers within this many UU of a resource.
const CLOSE = 300; // An enemy within this many UU is about to have the person in range of its laser.
const [RESOURCE_COLOUR, DANGER_COLOUR] = ["#4dff9a", "#ff5040"];

/** @type {Record<string, string>} */
export const ROLE_RULES = {
  collector: "You are a collector. Stand at the resources to gather energy, and run from the enemies.",
  protector: "You are the protector. Wait until the collectors have gathered energy, and then go up to the enemies.",
};

/** @typedef {{ advice: string, goal?: Vec, colour?: string }} Task */

/** @type {(from: Vec, places: Vec[]) => Vec | undefined} */
const nearestOf = (from, places) => places.toSorted((a, b) => length(sub(a, from)) - length(sub(b, from)))[0];

/**
 * Return what the player in this slot should do now, and the place that this is about.
 * @type {(level: Level, players: Player[], gameStatus: GameStatus, slot: number) => Task}
 */
function taskOf(level, players, { teams, roles, resources, energy }, slot) {
  const self = players[slot];
  /** @type {(suits: (player: Player) => boolean) => Vec | undefined} */
  const nearestPlayer = (suits) =>
    nearestOf(
      self.place,
      players.filter((one) => one.alive && suits(one)).map(({ place }) => place),
    );
  const enemy = nearestPlayer((one) => teams[one.slot] !== teams[slot]);
  const resource = nearestOf(
    self.place,
    level.resources.filter((_, number) => resources[number] > 0),
  );
  const danger = { goal: enemy, colour: DANGER_COLOUR };
  if (!self.alive) return { advice: "You are dead, and nobody respawns. Your team plays on." };
  if (roles[slot] === "protector") {
    if (energy === 0 && enemy) return { advice: "You have no energy. Keep away from this enemy.", ...danger };
    if (energy === 0) return { advice: "Wait for the collectors to gather energy.", goal: resource };
    if (enemy) return { advice: "Go up to this enemy. Your laser fires by itself.", ...danger };
    return { advice: "Look for an enemy. They guard the resources.", goal: resource };
  }
  if (enemy && length(sub(enemy, self.place)) < CLOSE) return { advice: "An enemy is here. Run from it!", ...danger };
  if (!resource) return { advice: "All the energy is gathered. Stay away from the enemies." };
  if (length(flat(sub(resource, self.place))) < RING) return { advice: "You are gathering. Stay in the ring." };
  return { advice: "Follow the arrow to a green resource, and stand in its ring.", goal: resource };
}

/**
 * Bring the task and the labels up to date, or hide them in another game. `locate` finds a place on the screen.
 * @type {(level: Level, moment: Frame, slot: number, gathered: Gathered | undefined, camera: Camera, locate: (place: Vec) => [number, number] | null) => void}
 */
export function showGathering(level, { players, gameStatus }, slot, gathered, camera, locate) {
  setShown(byId("task"), gathered !== undefined);
  setShown(byId("markers"), gathered !== undefined);
  if (!gathered || !gameStatus || !players[slot]) return;
  const { advice, goal, colour = RESOURCE_COLOUR } = taskOf(level, players, gameStatus, slot);
  const role = gameStatus.roles[slot];
  setText(byId("task-role"), role === "collector" ? `Collector: ${gathered[slot] ?? 0} gathered` : "Protector");
  setText(byId("task-advice"), advice);
  setShown(byId("task-arrow"), goal !== undefined);
  byId("task-arrow").style.setProperty("--goal", colour);
  byId("task-arrow").style.rotate = `${goal ? wrap(yawOf(sub(goal, camera.eye)) - camera.yaw) : 0}rad`;

  const labels = gameStatus.resources.flatMap((left, number) =>
    left ? [{ text: `resource: ${left}`, place: raised(level.resources[number], 120), colour: RESOURCE_COLOUR }] : [],
  );
  for (const other of players) {
    const isEnemy = gameStatus.teams[other.slot] !== gameStatus.teams[slot];
    if (!other.alive || other.slot === slot || (!isEnemy && gameStatus.roles[other.slot] === role)) continue;
    const text = `${isEnemy ? "enemy" : "your"} ${gameStatus.roles[other.slot]}`;
    labels.push({ text, place: raised(other.place, 60), colour: colourOf(level.facts, other.slot) });
  }
  const markers = labels.flatMap(({ text, place, colour }) => {
    const spot = locate(place);
    if (!spot) return [];
    const marker = make("div", "", text);
    Object.assign(marker.style, { left: `${100 * spot[0]}%`, top: `${100 * spot[1]}%` });
    marker.style.setProperty("--player", colour);
    return [marker];
  });
  byId("markers").replaceChildren(...markers);
}

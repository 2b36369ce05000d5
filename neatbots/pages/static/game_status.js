// The text that the pages show about a game with teams: its current state, and how it ended.

export const TEAM_NAMES = ["Red", "Blue"];
/** @type {Record<string, string>} */
const ENDINGS = {
  enemies_killed: "Won: every enemy is dead",
  energy_spent: "Won: all the energy was gathered and spent",
  agents_killed: "Lost: the whole team is dead",
};

/**
 * Return the teams' scores as text, or in Defend and Gather the energy or the ending.
 * @type {(mode: Mode, gameStatus: GameStatus) => string}
 */
export function standingOf(mode, { team_scores: [red, blue], energy, resources, ending }) {
  if (!mode.hasEnergy) return `Red ${red} : ${blue} Blue`;
  return ENDINGS[ending] ?? `energy ${energy} · ${resources.reduce((sum, left) => sum + left, 0)} left to gather`;
}

/**
 * Return the headline for the end of a game, as the player in this slot sees it.
 * @type {(mode: Mode, gameStatus: GameStatus, slot: number) => string}
 */
export function outcomeOf(mode, gameStatus, slot) {
  if (mode.hasOwnEnemies) return ENDINGS[gameStatus.ending] ?? "Out of time";
  const [red, blue] = gameStatus.team_scores;
  if (red === blue) return "A draw";
  const winner = red > blue ? 0 : 1;
  return winner === gameStatus.teams[slot] ? "Your team wins" : `${TEAM_NAMES[winner]} wins`;
}

/**
 * Return the role of the player in this slot, or else the colour of its team.
 * @type {(gameStatus: GameStatus, slot: number) => string}
 */
export const sideOf = (gameStatus, slot) =>
  gameStatus.roles[slot] || (TEAM_NAMES[gameStatus.teams[slot]] ?? "").toLowerCase();

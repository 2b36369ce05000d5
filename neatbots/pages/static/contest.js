// What the pages say of a game with teams: how it stands, and how it ended.

const TEAM_NAMES = ["Red", "Blue"];
/** @type {Record<string, string>} */
const ENDINGS = {
  enemies_killed: "Won: every enemy is dead",
  energy_spent: "Won: all the energy was gathered and spent",
  agents_killed: "Lost: the whole team is dead",
};

/** @type {(contest: Contest | undefined) => boolean} */
export const isGather = (contest) => Boolean(contest?.resources.length);

/** @type {(contest: Contest) => string} */
export function standingOf({ team_scores: [red, blue], energy, resources, ending }) {
  if (!resources.length) return `Red ${red} : ${blue} Blue`;
  return ENDINGS[ending] ?? `energy ${energy} · ${resources.reduce((sum, left) => sum + left)} left to gather`;
}

/** @type {(contest: Contest, slot: number) => string} */
export function outcomeOf(contest, slot) {
  if (isGather(contest)) return ENDINGS[contest.ending] ?? "Out of time";
  const [red, blue] = contest.team_scores;
  if (red === blue) return "A draw";
  const winner = red > blue ? 0 : 1;
  return winner === contest.teams[slot] ? "Your team wins" : `${TEAM_NAMES[winner]} wins`;
}

/** @type {(contest: Contest, slot: number) => string} */
export const sideOf = (contest, slot) => contest.roles[slot] || (TEAM_NAMES[contest.teams[slot]] ?? "").toLowerCase();

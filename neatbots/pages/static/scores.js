// The scoreboard and the lines of the kill list, for `fight` and `watch` alike.

import { fillTable, make, nameTag, spaced } from "./dom.js";
import { flagLine, isFlagEvent } from "./flags.js";
import { sideOf, standingOf } from "./game_status.js";

/**
 * Return the cause of a kill in words, or an empty string if the replay does not have it.
 * @type {(facts: Facts, effect: Effect) => string}
 */
export const causeOf = (facts, effect) => (facts.mode.hasWeapons ? (facts.causes[effect.what] ?? "") : "laser shield");

/**
 * Return the content of one line of the kill list, which also has the flags' events.
 * @type {(facts: Facts, kill: Kill) => (Node | string)[]}
 */
export function killLine(facts, { effect, killer, victim }) {
  if (isFlagEvent(effect)) return flagLine(facts, effect, killer);
  const cause = causeOf(facts, effect);
  const fallen = nameTag(facts, effect.other, victim);
  if (effect.slot === effect.other && cause === "verdict") return [fallen, make("span", "cause", "judged wrongly")];
  if (effect.slot < 0 || effect.slot === effect.other) {
    return [fallen, make("span", "cause", effect.slot < 0 ? `died${cause && `: ${cause}`}` : `own ${cause || "goal"}`)];
  }
  return [nameTag(facts, effect.slot, killer), make("span", "cause", `${cause} ▸`), fallen];
}

/**
 * Return the players who are present, by highest score and then by fewest deaths.
 * @type {(players: Player[]) => Player[]}
 */
export const ranked = (players) =>
  players.filter((one) => one.name).sort((a, b) => b.score - a.score || a.deaths - b.deaths);

/**
 * Fill a table with the scores, and highlight the slot `marked`. With `details`, it also has health and weapons. In a
 * game with teams, the players are grouped by team. The table is rebuilt only when its content has changed.
 * @type {(table: HTMLElement, facts: Facts, frame: Frame, marked: number, details?: boolean) => void}
 */
export function fillScoreboard(table, facts, { players, gameStatus }, marked, details = false) {
  const inOrder = ranked(players).sort((a, b) =>
    gameStatus ? gameStatus.teams[a.slot] - gameStatus.teams[b.slot] : 0,
  );
  const extras = [];
  if (details) extras.push("health");
  if (details && facts.mode.hasWeapons) extras.push("weapon");
  if (gameStatus && !details) extras.push("");
  const rows = inOrder.map(({ slot, name, score, deaths, alive, health, weapon }) => {
    const state = [alive && health >= 0 ? health : "", spaced(facts.weapons[weapon] ?? "")];
    const more = gameStatus && !details ? [sideOf(gameStatus, slot)] : state.slice(0, extras.length);
    return { slot, name, cells: [score, deaths, ...more].map(String) };
  });
  const content = JSON.stringify([rows, marked, { ...gameStatus, flags: undefined }]);
  if (table.dataset.content === content) return;
  table.dataset.content = content;
  const cells = rows.map(({ slot, name, cells }) => [nameTag(facts, slot, name), ...cells]);
  fillTable(
    table,
    ["", "score", "deaths", ...extras],
    cells,
    rows.findIndex(({ slot }) => slot === marked),
  );
  if (gameStatus) table.prepend(make("caption", "", standingOf(facts.mode, gameStatus)));
}

/**
 * Fill a table with the results of a blind match: who each alias was, how human they seemed, and how they judged.
 * @type {(table: HTMLElement, facts: Facts, players: Player[], marked: number, unmasked: NonNullable<Status["unmasked"]>) => void}
 */
export function fillUnmasked(table, facts, players, marked, unmasked) {
  /** @type {(match: string, all: string) => HTMLElement} */
  const both = (match, all) => make("div", "", match, make("div", "cause", match === all ? "" : `in all: ${all}`));
  const rows = ranked(players).map(({ slot, name, score }) => {
    const row = unmasked[slot];
    const who = make("div", "", make("b", row.kind, row.kind), " ", make("bdi", "", row.name));
    return [
      nameTag(facts, slot, name),
      who,
      String(score),
      both(row.humanness, row.all_humanness),
      both(row.accuracy, row.all_accuracy),
    ];
  });
  delete table.dataset.content;
  fillTable(
    table,
    ["", "was", "score", "called human", "judged right"],
    rows,
    ranked(players).findIndex(({ slot }) => slot === marked),
  );
}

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
 * More columns for a scoreboard. Each has its heading, and a function that gives the cell of the player in a slot.
 * @typedef {Record<string, (slot: number) => string | number>} Columns
 */

/**
 * Return the column of the energy that each player has gathered, in Defend and Gather.
 * @type {(gathered: Gathered) => Columns}
 */
export const gatheredColumn = (gathered) => ({ gathered: (slot) => gathered[slot] ?? "" });

/**
 * Return the column of each player's role or team, or no column in a game without teams.
 * @type {(frame: Frame) => Columns}
 */
export function sideColumn({ gameStatus }) {
  /** @type {Columns} */
  const columns = {};
  if (gameStatus) columns[""] = (slot) => sideOf(gameStatus, slot);
  return columns;
}

/**
 * Return the columns of each player's health and, in a game with weapons, its weapon.
 * @type {(facts: Facts, frame: Frame) => Columns}
 */
export function stateColumns(facts, { players }) {
  /** @type {Columns} */
  const columns = { health: (slot) => (players[slot].alive && players[slot].health >= 0 ? players[slot].health : "") };
  if (facts.mode.hasWeapons) columns.weapon = (slot) => spaced(facts.weapons[players[slot].weapon] ?? "");
  return columns;
}

/**
 * Scroll a table's highlighted row into view, if it has one.
 * @param {HTMLElement} table
 */
export function revealMarked(table) {
  table.querySelector(".marked")?.scrollIntoView({ block: "nearest" });
}

/**
 * Fill a table with the scores and any more `columns`, and highlight the slot `marked`. In a game with teams, the players
 * are grouped by team. The table is rebuilt only when its content has changed.
 * @type {(table: HTMLElement, facts: Facts, frame: Frame, marked: number, columns?: Columns) => void}
 */
export function fillScoreboard(table, facts, { players, gameStatus }, marked, columns = {}) {
  const inOrder = ranked(players).sort((a, b) =>
    gameStatus ? gameStatus.teams[a.slot] - gameStatus.teams[b.slot] : 0,
  );
  const extras = Object.keys(columns);
  const rows = inOrder.map(({ slot, name, score, deaths }) => {
    const more = Object.values(columns).map((cellOf) => cellOf(slot));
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

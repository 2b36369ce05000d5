// The results of a match: who won, everybody's accuracy, the person's own weapons and best score, and what comes next.

import { byId, field, fillTable, make, setShown, setText, spaced } from "./dom.js";
import { outcomeOf } from "./game_status.js";
import { waitingLine } from "./lobby.js";
import { fillScoreboard, fillUnmasked, gatheredColumn, ranked, revealMarked, sideColumn } from "./scores.js";
import { recall, remember } from "./storage.js";

/** The buttons work only after this many milliseconds without a click, so that a last shot cannot press one. */
const QUIET = 900;

/**
 * Return the headline for the end of a deathmatch, as the player in this slot sees it.
 * @type {(players: Player[], slot: number) => string}
 */
function verdict(players, slot) {
  const winners = ranked(players).filter(({ score }, _, all) => score === all[0].score);
  const isWinner = winners.some((winner) => winner.slot === slot);
  if (winners.length === 0) return "The match is over";
  if (winners.length === 1) return isWinner ? "You win" : `${winners[0].name} wins`;
  const names = winners.filter((winner) => winner.slot !== slot).map(({ name }) => name);
  if (isWinner) names.unshift("You");
  if (names.length > 3) names.splice(2, names.length, `${names.length - 2} others`);
  return `${new Intl.ListFormat("en").format(names)} share first place`;
}

/** @type {(rows: WeaponUse[], name: "shots" | "hits") => number} */
const total = (rows, name) => rows.reduce((sum, row) => sum + row[name], 0);

/** @type {(rows: WeaponUse[]) => string} */
const accuracyOf = (rows) => (rows.length ? `${Math.round((100 * total(rows, "hits")) / total(rows, "shots"))}%` : "–");

/**
 * Note a score among the person's bests, and return the best before this match, or null if there was none. A best is
 * kept for each game, level and length of match. A reload of the results counts the match only once.
 * @type {(status: Status, score: number) => number | null}
 */
function noteBest({ match, mode, map, role, seconds, frags }, score) {
  const name = `best ${mode} ${role} ${map} ${seconds} ${frags}`;
  const saved = recall(name);
  const earlier = saved?.match === match ? saved.before : saved?.best;
  const before = typeof earlier === "number" ? earlier : null;
  remember(name, { match, before, best: Math.max(score, before ?? score) });
  return before;
}

/** @type {(status: Status, score: number, unit: string) => void} */
function showBest(status, score, unit) {
  const before = noteBest(status, score);
  const isNew = before !== null && score > before;
  let line = `Your best on ${status.map} is ${before}${unit}.`;
  if (before === null)
    line = `This was your first match on ${status.map}. The ${unit.trim() || "score"} to beat is ${score}.`;
  if (isNew) line = `A new personal best on ${status.map}: ${score}${unit}, up from ${before}.`;
  setText(byId("best"), line);
  byId("best").classList.toggle("new", isNew);
}

/** @type {(facts: Facts, status: Status, weapon: number) => string} */
const weaponName = (facts, { blind }, weapon) =>
  blind && facts.weapons[weapon] === "link_gun" ? "judging gun" : spaced(facts.weapons[weapon]);

/** @type {(facts: Facts, status: Status, rows: WeaponUse[]) => void} */
function showOwnWeapons(facts, status, rows) {
  const cells = rows.map((row) => [
    weaponName(facts, status, row.weapon),
    ...[row.kills, row.damage, row.shots].map(String),
    accuracyOf([row]),
  ]);
  fillTable(byId("own-weapons"), ["", "kills", "damage", "shots", "accuracy"], cells);
  byId("own-weapons").prepend(make("caption", "", "Your weapons"));
  setShown(byId("own-weapons"), rows.length > 0);
}

/** The screen of results. */
export class Results {
  #content = "";
  #quietAt = 0;

  constructor() {
    addEventListener("pointerdown", () => {
      if (performance.now() < this.#quietAt) this.#quietAt = performance.now() + QUIET;
    });
  }

  /** Hide the results, for the next match or the lobby. */
  hide() {
    setShown(byId("results"), false);
  }

  /**
   * Show the final scores. The first time, release the mouse. After a blind match, also show who was who.
   * @type {(facts: Facts, status: Status, frame: Frame, slot: number, gathered: Gathered | undefined) => void}
   */
  show(facts, status, frame, slot, gathered) {
    if (byId("results").hidden) {
      this.#quietAt = performance.now() + QUIET;
      field("next-steps").disabled = true;
      this.#content = "";
      setShown(byId("results"), true);
      document.exitPointerLock();
    }
    const content = JSON.stringify([status, frame.players, slot]);
    if (content === this.#content) return;
    this.#content = content;
    const { players, gameStatus } = frame;
    const cards = status.cards ?? {};
    setText(byId("verdict"), gameStatus ? outcomeOf(facts.mode, gameStatus, slot) : verdict(players, slot));
    /** @type {import("./scores.js").Columns} */
    const columns = {
      accuracy: (one) => accuracyOf(cards[one] ?? []),
      "best weapon": (one) => (cards[one]?.length ? weaponName(facts, status, cards[one][0].weapon) : ""),
    };
    const figures = gathered ? gatheredColumn(gathered) : columns;
    if (status.unmasked?.length) fillUnmasked(byId("final"), facts, players, slot, status.unmasked);
    else fillScoreboard(byId("final"), facts, frame, slot, { ...sideColumn(frame), ...figures });
    showOwnWeapons(facts, status, cards[slot] ?? []);
    setText(byId("best"), "");
    if (players[slot] && !status.blind) {
      if (status.role === "collector") showBest(status, gathered?.[slot] ?? 0, " energy");
      else showBest(status, players[slot].score, "");
    }
    setShown(byId("intervals"), status.blind);
    revealMarked(byId("final"));
  }

  /**
   * Show what the person can do next, and whom the next match is waiting for.
   * @type {(status: Status, room: RoomNews) => void}
   */
  showNextSteps(status, room) {
    field("next-steps").disabled = performance.now() < this.#quietAt;
    setShown(byId("next-steps"), !status.last);
    setText(byId("rematch"), status.rematch ? "Rematch" : "Next match");
    field("rematch").disabled = !status.rematch || room.isReady;
    setShown(byId("change"), room.isHost && room.lobby !== null);
    setShown(byId("rematch-alone"), room.mayStartAlone && room.waitingFor.length > 0);
    const isAsked = !room.isReady && room.readyCount > 0;
    setText(byId("asked"), isAsked ? "Somebody wants a rematch, and is waiting for you." : waitingLine(room));
  }
}

// The screens of `fight` other than the game itself: the start menu, the pause menu and the results.

import { asClock, byId, field, setShown, setText, showTrouble } from "./dom.js";
import { outcomeOf } from "./game_status.js";
import { fillScoreboard, fillUnmasked, ranked } from "./scores.js";
import { unsavedWarning } from "./votes.js";

/**
 * Return the headline for the end of a deathmatch, as the player in this slot sees it.
 * @type {(players: Player[], slot: number) => string}
 */
function verdict(players, slot) {
  const [first, second] = ranked(players);
  const leads = first !== undefined && players[slot]?.score === first.score;
  if (!first) return "The match is over";
  if (second?.score === first.score) return leads ? "You share first place" : "A draw";
  return leads ? "You win" : `${first.name} wins`;
}

/**
 * Show the final scores, and release the mouse. After a blind match, also show who was who.
 * @type {(facts: Facts, status: Status, frame: Frame, slot: number) => void}
 */
export function showResults(facts, status, frame, slot) {
  const { players, gameStatus } = frame;
  setText(byId("verdict"), gameStatus ? outcomeOf(facts.mode, gameStatus, slot) : verdict(players, slot));
  if (status.unmasked?.length) fillUnmasked(byId("final"), facts, players, slot, status.unmasked);
  else fillScoreboard(byId("final"), facts, frame, slot);
  setShown(byId("intervals"), status.blind);
  setText(byId("rematch"), status.rematch ? "Rematch" : "Next match");
  setShown(byId("rematch"), !status.last);
  setShown(byId("results"), true);
  document.exitPointerLock();
}

/**
 * Say which votes of a blind match do not count, or have not been saved.
 * @type {(status: Status) => void}
 */
export function showVoteNotes({ blind, practice, notes = [], unsaved = 0 }) {
  const warning = unsavedWarning(unsaved);
  setText(byId("vote-warning"), warning || (practice ? "Practice: votes do not count while you are alone" : ""));
  setText(byId("vote-notes"), [...notes, warning].join(" ").trim());
  setShown(byId("vote-notes"), notes.length > 0 || unsaved > 0);
  field("name").placeholder = blind ? "" : "Player";
}

/**
 * Show and fill in the menu while the page does not have the mouse, and otherwise hide it.
 * @type {(mode: Mode, status: Status, frame: Frame, left: number | null, hasJoined: boolean, isLocked: boolean) => void}
 */
export function showMenu(mode, status, frame, left, hasJoined, isLocked) {
  field("rematch").disabled = status.phase === "over" && !status.rematch;
  setShown(byId("menu"), !isLocked && byId("results").hidden === true && byId("trouble").hidden === true);
  if (byId("menu").hidden) return;
  const count = ranked(frame.players).length;
  const terms = [
    `${count} ${count === 1 ? "player" : "players"} in the game`,
    left !== null && `${asClock(Math.ceil(left))} left`,
  ];
  setShown(byId("rules"), status.blind);
  setShown(byId("flag-rules"), mode.hasFlags);
  setShown(byId("gather-rules"), mode.hasEnergy);
  for (const row of document.querySelectorAll(".armed")) setShown(/** @type {HTMLElement} */ (row), mode.hasWeapons);
  terms.push(
    mode.hasRivalTeams && "red against blue",
    status.awaited > 0 && `waiting for ${status.awaited} more`,
    status.frags > 0 && `first to ${status.frags}`,
  );
  const state = status.phase === "paused" ? "Paused" : "The match goes on";
  setText(byId("title"), hasJoined ? state : status.map);
  setText(byId("terms"), terms.filter(Boolean).join(" · "));
  setText(byId("play"), hasJoined ? "Resume" : "Play");
  field("play").disabled = status.phase === "over";
  field("name").disabled = hasJoined;
}

/**
 * Say why the page was disconnected, and offer to rejoin or to enter the access code.
 * @type {(reason: string, needsCode: boolean) => void}
 */
export function showFarewell(reason, needsCode) {
  showTrouble(needsCode ? "Enter the code" : "Disconnected", reason);
  setShown(byId("code"), needsCode);
  setText(byId("retry"), needsCode ? "Join" : "Rejoin");
  field("code").focus();
}

// The menu of `fight`, which shows before a person joins and while they pause, and the screen for a lost connection.

import { asClock, byId, field, setShown, setText, showTrouble } from "./dom.js";
import { ROLE_RULES } from "./gather.js";
import { difficultyLine } from "./hud.js";
import { ranked } from "./scores.js";
import { unsavedWarning } from "./votes.js";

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
 * Show or hide the parts of the page that only a game with weapons has.
 * @param {Mode} mode
 */
export function showArmedParts(mode) {
  for (const part of document.querySelectorAll(".armed")) setShown(/** @type {HTMLElement} */ (part), mode.hasWeapons);
}

/**
 * Fill in the menu.
 * @type {(mode: Mode, status: Status, frame: Frame, left: number | null, hasJoined: boolean) => void}
 */
export function fillMenu(mode, status, frame, left, hasJoined) {
  const count = ranked(frame.players).length;
  const terms = [
    `${count} ${count === 1 ? "player" : "players"} in the game`,
    left !== null && `${asClock(Math.ceil(left))} left`,
  ];
  setShown(byId("rules"), status.blind);
  setShown(byId("flag-rules"), mode.hasFlags);
  setShown(byId("gather-rules"), mode.hasEnergy);
  setText(byId("role-rules"), ROLE_RULES[status.role] ?? "");
  terms.push(
    mode.hasRivalTeams && "red against blue",
    status.awaited > 0 && `waiting for ${status.awaited} more`,
    status.frags > 0 && `first to ${status.frags}`,
    status.difficulty !== null && difficultyLine(status),
  );
  const state = status.phase === "paused" ? "Paused" : "The match goes on";
  setText(byId("title"), hasJoined ? state : status.map);
  setText(byId("terms"), terms.filter(Boolean).join(" · "));
  setText(byId("play"), hasJoined ? "Resume" : "Play");
  field("play").disabled = status.phase === "over";
  setShown(byId("name-label"), !hasJoined);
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

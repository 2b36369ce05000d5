// Shows capture the flag: the flags and their bases in the scene, their states in a panel, and their events in words.

import { make, nameTag, setText } from "./dom.js";
import { TEAM_NAMES } from "./game_status.js";
import { along, axesAt, length, raised, rgb, scale, sub, WHITE, wrap, yawOf } from "./vectors.js";

/** The numbers of `FlagState` in gamebots_client/play/flags.py. */
const [HOME, HELD] = [1, 2];
const [POLE, DARK] = ["#d5dae2", "#23272e"].map(rgb);
const UP = Math.PI / 2;
/** A flag's centre is this many UU above the floor at its base, and where it has been dropped. */
const [BASE_HEIGHT, DROPPED_HEIGHT] = [85, 30];
const STRIPS = 6; // The cloth is made of this many strips, which wave.
const SLANT = 0.9; // A carried flag trails this many radians to one side, so that a pursuer sees its face.
const METRE = 50; // In UU.

/** @type {Partial<Record<EffectKind, string>>} */
const DEEDS = { flag_taken: "took", flag_dropped: "dropped", flag_returned: "returned", flag_captured: "captured" };

/**
 * Return whether an effect is the taking, dropping, return or capture of a flag.
 * @type {(effect: Effect) => boolean}
 */
export const isFlagEvent = (effect) => effect.kind in DEEDS;

/**
 * Return the content of a line that tells a flag's event. `name` is that of the player who caused it.
 * @type {(facts: Facts, effect: Effect, name: string) => (Node | string)[]}
 */
export function flagLine(facts, effect, name) {
  const flag = make("b", "", `${TEAM_NAMES[effect.what]?.toLowerCase()} flag`);
  flag.style.color = facts.teamColours[effect.what];
  const deed = DEEDS[effect.kind];
  if (effect.slot < 0) return ["The ", flag, effect.kind === "flag_returned" ? " is back home" : ` was ${deed}`];
  return [nameTag(facts, effect.slot, name), ` ${deed} the `, flag];
}

/**
 * Return the headline for a flag's event, as the player in this slot sees it.
 * @type {(gameStatus: GameStatus, effect: Effect, slot: number) => string}
 */
export function flagHeadline({ teams }, { kind, what: owner, slot: doer }, slot) {
  const isOurs = owner === teams[slot];
  const flag = isOurs ? "Your flag" : "The enemy's flag";
  if (kind === "flag_captured") return isOurs ? `${TEAM_NAMES[1 - owner]} scores` : "Your team scores!";
  if (kind === "flag_returned") return `${flag} is back home`;
  if (kind === "flag_dropped") return `${flag} is down`;
  if (isOurs) return "The enemy has your flag!";
  return doer === slot ? "You have the flag!" : "Your team has the flag";
}

/**
 * Return what the player in this slot should do next.
 * @type {(gameStatus: GameStatus, slot: number) => string}
 */
export function flagAdvice({ teams, flags = [] }, slot) {
  const [ours, theirs] = [flags[teams[slot]], flags[1 - teams[slot]]];
  if (!ours || !theirs) return "";
  const recovery = ours.state === HELD ? "Stop the enemy who has your flag" : "Touch your dropped flag to return it";
  if (theirs.holder === slot)
    return ours.state === HOME ? "Run to your base, and touch your flag" : "You can score only when your flag is home";
  if (ours.state !== HOME) return recovery;
  return theirs.state === HELD ? "Escort your carrier home" : "Take the enemy's flag";
}

/** @type {(stage: import("./batch.js").Stage, foot: Vec, yaw: number, colour: Colour, height: number, time: number) => void} */
function drawFlag(stage, foot, yaw, colour, height, time) {
  const axes = axesAt(foot, yaw);
  stage.solids.line(foot, raised(foot, height), 2.2, POLE, 0.4);
  stage.solids.ball(raised(foot, height + 3), 5, WHITE);
  for (let strip = 0; strip < STRIPS; strip++) {
    const wave = 1.1 * strip * Math.sin(7 * time - strip);
    stage.solids.add(axes, [["box", -7 - 10 * strip, wave, height - 23, 5.4, 1.2, 21 - 1.5 * strip, colour, 0.85]]);
  }
  stage.flares.push({ place: raised(foot, 0.7 * height), colour: scale(colour, 0.7) });
}

/**
 * Draw the bases and the flags. A carrier wears the flag on its back, and does not see it itself.
 * @type {(stage: import("./batch.js").Stage, level: Level, moment: Frame, camera: Camera) => void}
 */
export function drawFlags(stage, { facts, bases }, { gameStatus, players, time }, camera) {
  for (const [team, { state, holder, location }] of (gameStatus?.flags ?? []).entries()) {
    const colour = rgb(facts.teamColours[team]);
    const carrier = players[holder];
    if (bases[team]) {
      const floor = axesAt(raised(bases[team], -BASE_HEIGHT), 0, UP);
      stage.solids.add(floor, [
        ["rod", 1, 0, 0, 3, 70, 70, DARK],
        ["ring", 5, 0, 0, 2, 70, 70, colour, 1],
      ]);
      stage.glows.add(floor, [["spike", 90, 0, 0, 88, 62, 62, scale(colour, state === HOME ? 0.16 : 0.05), 1.5]]);
    }
    // From far above a flag is a speck, so a shaft of light marks it.
    if (camera.cutaway && !camera.subject)
      stage.glows.add(axesAt(carrier?.place ?? location, 0, UP), [["spike", 420, 0, 0, 400, 60, 60, colour, 1.5]]);
    if (state !== HELD) {
      const foot = raised(location, state === HOME ? -BASE_HEIGHT : -DROPPED_HEIGHT);
      drawFlag(stage, foot, 0.5 * time, colour, state === HOME ? 150 : 110, time);
      if (state !== HOME) stage.glows.ball(location, 46 + 8 * Math.sin(6 * time), scale(colour, 0.3), 3);
    } else if (carrier?.alive && holder !== camera.inside) {
      const back = along(carrier.place, axesAt(carrier.place, carrier.yaw).x, -18);
      drawFlag(stage, back, carrier.yaw + SLANT, colour, 105, time);
    }
  }
}

/** A card for each team, with its captures, the state of its flag, and an arrow that points to its base. */
export class FlagPanel {
  /** @type {Record<"card" | "arrow" | "distance" | "state" | "score", HTMLElement>[]} */
  #cards = [];

  /** @param {HTMLElement} element */
  constructor(element) {
    this.element = element;
    for (const name of TEAM_NAMES) {
      const [arrow, distance] = [make("i", "arrow"), make("span", "")];
      const [state, score] = [make("bdi", ""), make("b", "")];
      const text = make("div", "", make("div", "", `${name} base `, distance), state);
      this.#cards.push({ card: make("li", "", arrow, text, score), arrow, distance, state, score });
    }
    element.replaceChildren(...this.#cards.map(({ card }) => card));
  }

  /**
   * Bring the cards up to date, or hide them in a game without flags. The arrows are as seen from the camera.
   * @type {(level: Level, frame: Frame, camera: Camera) => void}
   */
  show({ facts, bases }, { gameStatus, players }, camera) {
    this.element.hidden = !gameStatus?.flags;
    for (const [team, { state, holder }] of (gameStatus?.flags ?? []).entries()) {
      const parts = this.#cards[team];
      const line = sub(bases[team] ?? camera.eye, camera.subject ?? camera.eye);
      const held = holder === camera.inside ? "you have it" : `${players[holder]?.name ?? "somebody"} has it`;
      parts.card.style.setProperty("--team", facts.teamColours[team]);
      parts.card.classList.toggle("away", state !== HOME);
      parts.arrow.style.rotate = `${wrap(yawOf(line) - camera.yaw)}rad`;
      setText(parts.distance, `${Math.round(length(line) / METRE)} m`);
      setText(parts.state, state === HOME ? "flag at home" : state === HELD ? held : "flag dropped");
      setText(parts.score, gameStatus?.team_scores[team] ?? 0);
    }
  }
}

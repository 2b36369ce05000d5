// The heads-up display (HUD): what is written over the view while a person plays.

import { GROUPS, isUsable } from "./arsenal.js";
import { asClock, byId, make, nameTag, setShown, setText, spaced } from "./dom.js";
import { FlagPanel, flagAdvice, flagHeadline, isFlagEvent } from "./flags.js";
import { sideOf, standingOf } from "./game_status.js";
import { causeOf, killLine, ranked } from "./scores.js";
import { keyFor } from "./settings.js";
import { sub, wrap, yawOf } from "./vectors.js";
import { WEAPON_COLOURS } from "./weapons.js";

const KILL_LINES = 6;
const LOW_HEALTH = 35;
const MARK_SECONDS = 1.2;
const JUDGING_GUN = "judging_gun";

/**
 * Show an element briefly, and fade it out.
 * @type {(id: string, milliseconds: number, strength?: number) => void}
 */
function flash(id, milliseconds, strength = 1) {
  byId(id).animate({ opacity: [strength, strength, 0], offset: [0, 0.5, 1] }, milliseconds);
}

/**
 * Add a line to the kill list, which fades after a while. The player's own lines are marked.
 * @type {(facts: Facts, event: Kill, isOwn: boolean) => void}
 */
function listEvent(facts, event, isOwn) {
  const line = make("li", isOwn ? "marked" : "", ...killLine(facts, event));
  byId("kills").replaceChildren(...[...byId("kills").children, line].slice(-KILL_LINES));
  line.animate({ opacity: [1, 1, 0], offset: [0, 0.9, 1] }, 7000).onfinish = () => line.remove();
}

/**
 * Return the words for an automatic difficulty, or an empty string if the bots have none.
 * @type {(status: Status) => string}
 */
export const difficultyLine = ({ difficulty }) =>
  difficulty === null ? "" : `auto difficulty ${Math.round(100 * difficulty)}%`;

/** The gauges, the kill list, the damage indicators and the verdicts. */
export class Hud {
  /**
   * The indicators that point at whoever has recently hurt the player.
   * @type {{ element: HTMLElement, source: Vec, time: number }[]}
   */
  #marks = [];
  #weapons = "";
  #verdicts = "";
  /** In a blind match the Link Gun is the judging gun, and players respawn by themselves. */
  blind = false;
  flagPanel = new FlagPanel(byId("flags"));

  /** Clear the kill list and the damage indicators, for a new match. */
  clear() {
    byId("kills").replaceChildren();
    byId("damage").replaceChildren();
    byId("killer").replaceChildren();
    this.#marks = [];
  }

  /** Remind the person of the main keys, for a few seconds. */
  showFirstSteps() {
    byId("first-steps").animate({ opacity: [1, 1, 0], offset: [0, 0.9, 1] }, 8000);
  }

  /**
   * Show the kills, flags' events, hits and pickups in a frame to the player in this slot. Call this once for
   * each frame received.
   * @type {(facts: Facts, frame: Frame, slot: number) => void}
   */
  announce(facts, frame, slot) {
    for (const effect of frame.effects) {
      const isOwn = slot >= 0 && effect.slot === slot;
      const isVictim = effect.other === slot;
      if (effect.kind === "kill") this.#announceKill(facts, frame, effect, slot);
      else if (isFlagEvent(effect)) this.#announceFlag(facts, frame, effect, slot);
      else if (effect.kind === "hit" && isVictim) this.#markDamage(frame, effect);
      else if (effect.kind === "hit" && isOwn && effect.amount > 0) flash("hit-marker", 220);
      else if (effect.kind === "pickup" && isOwn) {
        setText(byId("pickup"), spaced(facts.pickups[effect.what].name).replace("udamage", "double damage"));
        flash("pickup", 1800);
      }
    }
  }

  /** @type {(facts: Facts, frame: Frame, effect: Effect, slot: number) => void} */
  #announceFlag(facts, frame, effect, slot) {
    listEvent(facts, { effect, killer: frame.players[effect.slot]?.name ?? "", victim: "" }, effect.slot === slot);
    if (slot < 0 || !frame.gameStatus) return;
    setText(byId("flag-news"), flagHeadline(frame.gameStatus, effect, slot));
    flash("flag-news", 3000);
  }

  /** @type {(facts: Facts, frame: Frame, effect: Effect, slot: number) => void} */
  #announceKill(facts, frame, effect, slot) {
    const [killer, victim] = [effect.slot, effect.other].map((one) => frame.players[one]?.name ?? "");
    const isOwn = slot >= 0 && (effect.slot === slot || effect.other === slot);
    const isVerdict = causeOf(facts, effect) === "verdict";
    listEvent(facts, { effect, killer, victim }, isOwn);
    if (effect.other === slot) {
      /** @type {(Node | string)[]} */
      let words = [isVerdict ? "Rightly judged by " : "Killed by ", nameTag(facts, effect.slot, killer)];
      if (effect.slot < 0) words = ["You died"];
      else if (effect.slot === slot) words = [isVerdict ? "You judged wrongly" : "You killed yourself"];
      byId("killer").replaceChildren(...words);
      setText(byId("cause"), causeOf(facts, effect));
      setText(byId("respawn"), this.blind || !facts.mode.hasRespawns ? "" : `${keyFor("fire")} to respawn`);
    } else if (isOwn) {
      byId("frag").replaceChildren(
        isVerdict ? "You were right about " : "You fragged ",
        nameTag(facts, effect.other, victim),
      );
      flash("frag", 2200);
    }
  }

  /** @type {(frame: Frame, hit: Effect) => void} */
  #markDamage(frame, hit) {
    flash("pain", 450, Math.min(0.25 + hit.amount / 70, 1));
    if (hit.slot < 0 || hit.slot === hit.other || !frame.players[hit.slot]) return;
    const element = make("div", "");
    byId("damage").append(element);
    this.#marks.push({ element, source: frame.players[hit.slot].place, time: hit.time });
  }

  /**
   * Update the player's health, armor, ammo and weapons, and turn the damage indicators with the camera.
   * @type {(facts: Facts, player: Player, own: Own, camera: Camera, time: number) => void}
   */
  show(facts, player, own, camera, time) {
    const name = this.#nameOf(facts, player.weapon);
    const ammo = own.ammo[player.weapon];
    setText(byId("health"), own.health);
    byId("health").classList.toggle("low", own.health <= LOW_HEALTH);
    setText(byId("armor"), own.armor);
    let rounds = facts.secondPools[player.weapon] ? ammo.join(" | ") : ammo?.[0];
    if (name === JUDGING_GUN) rounds = "∞";
    setText(byId("weapon"), ammo ? spaced(name) : "energy");
    setText(byId("ammo"), rounds ?? facts.gameStatus?.energy);
    const notes = [own.load > 1 && `${own.load} loaded`, own.quarry >= 0 && "locked on"];
    notes.push(
      name === JUDGING_GUN && `${keyFor("fire")}: bot · ${keyFor("altFire")}: human`,
      own.amplified > 0 && `double damage ${Math.ceil(own.amplified)}`,
      player.protected && "spawn protection",
    );
    setText(byId("notes"), notes.filter(Boolean).join(" · "));
    setShown(byId("living"), player.alive);
    setShown(byId("death"), !player.alive && byId("killer").hasChildNodes());
    if (player.alive && byId("killer").hasChildNodes() && own.health > 0) byId("killer").replaceChildren();
    this.#showWeapons(facts, own, own.next_weapon >= 0 ? own.next_weapon : player.weapon);
    this.#marks = this.#marks.filter(({ element, source, time: since }) => {
      element.style.rotate = `${wrap(yawOf(sub(source, camera.eye)) - camera.yaw)}rad`;
      element.style.opacity = String(1 - (time - since) / MARK_SECONDS);
      if (time > since + MARK_SECONDS) element.remove();
      return element.isConnected;
    });
  }

  /** @type {(facts: Facts, weapon: number) => string} */
  #nameOf(facts, weapon) {
    return this.blind && facts.weapons[weapon] === "link_gun" ? JUDGING_GUN : facts.weapons[weapon];
  }

  /**
   * In a blind match, list the player's verdicts so far, and name whoever is in the crosshair.
   * @type {(facts: Facts, frame: Frame, own: Own) => void}
   */
  showVerdicts(facts, frame, { verdicts = [], aimed = -1 }) {
    const content = JSON.stringify([verdicts, aimed, frame.players[aimed]?.name]);
    if (content === this.#verdicts) return;
    this.#verdicts = content;
    /** @type {(slot: number) => (Node | string)[]} */
    const about = (slot) => {
      const [, said, right] = verdicts.find(([judged]) => judged === slot) ?? [];
      const kind = (said === "human") === right ? "human" : "bot";
      return [nameTag(facts, slot, frame.players[slot].name), said ? make("span", kind, ` is a ${kind}`) : ""];
    };
    byId("verdicts").replaceChildren(...verdicts.map(([slot]) => make("li", "", ...about(slot))));
    byId("aimed").replaceChildren(...(aimed < 0 ? [] : about(aimed)));
  }

  /** @type {(facts: Facts, own: Own, chosen: number) => void} */
  #showWeapons(facts, own, chosen) {
    const slots = GROUPS.flatMap((weapons, group) =>
      weapons
        .filter((weapon) => own.owned[weapon])
        .map((weapon) => ({ weapon, key: keyFor(`weapon${group}`), usable: isUsable(own, weapon) })),
    );
    const content = JSON.stringify([slots, chosen]);
    if (content === this.#weapons) return;
    this.#weapons = content;
    byId("weapons").replaceChildren(
      ...slots.map(({ weapon, key, usable }) => {
        const look = usable ? "" : "empty";
        const slot = make(
          "li",
          weapon === chosen ? "chosen" : look,
          make("b", "", key),
          make("span", "", this.#nameOf(facts, weapon).split("_")[0]),
        );
        slot.style.setProperty("--weapon", WEAPON_COLOURS[facts.weapons[weapon]]);
        return slot;
      }),
    );
  }

  /**
   * Update the clock and the line with the score. `left` is the real seconds left, or null if there is no limit.
   * @type {(mode: Mode, frame: Frame, slot: number, left: number | null, status: Status) => void}
   */
  showStanding(mode, frame, slot, left, status) {
    const players = ranked(frame.players);
    const self = frame.players[slot];
    const place = players.filter((other) => other.score > self.score).length + 1;
    setText(byId("clock"), asClock(left === null ? frame.time / status.rate : Math.ceil(left)));
    const limit = status.frags ? ` of ${status.frags}` : "";
    const pause = status.phase === "paused" ? " · paused" : "";
    const standing = frame.gameStatus
      ? `${standingOf(mode, frame.gameStatus)} · you: ${sideOf(frame.gameStatus, slot)}${limit && ` · first to ${status.frags}`}`
      : `score ${self.score}${limit} · place ${place} of ${players.length}`;
    setText(byId("standing"), standing + pause);
    setText(byId("difficulty"), difficultyLine(status));
    setText(byId("flag-advice"), frame.gameStatus ? flagAdvice(frame.gameStatus, slot) : "");
  }
}

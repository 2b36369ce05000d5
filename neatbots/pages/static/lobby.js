// The lobby, in which the host chooses the next match and everybody agrees to it.
//
// The server keeps the choice. This form shows it, and sends the host's changes as positions in the server's lists.

import { byId, field, make, setShown, setText } from "./dom.js";

const AUTO = 0; // The position of the automatic difficulty.

/**
 * Return a sentence that says whom the next match is waiting for, or an empty one.
 * @param {RoomNews} room
 */
export function waitingLine({ isReady, waitingFor, mayStartAlone }) {
  if (!isReady || waitingFor.length === 0) return "";
  const names = new Intl.ListFormat("en").format(waitingFor.map((name) => name || "a newcomer"));
  return `Waiting for ${names}.${mayStartAlone ? " Press Enter to start without them." : ""}`;
}

/** @type {(content: (Node | string)[], isPressed: boolean, press: () => void) => HTMLElement} */
function toggle(content, isPressed, press) {
  const button = make("button", "", ...content);
  button.setAttribute("type", "button");
  button.setAttribute("aria-pressed", String(isPressed));
  button.addEventListener("click", press);
  return button;
}

/**
 * Replace a group's buttons, and keep the keyboard's focus on the one in the same position.
 * @type {(id: string, buttons: HTMLElement[]) => void}
 */
function fillGroup(id, buttons) {
  const focused = [...byId(id).children].findIndex((button) => button.matches(":focus"));
  byId(id).replaceChildren(...buttons);
  buttons[focused]?.focus();
}

/** @type {(id: string, labels: string[], chosen: number) => void} */
function fillSelect(id, labels, chosen) {
  byId(id).replaceChildren(...labels.map((label, place) => new Option(label, String(place), false, place === chosen)));
}

/** @param {Catalogue["games"][0]["levels"][0]} level */
function pictureOf({ picture }) {
  if (!picture) return make("span", "picture", "Your level");
  return Object.assign(make("img", "picture"), { src: picture, alt: "" });
}

/** The lobby's form. */
export class LobbyForm {
  /** @type {Choice | null} */
  #choice = null;
  /**
   * The changes that the server has yet to repeat, as JSON. Until it has, the form shows the newest of them.
   * @type {string[]}
   */
  #unanswered = [];

  /**
   * @param {Catalogue} catalogue
   * @param {(choice: Choice) => void} choose Sends the host's choice to the server.
   */
  constructor(catalogue, choose) {
    this.catalogue = catalogue;
    this.choose = choose;
    byId("count").addEventListener("change", () => this.#setCount(Number(field("count").value) + 1));
    byId("strength").addEventListener("change", () => this.#change({ difficulty: Number(field("strength").value) }));
    byId("role").addEventListener("change", () => this.#change({ role: Number(field("role").value) }));
  }

  /** @param {Partial<Choice>} changes */
  #change(changes) {
    const choice = /** @type {Choice} */ ({ ...this.#choice, ...changes });
    if (JSON.stringify(choice) === JSON.stringify(this.#choice)) return;
    this.#unanswered.push(JSON.stringify(choice));
    this.choose(choice);
    this.#fill(choice);
  }

  /** @param {number} count */
  #setCount(count) {
    this.#change({ count, opponents: this.#choice?.opponents.slice(0, count) });
  }

  /**
   * Add an opponent to those that are chosen, or take it out. One always remains.
   * @type {(choice: Choice, place: number, most: number) => void}
   */
  #toggleOpponent({ opponents: before, count }, place, most) {
    const opponents = before.includes(place) ? before.filter((one) => one !== place) : [...before, place].slice(-most);
    if (opponents.length > 0) this.#change({ opponents, count: Math.max(count, opponents.length) });
  }

  /** @param {Choice} choice */
  #fill(choice) {
    this.#choice = choice;
    const { games, difficulties } = this.catalogue;
    const game = games[choice.game];
    fillGroup(
      "games",
      games.map(({ title, usual }, place) =>
        toggle([title], place === choice.game, () => {
          if (place !== choice.game) this.#change({ ...usual, difficulty: choice.difficulty });
        }),
      ),
    );
    fillGroup(
      "levels",
      game.levels.map((level, place) =>
        toggle([pictureOf(level), level.name], place === choice.level, () => this.#change({ level: place })),
      ),
    );
    fillGroup(
      "opponents",
      game.opponents.map(({ name, about }, place) =>
        toggle([make("b", "", name), make("span", "", about)], choice.opponents.includes(place), () =>
          this.#toggleOpponent(choice, place, game.mostOpponents),
        ),
      ),
    );
    const counts = Array.from({ length: game.mostOpponents }, (_, place) => String(place + 1));
    fillSelect("count", counts, choice.count - 1);
    fillSelect("strength", difficulties, choice.difficulty);
    fillSelect("role", game.roles, choice.role);
    setText(byId("game-about"), game.about);
    setText(byId("level-about"), game.levels[choice.level].about);
    setText(byId("opponents-title"), game.hasOwnEnemies ? "Your teammates" : "Opponents: choose one or several");
    for (const id of ["count-row", "difficulty-row", "strength-about"]) setShown(byId(id), !game.hasOwnEnemies);
    setShown(byId("role-row"), game.roles.length > 1);
    const notes = [
      choice.difficulty === AUTO && "Auto follows the score, to keep the match close.",
      game.hasRivalTeams && "Bots fill your team too.",
    ];
    setText(byId("strength-about"), notes.filter(Boolean).join(" "));
  }

  /**
   * Show the server's news of the lobby.
   * @type {(room: RoomNews, lobby: LobbyNews) => void}
   */
  show(room, { choice, isPrepared, compiled, trouble }) {
    const answered = this.#unanswered.indexOf(JSON.stringify(choice));
    this.#unanswered = room.isHost ? this.#unanswered.slice(answered + 1) : [];
    if (this.#unanswered.length === 0 && JSON.stringify(choice) !== JSON.stringify(this.#choice)) this.#fill(choice);
    const host = room.host || "The host";
    setText(byId("hosting"), room.isHost ? "Choose a match, or just press Play." : `${host} is choosing the match.`);
    field("choices").disabled = !room.isHost;
    setShown(byId("compiling"), compiled !== null);
    byId("compiled").setAttribute("value", String(compiled ?? 0));
    const percent = Math.round(100 * (compiled ?? 0));
    setText(byId("compile-note"), `Compiling the game: ${percent}%. This is done only once.`);
    field("start").disabled = compiled !== null || trouble !== "" || room.isReady;
    setText(byId("start"), room.waitingFor.length > 0 ? "Ready" : "Play");
    setShown(byId("start-alone"), room.mayStartAlone && room.waitingFor.length > 0);
    setText(
      byId("lobby-note"),
      trouble || waitingLine(room) || (room.isReady && !isPrepared ? "Loading the match." : ""),
    );
  }
}

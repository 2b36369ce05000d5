// The lists of `watch`: the players to follow, the kills with their marks on the time bar, the log, and name labels.

import { asClock, byId, colourOf, make, nameTag, setShown } from "./dom.js";
import { killLine } from "./scores.js";
import { raised } from "./vectors.js";

const SHOWN_LINES = 50;

/** The viewer's lists. Each is rebuilt only when its content has changed. */
export class Sidebar {
  #logged = "";
  #names = "";
  /** @type {Map<Kill, { line: HTMLElement, mark: HTMLElement }>} */
  #kills = new Map();
  /** @type {HTMLElement | undefined} */
  #current;
  #span = "";

  /** @param {(kill: Kill) => void} jumpTo */
  constructor(jumpTo) {
    this.jumpTo = jumpTo;
  }

  /**
   * Fill the menu of players to follow, and create a name label for each.
   * @type {(facts: Facts, players: Player[], followed: number) => void}
   */
  listPlayers(facts, players, followed) {
    const names = JSON.stringify([players.map(({ name }) => name), facts.gameStatus?.colours, followed]);
    const follow = /** @type {HTMLSelectElement} */ (byId("follow"));
    if (names === this.#names) return;
    this.#names = names;
    const present = players.filter(({ name }) => name);
    follow.replaceChildren(
      new Option("nobody", "-1"),
      ...present.map(({ slot, name }) => new Option(name, String(slot))),
    );
    follow.value = String(players[followed]?.name ? followed : -1);
    byId("labels").replaceChildren(...players.map(({ slot, name }) => nameTag(facts, slot, name)));
  }

  /**
   * Put each living player's name above its head, unless the camera is in first person.
   * @type {(players: Player[], camera: Camera, renderer: import("./renderer.js").Renderer) => void}
   */
  placeLabels(players, camera, renderer) {
    for (const { slot, alive, place } of players) {
      const label = /** @type {HTMLElement} */ (byId("labels").children[slot]);
      const spot = alive && camera.cutaway ? renderer.locate(camera, raised(place, 62)) : null;
      setShown(label, spot !== null);
      if (spot) Object.assign(label.style, { left: `${100 * spot[0]}%`, top: `${100 * spot[1]}%` });
    }
  }

  /**
   * List the kills, mark them on the time bar, and highlight the latest one before `time`.
   * @type {(timeline: import("./timeline.js").Timeline, time: number) => void}
   */
  listKills({ kills, facts, start, end }, time) {
    const span = `${start} ${end} ${kills.length}`;
    if (span !== this.#span) {
      this.#span = span;
      const kept = new Map(kills.map((kill) => [kill, this.#kills.get(kill) ?? this.#add(facts, kill)]));
      for (const [kill, { line, mark }] of this.#kills)
        for (const gone of kept.has(kill) ? [] : [line, mark]) gone.remove();
      for (const [{ effect }, { mark }] of kept)
        mark.style.left = `${(100 * (effect.time - start)) / Math.max(end - start, 1)}%`;
      this.#kills = kept;
    }
    const last = kills.findLast(({ effect }) => effect.time <= time);
    const current = last && this.#kills.get(last)?.line;
    const list = byId("kills");
    if (current === this.#current) return;
    this.#current?.classList.remove("marked");
    current?.classList.add("marked");
    if (current && !list.matches(":hover")) list.scrollTop = current.offsetTop - list.clientHeight / 2;
    this.#current = current;
  }

  /**
   * List the bots' log lines up to `time`, newest first. While a player is followed, only its lines are shown.
   * @type {(timeline: import("./timeline.js").Timeline, time: number, followed: number) => void}
   */
  listLog({ logs, facts }, time, followed) {
    const count = logs.findLastIndex((line) => line.time <= time) + 1;
    const state = `${count} ${logs.length} ${followed}`;
    if (state === this.#logged) return;
    this.#logged = state;
    for (const id of ["log", "log-title"]) setShown(byId(id), logs.length > 0);
    const lines = logs.slice(0, count).filter(({ slot }) => followed < 0 || slot === followed);
    byId("log").replaceChildren(
      ...lines
        .slice(-SHOWN_LINES)
        .reverse()
        .map(({ time, slot, name, text }) =>
          make("li", "", make("time", "", asClock(time)), nameTag(facts, slot, name), text),
        ),
    );
  }

  /** @type {(facts: Facts, kill: Kill) => { line: HTMLElement, mark: HTMLElement }} */
  #add(facts, kill) {
    const line = make("button", "", make("time", "", asClock(kill.effect.time)), ...killLine(facts, kill));
    const mark = make("i", "");
    mark.style.background = colourOf(facts, kill.effect.slot);
    mark.title = [...line.childNodes].map((part) => part.textContent).join(" ");
    for (const element of [line, mark]) element.addEventListener("click", () => this.jumpTo(kill));
    byId("kills").append(line);
    byId("marks").append(mark);
    return { line, mark };
  }
}

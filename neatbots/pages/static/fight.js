// The page of `neatbots fight`. It passes the server's messages to the lobby and the match, and chooses the screen.

import { Connection } from "./connection.js";
import { byId, fetchData, field, setShown, setText } from "./dom.js";
import { World } from "./features.js";
import { Hud } from "./hud.js";
import { Input } from "./input.js";
import { LobbyForm } from "./lobby.js";
import { MatchView } from "./match_view.js";
import { fillMenu, showArmedParts, showFarewell, showVoteNotes } from "./menus.js";
import { openRenderer } from "./renderer.js";
import { Results } from "./results.js";
import { settings, setUpForm, usesShortcutKey } from "./settings.js";
import { Sounds } from "./sounds.js";
import { isAnonymous, NAME_NEEDED } from "./votes.js";

/** The state of the page, and its loops of receiving messages and drawing. */
class Game {
  /** @type {Status | null} */
  status = null;
  /** @type {RoomNews | null} */
  room = null;
  /**
   * The match that the status is of, once its level has been loaded.
   * @type {MatchView | null}
   */
  match = null;
  sounds = new Sounds();
  hud = new Hud();
  #results = new Results();
  /** @type {Promise<LobbyForm> | null} */
  #lobby = null;
  /** @type {{ level: Level, world: World } | null} */
  #loaded = null;
  /**
   * The newest frame that came while the level was loading.
   * @type {(ServerMessage & { type: "frame" }) | null}
   */
  #earlyFrame = null;
  #drawnAt = 0;

  /** @param {import("./renderer.js").Renderer} renderer */
  constructor(renderer) {
    this.renderer = renderer;
    this.connection = new Connection((message) => this.#hear(message));
    this.input = new Input(renderer.canvas, {
      changed: () => this.match?.press(),
      group: (group) => this.match?.chooseGroup(group),
      cycle: (way) => this.match?.cycleWeapon(way),
      scroll: (pixels) => byId("score-rows").scrollBy(0, pixels),
    });
    this.#listenToButtons();
    document.addEventListener("pointerlockchange", () => this.#sendPresence());
    // With Ctrl held to crouch, the key for forward would close the tab. A page cannot stop that, but can have it asked.
    addEventListener("beforeunload", (event) => {
      if (usesShortcutKey() && this.match?.own && this.status?.phase !== "over") event.preventDefault();
    });
    requestAnimationFrame((time) => this.#draw(time));
  }

  #listenToButtons() {
    byId("play").addEventListener("click", () => this.#takeMouse());
    for (const id of ["start", "rematch"]) byId(id).addEventListener("click", () => this.#agree(false));
    for (const id of ["start-alone", "rematch-alone"]) byId(id).addEventListener("click", () => this.#agree(true));
    for (const id of ["leave", "change"]) {
      byId(id).addEventListener("click", () => this.connection.send({ type: "lobby" }));
    }
    byId("name").addEventListener("change", () => this.#sendName());
    addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.repeat || event.isComposing) return;
      if (this.room?.mayStartAlone) this.#agree(true);
      else if (event.target === byId("name")) byId(byId("lobby").hidden ? "play" : "start").click();
    });
  }

  #sendName() {
    if (settings.name) this.connection.send({ type: "name", name: settings.name.toWellFormed() });
  }

  /**
   * Agree to the next match. The mouse is captured now, since a browser allows that only at a click or a key.
   * @param {boolean} atOnce Whether to start without those who have not agreed.
   */
  #agree(atOnce) {
    this.connection.send({ type: "ready", at_once: atOnce });
    this.#takeMouse();
  }

  /** Capture the mouse, which starts or resumes play. A blind match needs a name first. */
  #takeMouse() {
    if (this.status?.blind && !this.match?.own && isAnonymous(settings.name)) {
      setText(byId("hint"), NAME_NEEDED);
      field("name").select();
      return;
    }
    this.sounds.wake();
    setText(byId("hint"), "");
    if (this.input.isLocked) return;
    this.input
      .lock()
      .catch(() => setText(byId("hint"), "The browser did not let the game capture the mouse. Click again."));
  }

  /** Tell the server whether the person is playing, which they are while the page has the mouse. */
  #sendPresence() {
    if (!this.input.isLocked) {
      this.match?.predictor.letGo();
      this.connection.send({ type: "pause" });
      return;
    }
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    if (this.match) this.connection.send({ type: "play", name: settings.name.toWellFormed() });
  }

  /** @param {ServerMessage} message */
  #hear(message) {
    if (message.type === "frame") {
      if (this.match) this.match.hear(message);
      else this.#earlyFrame = message;
    } else if (message.type === "status") this.#hearStatus(message);
    else if (message.type === "room") this.#hearRoom(message);
    else if (message.type === "welcome") this.#sendName();
    else if (message.type === "notice") {
      setText(byId("hint"), message.text);
      document.exitPointerLock();
    } else if (!this.status?.last) showFarewell(message.reason, Boolean(message.code)); // The last results stay.
  }

  /** @param {RoomNews} room */
  #hearRoom(room) {
    const hasOpened = room.lobby?.isOpen && !this.room?.lobby?.isOpen;
    const isAskedAgain = room.lobby?.isOpen && this.room?.isReady && !room.isReady;
    if (hasOpened || isAskedAgain || room.lobby?.trouble || room.lobby?.compiled) document.exitPointerLock();
    this.room = room;
    if (!room.lobby?.isOpen) return;
    this.#lobby ??= this.#openLobby();
    this.#lobby.then(
      (form) => this.room?.lobby && form.show(this.room, this.room.lobby),
      () => showFarewell("The lobby could not be loaded.", false),
    );
  }

  async #openLobby() {
    /** @type {Catalogue} */
    const catalogue = await fetchData("catalogue.json", { code: this.connection.code });
    return new LobbyForm(catalogue, (choice) => this.connection.send({ type: "choose", choice }));
  }

  /**
   * Handle a status message. If it is of a new match, forget the old one.
   * @param {Status} status
   */
  #hearStatus(status) {
    const isNew = status.match !== this.status?.match;
    this.status = status;
    this.hud.blind = status.blind;
    showVoteNotes(status);
    if (this.match) this.match.status = status;
    if (!isNew) return;
    this.match = null;
    this.#earlyFrame = null;
    this.hud.clear();
    this.#openMatch(status).catch(() => showFarewell("The level could not be loaded.", false));
  }

  /**
   * Load the match's level if it or the game has changed, and begin to show the match.
   * @param {Status} status
   */
  async #openMatch({ map, mode, match }) {
    if (this.#loaded?.level.name !== map || this.#loaded.level.facts.mode.name !== mode) {
      const query = { code: this.connection.code };
      /** @type {[Level, Physics]} */
      const [level, physics] = await Promise.all([fetchData("level.json", query), fetchData("physics.json", query)]);
      if (match !== this.status?.match) return;
      this.renderer.load(level);
      this.#loaded = { level, world: new World(physics) };
      showArmedParts(level.facts.mode);
    }
    if (!this.status) return;
    this.match = new MatchView(this, this.#loaded.level, this.#loaded.world, this.status);
    if (this.#earlyFrame) this.match.hear(this.#earlyFrame);
    if (this.input.isLocked) this.#sendPresence();
  }

  /**
   * Draw one animation frame, and show the screen that belongs to this moment.
   * @param {number} milliseconds
   */
  #draw(milliseconds) {
    requestAnimationFrame((time) => this.#draw(time));
    const seconds = (milliseconds - this.#drawnAt) / 1000;
    this.#drawnAt = milliseconds;
    const { match, room } = this;
    const frame = match?.frame;
    const isInLobby = Boolean(room?.lobby?.isOpen);
    const isOver = !isInLobby && match?.status.phase === "over" && !match.status.abandoned;
    const isInMenu = !isInLobby && !isOver && !this.input.isLocked && byId("trouble").hidden === true;
    setShown(byId("lobby"), isInLobby);
    setShown(byId("menu"), isInMenu);
    const nameRow = byId(isInLobby ? "lobby-row" : "menu-row");
    if (byId("name-label").parentElement !== nameRow) nameRow.prepend(byId("name-label"));
    if (!isOver) this.#results.hide();
    if (isInLobby || !match || !frame || !room) {
      setShown(byId("hud"), false);
      setShown(byId("name-label"), true);
      field("play").disabled = true;
      return;
    }
    match.draw(frame, seconds);
    const { facts } = match.level;
    if (isInMenu) fillMenu(facts.mode, match.status, frame, match.left, match.own !== null);
    setShown(byId("leave"), room.isHost && room.lobby !== null);
    if (isOver) {
      this.#results.show(facts, match.status, frame, match.own?.slot ?? -1, match.gathered);
      this.#results.showNextSteps(match.status, room);
    }
  }
}

byId("trouble").addEventListener("submit", (event) => {
  event.preventDefault();
  if (!byId("code").hidden) location.hash = field("code").value.trim();
  location.reload();
});
setUpForm();
const renderer = openRenderer(/** @type {HTMLCanvasElement} */ (byId("view")));
/** The page's state, or null if it cannot draw. */
export const game = renderer && new Game(renderer);

// The page of `neatbots fight`. It connects the server's messages to the input, the view, the sounds and the menus.

import { beside, inGroup, upgrade } from "./arsenal.js";
import { Stage } from "./batch.js";
import { Connection } from "./connection.js";
import { byId, fetchData, field, setShown, setText } from "./dom.js";
import { Hud } from "./hud.js";
import { Input } from "./input.js";
import { showFarewell, showMenu, showResults, showVoteNotes } from "./menus.js";
import { GameClock, OwnView } from "./own_view.js";
import { openRenderer } from "./renderer.js";
import { setStage } from "./scene.js";
import { fillScoreboard } from "./scores.js";
import { settings, setUpForm } from "./settings.js";
import { Sounds } from "./sounds.js";
import { Timeline } from "./timeline.js";
import { raised } from "./vectors.js";
import { isAnonymous, NAME_NEEDED } from "./votes.js";

/** Other players are drawn this many steps in the past, so that there are nearly always two frames to interpolate. */
const STEPS_BEHIND = 1.5;
const KEPT_SECONDS = 3; // Game seconds of frames that are kept.
const SEND_PAUSE = 7; // The least milliseconds between two inputs that only turn the view.
const ZOOM = 3.5;
const SCOPED = ["lightning_gun", "sniper_rifle"];

/** The state of the page, and its loops of receiving frames and drawing them. */
class Game {
  /** @type {Level | null} */
  level = null;
  /** @type {Timeline | null} */
  timeline = null;
  /** @type {Status | null} */
  status = null;
  /** @type {Own | null} */
  own = null;
  /** @type {(ServerMessage & { type: "frame" }) | null} */
  newest = null;
  /** The game times at which the screen last showed the other players, and this player. */
  shown = { others_at: 0, self_at: 0 };
  sent = { number: 0, at: 0, weapon: -1, weaponNumber: 0 };
  stage = new Stage();
  sounds = new Sounds();
  hud = new Hud();
  clock = new GameClock();
  view = new OwnView();
  drawnAt = 0;

  /** @param {import("./renderer.js").Renderer} renderer */
  constructor(renderer) {
    this.renderer = renderer;
    this.connection = new Connection((message) => this.hear(message));
    this.input = new Input(renderer.canvas, {
      changed: () => this.sendInput(),
      group: (group) => this.own && this.sendInput(inGroup(this.own, this.chosenWeapon(this.own), group)),
      cycle: (way) => this.own && this.sendInput(beside(this.own, this.chosenWeapon(this.own), way)),
    });
    byId("play").addEventListener("click", () => this.takeMouse());
    byId("rematch").addEventListener("click", () => {
      this.connection.send({ type: "rematch" });
      setShown(byId("results"), false);
      this.takeMouse();
    });
    document.addEventListener("pointerlockchange", () => this.sendPresence());
    document.addEventListener("pointerlockerror", () =>
      setText(byId("hint"), "The browser did not let the game capture the mouse. Click again."),
    );
    requestAnimationFrame((time) => this.draw(time));
  }

  /** Ask the browser for pointer lock, which starts or resumes play. A blind match needs a name first. */
  takeMouse() {
    if (this.status?.blind && !this.own && isAnonymous(settings.name)) {
      setText(byId("hint"), NAME_NEEDED);
      field("name").select();
      return;
    }
    this.sounds.wake();
    setText(byId("hint"), "");
    Promise.resolve(this.renderer.canvas.requestPointerLock()).catch(() => {});
  }

  /** Tell the server whether the person is playing, which they are while the page has the mouse. */
  sendPresence() {
    if (this.input.isLocked && document.activeElement instanceof HTMLElement) document.activeElement.blur();
    this.connection.send(
      this.input.isLocked ? { type: "play", name: settings.name.toWellFormed() } : { type: "pause" },
    );
  }

  /**
   * Return the weapon that the player last chose, even if the server has not yet confirmed it. The wheel may turn again
   * before the answer comes.
   * @param {Own} own
   */
  chosenWeapon(own) {
    if (own.answered < this.sent.weaponNumber) return this.sent.weapon;
    return own.next_weapon >= 0 ? own.next_weapon : (this.timeline?.frames.at(-1)?.players[own.slot].weapon ?? 0);
  }

  /** Send the keys and the view angles, with a weapon to change to unless it is -1. */
  sendInput(weapon = -1) {
    if (!this.own || !this.input.isLocked) return;
    const { keys, yaw, pitch } = this.input;
    const number = this.sent.number + 1;
    Object.assign(this.sent, { number, at: performance.now() }, weapon >= 0 && { weapon, weaponNumber: number });
    this.connection.send({ type: "input", keys, yaw, pitch, weapon, view: this.own.view, number, ...this.shown });
  }

  /**
   * Handle a message from the server.
   * @param {ServerMessage} message
   */
  hear(message) {
    if (message.type === "bye") {
      // The results of the last match stay on the screen.
      if (!this.status?.last) showFarewell(message.reason, Boolean(message.code));
    } else if (message.type === "notice") {
      setText(byId("hint"), message.text);
      document.exitPointerLock();
    } else if (message.type === "status") this.hearStatus(message);
    else if (message.type === "frame") {
      this.newest = message;
      this.hearFrame();
    }
  }

  /**
   * Handle a status message. If it is of a new match, forget the old one.
   * @param {Status} status
   */
  hearStatus(status) {
    const isNew = status.match !== this.status?.match;
    this.status = status;
    this.hud.blind = status.blind;
    showVoteNotes(status);
    if (!isNew) return;
    this.timeline = null;
    this.own = null;
    this.newest = null;
    this.hud.clear();
    this.openMatch(status).catch(() => showFarewell("The level could not be loaded.", false));
  }

  /**
   * Load the match's level if it has changed, and start a timeline for its frames.
   * @param {Status} status
   */
  async openMatch({ map, match }) {
    if (this.level?.name !== map) {
      /** @type {Level} */
      const level = await fetchData("level.json", { code: this.connection.code });
      if (match !== this.status?.match) return;
      this.renderer.load(level);
      this.level = level;
    }
    this.timeline = new Timeline(this.level.facts);
    this.hearFrame();
    if (this.input.isLocked) this.sendPresence();
  }

  /** Add the newest frame to the timeline, and announce and play what happened in it. */
  hearFrame() {
    const { level, timeline, status, newest, own: before } = this;
    if (!level || !timeline || !status || !newest) return;
    const frame = timeline.add(newest.frame);
    const own = newest.own;
    timeline.forgetBefore(frame.time - KEPT_SECONDS);
    this.clock.noteFrame(frame.time, status.rate);
    this.own = own;
    this.hud.announce(level.facts, frame, own?.slot ?? -1);
    this.sounds.volume = settings.volume;
    this.sounds.playEffects(level.facts, frame.effects, this.view.camera);
    if (status.phase === "over") showResults(level.facts, status, frame, own?.slot ?? -1);
    if (!own) return;
    const player = frame.players[own.slot];
    this.view.killer =
      frame.effects.find(({ kind, other }) => kind === "kill" && other === own.slot)?.slot ?? this.view.killer;
    // The game has turned the view, at a spawn or a teleporter.
    if (own.view !== before?.view) Object.assign(this.input, { yaw: player.yaw, pitch: player.pitch });
    else if (settings.switchOnPickup && !player.firing) {
      const better = upgrade(level.facts, before, own, this.chosenWeapon(own));
      if (better >= 0) this.sendInput(better);
    }
  }

  /**
   * Draw one animation frame, and update the HUD and the menus.
   * @param {number} milliseconds
   */
  draw(milliseconds) {
    requestAnimationFrame((time) => this.draw(time));
    const { level, timeline, status, newest, own, view, input, clock } = this;
    const seconds = (milliseconds - this.drawnAt) / 1000;
    const frame = timeline?.frames.at(-1);
    this.drawnAt = milliseconds;
    if (!level || !timeline || !status || !newest || !frame) return;
    clock.advance(seconds, status);
    const moment = timeline.at(clock.time - STEPS_BEHIND * status.step - clock.jitter);
    const present = timeline.at(clock.time);
    const player = own && own.view > 0 ? (present.players[own.slot] ?? frame.players[own.slot]) : null;
    input.zoom =
      player?.alive && input.holds("altFire") && SCOPED.includes(level.facts.weapons[player.weapon]) ? ZOOM : 1;
    if (own && player?.alive) view.live(player, own, input, settings.fov / input.zoom, seconds);
    else if (player) view.lie(moment, settings.fov, seconds);
    else
      view.camera = {
        eye: raised(level.start.place, 60),
        yaw: level.start.yaw + 0.4 * Math.sin(milliseconds / 6000),
        pitch: 0,
        fov: settings.fov,
      };
    const holder = player ? { player, time: clock.time, lowered: input.zoom > 1 ? 2 : view.lowered } : undefined;
    // Lifts and doors are drawn at the present time, as the player's own body is, so that a rider stays on the platform.
    const movers = { lifts: present.lifts, doors: present.doors };
    setStage(this.stage, level, timeline, { ...moment, ...movers }, view.camera, holder);
    this.renderer.draw(view.camera, this.stage, moment.time);
    this.sounds.playFeet(present, view.camera);
    this.shown = { others_at: moment.time, self_at: clock.time };
    if (performance.now() > this.sent.at + SEND_PAUSE) this.sendInput();

    showMenu(level.facts.mode, status, frame, newest.left, own !== null, input.isLocked);
    setText(byId("waiting"), status.awaited ? `Waiting for ${status.awaited} more to join` : "");
    setShown(byId("hud"), (player !== null || status.awaited > 0) && input.isLocked);
    if (!player) setShown(byId("living"), false);
    setShown(byId("scores"), input.holds("scores"));
    if (input.holds("scores")) fillScoreboard(byId("scoreboard"), level.facts, frame, own?.slot ?? -1);
    if (own && player) {
      this.hud.show(level.facts, frame.players[own.slot], own, view.camera, clock.time);
      this.hud.flagPanel.show(level, frame, view.camera);
      this.hud.showVerdicts(level.facts, frame, own);
      this.hud.showStanding(level.facts.mode, frame, own.slot, newest.left, status);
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
if (renderer) new Game(renderer);

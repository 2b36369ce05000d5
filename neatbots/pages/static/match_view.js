// One match as a person's page plays it: its frames, the prediction, the camera, the sounds and the HUD.

import { beside, inGroup, upgrade } from "./arsenal.js";
import { Stage } from "./batch.js";
import { byId, setShown, setText } from "./dom.js";
import { showGathering } from "./gather.js";
import { GameClock, OwnView } from "./own_view.js";
import { Predictor } from "./prediction.js";
import { setStage } from "./scene.js";
import { fillScoreboard, gatheredColumn, revealMarked, sideColumn } from "./scores.js";
import { settings } from "./settings.js";
import { Timeline } from "./timeline.js";
import { raised } from "./vectors.js";

/** Other players are drawn this many steps in the past, so that there are nearly always two frames to interpolate. */
const STEPS_BEHIND = 1.5;
const KEPT_SECONDS = 6; // Game seconds of frames that are kept.
const ZOOM = 3.5;
const SCOPED = ["lightning_gun", "sniper_rifle"];
const stage = new Stage();

/**
 * The parts of the page that last from one match to the next.
 * @typedef {object} Page
 * @property {import("./renderer.js").Renderer} renderer
 * @property {import("./input.js").Input} input
 * @property {import("./connection.js").Connection} connection
 * @property {import("./hud.js").Hud} hud
 * @property {import("./sounds.js").Sounds} sounds
 */

/** The state of one match on the page. */
export class MatchView {
  /** @type {Own | null} */
  own = null;
  /**
   * The real seconds that are left, or null if there is no limit.
   * @type {number | null}
   */
  left = null;
  /** @type {Gathered | undefined} */
  gathered;
  clock = new GameClock();
  view = new OwnView();
  #advancedAt = performance.now();
  /** The game time at which the screen last showed the other players. */
  #othersAt = 0;

  /**
   * @param {Page} page
   * @param {Level} level
   * @param {import("./features.js").World} world
   * @param {Status} status The newest status, which the caller keeps up to date.
   */
  constructor(page, level, world, status) {
    this.page = page;
    this.level = level;
    this.world = world;
    this.status = status;
    this.timeline = new Timeline(level.facts);
    this.predictor = new Predictor(world, (input) =>
      page.connection.send({ type: "input", ...input, others_at: this.#othersAt }),
    );
  }

  /** The newest frame, or undefined before the first. */
  get frame() {
    return this.timeline.frames.at(-1);
  }

  /**
   * Return the weapon that the player last chose, even if the server has not yet confirmed it. The wheel may turn again
   * before the answer comes.
   * @param {Own} own
   */
  #chosenWeapon(own) {
    const chosen = [this.predictor.weaponOnItsWay, own.next_weapon].find((weapon) => weapon >= 0);
    return chosen ?? this.frame?.players[own.slot].weapon ?? 0;
  }

  /** @returns {Controls} */
  #controls(weapon = -1) {
    const { keys, yaw, pitch } = this.page.input;
    return { keys, yaw, pitch, weapon };
  }

  /** Pass on a press or a release, with a weapon to change to unless it is -1. */
  press(weapon = -1) {
    if (this.own && this.page.input.isLocked) this.predictor.queue(this.#controls(weapon));
  }

  /** @param {number} group The number key's place in the row of digits. */
  chooseGroup(group) {
    if (this.own) this.press(inGroup(this.own, this.#chosenWeapon(this.own), group));
  }

  /** @param {number} way 1 for the next weapon, and -1 for the previous one. */
  cycleWeapon(way) {
    if (this.own) this.press(beside(this.own, this.#chosenWeapon(this.own), way));
  }

  /**
   * Add a frame to the timeline, announce and play what happened in it, and correct the prediction.
   * @param {ServerMessage & { type: "frame" }} message
   */
  hear({ frame: sent, own, left, gathered }) {
    const { level, timeline, view, own: before } = this;
    const { hud, sounds, input } = this.page;
    const frame = timeline.add(sent);
    timeline.forgetBefore(frame.time - KEPT_SECONDS);
    this.clock.noteFrame(frame.time, this.status.rate);
    Object.assign(this, { own, left, gathered });
    hud.announce(level.facts, frame, own?.slot ?? -1);
    sounds.volume = settings.volume;
    sounds.playEffects(level.facts, frame.effects, view.camera);
    if (!own) return;
    const player = frame.players[own.slot];
    view.killer = frame.effects.find(({ kind, other }) => kind === "kill" && other === own.slot)?.slot ?? view.killer;
    // The game has turned the view, at a spawn or a teleporter.
    if (own.view !== before?.view) Object.assign(input, { yaw: player.yaw, pitch: player.pitch });
    else if (settings.switchOnPickup && !player.firing) {
      const better = upgrade(level.facts, before, own, this.#chosenWeapon(own));
      if (better >= 0) this.press(better);
    }
    if (own.view === 1 && before?.view !== 1) hud.showFirstSteps();
    this.predictor.correct(own, frame, this.status.step);
    this.#advance();
  }

  /** Move the clocks on to now. Frames call this too, so that inputs go out steadily however slowly the page draws. */
  #advance() {
    const now = performance.now();
    const seconds = (now - this.#advancedAt) / 1000;
    this.#advancedAt = now;
    this.clock.advance(seconds, this.status);
    this.predictor.advance(seconds, this.clock.time, this.status, this.page.input.isLocked ? this.#controls() : null);
  }

  /**
   * Draw the match and the HUD, `seconds` real seconds after the last time.
   * @type {(frame: Frame, seconds: number) => void}
   */
  draw(frame, seconds) {
    this.#advance();
    const { level, timeline, own, view, clock, predictor } = this;
    const { renderer, input, sounds } = this.page;
    const moment = timeline.at(clock.time - STEPS_BEHIND * this.status.step - clock.jitter);
    const player = own && (own.view > 0 || frame.players[own.slot].deaths > 0) ? frame.players[own.slot] : null;
    const shown = player?.alive ? predictor.shown(player) : null;
    input.zoom = shown && input.holds("altFire") && SCOPED.includes(level.facts.weapons[shown.weapon]) ? ZOOM : 1;
    if (own && shown) view.live(shown, own, input, settings.fov / input.zoom, seconds);
    else if (player) view.watchKiller(moment, player, this.world.solids, settings.fov, seconds);
    else {
      const yaw = level.start.yaw + 0.4 * Math.sin(performance.now() / 6000);
      view.camera = { eye: raised(level.start.place, 60), yaw, pitch: 0, fov: settings.fov };
    }
    const holder = shown ? { player: shown, time: clock.time, lowered: input.zoom > 1 ? 2 : view.lowered } : undefined;
    setStage(stage, level, timeline, { ...moment, ...(own && predictor.movers()) }, view.camera, holder);
    renderer.draw(view.camera, stage, moment.time);
    const players = moment.players.map((other) => (other.slot === shown?.slot ? shown : other));
    sounds.playFeet({ ...moment, players }, view.camera);
    this.#othersAt = moment.time;
    this.#showHud(frame, { ...moment, players }, player);
  }

  /** @type {(frame: Frame, moment: Frame, player: Player | null) => void} */
  #showHud(frame, moment, player) {
    const { level, own, status, gathered } = this;
    const { hud, input, renderer } = this.page;
    const { camera } = this.view;
    setText(byId("waiting"), status.awaited ? `Waiting for ${status.awaited} more to join` : "");
    setShown(byId("hud"), (player !== null || status.awaited > 0) && input.isLocked && status.phase !== "over");
    if (!player) setShown(byId("living"), false);
    const wereHidden = byId("scores").hidden;
    setShown(byId("scores"), input.holds("scores"));
    if (input.holds("scores")) {
      const columns = { ...sideColumn(frame), ...(gathered && gatheredColumn(gathered)) };
      fillScoreboard(byId("scoreboard"), level.facts, frame, own?.slot ?? -1, columns);
      if (wereHidden) revealMarked(byId("scoreboard"));
    }
    if (!own || !player) return;
    hud.show(level.facts, player, own, camera, this.clock.time);
    hud.flagPanel.show(level, frame, camera);
    hud.showVerdicts(level.facts, frame, own);
    hud.showStanding(level.facts.mode, frame, own.slot, this.left, status);
    showGathering(level, moment, own.slot, gathered, camera, (place) => renderer.locate(camera, place));
  }
}

// The page of `neatbots watch`. It fetches a replay, or keeps up with a live match, and plays it.

import { Stage } from "./batch.js";
import { Cameras } from "./cameras.js";
import { asClock, byId, fetchData, field, setShown, setText, showTrouble } from "./dom.js";
import { FlagPanel } from "./flags.js";
import { openRenderer } from "./renderer.js";
import { setStage } from "./scene.js";
import { fillScoreboard, stateColumns } from "./scores.js";
import { drawSenses, SignalBars } from "./senses.js";
import { Sounds } from "./sounds.js";
import { Timeline } from "./timeline.js";
import { clamp, easing } from "./vectors.js";
import { Sidebar } from "./watch_sidebar.js";

const LIVE_PAUSE = 150; // Milliseconds between two requests for frames of a live match.
const IDLE_PAUSE = 2000; // Milliseconds between two requests once a stored replay has been fetched.
const LIVE_DELAY = 0.5; // A live view stays this many game seconds behind the newest frame.
const KEPT_LIVE_SECONDS = 600;
/** Clicking a kill jumps to this many game seconds before it. */
const LEAD_IN = 2;

/** The state of the page: the replay, the time that is shown, and the player who is followed. */
class Viewer {
  /** @type {{ serial: number, level: Level, timeline: Timeline, live: boolean } | null} */
  replay = null;
  /** @type {NetworkSignals | null} */
  network = null;
  /** The slot of the player who is followed, or -1. It is kept while that player is not in the match. */
  followed = -1;
  time = 0;
  playing = true;
  /** Whether a live view stays with the newest frames. Pausing or seeking turns this off. */
  keepsUp = true;
  /** Whether every frame that the server has has been fetched. */
  isWhole = false;
  drawnAt = 0;
  stage = new Stage();
  sounds = new Sounds();
  bars = new SignalBars();
  flagPanel = new FlagPanel(byId("flags"));
  sidebar = new Sidebar((kill) => this.jumpTo(kill));

  /** @param {import("./renderer.js").Renderer} renderer */
  constructor(renderer) {
    this.renderer = renderer;
    this.cameras = new Cameras(renderer.canvas);
    byId("playing").addEventListener("click", () => this.setPlaying(!this.playing));
    byId("time").addEventListener("input", () => this.goTo(field("time").valueAsNumber));
    byId("follow").addEventListener("change", () => this.follow(Number(field("follow").value)));
    byId("camera").addEventListener("change", () => {
      if (this.followed < 0 && field("camera").value !== "free") this.follow(0);
    });
    byId("sound").addEventListener("change", () => {
      this.sounds.volume = field("sound").checked ? 0.6 : 0;
      this.sounds.wake();
    });
    for (const type of /** @type {const} */ (["keydown", "keyup"])) {
      addEventListener(type, (event) => this.hearSpace(event));
    }
    this.fetchFrames().catch(() =>
      showTrouble("neatbots watch has stopped", "Start neatbots watch again, and then try again."),
    );
    requestAnimationFrame((time) => this.draw(time));
  }

  /**
   * Make the space bar pause and play. It would otherwise press again whichever button was clicked last.
   * @param {KeyboardEvent} event
   */
  hearSpace(event) {
    const isForCheckbox =
      event.target instanceof HTMLInputElement && event.target.matches(":focus-visible[type=checkbox]");
    if (event.code !== "Space" || isForCheckbox || !byId("trouble").hidden) return;
    event.preventDefault();
    if (event.type === "keydown" && !event.repeat) this.setPlaying(!this.playing);
  }

  /** Keep asking the server for newer frames. If the replay has been replaced, load its level and start again. */
  async fetchFrames() {
    for (;;) {
      const after = this.replay?.timeline.frames.length ? String(this.replay.timeline.end) : "-inf";
      /** @type {{ replay: number, live: boolean, lost?: boolean, frames: SentFrame[], more: boolean }} */
      const { replay: serial, live, lost, frames, more } = await fetchData("frames.json", { after });
      if (serial !== this.replay?.serial) {
        /** @type {Level} */
        const level = await fetchData("level.json");
        this.renderer.load(level);
        this.cameras.survey(level);
        setText(byId("kills-title"), `${level.facts.mode.hasFlags ? "Flags and kills" : "Kills"}: click one to see it`);
        setShown(byId("flag-rules"), level.facts.mode.hasFlags);
        this.replay = { serial, level, live, timeline: new Timeline(level.facts) };
        this.time = 0;
        this.keepsUp = true;
        if (after !== "-inf") continue;
      }
      setText(byId("title"), this.replay.level.name + (live && !lost ? ", live" : ""));
      setShown(byId("lost"), Boolean(lost));
      for (const frame of frames) this.replay.timeline.add(frame);
      this.isWhole = !more;
      if (live) this.replay.timeline.forgetBefore(this.replay.timeline.end - KEPT_LIVE_SECONDS);
      if (!more) await new Promise((wake) => setTimeout(wake, live ? LIVE_PAUSE : IDLE_PAUSE));
    }
  }

  /**
   * Play or pause. Playing at the end of a stored replay starts it again.
   * @param {boolean} playing
   */
  setPlaying(playing) {
    if (playing && this.replay && !this.replay.live && this.time >= this.replay.timeline.end) this.time = 0;
    this.playing = playing;
    if (!playing) this.keepsUp = false;
    setText(byId("playing"), playing ? "Pause" : "Play");
  }

  /** @param {number} time */
  goTo(time) {
    this.time = time;
    this.keepsUp = false;
  }

  /**
   * Go to just before a kill, and follow the killer, or the victim if the level was the cause.
   * @param {Kill} kill
   */
  jumpTo({ effect }) {
    this.goTo(effect.time - LEAD_IN);
    this.follow(effect.slot < 0 ? effect.other : effect.slot);
  }

  /**
   * Follow the player in a slot and fetch its network's signals, or follow nobody if the slot is -1.
   * @param {number} slot
   */
  follow(slot) {
    this.followed = slot;
    if (slot < 0 || field("camera").value === "free") field("camera").value = slot < 0 ? "free" : "chase";
    this.network = null;
    this.bars.open(null);
    if (slot < 0) return;
    /** @type {Promise<NetworkSignals>} */
    const asked = fetchData("signals.json", { seat: String(slot) });
    /** @type {(network: NetworkSignals) => void} */
    const show = (network) => {
      if (this.followed !== slot) return;
      this.network = network;
      this.bars.open(network);
    };
    // Ignore a failure. If the server has gone, `fetchFrames` reports it.
    asked.then(show, () => {});
  }

  /**
   * Move the shown time on by `seconds` real seconds. A stored replay stops at its end, and a live one keeps up.
   * @type {(timeline: Timeline, live: boolean, seconds: number) => void}
   */
  advance({ start, end }, live, seconds) {
    if (this.playing) this.time += seconds * Number(field("speed").value);
    if (this.playing && this.time > end - LIVE_DELAY) this.keepsUp = true;
    if (live && this.keepsUp) {
      const behind = end - LIVE_DELAY - this.time;
      this.time += behind * (behind > 5 ? 1 : easing(seconds, 0.5));
    }
    if (!live && this.isWhole && this.time > end) this.setPlaying(false);
    this.time = clamp(this.time, start, end);
    Object.assign(field("time"), { min: start, max: Math.max(end, start + 1), value: this.time });
    setText(byId("clock"), `${asClock(this.time)} / ${asClock(end)}`);
  }

  /**
   * Draw one animation frame, and update the sidebar.
   * @param {number} milliseconds
   */
  draw(milliseconds) {
    requestAnimationFrame((time) => this.draw(time));
    const seconds = Math.min((milliseconds - this.drawnAt) / 1000, 0.5);
    const before = this.time;
    this.drawnAt = milliseconds;
    if (!this.replay?.timeline.frames.length) return;
    const { level, timeline, live } = this.replay;
    this.advance(timeline, live, seconds);
    const moment = timeline.at(this.time);
    level.facts.gameStatus = moment.gameStatus;
    this.sidebar.listPlayers(level.facts, moment.players, this.followed);
    const player = moment.players[this.followed]?.name ? moment.players[this.followed] : undefined;
    const camera = this.cameras.camera(field("camera").value, player, seconds);
    setStage(
      this.stage,
      level,
      timeline,
      moment,
      camera,
      camera.cutaway || !player ? undefined : { player, time: this.time, lowered: 0 },
    );
    const signals = this.network?.signals[timeline.indexAt(this.time)] ?? [];
    if (this.network && player?.alive && camera.cutaway && field("senses").checked)
      drawSenses(this.stage, this.network, signals, player, camera);
    this.renderer.draw(camera, this.stage, this.time);
    if (this.time < before + 1) this.sounds.playEffects(level.facts, timeline.effects(before, this.time), camera);
    this.sounds.playFeet(moment, camera);
    this.bars.show(signals);
    this.flagPanel.show(level, moment, camera);
    this.sidebar.placeLabels(moment.players, camera, this.renderer);
    this.sidebar.listKills(timeline, this.time);
    this.sidebar.listLog(timeline, this.time, player?.slot ?? -1);
    fillScoreboard(byId("scoreboard"), level.facts, moment, player?.slot ?? -1, stateColumns(level.facts, moment));
    setShown(byId("crosshair"), !camera.cutaway);
  }
}

const renderer = openRenderer(/** @type {HTMLCanvasElement} */ (byId("view")));
if (renderer) new Viewer(renderer);

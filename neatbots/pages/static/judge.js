// The page of `neatbots judge`: it plays each clip until a vote is cast on it, and then shows the answers.

import { Stage } from "./batch.js";
import { Cameras } from "./cameras.js";
import { byId, fetchData, field, fillTable, make, setShown, setText, showTrouble } from "./dom.js";
import { openRenderer } from "./renderer.js";
import { setStage } from "./scene.js";
import { recall, remember } from "./storage.js";
import { Timeline } from "./timeline.js";
import { isAnonymous, NAME_NEEDED, unsavedWarning } from "./votes.js";

/**
 * A vote is accepted only after a clip has played for this long, so that a double click cannot vote on the next one.
 */
const LEAST_SECONDS = 0.7;
const GAME_SPEED = 1.1; // Game seconds in a real second.

/** @type {(rows: string[][]) => (Node | string)[][]} */
const standings = (rows) => rows.map(([name, kind, share]) => [make("bdi", "", name), make("b", kind, kind), share]);

/** @param {string} hint */
function askForName(hint) {
  setText(byId("hint"), hint);
  setShown(byId("ballot"), false);
  setShown(byId("menu"), true);
  field("name").select();
}

/**
 * Show the state of the round. The judge's name is fixed once the first vote has been cast.
 * @type {(round: JudgingMessage & { type: "round" }) => void}
 */
function showRound({ judge, own, anonymous, unsaved }) {
  if (judge) field("name").value = judge;
  field("name").readOnly = judge !== "";
  // A recording without a name may be the judge's own, so the box is ticked until the judge clears it.
  field("played").checked = own || (!judge && anonymous);
  field("played").disabled = own || judge !== "";
  setText(byId("start"), judge ? "Go on" : "Start");
  setText(byId("warning"), unsavedWarning(unsaved) || (own ? "Practice: these votes do not count." : ""));
  setShown(byId("warning"), own || unsaved > 0);
}

/** @type {(results: JudgingMessage & { type: "results" }, unsaved: number) => void} */
function showResults({ answers, round, notes, players, judges }, unsaved) {
  setText(byId("notes"), [...notes, unsavedWarning(unsaved)].join(" ").trim());
  const right = answers.filter(([, kind, said]) => kind === said).length;
  setText(byId("verdict"), `${right} of ${answers.length} right`);
  setText(byId("round"), round.map(([name, , share]) => `${name}: ${share}`).join("; "));
  const rows = answers.map(([name, kind, said], clip) => [
    make("bdi", "", `${clip + 1}. ${name}`),
    make("b", kind, kind),
    make("span", kind === said ? "" : "wrong", said),
  ]);
  fillTable(byId("answers"), ["", "was", "you said"], rows);
  fillTable(byId("players"), ["", "is", "called human"], standings(players));
  fillTable(byId("judges"), ["", "is", "judged right"], standings(judges));
  for (const id of ["menu", "ballot", "results"]) setShown(byId(id), id === "results");
}

/** The state of the page: the clip that is playing, and the socket on which votes are sent. */
class JudgingRound {
  /** @type {{ number: number, timeline: Timeline, shown: number } | null} */
  clip = null;
  drawnAt = 0;
  unsaved = 0;
  stage = new Stage();
  socket = new WebSocket(`ws://${location.host}/socket`);

  /**
   * @param {import("./renderer.js").Renderer} renderer
   * @param {Level} level
   */
  constructor(renderer, level) {
    this.renderer = renderer;
    this.level = level;
    this.cameras = new Cameras(renderer.canvas);
    renderer.load(level);
    this.socket.onmessage = (event) => this.hear(JSON.parse(event.data));
    this.socket.onclose = () => this.hear({ type: "bye", reason: "" });
    field("name").value = String(recall("judge", true) ?? "");
    byId("menu").addEventListener("submit", (event) => {
      event.preventDefault();
      if (isAnonymous(field("name").value)) return askForName(NAME_NEEDED);
      remember("judge", field("name").value, true);
      setText(byId("hint"), "");
      setShown(byId("menu"), false);
      setShown(byId("ballot"), true);
    });
    byId("say-bot").addEventListener("click", () => this.vote("bot"));
    byId("say-human").addEventListener("click", () => this.vote("human"));
    addEventListener("keydown", ({ key, repeat, ctrlKey, metaKey }) => {
      const said = { b: "bot", h: "human" }[key.toLowerCase()];
      if (said && !(repeat || ctrlKey || metaKey)) this.vote(said);
    });
    requestAnimationFrame((time) => this.draw(time));
  }

  /**
   * Handle a message from the server.
   * @param {JudgingMessage} message
   */
  hear(message) {
    if (message.type === "clip") {
      this.clip = { number: message.number, timeline: new Timeline(this.level.facts), shown: 0 };
      for (const frame of message.frames) this.clip.timeline.add(frame);
      setText(byId("which"), `Clip ${message.number + 1} of ${message.count}`);
      field("start").disabled = false;
      field("say-bot").disabled = field("say-human").disabled = true;
    } else if (message.type === "round") {
      this.unsaved = message.unsaved;
      showRound(message);
    } else if (message.type === "notice") askForName(message.text);
    else if (message.type === "results") {
      this.clip = null;
      showResults(message, this.unsaved);
    } else if (byId("results").hidden) {
      showTrouble("The server has gone", unsavedWarning(this.unsaved) || "The votes that you cast have been saved.");
    }
  }

  /**
   * Send a verdict, "bot" or "human", on the current clip.
   * @param {string} said
   */
  vote(said) {
    if (!this.clip || this.clip.shown < LEAST_SECONDS || byId("ballot").hidden) return;
    const name = field("name").value.toWellFormed();
    this.socket.send(
      JSON.stringify({ type: "vote", clip: this.clip.number, said, name, played: field("played").checked }),
    );
  }

  /**
   * Draw one animation frame of the clip, which loops.
   * @param {number} milliseconds
   */
  draw(milliseconds) {
    requestAnimationFrame((time) => this.draw(time));
    const seconds = Math.min((milliseconds - this.drawnAt) / 1000, 0.5);
    const clip = this.clip;
    this.drawnAt = milliseconds;
    if (!clip || byId("ballot").hidden) return;
    const before = clip.shown % clip.timeline.end;
    clip.shown += seconds * GAME_SPEED;
    const time = clip.shown % clip.timeline.end;
    const moment = clip.timeline.at(time);
    const [player] = moment.players;
    // When the clip starts, pretend that a long time has passed, so that the camera is behind its player at once.
    const passed = before === 0 || time < before ? 100 : seconds;
    const camera = this.cameras.camera(field("first").checked ? "first" : "chase", player, passed);
    const holder = camera.cutaway ? undefined : { player, time, lowered: 0 };
    setStage(this.stage, this.level, clip.timeline, moment, camera, holder);
    this.renderer.draw(camera, this.stage, time);
    byId("time").setAttribute("value", String(time / clip.timeline.end));
    field("say-bot").disabled = field("say-human").disabled = clip.shown < LEAST_SECONDS;
  }
}

const renderer = openRenderer(/** @type {HTMLCanvasElement} */ (byId("view")));
/** @type {Promise<Level>} */
const loading = fetchData("level.json");
loading.then(
  (level) => renderer && new JudgingRound(renderer, level),
  () => showTrouble("The server has gone", "Start neatbots judge again, and then reload this page."),
);

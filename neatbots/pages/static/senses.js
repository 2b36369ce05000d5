// What a followed bot senses and does: its view, rays and arcs in the scene, and its signals as bars.

import { byId, make, setText } from "./dom.js";
import { eyeOf } from "./players.js";
import { along, clamp, DEGREE, facing, length, sub } from "./vectors.js";

const REACH = 260; // The radius in UU of the fans that show the field of view and the arcs.
const PIECES = 12;

/**
 * Draw a bot's field of view, the arcs in which it senses an enemy, and its rays up to what they hit.
 * @type {(stage: import("./batch.js").Stage, network: NetworkSignals, signals: number[], player: Player, camera: Camera) => void}
 */
export function drawSenses(stage, network, signals, player, camera) {
  const eye = eyeOf(player);
  const width = Math.max(length(sub(player.place, camera.eye)) / 900, 0.5);
  /** @type {(yaw: number, pitch: number) => Vec} */
  const way = (yaw, pitch) => facing(player.yaw + yaw * DEGREE, pitch * DEGREE);
  /** @type {(left: number, right: number, pitch: number, colour: Colour) => void} */
  const fan = (left, right, pitch, colour) => {
    const rim = Array.from({ length: PIECES + 1 }, (_, piece) =>
      along(eye, way(left + ((right - left) * piece) / PIECES, pitch), REACH),
    );
    for (const [piece, to] of [...rim, eye].entries()) stage.glows.line(rim[piece - 1] ?? eye, to, width, colour);
  };
  fan(-network.sight, network.sight, 0, [0.22, 0.22, 0.22]);
  for (const [signal, left, right, ...pitches] of network.arcs) {
    for (const pitch of signals[signal] > 0 ? pitches : []) fan(left, right, pitch, [0.9, 0.08, 0.08]);
  }
  for (const [ray, [yaw, pitch]] of network.rays.entries()) {
    const distance = signals[network.sensors.length + network.motors.length + ray] ?? 0;
    stage.glows.line(player.place, along(player.place, way(yaw, pitch), distance), width, [0.08, 0.32, 0.45]);
  }
}

/** The sidebar's list of a network's sensor and motor signals. */
export class SignalBars {
  /** @type {HTMLElement[]} */
  #values = [];
  /** @type {number[]} */
  #shown = [];

  /**
   * Create a row for each of a network's signals, or clear the list if the network is null.
   * @param {NetworkSignals | null} network
   */
  open(network) {
    this.#values = [];
    /** @type {(title: string, names: string[]) => HTMLElement} */
    const column = (title, names) => {
      const rows = names.map((name) => {
        this.#values.push(make("span", ""));
        return make("div", "", make("span", "", name), this.#values[this.#values.length - 1]);
      });
      return make("section", "", make("small", "", title), ...rows);
    };
    byId("signals").replaceChildren(
      ...(network?.sensors.length ? [column("Sensors", network.sensors), column("Motors", network.motors)] : []),
    );
    this.#shown = [];
  }

  /**
   * Show each signal as a bar from the middle: to the right and blue if positive, to the left and red if negative.
   * @param {number[]} signals
   */
  show(signals) {
    for (const [place, element] of this.#values.entries()) {
      const value = signals[place] ?? 0;
      const row = element.parentElement;
      if (value === this.#shown[place] || !row) continue;
      const [from, to] = [Math.min(value, 0), Math.max(value, 0)].map((edge) => 50 + 50 * clamp(edge, -1, 1));
      row.style.background = `linear-gradient(90deg, #0000 ${from}%, ${value > 0 ? "#2e86de99" : "#e4572e99"} 0 ${to}%, #0000 0)`;
      setText(element, value.toFixed(2));
    }
    this.#shown = signals;
  }
}

// Reads the keys and the mouse while the page has pointer lock.
//
// The view turns here at once, so that aiming has no lag. Everything else waits for the server.

import { settings } from "./settings.js";
import { clamp, DEGREE, wrap } from "./vectors.js";

/** The actions that can be held, in the order of the bits of `Key` in gamebots_sim/host/controls.py. */
const HELD = ["forward", "back", "left", "right", "jump", "crouch", "walk", "fire", "altFire"];
/**
 * Keys that also work, unless the player has bound them to something else.
 * @type {Record<string, string>}
 */
const SPARE_KEYS = { ArrowUp: "forward", ArrowDown: "back", ArrowLeft: "left", ArrowRight: "right" };
const DEGREES_PER_COUNT = 0.11; // Degrees of turn for each unit of mouse movement, at sensitivity 1.
const STEEPEST = 89 * DEGREE;
const WHEEL_PAUSE = 60; // The least milliseconds between two weapon changes by the wheel.

/** The keys that are held, and the view angles in radians. */
export class Input {
  yaw = 0;
  pitch = 0;
  /** The zoom factor. The view is this many times narrower than usual, and turns as many times more slowly. */
  zoom = 1;
  /**
   * The action of each key that is down.
   * @type {Map<string, string>}
   */
  #down = new Map();
  #wheeledAt = 0;

  /**
   * @param {HTMLElement} canvas
   * @param {{ changed: () => void, group: (group: number) => void, cycle: (way: number) => void }} listener
   */
  constructor(canvas, listener) {
    this.canvas = canvas;
    this.listener = listener;
    addEventListener("keydown", (event) => this.#press(event, event.code));
    addEventListener("keyup", (event) => this.#release(event, event.code));
    addEventListener("mousedown", (event) => this.#press(event, `Mouse${event.button}`));
    addEventListener("mouseup", (event) => this.#release(event, `Mouse${event.button}`));
    addEventListener("mousemove", (event) => this.#turn(event));
    addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    addEventListener("contextmenu", (event) => event.target instanceof HTMLInputElement || event.preventDefault());
    document.addEventListener("pointerlockchange", () => this.#down.clear());
  }

  /** Whether the page has captured the mouse. */
  get isLocked() {
    return document.pointerLockElement === this.canvas;
  }

  /** The held actions as a bit mask, for the server. */
  get keys() {
    return HELD.reduce((bits, action, bit) => bits | (Number(this.holds(action)) << bit), 0);
  }

  /**
   * Return whether a key for this action is down.
   * @param {string} action
   */
  holds(action) {
    return [...this.#down.values()].includes(action);
  }

  /** @type {(event: Event, key: string) => void} */
  #press(event, key) {
    const action = Object.keys(settings.keys).find((name) => settings.keys[name] === key) ?? SPARE_KEYS[key];
    if (!this.isLocked || !action) return;
    event.preventDefault();
    if (this.#down.has(key)) return;
    this.#down.set(key, action);
    if (action.startsWith("weapon")) this.listener.group(Number(action.slice("weapon".length)));
    else this.listener.changed();
  }

  /** @type {(event: Event, key: string) => void} */
  #release(event, key) {
    if (!this.#down.delete(key)) return;
    event.preventDefault();
    this.listener.changed();
  }

  /** @param {MouseEvent} event */
  #turn({ movementX, movementY }) {
    if (!this.isLocked) return;
    const perCount = (DEGREES_PER_COUNT * DEGREE * settings.sensitivity) / this.zoom;
    this.yaw = wrap(this.yaw + movementX * perCount);
    this.pitch = clamp(this.pitch + movementY * perCount * (settings.invert ? 1 : -1), -STEEPEST, STEEPEST);
  }

  /**
   * Change weapon, but not too often, since a touchpad sends a stream of wheel events for one stroke.
   * @param {WheelEvent} event
   */
  #wheel(event) {
    if (!this.isLocked) return;
    event.preventDefault();
    if (event.deltaY === 0 || event.timeStamp < this.#wheeledAt + WHEEL_PAUSE) return;
    this.#wheeledAt = event.timeStamp;
    this.listener.cycle(event.deltaY < 0 ? 1 : -1);
  }
}

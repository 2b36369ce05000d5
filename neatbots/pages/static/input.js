// Reads the keys and the mouse while the page has pointer lock.

import { KEY } from "./movement.js";
import { settings } from "./settings.js";
import { clamp, DEGREE, wrap } from "./vectors.js";
import { WheelSteps } from "./wheel.js";

/**
 * Keys that also work, unless the player has bound them to something else.
 * @type {Record<string, string>}
 */
const SPARE_KEYS = { ArrowUp: "forward", ArrowDown: "back", ArrowLeft: "left", ArrowRight: "right" };
const DEGREES_PER_COUNT = 0.11; // Degrees of turn for each unit of mouse movement, at sensitivity 1.
const STEEPEST = 89 * DEGREE;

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
  #wheelSteps = new WheelSteps();

  /**
   * @param {HTMLElement} canvas
   * @param {{ changed: () => void, group: (group: number) => void, cycle: (way: number) => void, scroll: (pixels: number) => void }} listener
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

  /**
   * Capture the mouse. Raw movement is asked for first, since Chrome on Windows otherwise reports false jumps when the
   * mouse is fast. Not every system has it.
   */
  async lock() {
    try {
      await this.canvas.requestPointerLock({ unadjustedMovement: true });
    } catch (error) {
      if (!(error instanceof DOMException && error.name === "NotSupportedError")) throw error;
      await this.canvas.requestPointerLock();
    }
  }

  /** The held actions as a bit mask, for the server. */
  get keys() {
    return Object.entries(KEY).reduce((bits, [action, bit]) => bits | (this.holds(action) ? bit : 0), 0);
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
   * Change weapon, or scroll the scores while they are showing.
   * @param {WheelEvent} event
   */
  #wheel(event) {
    if (!this.isLocked) return;
    event.preventDefault();
    if (this.holds("scores")) return this.listener.scroll(event.deltaY);
    const step = this.#wheelSteps.stepOf(event);
    if (step !== 0) this.listener.cycle(-step);
  }
}

// The cameras of `watch`: through a player's eyes, behind it, or free.

import { eyeOf } from "./players.js";
import { along, axesAt, clamp, easing, facing, length, mix, raised, sub, wrap } from "./vectors.js";
import { notchesOf } from "./wheel.js";

const TURN_PER_PIXEL = 0.005;
const ZOOM_PER_NOTCH = 1.15;
const FOV = 75;
/**
 * How each key moves the free camera: ahead, to the right and up.
 * @type {Record<string, Vec>}
 */
const KEYS = {
  KeyW: [1, 0, 0],
  KeyS: [-1, 0, 0],
  KeyA: [0, -1, 0],
  KeyD: [0, 1, 0],
  KeyE: [0, 0, 1],
  KeyQ: [0, 0, -1],
};

/** The three cameras, with the mouse and key handlers that steer them. */
export class Cameras {
  /** The free and chase cameras each orbit their `centre`. The chase camera's yaw is relative to its player's. */
  #free = { centre: /** @type {Vec} */ ([0, 0, 0]), yaw: -Math.PI / 2, pitch: -1, distance: 3000 };
  #chase = { centre: /** @type {Vec} */ ([0, 0, 0]), yaw: 0, pitch: -0.5, distance: 480 };
  #active = this.#free;
  #heading = 0;
  /** @type {Set<string>} */
  #down = new Set();

  /** @param {HTMLElement} canvas */
  constructor(canvas) {
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    canvas.addEventListener("pointerdown", (event) => canvas.setPointerCapture(event.pointerId));
    canvas.addEventListener("pointermove", (event) => this.#drag(event));
    canvas.addEventListener("wheel", (event) => {
      event.preventDefault();
      this.#active.distance = clamp(this.#active.distance * ZOOM_PER_NOTCH ** notchesOf(event), 80, 40000);
    });
    addEventListener("keydown", (event) => {
      if (!(event.code in KEYS) || event.ctrlKey || event.metaKey) return;
      // A menu that has the focus would take the letter as a choice.
      if (event.target instanceof HTMLSelectElement) event.preventDefault();
      this.#down.add(event.code);
    });
    addEventListener("keyup", (event) => this.#down.delete(event.code));
    addEventListener("blur", () => this.#down.clear());
  }

  /**
   * Move the free camera to where it shows the whole level.
   * @param {Level} level
   */
  survey({ low, high }) {
    Object.assign(this.#free, { centre: mix(low, high, 0.5), distance: 500 + 0.8 * length(sub(high, low)) });
  }

  /** @param {PointerEvent} event */
  #drag({ buttons, movementX, movementY }) {
    const orbit = this.#active;
    if (buttons === 1) {
      orbit.yaw += movementX * TURN_PER_PIXEL;
      orbit.pitch = clamp(orbit.pitch - movementY * TURN_PER_PIXEL, -1.55, 0.6);
    } else if (buttons) {
      const view = axesAt(orbit.centre, orbit.yaw, orbit.pitch);
      const reach = orbit.distance / 800;
      orbit.centre = along(along(orbit.centre, view.y, -movementX * reach), view.z, movementY * reach);
    }
  }

  /**
   * Move the camera on by `seconds` real seconds, and return it. `mode` is "first", "chase" or "free".
   * @type {(mode: string, player: Player | undefined, seconds: number) => Camera}
   */
  camera(mode, player, seconds) {
    if (player && mode === "first")
      return { eye: eyeOf(player), yaw: player.yaw, pitch: player.pitch, fov: 100, inside: player.slot };
    const isChase = player !== undefined && mode === "chase";
    this.#active = isChase ? this.#chase : this.#free;
    const orbit = this.#active;
    if (isChase) {
      // The camera swings round slowly, since a bot turns far faster than is pleasant to watch.
      this.#heading += wrap(player.yaw - this.#heading) * easing(seconds, 0.7);
      orbit.centre = mix(orbit.centre, raised(player.place, 30), easing(seconds, 0.08));
    }
    for (const key of isChase ? [] : this.#down) {
      const [ahead, right, up] = KEYS[key] ?? [0, 0, 0];
      const view = axesAt(orbit.centre, orbit.yaw, 0, seconds * (400 + orbit.distance / 2));
      orbit.centre = along(along(along(orbit.centre, view.x, ahead), view.y, right), view.z, up);
    }
    const yaw = orbit.yaw + (isChase ? this.#heading : 0);
    const eye = along(orbit.centre, facing(yaw, orbit.pitch), -orbit.distance);
    return { eye, yaw, pitch: orbit.pitch, fov: FOV, cutaway: true, subject: isChase ? player.place : undefined };
  }
}

// Reads the mouse wheel and the touchpad alike. A wheel sends one large event for a notch, and a touchpad sends dozens of
// small ones for a stroke.

const PIXELS_PER_NOTCH = 100;
const PIXELS_PER_UNIT = [1, PIXELS_PER_NOTCH / 3, PIXELS_PER_NOTCH]; // By `deltaMode`: pixels, lines and pages.
const STROKE_GAP = 150; // A pause of this many milliseconds ends a stroke.
const PIXELS_PER_LATER_STEP = 400; // A touchpad's stroke takes a step at once, and another for each such distance.
const LEAST_NOTCH = 50; // An event that is this large, and has the size of the one before it, is a wheel's notch.

/**
 * Return how far an event scrolls, in notches of a wheel, with downwards positive. It is at most one notch.
 * @type {(event: WheelEvent) => number}
 */
export function notchesOf({ deltaY, deltaMode }) {
  const notches = (deltaY * PIXELS_PER_UNIT[deltaMode]) / PIXELS_PER_NOTCH;
  return Math.max(Math.min(notches, 1), -1);
}

/** Turns scrolling into whole steps: one for each notch of a wheel, and one or two for a stroke on a touchpad. */
export class WheelSteps {
  #last = { time: -Infinity, pixels: 0 };
  #travelled = 0;

  /**
   * Return 1 for a step down, -1 for a step up, or 0.
   * @param {WheelEvent} event
   */
  stepOf({ deltaY, deltaMode, timeStamp }) {
    const pixels = deltaY * PIXELS_PER_UNIT[deltaMode];
    if (pixels === 0) return 0;
    const isNewStroke = timeStamp > this.#last.time + STROKE_GAP || pixels * this.#last.pixels < 0;
    const isNotch = Math.abs(pixels) >= LEAST_NOTCH && pixels === this.#last.pixels && this.#travelled === 0;
    this.#last = { time: timeStamp, pixels };
    this.#travelled += Math.abs(pixels);
    if (!isNewStroke && !isNotch && this.#travelled < PIXELS_PER_LATER_STEP) return 0;
    this.#travelled = 0;
    return Math.sign(pixels);
  }
}

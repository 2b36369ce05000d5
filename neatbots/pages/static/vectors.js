// Vectors, angles and colours.

export const DEGREE = Math.PI / 180;

/**
 * Return `a + b * share`.
 * @type {(a: Vec, b: Vec, share?: number) => Vec}
 */
export const along = (a, b, share = 1) => [a[0] + b[0] * share, a[1] + b[1] * share, a[2] + b[2] * share];

/** @type {(a: Vec, b: Vec) => Vec} */
export const sub = (a, b) => along(a, b, -1);

/** @type {(a: Vec, factor: number) => Vec} */
export const scale = (a, factor) => [a[0] * factor, a[1] * factor, a[2] * factor];

/**
 * Return a point moved up by `height`.
 * @type {(a: Vec, height: number) => Vec}
 */
export const raised = (a, height) => [a[0], a[1], a[2] + height];

/** @type {(a: Vec, b: Vec) => number} */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/** @type {(a: Vec) => number} */
export const length = (a) => Math.sqrt(dot(a, a));

/** @type {(a: Vec, b: Vec) => Vec} */
export const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];

/**
 * Return the horizontal part of a vector.
 * @type {(a: Vec) => Vec}
 */
export const flat = (a) => [a[0], a[1], 0];

/**
 * Return a vector scaled to a length of 1. A zero vector stays as it is.
 * @type {(a: Vec) => Vec}
 */
export const unit = (a) => scale(a, 1 / (length(a) || 1));

/**
 * Return a vector turned about the vertical by this yaw.
 * @type {(a: Vec, yaw: number) => Vec}
 */
export const turned = ([x, y, z], yaw) => [
  x * Math.cos(yaw) - y * Math.sin(yaw),
  x * Math.sin(yaw) + y * Math.cos(yaw),
  z,
];

/**
 * Interpolate linearly from `a`, at a share of 0, to `b`, at a share of 1.
 * @type {(a: Vec, b: Vec, share: number) => Vec}
 */
export const mix = (a, b, share) => along(a, sub(b, a), share);

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/**
 * Return the equivalent angle between -π and π.
 * @type {(angle: number) => number}
 */
export const wrap = (angle) => angle - 2 * Math.PI * Math.round(angle / (2 * Math.PI));

/** @type {(a: Vec) => number} */
export const yawOf = (a) => Math.atan2(a[1], a[0]);

/** @type {(a: Vec) => number} */
export const pitchOf = (a) => Math.atan2(a[2], Math.hypot(a[0], a[1]));

/**
 * Return the unit vector with this yaw and pitch.
 * @type {(yaw: number, pitch: number) => Vec}
 */
export const facing = (yaw, pitch) => [
  Math.cos(yaw) * Math.cos(pitch),
  Math.sin(yaw) * Math.cos(pitch),
  Math.sin(pitch),
];

/**
 * Return axes at `origin` whose x points along this yaw and pitch, scaled by `size`.
 * @type {(origin: Vec, yaw?: number, pitch?: number, size?: number) => Axes}
 */
export const axesAt = (origin, yaw = 0, pitch = 0, size = 1) => ({
  origin,
  x: scale(facing(yaw, pitch), size),
  y: [-Math.sin(yaw) * size, Math.cos(yaw) * size, 0],
  z: scale(facing(yaw, pitch + Math.PI / 2), size),
});

/**
 * Convert a point from these axes to the level's coordinates.
 * @type {(axes: Axes, x: number, y: number, z: number) => Vec}
 */
export const pointIn = (axes, x, y, z) => along(along(along(axes.origin, axes.x, x), axes.y, y), axes.z, z);

/**
 * Convert axes that are given within other axes to the level's coordinates.
 * @type {(outer: Axes, inner: Axes) => Axes}
 */
export function within(outer, { origin, x, y, z }) {
  /** @type {(way: Vec) => Vec} */
  const turn = (way) => sub(pointIn(outer, ...way), outer.origin);
  return { origin: pointIn(outer, ...origin), x: turn(x), y: turn(y), z: turn(z) };
}

/**
 * Return axes that are rolled about their x axis, to the right for a positive angle.
 * @type {(axes: Axes, angle: number) => Axes}
 */
export const rolled = (axes, angle) => ({
  ...axes,
  y: along(scale(axes.y, Math.cos(angle)), axes.z, -Math.sin(angle)),
  z: along(scale(axes.z, Math.cos(angle)), axes.y, Math.sin(angle)),
});

/**
 * Return the share of a gap to close in this many seconds, so that smoothing is the same at any frame rate.
 * @type {(seconds: number, timeConstant: number) => number}
 */
export const easing = (seconds, timeConstant) => 1 - Math.exp(-seconds / timeConstant);

/**
 * Return a pseudo-random number from -1 to 1 that depends only on the seed, so that a moment always looks the same.
 * @type {(seed: number) => number}
 */
export const scatter = (seed) => (Math.sin(seed * 127.1 + 11.7) * 43758.5453) % 1;

/**
 * Convert a colour such as "#ff8a26" to red, green and blue from 0 to 1.
 * @type {(hex: string) => Colour}
 */
export const rgb = (hex) => {
  const value = Number.parseInt(hex.slice(1), 16);
  return [(value >> 16) / 255, ((value >> 8) & 255) / 255, (value & 255) / 255];
};

/**
 * Decode base 64.
 * @type {(text: string) => Uint8Array}
 */
export function unpack(text) {
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length);
  for (let place = 0; place < bytes.length; place++) bytes[place] = letters.charCodeAt(place);
  return bytes;
}

/**
 * Decode 32-bit floats from base 64.
 * @type {(text: string) => Float32Array}
 */
export const unpackFloats = (text) => new Float32Array(unpack(text).buffer);

/** @type {Colour} */
export const WHITE = [1, 1, 1];

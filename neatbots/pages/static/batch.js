// The shapes from which everything except the level is built, and the lists of their instances in one frame.

import { axesAt, cross, dot, length, mix, pitchOf, scale, sub, unit, yawOf } from "./vectors.js";

export const FLOATS_PER_INSTANCE = 16;
// Two special values of a part's finish, which the shader draws as patterns.
export const STRIPES = 2;
export const LAVA = 3;
const MOST_INSTANCES = 6000;
const SIDES = 14;
const BEVEL = 0.58; // The share of a bevelled shape's side that is flat.

/**
 * Return the vertices and normals of the surface that an outline makes when it is revolved round the x axis. Each point
 * of the outline is its x, its radius, and its normal along x and outwards.
 * @param {number[][]} outline
 */
function turned(outline) {
  const corners = [];
  for (let step = 1; step < outline.length; step++) {
    for (let side = 0; side < SIDES; side++) {
      for (const corner of [0, 1, 2, 2, 1, 3]) {
        const [x, radius, normalX, normalOut] = outline[step - (corner >> 1)];
        const angle = (2 * Math.PI * (side + (corner & 1))) / SIDES;
        const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
        corners.push(x, radius * cos, radius * sin, normalX, normalOut * cos, normalOut * sin);
      }
    }
  }
  return corners;
}

/** @type {(steps: number, angle: number, middle: number, radius: number) => number[][]} */
const arc = (steps, angle, middle, radius) =>
  Array.from({ length: steps + 1 }, (_, step) => {
    const [cos, sin] = [Math.cos((angle * step) / steps), Math.sin((angle * step) / steps)];
    return [cos, middle + radius * sin, cos, sin];
  });

function box() {
  const corners = [];
  for (let face = 0; face < 6; face++) {
    for (const corner of [0, 1, 2, 2, 1, 3]) {
      const axis = face >> 1;
      const values = [0, 0, 0, 0, 0, 0];
      values[axis] = values[axis + 3] = face & 1 ? 1 : -1;
      values[(axis + 1) % 3] = corner & 1 ? 1 : -1;
      values[(axis + 2) % 3] = corner & 2 ? 1 : -1;
      corners.push(...values);
    }
  }
  return corners;
}

/**
 * Return the vertices and normals of a bar along the x axis, with bevelled edges and flat faces. Each of its `sections`
 * is an x and the bar's size there.
 * @param {number[][]} sections
 */
function bevelled(sections) {
  const outline = [1, BEVEL, -BEVEL, -1, -1, -BEVEL, BEVEL, 1];
  /** @type {(section: number[], side: number) => Vec} */
  const at = ([x, size], side) => [x, size * outline[side % 8], size * outline[(side + 6) % 8]];
  const closed = [[-1, 0], ...sections, [1, 0]];
  const corners = [];
  for (let step = 1; step < closed.length; step++) {
    for (let side = 0; side < 8; side++) {
      const quad = [0, 1, 2, 3].map((corner) => at(closed[step - (corner >> 1)], side + (corner & 1)));
      const across = unit(cross(sub(quad[3], quad[0]), sub(quad[2], quad[1])));
      const normal = scale(across, Math.sign(dot(across, mix(quad[0], quad[3], 0.5))));
      for (const corner of [0, 1, 2, 2, 1, 3]) corners.push(...quad[corner], ...normal);
    }
  }
  return corners;
}

/** @type {(x: number) => number[]} */
const lid = (x) => turned([0, 1].map((radius) => [x, radius, x, 0]));

/**
 * The vertices of each shape, which reaches 1 from its centre along every axis.
 * @type {Record<Shape, number[]>}
 */
export const SHAPES = {
  box: box(),
  block: bevelled([
    [-1, 0.72],
    [-0.84, 1],
    [0.84, 1],
    [1, 0.72],
  ]),
  wedge: bevelled([
    [-1, 0.75],
    [-0.8, 1],
    [-0.2, 1],
    [0.9, 0.58],
    [1, 0.42],
  ]),
  limb: turned([
    [-1, 0, -1, 0],
    [-0.92, 0.7, -0.7, 0.7],
    [-0.5, 1, 0, 1],
    [0.85, 0.68, 0.2, 1],
    [1, 0, 1, 0],
  ]),
  ball: turned(arc(8, Math.PI, 0, 1)),
  rod: [...turned([-1, 1].map((x) => [x, 1, 0, 1])), ...lid(-1), ...lid(1)],
  spike: [...turned([-1, 1].map((x) => [x, (1 - x) / 2, 0.45, 0.9])), ...lid(-1)],
  ring: turned(arc(6, 2 * Math.PI, 0.9, 0.1)),
};

/** The instances of each shape that are drawn together, with one draw call for each shape. */
export class Batch {
  lists = Object.keys(SHAPES).map((shape) => ({
    shape,
    count: 0,
    values: new Float32Array(MOST_INSTANCES * FLOATS_PER_INSTANCE),
  }));
  #byShape = Object.fromEntries(this.lists.map((list) => [list.shape, list]));

  clear() {
    for (const list of this.lists) list.count = 0;
  }

  /**
   * Add a model's parts, whose coordinates are in these axes. Instances beyond the limit are dropped.
   * @type {(axes: Axes, parts: Part[]) => void}
   */
  add({ origin, x, y, z }, parts) {
    for (const part of parts) {
      const list = this.#byShape[part[0]];
      if (list.count === MOST_INSTANCES) continue;
      const values = list.values;
      const first = FLOATS_PER_INSTANCE * list.count++;
      for (let axis = 0; axis < 3; axis++) {
        values[first + axis] = origin[axis] + x[axis] * part[1] + y[axis] * part[2] + z[axis] * part[3];
        values[first + 3 + axis] = x[axis] * part[4];
        values[first + 6 + axis] = y[axis] * part[5];
        values[first + 9 + axis] = z[axis] * part[6];
        values[first + 12 + axis] = part[7][axis];
      }
      values[first + 15] = part[8] ?? 0;
    }
  }

  /**
   * Add a sphere.
   * @type {(place: Vec, radius: number, colour: Colour, finish?: number) => void}
   */
  ball(place, radius, colour, finish = 0) {
    this.add(axesAt(place), [["ball", 0, 0, 0, radius, radius, radius, colour, finish]]);
  }

  /**
   * Add a rod, or another shape, between two points.
   * @type {(from: Vec, to: Vec, radius: number, colour: Colour, finish?: number, shape?: Shape) => void}
   */
  line(from, to, radius, colour, finish = 0, shape = "rod") {
    const span = sub(to, from);
    const axes = axesAt(mix(from, to, 0.5), yawOf(span), pitchOf(span));
    this.add(axes, [[shape, 0, 0, 0, length(span) / 2 + 0.01, radius, radius, colour, finish]]);
  }
}

/** Everything that is drawn in one frame, apart from the level. */
export class Stage {
  solids = new Batch();
  glows = new Batch();
  /** This and the next are the weapon in the camera's own hands, which is drawn over everything else. */
  held = new Batch();
  heldGlows = new Batch();
  /**
   * Brief lights, such as a rocket's.
   * @type {{ place: Vec, colour: Colour }[]}
   */
  flares = [];

  clear() {
    for (const batch of [this.solids, this.glows, this.held, this.heldGlows]) batch.clear();
    this.flares = [];
  }
}

// The triangles of a level that stop a body, and the questions that movement and the kill camera ask about them.
//
// The answers are those of gamebots_sim/geometry/contact.py. A body is an upright cylinder, and its disc is that cylinder
// seen from above.

import { along, clamp, cross, dot, flat, length, scale, sub, unit } from "./vectors.js";

const CELL = 256; // The side, in UU, of a cell of the grid by which triangles are looked up.
const SLACK = 1e-9; // A tolerance that closes the cracks between neighbouring triangles.

/** @typedef {{ corners: Vec[], normal: Vec, low: Vec, high: Vec }} Face */

/**
 * Make faces from coordinates, nine to a triangle. No face's normal points down.
 * @type {(coordinates: Float32Array) => Face[]}
 */
export function facesOf(coordinates) {
  const faces = [];
  for (let first = 0; first < coordinates.length; first += 9) {
    const corners = [0, 3, 6].map((at) => /** @type {Vec} */ ([...coordinates.subarray(first + at, first + at + 3)]));
    const normal = unit(cross(sub(corners[1], corners[0]), sub(corners[2], corners[0])));
    const [low, high] = [Math.min, Math.max].map(
      (extreme) => /** @type {Vec} */ ([0, 1, 2].map((axis) => extreme(...corners.map((corner) => corner[axis])))),
    );
    faces.push({ corners, normal: normal[2] < 0 ? scale(normal, -1) : normal, low, high });
  }
  return faces;
}

/**
 * Return whether a point in a face's plane lies within the face.
 * @type {(face: Face, point: Vec) => boolean}
 */
function isOnFace({ corners: [a, b, c] }, point) {
  const [first, last, away] = [sub(b, a), sub(c, a), sub(point, a)];
  const normal = cross(first, last);
  const u = dot(cross(last, normal), away) / dot(normal, normal);
  const v = dot(cross(normal, first), away) / dot(normal, normal);
  return Math.min(u, v) >= -SLACK && u + v <= 1 + SLACK;
}

/**
 * Return the distance along a ray to a face, or Infinity if the ray misses it.
 * @type {(face: Face, start: Vec, direction: Vec) => number}
 */
export function distanceToFace(face, start, direction) {
  const distance = dot(face.normal, sub(face.corners[0], start)) / dot(face.normal, direction);
  return distance >= 0 && distance < Infinity && isOnFace(face, along(start, direction, distance))
    ? distance
    : Infinity;
}

/**
 * Return the horizontal vector to `centre` from the nearest point of a box.
 * @type {(box: { low: Vec, high: Vec }, centre: Vec) => Vec}
 */
export const gapToBox = ({ low, high }, [x, y]) => [x - clamp(x, low[0], high[0]), y - clamp(y, low[1], high[1]), 0];

/**
 * Return the heights at which the part of a face that overlaps a disc may be lowest or highest.
 * @type {(face: Face, centre: Vec, radius: number) => number[]}
 */
function heightsOverDisc(face, centre, radius) {
  const [nx, ny, nz] = face.normal;
  const tilt = Math.hypot(nx, ny);
  /** @type {Vec} */
  const middle = [centre[0], centre[1], (dot(face.normal, face.corners[0]) - nx * centre[0] - ny * centre[1]) / nz];
  /** @type {Vec} */
  const uphill = tilt > 1e-9 ? [-nx / tilt, -ny / tilt, tilt / nz] : [0, 0, 0];
  const ends = [along(middle, uphill, radius), along(middle, uphill, -radius)];
  const heights = ends.filter((end) => isOnFace(face, end)).map((end) => end[2]);
  for (const [number, start] of face.corners.entries()) {
    const edge = sub(face.corners[(number + 1) % 3], start);
    const away = flat(sub(start, centre));
    const size = dot(flat(edge), edge);
    const toward = -dot(away, edge);
    const spread = toward * toward - size * (dot(away, away) - radius * radius);
    if (spread < 0) continue;
    const enter = Math.max((toward - Math.sqrt(spread)) / size, 0);
    const leave = Math.min((toward + Math.sqrt(spread)) / size, 1);
    if (enter <= leave) heights.push(start[2] + edge[2] * enter, start[2] + edge[2] * leave);
  }
  return heights;
}

/**
 * Return the corners of the part of a face that lies between two heights, in order round it.
 * @type {(face: Face, bottom: number, top: number) => Vec[]}
 */
function sliceOf({ corners }, bottom, top) {
  return corners.flatMap((start, number) => {
    const edge = sub(corners[(number + 1) % 3], start);
    if (Math.abs(edge[2]) <= 1e-9) return bottom <= start[2] && start[2] <= top ? [start, along(start, edge)] : [];
    const shares = [(bottom - start[2]) / edge[2], (top - start[2]) / edge[2]];
    const enter = Math.max(Math.min(...shares), 0);
    const leave = Math.min(Math.max(...shares), 1);
    return enter <= leave ? [along(start, edge, enter), along(start, edge, leave)] : [];
  });
}

/** @type {(centre: Vec, start: Vec, end: Vec) => Vec} */
function gapToSegment(centre, start, end) {
  const [edge, away] = [flat(sub(end, start)), flat(sub(centre, start))];
  return along(away, edge, -clamp(dot(away, edge) / Math.max(dot(edge, edge), 1e-12), 0, 1));
}

/**
 * Return the keys of the grid's cells that a box overlaps, seen from above.
 * @type {(low: Vec, high: Vec) => string[]}
 */
function cellsOver(low, high) {
  const keys = [];
  for (let x = Math.floor(low[0] / CELL); x * CELL <= high[0]; x++) {
    for (let y = Math.floor(low[1] / CELL); y * CELL <= high[1]; y++) keys.push(`${x} ${y}`);
  }
  return keys;
}

/** A level's faces, in a grid. */
export class Solids {
  static #MOST_CELLS = 400; // A face that covers more cells than this, such as the sky's, is tested everywhere.
  /** @type {Map<string, Face[]>} */
  #cells = new Map();
  /** @type {Face[]} */
  #huge = [];

  /**
   * @param {Face[]} faces
   * @param {Physics["constants"]} constants
   */
  constructor(faces, constants) {
    this.constants = constants;
    for (const face of faces) {
      const [wide, long] = sub(face.high, face.low);
      if ((wide / CELL + 1) * (long / CELL + 1) > Solids.#MOST_CELLS) this.#huge.push(face);
      else for (const key of cellsOver(face.low, face.high)) this.#cell(key).push(face);
    }
  }

  /** @param {string} key */
  #cell(key) {
    const faces = this.#cells.get(key) ?? [];
    this.#cells.set(key, faces);
    return faces;
  }

  /**
   * Return the faces whose bounds come within `radius` of a place horizontally, and within `reach` of it vertically.
   * @type {(place: Vec, radius: number, reach: number) => Face[]}
   */
  #near(place, radius, reach) {
    const keys = cellsOver(along(place, [-radius, -radius, 0]), along(place, [radius, radius, 0]));
    const faces = new Set([...keys.flatMap((key) => this.#cells.get(key) ?? []), ...this.#huge]);
    return [...faces].filter(
      (face) =>
        face.high[2] >= place[2] - reach && face.low[2] <= place[2] + reach && length(gapToBox(face, place)) <= radius,
    );
  }

  /**
   * Return the highest walkable face at a body's disc that is no higher than `knee`, and the lowest one above it.
   * @type {(centre: Vec, knee: number) => { floor: number, ceiling: number }}
   */
  floorAndCeiling(centre, knee) {
    const { radius, reach, walkableNormal } = this.constants;
    let floor = -Infinity;
    let ceiling = Infinity;
    for (const face of this.#near(centre, radius, reach)) {
      const heights = face.normal[2] >= walkableNormal ? heightsOverDisc(face, centre, radius) : [];
      if (Math.max(...heights) <= knee) floor = Math.max(floor, ...heights);
      else if (Math.min(...heights) > knee) ceiling = Math.min(ceiling, ...heights);
    }
    return { floor, ceiling };
  }

  /**
   * Return the horizontal vector from the nearest obstacle to a body's centre. It is a radius long if none is nearer. A
   * steep face is an obstacle between the heights `sole` and `head`, and a walkable one between `knee` and `head`.
   * @type {(centre: Vec, sole: number, knee: number, head: number) => Vec}
   */
  nearestWall(centre, sole, knee, head) {
    const { radius, reach, walkableNormal } = this.constants;
    /** @type {Vec} */
    let nearest = [radius, 0, 0];
    for (const face of this.#near(centre, radius, reach)) {
      const bottom = face.normal[2] >= walkableNormal ? knee : sole;
      const outline = face.high[2] > bottom && face.low[2] < head ? sliceOf(face, bottom, head) : [];
      for (const [number, corner] of outline.entries()) {
        const gap = gapToSegment(centre, corner, outline[(number + 1) % outline.length]);
        if (length(gap) < length(nearest)) nearest = gap;
      }
    }
    return nearest;
  }

  /**
   * Return the distance to the level along a ray, or `reach` if nothing is that near. It suits only short rays.
   * @type {(start: Vec, direction: Vec, reach: number) => number}
   */
  distanceAlong(start, direction, reach) {
    const faces = this.#near(along(start, direction, reach / 2), reach / 2, reach / 2);
    return faces.reduce((least, face) => Math.min(least, distanceToFace(face, start, direction)), reach);
  }
}

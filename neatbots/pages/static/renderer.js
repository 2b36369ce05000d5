// Draws the level and a stage with WebGL 2.
//
// A first pass draws only depths, which the level's shader reads to shade corners and edges. A second draws colours.

import { FLOATS_PER_INSTANCE, SHAPES } from "./batch.js";
import { showTrouble } from "./dom.js";
import { LEVEL_FRAGMENT } from "./level_shader.js";
import * as shaders from "./shaders.js";
import { axesAt, cross, DEGREE, dot, length, sub, unit, unpack, unpackFloats } from "./vectors.js";

const MOST_PIXELS = 2_400_000;
const PEEPHOLE_RADIUS = 130; // The radius in UU of the hole through which the chase camera sees its player.
const HELD_FOV = 80;
const BACKDROP = [0.045, 0.06, 0.09]; // The colour round a level that is seen from outside.

/**
 * Return the triangles' vertices, each followed by its triangle's normal.
 * @type {(triangles: Float32Array) => Float32Array}
 */
function withNormals(triangles) {
  const corners = new Float32Array(2 * triangles.length);
  for (let first = 0; first < triangles.length; first += 9) {
    /** @type {(corner: number) => Vec} */
    const at = (corner) => [triangles[first + corner], triangles[first + corner + 1], triangles[first + corner + 2]];
    const normal = unit(cross(sub(at(3), at(0)), sub(at(6), at(0))));
    for (const corner of [0, 3, 6]) {
      corners.set(at(corner), 2 * (first + corner));
      corners.set(normal, 2 * (first + corner) + 3);
    }
  }
  return corners;
}

/**
 * Create a renderer for a canvas. If the browser has no WebGL 2, say so on the page and return null.
 * @param {HTMLCanvasElement} canvas
 */
export function openRenderer(canvas) {
  const gl = canvas.getContext("webgl2", { alpha: false, powerPreference: "high-performance" });
  if (!gl) {
    showTrouble("This page needs WebGL 2", "Turn on graphics acceleration in the browser's settings, or try another.");
    return null;
  }
  canvas.addEventListener("webglcontextlost", () => showTrouble("WebGL has stopped", "The graphics were reset."));
  return new Renderer(gl, canvas);
}

/** @typedef {{ program: WebGLProgram, uniforms: { name: string, type: number, at: WebGLUniformLocation | null }[] }} Program */
/** @typedef {{ array: WebGLVertexArrayObject, buffer: WebGLBuffer, corners: number }} Mesh */

/** The WebGL programs, meshes and textures of one canvas. */
export class Renderer {
  /** @type {Record<string, number[]>} */
  #values = {};
  /**
   * The mesh of the whole level, and that of its cutaway, which has no ceilings.
   * @type {Mesh[]}
   */
  #level = [];
  /** The canvas's size on the page. It is cached, because reading it in each frame would force a layout. */
  #size = [1, 1];

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {HTMLCanvasElement} canvas
   */
  constructor(gl, canvas) {
    this.gl = gl;
    this.canvas = canvas;
    this.programs = {
      level: this.#link(shaders.LEVEL_VERTEX, LEVEL_FRAGMENT),
      levelDepth: this.#link(shaders.LEVEL_VERTEX, shaders.LEVEL_DEPTH),
      solid: this.#link(shaders.SHAPE_VERTEX, shaders.SOLID_FRAGMENT),
      solidDepth: this.#link(shaders.SHAPE_VERTEX, shaders.SHAPE_DEPTH),
      glow: this.#link(shaders.SHAPE_VERTEX, shaders.GLOW_FRAGMENT),
    };
    this.shapes = Object.values(SHAPES).map((corners) => this.#instanced(this.#mesh(new Float32Array(corners))));
    this.#texture(0, gl.TEXTURE_3D, gl.LINEAR);
    this.depths = this.#texture(1, gl.TEXTURE_2D, gl.NEAREST);
    this.depthTarget = gl.createFramebuffer();
    canvas.width = 0;
    const measure = () => {
      this.#size = [Math.max(canvas.clientWidth, 1), Math.max(canvas.clientHeight, 1)];
    };
    measure();
    new ResizeObserver(measure).observe(canvas);
    gl.enable(gl.DEPTH_TEST);
    gl.blendFunc(gl.ONE, gl.ONE);
  }

  /** @type {(vertex: string, fragment: string) => Program} */
  #link(vertex, fragment) {
    const gl = this.gl;
    const program = this.gl.createProgram();
    const logs = [vertex, fragment].map((source, place) => {
      const shader = /** @type {WebGLShader} */ (gl.createShader(place ? gl.FRAGMENT_SHADER : gl.VERTEX_SHADER));
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
      return gl.getShaderInfoLog(shader);
    });
    gl.linkProgram(program);
    if (!gl.getProgramParameter(program, gl.LINK_STATUS))
      throw new Error(logs.join("") + gl.getProgramInfoLog(program));
    const uniforms = Array.from({ length: gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS) }, (_, place) => {
      const { name, type } = /** @type {WebGLActiveInfo} */ (gl.getActiveUniform(program, place));
      return { name: name.replace("[0]", ""), type, at: gl.getUniformLocation(program, name) };
    });
    return { program, uniforms };
  }

  /** @type {(unit: number, kind: number, filter: number) => WebGLTexture} */
  #texture(unit, kind, filter) {
    const gl = this.gl;
    const texture = this.gl.createTexture();
    gl.activeTexture(gl.TEXTURE0 + unit);
    gl.bindTexture(kind, texture);
    for (const name of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER]) gl.texParameteri(kind, name, filter);
    for (const name of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T, gl.TEXTURE_WRAP_R]) {
      gl.texParameteri(kind, name, gl.CLAMP_TO_EDGE);
    }
    return texture;
  }

  /** @type {(corners: Float32Array) => Mesh} */
  #mesh(corners) {
    const gl = this.gl;
    const array = this.gl.createVertexArray();
    const buffer = this.gl.createBuffer();
    gl.bindVertexArray(array);
    gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
    gl.bufferData(gl.ARRAY_BUFFER, corners, gl.STATIC_DRAW);
    for (const place of [0, 1]) {
      gl.enableVertexAttribArray(place);
      gl.vertexAttribPointer(place, 3, gl.FLOAT, false, 24, 12 * place);
    }
    return { array, buffer, corners: corners.length / 6 };
  }

  /**
   * Add per-instance attributes to a mesh. The result's `buffer` is the one that holds the instances.
   * @type {(mesh: Mesh) => Mesh}
   */
  #instanced(mesh) {
    const gl = this.gl;
    const buffer = this.gl.createBuffer();
    gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
    for (let place = 0; place < 5; place++) {
      gl.enableVertexAttribArray(2 + place);
      gl.vertexAttribPointer(2 + place, place < 4 ? 3 : 4, gl.FLOAT, false, 4 * FLOATS_PER_INSTANCE, 12 * place);
      gl.vertexAttribDivisor(2 + place, 1);
    }
    return { ...mesh, buffer };
  }

  /**
   * Upload a level's triangles and baked light, in place of the previous level's.
   * @param {Level} level
   */
  load({ triangles, cutaway, light, look, low, high }) {
    const gl = this.gl;
    for (const mesh of this.#level) gl.deleteBuffer(mesh.buffer);
    this.#level = [triangles, cutaway].map((text) => this.#mesh(withNormals(unpackFloats(text))));
    gl.activeTexture(gl.TEXTURE0);
    gl.pixelStorei(gl.UNPACK_ALIGNMENT, 1);
    gl.texImage3D(gl.TEXTURE_3D, 0, gl.RGB8, ...light.size, 0, gl.RGB, gl.UNSIGNED_BYTE, unpack(light.values));
    this.#values = {
      ...look,
      lampLow: light.low,
      lampSize: light.size,
      lampCell: [light.cell],
      heights: [low[2] - 47, high[2] - 47],
    };
  }

  #resize() {
    const { gl, canvas } = this;
    const [wide, high] = this.#size;
    const density = Math.min(devicePixelRatio, Math.sqrt(MOST_PIXELS / (wide * high)));
    const [width, height] = [Math.ceil(wide * density), Math.ceil(high * density)];
    if (width === canvas.width && height === canvas.height) return;
    [canvas.width, canvas.height] = [width, height];
    gl.viewport(0, 0, width, height);
    gl.activeTexture(gl.TEXTURE1);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.DEPTH_COMPONENT32F, width, height, 0, gl.DEPTH_COMPONENT, gl.FLOAT, null);
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.depthTarget);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, this.depths, 0);
    gl.drawBuffers([gl.NONE]);
  }

  /** @param {Program} chosen */
  #use({ program, uniforms }) {
    const gl = this.gl;
    gl.useProgram(program);
    for (const { name, type, at } of uniforms) {
      const value = this.#values[name];
      if (type === gl.FLOAT) gl.uniform1fv(at, value);
      else if (type === gl.FLOAT_VEC2) gl.uniform2fv(at, value);
      else if (type === gl.FLOAT_VEC3) gl.uniform3fv(at, value);
      else if (type === gl.FLOAT_VEC4) gl.uniform4fv(at, value);
      else gl.uniform1i(at, type === gl.SAMPLER_3D ? 0 : 1);
    }
  }

  /** @type {(program: Program, mesh: Mesh) => void} */
  #drawLevel(program, mesh) {
    this.#use(program);
    this.gl.bindVertexArray(mesh.array);
    this.gl.drawArrays(this.gl.TRIANGLES, 0, mesh.corners);
  }

  /** @type {(program: Program, batch: import("./batch.js").Batch) => void} */
  #drawBatch(program, batch) {
    const gl = this.gl;
    const glows = program === this.programs.glow;
    this.#use(program);
    gl[glows ? "enable" : "disable"](gl.BLEND);
    gl.depthMask(!glows);
    for (const [place, { count, values }] of batch.lists.entries()) {
      if (count === 0) continue;
      gl.bindVertexArray(this.shapes[place].array);
      gl.bindBuffer(gl.ARRAY_BUFFER, this.shapes[place].buffer);
      gl.bufferData(gl.ARRAY_BUFFER, values.subarray(0, count * FLOATS_PER_INSTANCE), gl.STREAM_DRAW);
      gl.drawArraysInstanced(gl.TRIANGLES, 0, this.shapes[place].corners, count);
    }
    gl.disable(gl.BLEND);
    gl.depthMask(true);
  }

  /** @type {(fov: number) => number[]} */
  #lens(fov) {
    const across = 1 / Math.tan((fov * DEGREE) / 2);
    return [across, (across * this.canvas.width) / this.canvas.height];
  }

  /**
   * Return where a place appears, as shares of the canvas from its top left corner, or null if it is out of view.
   * @type {(camera: Camera, place: Vec) => [number, number] | null}
   */
  locate(camera, place) {
    const view = axesAt(camera.eye, camera.yaw, camera.pitch);
    const line = sub(place, camera.eye);
    const lens = this.#lens(camera.fov);
    const depth = dot(line, view.x);
    const [x, y] = [(dot(line, view.y) * lens[0]) / depth, (dot(line, view.z) * lens[1]) / depth];
    return depth > 1 && Math.abs(x) < 1 && Math.abs(y) < 1 ? [(1 + x) / 2, (1 - y) / 2] : null;
  }

  /**
   * Draw one frame. `time`, in game seconds, animates the lava and the sky.
   * @type {(camera: Camera, stage: import("./batch.js").Stage, time: number) => void}
   */
  draw(camera, stage, time) {
    this.#resize();
    const { gl, programs } = this;
    const view = axesAt(camera.eye, camera.yaw, camera.pitch);
    const level = this.#level[camera.cutaway ? 1 : 0];
    const flares = stage.flares.sort((a, b) => length(sub(a.place, camera.eye)) - length(sub(b.place, camera.eye)));
    const nearest = Array.from({ length: shaders.MOST_FLARES }, (_, place) => flares[place]);
    Object.assign(this.#values, {
      eye: camera.eye,
      ahead: view.x,
      right: view.y,
      up: view.z,
      lens: this.#lens(camera.fov),
      screen: [this.canvas.width, this.canvas.height],
      time: [time % 3600],
      cutaway: [camera.cutaway ? 1 : 0],
      fog: [camera.cutaway ? 0 : 1 / 14000],
      subject: camera.subject ? [...camera.subject, PEEPHOLE_RADIUS] : [0, 0, 0, 0],
      flarePlaces: nearest.flatMap((flare) => flare?.place ?? [0, 0, 1e6]),
      flareColours: nearest.flatMap((flare) => flare?.colour ?? [0, 0, 0]),
    });
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.depthTarget);
    gl.clear(gl.DEPTH_BUFFER_BIT);
    this.#drawLevel(programs.levelDepth, level);
    this.#drawBatch(programs.solidDepth, stage.solids);
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    const [red, green, blue] = camera.cutaway ? BACKDROP : this.#values.haze;
    gl.clearColor(red, green, blue, 1);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    this.#drawBatch(programs.solid, stage.solids);
    this.#drawLevel(programs.level, level);
    this.#drawBatch(programs.glow, stage.glows);
    gl.clear(gl.DEPTH_BUFFER_BIT);
    this.#values.lens = this.#lens(HELD_FOV);
    this.#drawBatch(programs.solid, stage.held);
    this.#drawBatch(programs.glow, stage.heldGlows);
  }
}

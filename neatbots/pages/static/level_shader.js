// The GLSL shader that colours the level. Every texture is procedural, and the level's look chooses among them.

import { HEAD, LIGHTING, PEEPHOLE } from "./shaders.js";

// Each material returns the brightness of a point. `blur` is the size of a pixel there, and finer details fade out.
const MATERIALS = `
const float METAL = 0.0, STONE = 1.0, ROCK = 2.0, TILES = 3.0, GRASS = 4.0;

// How much of this pixel lies within a width of zero, fading out as the width becomes too fine to draw.
float band(float d, float width, float blur) {
  return (1.0 - smoothstep(width - blur, width + blur, abs(d))) * min(width / blur, 1.0);
}

float seams(vec2 uv, vec2 size, float width, vec2 blur) {
  vec2 d = (fract(uv / size + 0.5) - 0.5) * size;
  return max(band(d.x, width, blur.x), band(d.y, width, blur.y));
}

// Shift every other row by half a block, as in a brick wall.
vec2 staggered(vec2 uv, vec2 size) { return uv + vec2(0.5 * size.x * mod(floor(uv.y / size.y), 2.0), 0); }

float metalFloor(vec2 uv, vec2 blur) {
  vec2 tile = floor(uv / 128.0), inner = abs(fract(uv / 128.0) - 0.5) * 128.0;
  float grate = step(0.86, hash(tile + 7.0)) * step(max(inner.x, inner.y), 50.0);
  float shade = (0.88 + 0.2 * hash(tile)) * (1.0 - grate * (0.12 + 0.4 * seams(uv, vec2(12.8), 2.2, blur)));
  shade *= 1.0 + 0.14 * band(max(inner.x, inner.y) - 60.5, 1.2, max(blur.x, blur.y));
  return shade * (1.0 - 0.55 * seams(uv, vec2(128), 1.4, blur));
}

float metalWall(vec2 uv, vec2 blur) {
  vec2 size = vec2(192, 96), at = staggered(uv, size), inner = (0.5 - abs(fract(at / size) - 0.5)) * size;
  float shade = (0.84 + 0.24 * hash(floor(at / size))) * (0.93 + 0.14 * fract(at.y / size.y));
  shade *= 1.0 - 0.45 * band(length(inner - 11.0), 2.0, max(blur.x, blur.y));
  return shade * (1.0 - 0.5 * seams(at, size, 1.2, blur));
}

float stone(vec2 uv, vec2 size, vec2 blur) {
  vec2 at = staggered(uv + 2.5 * noise(uv / 17.0), size);
  float shade = 0.72 + 0.26 * hash(floor(at / size)) + 0.1 * fract(at.y / size.y) + 0.14 * noise(uv / 23.0);
  return shade * (1.0 - 0.45 * seams(at, size, 1.5, blur));
}

// Rock is made of uneven slabs. A point belongs to the nearest of some scattered centres, and cracks run between them.
float rock(vec2 uv, vec2 size, vec2 blur) {
  vec2 at = (uv + 22.0 * noise(uv / 45.0)) / size, first = floor(at - 0.5);
  float nearest = 9.0, second = 9.0, slab = 0.0;
  for (int i = 0; i < 4; i++) {
    vec2 cell = first + vec2(i & 1, i >> 1);
    float gap = distance(at, cell + 0.25 + 0.5 * vec2(hash(cell), hash(cell + 31.0)));
    second = min(second, max(gap, nearest));
    if (gap < nearest) slab = hash(cell + 5.0);
    nearest = min(nearest, gap);
  }
  float crack = band((second - nearest) * size.y, 2.2, max(blur.x, blur.y));
  return (0.82 + 0.22 * slab + 0.2 * noise(uv / 19.0) - 0.22 * nearest) * (1.0 - 0.45 * crack);
}

float tiles(vec2 uv, vec2 size, vec2 blur) {
  vec2 tile = floor(uv / size);
  return (0.92 + 0.09 * mod(tile.x + tile.y, 2.0)) * (1.0 - 0.35 * seams(uv, size, 0.9, blur));
}

float grass(vec2 uv, vec2 blur) {
  float blades = mix(noise(uv / 2.5), 0.5, min(max(blur.x, blur.y) / 2.0, 1.0));
  return 0.62 + 0.3 * noise(uv / 170.0) + 0.18 * noise(uv / 21.0) + 0.3 * blades + 0.07 * step(0.5, fract(uv.x / 256.0));
}

float floorShade(float material, vec2 uv, vec2 blur) {
  if (material == STONE) return stone(uv, vec2(96, 64), blur);
  if (material == ROCK) return rock(uv, vec2(120), blur);
  if (material == TILES) return tiles(uv, vec2(64), blur);
  if (material == GRASS) return grass(uv, blur);
  return metalFloor(uv, blur);
}

float wallShade(float material, vec2 uv, vec2 blur) {
  if (material == STONE) return stone(uv, vec2(72, 32), blur);
  if (material == ROCK) return rock(uv, vec2(190, 80), blur);
  if (material == TILES) return tiles(uv, vec2(128, 48), blur);
  return metalWall(uv, blur);
}
`;

const SKY = `
vec3 sky(vec3 way) {
  vec2 overhead = way.xy / (way.z + 0.25) + 0.01 * time;
  float cloud = smoothstep(0.5, 0.85, 0.65 * noise(1.6 * overhead) + 0.35 * noise(4.7 * overhead));
  vec3 clear = mix(haze, zenith, smoothstep(0.0, 0.65, way.z));
  vec2 field = 90.0 * way.xy / (way.z + 1.0);
  float star = step(0.975, hash(floor(field))) * (1.0 - smoothstep(0.05, 0.22, length(fract(field) - 0.5)));
  float darkness = 1.0 - smoothstep(0.05, 0.16, dot(clear, vec3(0.33)));
  return mix(clear + star * darkness, 1.15 * mix(haze, vec3(dot(haze, vec3(0.36))), 0.4), 0.75 * cloud);
}
`;

const RELIEF = `
vec3 seenAt(vec2 offset) {
  vec2 at = clamp(floor(gl_FragCoord.xy + offset), vec2(0), screen - 1.0), ray = (2.0 * (at + 0.5) / screen - 1.0) / lens;
  float distant = NEAR / max(1.0 - texelFetch(depths, ivec2(at), 0).r, 1e-5);
  return eye + (ahead + ray.x * right + ray.y * up) * distant - place;
}

// The depths round a pixel show where the surface breaks. Corners are darkened, and outer edges get a bright rim.
float relief(vec3 n) {
  float pixelSize = 2.0 * dot(place - eye, ahead) / (lens.x * screen.x), shade = 0.0, hollow = 0.0, rim = 0.0;
  float turn = 6.283 * fract(52.98 * fract(dot(gl_FragCoord.xy, vec2(0.0671, 0.00584))));
  for (float i = 0.5; i < 8.0; i++) {
    vec3 d = seenAt(vec2(cos(turn + 2.4 * i), sin(turn + 2.4 * i)) * min(46.0 / pixelSize, 70.0) * i / 8.0);
    shade += max(dot(d, n) / (length(d) + 2.0) - 0.08, 0.0) / (1.0 + dot(d, d) / 6000.0);
  }
  for (int i = 0; i < 4; i++) {
    float height = dot(seenAt(2.0 * vec2(ivec2(i == 0, i == 1) - ivec2(i == 2, i == 3))), n) / pixelSize;
    hollow = max(hollow, smoothstep(0.25, 1.0, height));
    rim = max(rim, smoothstep(0.25, 1.0, -height));
  }
  return max(1.0 - 0.2 * shade, 0.4) * (1.0 - 0.4 * hollow) * (1.0 + 0.5 * rim * (1.0 - hollow));
}
`;

export const LEVEL_FRAGMENT = `${HEAD}${LIGHTING}${PEEPHOLE}
uniform highp sampler2D depths;
uniform vec2 screen, heights, materials;
uniform vec3 lowFloor, highFloor, wallColour, zenith;
uniform float skyHeight;
${MATERIALS}${SKY}${RELIEF}
void main() {
  vec3 n = dot(normal, eye - place) < 0.0 ? -normal : normal, glow = vec3(0), colour;
  vec2 uv = abs(n.z) > 0.7 ? place.xy : vec2(dot(place.xy, normalize(vec2(-n.y, n.x))), place.z);
  vec2 blur = 0.7 * fwidth(uv) + 0.01;
  if (hidesSubject(place)) discard;
  if (n.z < -0.7 && place.z > skyHeight - 1.0) {
    pixel = vec4(sky(normalize(place - eye)), 1);
    return;
  }
  vec3 lamp = lampLight(place + n * lampCell), tint = lamp / max(max(lamp.r, max(lamp.g, lamp.b)), 0.2);
  bool hasFixtures = materials.y == METAL || materials.y == TILES;
  if (n.z > 0.7) {
    float height = clamp((place.z - heights.x) / max(heights.y - heights.x, 300.0), 0.0, 1.0);
    colour = mix(lowFloor, highFloor, height) * floorShade(materials.x, uv, blur);
  } else if (n.z < -0.7 && hasFixtures) {
    vec2 inner = (fract(uv / 512.0) - 0.5) * 512.0;
    colour = 0.55 * wallColour * (1.0 - 0.5 * seams(uv, vec2(256), 7.0, blur));
    glow = (0.3 + 0.8 * tint) * band(inner.x, 70.0, blur.x) * band(inner.y, 14.0, blur.y);
  } else {
    colour = wallColour * wallShade(materials.y, uv, blur);
    float level = mod(uv.y, 384.0) - 144.0, along = mod(uv.x, 384.0) - 192.0;
    if (hasFixtures) { // A strip of lights runs round each storey.
      colour = mix(colour, vec3(0.14, 0.15, 0.18), band(level, 13.0, blur.y));
      float strip = 0.85 * band(level, 3.0, blur.y) + 0.12 * exp(-abs(level) / 16.0);
      glow = pow(tint, vec3(2.5)) * band(along, 130.0, blur.x) * strip;
    } else if (materials.y == STONE && n.z > -0.7) { // A cornice runs round each storey, with a lantern under it.
      colour *= 1.0 + 0.22 * band(level - 48.0, 8.0, blur.y) - 0.3 * band(level - 36.0, 4.0, blur.y);
      colour *= 1.0 - 0.75 * band(along, 9.0, blur.x) * band(level, 15.0, blur.y);
      float flame = band(along, 5.5, blur.x) * band(level, 11.0, blur.y);
      glow = vec3(1.0, 0.68, 0.3) * (0.8 * flame + 0.3 * exp(-length(vec2(along, level)) / 34.0));
    }
  }
  float grain = 0.16 * noise(uv / 90.0) + 0.09 * mix(noise(uv / 4.0), 0.5, min(max(blur.x, blur.y) / 3.0, 1.0));
  pixel = hazed(colour * (0.86 + grain) * lightOn(place, n) * relief(n) + glow);
}`;

// The GLSL shaders of the level, of solid shapes and of glowing shapes. All textures are procedural.

export const MOST_FLARES = 6;

const HEAD = `#version 300 es
precision highp float;
precision highp sampler3D;
uniform vec3 eye, ahead, right, up;
uniform vec2 lens;
uniform float time, cutaway, fog;
uniform vec4 subject;
const float NEAR = 3.0;
const vec3 HAZE = vec3(0.045, 0.06, 0.09);
`;

const VERTEX_HEAD = `${HEAD}
layout(location = 0) in vec3 corner;
layout(location = 1) in vec3 cornerNormal;
out vec3 place, normal;
vec4 project(vec3 p) {
  vec3 d = p - eye;
  return vec4(dot(d, right) * lens.x, dot(d, up) * lens.y, dot(d, ahead) - 2.0 * NEAR, dot(d, ahead));
}
`;

const LIGHTING = `
in vec3 place, normal;
out vec4 pixel;
uniform sampler3D lamps;
uniform vec3 lampLow, lampSize, flarePlaces[${MOST_FLARES}], flareColours[${MOST_FLARES}];
uniform float lampCell;

vec3 lampLight(vec3 p) { return texture(lamps, ((p - lampLow) / lampCell + 0.5) / lampSize).rgb; }

vec3 lightOn(vec3 p, vec3 n) {
  vec3 light = (vec3(0.2, 0.22, 0.28) + 1.5 * lampLight(p + n * lampCell * 0.7)) * (0.82 + dot(n, vec3(0.13, 0.06, 0.2)));
  for (int i = 0; i < ${MOST_FLARES}; i++) {
    vec3 d = flarePlaces[i] - p;
    light += flareColours[i] * (0.25 + max(dot(n, normalize(d)), 0.0)) / (1.0 + dot(d, d) / 22000.0);
  }
  return light;
}

float hash(vec2 p) {
  vec3 q = fract(p.xyx * 0.1031);
  q += dot(q, q.yzx + 33.33);
  return fract((q.x + q.y) * q.z);
}

float noise(vec2 p) {
  vec2 i = floor(p), f = smoothstep(0.0, 1.0, fract(p));
  return mix(mix(hash(i), hash(i + vec2(1, 0)), f.x), mix(hash(i + vec2(0, 1)), hash(i + 1.0), f.x), f.y);
}

vec4 hazed(vec3 colour) {
  colour /= 1.0 + 0.35 * max(max(colour.r, max(colour.g, colour.b)) - 0.7, 0.0);
  return vec4(mix(HAZE, colour, exp(-fog * distance(place, eye))), 1.0);
}
`;

// A chase camera looks through a round hole in whatever lies between it and its subject.
const PEEPHOLE = `
bool hidesSubject(vec3 p) {
  vec3 line = subject.xyz - eye;
  float share = dot(p - eye, line) / dot(line, line);
  return subject.w > 0.0 && share < 0.88 && p.z > subject.z && distance(p, eye + share * line) < subject.w;
}
`;

export const LEVEL_VERTEX = `${VERTEX_HEAD}
void main() {
  place = corner;
  normal = cornerNormal;
  gl_Position = cutaway > 0.0 && dot(normal, eye - place) < 0.0 ? vec4(2, 2, 2, 1) : project(place);
}`;

export const LEVEL_DEPTH = `${HEAD}${PEEPHOLE}
in vec3 place, normal;
void main() { if (hidesSubject(place)) discard; }`;

export const LEVEL_FRAGMENT = `${HEAD}${LIGHTING}${PEEPHOLE}
uniform highp sampler2D depths;
uniform vec2 screen, heights;

// How much of this pixel lies within a width of zero, fading out as the width becomes too fine to draw.
float band(float d, float width, float blur) {
  return (1.0 - smoothstep(width - blur, width + blur, abs(d))) * min(width / blur, 1.0);
}

float seams(vec2 uv, vec2 size, float width, vec2 blur) {
  vec2 d = (fract(uv / size + 0.5) - 0.5) * size;
  return max(band(d.x, width, blur.x), band(d.y, width, blur.y));
}

vec3 floorColour(vec2 uv, vec2 blur) {
  float height = clamp((place.z - heights.x) / max(heights.y - heights.x, 300.0), 0.0, 1.0);
  vec2 tile = floor(uv / 128.0), inner = abs(fract(uv / 128.0) - 0.5) * 128.0;
  vec3 colour = mix(vec3(0.36, 0.4, 0.44), vec3(0.62, 0.53, 0.38), height) * (0.88 + 0.2 * hash(tile));
  float grate = step(0.86, hash(tile + 7.0)) * step(max(inner.x, inner.y), 50.0);
  colour *= 1.0 - grate * (0.12 + 0.4 * seams(uv, vec2(12.8), 2.2, blur));
  colour *= 1.0 + 0.14 * band(max(inner.x, inner.y) - 60.5, 1.2, max(blur.x, blur.y));
  return colour * (1.0 - 0.55 * seams(uv, vec2(128), 1.4, blur));
}

vec3 wallColour(vec2 uv, vec2 blur) {
  vec2 size = vec2(192, 96), at = uv + vec2(96.0 * mod(floor(uv.y / size.y), 2.0), 0);
  vec2 inner = (0.5 - abs(fract(at / size) - 0.5)) * size;
  vec3 colour = vec3(0.58, 0.57, 0.56) * (0.84 + 0.24 * hash(floor(at / size)));
  colour *= 0.93 + 0.14 * fract(at.y / size.y);
  colour *= 1.0 - 0.45 * band(length(inner - 11.0), 2.0, max(blur.x, blur.y));
  return colour * (1.0 - 0.5 * seams(at, size, 1.2, blur));
}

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

void main() {
  vec3 n = dot(normal, eye - place) < 0.0 ? -normal : normal, glow = vec3(0), colour;
  vec2 uv = abs(n.z) > 0.7 ? place.xy : vec2(dot(place.xy, normalize(vec2(-n.y, n.x))), place.z);
  vec2 blur = 0.7 * fwidth(uv) + 0.01;
  if (hidesSubject(place)) discard;
  vec3 lamp = lampLight(place + n * lampCell), tint = lamp / max(max(lamp.r, max(lamp.g, lamp.b)), 0.2);
  if (n.z > 0.7) {
    colour = floorColour(uv, blur);
  } else if (n.z < -0.7) {
    vec2 inner = (fract(uv / 512.0) - 0.5) * 512.0;
    colour = vec3(0.3, 0.31, 0.35) * (1.0 - 0.5 * seams(uv, vec2(256), 7.0, blur));
    glow = (0.3 + 0.8 * tint) * band(inner.x, 70.0, blur.x) * band(inner.y, 14.0, blur.y);
  } else {
    float level = mod(uv.y, 384.0) - 144.0, dashes = band(mod(uv.x, 384.0) - 192.0, 130.0, blur.x);
    colour = mix(wallColour(uv, blur), vec3(0.14, 0.15, 0.18), band(level, 13.0, blur.y));
    glow = pow(tint, vec3(2.5)) * dashes * (0.85 * band(level, 3.0, blur.y) + 0.12 * exp(-abs(level) / 16.0));
  }
  float grain = 0.16 * noise(uv / 90.0) + 0.09 * mix(noise(uv / 4.0), 0.5, min(max(blur.x, blur.y) / 3.0, 1.0));
  pixel = hazed(colour * (0.86 + grain) * lightOn(place, n) * relief(n) + glow);
}`;

export const SHAPE_VERTEX = `${VERTEX_HEAD}
layout(location = 2) in vec3 origin;
layout(location = 3) in vec3 x;
layout(location = 4) in vec3 y;
layout(location = 5) in vec3 z;
layout(location = 6) in vec4 finish;
flat out vec4 paint;
void main() {
  place = origin + mat3(x, y, z) * corner;
  normal = mat3(x / dot(x, x), y / dot(y, y), z / dot(z, z)) * cornerNormal;
  paint = finish;
  gl_Position = project(place);
}`;

export const SHAPE_DEPTH = `${HEAD}
void main() {}`;

// The fourth component of `paint` is the part's finish. From 0 to 1 it is how much the part shines by itself. The value
// 2 gives warning stripes, and 3 gives lava.
export const SOLID_FRAGMENT = `${HEAD}${LIGHTING}
flat in vec4 paint;
void main() {
  vec3 n = normalize(normal), toEye = normalize(eye - place), colour = paint.rgb;
  float shine = paint.a;
  if (shine > 2.5) {
    vec2 uv = (place.xy + place.z) / 110.0;
    float flow = noise(uv + 1.6 * noise(uv * 0.7 + time * 0.25) - time * 0.1) * 0.7 + 0.3 * noise(uv * 3.5 + time * 0.2);
    float heat = 1.0 - smoothstep(0.0, 0.26, abs(flow - 0.5));
    pixel = hazed(mix(vec3(0.22, 0.02, 0.0), colour, sqrt(heat)) + vec3(0.3, 0.55, 0.15) * pow(heat, 5.0));
    return;
  }
  if (shine > 1.5) {
    colour = mix(vec3(0.07), colour, smoothstep(0.45, 0.55, 2.0 * abs(fract(dot(place, vec3(1)) / 44.0) - 0.5)));
    shine = 0.3;
  }
  vec3 light = lightOn(place, n);
  light = 0.3 + 0.5 * mix(light, vec3(dot(light, vec3(0.33))), 0.6) + 0.3 * n.z + 0.15 * dot(n, toEye);
  float gleam = 0.3 * pow(max(dot(n, normalize(toEye + vec3(0.3, 0.2, 1.0))), 0.0), 30.0);
  pixel = hazed(mix(colour * light + gleam, colour * 1.15, shine));
}`;

// For a glow, the fourth component of `paint` is how quickly it fades towards its outline. With a negative value, only
// the outline shows.
export const GLOW_FRAGMENT = `${HEAD}
in vec3 place, normal;
flat in vec4 paint;
out vec4 pixel;
void main() {
  float squarely = clamp(abs(dot(normalize(normal), normalize(eye - place))), 0.001, 0.999);
  pixel = vec4(paint.rgb * (paint.a < 0.0 ? pow(1.0 - squarely, -paint.a) : pow(squarely, paint.a)), 0.0);
}`;

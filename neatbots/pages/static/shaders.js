// The GLSL shaders of solid shapes and of glowing shapes, and the parts that they share with the level's shader.

export const MOST_FLARES = 6;

export const HEAD = `#version 300 es
precision highp float;
precision highp sampler3D;
uniform vec3 eye, ahead, right, up;
uniform vec2 lens;
uniform float time, cutaway, fog;
uniform vec4 subject;
const float NEAR = 3.0;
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

export const LIGHTING = `
in vec3 place, normal;
out vec4 pixel;
uniform sampler3D lamps;
uniform vec3 ambient, haze, lampLow, lampSize, flarePlaces[${MOST_FLARES}], flareColours[${MOST_FLARES}];
uniform float lampCell;

vec3 lampLight(vec3 p) { return texture(lamps, ((p - lampLow) / lampCell + 0.5) / lampSize).rgb; }

vec3 lightOn(vec3 p, vec3 n) {
  vec3 light = (ambient + 1.5 * lampLight(p + n * lampCell * 0.7)) * (0.82 + dot(n, vec3(0.13, 0.06, 0.2)));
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
  return vec4(mix(haze, colour, exp(-fog * distance(place, eye))), 1.0);
}
`;

// A chase camera looks through a round hole in whatever lies between it and its subject.
export const PEEPHOLE = `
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

// Synthesises every sound from a sliding tone and some noise, and plays it from the direction in which it happened.

import { isFlagEvent } from "./flags.js";
import { length, sub, wrap, yawOf } from "./vectors.js";

const HEARING_RANGE = 4000;
const FULL_RANGE = 300; // Within this many UU, a sound has its full volume.
/** A panner node is slow to create and to run, so all sounds share a ring of this many round the listener. */
const DIRECTIONS = 12;
const MOST_VOICES = 32;
const STEP_SECONDS = 0.24;

/**
 * The recipe of each sound: its length in seconds, its tone's first and last frequency in hertz, its share of noise,
 * the noise's brightness, and its loudness.
 * @type {Record<string, number[]>}
 */
const RECIPES = {
  shield_gun: [0.25, 160, 50, 0.4, 0.2, 0.7],
  assault_rifle: [0.1, 260, 90, 0.75, 0.45, 0.4],
  bio_rifle: [0.2, 130, 420, 0.15, 0.08, 0.5],
  shock_rifle: [0.35, 1500, 160, 0.15, 0.6, 0.45],
  link_gun: [0.13, 950, 520, 0.05, 0.5, 0.25],
  minigun: [0.07, 180, 110, 0.8, 0.7, 0.35],
  flak_cannon: [0.4, 130, 40, 0.7, 0.3, 0.9],
  rocket_launcher: [0.55, 90, 190, 0.85, 0.12, 0.8],
  lightning_gun: [0.55, 2600, 70, 0.65, 0.95, 0.6],
  sniper_rifle: [0.5, 320, 45, 0.8, 0.6, 0.9],
  redeemer: [1.2, 50, 140, 0.7, 0.05, 1],
  blast: [0.8, 85, 28, 0.7, 0.05, 1.3],
  hurt: [0.16, 190, 95, 0.3, 0.1, 0.7],
  struck: [0.06, 1500, 1500, 0, 0, 0.25],
  frag: [0.35, 660, 1320, 0, 0, 0.35],
  kill: [0.5, 240, 40, 0.5, 0.15, 0.8],
  arrival: [0.45, 220, 1100, 0.1, 0.5, 0.25],
  flag_taken: [0.6, 440, 880, 0, 0, 0.4],
  flag_dropped: [0.4, 520, 260, 0.1, 0.2, 0.35],
  flag_returned: [0.5, 700, 520, 0, 0, 0.35],
  flag_captured: [1.3, 330, 1320, 0.05, 0.4, 0.55],
  weapon: [0.16, 330, 440, 0.45, 0.6, 0.45],
  ammo: [0.08, 520, 480, 0.5, 0.7, 0.35],
  health: [0.22, 620, 930, 0, 0, 0.3],
  armor: [0.4, 260, 520, 0.05, 0.3, 0.4],
  udamage: [0.9, 90, 360, 0.1, 0.1, 0.7],
  adrenaline: [0.1, 1100, 1500, 0, 0, 0.2],
  step: [0.07, 90, 60, 0.7, 0.1, 0.22],
  jump: [0.12, 130, 210, 0.5, 0.08, 0.25],
  land: [0.13, 90, 45, 0.6, 0.08, 0.45],
};

/** @type {(audio: AudioContext, recipe: number[]) => AudioBuffer} */
function synthesise(audio, [seconds, first, last, noisy, bright, loud]) {
  const buffer = audio.createBuffer(1, Math.ceil(seconds * audio.sampleRate), audio.sampleRate);
  const samples = buffer.getChannelData(0);
  for (let place = 0, phase = 0, noise = 0; place < samples.length; place++) {
    const share = place / samples.length;
    phase += (2 * Math.PI * first * (last / first) ** share) / audio.sampleRate;
    noise += bright * (2 * Math.random() - 1 - noise);
    const wave = (1 - noisy) * Math.tanh(2 * Math.sin(phase)) + (noisy * noise) / Math.sqrt(bright + 0.01);
    samples[place] = 0.5 * loud * wave * Math.min(place / 60, 1) * (1 - share) ** 2.2;
  }
  return buffer;
}

/** The page's sounds. Nothing is played until `wake` has been called and `volume` is above zero. */
export class Sounds {
  volume = 0;
  /** @type {{ audio: AudioContext, output: AudioNode, ring: AudioNode[], buffers: Record<string, AudioBuffer> } | null} */
  #device = null;
  #voices = 0;
  /** @type {Frame | null} */
  #last = null;

  /** Start the audio device. Call this from a click or a key press, since browsers allow sound only after one. */
  wake() {
    if (!this.#device) {
      const audio = new AudioContext();
      const buffers = Object.entries(RECIPES).map(([name, recipe]) => [name, synthesise(audio, recipe)]);
      const output = new DynamicsCompressorNode(audio);
      const ring = Array.from({ length: DIRECTIONS }, (_, place) => {
        const angle = (2 * Math.PI * place) / DIRECTIONS;
        return new PannerNode(audio, { panningModel: "HRTF", positionX: Math.sin(angle), positionZ: -Math.cos(angle) });
      });
      for (const panner of ring) panner.connect(output);
      output.connect(audio.destination);
      this.#device = { audio, output, ring, buffers: Object.fromEntries(buffers) };
    }
    void this.#device.audio.resume();
  }

  /**
   * Play a sound from a place. Without a place it has no direction, as suits the player's own sounds.
   * @type {(name: string, camera: Camera, place?: Vec) => void}
   */
  #play(name, camera, place) {
    const line = sub(place ?? camera.eye, camera.eye);
    const buffer = this.#device?.buffers[name];
    if (!this.#device || !buffer || this.volume === 0 || this.#voices >= MOST_VOICES || length(line) > HEARING_RANGE)
      return;
    const { audio, output, ring } = this.#device;
    const source = new AudioBufferSourceNode(audio, { buffer, playbackRate: 0.96 + 0.08 * Math.random() });
    const gain = new GainNode(audio, { gain: this.volume * Math.min(FULL_RANGE / length(line), 1) });
    const direction = Math.round((wrap(yawOf(line) - camera.yaw) * DIRECTIONS) / (2 * Math.PI));
    source.connect(gain).connect((place && ring.at(direction)) ?? output);
    this.#voices++;
    source.onended = () => this.#voices--;
    source.start();
  }

  /**
   * Play the sounds of these effects, as they are heard from the camera.
   * @type {(facts: Facts, effects: Effect[], camera: Camera) => void}
   */
  playEffects(facts, effects, camera) {
    for (const effect of effects) {
      const { kind, slot, other, what, place, amount } = effect;
      const where = slot === camera.inside && kind !== "blast" && kind !== "kill" ? undefined : place;
      if (kind === "shot") this.#play(facts.weapons[what], camera, where);
      else if (kind === "pickup") this.#play(facts.pickups[what]?.category, camera, where);
      else if (kind === "hit" && other === camera.inside) this.#play("hurt", camera);
      else if (kind === "hit" && slot === camera.inside && amount > 0) this.#play("struck", camera);
      else this.#play(kind, camera, isFlagEvent(effect) ? undefined : where); // Everybody hears of a flag.
      if (kind === "kill" && slot === camera.inside && other !== slot) this.#play("frag", camera);
    }
  }

  /**
   * Play the footsteps, jumps and landings since the last call.
   * @type {(moment: Frame, camera: Camera) => void}
   */
  playFeet(moment, camera) {
    const last = this.#last;
    this.#last = moment;
    if (!last || Math.abs(moment.time - last.time) > STEP_SECONDS) return;
    for (const { slot, alive, grounded, velocity, place } of moment.players) {
      const was = last.players[slot];
      const where = slot === camera.inside ? undefined : place;
      /** @type {(time: number) => number} */
      const steps = (time) => Math.floor(time / STEP_SECONDS + slot * 0.37);
      if (!alive || !was?.alive) continue;
      if (grounded !== was.grounded) this.#play(grounded ? "land" : "jump", camera, where);
      else if (grounded && length(velocity) > 250 && steps(moment.time) > steps(last.time))
        this.#play("step", camera, where);
    }
  }
}

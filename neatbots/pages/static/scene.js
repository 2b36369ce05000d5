// Fills a stage with everything that is to be drawn at one moment of a match. All three pages use it.

import { drawFlags } from "./flags.js";
import { drawDeath, drawHeld, drawPlayer } from "./players.js";
import { DEATH_SECONDS } from "./poses.js";
import { drawProps } from "./props.js";
import { drawEffect, drawFlight, LONGEST_EFFECT } from "./shots.js";

/**
 * The player through whose eyes the camera looks. It has its own `time`, since it may be shown later than the rest.
 * @typedef {{ player: Player, time: number, lowered: number }} Holder
 */

/**
 * Clear the stage, and add the props, flags, effects, projectiles and players of this moment.
 * @type {(stage: import("./batch.js").Stage, level: Level, timeline: import("./timeline.js").Timeline, moment: Frame, camera: Camera, holder?: Holder) => void}
 */
export function setStage(stage, level, timeline, moment, camera, holder) {
  /**
   * The game seconds since each player last fired, and since each was last hit.
   * @type {Record<string, Map<number, number>>}
   */
  const since = { shot: new Map(), hit: new Map() };
  stage.clear();
  drawProps(stage, level, moment);
  drawFlags(stage, level, moment, camera);
  for (const effect of timeline.effects(moment.time - LONGEST_EFFECT, Math.max(holder?.time ?? 0, moment.time))) {
    const isOwn = holder && effect.slot === holder.player.slot && (effect.kind === "shot" || effect.kind === "beam");
    const age = (isOwn ? holder.time : moment.time) - effect.time;
    if (age < 0) continue;
    since[effect.kind]?.set(effect.kind === "hit" ? effect.other : effect.slot, age);
    drawEffect(stage, level.facts, effect, age, camera);
  }
  for (const effect of timeline.effects(moment.time - DEATH_SECONDS, moment.time)) {
    if (effect.kind === "kill" && effect.other !== camera.inside)
      drawDeath(stage, timeline, effect, moment.time - effect.time);
  }
  for (const flight of moment.flights) drawFlight(stage, level.facts, flight, camera);
  for (const player of moment.players) {
    if (!player.alive || player.slot === camera.inside) continue;
    drawPlayer(
      stage,
      level.facts,
      player,
      moment.time,
      since.shot.get(player.slot) ?? 9,
      since.hit.get(player.slot) ?? 9,
    );
  }
  if (holder?.player.alive && holder.player.weapon >= 0) {
    drawHeld(
      stage,
      level.facts,
      holder.player,
      camera,
      holder.time,
      since.shot.get(holder.player.slot) ?? 9,
      holder.lowered,
    );
  }
}

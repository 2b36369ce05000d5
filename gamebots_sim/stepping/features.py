"""Lifts, jump pads, teleporters and volumes that hurt."""

from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import Record
from gamebots_client.kernels.vectors import ZERO, clamp, flat, is_within, offset, put, turned, vec
from gamebots_client.level.catalogue import BODY_RADIUS, FULL_HEALTH
from gamebots_client.play.percepts import NOBODY
from gamebots_sim.controller.steering import begin_move, note_teleport
from gamebots_sim.movement.collision import leave_ground
from gamebots_sim.state import rules
from gamebots_sim.state.effects import EffectKind, show
from gamebots_sim.state.game import NO_LIFT, EventKind, half_height_of, is_due, log
from gamebots_sim.weapons.damage import hurt, kill
from gamebots_sim.weapons.tables import DamageType


@inner
def move_lifts(game: Record, seconds: float) -> None:
    """Move each lift to where its cycle of rising, waiting and descending puts it, after a step of `seconds`."""
    for lift in game.lifts[: game.lift_count]:
        elapsed = game.time - lift.started_at
        share = clamp(min(elapsed, 2 * lift.travel + lift.wait - elapsed) / lift.travel, 0.0, 1.0)
        height = lift.bottom + (lift.top - lift.bottom) * share * share * (3 - 2 * share)
        lift.speed, lift.high[2] = (height - lift.high[2]) / seconds, height


@inner
def touch_features(game: Record, pawn: Record) -> None:
    """Apply what a player is touching: start a lift, and use a jump pad, a teleporter or a volume.

    A player that has fallen out of the level dies.
    """
    if pawn.lift != NO_LIFT:
        lift = game.lifts[pawn.lift]
        if is_due(game, lift.started_at + 2 * lift.travel + lift.wait):
            lift.started_at = game.time
    _touch_pads(game, pawn)
    _touch_teleporters(game, pawn)
    _touch_volumes(game, pawn)
    if pawn.alive and pawn.location[2] < rules.KILL_Z:
        kill(game, pawn, pawn.last_attacker, DamageType.Fell.value)


@inner
def _is_touching(pawn: Record, feature: Record, radius: float, half_height: float) -> bool:
    gap = offset(pawn.location, feature.location)
    return is_within(flat(gap), radius + BODY_RADIUS) and abs(gap[2]) < half_height + half_height_of(pawn)


@inner
def _touch_pads(game: Record, pawn: Record) -> None:
    for pad in game.pads[: game.pad_count]:
        if _is_touching(pawn, pad, rules.PAD_RADIUS, rules.PAD_HALF_HEIGHT) and pawn.velocity[2] <= 0:
            put(pawn.velocity, vec(pad.velocity))
            leave_ground(pawn)
            begin_move(pawn.controller, vec(pad.target), vec(pad.target))


@inner
def _touch_teleporters(game: Record, pawn: Record) -> None:
    for teleporter in game.teleporters[: game.teleporter_count]:
        if _is_touching(pawn, teleporter, rules.TELEPORTER_RADIUS, rules.TELEPORTER_HALF_HEIGHT):
            if not pawn.in_teleporter:
                put(pawn.location, vec(teleporter.exit))
                put(pawn.velocity, turned(vec(pawn.velocity), teleporter.exit_yaw - pawn.yaw))
                pawn.yaw, pawn.in_teleporter = teleporter.exit_yaw, True
                leave_ground(pawn)
                note_teleport(pawn.controller)
                show(game, EffectKind.ARRIVAL, pawn.slot, 0, vec(pawn.location))
            return
    pawn.in_teleporter = False


@inner
def _touch_volumes(game: Record, pawn: Record) -> None:
    inside = -1
    for number in range(game.volume_count):
        low, high = offset(game.volumes[number].low, pawn.location), offset(pawn.location, game.volumes[number].high)
        if min(min(low), min(high)) >= 0:
            inside = number
    if inside != pawn.volume:
        pawn.volume, pawn.pain_at = inside, game.time
        log(game, EventKind.VOLUME, pawn).what = inside
    if inside >= 0 and is_due(game, pawn.pain_at):
        pawn.pain_at = game.time + 1.0
        damage = game.volumes[inside].damage
        if damage > 0:
            hurt(game, pawn, NOBODY, DamageType.FellLava.value, damage, ZERO, 0.0)
        else:
            pawn.health = max(min(pawn.health - damage, FULL_HEALTH), pawn.health)

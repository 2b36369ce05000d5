"""Applies what a player touches or is inside: jump pads, teleporters, volumes and zones."""

from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import Record
from gamebots_client.kernels.rng import draw
from gamebots_client.kernels.vectors import ZERO, flat, is_within, offset, put, turned, vec
from gamebots_client.level.catalogue import BODY_RADIUS, FULL_HEALTH
from gamebots_client.play.percepts import NOBODY
from gamebots_sim.controller.steering import begin_move, note_teleport
from gamebots_sim.geometry.tree import Geometry
from gamebots_sim.movement.collision import leave_ground
from gamebots_sim.state import rules
from gamebots_sim.state.effects import EffectKind, show
from gamebots_sim.state.game import NO_LIFT, NO_VOLUME, EventKind, half_height_of, is_due, log
from gamebots_sim.state.regions import is_below_kill_height, locate, zone_at
from gamebots_sim.stepping.movers import start_if_idle, touch_doors
from gamebots_sim.weapons.damage import hurt, kill
from gamebots_sim.weapons.tables import DamageType


@inner
def touch_features(game: Record, geometry: Geometry, pawn: Record) -> None:
    """Apply what a player is touching: start a lift or a door, and use a jump pad, a teleporter or a volume.

    A player that has fallen below its zone's kill height dies.
    """
    if pawn.lift != NO_LIFT:
        start_if_idle(game, game.movers[pawn.lift])
    _touch_pads(game, pawn)
    if game.has_rare_features:
        touch_doors(game, pawn)
        _touch_teleporters(game, pawn)
        _touch_volumes(game, geometry, pawn)
        if game.watched:  # Only the mock server's messages say which zone a player is in.
            _note_zone(game, geometry, pawn)
    if is_below_kill_height(game, geometry, pawn) and pawn.alive:
        kill(game, pawn, pawn.last_attacker, DamageType.Fell.value)


@inner
def _is_touching(pawn: Record, feature: Record) -> bool:
    gap = offset(pawn.location, feature.location)
    beside = is_within(flat(gap), feature.radius + BODY_RADIUS)
    return beside and abs(gap[2]) < feature.half_height + half_height_of(pawn)


@inner
def _touch_pads(game: Record, pawn: Record) -> None:
    for pad in game.pads[: game.pad_count]:
        if _is_touching(pawn, pad) and pawn.velocity[2] <= 0:
            put(pawn.velocity, vec(pad.velocity))
            leave_ground(pawn)
            begin_move(pawn.controller, vec(pad.target), vec(pad.target))


@inner
def _touch_teleporters(game: Record, pawn: Record) -> None:
    for number in range(game.teleporter_count):
        if _is_touching(pawn, game.teleporters[number]):
            if not pawn.in_teleporter:
                exits = game.teleporters[number].exits
                _teleport(game, pawn, game.teleporters[number + (int(draw(game) * exits) if exits > 1 else 0)])
            return
    pawn.in_teleporter = False


@inner
def _teleport(game: Record, pawn: Record, teleporter: Record) -> None:
    put(pawn.location, vec(teleporter.exit))
    put(pawn.velocity, turned(vec(pawn.velocity), teleporter.exit_yaw - pawn.yaw))
    pawn.yaw, pawn.in_teleporter = teleporter.exit_yaw, True
    leave_ground(pawn)
    note_teleport(pawn.controller)
    show(game, EffectKind.ARRIVAL, pawn.slot, 0, vec(pawn.location))


@inner
def _touch_volumes(game: Record, geometry: Geometry, pawn: Record) -> None:
    before, was_submerged = pawn.volume, pawn.submerged
    locate(game, geometry, pawn)
    if pawn.volume != before:
        pawn.pain_at = game.time
        log(game, EventKind.VOLUME, pawn).what = pawn.volume
    if pawn.volume != NO_VOLUME and is_due(game, pawn.pain_at):
        pawn.pain_at = game.time + 1.0
        damage = game.volumes[pawn.volume].damage
        if damage > 0:
            hurt(game, pawn, NOBODY, DamageType.FellLava.value, damage, ZERO, 0.0)
        else:
            pawn.health = max(min(pawn.health - damage, FULL_HEALTH), pawn.health)
    if pawn.submerged and not was_submerged:
        pawn.breath_until = game.time + rules.BREATH
    if pawn.submerged and pawn.alive and is_due(game, pawn.breath_until):
        pawn.breath_until = game.time + rules.DROWNING_INTERVAL
        hurt(game, pawn, NOBODY, DamageType.Drowned.value, rules.DROWNING_DAMAGE, ZERO, 0.0)


@inner
def _note_zone(game: Record, geometry: Geometry, pawn: Record) -> None:
    zone = zone_at(geometry, vec(pawn.location))
    if zone != pawn.zone:
        pawn.zone = zone
        log(game, EventKind.ZONE, pawn).what = zone

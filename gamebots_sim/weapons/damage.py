"""Damage to a player: the shield, double damage, armor, knockback and death."""

from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import Record
from gamebots_client.kernels.rng import draw_between
from gamebots_client.kernels.vectors import Vec, along, dot, facing, length, put, raised, scale, vec
from gamebots_client.level.catalogue import LINK_GUN, SHIELD_GUN
from gamebots_client.play.percepts import NOBODY
from gamebots_sim.movement.collision import leave_ground
from gamebots_sim.state import rules
from gamebots_sim.state.effects import EffectKind, show
from gamebots_sim.state.flags import drop_flags, holds_a_flag, threatens_carrier
from gamebots_sim.state.game import KEPT_KILLS, MAX_DROPS, NEVER, EventKind, are_teammates, log
from gamebots_sim.state.targets import forget_player, note_frag
from gamebots_sim.weapons import tables
from gamebots_sim.weapons.tables import DamageType

FULL_ABSORPTION_ABOVE = 100.0  # Armor above this amount absorbs damage in full.
SUPER_ABSORPTION, SMALL_ABSORPTION = 0.75, 0.5  # The share of the damage that large and small shield packs absorb.
KNOCK_LIFT = 0.4  # A victim on the ground is lifted by this share of the momentum.
OWN_KNOCK = 0.6  # A player's own blast pushes it by this share of the momentum.
RISING_FAST = 380.0  # An upward push is halved for a body that rises faster than this many UU/s.


@inner
def is_shielded(pawn: Record, direction: Vec) -> bool:
    """Return whether the player has its Shield Gun raised against something that travels in this direction."""
    return pawn.arms.shield_up and -dot(facing(pawn.yaw, pawn.pitch), direction) > tables.SHIELD_COSINE


@inner
def hurt(
    game: Record, victim: Record, attacker: int, damage_type: int, damage: int, direction: Vec, momentum: float
) -> None:
    """Damage a player, push it, and kill it if its health runs out.

    A raised Shield Gun, double damage, the friendly fire setting, spawn protection and armor change the damage, in that
    order. The Redeemer ignores armor.

    Args:
        game: The match.
        victim: The pawn that is hit.
        attacker: The attacker's slot, or NOBODY if the level is the cause. The last attacker then gets any kill.
        damage_type: The number of a DamageType.
        damage: The health points that the blow takes before any of those changes.
        direction: The unit vector along which the blow travels, or zero if it has no direction.
        momentum: The strength of the push. Divided by the body's mass, it is a speed in UU/s.
    """
    if not victim.alive or game.peaceful or victim.rules.invulnerable:
        return
    if game.judging and damage_type < DamageType.Fell:
        damage = int(damage * tables.JUDGING_DAMAGE + 0.5)
    if is_shielded(victim, direction):
        damage -= _block(victim, min(damage, tables.SHIELD_MOST_BLOCKED))
        momentum *= tables.SHIELD_KNOCKBACK
    elif damage_type == DamageType.Fell and victim.arms.shield_up:
        damage -= _block(victim, min(damage, tables.SHIELD_FALL_BLOCK))
    if attacker != NOBODY and game.pawns[attacker].udamage_until > game.time:
        damage *= 2
    if attacker != NOBODY and attacker != victim.slot:
        friendly = are_teammates(victim, game.pawns[attacker])
        if friendly:
            damage, momentum = int(damage * game.friendly_fire), momentum * rules.TEAM_KNOCK
        if not friendly or game.friendly_fire > 0:
            victim.last_attacker = attacker
        if victim.protected_until > game.time:
            damage = 0
    if momentum > 0:
        knock(victim, scale(direction, momentum), attacker == victim.slot)
    if damage_type != DamageType.Redeemer:
        damage = absorb(victim, damage)
    victim.health -= damage
    victim.hurt_at = game.time
    event = log(game, EventKind.DAMAGE, victim)
    event.other, event.what, event.amount, event.fatal = attacker, damage_type, damage, victim.health <= 0
    effect = show(game, EffectKind.HIT, attacker, damage_type, vec(victim.location))
    effect.other, effect.amount = victim.slot, damage
    if victim.health <= 0:
        kill(game, victim, victim.last_attacker if attacker == NOBODY else attacker, damage_type)


@inner
def _block(pawn: Record, damage: int) -> int:
    blocked = min(damage, pawn.arms.ammo[SHIELD_GUN, 0] * tables.SHIELD_DAMAGE_PER_CHARGE)
    pawn.arms.ammo[SHIELD_GUN, 0] -= blocked // tables.SHIELD_DAMAGE_PER_CHARGE
    return blocked


@inner
def absorb(pawn: Record, damage: int) -> int:
    """Let the player's armor absorb its share of some damage, and return the health points that are still lost."""
    excess = min(max(pawn.armor - FULL_ABSORPTION_ABOVE, 0.0), damage)
    pawn.armor -= excess
    left = damage - excess
    if pawn.armor > pawn.small_armor:
        taken = min(SUPER_ABSORPTION * left, pawn.armor - pawn.small_armor)
    else:
        taken = min(SMALL_ABSORPTION * left, pawn.armor)
        pawn.small_armor -= taken
    pawn.armor -= taken
    return int(left - taken)


@inner
def knock(pawn: Record, momentum: Vec, own: bool) -> None:
    """Push a body into the air with this momentum. `own` is set for the player's own shot, which pushes less."""
    if pawn.grounded:
        momentum = (momentum[0], momentum[1], max(momentum[2], KNOCK_LIFT * length(momentum)))
    x, y, z = scale(momentum, (OWN_KNOCK if own else 1.0) / rules.MASS)
    if z > 0 and pawn.velocity[2] > RISING_FAST:
        z /= 2
    put(pawn.velocity, along(vec(pawn.velocity), (x, y, z), 1.0))
    leave_ground(pawn)


@inner
def fall_damage(speed: float, safe_speed: float) -> int:
    """Return the health lost by landing at `speed` UU/s. It is 0 at the safe speed, and 100 at twice that speed."""
    return int(max(100.0 * (speed - safe_speed) / safe_speed, 0.0))


@inner
def gain_adrenaline(pawn: Record, amount: int) -> None:
    """Add to a player's adrenaline, or take from it, keeping it between 0 and the maximum."""
    pawn.adrenaline = min(max(pawn.adrenaline + amount, 0), rules.MAX_ADRENALINE)


@inner
def kill(game: Record, victim: Record, killer: int, damage_type: int) -> None:
    """Kill a player: update the scores, log the death, drop what it holds and schedule its respawn.

    Killing an enemy gains a point, and killing a teammate loses one. If `killer` is NOBODY or the victim's own slot,
    the victim loses a point.
    """
    victim.alive = victim.arms.shield_up = False
    victim.udamage_until = 0.0
    victim.deaths += 1
    if killer == NOBODY or killer == victim.slot:
        victim.score -= 1
        gain_adrenaline(victim, rules.SUICIDE_ADRENALINE)
    elif are_teammates(victim, game.pawns[killer]):
        game.pawns[killer].score -= 1
        gain_adrenaline(game.pawns[killer], rules.TEAM_KILL_ADRENALINE)
    else:
        _reward(game, game.pawns[killer], victim)
    event = log(game, EventKind.DEATH, victim)
    event.other, event.what = killer, damage_type
    _list_kill(game, victim, killer, damage_type)
    show(game, EffectKind.KILL, killer, damage_type, vec(victim.location)).other = victim.slot
    drop_weapon(game, victim)
    if game.has_flags:
        drop_flags(game, victim)
    forget_player(game, victim)
    victim.respawn_at = NEVER if victim.rules.manual_spawn else game.time
    victim.awaits_fire = victim.rules.fire_to_respawn
    shortest, longest = victim.rules.respawn_delay[0], victim.rules.respawn_delay[1]
    if longest > 0:
        victim.respawn_at += draw_between(game, shortest, longest)


@inner
def _list_kill(game: Record, victim: Record, killer: int, damage_type: int) -> None:
    entry = game.kills[game.kill_count % KEPT_KILLS]
    game.kill_count += 1
    entry.time, entry.killer, entry.victim, entry.damage_type = game.time, killer, victim.slot, damage_type
    entry.life_seconds = game.time - victim.spawned_at
    put(entry.location, vec(victim.location))
    put(entry.killer_location, vec(game.pawns[victim.slot if killer == NOBODY else killer].location))


@inner
def _reward(game: Record, killer: Record, victim: Record) -> None:
    killer.score += 1
    adrenaline = rules.FLAG_GAME_KILL_ADRENALINE if game.has_flags else rules.KILL_ADRENALINE
    gain_adrenaline(killer, adrenaline + (0 if game.first_blood else rules.FIRST_BLOOD_ADRENALINE))
    game.first_blood = True
    if game.has_flags and holds_a_flag(game, victim):
        killer.score += rules.CARRIER_KILL_POINTS
        gain_adrenaline(killer, rules.CARRIER_KILL_ADRENALINE)
    if game.has_flags and threatens_carrier(game, victim):
        killer.score += rules.THREAT_KILL_POINTS
    note_frag(game, killer, victim)


@inner
def drop_weapon(game: Record, pawn: Record) -> None:
    """Throw a copy of the player's weapon forwards, with its ammo, for others to pick up.

    Nothing is dropped if the weapon is empty, if it is the Shield Gun or the judging gun, which everybody has, or if
    the list of dropped weapons is full.
    """
    weapon = pawn.arms.weapon
    ammo = pawn.arms.ammo[weapon]
    everybody_has_it = weapon == SHIELD_GUN or (game.judging and weapon == LINK_GUN)
    if everybody_has_it or pawn.rules.unarmed or ammo[0] + ammo[1] == 0 or game.drop_count == MAX_DROPS:
        return
    drop = game.drops[game.drop_count]
    game.drop_count += 1
    game.serial += 1
    drop.weapon, drop.serial, drop.resting = weapon, game.serial, False
    drop.ammo[0], drop.ammo[1] = ammo[0], ammo[1]
    drop.ends_at = game.time + tables.LOB_LIFE
    view = facing(pawn.yaw, pawn.pitch)
    put(drop.location, vec(pawn.location))
    put(drop.velocity, raised(scale(view, rules.DROP_SPEED + dot(vec(pawn.velocity), view)), rules.DROP_LIFT))

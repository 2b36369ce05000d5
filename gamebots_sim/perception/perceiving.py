"""Fills in percepts and tallies directly from a match, with exactly what the protocol would have told each bot."""

import numpy as np

from gamebots_client.kernels.jit import inner, kernel
from gamebots_client.kernels.records import BOOL, INT, REAL, VECTOR, Array, Record, record
from gamebots_client.kernels.vectors import (
    ZERO,
    Vec,
    from_rotator_units,
    length,
    offset,
    on_wire,
    pitch_of,
    put,
    to_rotator_units,
    vec,
    wire_vec,
    yaw_of,
)
from gamebots_client.level.catalogue import SCORES_EVERY
from gamebots_client.play import event_handlers
from gamebots_client.play.calls import note_call
from gamebots_client.play.flags import note_flag_seen, note_flag_state
from gamebots_client.play.modes import NO_TEAM
from gamebots_client.play.percepts import MAX_RAYS, MAX_SEEN, NOBODY, item_is_there
from gamebots_sim.geometry.lanes import first_lane
from gamebots_sim.geometry.tree import Geometry
from gamebots_sim.perception import sight
from gamebots_sim.perception.sensor_rays import cast_sensor_rays
from gamebots_sim.perception.sight_lines import trace_sight_lines
from gamebots_sim.state.game import KEPT_SOUNDS, NO_MODE, NO_VOLUME, EventKind, are_teammates, is_due
from gamebots_sim.weapons.handling import reported_ammo
from gamebots_sim.weapons.tables import SECONDARY

# The direction is in the body's frame. `place` is an index in the percept's `rays`.
RAY = record(direction=VECTOR, length=REAL, place=INT)
# A player's Needs, in the form that kernels take.
SENSES = record(
    items=BOOL, drops=BOOL, projectiles=BOOL, noises=BOOL, ray_count=INT, longest_ray=REAL, rays=(RAY, MAX_RAYS)
)


@inner
def pitch_on_wire(pitch: float) -> int:
    """Convert a pitch in radians to rotator units as the server reports it: only the high byte is kept, times 257."""
    return (to_rotator_units(pitch) >> 8) * 257


@kernel
def report_events(games: Array, percepts: Array, tallies: Array) -> None:
    """Apply each match's logged events to the percepts and tallies of its players, and empty the log."""
    first = 0
    for game in games:
        last = first + game.pawn_count
        for event in game.events[: game.event_count]:
            _report(game, event, percepts[first:last], tallies[first:last])
        game.event_count, first = 0, last


@inner
def is_hit_reported(game: Record, event: Record) -> bool:
    """Return whether the attacker is told of a DAMAGE event. The blow that kills a native bot or a person is not."""
    return event.other != NOBODY and not (event.fatal and game.pawns[event.slot].rules.silent_death)


@inner
def _report(game: Record, event: Record, percepts: Array, tallies: Array) -> None:
    percept, tally = percepts[event.slot], tallies[event.slot]
    if event.kind == EventKind.DAMAGE:
        event_handlers.note_hurt(percept, tally, event.amount)
        if event.other != event.slot and is_hit_reported(game, event):
            if are_teammates(game.pawns[event.slot], game.pawns[event.other]):
                event_handlers.note_friendly_hit(tallies[event.other], event.amount)
            else:
                event_handlers.note_hit(percepts[event.other], tallies[event.other], event.amount)
    elif event.kind == EventKind.DEATH:
        event_handlers.note_death(percept, tally, event.other != NOBODY and event.other != event.slot)
        for slot in range(len(percepts)):
            if slot != event.slot:
                own, friendly = slot == event.other, are_teammates(game.pawns[slot], game.pawns[event.slot])
                event_handlers.note_kill(percepts[slot], tallies[slot], event.slot, own and not friendly)
                if own and friendly:
                    event_handlers.note_team_kill(tallies[slot])
    elif event.kind == EventKind.SPAWN:
        event_handlers.note_spawn(percept)
    elif event.kind == EventKind.PICKUP or event.kind == EventKind.GRANT:
        if event.kind == EventKind.PICKUP:
            event_handlers.note_pickup(percept, tally, event.what, event.place)
        event_handlers.note_supplies(percept, event.what, event.amount, event.second_amount)
    elif event.kind == EventKind.WEAPON_UP or event.kind == EventKind.WEAPON_AWAY:
        event_handlers.note_ammo(percept, tally, event.what, event.amount, event.second_amount)
    elif event.kind == EventKind.WALL:
        event_handlers.note_wall(percept, tally)
    elif event.kind == EventKind.VOLUME:
        inside, volume = event.what != NO_VOLUME, game.volumes[event.what]
        event_handlers.note_volume(percept, inside and volume.water, volume.damage if inside else 0)
    elif event.kind == EventKind.BUMP:
        tally.bumps += 1
    elif event.kind == EventKind.CALL:
        for slot in range(len(percepts)):
            if are_teammates(game.pawns[slot], game.pawns[event.slot]):
                note_call(percepts[slot], int(event.slot), vec(event.vector), int(event.amount))
    elif event.kind == EventKind.GATHERED:
        tally.gathered += event.amount
    elif event.kind == EventKind.SPENT:
        tally.spent += event.amount


@kernel
def perceive(
    games: Array, geometry: Geometry, due: Array, senses: Array, percepts: Array, tallies: Array, rows: Array
) -> int:
    """Fill in the percepts of each living player whose row is marked in `due`, as one batch from a server would.

    `senses` says which costly percepts each row needs. The indices of the rows that were filled in are written to the
    start of `rows`, and their number is returned.
    """
    row = count = 0
    trace_sight_lines(games, geometry, due)
    cast_sensor_rays(games, geometry, due, senses, percepts)
    for game in games:
        for pawn in game.pawns[: game.pawn_count]:
            if pawn.alive and due[row] and not game.over:
                _perceive(game, geometry, pawn, senses[row], percepts[row], tallies[row])
                rows[count] = row
                count += 1
            row += 1
    return count


@inner
def _perceive(game: Record, geometry: Geometry, pawn: Record, senses: Record, percept: Record, tally: Record) -> None:
    view = vec(pawn.gaze)
    _feel_self(game, pawn, percept, tally)
    if pawn.team != NO_TEAM:
        _learn_contest(game.contest, pawn, percept)
    _see_players(game, pawn, percept)
    if game.has_flags:
        _see_flags(game, geometry, pawn, view, percept)
    if senses.items:
        _see_items(game, geometry, pawn, view, percept)
    if senses.drops:
        _see_drops(game, geometry, pawn, view, percept)
    if senses.projectiles:
        percept.projectiles.count = 0
        for shot in game.projectiles[: game.projectile_count]:
            if sight.sees_projectile(game, geometry, pawn, view, shot):
                event_handlers.note_sighting(
                    percept, percept.projectiles, shot.kind, wire_vec(shot.location), wire_vec(shot.velocity)
                )
    if senses.noises:
        _hear(game, pawn, percept)
    pawn.perceived_at = game.time


@inner
def _copy_pose(pawn: Record, seen: Record) -> None:
    put(seen.location, wire_vec(pawn.location))
    put(seen.velocity, wire_vec(pawn.velocity))
    seen.yaw, seen.pitch = from_rotator_units(to_rotator_units(pawn.yaw)), from_rotator_units(pitch_on_wire(pawn.pitch))
    seen.crouched, seen.weapon = pawn.crouched, pawn.arms.weapon


@inner
def _feel_self(game: Record, pawn: Record, percept: Record, tally: Record) -> None:
    percept.time, percept.alive = on_wire(game.time), True
    _copy_pose(pawn, percept)
    percept.health, percept.armor, percept.small_armor = pawn.health, int(pawn.armor), int(pawn.small_armor)
    percept.adrenaline, percept.udamage_until = pawn.adrenaline, on_wire(pawn.udamage_until)
    percept.walking = pawn.command.walk
    percept.shooting, percept.alt_firing = pawn.arms.trigger != NO_MODE, pawn.arms.trigger == SECONDARY
    primary, secondary = reported_ammo(pawn.arms, pawn.arms.weapon)
    event_handlers.note_ammo(percept, tally, pawn.arms.weapon, primary, secondary)


@inner
def _learn_contest(contest: Record, pawn: Record, percept: Record) -> None:
    percept.team, percept.role, percept.energy = pawn.team, pawn.role, contest.energy
    if pawn.batches % SCORES_EVERY == 0 and pawn.batches > 0:
        percept.team_scores[0], percept.team_scores[1] = contest.team_scores[0], contest.team_scores[1]
    pawn.batches += 1
    percept.resource_count = contest.resource_count
    for number in range(contest.resource_count):
        percept.resources[number] = contest.resources[number]


@inner
def _see_players(game: Record, pawn: Record, percept: Record) -> None:
    percept.player_count = percept.teammate_count = 0
    seen = pawn.seen_slots
    while seen:
        other = game.pawns[first_lane(seen)]
        seen &= seen - 1
        if not are_teammates(pawn, other):
            _describe(other, percept.players[percept.player_count])
            percept.player_count += 1
        elif percept.teammate_count < MAX_SEEN:
            _describe(other, percept.teammates[percept.teammate_count])
            percept.teammate_count += 1


@inner
def _describe(other: Record, seen: Record) -> None:
    seen.id, seen.firing = other.slot, other.arms.trigger + 1
    _copy_pose(other, seen)


@inner
def _see_flags(game: Record, geometry: Geometry, pawn: Record, view: Vec, percept: Record) -> None:
    for team in range(2):
        flag, known = game.contest.team_flags[team], percept.team_flags[team]
        note_flag_state(known, flag.state)
        if sight.sees_flag(game, geometry, pawn, view, flag):
            is_mine = flag.holder == pawn.slot
            note_flag_seen(percept, known, wire_vec(flag.location), NOBODY if is_mine else flag.holder, is_mine)


@inner
def _see_items(game: Record, geometry: Geometry, pawn: Record, view: Vec, percept: Record) -> None:
    # Only an item about which the bot's belief is wrong needs a line of sight, since seeing the others changes nothing.
    # The two cheap filters run without branches, because their outcomes are nearly random.
    listed, wrong, ahead = game.listed_items, 0, 0
    for number in range(game.item_count):
        listed[np.uint32(wrong)] = number
        wrong += is_due(game, game.items[number].back_at) != item_is_there(percept, number)
    for place in range(wrong):
        listed[np.uint32(ahead)] = listed[place]
        ahead += sight.is_in_range_and_cone(pawn, view, vec(game.items[listed[place]].spot))
    for place in range(ahead):
        number = listed[place]
        if sight.is_item_spot_open(game, geometry, pawn, number):
            event_handlers.note_item(percept, number, game.items[number].pickup, not item_is_there(percept, number))


@inner
def _see_drops(game: Record, geometry: Geometry, pawn: Record, view: Vec, percept: Record) -> None:
    percept.drops.count = 0
    for drop in game.drops[: game.drop_count]:
        if not is_due(game, drop.ends_at) and sight.sees_place(game, geometry, pawn, view, vec(drop.location)):
            event_handlers.note_sighting(percept, percept.drops, drop.weapon, wire_vec(drop.location), ZERO)


@inner
def _hear(game: Record, pawn: Record, percept: Record) -> None:
    percept.noises.count = 0
    for other in game.pawns[: game.pawn_count]:
        if sight.hears_gunfire(game, pawn, other) and not are_teammates(pawn, other):
            _note_noise(percept, -1, offset(pawn.location, other.location))
    for number in range(sight.first_new_sound(game, pawn.perceived_at), game.sound_count):
        sound = game.sounds[number % KEPT_SOUNDS]
        if sound.taker != pawn.slot and sight.hears_pickup(game, pawn, number):
            _note_noise(percept, int(sound.pickup), offset(pawn.location, sound.location))


@inner
def _note_noise(percept: Record, kind: int, line: Vec) -> None:
    yaw, pitch = to_rotator_units(yaw_of(line)), to_rotator_units(pitch_of(line))
    event_handlers.note_noise(percept, yaw, pitch, on_wire(length(line)), kind)

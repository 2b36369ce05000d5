"""Builds the messages of a bot's batch, which describe the bot, the players and things that it sees, and its rays."""

import math

import numpy as np

from gamebots_client.kernels.records import Array, Record
from gamebots_client.kernels.vectors import ZERO, offset, pitch_of, to_rotator_units, unit, vec, wire_vec, yaw_of
from gamebots_client.level.catalogue import PICKUPS, PROJECTILE_CLASSES, WEAPONS
from gamebots_client.level.navgraph import NO_POINT, NavItem
from gamebots_client.play.flags import FlagState
from gamebots_client.play.modes import MODES, TEAM_NAMES
from gamebots_client.protocol import messages
from gamebots_client.protocol.fields import Rotator
from gamebots_sim import probes
from gamebots_sim.host.host import Host, HostedPlayer
from gamebots_sim.perception.perceiving import pitch_on_wire
from gamebots_sim.state.game import KEPT_SOUNDS, NO_MODE
from gamebots_sim.state.rules import ALL_ROUND_RANGE, LIFT_SPOT_RANGE, MOMENT
from gamebots_sim.weapons.handling import reported_ammo
from gamebots_sim.weapons.tables import FLIGHTS, SECONDARY

FLAG_STATES = {FlagState.HOME: "home", FlagState.HELD: "Held", FlagState.DROPPED: "dropped"}  # As a server spells them.


def rotation_of(pawn: Record) -> Rotator:
    """Return a pawn's pitch, yaw and roll in rotator units, of which 65,536 make a full turn."""
    return pitch_on_wire(pawn["pitch"]), to_rotator_units(pawn["yaw"]), 0


def _wire(field: Array) -> list[float]:
    """Round a vector to two decimals as in-process percepts are rounded. Formatting alone breaks ties differently."""
    return (np.rint(field * 100.0) / 100.0).tolist()


def describe_player(member: HostedPlayer, *, seen: bool = False) -> messages.PlayerInView:
    """Build a player's PLR message. Only a player that is `seen` is reported as crouching or firing."""
    pawn = member.pawn
    return messages.PlayerInView(
        id=member.id,
        spectator=False,
        rotation=rotation_of(pawn),
        location=_wire(pawn["location"]),
        velocity=_wire(pawn["velocity"]),
        name=member.name,
        team=pawn["team"],
        crouched=pawn["crouched"] if seen else None,
        weapon=WEAPONS[pawn["arms"]["weapon"]].class_name if pawn["alive"] else None,
        firing=pawn["arms"]["trigger"] + 1 if seen else None,
    )


def mover_id(host: Host, number: int) -> str:
    """Return the id of the lift or door with this index among the level's movers."""
    return host.object_id(host.level.movers[number].name or f"Mover{number}")


def describe_mover(host: Host, number: int, visible: bool | None) -> messages.Mover:
    """Build the MOV message of the mover with this index. A `visible` of None leaves that field out."""
    velocity = host.game["movers"]["velocity"][number]
    return messages.Mover(
        id=mover_id(host, number),
        location=probes.mover_centre(host.game, number),
        visible=visible,
        damage_trig=False,
        type="Engine.Mover",
        is_moving=velocity.any(),
        velocity=(velocity + 0.0).tolist(),  # Adding zero turns -0.0 into 0.0.
    )


def describe_item(item: NavItem, visible: bool | None) -> messages.Item:
    """Build the INV message of one of the level's items. A `visible` of None leaves that field out."""
    facts = PICKUPS[item.pickup]
    return messages.Item(
        id=item.id, location=item.location, amount=facts.amount, visible=visible, dropped=False, type=facts.class_name
    )


def describe_self(host: Host, member: HostedPlayer, found: Record) -> messages.Self:
    """Build the SLF message, which is a bot's own state. `found` is its SURVEY, which has the floor under it."""
    pawn = member.pawn
    weapon, trigger = pawn["arms"]["weapon"], pawn["arms"]["trigger"]
    primary, secondary = reported_ammo(pawn["arms"], weapon)
    return messages.Self(
        id=f"SELF_{member.id}",
        bot_id=member.id,
        vehicle=False,
        location=_wire(pawn["location"]),
        rotation=rotation_of(pawn),
        velocity=_wire(pawn["velocity"]),
        name=member.name,
        team=pawn["team"],
        health=pawn["health"],
        weapon=host.inventory_id(weapon),
        shooting=trigger != NO_MODE,
        armor=pawn["armor"],
        small_armor=pawn["small_armor"],
        adrenaline=pawn["adrenaline"],
        crouched=pawn["crouched"],
        walking=pawn["command"]["walk"],
        floor_location=found["floor"].tolist(),
        floor_normal=found["floor_normal"].tolist(),
        combo="None",
        udamage_time=pawn["udamage_until"],
        primary_ammo=primary,
        secondary_ammo=secondary,
        alt_firing=trigger == SECONDARY,
    )


def update(pawn: Record) -> messages.Update:
    """Build the UPD message, which gives a bot its location, rotation and velocity between batches."""
    return messages.Update(
        location=pawn["location"].tolist(), rotation=rotation_of(pawn), velocity=pawn["velocity"].tolist()
    )


def all_scores(host: Host) -> list[messages.Message]:
    """Build the score messages of all players, followed by those of the teams. Observers are not sent these."""
    totals = enumerate(host.rules.standings(host.game) if MODES[host.mode].has_teams else [])
    own = [messages.Score(id=m.id, score=m.pawn["score"], deaths=m.pawn["deaths"]) for m in host.members.values()]
    return [*own, *[messages.TeamScore(id=str(team), team=team, score=score) for team, score in totals]]


def describe_flags(host: Host, found: Record | None) -> list[messages.Message]:
    """Build the two FLG messages of a batch, or none in a game without flags.

    Args:
        host: The match.
        found: The SURVEY of the player whose batch it is. None gives the form for a control connection, which hides
            nothing, has no Visible, and names a holder only if there is one.
    """
    if not host.game["has_flags"]:
        return []
    lines: list[messages.Message] = []
    for team, flag in enumerate(host.game["contest"]["team_flags"]):
        visible = None if found is None else bool(found["team_flags"][team])
        is_told = found is None or visible
        names_holder = visible or (found is None and flag["state"] == FlagState.HELD)
        lines.append(
            messages.FlagInfo(
                id=host.object_id(f"x{TEAM_NAMES[team].title()}Flag"),
                team=team,
                state=FLAG_STATES[flag["state"]],
                visible=visible,
                location=_wire(flag["location"]) if is_told else None,
                holder=host.id_of(int(flag["holder"])) if names_holder else None,
            )
        )
    return lines


def surroundings(
    host: Host, member: HostedPlayer, found: Record, *, nav_points: bool, observed: bool = False
) -> list[messages.Message]:
    """Build the part of a batch between SLF and the rays: all that a player sees and hears.

    Args:
        host: The match.
        member: The player whose batch it is.
        found: The player's SURVEY, from `probes.survey`.
        nav_points: Whether to report the nav points of items and lifts that are in view.
        observed: Whether the batch is for an observer, which gets other players' weapons as inventory ids, and the
            flags in a part of their own.
    """
    game, level = host.game, host.level

    def marked(name: str, count: str) -> list[int]:
        return np.flatnonzero(found[name][: game[count]]).tolist()

    lines: list[messages.Message] = []
    for other in (host.members[slot] for slot in marked("players", "pawn_count")):
        lines.append(describe_player(other, seen=True))
        if observed:
            lines[-1].raw["Weapon"] = host.inventory_id(other.pawn["arms"]["weapon"])
    lines += [describe_item(level.items[number], visible=True) for number in marked("items", "item_count")]
    lines += [_describe_drop(host, game["drops"][number]) for number in marked("drops", "drop_count")]
    centres = [probes.mover_centre(game, number) for number in range(game["mover_count"])]
    for number, centre in enumerate(centres):
        if found["movers"][number] or max(map(abs, offset(member.pawn["location"], centre))) <= ALL_ROUND_RANGE:
            lines.append(describe_mover(host, number, visible=True))
    for number in marked("projectiles", "projectile_count"):
        lines.append(_describe_shot(host, member, game["projectiles"][number]))
    if nav_points:
        spawned = game["items"]["back_at"] <= host.time + MOMENT
        for number in marked("spots", "item_count"):
            spot = level.points[level.items[number].point]
            lines.append(messages.NavPointInfo(id=spot.id, visible=True, item_spawned=spawned[number]))
        for number, (lift, centre) in enumerate(zip(level.lifts, centres)):
            is_sensed = found["movers"][number] or math.dist(member.pawn["location"], centre) <= LIFT_SPOT_RANGE
            if is_sensed and lift.point != NO_POINT:
                lines.append(messages.NavPointInfo(id=level.points[lift.point].id, location=centre, visible=True))
    if not observed:
        lines += describe_flags(host, found)
    lines += [describe_gunfire(member, host.members[slot]) for slot in marked("noises", "pawn_count")]
    sounds = range(max(game["sound_count"] - KEPT_SOUNDS, 0), game["sound_count"]) if found["sounds"].any() else ()
    heard = [game["sounds"][number % KEPT_SOUNDS] for number in sounds if found["sounds"][number % KEPT_SOUNDS]]
    return lines + [describe_pickup_sound(host, member, sound) for sound in heard]


def _heard_from(listener: HostedPlayer, source: Record) -> dict[str, object]:
    line = offset(listener.pawn["location"], source["location"])
    rotation = to_rotator_units(pitch_of(line)), to_rotator_units(yaw_of(line)), 0
    return {"rotation": rotation, "distance": math.hypot(*line)}


def describe_gunfire(listener: HostedPlayer, shooter: HostedPlayer) -> messages.Noise:
    """Build the message by which a listener hears a shot, with the direction and distance of the shooter."""
    return messages.Noise(source=shooter.id, type="GameBots2004.GBxPawn", **_heard_from(listener, shooter.pawn))


def describe_pickup_sound(host: Host, listener: HostedPlayer, sound: Record) -> messages.Noise:
    """Build the message by which a listener hears an item being picked up. `sound` is a PICKUP_SOUND record."""
    source = pickup_id(host, sound["pickup"], sound["place"], sound["serial"])
    return messages.PickupNoise(source=source, type=PICKUPS[sound["pickup"]].class_name, **_heard_from(listener, sound))


def pickup_id(host: Host, pickup: int, place: int, serial: int) -> str:
    """Return the id of the level's item with the index `place`, or of a dropped weapon if `place` is -1."""
    if place >= 0:
        return host.level.items[place].id
    return host.object_id(f"{PICKUPS[pickup].class_name.partition('.')[2]}id{serial}")


def _describe_drop(host: Host, drop: Record) -> messages.Item:
    kind = PICKUPS[drop["weapon"]].class_name
    name = pickup_id(host, drop["weapon"], -1, drop["serial"])
    return messages.Item(
        id=name, location=wire_vec(drop["location"]), amount=drop["ammo"][0], visible=True, dropped=True, type=kind
    )


def _describe_shot(host: Host, member: HostedPlayer, shot: Record) -> messages.Projectile:
    flight = FLIGHTS[shot["kind"]]
    kind = PROJECTILE_CLASSES[shot["kind"]]
    velocity = _wire(shot["velocity"])
    return messages.Projectile(
        id=host.object_id(f"{kind.partition('.')[2]}ProID{shot['serial']}"),
        impact_time=math.dist(shot["location"], member.pawn["location"]) / flight["speed"],
        direction=unit(vec(velocity)),
        speed=flight["speed"],
        velocity=velocity,
        location=_wire(shot["location"]),
        origin=host.game["pawns"]["location"][shot["owner"]].tolist(),
        damage_radius=flight["splash"],
        type=kind,
    )


def hit_id(host: Host, hit: bool, slot: int) -> str:
    """Return the id of what a trace hit: a player if `slot` names one, else the level, or "None" for a miss."""
    if not hit:
        return "None"
    return host.id_of(slot) if slot >= 0 else host.object_id("LevelInfo0")


def ray_results(host: Host, ids: list[str], rays: Array) -> list[str]:
    """Format the ATR line of each of a bot's rays.

    The lines are most of a batch, so for speed they are formatted directly and not through message objects. A FastTrace
    ray has no hit location or normal of its own, and repeats those of the ray before it.
    """
    lines = []
    location = normal = ZERO
    names = ("fast", "actors", "floor_correction", "start", "end", "hit", "location", "normal", "slot")
    columns = [rays[name].tolist() for name in names]
    for ray_id, fast, actors, corrected, start, end, hit, place, side, slot in zip(ids, *columns):
        if not fast:
            location, normal = (place, side) if hit else (ZERO, ZERO)
        struck = hit_id(host, hit and not fast, slot)
        lines.append(_RAY_RESULT % (ray_id, *start, *end, fast, corrected, hit, *normal, *location, actors, struck))
    return lines


_RAY_RESULT = (
    "ATR {Id %s} {From V} {To V} {FastTrace %s} {FloorCorrection %s} {Result %s} {HitNormal V} {HitLocation V} "
    "{TraceActors %s} {HitId %s}"
).replace(" V}", " %.2f,%.2f,%.2f}")

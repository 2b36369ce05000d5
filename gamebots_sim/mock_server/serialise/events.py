"""Turns each event in the match's log into the messages that report it, and says which players get them."""

from collections.abc import Iterator

from gamebots_client.kernels.records import Record
from gamebots_client.kernels.vectors import UP, ZERO, facing, vec
from gamebots_client.level.catalogue import ASSAULT_RIFLE, PICKUPS, STARTING_WEAPONS, WEAPONS, Category
from gamebots_client.play.calls import call_text
from gamebots_client.protocol import messages
from gamebots_client.protocol.messages import Message
from gamebots_sim.host.host import Host
from gamebots_sim.level import Volume
from gamebots_sim.mock_server.serialise.batches import pickup_id
from gamebots_sim.mock_server.serialise.item_classes import inventory_class
from gamebots_sim.perception.perceiving import is_hit_reported
from gamebots_sim.perception.sight import is_in_cone
from gamebots_sim.state import rules
from gamebots_sim.state.game import NO_VOLUME, EventKind
from gamebots_sim.weapons.tables import DamageType, damage_class

Addressed = Iterator[tuple[int, Message]]  # Each message comes with the slot of the player who gets it.
BULLETS = [DamageType[name] for name in ("AssaultBullet", "MinigunBullet", "MinigunAlt", "FlakChunk", "ClassicSniper")]
FLAMES = (DamageType.Rocket, DamageType.FlakShell, DamageType.Redeemer, DamageType.FellLava)
OF_THE_WORLD = (DamageType.Fell, DamageType.FellLava, DamageType.Drowned)
OUTSIDE = Volume(ZERO, ZERO, damage=0, name="DefaultPhysicsVolume")  # Stands for all that is in no other volume.
AIR_FRICTION = 0.3  # What the game reports for a volume that is not water, where it has no effect.


def tell(host: Host, event: Record, *, translocator: bool = False) -> Addressed:
    """Yield the messages that report one event, each with the slot of the player who gets it.

    With `translocator`, a player is told of that as a third weapon at each spawn.
    """
    kind, slot = event["kind"], int(event["slot"])
    if kind == EventKind.DAMAGE:
        yield from _damage(host, event)
    elif kind == EventKind.DEATH:
        yield from _death(host, event)
    elif kind in (EventKind.PICKUP, EventKind.GRANT):
        yield from ((slot, message) for message in _pickup(host, event))
        if translocator and kind == EventKind.GRANT and event["first"] and event["what"] == STARTING_WEAPONS[-1]:
            yield from ((slot, message) for message in _translocator(host, event))
    elif kind == EventKind.CALL:
        yield from _call(host, event)
    else:
        yield slot, _own_news(host, event)


def _flags(damage_type: int, *, of_world: bool = True) -> dict[str, object]:
    return {
        "flaming": damage_type in FLAMES,
        "caused_by_world": damage_type in OF_THE_WORLD if of_world else None,
        "direct_damage": False,
        "bullet_hit": damage_type in BULLETS,
        "vehicle_hit": False,
    }


def _damage(host: Host, event: Record) -> Addressed:
    slot, attacker, damage_type = int(event["slot"]), int(event["other"]), int(event["what"])
    blow = {"damage": event["amount"], "damage_type": damage_class(damage_type)}
    victim = host.game["pawns"][slot]
    view = facing(victim["yaw"], victim["pitch"])
    noticed = attacker in host.members and is_in_cone(victim, view, vec(host.members[attacker].pawn["location"]))
    yield slot, messages.Damaged(**blow, **_flags(damage_type), instigator=host.id_of(attacker) if noticed else None)
    if is_hit_reported(host.game, event):
        yield attacker, messages.Hit(id=host.id_of(slot), **blow, weapon_name="", **_flags(damage_type, of_world=False))


def _death(host: Host, event: Record) -> Addressed:
    slot, killer, damage_type = int(event["slot"]), int(event["other"]), int(event["what"])
    how = {"damage_type": damage_class(damage_type), "death_string": "%o was killed by %k.", **_flags(damage_type)}
    yield slot, messages.Died(killer=host.id_of(killer), **how)
    who = {"id": host.id_of(slot), "killed_pawn": host.object_id("GBxPawn"), "killer": host.id_of(killer)}
    for other in host.members.keys() - {slot}:
        yield other, messages.Killed(**who, **(how if other == killer else {}))


def _pickup(host: Host, event: Record) -> Iterator[Message]:
    pickup, place = int(event["what"]), int(event["place"])
    facts = PICKUPS[pickup]
    is_weapon = facts.category == Category.WEAPON
    granted = event["kind"] == EventKind.GRANT
    inventory_id = None
    if event["first"]:
        inventory_id = host.object_id(inventory_class(pickup).partition(".")[2])
        yield messages.InventoryAdded(id=inventory_id, type=inventory_class(pickup), pickup_type=facts.class_name)
    host.serials["pickup"] += 1
    made_up = host.object_id(f"{facts.class_name.partition('.')[2]}{host.serials['pickup']}")
    amount, second = event["amount"], event["second_amount"]
    if granted and is_weapon and not (event["first"] and pickup in STARTING_WEAPONS):
        amount = second = 0
    elif not is_weapon and facts.weapon == ASSAULT_RIFLE:
        amount = second
    yield messages.PickedUp(
        id=made_up if granted else pickup_id(host, pickup, place, int(event["other"])),
        inventory_id=inventory_id or "None",
        location=event["vector"].tolist(),
        amount=amount,
        dropped=place < 0 and not granted,
        type=facts.class_name,
        amount_sec=second if is_weapon else None,
    )


def _translocator(host: Host, event: Record) -> Iterator[Message]:
    """Report the translocator, which a remote bot cannot use. It has no ammo, and no part in the simulated game."""
    inventory_id, kind = host.object_id("Translauncher"), "XWeapons.Transpickup"
    yield messages.InventoryAdded(id=inventory_id, type="XWeapons.Translauncher", pickup_type=kind)
    host.serials["pickup"] += 1
    yield messages.PickedUp(
        id=host.object_id(f"Transpickup{host.serials['pickup']}"),
        inventory_id=inventory_id,
        location=event["vector"].tolist(),
        amount=0,
        dropped=False,
        type=kind,
        amount_sec=0,
    )


def _call(host: Host, event: Record) -> Addressed:
    """Pass on a call of a bot that the server plays, as the team chat that it would have sent if it were remote."""
    caller = host.members[int(event["slot"])]
    text = call_text(vec(event["vector"]), int(event["amount"]))
    for member in host.members.values():
        if member is not caller and member.pawn["team"] == caller.pawn["team"]:
            yield member.slot, messages.PrivateChat(id=caller.id, name=caller.name, control_server=False, text=text)


def _own_news(host: Host, event: Record) -> Message:
    what, vector = int(event["what"]), event["vector"].tolist()
    match event["kind"]:
        case EventKind.SPAWN:
            return messages.Spawned()
        case EventKind.WEAPON_UP:
            ammo = {"primary_ammo": event["amount"], "secondary_ammo": event["second_amount"]}
            return messages.WeaponChanged(id=host.inventory_id(what), **ammo, type=WEAPONS[what].class_name)
        case EventKind.WEAPON_AWAY:
            return messages.WeaponPutAway(
                id=host.inventory_id(what),
                primary_ammo=event["amount"],
                inventory_type=WEAPONS[what].class_name,
                secondary_ammo=event["second_amount"] if what == ASSAULT_RIFLE else None,
            )
        case EventKind.WALL:
            here = host.game["pawns"]["location"][event["slot"]].tolist()
            return messages.WallHit(id=host.object_id("LevelInfo0"), normal=vector, location=here)
        case EventKind.BUMP:
            return messages.Bumped(id=host.id_of(int(event["other"])), location=vector)
        case EventKind.LEDGE:
            return messages.AtLedge(fell=event["amount"], location=vector)
        case EventKind.LANDING:
            return messages.Landed(hit_normal=UP)
        case EventKind.ZONE:
            return messages.ZoneChanged(id=host.object_id(host.level.zones[what].name))
    return _volume_changed(host, what)


def _volume_changed(host: Host, number: int) -> Message:
    volume = OUTSIDE if number == NO_VOLUME else host.level.volumes[number]
    kind = "LavaVolume" if volume.damage else "WaterVolume" if volume.water else "PhysicsVolume"
    return messages.VolumeChanged(
        id=host.object_id(volume.name or f"{kind}{number}"),
        zone_velocity=ZERO,
        zone_gravity=(0, 0, -host.level.gravity_in(volume)),
        ground_friction=host.game["friction"],
        fluid_friction=rules.WATER_FRICTION if volume.water else AIR_FRICTION,
        terminal_velocity=rules.TERMINAL_SPEED,
        water_volume=volume.water,
        pain_causing=volume.damage,
        destructive=False,
        damage_per_sec=volume.damage,
        damage_type="Engine.FellLava" if volume.damage else "None",
        no_inventory=False,
        move_projectiles=False,
        neutral_zone=False,
    )

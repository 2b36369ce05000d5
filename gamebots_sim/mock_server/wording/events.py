"""Who is told what about an event in the match's log."""

from collections.abc import Iterator

from gamebots_client.kernels.records import Record
from gamebots_client.kernels.vectors import UP, facing, vec
from gamebots_client.protocol import messages
from gamebots_client.protocol.messages import Message
from gamebots_client.world.catalogue import ASSAULT_RIFLE, PICKUPS, STARTING_WEAPONS, WEAPONS, Category
from gamebots_sim.arms.tables import Harm, damage_class
from gamebots_sim.game.state import Happening
from gamebots_sim.mock_server.wording.handshake import inventory_class
from gamebots_sim.mock_server.world import World
from gamebots_sim.reports.perceiving import is_hit_reported
from gamebots_sim.reports.sight import is_in_cone

Addressed = Iterator[tuple[int, Message]]  # by slot
BULLETS = (Harm.AssaultBullet, Harm.MinigunBullet, Harm.MinigunAlt, Harm.FlakChunk, Harm.ClassicSniper)
FLAMES = (Harm.Rocket, Harm.FlakShell, Harm.Redeemer, Harm.FellLava)


def tell(world: World, event: Record) -> Addressed:
    kind, slot = event["kind"], int(event["slot"])
    if kind == Happening.DAMAGE:
        yield from _damage(world, event)
    elif kind == Happening.DEATH:
        yield from _death(world, event)
    elif kind in (Happening.PICKUP, Happening.GRANT):
        yield from ((slot, message) for message in _pickup(world, event))
    else:
        yield slot, _own_news(world, event)


def _flags(harm: int, *, of_world: bool = True) -> dict[str, object]:
    return {
        "flaming": harm in FLAMES,
        "caused_by_world": harm in (Harm.Fell, Harm.FellLava) if of_world else None,
        "direct_damage": False,
        "bullet_hit": harm in BULLETS,
        "vehicle_hit": False,
    }


def _damage(world: World, event: Record) -> Addressed:
    slot, attacker, harm = int(event["slot"]), int(event["other"]), int(event["what"])
    blow = {"damage": event["amount"], "damage_type": damage_class(harm)}
    victim = world.game["pawns"][slot]
    noticed = attacker in world.members and is_in_cone(
        victim, facing(victim["yaw"], victim["pitch"]), vec(world.members[attacker].pawn["location"])
    )
    yield slot, messages.Damaged(**blow, **_flags(harm), instigator=world.id_of(attacker) if noticed else None)
    if is_hit_reported(world.game, event):
        yield attacker, messages.Hit(id=world.id_of(slot), **blow, weapon_name="", **_flags(harm, of_world=False))


def _death(world: World, event: Record) -> Addressed:
    slot, killer, harm = int(event["slot"]), int(event["other"]), int(event["what"])
    how = {"damage_type": damage_class(harm), "death_string": "%o was killed by %k.", **_flags(harm)}
    yield slot, messages.Died(killer=world.id_of(killer), **how)
    who = {"id": world.id_of(slot), "killed_pawn": world.object_id("GBxPawn"), "killer": world.id_of(killer)}
    for other in world.members.keys() - {slot}:
        yield other, messages.Killed(**who, **(how if other == killer else {}))


def _pickup(world: World, event: Record) -> Iterator[Message]:
    pickup, place = int(event["what"]), int(event["place"])
    facts = PICKUPS[pickup]
    is_weapon, granted = facts.category == Category.WEAPON, event["kind"] == Happening.GRANT
    inventory_id = None
    if event["first"]:
        inventory_id = world.object_id(inventory_class(pickup).partition(".")[2])
        yield messages.InventoryAdded(id=inventory_id, type=inventory_class(pickup), pickup_type=facts.class_name)
    world.serials["pickup"] += 1
    made_up = world.object_id(f"{facts.class_name.partition('.')[2]}{world.serials['pickup']}")
    amount, second = event["amount"], event["second_amount"]
    if granted and is_weapon and not (event["first"] and pickup in STARTING_WEAPONS):
        amount = second = 0
    elif not is_weapon and facts.weapon == ASSAULT_RIFLE:
        amount = second
    yield messages.PickedUp(
        id=world.level.items[place].id if place >= 0 else made_up,
        inventory_id=inventory_id or "None",
        location=event["vector"].tolist(),
        amount=amount,
        dropped=place < 0 and not granted,
        type=facts.class_name,
        amount_sec=second if is_weapon else None,
    )


def _own_news(world: World, event: Record) -> Message:
    what, vector = int(event["what"]), event["vector"].tolist()
    match event["kind"]:
        case Happening.SPAWN:
            return messages.Spawned()
        case Happening.WEAPON_UP:
            ammo = {"primary_ammo": event["amount"], "secondary_ammo": event["second_amount"]}
            return messages.WeaponChanged(id=world.inventory_id(what), **ammo, type=WEAPONS[what].class_name)
        case Happening.WEAPON_AWAY:
            return messages.WeaponPutAway(
                id=world.inventory_id(what),
                primary_ammo=event["amount"],
                inventory_type=WEAPONS[what].class_name,
                secondary_ammo=event["second_amount"] if what == ASSAULT_RIFLE else None,
            )
        case Happening.WALL:
            here = world.game["pawns"]["location"][event["slot"]].tolist()
            return messages.WallHit(id=world.object_id("LevelInfo0"), normal=vector, location=here)
        case Happening.BUMP:
            return messages.Bumped(id=world.id_of(int(event["other"])), location=vector)
        case Happening.LEDGE:
            return messages.AtLedge(fell=event["amount"], location=vector)
        case Happening.LANDING:
            return messages.Landed(hit_normal=UP)
    damage = world.level.volumes[what].damage if what >= 0 else 0
    name = world.object_id(f"LavaVolume{what}" if what >= 0 else "DefaultPhysicsVolume")
    return messages.VolumeChanged(
        id=name, pain_causing=damage, damage_per_sec=damage, damage_type="Engine.FellLava" if damage else "None"
    )

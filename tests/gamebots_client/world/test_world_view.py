"""The client against literal wire text."""

import math

import pytest

from gamebots_client.level.catalogue import ASSAULT_RIFLE, FLAK_CANNON, SHOCK_RIFLE
from gamebots_client.level.navgraph import NavGraph
from gamebots_client.play.order_writer import write_order
from gamebots_client.play.orders import Aim, Focus, Leap, Movement, Switch, Trigger, new_orders
from gamebots_client.play.percepts import Ray, new_percepts
from gamebots_client.play.tallies import new_tallies, pickups
from gamebots_client.protocol.messages import parse_message
from gamebots_client.world.level_info import LevelInfo
from gamebots_client.world.view import WorldView

HANDSHAKE = """
NFO {Gametype BotDeathMatch} {Level DM-X} {FragLimit 25}
ITC {InventoryType XWeapons.flakcannon} {PickupType XWeapons.FlakCannonPickup} {PriMaxAmount 40}
NAV {Id DM-X.A} {Location 0.00,0.00,44.00} {Visible false} {PlayerStart True} {TeamNumber 0}
INGP {Id DM-X.B} {Flags 1}
INGP {Id DM-X.C} {Flags 128}
NAV {Id DM-X.B} {Location 300.00,0.00,44.00} {Visible false}
INGP {Id DM-X.C} {Flags 1}
NAV {Id DM-X.C} {Location 300.00,400.00,44.00} {Visible false} {InvSpot True} {Item DM-X.Base1}
INGP {Id DM-X.A} {Flags 9}
INV {Id DM-X.Base1} {Location 300.00,400.00,20.00} {Amount 15} {Dropped False} {Type XWeapons.FlakCannonPickup}
"""
SPAWN = """
SPW
AIN {Id DM-X.AssaultRifle} {Type XWeapons.AssaultRifle} {PickupType XWeapons.AssaultRiflePickup}
IPK {Id DM-X.P7} {InventoryId DM-X.AssaultRifle} {Dropped False} {Type XWeapons.AssaultRiflePickup} {Amount 100} {AmountSec 4}
AIN {Id DM-X.ShieldGun} {Type XWeapons.ShieldGun} {PickupType XWeapons.ShieldGunPickup}
IPK {Id DM-X.P8} {InventoryId DM-X.ShieldGun} {Dropped False} {Type XWeapons.ShieldGunPickup} {Amount 100} {AmountSec 100}
CWP {Id DM-X.AssaultRifle} {PrimaryAmmo 100} {SecondaryAmmo 4} {Type XWeapons.AssaultRifle}
"""


def parsed(text):
    return [parse_message(line.strip()) for line in text.strip().splitlines()]


def batch(*lines, ammo=100, time=12.41):
    me = f"SLF {{Location 0,0,44}} {{Rotation 65278,49152,0}} {{Health 100}} {{Weapon DM-X.AssaultRifle}} {{PrimaryAmmo {ammo}}} {{SecondaryAmmo 4}}"
    return "\n".join([f"BEG {{Time {time}}}", me, *lines, f"END {{Time {time}}}"])


class Bot:
    def __init__(self, **options):
        self.info = LevelInfo(parsed(HANDSHAKE))
        self.tallies = new_tallies(1)
        self.percept, self.tally = new_percepts(1)[0], self.tallies[0]
        self.view = WorldView(self.info.graph, self.percept, self.tally, **options)
        self.hear("INITED {BotId DM-X.Me}" + SPAWN)

    def hear(self, text):
        for message in parsed(text):
            self.view.take(message)


def test_a_handshake_gives_the_shortest_paths_over_usable_links():
    info = Bot().info
    assert info.graph.path(0, 2) == [0, 1, 2]
    assert info.graph.arrays.trips["distance"][0, 2] == 700
    assert info.graph.arrays.trips["jump"][2, 0]
    assert [(item.pickup, item.point) for item in info.graph.items] == [(FLAK_CANNON, 2)]
    assert info.ammo_limits[FLAK_CANNON, 0] == 40


def test_looking_down_and_left_are_negative_angles():
    bot = Bot()
    bot.hear(batch())
    assert (bot.percept.yaw, bot.percept.pitch) == pytest.approx((-math.pi / 2, -258 / 65536 * math.tau))


def test_half_a_batch_changes_nothing():
    bot = Bot()
    bot.hear(batch("PLR {Id DM-X.Foe} {Location 600,0,44} {Weapon XWeapons.ShockRifle} {Firing 2}"))
    bot.hear("BEG {Time 13}\nSLF {Location 5,5,5}")
    assert (bot.percept.time, bot.percept.player_count, bot.percept.location[0]) == (12.41, 1, 0)
    assert (bot.percept.players[0].weapon, bot.percept.players[0].firing) == (SHOCK_RIFLE, 2)
    bot.hear("END {Time 13}")
    assert (bot.percept.time, bot.percept.player_count) == (13, 0)


def test_a_missed_ray_reads_as_its_length_whatever_its_junk():
    bot = Bot(rays=[Ray(0, 0, 1000)] * 4)
    bot.hear(
        batch(
            "ATR {Id r1} {From 0,0,44} {Result True} {HitLocation 300,400,44} {HitId DM-X.Wall}",
            "ATR {Id r0} {From 0,0,44} {Result False} {HitLocation 0,0,0} {HitId None}",
            "ATR {Id r2} {From 0,0,44} {Result True} {HitLocation 0,0,44} {HitId DM-X.Me}",
            "ATR {Id StraightAhead} {From 0,0,44} {Result True} {HitLocation 1,0,44}",
        )
    )
    assert list(bot.percept.rays[:4]) == [1000, 500, 1000, 1000]


def test_starting_weapons_and_a_loadout_are_not_pickups():
    bot = Bot(loadout=[SHOCK_RIFLE])
    bot.hear("IPK {Id DM-X.P9} {Amount 0} {Type XWeapons.ShockRiflePickup} {AmountSec 0}")
    assert pickups(bot.tallies) == [0]
    assert list(bot.percept.ammo[[ASSAULT_RIFLE, SHOCK_RIFLE], 0]) == [100, 20]
    bot.hear("IPK {Id DM-X.P10} {Amount 7} {Dropped True} {Type XWeapons.ShockRiflePickup}")
    assert (bot.tally.weapon_pickups, bot.percept.ammo[SHOCK_RIFLE, 0]) == (1, 27)


def test_a_dead_players_weapon_is_a_pickup_even_if_it_comes_before_the_loadouts():
    bot = Bot(loadout=[SHOCK_RIFLE])
    bot.hear("IPK {Id DM-X.P10} {Amount 7} {Dropped True} {Type XWeapons.ShockRiflePickup}")
    assert pickups(bot.tallies) == [1]
    bot.hear("IPK {Id DM-X.P9} {Amount 0} {Dropped True} {Type XWeapons.ShockRiflePickup} {AmountSec 0}")
    assert pickups(bot.tallies) == [1]


def test_the_ledger_credits_early_ammo_caps_it_and_clears_at_spawn():
    bot = Bot()
    bot.hear("IPK {Id DM-X.A1} {Amount 10} {Type XWeapons.FlakAmmoPickup}\n" * 3)
    assert not bot.percept.owned[FLAK_CANNON]
    bot.hear("IPK {Id DM-X.Base1} {Amount 15} {Type XWeapons.FlakCannonPickup}")
    bot.hear("IPK {Id DM-X.A2} {Amount 4} {Type XWeapons.AssaultAmmoPickup}")
    assert (bot.percept.ammo[FLAK_CANNON, 0], list(bot.percept.ammo[ASSAULT_RIFLE])) == (35, [150, 8])
    bot.hear(SPAWN)
    assert (bot.percept.ammo[FLAK_CANNON, 0], bot.percept.owned[FLAK_CANNON]) == (0, False)


def test_shots_are_inferred_from_ammo_spent():
    bot = Bot()
    bot.hear(batch(ammo=98))
    bot.hear("WUP {Id DM-X.AssaultRifle} {PrimaryAmmo 97} {InventoryType XWeapons.AssaultRifle} {SecondaryAmmo 3}")
    assert bot.tally.shots == 4


def test_only_the_bots_own_kills_and_blows_on_others_count():
    bot = Bot()
    bot.hear("""
        KIL {Id DM-X.Foe} {Killer DM-X.Other}
        KIL {Id DM-X.Foe} {Killer DM-X.Me}
        HIT {Id DM-X.Foe} {Damage 7} {WeaponName }
        HIT {Id DM-X.Me} {Damage 60}
        DAM {Damage 60}
        DIE {Killer DM-X.Me}
        DIE {Killer DM-X.Foe}
    """)
    counts = [bot.tally[name] for name in ("frags", "damage_dealt", "damage_taken", "deaths", "suicides", "score")]
    assert counts == [1, 7, 60, 2, 1, 0]


def test_the_deaths_of_a_restart_are_not_combat():
    bot = Bot()
    bot.hear("GAMERESTART {Started True}\nDIE {Killer None}" + SPAWN + "GAMERESTART {Finished True}")
    assert (bot.tally.deaths, bot.tally.score) == (0, 0)


def test_an_item_seen_missing_is_expected_back_after_its_respawn_time():
    bot = Bot()
    bot.hear(batch("NAV {Id DM-X.C} {Visible True} {ItemSpawned False}", time=10))
    bot.hear(batch("NAV {Id DM-X.C} {Visible True} {ItemSpawned False}", time=11))
    assert bot.percept.item_back_at[0] == 40
    bot.hear(batch("NAV {Id DM-X.C} {Visible True} {ItemSpawned True}", time=12))
    assert bot.percept.item_back_at[0] == 0


def written(**fields):
    order = new_orders(1)[0]
    for name, value in fields.items():
        order[name] = value
    return [str(line) for line in write_order(order, {0: "DM-X.Foe"}.get, {FLAK_CANNON: "DM-X.FlakCannon"})]


def test_direct_control_moves_and_then_shoots_at_the_same_point():
    far = {"focus": Focus.POINT, "focus_point": (3000, 0, 82), "aim": Aim.POINT, "aim_point": (3000, 0, 82)}
    assert written(movement=Movement.TO, first=(0, 300, 44), second=(0, 300, 44), trigger=Trigger.PRIMARY, **far) == [
        "MOVE {FirstLocation 0.00,300.00,44.00} {FocusLocation 3000.00,0.00,82.00}",
        "SHOOT {Location 3000.00,0.00,82.00} {Alt False}",
    ]
    assert written(movement=Movement.STOP, trigger=Trigger.RELEASE, **far) == [
        "STOP",
        "TURNTO {Location 3000.00,0.00,82.00}",
        "STOPSHOOT",
    ]


def test_the_other_parts_of_an_order_are_written_only_when_set():
    assert written() == []
    assert written(change_weapon=True, weapon=FLAK_CANNON, crouch=Switch.OFF, jump=Leap.DOUBLE) == [
        "CHANGEWEAPON {Id DM-X.FlakCannon}",
        "SETCROUCH {Crouch False}",
        "JUMP {DoubleJump True}",
    ]
    assert "{Target DM-X.Foe}" in written(trigger=Trigger.SECONDARY, aim=Aim.PLAYER)[0]


@pytest.mark.parametrize("extra", ["{To 1000,0,44} {FastTrace False} {FloorCorrection False}", "{Novel 1}"])
def test_a_ray_reads_the_same_in_its_usual_form_and_in_any_other(extra):
    percept = new_percepts(1)[0]
    view = WorldView(NavGraph.empty(), percept, new_tallies(1)[0], [Ray(0, 0, 1000)] * 2)
    rays = [
        f"ATR {{Id r{number}}} {{From 0,0,44}} {extra} {{Result {hit}}} {{HitNormal -1,0,0}} {{HitLocation 300,400,44}} "
        "{TraceActors False} {HitId DM-X.LevelInfo}"
        for number, hit in enumerate((True, False))
    ]
    for line in ("BEG {Time 1}", "SLF {Health 100}", *rays, "END {Time 1}"):
        view.take(parse_message(line))
    assert percept.rays[:2].tolist() == [500, 1000]

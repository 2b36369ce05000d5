"""Reading a real observer port, from literal text."""

import pytest

from gamebots_client.level.catalogue import FLAK_CANNON, LIGHTNING_GUN, SNIPER_RIFLE, weapon_named
from gamebots_client.protocol.messages import parse_message
from gamebots_client.world.level_info import LevelInfo
from gamebots_client.world.observed_view import ObservedView

LEVEL = [
    "NAV {Id DM-X.InventorySpot0} {Location 1000.00,700.00,47.00} {Visible false} {InvSpot True}",
    "INV {Id DM-X.xWeaponBase1} {Location 1000.00,700.00,16.00} {Type XWeapons.FlakCannonPickup} {NavPointId DM-X.InventorySpot0}",
]
SELF = "SLF {Id SELF_DM-X.Observer0} {BotId DM-X.ObservedPlayer5} {Rotation 0,0,0} {Location 1000.00,0.00,44.00} {Health 100} {Weapon DM-X.SniperRifle} {PrimaryAmmo 9}"
HELD = "MYINV {Id DM-X.SniperRifle} {Type XWeapons.SniperRifle} {CurrentAmmo 9} {CurrentAltAmmo 0}"
# The rotation is of the shooter's place from the world's origin, as a human's observer gets it.
GUNFIRE = "HRN {Source DM-X.GBxBot1} {Type GameBots2004.GBxPawn} {Rotation 0,0,0}"


@pytest.fixture
def view():
    return ObservedView(LevelInfo(map(parse_message, LEVEL)))


def batch(view, time, *lines, before=()):
    for line in (*before, f"BEG {{Time {time}}}", "NFO {Gametype BotDeathMatch}", *lines):
        assert view.take(parse_message(line)) is None
    return view.take(parse_message(f"END {{Time {time}}}"))


def place_players(view, **places):
    for name, place in places.items():
        view.take_control(parse_message(f"PLR {{Id DM-X.{name}}} {{Location {place}}} {{Weapon XWeapons.Minigun}}"))
    view.take_control(parse_message("END {Time 1.00}"))


def noises(found):
    heard = found.percepts[0].noises
    return [(int(one.kind), one.location.round().tolist()) for one in heard.nearest[: heard.count]]


def test_weapons_are_known_by_their_inventory_ids(view):
    percept = batch(
        view, 1, SELF, HELD, "PLR {Id DM-X.GBxBot1} {Location 1500.00,0.00,44.00} {Weapon DM-X.FlakCannon}"
    ).percepts[0]
    assert (percept.weapon, percept.players[0].weapon) == (LIGHTNING_GUN, FLAK_CANNON)
    assert [*map(weapon_named, ("DM-1on1-X.ClassicSniperRifle12", "None", "DM-X.Translauncher"))] == [
        SNIPER_RIFLE,
        -1,
        -1,
    ]


def test_a_sound_is_put_where_its_source_is_and_heard_once_a_second(view):
    place_players(view, GBxBot1="400.00,0.00,44.00")
    pickup = "HRP {Source DM-X.xWeaponBase1} {Type XWeapons.FlakCannonPickup} {Rotation 0,16384,0}"
    assert noises(batch(view, 1, SELF, before=[GUNFIRE, pickup])) == [
        (-1, [400, 0, 44]),
        (FLAK_CANNON, [1000, 700, 16]),
    ]
    assert [len(noises(batch(view, time, SELF, before=[GUNFIRE]))) for time in (1.25, 1.75, 2)] == [0, 0, 1]


def test_a_sound_of_unknown_source_keeps_its_direction_unless_that_is_from_the_origin(view):
    dropped = "HRP {Source DM-X.FlakCannonPickupid7} {Type XWeapons.FlakCannonPickup} {Rotation 0,16384,0}"
    assert noises(batch(view, 1, SELF, before=[GUNFIRE, dropped])) == [(FLAK_CANNON, [1000, 1000, 44])]


def test_the_players_own_sounds_are_no_noises(view):
    own = [
        "IPK {Id DM-X.xWeaponBase1} {Type XWeapons.FlakCannonPickup}",
        "HRP {Source DM-X.xWeaponBase1} {Rotation 0,0,0}",
    ]
    place_players(view, ObservedPlayer5="900.00,0.00,44.00")
    assert noises(batch(view, 0.25, SELF, before=[*own, "HRN {Source DM-X.ObservedPlayer5} {Rotation 0,0,0}"])) == []


def test_players_outside_the_cone_that_a_bot_would_see_are_offered_for_tracing(view):
    place_players(view, Shown="1500,0,44", Aside="1000,500,44", Behind="500,0,44", ObservedPlayer5="1000,0,44")
    found = batch(view, 1, SELF, "PLR {Id DM-X.Shown} {Location 1500.00,0.00,44.00}")
    assert [player.id for _, player in found.aside] == ["DM-X.Aside"]


def test_a_batch_with_no_body_gives_no_row_and_ends_the_life(view):
    first = batch(view, 1, SELF, HELD).percepts[0]
    assert batch(view, 1.25) is None
    assert batch(view, 1.5, "SLF {BotId DM-X.ObservedPlayer5} {Location 0.00,0.00,900.00} {Name Ann}") is None
    assert batch(view, 1.75, SELF, HELD).percepts[0].life == first.life + 1

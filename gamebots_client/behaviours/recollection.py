"""What a hand-written bot remembers and perceives, as plain Python values: opponents, sounds and projectiles."""

from typing import Any, Literal, NamedTuple, TypeAlias, get_args

from gamebots_client.kernels.records import Record
from gamebots_client.kernels.vectors import Vec
from gamebots_client.level.catalogue import PICKUP_NAMES, WEAPON_NAMES
from gamebots_client.play.percepts import has_died
from gamebots_client.play.typed_records import PickupName, WeaponName

# In the order of the catalogue's PROJECTILE_CLASSES.
ShotName: TypeAlias = Literal[
    "grenade", "bio_glob", "shock_ball", "link_bolt", "flak_chunk", "flak_shell", "rocket", "redeemer"
]
"""The name of a kind of projectile."""
SHOT_NAMES = get_args(ShotName)


class LastSeen(NamedTuple):
    """An opponent as it was when the bot last saw it. `ScriptedBot.last_seen` returns these.

    The values are copies, so they can be kept from tick to tick.

    Attributes:
        id: The player's number, the same as `SeenPlayer.id`.
        time: When the bot last saw the player, on the same clock as `Percept.time`, in game seconds.
        location: Where the player was, as x, y and z in UU.
        velocity: The player's velocity then, in UU per game second.
        weapon: The name of the weapon that the player held. It is empty for a weapon that is not in the catalogue, such
            as the game's teleporting device, the Translocator.
    """

    id: int
    time: float
    location: Vec
    velocity: Vec
    weapon: WeaponName | Literal[""]


class Sound(NamedTuple):
    """A noise that the bot has just heard. `ScriptedBot.sounds` returns these.

    Attributes:
        location: Where the noise came from, as x, y and z in UU.
        distance: How far from the bot that is, in UU.
        pickup: The name of the item, if the noise was somebody taking one. It is empty for any other noise.
    """

    location: Vec
    distance: float
    pickup: PickupName | Literal[""]


class Shot(NamedTuple):
    """A projectile in view. `ScriptedBot.shots` and `ScriptedBot.incoming` return these.

    Attributes:
        kind: `"grenade"`, `"bio_glob"`, `"shock_ball"`, `"link_bolt"`, `"flak_chunk"`, `"flak_shell"`, `"rocket"` or
            `"redeemer"`. It is empty for a projectile that is not in the catalogue.
        location: Where the projectile is, as x, y and z in UU.
        velocity: Its velocity, in UU per game second.
        distance: How far it is from the bot, in UU.
    """

    kind: ShotName | Literal[""]
    location: Vec
    velocity: Vec
    distance: float


def _name(names: tuple[str, ...], number: int) -> Any:
    return names[number] if 0 <= number < len(names) else ""


def _vec(field: Record) -> Vec:
    return tuple(field.tolist())


def remember(seen: dict[int, LastSeen], percept: Record) -> None:
    """Update `seen`, which is keyed by player id, with the opponents in view.

    A player that has died is forgotten, since it will spawn somewhere else.
    """
    if seen and percept["news"]["deaths"]:
        for dead in [player for player in seen if has_died(percept, player)]:
            del seen[dead]
    time = float(percept["time"])
    for index in range(percept["player_count"]):
        player = percept["players"][index]
        number, weapon = int(player["id"]), _name(WEAPON_NAMES, player["weapon"])
        seen[number] = LastSeen(number, time, _vec(player["location"]), _vec(player["velocity"]), weapon)


def sounds_of(percept: Record) -> list[Sound]:
    """Return the noises in a percept, the nearest first."""
    heard = percept.noises.nearest[: percept.noises.count]
    sounds = [Sound(_vec(one.location), float(one.distance), _name(PICKUP_NAMES, one.kind)) for one in heard]
    return sorted(sounds, key=lambda sound: sound.distance)


def shot_of(percept: Record, index: int) -> Shot:
    """Return the projectile at this index of the percept's `projectiles`."""
    shot = percept.projectiles.nearest[index]
    return Shot(_name(SHOT_NAMES, shot.kind), _vec(shot.location), _vec(shot.velocity), float(shot.distance))

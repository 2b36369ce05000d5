"""What a hand-written bot remembers, hears and sees flying, as plain Python values."""

from typing import Any, Literal, NamedTuple, TypeAlias, get_args

from gamebots_client.kernels.records import Record
from gamebots_client.kernels.vectors import Vec
from gamebots_client.level.catalogue import PICKUP_NAMES, WEAPON_NAMES
from gamebots_client.play.percepts import has_died
from gamebots_client.play.typed_records import PickupName, WeaponName

# These are in the order of the catalogue's PROJECTILE_CLASSES.
ShotName: TypeAlias = Literal[
    "grenade", "bio_glob", "shock_ball", "link_bolt", "flak_chunk", "flak_shell", "rocket", "redeemer"
]
SHOT_NAMES = get_args(ShotName)


class LastSeen(NamedTuple):
    id: int
    time: float
    location: Vec
    velocity: Vec
    weapon: WeaponName | Literal[""]  # It is empty for a weapon that we do not know, such as the Translocator.


class Sound(NamedTuple):
    location: Vec
    distance: float
    pickup: PickupName | Literal[""]  # Somebody took this. It is empty for any other noise.


class Shot(NamedTuple):
    kind: ShotName | Literal[""]  # It is empty for a projectile that we do not know.
    location: Vec
    velocity: Vec
    distance: float


def _name(names: tuple[str, ...], number: int) -> Any:
    return names[number] if 0 <= number < len(names) else ""


def _vec(field: Record) -> Vec:
    return tuple(field.tolist())


def remember(seen: dict[int, LastSeen], percept: Record) -> None:
    """A player that has died is forgotten, since it will spawn somewhere else."""
    if seen and percept["news"]["deaths"]:
        for dead in [player for player in seen if has_died(percept, player)]:
            del seen[dead]
    time = float(percept["time"])
    for index in range(percept["player_count"]):
        player = percept["players"][index]
        number, weapon = int(player["id"]), _name(WEAPON_NAMES, player["weapon"])
        seen[number] = LastSeen(number, time, _vec(player["location"]), _vec(player["velocity"]), weapon)


def sounds_of(percept: Record) -> list[Sound]:
    heard = percept.noises.nearest[: percept.noises.count]
    sounds = [Sound(_vec(one.location), float(one.distance), _name(PICKUP_NAMES, one.kind)) for one in heard]
    return sorted(sounds, key=lambda sound: sound.distance)


def shot_of(percept: Record, index: int) -> Shot:
    shot = percept.projectiles.nearest[index]
    return Shot(_name(SHOT_NAMES, shot.kind), _vec(shot.location), _vec(shot.velocity), float(shot.distance))

"""Counts what the game's own score leaves out: each player's shots, hits and kills by weapon, and what it gathered."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from gamebots_client.kernels.records import Array
from gamebots_client.level import catalogue
from gamebots_client.play.modes import NO_TEAM
from gamebots_sim.host.host import Host, HostedPlayer
from gamebots_sim.state.effects import EffectKind
from gamebots_sim.state.game import EventKind
from gamebots_sim.weapons.tables import DamageType

DAMAGE_TYPES = {
    catalogue.SHIELD_GUN: (DamageType.ShieldImpact,),
    catalogue.ASSAULT_RIFLE: (DamageType.AssaultBullet, DamageType.AssaultGrenade),
    catalogue.BIO_RIFLE: (DamageType.BioGlob,),
    catalogue.SHOCK_RIFLE: (DamageType.ShockBeam, DamageType.ShockBall, DamageType.ShockCombo),
    catalogue.LINK_GUN: (DamageType.LinkPlasma, DamageType.LinkShaft, DamageType.Verdict),
    catalogue.MINIGUN: (DamageType.MinigunBullet, DamageType.MinigunAlt),
    catalogue.FLAK_CANNON: (DamageType.FlakChunk, DamageType.FlakShell),
    catalogue.ROCKET_LAUNCHER: (DamageType.Rocket,),
    catalogue.LIGHTNING_GUN: (DamageType.SniperShot, DamageType.SniperHeadShot),
    catalogue.SNIPER_RIFLE: (DamageType.ClassicSniper, DamageType.ClassicHeadshot),
    catalogue.REDEEMER: (DamageType.Redeemer,),
}
WEAPON_OF_DAMAGE = {int(kind): weapon for weapon, kinds in DAMAGE_TYPES.items() for kind in kinds}


@dataclass
class WeaponUse:
    """What one player did with one weapon.

    A shot counts as a hit if the weapon hurt an enemy before it fired again. So nine chunks of flak are one hit, and so
    is a rocket that hurts two players.
    """

    shots: int = 0
    hits: int = 0
    kills: int = 0
    damage: int = 0
    has_shot_out: bool = False  # Whether the latest shot has yet to be counted as a hit.


@dataclass
class PlayerCard:
    """One player's use of each weapon, by the weapon's number."""

    weapons: defaultdict[int, WeaponUse] = field(default_factory=lambda: defaultdict(WeaponUse))

    def as_data(self) -> list[dict[str, int]]:
        """Return a row for each weapon that was fired, with the most damaging first."""
        rows = [
            {"weapon": weapon, "shots": use.shots, "hits": use.hits, "kills": use.kills, "damage": use.damage}
            for weapon, use in self.weapons.items()
            if use.shots
        ]
        return sorted(rows, key=lambda row: (-row["damage"], -row["shots"]))


class Scorecard:
    """The cards of everybody in one match, which it fills in from the match's effects and events.

    Attributes:
        gathered: The energy that was gathered from each slot, in Defend and Gather.
    """

    def __init__(self, host: Host) -> None:
        self.gathered = Counter[int]()
        self._host = host
        self._cards = defaultdict[HostedPlayer, PlayerCard](PlayerCard)
        self._people: dict[str, PlayerCard] = {}
        host.listeners.append(self._note_events)

    def add_person(self, member: HostedPlayer, key: str) -> None:
        """Give a person who has joined their card. Somebody who comes back has the same `key`, and keeps theirs."""
        self._cards[member] = self._people.setdefault(key, self._cards[member])

    def card_of(self, member: HostedPlayer) -> PlayerCard:
        """Return a player's card."""
        return self._cards[member]

    def _note_events(self, events: Array) -> None:
        for slot, amount in events[events["kind"] == EventKind.GATHERED][["slot", "amount"]].tolist():
            self.gathered[slot] += amount

    def note_effects(self, effects: Array) -> None:
        """Count these effects, which must be those that have happened since the last call."""
        members = self._host.members
        for kind, slot, other, what, amount in effects[["kind", "slot", "other", "what", "amount"]].tolist():
            if slot not in members:
                continue
            weapons = self._cards[members[slot]].weapons
            if kind == EffectKind.SHOT:
                weapons[what].shots += 1
                weapons[what].has_shot_out = True
            elif kind == EffectKind.HIT and what in WEAPON_OF_DAMAGE and self._are_enemies(slot, other):
                use = weapons[WEAPON_OF_DAMAGE[what]]
                use.hits += use.has_shot_out
                use.damage += amount
                use.has_shot_out = False
            elif kind == EffectKind.KILL and what in WEAPON_OF_DAMAGE and self._are_enemies(slot, other):
                weapons[WEAPON_OF_DAMAGE[what]].kills += 1

    def _are_enemies(self, slot: int, other: int) -> bool:
        teams = self._host.game["pawns"]["team"]
        return slot != other and (teams[slot] == NO_TEAM or teams[slot] != teams[other])

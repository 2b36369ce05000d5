"""Decides who plays whom in one generation, on which level and under which conditions."""

import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import cycle
from typing import NamedTuple

from evolution.optimiser import Genome
from gamebots_client.kernels.rng import derive_seed
from gamebots_client.level.catalogue import FULL_HEALTH
from gamebots_client.play.match import Conditions, Match, Seat
from gamebots_client.play.modes import BLUE, NO_TEAM, RED
from gamebots_client.play.percepts import MAX_PLAYERS
from neatbots.players.layout import Layout
from neatbots.players.match_settings import MatchSettings
from neatbots.runs.config.schema import ARCHIVE, Config
from neatbots.runs.config.sections import SessionSettings
from neatbots.training.opponents import OpponentPool


def equipped(own: Seat, session: SessionSettings) -> Seat:
    """Return a bot's seat with the session's speed, loadout and health applied on top of its own."""
    health = own.health if session.health == FULL_HEALTH else session.health
    return replace(own, speed=own.speed * session.speed, loadout=(*own.loadout, *session.loadout), health=health)


def genome_seat(layout: Layout, session: SessionSettings) -> Seat:
    """Return the seat of a genome with these parts. It has no player yet."""
    return equipped(Seat({}, **layout.outfit()), session)


def conditions_of(config: Config, choose: Callable[[float, float], float]) -> Conditions:
    """Return a match's conditions. `choose` is given the two ends of each range of the variation, and picks a value."""
    chosen = {name: choose(*ends) for name, ends in config.variation}
    return Conditions(**chosen, weapon_stay=config.session.weapon_stay, friendly_fire=config.session.friendly_fire)


class Partner(NamedTuple):
    """Another role of the run, which a population plays with or against."""

    role: str
    copies: int
    layout: Layout
    genomes: Sequence[Genome]  # A teammate has one, and a rival has a few that take turns.


class Pairing(NamedTuple):
    """One match of a generation, before its genomes are known."""

    places: list[int]  # The indices in the population of the genomes in its first seats.
    round_number: int
    number: int  # Together with the round, it decides the match's seed.


@dataclass(frozen=True)
class Schedule:
    """Makes the matches of one population in one generation."""

    config: Config  # The generation's stage has been applied to it.
    generation: int
    maps: Mapping[str | None, str]  # From the configuration's names to the arena's.
    opponents: OpponentPool
    room: int = MAX_PLAYERS  # A server has room for this many of our bots.
    # Generated levels, which alternate with the default one if the configuration names none.
    generated: Sequence[str] = ()
    partners: Sequence[Partner] = ()
    # For each round, the conditions and the other players' seats, which all its matches share.
    _shared: dict[int, tuple[Conditions, list[Seat]]] = field(default_factory=dict, init=False, compare=False)

    @property
    def room_for_genomes(self) -> int:
        """The number of genomes that fit in a match beside the opponents. Native bots take up no room."""
        return self.room - sum(not self.opponents.is_native(name) for name in self.config.session.opponents)

    @cached_property
    def _seat(self) -> Seat:
        return genome_seat(self.config.layout(), self.config.session)

    @cached_property
    def _own_roles(self) -> list[str]:
        """The role of each seat that one genome takes in its team."""
        config = self.config
        if config.roles:
            return [config.role] * config.roles[config.role].copies
        if config.game.roles:
            return [role for role, copies in config.game.roles.items() for _ in range(copies)]
        return [""] * config.session.team_size

    def rounds(self, genomes: Sequence[Genome]) -> list[tuple[list[int], Match]]:
        """Return each of the generation's matches, with the indices of the genomes in its first seats."""
        return [
            (one.places, self.match([genomes[place] for place in one.places], one.round_number, one.number))
            for pairings in self.pairings(len(genomes))
            for one in pairings
        ]

    def pairings(self, count: int) -> list[list[Pairing]]:
        """Return who plays in each match of each round, for a population of this size. The duels come last."""
        session = self.config.session
        return [
            [Pairing(places, round_number, number) for number, places in self._groups(count, round_number)]
            for round_number in range(session.matches + session.duels)
        ]

    def _is_duel(self, round_number: int) -> bool:
        session = self.config.session
        return session.matches <= round_number < session.matches + session.duels

    def _groups(self, count: int, round_number: int) -> list[tuple[int, list[int]]]:
        """Split the genomes' indices among a round's matches. Each group has a number, which decides its seed."""
        config = self.config
        if config.game.has_teams:  # A team is copies of one genome, and every team gets the same seed.
            return [(0, [place] * len(self._own_roles)) for place in range(count)]
        if self._is_duel(round_number):
            return [(place, [place]) for place in range(count)]
        size = min(config.session.genomes, config.population.size, self.room_for_genomes)
        order = list(range(count))
        random.Random(derive_seed(config.seed, "seats", self.generation, round_number)).shuffle(order)
        order += order[: -count % size]  # Some play twice, so that no match is short of players.
        return [(first, order[first : first + size]) for first in range(0, len(order), size)]

    def _rng(self, seed: int, round_number: int) -> random.Random:
        """Return the generator of a round's conditions. All its matches share them, so that no genome is favoured."""
        return random.Random(derive_seed(seed, "conditions", self.generation, round_number))

    def _game_seed(self, seed: int, round_number: int, number: int) -> int:
        return derive_seed(seed, "training", self.generation, round_number, number)

    def seed_and_conditions(self, seed: int, round_number: int) -> tuple[int, Conditions]:
        """Return the seed and the conditions that a round's first match would have in a run with this seed."""
        return self._game_seed(seed, round_number, 0), conditions_of(self.config, self._rng(seed, round_number).uniform)

    def match(self, genomes: Sequence[Genome], round_number: int = 0, number: int = 0) -> Match:
        """Make a match whose first seats are these genomes'."""
        config = self.config
        game = config.game
        layout = config.layout()
        seats = [replace(self._seat, player=layout.describe(one), name=f"genome{one['id']}") for one in genomes]
        if game.has_teams:
            seats = [replace(seat, team=RED, role=role) for seat, role in zip(seats, cycle(self._own_roles))]
        # While the archive is empty, that opponent is one of the match's own genomes.
        if round_number not in self._shared or (ARCHIVE in config.session.other_players() and not self.opponents.past):
            rng = self._rng(config.seed, round_number)
            self._shared[round_number] = conditions_of(config, rng.uniform), self._others(genomes, round_number, rng)
        conditions, others = self._shared[round_number]
        settings = MatchSettings(seconds=config.session.seconds, mode=config.mode)
        seed = self._game_seed(config.seed, round_number, number)
        seated = settings.in_turn(seats + others, self.generation - 1 + round_number)
        return settings.match(seated, self._map(round_number), seed, conditions, cut_short=game.ends_early)

    def _others(self, genomes: Sequence[Genome], round_number: int, rng: random.Random) -> list[Seat]:
        """Return the seats of a round's other players."""
        session = self.config.session
        game = self.config.game

        def seat_of(name: str, team: int) -> Seat:
            return self.opponents.choose(name, self.config.layout(), genomes, rng).seat(team=team)

        def opponent(name: str) -> Seat:
            seat = seat_of(name, BLUE if game.has_teams else NO_TEAM)
            return replace(seat, loadout=(*seat.loadout, *session.opponent_loadout))

        if self._is_duel(round_number):
            turn = (self.generation - 1) * session.duels + round_number - session.matches
            return [opponent(session.duel_opponents[turn % len(session.duel_opponents)])]
        seats = self._partner_seats(round_number) + [seat_of(name, RED) for name in session.allies]
        if game.has_own_enemies:
            return [*seats, *game.own_enemies(self._map(round_number))]
        return [*seats, *map(opponent, session.opponents)]

    def _map(self, round_number: int) -> str:
        if self._is_duel(round_number):
            return self.maps[self.config.duel_map]
        names = self.config.round_maps()
        turn = (self.generation - 1) * self.config.session.matches + round_number
        if self.generated and names[0] is None:  # Two rounds in three are on generated levels.
            if turn % 3:
                return self.generated[(turn - turn // 3 - 1) % len(self.generated)]
            turn //= 3
        return self.maps[names[turn % len(names)]]

    def _partner_seats(self, round_number: int) -> list[Seat]:
        """Return the other roles' seats: all of them as teammates, or one role in each round as rivals."""
        has_teams = self.config.game.has_teams
        partners = self.partners
        rank = 0
        if partners and not has_teams:
            rank, turn = divmod(round_number, len(partners))
            partners = [partners[turn]]
        seats = []
        for role, copies, layout, genomes in partners:
            player = layout.describe(genomes[rank % len(genomes)])
            seat = replace(genome_seat(layout, self.config.session), player=player, name=role, role=role)
            seats += [replace(seat, team=RED if has_teams else NO_TEAM)] * copies
        return seats

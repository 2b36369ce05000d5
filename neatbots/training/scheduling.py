"""Who plays whom, where and under which conditions, in one generation."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import cycle
from typing import NamedTuple

from evolution.optimiser import Genome
from gamebots_client.kernels.rng import derive_seed
from gamebots_client.level.catalogue import FULL_HEALTH
from gamebots_client.play.match import Conditions, Match, Seat
from gamebots_client.play.modes import BLUE, DEATHMATCH, GATHER, MODES, NO_TEAM, RED
from gamebots_client.play.percepts import MAX_PLAYERS
from gamebots_sim.maps.loading import load_level
from gamebots_sim.modes.gather import enemy_seats
from neatbots.players.layout import Layout
from neatbots.runs.config.schema import Config, SessionSettings
from neatbots.training.opponents import OpponentPool


def genome_seat(layout: Layout, session: SessionSettings) -> Seat:
    """What the bot takes to every match, and what the session adds."""
    own = Seat({}, **layout.outfit())
    health = own.health if session.health == FULL_HEALTH else session.health
    return replace(own, speed=own.speed * session.speed, loadout=(*own.loadout, *session.loadout), health=health)


def draw_conditions(config: Config, rng: random.Random) -> Conditions:
    drawn = {name: rng.uniform(*ends) for name, ends in config.variation}
    return Conditions(**drawn, weapon_stay=config.session.weapon_stay, friendly_fire=config.session.friendly_fire)


class Partner(NamedTuple):
    """Another role of the run."""

    role: str
    copies: int
    layout: Layout
    genomes: Sequence[Genome]  # A teammate has one, and a rival has a few that take turns.


@dataclass(frozen=True)
class Schedule:
    config: Config  # The generation's stage has been applied to it.
    generation: int
    maps: Mapping[str | None, str]  # This maps the configuration's names to the arena's.
    opponents: OpponentPool
    room: int = MAX_PLAYERS  # A server has room for this many of our bots.
    generated: Sequence[str] = ()  # These take turns with the default level, where the configuration names none.
    partners: Sequence[Partner] = ()

    @property
    def room_for_genomes(self) -> int:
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
        if config.mode == GATHER:
            return [role for role, copies in MODES[GATHER].roles.items() for _ in range(copies)]
        return [""] * config.session.team_size

    def rounds(self, genomes: Sequence[Genome]) -> list[tuple[list[int], Match]]:
        """Returns each match, with the places in `genomes` of those in its first seats."""
        if self.config.mode != DEATHMATCH:
            copies = len(self._own_roles)
            return [
                ([place] * copies, self.match([genome] * copies, round_number))
                for round_number in range(self.config.session.matches)
                for place, genome in enumerate(genomes)
            ]
        per_match, fixtures = min(self.config.session.genomes, self.config.population.size, self.room_for_genomes), []
        for round_number in range(self.config.session.matches):
            order = list(range(len(genomes)))
            random.Random(derive_seed(self.config.seed, "seats", self.generation, round_number)).shuffle(order)
            order += order[: -len(order) % per_match]  # Some play twice, so that no match is short of players.
            for first in range(0, len(order), per_match):
                places = order[first : first + per_match]
                fixtures.append((places, self.match([genomes[place] for place in places], round_number, first)))
        return fixtures

    def _rng(self, seed: int, round_number: int) -> random.Random:
        """Every match of a round has the same conditions, so that they favour no genome."""
        return random.Random(derive_seed(seed, "conditions", self.generation, round_number))

    def _game_seed(self, seed: int, round_number: int, number: int) -> int:
        return derive_seed(seed, "training", self.generation, round_number, number)

    def chances(self, seed: int, round_number: int) -> tuple[int, Conditions]:
        """Returns the seed and the conditions that a round's first match would have in a run with this seed."""
        return self._game_seed(seed, round_number, 0), draw_conditions(self.config, self._rng(seed, round_number))

    def match(self, genomes: Sequence[Genome], round_number: int = 0, number: int = 0) -> Match:
        config, session, rng = self.config, self.config.session, self._rng(self.config.seed, round_number)
        conditions, layout = draw_conditions(config, rng), config.layout()
        seats = [
            replace(self._seat, player=layout.describe(genome), name=f"genome{genome['id']}") for genome in genomes
        ]
        has_teams = config.mode != DEATHMATCH
        if has_teams:
            seats = [replace(seat, team=RED, role=role) for seat, role in zip(seats, cycle(self._own_roles))]
        seats += self._partner_seats(round_number)
        seats += [self.opponents.choose(name, layout, genomes, rng).seat(team=RED) for name in session.allies]
        for name in session.opponents if config.mode != GATHER else ():
            seat = self.opponents.choose(name, layout, genomes, rng).seat(team=BLUE if has_teams else NO_TEAM)
            seats.append(replace(seat, loadout=(*seat.loadout, *session.opponent_loadout)))
        maps: Sequence[str] = [self.maps[name] for name in config.round_maps()]
        turn = (self.generation - 1) * session.matches + round_number
        if self.generated and config.round_maps()[0] is None:  # One round in three is on the named maps.
            maps, turn = (self.generated, turn - turn // 3 - 1) if turn % 3 else (maps, turn // 3)
        venue = maps[turn % len(maps)]
        seed = self._game_seed(config.seed, round_number, number)
        seats += enemy_seats(load_level(venue)) if config.mode == GATHER else []
        return Match(
            venue, seed, session.seconds, tuple(seats), conditions, config.mode, cut_short=config.mode == GATHER
        )

    def _partner_seats(self, round_number: int) -> list[Seat]:
        """Every other role is in the team, but rivals come one role at a time."""
        partners, rank, team = self.partners, 0, RED
        if self.config.mode == DEATHMATCH and partners:
            rank, turn = divmod(round_number, len(partners))
            partners, team = [partners[turn]], NO_TEAM
        seats = []
        for role, copies, layout, genomes in partners:
            seat, player = genome_seat(layout, self.config.session), layout.describe(genomes[rank % len(genomes)])
            seats += [replace(seat, player=player, name=role, team=team, role=role)] * copies
        return seats

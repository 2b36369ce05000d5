"""Who plays whom, where and under which conditions, in one generation."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from evolution.optimiser import Genome
from gamebots_client.kernels.rng import derive_seed
from gamebots_client.level.catalogue import FULL_HEALTH
from gamebots_client.play.match import Conditions, Match, Seat
from gamebots_client.play.percepts import MAX_PLAYERS
from neatbots.config.schema import Config, SessionSettings
from neatbots.players.layout import Layout
from neatbots.training.opponents import OpponentPool


def genome_seat(layout: Layout, session: SessionSettings) -> Seat:
    """What the bot takes to every match, and what the session adds."""
    own = Seat({}, **layout.outfit())
    health = own.health if session.health == FULL_HEALTH else session.health
    return replace(own, speed=own.speed * session.speed, loadout=(*own.loadout, *session.loadout), health=health)


def draw_conditions(config: Config, dice: random.Random) -> Conditions:
    drawn = {name: dice.uniform(*ends) for name, ends in config.variation}
    return Conditions(**drawn, weapon_stay=config.session.weapon_stay)


@dataclass(frozen=True)
class Schedule:
    config: Config  # The generation's stage has been applied to it.
    generation: int
    maps: Mapping[str | None, str]  # This maps the configuration's names to the arena's.
    opponents: OpponentPool
    room: int = MAX_PLAYERS  # A server has room for this many of our bots.
    generated: Sequence[str] = ()  # Only the simulator has these levels.

    @property
    def room_for_genomes(self) -> int:
        return self.room - sum(not self.opponents.is_native(name) for name in self.config.session.opponents)

    @cached_property
    def _seat(self) -> Seat:
        return genome_seat(self.config.layout(), self.config.session)

    def rounds(self, genomes: Sequence[Genome]) -> list[tuple[list[int], Match]]:
        """Returns each match, with the places in `genomes` of those in its first seats."""
        per_match, fixtures = min(self.config.session.genomes, self.config.population.size, self.room_for_genomes), []
        for round_number in range(self.config.session.matches):
            order = list(range(len(genomes)))
            random.Random(derive_seed(self.config.seed, "seats", self.generation, round_number)).shuffle(order)
            order += order[: -len(order) % per_match]  # Some play twice, so that no match is short of players.
            for first in range(0, len(order), per_match):
                places = order[first : first + per_match]
                fixtures.append((places, self.match([genomes[place] for place in places], round_number, first)))
        return fixtures

    def match(self, genomes: Sequence[Genome], round_number: int = 0, number: int = 0) -> Match:
        config, session = self.config, self.config.session
        # Every match of a round has the same conditions, so that they favour no genome.
        dice = random.Random(derive_seed(config.seed, "conditions", self.generation, round_number))
        conditions, layout = draw_conditions(config, dice), config.layout()
        seats = [
            replace(self._seat, player=layout.describe(genome), name=f"genome{genome['id']}") for genome in genomes
        ]
        for name in session.opponents:
            seat = self.opponents.choose(name, layout, genomes, dice).seat()
            seats.append(replace(seat, loadout=(*seat.loadout, *session.opponent_loadout)))
        maps: Sequence[str] = [self.maps[name] for name in (config.map, *session.other_maps)]
        turn = (self.generation - 1) * session.matches + round_number
        if self.generated and config.map is None:  # One round in three is on the named maps.
            maps, turn = (self.generated, turn - turn // 3 - 1) if turn % 3 else (maps, turn // 3)
        venue = maps[turn % len(maps)]
        seed = derive_seed(config.seed, "training", self.generation, round_number, number)
        return Match(venue, seed, session.seconds, tuple(seats), conditions)

"""The generations of a run that are refined: each is some updates of one network, from matches against its league."""

import random
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from pathlib import PurePath
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from evolution import dense
from evolution.exploration import Columns, Experience
from evolution.optimiser import Genome
from evolution.ppo import Learner
from evolution.registry import PPO
from evolution.rewiring import widen
from gamebots_client.kernels.rng import derive_seed
from gamebots_client.level.catalogue import BATCH_PERIOD
from gamebots_client.play.match import Conditions, Match, Result
from gamebots_sim.maps.loading import find_map
from neatbots.arenas.simulator import SimArena
from neatbots.fitness import ALWAYS_SCORED, HUMANNESS, score
from neatbots.players.bot_files import Bot
from neatbots.players.layout import Layout
from neatbots.runs.config.refinement import GENERATED, MatchBatch
from neatbots.runs.config.schema import Config
from neatbots.runs.generations import Generation
from neatbots.training.champion import ChampionTest
from neatbots.training.opponents import OpponentPool
from neatbots.training.refining.league import League
from neatbots.training.refining.motor_noise import exploration_of
from neatbots.training.refining.rollouts import OWN_HINTS, Batch, roll_out
from neatbots.training.scheduling import draw_conditions, genome_seat

AHEAD = 2  # The matches of this many updates are under way at once, so that no worker waits for the learner.
PERIOD_SPREAD = 0.45
NEW_BID = -1.5  # A weapon that the bot could not ask for before starts with this bid.


class _Round(NamedTuple):
    """The matches of one update."""

    batches: list[tuple[str, str, Batch]]  # Each comes after its opponent's and its fixture's names.
    noise_share: float
    results: Callable[[], list[tuple[Experience, list[Result]]]]


class Refiner:
    """It takes the place of a population. Its champion is always its newest network."""

    def __init__(self, config: Config, opponents: OpponentPool, arena: SimArena) -> None:
        rules = config.refinement
        self.config, self._arena, self.generation = config, arena, rules.after or 0
        self.layout = config.layout().extended(Layout(rules.sensors, rules.motors))
        self.maps = {name: arena.find_map(name) for name in config.maps()}
        self._league = League({name: opponents.fixed[name] for name in rules.opponents}, self.layout, rules.past_selves)
        tested = config.model_copy(update=self.layout._asdict())
        self.test = ChampionTest(
            tested, opponents.fixed[config.validation.against], self.maps.get(config.test_map), arena
        )
        self._exploration, self._sizes = exploration_of(self.layout), tuple(map(len, self.layout.names()))
        self._compiled = False

    def start_from(self, bot: Bot) -> None:
        old, new = Layout(bot.player["sensors"], bot.player["motors"]).names(), self.layout.names()
        rng = np.random.default_rng(derive_seed(self.config.seed, "layers"))
        genome = widen(bot.player["genome"], old, new, self.config.refinement.ppo.hidden, rng)
        weights = dense.weights_of(genome, *self._sizes)
        biases = dense.split(weights, dense.widths_of(genome, *self._sizes)).biases[-1]
        biases[[name.startswith("bid.") and name not in old.outputs for name in new.outputs]] = NEW_BID
        self._take(genome | {"weights": dense.pack(weights)}, bot.origin)

    def restore(self, saved: Generation) -> None:
        if saved.layout.names() != self.layout.names() or not saved.is_refined:
            raise ValueError("its sensors, motors or search are not those of config.yaml")
        self._take(saved.ranked()[0], saved.champion.get("base", {}))
        self._learner.restore(saved.optimiser)
        self._league.restore(saved.opponents)
        self.generation, self.test.champion = saved.generation, saved.champion

    def _take(self, genome: Genome, base_origin: dict[str, Any]) -> None:
        self._genome, self._base_origin = {key: genome[key] for key in ("kind", "base", "hidden")}, base_origin
        hints = OWN_HINTS + 1 + len(self._league.identify(""))
        self._learner = Learner(
            self.config.refinement.ppo,
            dense.widths_of(genome, *self._sizes),
            dense.weights_of(genome, *self._sizes),
            self._exploration,
            Columns.of(self._sizes[0], hints, self._sizes[1]),
            derive_seed(self.config.seed, "ppo"),
        )

    def _newest(self) -> Genome:
        return self._genome | {"id": self.generation, "weights": dense.pack(self._learner.weights)}

    def play_generation(self) -> Generation:
        rules, scores, game_seconds = self.config.refinement, [], 0.0
        humanness: list[float] = []
        rounds = deque(self._begin_round(update) for update in range(min(AHEAD, rules.updates)))
        for update in range(rules.updates):
            batches, noise_share, wait = rounds.popleft()
            experiences, results = zip(*wait())
            self._learner.update(Experience.joined(experiences), noise_share)
            for (name, fixture, batch), played in zip(batches, results):
                game_seconds += len(played) * rules.seconds
                for result in played:
                    if result.humanness is None:
                        self._league.note_match(name, fixture, result, batch.learners)
                        scores.append(result.tallies[: batch.learners])
                    else:
                        humanness += result.humanness.tolist()
            if update + AHEAD < rules.updates:
                rounds.append(self._begin_round(update + AHEAD))
        self.generation += 1
        tallies = np.concatenate(scores)
        terms = score(Result(tallies, 1, humanness=np.full(len(tallies), fmean(humanness or [0.0]))), rules.reward)
        means = {name: round(fmean(column), 4) for name, column in terms.items()}
        genome = self._newest() | {"scores": means}
        if (self.generation - (rules.after or 0) - 1) % rules.past_interval == 0:
            self._league.admit(genome)
        stats = {"generation": self.generation, "best_fitness": means["fitness"], "mean_fitness": means["fitness"]}
        stats |= {"species": 1, "best_links": len(self._learner.weights), "game_seconds": game_seconds, "late_ticks": 0}
        stats |= {name: means[name] for name in ALWAYS_SCORED} | self.test.measure(genome, self.generation)
        self.test.champion["base"] = self._base_origin
        state = {"kind": PPO, "generation": self.generation, "genomes": [genome]} | self._learner.state()
        stats = {name: round(value, 4) for name, value in stats.items()}
        return Generation(self.generation, self.layout, state, stats, self.test.champion, self._league.state())

    def _begin_round(self, update: int) -> _Round:
        rules, share = self.config.refinement, self._learner.noise_share()
        rng = random.Random(derive_seed(self.config.seed, "league", self.generation, update))
        seat = replace(genome_seat(self.layout, self.config.session), player=self.layout.describe(self._newest()))
        members, exploration, batches = self._league.members(), self._exploration.cooled(share), []
        # A batch is cut up if there are workers to spare. That changes no match, nor their order.
        pieces = -(-self._arena.workers // (AHEAD * sum(fixture.batches for fixture in rules.fixtures().values())))
        for kind, fixture in rules.fixtures().items():
            for _ in range(fixture.batches):
                name, venue = self._league.choose(kind, rng), self._draw_map(fixture, rng)
                seats = (seat,) * fixture.learners + (members[name].seat(),) * fixture.opponents
                conditions = self._draw_conditions(rng)
                matches = [
                    Match(venue, rng.getrandbits(63), rules.seconds, seats, conditions) for _ in range(fixture.matches)
                ]
                hints, size = [float(kind == "duels"), *self._league.identify(name)], -(-len(matches) // pieces)
                for first in range(0, len(matches), size):
                    batch = Batch(matches[first : first + size], fixture.learners, hints, exploration, rules.reward)
                    batches.append((name, kind, batch))
        if HUMANNESS in rules.reward:  # This batch is never cut up, since its judge learns from all of it.
            venue = find_map(self.config.map_alone(self.generation * rules.updates + update))
            matches = [
                Match(venue, rng.getrandbits(63), rules.seconds, (seat,)) for _ in range(self.config.humanness.matches)
            ]
            batches.append(("", "", Batch(matches, 1, [-1.0, *self._league.identify("")], exploration, rules.reward)))
        if not self._compiled:
            self._compile(batches[0][2])
        return _Round(batches, share, self._arena.begin(roll_out, [batch for _, _, batch in batches]))

    def _draw_conditions(self, rng: random.Random) -> Conditions:
        """Gradients tune the aim to the length of a tick, so that strays less from the usual than under evolution."""
        drawn, usual = (
            draw_conditions(self.config, rng),
            float(np.clip(BATCH_PERIOD, *self.config.variation.batch_period)),
        )
        return replace(drawn, batch_period=usual + PERIOD_SPREAD * (drawn.batch_period - usual))

    def _draw_map(self, fixture: MatchBatch, rng: random.Random) -> str:
        name = self.config.map or rng.choice(fixture.maps)
        return rng.choice(self.config.generated_maps(least=1)) if name == GENERATED else self.maps[name]

    def _compile(self, batch: Batch) -> None:
        """A moment's match with every member has the kernels compiled here and once, not in every worker."""
        match, self._compiled = batch.matches[0], True
        for bot in self._league.members().values():
            self._arena.compile(match := replace(match, seats=(match.seats[0], bot.seat()), seconds=1.0))
        roll_out(batch._replace(matches=[match], learners=1))

    def origin(self) -> dict[str, Any]:
        """What a bot file says of how the champion was made."""
        rules = self.config.refinement
        maps = (
            [self.config.map] if self.config.map else [name for one in rules.fixtures().values() for name in one.maps]
        )
        return {
            "method": "refined by gradients (PPO), from the bot whose origin is under 'base'",
            "base": self._base_origin,
            "updates": self._learner.updates,
            "ticks": self._learner.samples,
            "league": list(self._league.members()),
            "levels": [PurePath(name).name for name in dict.fromkeys(maps)],
        }

"""The refined generations of a run. Each makes several PPO updates of one network, from matches against its league."""

import math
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
from gamebots_client.play.match import Conditions, Result
from gamebots_sim.maps.loading import find_map
from neatbots.arenas.simulator import SimArena
from neatbots.fitness import ALWAYS_SCORED, HUMANNESS, score
from neatbots.players.bot_files import Bot
from neatbots.players.layout import Layout
from neatbots.players.match_settings import MatchSettings
from neatbots.runs.config.refinement import DRAWN_MAPS, MatchBatch
from neatbots.runs.config.schema import Config
from neatbots.runs.generations import Generation
from neatbots.training.champion import ChampionTest
from neatbots.training.opponents import OpponentPool
from neatbots.training.population import Trainee
from neatbots.training.refining.league import League, payoff_key
from neatbots.training.refining.motor_noise import exploration_of
from neatbots.training.refining.rollouts import OWN_HINTS, Batch, roll_out
from neatbots.training.scheduling import conditions_of, genome_seat

AHEAD = 2  # The matches of this many updates are under way at once, so that no worker waits for the learner.
PERIOD_SPREAD = 0.45  # A tick's length varies by this share of what it does under evolution.
NEW_BID = -1.5  # A weapon that the bot could not ask for before starts with this bid.


class _Round(NamedTuple):
    """The matches of one update."""

    batches: list[tuple[str, Batch]]  # Each batch, with the key of its payoff in the league.
    noise_share: float
    results: Callable[[], list[tuple[Experience, list[Result]]]]


class Refiner(Trainee):
    """One network that learns by gradients, in place of a population. Its newest version is always the champion."""

    def __init__(self, config: Config, opponents: OpponentPool, arena: SimArena) -> None:
        super().__init__(config, opponents, arena)
        rules = config.refinement
        self.generation = rules.after or 0
        self.layout = self.layout.extended(rules.layout())
        self._arena = arena
        bots = [opponents.fixed[name] for name in dict.fromkeys(rules.opponents)]
        self._league = League(bots, self.layout, rules.past_selves)
        self._test = ChampionTest([self], arena)
        self._exploration = exploration_of(self.layout)
        self._sizes = tuple(map(len, self.layout.names()))
        self._compiled = False

    def start_from(self, bot: Bot) -> None:
        """Begin from a bot's network, with added layers that do not yet change what it does."""
        old = Layout.of(bot.player).names()
        new = self.layout.names()
        rng = np.random.default_rng(derive_seed(self.config.seed, "layers"))
        genome = widen(bot.player["genome"], old, new, self.config.refinement.ppo.hidden, rng)
        weights = dense.weights_of(genome, *self._sizes)
        biases = dense.split(weights, dense.widths_of(genome, *self._sizes)).biases[-1]
        biases[[name.startswith("bid.") and name not in old.outputs for name in new.outputs]] = NEW_BID
        self._take(genome | {"weights": dense.pack(weights)}, bot.origin)

    def restore(self, saved: Generation) -> None:
        """Continue from a saved generation. Raise ValueError if it does not match the configuration."""
        if saved.layout.names() != self.layout.names() or not saved.is_refined:
            raise ValueError("its sensors, motors or search are not those of config.yaml")
        self._take(saved.ranked()[0], saved.champion.get("base", {}))
        self._learner.restore(saved.optimiser)
        self._league.restore(saved.opponents)
        self.generation = saved.generation
        self.champion = saved.champion

    def _take(self, genome: Genome, base_origin: dict[str, Any]) -> None:
        self._genome = {key: genome[key] for key in ("kind", "base", "hidden")}
        self._base_origin = base_origin
        hints = OWN_HINTS + 1 + len(self._league.fixed)
        columns = Columns.of(self._sizes[0], hints, self._sizes[1])
        widths = dense.widths_of(genome, *self._sizes)
        weights = dense.weights_of(genome, *self._sizes)
        seed = derive_seed(self.config.seed, "ppo")
        self._learner = Learner(self.config.refinement.ppo, widths, weights, self._exploration, columns, seed)

    def _newest(self) -> Genome:
        return self._genome | {"id": self.generation, "weights": dense.pack(self._learner.weights)}

    def play_generation(self) -> Generation:
        """Make one generation's updates, test the result, and return the generation to be saved."""
        rules = self.config.refinement
        means, match_count = self._learn()
        self.generation += 1
        genome = self._newest() | {"scores": means}
        self.ranked = [genome]
        if (self.generation - (rules.after or 0) - 1) % rules.past_interval == 0:
            self._league.admit(genome)
        stats = {
            "generation": self.generation,
            "best_fitness": means["fitness"],
            "mean_fitness": means["fitness"],
            "species": 1,
            "best_links": len(self._learner.weights),
            "game_seconds": round(match_count * rules.seconds, 4),
            "late_ticks": 0,
            **{name: means[name] for name in ALWAYS_SCORED},
            **self._test.promote_best(self.generation),
        }
        self.champion["base"] = self._base_origin
        state = {"kind": PPO, "generation": self.generation, "genomes": [genome]} | self._learner.state()
        return Generation(self.generation, self.layout, state, stats, self.champion, self._league.state())

    def _learn(self) -> tuple[dict[str, float], int]:
        """Make a generation's updates, and return the learner's mean scores and the number of matches played."""
        rules = self.config.refinement
        own_tallies = []
        humanness: list[float] = []
        match_count = 0
        rounds = deque(self._begin_round(update) for update in range(min(AHEAD, rules.updates)))
        for update in range(rules.updates):
            batches, noise_share, wait = rounds.popleft()
            experiences, results = zip(*wait())
            self._learner.update(Experience.joined(experiences), noise_share)
            for (key, batch), played in zip(batches, results):
                match_count += len(played)
                for result in played:
                    if result.humanness is None:
                        self._league.note_match(result, batch.learners, [key] * (len(result.tallies) - batch.learners))
                        own_tallies.append(result.tallies[: batch.learners])
                    else:
                        humanness += result.humanness.tolist()
            if update + AHEAD < rules.updates:
                rounds.append(self._begin_round(update + AHEAD))
        tallies = np.concatenate(own_tallies)
        terms = score(Result(tallies, 1, humanness=np.full(len(tallies), fmean(humanness or [0.0]))), rules.reward)
        return {name: round(fmean(column), 4) for name, column in terms.items()}, match_count

    def _begin_round(self, update: int) -> _Round:
        rules = self.config.refinement
        noise_share = self._learner.noise_share()
        exploration = self._exploration.cooled(noise_share)
        rng = random.Random(derive_seed(self.config.seed, "league", self.generation, update))
        seat = replace(genome_seat(self.layout, self.config.session), player=self.layout.describe(self._newest()))
        members = self._league.members()
        new_match = MatchSettings(seconds=rules.seconds).match
        # A batch is split if there are spare workers, which changes neither the matches nor their order.
        pieces = math.ceil(self._arena.workers / (AHEAD * sum(plan.batches for plan in rules.match_kinds().values())))
        batches = []
        for kind, plan in rules.match_kinds().items():
            for _ in range(plan.batches):
                name = self._league.draw(kind, rng)
                map_name = self._draw_map(plan, rng)
                conditions = self._draw_conditions(rng)
                seats = [seat] * plan.learners + [members[name].seat()] * plan.opponents
                matches = [new_match(seats, map_name, rng.getrandbits(63), conditions) for _ in range(plan.matches)]
                hints = [float(kind == "duels"), *self._league.one_hot(name)]
                size = math.ceil(len(matches) / pieces)
                for first in range(0, len(matches), size):
                    batch = Batch(matches[first : first + size], plan.learners, hints, exploration, rules.reward)
                    batches.append((payoff_key(name, kind), batch))
        if HUMANNESS in rules.reward:  # Never split, since its judge is fitted to the whole batch.
            map_name = find_map(self.config.map_alone(self.generation * rules.updates + update))
            matches = [new_match([seat], map_name, rng.getrandbits(63)) for _ in range(self.config.humanness.matches)]
            batches.append(("", Batch(matches, 1, [-1.0, *self._league.one_hot("")], exploration, rules.reward)))
        jobs = [batch for _, batch in batches]
        if not self._compiled:
            self._compile(jobs[0])
        return _Round(batches, noise_share, self._arena.begin(roll_out, jobs))

    def _draw_conditions(self, rng: random.Random) -> Conditions:
        """Draw a match's conditions. Gradients tune the aim to the tick's length, so that is varied less than usual."""
        drawn = conditions_of(self.config, rng.uniform)
        usual = float(np.clip(BATCH_PERIOD, *self.config.variation.batch_period))
        return replace(drawn, batch_period=usual + PERIOD_SPREAD * (drawn.batch_period - usual))

    def _draw_map(self, plan: MatchBatch, rng: random.Random) -> str:
        name = self.config.map or rng.choice(plan.maps)
        return rng.choice(self.config.generated_maps(least=1, kind=name)) if name in DRAWN_MAPS else self.maps[name]

    def _compile(self, batch: Batch) -> None:
        """Play a brief match with each opponent, so that the kernels are compiled once here and not in each worker."""
        match = batch.matches[0]
        for bot in self._league.members().values():
            match = replace(match, seats=(match.seats[0], bot.seat()), seconds=1.0)
            self._arena.compile(match)
        roll_out(batch._replace(matches=[match], learners=1))
        self._compiled = True

    def origin(self) -> dict[str, Any]:
        """Return what a bot file should say about how the champion was made."""
        maps = [self.config.map or name for plan in self.config.refinement.match_kinds().values() for name in plan.maps]
        return {
            "method": "refined by gradients (PPO), from the bot whose origin is under 'base'",
            "base": self._base_origin,
            "updates": self._learner.updates,
            "ticks": self._learner.samples,
            "league": list(self._league.members()),
            "levels": [PurePath(name).name for name in dict.fromkeys(maps)],
        }

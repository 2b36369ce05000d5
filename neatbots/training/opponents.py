"""The opponent pool, which holds the bots that can be played and the results of the games against them."""

import random
from collections.abc import Iterable, Mapping, Sequence
from copy import deepcopy
from typing import Any, Self

from evolution.optimiser import Genome
from gamebots_client.play.match import Result
from neatbots.players.bot_files import Bot
from neatbots.players.layout import Layout
from neatbots.runs.bot_lookup import find_bot
from neatbots.runs.config.schema import ARCHIVE, Config


class OpponentPool:
    """Fixed bots and an archive of past genomes, with the payoffs: the totals of the games against each."""

    def __init__(self, fixed: dict[str, Bot]) -> None:
        self.fixed = fixed
        self.past: list[Genome] = []  # The newest comes first.
        # For each opponent, totals over all its seats: its "games", its "score", and the genomes' "score_against" it.
        self.payoffs: dict[str, dict[str, float]] = {}

    @classmethod
    def of(cls, names: Iterable[str]) -> Self:
        """Load the bots that these names stand for."""
        return cls({name: find_bot(name) for name in dict.fromkeys(names) if name != ARCHIVE})

    def is_native(self, name: str) -> bool:
        """Return whether an opponent is one of the game's own bots, which takes no connection on a server."""
        return name != ARCHIVE and self.fixed[name].seat().native

    def choose(self, name: str, layout: Layout, playing: Sequence[Genome], rng: random.Random) -> Bot:
        """Return the bot for an opponent's name. `archive` is a random past genome, or at first one of `playing`."""
        if name != ARCHIVE:
            return self.fixed[name]
        chosen = rng.choice(self.past or playing)
        return Bot(ARCHIVE, layout.describe({key: value for key, value in chosen.items() if key != "scores"}))

    def note_match(self, result: Result, own_seats: int, keys: Sequence[str]) -> None:
        """Add a match to the payoffs, in which the first `own_seats` seats were the learner's.

        `keys` names the payoff of each later seat. That seat's score is set against the mean of the learner's seats.
        """
        scores = result.tallies["score"].tolist()
        for key, score in zip(keys, scores[own_seats:]):
            self._note_game(key, sum(scores[:own_seats]) / own_seats, score)

    def _note_game(self, key: str, own_score: float, score: float) -> None:
        payoff = self.payoffs.setdefault(key, {"games": 0, "score": 0, "score_against": 0.0})
        payoff["games"] += 1
        payoff["score"] += score
        payoff["score_against"] = round(payoff["score_against"] + own_score, 4)

    def note_generation(self, genomes: Sequence[Genome], config: Config) -> None:
        """Add the best of these scored genomes to the archive, if the configuration has one.

        It always gets in, even with a lower fitness, since older scores were won against weaker opponents.
        """

        def merit(genome: Genome) -> float:
            return float(genome["scores"]["fitness"] - config.neat.link_cost * len(genome.get("links", ())))

        if config.neat.archive_size:
            best = max(genomes, key=merit)
            others = sorted((genome for genome in self.past if genome["id"] != best["id"]), key=merit, reverse=True)
            self.past = [best, *others[: config.neat.archive_size - 1]]

    def state(self) -> dict[str, Any]:
        """Return the archive and the payoffs as JSON data."""
        return {"past": list(self.past), "payoffs": deepcopy(self.payoffs)}

    def restore(self, state: Mapping[str, Any]) -> None:
        """Continue from what `state` returned."""
        self.past = list(state["past"])
        self.payoffs = deepcopy(state["payoffs"])

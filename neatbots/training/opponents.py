"""The opponent pool: who can be played, how the games against them have gone, and whom to play next."""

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
    """Fixed bots and past genomes, with the payoffs of the games against them."""

    def __init__(self, fixed: dict[str, Bot]) -> None:
        self.fixed = fixed
        self.past: list[Genome] = []  # The newest comes first.
        # By each opponent's name, the totals over all its seats: "games", "score" and the genomes' "score_against".
        self.payoffs: dict[str, dict[str, float]] = {}

    @classmethod
    def of(cls, names: Iterable[str]) -> Self:
        """Load the bots that these names stand for."""
        return cls({name: find_bot(name) for name in dict.fromkeys(names) if name != ARCHIVE})

    def is_native(self, name: str) -> bool:
        return name != ARCHIVE and self.fixed[name].seat().native

    def choose(self, name: str, layout: Layout, playing: Sequence[Genome], rng: random.Random) -> Bot:
        """The bot for a seat. Until there are past genomes, those that are `playing` stand in for them."""
        if name != ARCHIVE:
            return self.fixed[name]
        chosen = rng.choice(self.past or playing)
        return Bot(ARCHIVE, layout.describe({key: value for key, value in chosen.items() if key != "scores"}))

    def note_match(self, result: Result, own_seats: int, keys: Sequence[str]) -> None:
        """Count a game for each opponent, under its key, against the mean score of the match's first few seats."""
        scores = result.tallies["score"].tolist()
        for key, score in zip(keys, scores[own_seats:]):
            self._note_game(key, sum(scores[:own_seats]) / own_seats, score)

    def _note_game(self, key: str, own_score: float, score: float) -> None:
        payoff = self.payoffs.setdefault(key, {"games": 0, "score": 0, "score_against": 0.0})
        payoff["games"] += 1
        payoff["score"] += score
        payoff["score_against"] = round(payoff["score_against"] + own_score, 4)

    def note_generation(self, genomes: Sequence[Genome], config: Config) -> None:
        """Keep the best of these scored genomes. It always gets in, since old scores flatter as opponents improve."""

        def merit(genome: Genome) -> float:
            return float(genome["scores"]["fitness"] - config.neat.link_cost * len(genome.get("links", ())))

        if config.neat.archive_size:
            best = max(genomes, key=merit)
            others = sorted((genome for genome in self.past if genome["id"] != best["id"]), key=merit, reverse=True)
            self.past = [best, *others[: config.neat.archive_size - 1]]

    def state(self) -> dict[str, Any]:
        return {"past": list(self.past), "payoffs": deepcopy(self.payoffs)}

    def restore(self, state: Mapping[str, Any]) -> None:
        self.past = list(state["past"])
        self.payoffs = deepcopy(state["payoffs"])

"""The opponent pool: who can be played, how the games against them have gone, and whom to play next."""

import random
from collections.abc import Iterable, Mapping, Sequence
from copy import deepcopy
from typing import Any, Self

from evolution.optimiser import Genome
from gamebots_client.play.match import Match, Result
from neatbots.players.bot_files import Bot
from neatbots.players.layout import Layout
from neatbots.runs.bot_lookup import find_bot
from neatbots.runs.config.schema import ARCHIVE, Config


class OpponentPool:
    def __init__(self, fixed: Mapping[str, Bot]) -> None:
        self.fixed = fixed
        self.past: list[Genome] = []  # The newest comes first, and then the others by their fitness.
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

    def note_match(self, match: Match, result: Result, genomes: int) -> None:
        """The match's first seats are those of this many genomes, and the rest are opponents'."""
        scores = result.tallies["score"].tolist()
        for seat, score in zip(match.seats[genomes:], scores[genomes:]):
            payoff = self.payoffs.setdefault(seat.name, {"games": 0, "score": 0, "score_against": 0.0})
            payoff["games"] += 1
            payoff["score"] += score
            payoff["score_against"] = round(payoff["score_against"] + sum(scores[:genomes]) / genomes, 4)

    def note_generation(self, genomes: Sequence[Genome], config: Config) -> None:
        """Keep the best of these scored genomes. It always gets in, since old scores flatter as opponents improve."""

        def merit(genome: Genome) -> float:
            return float(genome["scores"]["fitness"] - config.neat.link_cost * len(genome.get("links", ())))

        if config.neat.archive_size:
            best = max(genomes, key=merit)
            others = sorted((genome for genome in self.past if genome["id"] != best["id"]), key=merit, reverse=True)
            self.past = [best, *others[: config.neat.archive_size - 1]]

    def state(self) -> dict[str, Any]:
        return {"past": self.past, "payoffs": deepcopy(self.payoffs)}

    def restore(self, state: Mapping[str, Any]) -> None:
        self.past, self.payoffs = list(state["past"]), deepcopy(state["payoffs"])

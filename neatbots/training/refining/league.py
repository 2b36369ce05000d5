"""The league: fixed opponents and the bot's past selves, how it has lately done against each, and whom to play next."""

import random
from collections.abc import Mapping
from copy import deepcopy
from typing import Any

from evolution.optimiser import Genome
from gamebots_client.play.match import Result
from neatbots.players.bot_files import Bot
from neatbots.players.layout import Layout
from neatbots.runs.config.refinement import SELF

LEAST_WEIGHT = 0.02  # An opponent who is always beaten is still played now and then, so that it is not forgotten.
RECENT_GAMES = 150  # The share won is a mean over about this many of the latest games.


class League:
    """Payoffs are kept for each opponent in each kind of match, under a name such as "native7, duels"."""

    def __init__(self, fixed: Mapping[str, Bot], layout: Layout, past_selves: int) -> None:
        names = [bot.name for bot in fixed.values()]
        self._fixed = {
            bot.name + f" ({place + 1})" * (names.count(bot.name) > 1): bot for place, bot in enumerate(fixed.values())
        }
        self._layout, self._past_selves = layout, past_selves
        self.past: list[Genome] = []  # The newest comes first. Each one's id is its generation.
        self.payoffs: dict[str, dict[str, float]] = {}

    def members(self) -> dict[str, Bot]:
        selves = [Bot(f"{SELF} {genome['id']}", self._layout.describe(genome)) for genome in self.past]
        return self._fixed | {bot.name: bot for bot in selves}

    def identify(self, name: str) -> list[float]:
        """Returns a 1 in the place of this fixed opponent, and 0 for the others."""
        return [float(name == fixed) for fixed in self._fixed]

    def chances(self, fixture: str) -> dict[str, float]:
        """A weight is the square of the share that the bot loses. The past selves count as one opponent in all."""
        weights = {
            name: (LEAST_WEIGHT + (1.0 - self.payoffs.get(f"{name}, {fixture}", {}).get("won", 0.5)) ** 2)
            / (1 if name in self._fixed else len(self.past))
            for name in self.members()
        }
        return {name: weight / sum(weights.values()) for name, weight in weights.items()}

    def choose(self, fixture: str, rng: random.Random) -> str:
        chances = self.chances(fixture)
        return rng.choices(list(chances), list(chances.values()))[0]

    def note_match(self, name: str, fixture: str, result: Result, learners: int) -> None:
        """A game is won if the learners' mean score is over that opponent's, and a draw is half won."""
        scores = result.tallies["score"].tolist()
        own = sum(scores[:learners]) / learners
        payoff = self.payoffs.setdefault(
            f"{name}, {fixture}", {"games": 0, "score": 0, "score_against": 0.0, "won": 0.5}
        )
        for score in scores[learners:]:
            payoff["games"] += 1
            payoff["score"] += score
            payoff["score_against"] = round(payoff["score_against"] + own, 4)
            won = 0.5 if own == score else float(own > score)
            payoff["won"] = round(payoff["won"] + (won - payoff["won"]) / min(payoff["games"], RECENT_GAMES), 4)

    def admit(self, genome: Genome) -> None:
        self.past = [genome, *self.past][: self._past_selves]
        members = self.members()
        self.payoffs = {key: one for key, one in self.payoffs.items() if key.rpartition(", ")[0] in members}

    def state(self) -> dict[str, Any]:
        return {"past": list(self.past), "payoffs": deepcopy(self.payoffs)}

    def restore(self, state: Mapping[str, Any]) -> None:
        self.past, self.payoffs = list(state["past"]), deepcopy(state["payoffs"])

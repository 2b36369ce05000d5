"""The league: an opponent pool that most often picks the opponents that the bot has lately lost to."""

import random
from collections.abc import Sequence

from evolution.optimiser import Genome
from neatbots.players.bot_files import Bot
from neatbots.players.layout import Layout
from neatbots.runs.config.refinement import SELF
from neatbots.training.opponents import OpponentPool

LEAST_WEIGHT = 0.02  # An opponent who is always beaten is still played now and then, so that it is not forgotten.
RECENT_GAMES = 150  # The share won is a mean over about this many of the latest games.
EVEN = 0.5  # A draw is worth this much of a win, and a new opponent is taken to be beaten this often.


def payoff_key(name: str, kind: str) -> str:
    """Return the key of the payoff against one opponent in one kind of match, such as "native7, duels"."""
    return f"{name}, {kind}"


class League(OpponentPool):
    """An opponent pool of fixed bots and the learner's past selves, each of which has its generation as its id."""

    def __init__(self, bots: Sequence[Bot], layout: Layout, past_selves: int) -> None:
        names = [bot.name for bot in bots]
        unique = [name if names.count(name) == 1 else f"{name} ({number})" for number, name in enumerate(names, 1)]
        super().__init__(dict(zip(unique, bots)))
        self._layout = layout
        self._past_selves = past_selves

    def members(self) -> dict[str, Bot]:
        """Return every opponent by name, with the fixed bots first."""
        selves = [Bot(f"{SELF} {genome['id']}", self._layout.describe(genome)) for genome in self.past]
        return self.fixed | {bot.name: bot for bot in selves}

    def one_hot(self, name: str) -> list[float]:
        """Return a list with 1 for this fixed opponent and 0 for the others. For a past self it is all 0."""
        return [float(name == fixed) for fixed in self.fixed]

    def chances(self, kind: str) -> dict[str, float]:
        """Return the chance of drawing each opponent for this kind of match.

        An opponent's weight is the square of the share of games that the bot loses to it, plus a small minimum. The
        past selves together count as one opponent.
        """
        weights = {}
        for name in self.members():
            lost = 1.0 - self.payoffs.get(payoff_key(name, kind), {}).get("won", EVEN)
            weights[name] = (LEAST_WEIGHT + lost**2) / (1 if name in self.fixed else len(self.past))
        return {name: weight / sum(weights.values()) for name, weight in weights.items()}

    def draw(self, kind: str, rng: random.Random) -> str:
        """Return the name of the next opponent in this kind of match."""
        chances = self.chances(kind)
        return rng.choices(list(chances), list(chances.values()))[0]

    def _note_game(self, key: str, own_score: float, score: float) -> None:
        """Add a game to a payoff, and update the share of recent games that the bot has won."""
        super()._note_game(key, own_score, score)
        payoff = self.payoffs[key]
        share = payoff.get("won", EVEN)
        won = EVEN if own_score == score else float(own_score > score)
        payoff["won"] = round(share + (won - share) / min(payoff["games"], RECENT_GAMES), 4)

    def admit(self, genome: Genome) -> None:
        """Add a past self. If the oldest has to make room, its payoffs go with it."""
        self.past = [genome, *self.past][: self._past_selves]
        members = self.members()
        self.payoffs = {key: one for key, one in self.payoffs.items() if key.rpartition(", ")[0] in members}

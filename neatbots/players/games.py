"""What training, evaluation and reports need to know of each game, beyond the traits that the simulator knows."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from gamebots_client.play.modes import DEATHMATCH, GATHER, MODES, TEAM, Mode, ModeName
from gamebots_sim.maps.loading import DEFAULT_MAP, GATHER_MAP, gather_levels
from neatbots.players import lineups

# A champion's totals over its tests: matches, wins, frags, deaths, score, opponent_frags and opponent_score.
TestTotals = Mapping[str, float]

FRAG_WORTH = 0.1  # In Defend and Gather an enemy killed counts as this much of a win, so that a near miss shows.


@dataclass(frozen=True, kw_only=True)
class Game(Mode):
    """A mode, with its line-up, maps, presets, rating and rows of the report."""

    line_up: lineups.LineUp
    default_map: str = DEFAULT_MAP
    own_maps: tuple[str, ...] = ()  # A game that has these plays them in turn, and shares no map with other games.
    preset: str  # This trains a bot for the game.
    imitation_preset: str = "imitation"  # A player with no signals of its own is recorded through this preset's.
    rating: Callable[[TestTotals], float]  # The candidate with the highest becomes the champion.
    headline: str = "win_rate"  # This is the figure of an evaluation that matters most.
    final_matches: int  # A new champion is shown in this many new matches.
    report_rows: Mapping[str, str] = field(default_factory=dict)  # These are the labels of the game's own measures.
    endings: Mapping[str, str] = field(default_factory=dict)  # These are the labels of the ways in which it can end.
    score_title: str = "The teams' scores"  # This heads the chart of how a match stands.

    def maps(self, chosen: str | None) -> list[str | None]:
        """Return the maps that matches take in turn. None stands for the arena's default."""
        if chosen is None and self.own_maps:
            return [*self.own_maps]
        return [chosen]


def _frags_and_survival(totals: TestTotals) -> float:
    """The lesser of two ratios, so that neither hiding nor charging blindly makes a champion."""
    return totals["frags"] / max(totals["opponent_frags"], totals["deaths"], 1.0)


def _mean_lead(totals: TestTotals) -> float:
    """A good team soon wins every team deathmatch, so its lead counts, and not its wins."""
    return (totals["score"] - totals["opponent_score"]) / totals["matches"]


def _wins_and_near_misses(totals: TestTotals) -> float:
    return (totals["wins"] + FRAG_WORTH * totals["frags"]) / totals["matches"]


GAMES: dict[ModeName, Game] = {
    DEATHMATCH: Game(
        **vars(MODES[DEATHMATCH]),
        line_up=lineups.one_against_all,
        preset="default",
        rating=_frags_and_survival,
        headline="frag_ratio",
        final_matches=10,
    ),
    TEAM: Game(
        **vars(MODES[TEAM]),
        line_up=lineups.two_teams,
        preset="teams",
        rating=_mean_lead,
        final_matches=20,
        report_rows={"friendly_damage": "damage to teammates", "calls": "calls to teammates"},
    ),
    GATHER: Game(
        **vars(MODES[GATHER]),
        line_up=lineups.gatherers_and_enemies,
        default_map=GATHER_MAP,
        own_maps=tuple(gather_levels()),
        preset="gather",
        imitation_preset="gather-imitation",
        rating=_wins_and_near_misses,
        final_matches=80,
        endings={
            "enemies_killed": "won: enemies killed",
            "energy_spent": "won: energy spent",
            "agents_killed": "lost: all killed",
            "time": "out of time",
        },
        score_title="Energy",
    ),
}

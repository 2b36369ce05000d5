"""What training, evaluation and reports need to know of each game, beyond the traits that the simulator knows."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from gamebots_client.play.match import Seat
from gamebots_client.play.modes import DEATHMATCH, GATHER, MODES, TEAM, Mode, ModeName
from gamebots_sim.maps.loading import DEFAULT_MAP, GATHER_MAP, gather_levels, load_level
from gamebots_sim.modes.gather import enemy_seats
from neatbots.players import lineups

# A candidate's totals over its tests (matches, frags, deaths, score, opponent_frags, opponent_score, and with teams
# wins), and the ratios made of them (frag_ratio, frags_per_death, score_ratio and win_rate).
TestFigures = Mapping[str, float]

FRAG_WORTH = 0.1  # In Defend and Gather an enemy killed counts as this much of a win, so that a near miss shows.


@dataclass(frozen=True, kw_only=True)
class Game(Mode):
    """A mode, with its line-up, maps, presets, rating and rows of the report."""

    line_up: lineups.LineUp
    own_enemies: Callable[[str], list[Seat]] = lambda map_name: []  # The game brings these to a match on this map.
    default_map: str = DEFAULT_MAP
    own_maps: tuple[str, ...] = ()  # A game that has these plays them in turn, and shares no map with other games.
    preset: str  # This trains a bot for the game.
    imitation_preset: str = "imitation"  # A player with no signals of its own is recorded through this preset's.
    rating: Callable[[TestFigures], float]  # The candidate with the highest becomes the champion.
    test_figures: tuple[str, ...]  # These ratios of a test go into a run's statistics.
    headline: str = "win_rate"  # This is the figure of an evaluation that matters most.
    final_matches: int  # A new champion is shown in this many new matches.
    report_rows: Mapping[str, str] = field(default_factory=dict)  # These are the labels of the game's own measures.
    endings: Mapping[str, str] = field(default_factory=dict)  # These are the labels of the ways in which it can end.
    score_title: str = "The teams' scores"  # This heads the chart of how a match stands.

    def maps(self, chosen: str | None) -> list[str | None]:
        """Return the maps that matches take in turn. None stands for the arena's default."""
        return [*self.own_maps] if chosen is None and self.own_maps else [chosen]


def _frags_and_survival(figures: TestFigures) -> float:
    """The lesser of two ratios, so that neither hiding nor charging blindly makes a champion."""
    return min(figures["frag_ratio"], figures["frags_per_death"])


def _mean_lead(figures: TestFigures) -> float:
    """A good team soon wins every team deathmatch, so its lead counts, and not its wins."""
    return (figures["score"] - figures["opponent_score"]) / figures["matches"]


def _wins_and_near_misses(figures: TestFigures) -> float:
    return (figures["wins"] + FRAG_WORTH * figures["frags"]) / figures["matches"]


GAMES: dict[ModeName, Game] = {
    DEATHMATCH: Game(
        **vars(MODES[DEATHMATCH]),
        line_up=lineups.one_against_all,
        preset="default",
        rating=_frags_and_survival,
        test_figures=("frag_ratio", "frags_per_death", "score_ratio"),
        headline="frag_ratio",
        final_matches=10,
    ),
    TEAM: Game(
        **vars(MODES[TEAM]),
        line_up=lineups.two_teams,
        preset="teams",
        rating=_mean_lead,
        test_figures=("win_rate", "score_ratio"),
        final_matches=20,
        report_rows={"friendly_damage": "damage to teammates", "calls": "calls to teammates"},
    ),
    GATHER: Game(
        **vars(MODES[GATHER]),
        line_up=lineups.gatherers_and_enemies,
        own_enemies=lambda map_name: enemy_seats(load_level(map_name)),
        default_map=GATHER_MAP,
        own_maps=tuple(gather_levels()),
        preset="gather",
        imitation_preset="gather-imitation",
        rating=_wins_and_near_misses,
        test_figures=("win_rate",),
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

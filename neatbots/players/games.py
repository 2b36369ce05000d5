"""What training, evaluation and reports need to know of each game, beyond the traits that the simulator knows."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from gamebots_client.play.match import Seat
from gamebots_client.play.modes import CTF, DEATHMATCH, GATHER, MODES, TEAM, Mode, ModeName
from gamebots_sim.maps import flag_generator, generator
from gamebots_sim.maps.loading import DEFAULT_MAP, FLAG_MAP, GATHER_MAP, gather_levels, load_level
from gamebots_sim.modes.gather import enemy_seats
from neatbots.players import lineups

# A candidate champion's totals over its tests (matches, frags, deaths, score, opponent_frags, opponent_score and, with
# teams, wins), and the ratios made from them (frag_ratio, frags_per_death, score_ratio and win_rate).
TestFigures = Mapping[str, float]

FRAG_WORTH = 0.1  # In Defend and Gather, each kill counts as this much of a win, to reward near misses.


@dataclass(frozen=True, kw_only=True)
class Game(Mode):
    """A game mode, with its line-up, maps, presets, rating of champions and rows of the report."""

    line_up: lineups.LineUp
    own_enemies: Callable[[str], list[Seat]] = lambda map_name: []  # Seats that the game adds on a map.
    default_map: str = DEFAULT_MAP
    own_maps: tuple[str, ...] = ()  # If there are any, the game plays them in turn, and no other game uses them.
    generated_name: str = generator.NAME  # The name of the game's generated levels, with a place for the number.
    opponent: str = "hunter"  # The bot that is played against, unless another is named.
    swaps_colours: bool = False  # Whether a team plays every other match as blue, since the two bases may differ.
    preset: str  # The preset that trains a bot for this game.
    imitation_preset: str = "imitation"  # Its parts are used to record a player that has no signals of its own.
    rating: Callable[[TestFigures], float]  # The candidate that rates highest becomes the champion.
    test_figures: tuple[str, ...]  # The ratios from a champion's test that go into a run's statistics.
    headline: str = "win_rate"  # The figure of an evaluation that matters most.
    final_matches: int  # The number of fresh matches in which a run's final champion is evaluated.
    report_rows: Mapping[str, str] = field(default_factory=dict)  # Labels for the game's own measures.
    endings: Mapping[str, str] = field(default_factory=dict)  # Labels for the ways in which a match can end.
    score_title: str = "The teams' scores"  # The title of the chart of the score during a match.

    def maps(self, chosen: str | None) -> list[str | None]:
        """Return the maps that matches take in turn. None stands for the arena's default."""
        return [*self.own_maps] if chosen is None and self.own_maps else [chosen]


def _frags_and_survival(figures: TestFigures) -> float:
    """Rate by the lesser of two ratios, so that neither hiding nor charging blindly makes a champion."""
    return min(figures["frag_ratio"], figures["frags_per_death"])


def _mean_lead(figures: TestFigures) -> float:
    """Rate by the mean lead. A good team soon wins every team deathmatch, so wins would not tell teams apart."""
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
    CTF: Game(
        **vars(MODES[CTF]),
        line_up=lineups.two_teams,
        default_map=FLAG_MAP,
        generated_name=flag_generator.NAME,
        opponent="ctf-script",
        swaps_colours=True,
        preset="ctf",
        rating=_mean_lead,
        test_figures=("win_rate",),
        final_matches=20,
        report_rows={
            "takes": "flags taken",
            "captures": "captures",
            "returns": "flags returned",
            "carrier_frags": "carriers killed",
            "calls": "calls to teammates",
        },
        score_title="Captures",
    ),
}

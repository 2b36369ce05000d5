"""Team deathmatch: two sides, each with a score.

Friendly fire and linking are with the weapons, since they hold in any game that has teammates.
"""

from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import Record
from gamebots_client.play.match import Result, Seat
from gamebots_client.play.modes import BLUE, NO_TEAM, RED
from gamebots_client.play.percepts import NOBODY
from gamebots_sim.level import Level
from gamebots_sim.state.game import KEPT_KILLS


def begin(game: Record, level: Level) -> None:
    game["spares_pickups"] = True


def admit(game: Record, level: Level, pawn: Record, seat: Seat) -> None:
    pawn["team"] = choose_team(game, seat.team)


def choose_team(game: Record, wanted: int) -> int:
    """No team means red. Any number that is no team's means the smaller team, and red if they are level."""
    if wanted in (RED, BLUE, NO_TEAM):
        return BLUE if wanted == BLUE else RED
    teams = game["pawns"]["team"][game["pawns"]["present"]]
    return BLUE if (teams == BLUE).sum() < (teams == RED).sum() else RED


def standings(game: Record) -> list[int]:
    return game["contest"]["team_scores"].tolist()


def conclude(game: Record, result: Result) -> Result:
    return result.with_teams(game["pawns"]["team"][: len(result.tallies)].tolist(), standings(game))


@inner
def count_kills(game: Record) -> None:
    """A team gains a point for killing an enemy, and loses one for any other death of its own."""
    contest = game.contest
    while contest.scored_kills < game.kill_count:
        kill = game.kills[contest.scored_kills % KEPT_KILLS]
        loser = game.pawns[kill.victim].team
        if kill.killer != NOBODY and game.pawns[kill.killer].team != loser:
            contest.team_scores[game.pawns[kill.killer].team] += 1
        else:
            contest.team_scores[loser] -= 1
        contest.scored_kills += 1

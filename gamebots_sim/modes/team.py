"""Team deathmatch: two teams, each with a score.

Friendly fire and the Link Gun's linking are in `weapons`, since they apply in any game that has teammates.
"""

from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import Record
from gamebots_client.play.match import Result, Seat
from gamebots_client.play.modes import BLUE, NO_TEAM, RED
from gamebots_client.play.percepts import NOBODY
from gamebots_sim.level import Level
from gamebots_sim.state.game import KEPT_KILLS


def begin(game: Record, level: Level) -> None:
    """Prepare a match in which armor and health stay in place if the player who touches them would gain nothing."""
    game["spares_pickups"] = True


def admit(game: Record, level: Level, pawn: Record, seat: Seat) -> None:
    """Put a player on the team that its seat asks for."""
    pawn["team"] = choose_team(game, seat.team)


def choose_team(game: Record, wanted: int) -> int:
    """Return the team that a player gets when it asks for `wanted`, as a real server decides it.

    NO_TEAM gives red. Any other number that is not a team's gives the smaller team, or red if both are the same size.
    """
    if wanted in (RED, BLUE, NO_TEAM):
        return BLUE if wanted == BLUE else RED
    teams = game["pawns"]["team"][game["pawns"]["present"]]
    return BLUE if (teams == BLUE).sum() < (teams == RED).sum() else RED


def standings(game: Record) -> list[int]:
    """Return the scores of red and blue."""
    return game["contest"]["team_scores"].tolist()


def conclude(game: Record, result: Result) -> Result:
    """Return the result with each seat's team, the teams' scores and the winner added."""
    return result.with_teams(game["pawns"]["team"][: len(result.tallies)].tolist(), standings(game))


@inner
def count_kills(game: Record) -> None:
    """Score the kills since the last call. A team gains a point for killing an enemy.

    A team loses a point when one of its members is killed by itself, by a teammate or by the level.
    """
    contest = game.contest
    while contest.scored_kills < game.kill_count:
        kill = game.kills[contest.scored_kills % KEPT_KILLS]
        loser = game.pawns[kill.victim].team
        if kill.killer != NOBODY and game.pawns[kill.killer].team != loser:
            contest.team_scores[game.pawns[kill.killer].team] += 1
        else:
            contest.team_scores[loser] -= 1
        contest.scored_kills += 1

"""An arena whose results a test dictates, for checking what is made of them."""

from gamebots_client.play.match import Result
from gamebots_client.play.modes import MODES
from gamebots_client.play.tallies import new_tallies


def a_result(**columns):
    """Each column has a value for each seat."""
    tallies = new_tallies(len(next(iter(columns.values()))))
    for name, values in columns.items():
        tallies[name] = values
    return Result(tallies, 1)


class StagedArena:
    """`outcome` gives the columns of a match's tallies. The last match ends first."""

    simulated = True

    def __init__(self, outcome):
        self.outcome, self.matches = outcome, []

    def find_map(self, name):
        return name

    def play(self, matches):
        self.matches += matches
        return reversed([(place, self.result_of(match)) for place, match in enumerate(matches)])

    def result_of(self, match):
        result = a_result(**self.outcome(match))
        return in_teams(result, [seat.team for seat in match.seats]) if MODES[match.mode].has_rival_teams else result


def in_teams(result, teams):
    """The result of a game in which each team's score is the sum of its seats'."""
    return result.with_teams(teams, result.totals_by_team(teams))

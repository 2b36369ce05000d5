"""What `tournament` shows."""

from collections.abc import Sequence
from pathlib import PurePath

from gamebots_client.play.modes import TEAM
from neatbots.cli import terminal
from neatbots.cli.reporting import Reporter
from neatbots.estimates import Estimate
from neatbots.reports.grade_book import roll_rows
from neatbots.tournaments.entrant import Entrant
from neatbots.tournaments.fixtures import TournamentFormat
from neatbots.tournaments.standings import Standing

MOST_IN_PAIRS = 8  # With more entrants, a column for each would not fit a terminal.
FEWEST_SAMPLES = 5  # With fewer matches for each pair, scores and deaths have no interval that says anything.


def describe(rules: TournamentFormat) -> str:
    trial, maps = rules.trial, [PurePath(name).name for name in rules.maps]
    on = "on each of" if len(maps) > 1 else "on"
    where = f"of {trial.seconds:g} s {on} {', '.join(maps)}"
    matches = count_matches(trial.matches)
    if rules.free_for_all:
        return f"Each entrant hosts {matches} of up to {rules.free_for_all} players, {where}."
    duels = "1 duel" if trial.matches == 1 else f"{trial.matches} duels"
    what = f"{matches} between teams of {trial.team_size}" if trial.mode == TEAM else duels
    who = f"Each entrant meets at least {rules.rounds} others, in" if rules.rounds else "Each pair plays"
    return f"{who} {what} {where}."


def count_matches(count: int) -> str:
    return "1 match" if count == 1 else f"{count} matches"


def show_roll(reporter: Reporter, entrants: Sequence[Entrant]) -> None:
    """Show who has entered, and what would play for each."""
    rows = [row for entrant in entrants for row in roll_rows(entrant)]
    for row in rows:
        if row["forfeit"]:
            row["note"] = "; ".join(filter(None, [f"forfeits: {row['forfeit']}", row["note"]]))
    columns = ["name", "id", "file", "note"]
    reporter.table(columns, [[row[column] for column in columns] for row in rows], numbers=False)
    unable = sum(entrant.forfeit is not None for entrant in entrants)
    terminal.say(f"\n{len(entrants) - unable} of the {len(entrants)} entrants have something to play. Nothing was run.")


def show_notes(entrants: Sequence[Entrant]) -> None:
    """Show what was assumed about any submission, so that the teacher can check it."""
    if rows := [[entrant.name, entrant.file, "; ".join(entrant.notes)] for entrant in entrants if entrant.notes]:
        terminal.say("\nCheck these submissions:\n")
        terminal.table(["entrant", "file", "note"], rows, numbers=False)


def show_standings(reporter: Reporter, standings: Sequence[Standing], rules: TournamentFormat) -> None:
    def shown(estimate: Estimate) -> str:
        if rules.trial.matches < FEWEST_SAMPLES:
            estimate = Estimate(estimate.mean, None)
        return estimate.show(1)

    ranked = [one for one in standings if one.forfeit is None]
    columns = ranked if len(ranked) <= MOST_IN_PAIRS else []
    terminal.say(f"{describe(rules)} Intervals are 95%, and a draw is half a win.\n")
    reporter.table(
        ["", "rating", "wins, %", "score", "deaths", *[f"v {place}" for place in range(1, len(columns) + 1)]],
        [
            [f"{one.rank}. {one.name}"]
            + (
                [one.rating.show(0), one.wins.show(0, 100), shown(one.score), shown(one.deaths)]
                if one.rating
                else [""] * 4
            )
            + [f"{one.against[other.name]:.0%}" if other.name in one.against else "" for other in columns]
            for one in ranked
        ],
    )
    if forfeits := [[one.name, one.forfeit] for one in standings if one.forfeit is not None]:
        terminal.say("\nThese forfeited, and their matches count for nobody:\n")
        reporter.table(["entrant", "cause"], forfeits, numbers=False)

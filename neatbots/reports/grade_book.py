"""Writes what a teacher keeps of a tournament: the grade book's rows, a row for each match, and the logs."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import PurePath
from typing import Any

from neatbots.files.tables import Stamp, write_csv
from neatbots.files.writing import write_atomically
from neatbots.terminal_text import harmless
from neatbots.tournaments.entrant import Entrant
from neatbots.tournaments.folder import Forfeited, TournamentFolder
from neatbots.tournaments.runner import TournamentResults
from neatbots.tournaments.standings import Standing, match_rows
from neatbots.tournaments.submissions.course_sites import Student

GRADES, MATCHES = "grades.csv", "matches.csv"


def roll_rows(entrant: Entrant) -> list[dict[str, Any]]:
    """Who an entrant is and what plays for it, with a row for each student of a group."""
    notes = list(entrant.notes)
    if len(entrant.students) > 1:
        notes.insert(0, f"plays as {entrant.name}")
    handed_in = {"forfeit": entrant.forfeit, "id": "", "file": entrant.file, "note": "; ".join(notes)}
    return [{"name": one.name} | handed_in | {"id": one.id} for one in entrant.students or [Student(entrant.name)]]


def _figures(standing: Standing) -> dict[str, Any]:
    """An entrant that forfeited has no figures, so that a spreadsheet does not take them for results."""
    rating = standing.rating
    low, high = rating.interval if rating and rating.interval else (None, None)
    row = {"rank": standing.rank, "rating": rating.mean if rating else None, "rating_low": low, "rating_high": high}
    row["matches"] = standing.matches
    for key in ("wins", "score", "deaths"):
        row[key] = getattr(standing, key).mean if standing.matches else None
    return row


def grade_rows(results: TournamentResults) -> Iterator[dict[str, Any]]:
    """A row for each student, the best first."""
    by_name = {entrant.name: entrant for entrant in results.entrants}
    for standing in results.standings:
        for row in roll_rows(by_name[standing.name]):
            yield {"name": row["name"]} | _figures(standing) | row | {"forfeit": standing.forfeit}


def occasion_of(forfeited: Forfeited) -> str:
    others = [name for name in forfeited.names if name != forfeited.name]
    return f"against {', '.join(others)} on {PurePath(forfeited.map).name}" if others else "before any match"


def logs_of(results: TournamentResults) -> dict[str, str]:
    """Each entrant's forfeit, and what it printed in each match. One that did neither has an empty log."""
    parts: dict[str, list[str]] = defaultdict(list)
    for name, forfeited in results.forfeits.items():
        parts[name].append(f"== It forfeited {occasion_of(forfeited)}: {forfeited.cause}\n{forfeited.printed}")
    for _, fixture, played in results.matches:
        for name, printed in played.printed.items():
            others = ", ".join(other for other in fixture.names if other != name)
            parts[name].append(f"== Against {others} on {played.map}, match {fixture.number + 1}\n{printed}")
    return {one.name: harmless("\n".join(parts[one.name]).replace("\r\n", "\n")) for one in results.entrants}


def write_logs(results: TournamentResults, folder: TournamentFolder) -> int:
    """Each entrant that printed or forfeited gets a log. Returns how many did."""
    logs = logs_of(results)
    for name, text in logs.items():
        file = folder.log_file(name)
        if text:
            file.parent.mkdir(exist_ok=True)
            write_atomically(file, text.encode(errors="replace"))
        else:
            file.unlink(missing_ok=True)
    return sum(map(bool, logs.values()))


def write_grades(results: TournamentResults, folder: TournamentFolder, made_by: Stamp) -> None:
    write_csv(folder.path / GRADES, grade_rows(results), made_by)
    write_csv(folder.path / MATCHES, match_rows(results.outcomes), made_by, ["map"])

"""Writes what a teacher keeps of a tournament: the grade book's rows, a row for each match, and the logs."""

from collections import defaultdict
from pathlib import PurePath
from typing import Any

from neatbots.files.tables import Stamp, write_csv
from neatbots.files.writing import write_atomically
from neatbots.terminal_text import harmless
from neatbots.tournaments.entrant import Entrant, Student
from neatbots.tournaments.folder import SavedForfeit, TournamentFolder
from neatbots.tournaments.runner import TournamentResults
from neatbots.tournaments.standings import match_rows

GRADES = "grades.csv"
MATCHES = "matches.csv"


def entrant_rows(entrant: Entrant) -> list[dict[str, Any]]:
    """Return the rows that say who an entrant is and which file plays for it: one row for each student of a group."""
    notes = list(entrant.notes)
    if len(entrant.students) > 1:
        notes.insert(0, f"plays as {entrant.name}")
    return [
        {"name": one.name, "forfeit": entrant.forfeit, "id": one.id, "file": entrant.file, "note": "; ".join(notes)}
        for one in entrant.students or [Student(entrant.name)]
    ]


def grade_rows(results: TournamentResults) -> list[dict[str, Any]]:
    """Return a row for each student, the best first."""
    by_name = {entrant.name: entrant for entrant in results.entrants}
    return [
        standing.as_row() | row | {"forfeit": standing.forfeit}
        for standing in results.standings
        for row in entrant_rows(by_name[standing.name])
    ]


def occasion_of(forfeited: SavedForfeit) -> str:
    """Return a phrase for when an entrant forfeited, such as "against hunter on DM-Box"."""
    others = [name for name in forfeited.names if name != forfeited.name]
    return f"against {', '.join(others)} on {PurePath(forfeited.map).name}" if others else "before any match"


def logs_of(results: TournamentResults) -> dict[str, str]:
    """Return each entrant's log: its forfeit, and what it printed in each match. The log is empty if it has neither."""
    parts: dict[str, list[str]] = defaultdict(list)
    for name, forfeited in results.forfeits.items():
        parts[name].append(f"== It forfeited {occasion_of(forfeited)}: {forfeited.cause}\n{forfeited.printed}")
    for _, fixture, played in results.matches:
        for name, printed in played.printed.items():
            others = ", ".join(other for other in fixture.names if other != name)
            parts[name].append(f"== Against {others} on {played.map}, match {fixture.number + 1}\n{printed}")
    return {one.name: harmless("\n".join(parts[one.name]).replace("\r\n", "\n")) for one in results.entrants}


def write_logs(logs: dict[str, str], folder: TournamentFolder) -> None:
    """Write a log for each entrant that printed or forfeited, and delete the old logs of the others."""
    for name, text in logs.items():
        file = folder.log_file(name)
        if text:
            file.parent.mkdir(exist_ok=True)
            write_atomically(file, text.encode(errors="replace"))
        else:
            file.unlink(missing_ok=True)


def write_grades(results: TournamentResults, folder: TournamentFolder, made_by: Stamp) -> None:
    """Write `grades.csv` and `matches.csv` in the tournament's folder."""
    write_csv(folder.path / GRADES, grade_rows(results), made_by)
    write_csv(folder.path / MATCHES, match_rows(results.outcomes), made_by, ["map"])

"""What `tournament` and `check` return."""

from pathlib import Path
from typing import Any

from neatbots.api.results import Rows, StampedResult
from neatbots.reports.grade_book import entrant_rows
from neatbots.tournaments.entrant import Entrant
from neatbots.tournaments.standings import Standing

MOST_SHOWN = 5  # The repr of a tournament names this many entrants.


class Tournament(StampedResult):
    """The result of a tournament. `standings`, `matches` and `entrants` are tables, which pandas takes as they are.

    Attributes:
        ranking: Each entrant's figures with their intervals, and its share of wins `against` each other. The best
            come first, and those who forfeited last. It is empty after `list_only`.
        matches: A row for each match: its `map`, `match`, `match_seed` and `winner`, and for each seat N its
            `entrant_N`, `score_N` and `deaths_N`.
        entry_list: The entrants, in the order in which they were given.
        logs: What each entrant printed in a process of its own, and the traceback of its forfeit, by its name.
        played: How many of the matches were played now, and not found in the folder.
        description: A sentence that says who played whom, how often and where.
        folder: Where the pages, the grade book, the logs and the replays are, or None if they were not kept.
    """

    ranking: list[Standing]
    matches: Rows
    entry_list: list[Entrant]
    logs: dict[str, str]
    played: int = 0
    description: str = ""
    folder: Path | None = None

    @property
    def standings(self) -> Rows:
        """A row for each entrant, the best first, with its rank, rating, means and any forfeit."""
        return [standing.as_row() for standing in self.ranking]

    @property
    def entrants(self) -> Rows:
        """A row for each student or bot: its `name` and `id`, the `file` that plays, a `note` and any `forfeit`."""
        return [row for entrant in self.entry_list for row in entrant_rows(entrant)]

    @property
    def rows(self) -> Rows:
        """The standings, or the entrants after `list_only`."""
        return self.standings or self.entrants

    def as_data(self) -> dict[str, Any]:
        """Return what `neatbots tournament` prints as JSON."""
        if not self.ranking:
            return {"entrants": self.entrants}
        data = {"standings": [standing.as_data() for standing in self.ranking], "matches": len(self.matches)}
        if self.folder:
            data.update(entrants=self.entrants, played=self.played, folder=str(self.folder))
        return data

    def __repr__(self) -> str:
        places = [f"{one.rank}. {one.name}" if one.rank else f"{one.name} (forfeit)" for one in self.ranking]
        names = places or [entrant.name for entrant in self.entry_list]
        shown = ", ".join(names[:MOST_SHOWN]) + (", ..." if len(names) > MOST_SHOWN else "")
        return f"Tournament(entrants={len(names)}, matches={len(self.matches)}: {shown})"


class SubmissionCheck(StampedResult):
    """The result of playing one submission under a tournament's rules.

    Attributes:
        standing: The submission's name and figures, and the cause of its `forfeit` if it has one.
        opponent: The name of the bot that it played.
        failure: A sentence that says who would forfeit, when and why, or None if it passes.
        file: The file of the submission that played.
        notes: What was assumed about the submission.
        log: What it printed, and its traceback.
        log_file: The file that has the log, if there is anything in it.
        replay: Its first match, or else the one in which it failed.
        rows: A row for each match, as in `Tournament.matches`.
    """

    standing: Standing
    opponent: str
    failure: str | None
    file: str
    notes: tuple[str, ...]
    log: str
    log_file: Path
    replay: Path | None
    rows: Rows

    @property
    def passed(self) -> bool:
        return self.failure is None

    def as_data(self) -> dict[str, Any]:
        """Return what `neatbots check` prints as JSON."""
        return self.standing.as_data() | {"replay": self.replay and str(self.replay), "file": self.file}

    def __repr__(self) -> str:
        passes = f"{self.standing.name} passes, and won {self.standing.wins.mean:.0%} against {self.opponent}"
        return f"SubmissionCheck({self.failure or passes})"

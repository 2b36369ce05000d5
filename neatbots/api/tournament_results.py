"""What `tournament` and `check` return."""

from pathlib import Path
from typing import Any

from neatbots.api.results import Rows, StampedResult
from neatbots.reports.grade_book import entrant_rows
from neatbots.tournaments.entrant import Entrant
from neatbots.tournaments.standings import Standing

MOST_SHOWN = 5  # The repr of a tournament names this many entrants.


class Tournament(StampedResult):
    """The result of `tournament`: the standings, the matches and the entrants.

    `standings`, `matches` and `entrants` are lists of dictionaries, which `pandas.DataFrame` accepts as they are.

    Attributes:
        ranking: A `Standing` for each entrant, with the best first and those who forfeited last. Each has its `name`,
            `rank`, `rating`, `wins`, `score`, `deaths`, number of `matches`, any `forfeit`, and its share of wins
            `against` each other entrant. The list is empty after `list_only`.
        matches: A row for each match, as in `matches.csv`: its `map`, `match`, `match_seed` and `winner`, and for each
            seat N its `entrant_N`, `score_N` and `deaths_N`.
        entry_list: The entrants as objects, in the order in which they were given.
        logs: What each entrant printed, and the traceback of any forfeit, by the entrant's name. Output is captured
            only from entrants that ran in their own process.
        played: How many of the matches this call played. The rest were already in the folder.
        description: A sentence that says who played whom, how often and where.
        folder: The folder with the pages, the grade book, the logs and the replays, or None if nothing was kept.
        provenance: The version, settings and seeds that produced the result.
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
        """A row for each entrant, the best first, with its rank, rating, means and any forfeit, as in `grades.csv`."""
        return [standing.as_row() for standing in self.ranking]

    @property
    def entrants(self) -> Rows:
        """A row for each student or bot: its `name` and `id`, the `file` that plays, a `note` and any `forfeit`."""
        return [row for entrant in self.entry_list for row in entrant_rows(entrant)]

    @property
    def rows(self) -> Rows:
        """The main table: `standings`, or `entrants` after `list_only`."""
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
    """The result of `check`: how one submission did under a tournament's rules.

    Attributes:
        standing: The submission's `name`, its `wins`, `score` and `deaths`, and the cause of its `forfeit` if it has
            one.
        opponent: The name of the bot that the submission played against.
        failure: A sentence that says who would forfeit, when and why, or None if the submission passes.
        file: Which of the submission's files was played.
        notes: Anything that had to be assumed about the submission.
        log: What the submission printed, and the traceback of any error.
        log_file: The file that holds the log. It exists only if the log is not empty.
        replay: The replay of the first match, or of the match in which the submission failed. It is None if no match
            began.
        rows: A row for each match, as in `Tournament.matches`.
        provenance: The version, settings and seeds that produced the result.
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
        """Whether the check ended without a forfeit."""
        return self.failure is None

    def as_data(self) -> dict[str, Any]:
        """Return what `neatbots check` prints as JSON."""
        return self.standing.as_data() | {"replay": self.replay and str(self.replay), "file": self.file}

    def __repr__(self) -> str:
        passes = f"{self.standing.name} passes, and won {self.standing.wins.mean:.0%} against {self.opponent}"
        return f"SubmissionCheck({self.failure or passes})"

"""Adds up people's votes on who is human."""

import logging
from dataclasses import field
from pathlib import Path
from typing import Any, Self

from neatbots.api.arguments import PathLike, PathList, checked
from neatbots.api.results import Rows, StampedResult
from neatbots.errors import BadInput
from neatbots.files.tables import Stamp
from neatbots.files.writing import write_keeping
from neatbots.recordings.people import votes as voting
from neatbots.recordings.people.votes import USUAL_FILE, Vote, VoteTotals
from neatbots.runs.stamps import stamp_call

log = logging.getLogger(__name__)


class VoteSummary(StampedResult):
    """The result of `votes`: the totals of people's votes on who is human.

    Only votes from a fair test count towards the totals. `notes` says why any others were left out.

    Attributes:
        files: The votes files that were read.
        votes: Every vote, whether it counts or not.
        players: Each player's humanness, the highest first. That is the share of people's verdicts on it that said
            "human".
        judges: Each judge's accuracy, the highest first. That is the share of their verdicts that were right.
        provenance: The version, settings and seeds that produced the result.
    """

    files: list[Path]
    votes: list[Vote] = field(repr=False)
    players: list[VoteTotals] = field(repr=False)
    judges: list[VoteTotals] = field(repr=False)

    @classmethod
    def of(cls, files: list[Path], votes: list[Vote], provenance: Stamp) -> Self:
        """Add up votes that have already been read.

        Args:
            files: The files that the votes came from.
            votes: The votes.
            provenance: The record of the call that produced the summary.

        Returns:
            The totals for each player and each judge.
        """
        players, judges = voting.add_up(votes)
        return cls(files=files, votes=votes, players=players, judges=judges, provenance=provenance)

    @property
    def rows(self) -> Rows:
        """A row for each player's humanness, and then for each judge's accuracy, with its 95% interval."""
        rows = []
        for measure, side in (("humanness", self.players), ("accuracy", self.judges)):
            for totals in side:
                row: dict[str, Any] = {"measure": measure, **totals.as_data()}
                row["low"], row["high"] = row.pop("interval") or (None, None)
                rows.append(row)
        return rows

    @property
    def vote_rows(self) -> Rows:
        """A row for each vote."""
        return [vote.as_row() for vote in self.votes]

    @property
    def notes(self) -> list[str]:
        """A sentence for each reason why some votes do not count."""
        return voting.explain_kept_apart(self.votes)

    def tables(self) -> tuple[list[list[str]], list[list[str]]]:
        """Return a table of the players and one of the judges, as text. Each row has a name, a kind and a figure."""
        return voting.table_rows(self.players), voting.table_rows(self.judges)

    def as_data(self) -> dict[str, Any]:
        """Return the totals as plain data, as `neatbots votes` prints them in JSON."""
        return {
            "votes": len(voting.counted(self.votes)),
            "kept_apart": voting.count_kept_apart(self.votes),
            "players": [totals.as_data() for totals in self.players],
            "judges": [totals.as_data() for totals in self.judges],
        }

    def save_csv(self, file: PathLike) -> None:
        """Write every vote to a CSV file, including those that do not count.

        Args:
            file: The file to write. An existing file that differs is kept under a numbered name.

        Raises:
            BadInput: If `file` is one of the votes files themselves.
        """
        path = Path(file)
        if path.exists() and any(one.exists() and path.samefile(one) for one in self.files):
            raise BadInput(f"{path} is the file of votes itself; choose another for the CSV")
        write_keeping(path, voting.as_csv(self.votes, self.provenance))
        log.info("Wrote %s to %s.", voting.count_of(len(self.votes)), path)


@checked
def votes(files: PathList = USUAL_FILE) -> VoteSummary:
    """Add up the votes that were cast in blind matches of `fight`, and on the clips of `judge`.

    Args:
        files: A votes file, or a list of them. A vote that is in more than one file counts once.

    Returns:
        Each player's humanness and each judge's accuracy, with 95% intervals, and the votes themselves.

    Raises:
        BadInput: If a file is missing or damaged.
    """
    provenance = stamp_call("votes", locals())
    paths = [Path(file).expanduser() for file in files]
    for path in paths:
        if not path.exists():
            raise BadInput(
                f"there are no votes in {path} yet; cast some with neatbots fight `blind=True` or neatbots judge"
            )
    return VoteSummary.of(paths, voting.read_pooled(paths), provenance)

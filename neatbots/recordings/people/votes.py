"""Judges' votes on who is human: the file that stores them, their totals, and their export as CSV."""

import logging
import os
from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal, NamedTuple, Self

from pydantic import BaseModel, ConfigDict, Field

from gamebots_client.documents.locks import Locked, locked
from neatbots.errors import BadInput, NeatbotsError
from neatbots.estimates import Estimate, share_of
from neatbots.files.rescue import rescue
from neatbots.files.tables import Stamp, csv_bytes
from neatbots.files.writing import read_json, validated, write_json

log = logging.getLogger(__name__)

FORMAT = "neatbots votes"
VERSION = 2
"""The newest version, in which every file of votes is saved.

- Version 1 knows judges and players by their names alone.
- Version 2 adds the three digests, and `kept_apart`.
"""
USUAL_FILE = "votes.json"
LOCK_SECONDS = 2.0
SHOWN_DIGITS = 8  # The characters of a digest that a table shows.
Kind = Literal["human", "bot"]

Unfairness = Literal["alone", "idle target", "own recordings", "seen before"]
UNFAIRNESS: dict[Unfairness, str] = {
    "alone": "fewer than two people were playing",
    "idle target": "the person who was judged was not playing",
    "own recordings": "the recordings may be the judge's own",
    "seen before": "the judge had seen the clip before",
}


class Identity(NamedTuple):
    """A player or a judge.

    Attributes:
        name: The name to show.
        kind: "human" or "bot".
        digest: A hash that identifies the player whatever its name is. If it is empty, the name identifies it.
    """

    name: str
    kind: Kind
    digest: str = ""

    @property
    def key(self) -> tuple[Kind, str, str]:
        """A value that is equal for two identities exactly when they are the same player."""
        return self.kind, self.digest, "" if self.digest else self.name


class Vote(BaseModel):
    """One judge's verdict on one player, in a blind match or on a clip."""

    model_config = ConfigDict(strict=True, frozen=True)
    time: str = Field(default_factory=lambda: datetime.now(UTC).isoformat(timespec="seconds"))
    """When the vote was cast, in ISO 8601 form and in UTC."""
    test: Literal["match", "clip"]
    """Whether the judge played in a blind match, or watched a clip."""
    map: str
    """The name of the level."""
    judge: str
    """The judge's name."""
    judge_is: Kind = "human"
    """Whether the judge is a person or a bot."""
    player: str
    """The name of the player who was judged."""
    player_is: Kind
    """What that player really is."""
    said: Kind
    """What the judge said that the player is."""
    judge_digest: str = ""
    """A digest that identifies the judge whatever it is called. If it is empty, the name does."""
    player_digest: str = ""
    """A digest that identifies the player whatever it is called. If it is empty, the name does."""
    clip_digest: str = ""
    """A digest that identifies the clip. It is empty for a vote in a match."""
    kept_apart: Unfairness | None = None
    """Why the test was unfair, or None if it was fair. An unfair vote is saved, but counts in no figure."""

    @classmethod
    def by(cls, judge: Identity, player: Identity, **verdict: Any) -> Self:
        """Make a judge's vote on a player. `verdict` has the other fields."""
        verdict.update(judge=judge.name, judge_is=judge.kind, judge_digest=judge.digest)
        return cls(player=player.name, player_is=player.kind, player_digest=player.digest, **verdict)

    @property
    def is_right(self) -> bool:
        """Whether the judge's verdict matches what the player really is."""
        return self.said == self.player_is

    def as_row(self) -> dict[str, object]:
        """Return the vote as a table's row, with the extra column `right` as 1 or 0."""
        return self.model_dump() | {"right": int(self.is_right)}

    @property
    def judge_identity(self) -> Identity:
        """The judge's name, kind and digest together."""
        return Identity(self.judge, self.judge_is, self.judge_digest)

    @property
    def player_identity(self) -> Identity:
        """The judged player's name, kind and digest together."""
        return Identity(self.player, self.player_is, self.player_digest)


class _VotesFile(BaseModel):
    """The verdicts of judges on who is human, usually in a file named `votes.json`."""

    votes: list[Vote]
    """The votes, in the order in which they were added."""


def read_votes(path: Path) -> list[Vote]:
    """Read a file of votes of any version.

    Raises:
        BadInput: If the file cannot be read, is damaged, or is not a file of votes.
    """
    return validated(path, _VotesFile, read_json(path, FORMAT, VERSION)).votes


def read_pooled(paths: Iterable[Path]) -> list[Vote]:
    """Read several files of votes. A vote that is in more than one, as when a file began as a copy, counts once."""
    pooled: list[Vote] = []
    for path in paths:
        earlier = Counter(pooled)
        for vote in read_votes(path):
            earlier[vote] -= 1
            if earlier[vote] < 0:
                pooled.append(vote)
    return pooled


def write_votes(path: Path, votes: Iterable[Vote]) -> None:
    """Write a file of votes, replacing whatever it held. To add to a shared file, use `VoteFile`."""
    write_json(path, FORMAT, VERSION, {"votes": [vote.model_dump() for vote in votes]})


class VoteFile:
    """Adds votes to a file as they are cast. Several processes may share the file, even at once or through links.

    Attributes:
        path: The file.
        votes: What the file held when it was last read or written.
        unsaved: The votes that have been cast but are not in the file yet.
        new_votes: Every vote that was cast through this object.

    Raises:
        BadInput: If the file's folder cannot be written, or the file is damaged.
    """

    def __init__(self, path: Path) -> None:
        self.path = path.expanduser()
        self._file = Path(os.path.realpath(self.path))
        folder = self._file.parent
        if not folder.is_dir() or not os.access(folder, os.W_OK):
            raise BadInput(f"votes cannot be saved in {folder}, which is not a folder that you may write in")
        self.votes = self._read()
        self.unsaved: list[Vote] = []
        self.new_votes: list[Vote] = []

    def _read(self) -> list[Vote]:
        return read_votes(self._file) if os.path.lexists(self._file) else []

    def cast(self, vote: Vote) -> None:
        """Save a vote. If that raises `NeatbotsError`, the vote stays in `unsaved` for the next `cast` or `save`."""
        self.new_votes.append(vote)
        self.unsaved.append(vote)
        self.save()

    def cast_or_warn(self, vote: Vote) -> None:
        """Save a vote, and only warn if that fails, since a full disk must not end a game."""
        try:
            self.cast(vote)
        except NeatbotsError as failure:
            log.warning("%s. It will be tried again.", failure)

    def save(self, wait: float = LOCK_SECONDS) -> None:
        """Add the unsaved votes to the file, waiting up to `wait` seconds for another process to finish with it.

        Raises:
            NeatbotsError: If they cannot be saved. They then stay in `unsaved`.
        """
        if not self.unsaved:
            return
        try:
            with locked(self._file.with_name(f".{self._file.name}.lock"), wait=wait):
                votes = self._read() + self.unsaved
                write_votes(self._file, votes)
                self.votes = votes
                self.unsaved = []
        except (Locked, NeatbotsError, OSError) as error:
            raise NeatbotsError(f"{count_of(len(self.unsaved))} could not be saved: {error}") from None

    def rescue_unsaved(self) -> str:
        """Write the unsaved votes to a temporary folder, and return a sentence that tells the user the outcome."""
        return rescue(self.path.name, lambda path: write_votes(path, self.unsaved))


def count_of(votes: int) -> str:
    """Return words such as "1 vote" or "3 votes"."""
    return "1 vote" if votes == 1 else f"{votes} votes"


def counted(votes: Iterable[Vote]) -> list[Vote]:
    """Return the votes that came from a fair test."""
    return [vote for vote in votes if vote.kept_apart is None]


def count_kept_apart(votes: Iterable[Vote]) -> Counter[Unfairness]:
    """Count the votes that came from an unfair test, by the reason for which each is not counted."""
    return Counter(vote.kept_apart for vote in votes if vote.kept_apart)


def explain_kept_apart(votes: Iterable[Vote]) -> list[str]:
    """Return a sentence for each reason why some of these votes do not count."""
    counts = count_kept_apart(votes)
    return [f"Not counted: {count_of(count)}, since {UNFAIRNESS[reason]}." for reason, count in counts.items()]


class VoteTotals(NamedTuple):
    """One player's humanness, or one judge's accuracy, from the votes that count.

    Attributes:
        name: The player's or the judge's name.
        kind: "human" or "bot".
        votes: The number of votes on the player, or by the judge.
        share: The share of those votes that said "human" of the player, or that the judge got right. It is None if
            there are no votes.
        digest: The hash that identifies a bot or an anonymous person. It is empty for a named person.
    """

    name: str
    kind: Kind
    votes: int
    share: Estimate | None
    digest: str = ""

    def shown(self) -> str:
        """Format the share for a table.

        Returns:
            Text such as "50% (24% to 76%) of 10", or "no votes".
        """
        if self.share is None or self.share.interval is None:
            return "no votes"
        return "{:.0%} ({:.0%} to {:.0%}) of {}".format(self.share.mean, *self.share.interval, self.votes)

    def as_data(self) -> dict[str, object]:
        """Convert the totals to plain data, for JSON.

        Returns:
            A dictionary with the keys `name`, `is`, `digest`, `votes`, `share` and `interval`.
        """
        return {
            "name": self.name,
            "is": self.kind,
            "digest": self.digest or None,
            "votes": self.votes,
            "share": self.share.mean if self.share else None,
            "interval": self.share.interval if self.share else None,
        }


def _totals(who: Identity, outcomes: list[bool]) -> VoteTotals:
    return VoteTotals(who.name, who.kind, len(outcomes), share_of(outcomes) if outcomes else None, who.digest)


def humanness_of(player: Identity, votes: Sequence[Vote]) -> VoteTotals:
    """Return the share of human judges' votes on a player that said "human". Votes by bots do not count."""
    on_it = [vote for vote in votes if vote.player_identity.key == player.key and vote.judge_is == "human"]
    return _totals(player, [vote.said == "human" for vote in on_it])


def accuracy_of(judge: Identity, votes: Sequence[Vote]) -> VoteTotals:
    """Return the share of a judge's verdicts that were right."""
    return _totals(judge, [vote.is_right for vote in votes if vote.judge_identity.key == judge.key])


def add_up(votes: Sequence[Vote]) -> tuple[list[VoteTotals], list[VoteTotals]]:
    """Return every player's humanness and every judge's accuracy, from the votes that count, the highest first."""
    fair = counted(votes)
    players = [humanness_of(player, fair) for player in _distinct(vote.player_identity for vote in fair)]
    judges = [accuracy_of(judge, fair) for judge in _distinct(vote.judge_identity for vote in fair)]
    for side in (players, judges):
        side.sort(key=lambda one: -one.share.mean if one.share else 1.0)
    return players, judges


def _distinct(identities: Iterable[Identity]) -> list[Identity]:
    """Return each player once, under the last name that it had."""
    return list({one.key: one for one in identities}.values())


def table_rows(side: Sequence[VoteTotals]) -> list[list[str]]:
    """Return a row of name, kind and share for each total. Namesakes get the start of their digests appended."""
    namesakes = Counter((one.name, one.kind) for one in side)
    rows = []
    for one in side:
        name = one.name
        if one.digest and namesakes[one.name, one.kind] > 1:
            name += f" #{one.digest[:SHOWN_DIGITS]}"
        rows.append([name, one.kind, one.shown()])
    return rows


def as_csv(votes: Sequence[Vote], made_by: Stamp | None = None) -> bytes:
    """Return every vote as CSV, with the reason in `kept_apart` for one that does not count."""
    columns = ["time", "test", "map", "judge", "judge_is", "player", "player_is", "said", "right", "kept_apart"]
    return csv_bytes(map(Vote.as_row, votes), made_by, [*columns, "judge_digest", "player_digest", "clip_digest"])

"""Makes sure that the votes and matches of `fight` and `judge` reach the disk, however the page ends."""

import logging
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from neatbots.errors import NeatbotsError
from neatbots.pages.fight.saving import MatchSaver
from neatbots.recordings.people.votes import VoteFile, count_of

log = logging.getLogger(__name__)

RETRY_SECONDS = 2.0
LAST_LOCK_SECONDS = 5.0  # The last try waits this long for another process to finish with the votes.


@dataclass(eq=False)
class Autosave:
    """Saves votes and matches, and tries again after a failure. Any thread may call its methods.

    Attributes:
        vote_file: The votes to save, or None if there are none.
        saver: The recorder of matches, or None if they are not saved.
        on_saved: Called with the paths of the replays and recordings that have been written.
    """

    vote_file: VoteFile | None = None
    saver: MatchSaver | None = None
    on_saved: Callable[[list[Path]], None] = lambda files: None

    def __post_init__(self) -> None:
        self._lock = threading.Lock()

    def save_match(self) -> None:
        """Save the match that has just ended. A failure, such as a full disk, is logged and does not end the game."""
        with self._lock:
            if self.vote_file and self.vote_file.unsaved:
                unsaved = count_of(len(self.vote_file.unsaved))
                log.warning("Not saved yet: %s. Keep the game running, and it tries again.", unsaved)
            try:
                self._write(MatchSaver.save)
            except NeatbotsError as failure:
                log.error("%s\nIt will be tried again, so keep the game running.", failure)

    def retry_votes(self) -> None:
        """Try again to write any unsaved votes, without waiting for their file's lock. A failure is silent."""
        with self._lock, suppress(NeatbotsError):
            if self.vote_file and self.vote_file.unsaved:
                self.vote_file.save(wait=0.0)
                log.info("All the votes are saved in %s.", self.vote_file.path)

    def retry_matches(self) -> None:
        """Try again to write any replays and recordings that are still due. A failure is silent."""
        with self._lock, suppress(NeatbotsError):
            self._write(MatchSaver.write_due)

    def finish(self) -> str:
        """Try everything once more, and put what still fails in a temporary folder.

        Returns:
            The text of the error to report. It is empty if everything was saved where it was meant to be.
        """
        lines = []
        with self._lock:
            if self.vote_file:
                try:
                    self.vote_file.save(wait=LAST_LOCK_SECONDS)
                except NeatbotsError as failure:
                    lines += [str(failure), self.vote_file.rescue_unsaved()]
            if self.saver:
                try:
                    self._write(MatchSaver.save)
                except NeatbotsError as failure:
                    lines += [str(failure), *self.saver.rescue_due()]
        return "\n".join(lines)

    def _write(self, write: Callable[[MatchSaver], list[Path]]) -> None:
        files = write(self.saver) if self.saver else []
        if files:
            self.on_saved(files)

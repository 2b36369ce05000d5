"""Sees that the votes and matches of `fight` and `judge` reach the disk, however the command ends."""

import contextlib
import queue
import threading
from collections.abc import Coroutine
from pathlib import Path
from typing import TYPE_CHECKING, Any

from neatbots.cli import terminal
from neatbots.errors import NeatbotsError

if TYPE_CHECKING:
    from neatbots.pages.fight.saving import MatchSaver
    from neatbots.recordings.people.votes import VoteFile

RETRY_SECONDS = 2.0
LAST_LOCK_SECONDS = 5.0  # The last try waits this long for another sitting to finish with the votes.
STOP_SECONDS = 10.0  # A game that takes longer than this to stop is stuck, as in a plugin's endless loop.


def stop_serving(closing: Coroutine[Any, Any, None]) -> None:
    """Run `closing` in the reactor's thread. Neither its failure nor a stuck game keeps the caller from saving."""
    from gamebots_client.net import reactor_thread

    outcomes = queue.SimpleQueue[object]()
    reactor_thread.start(closing, outcomes.put)
    with contextlib.suppress(queue.Empty):
        outcomes.get(timeout=STOP_SECONDS)


class Saving:
    """Saves, tries again after a failure, and tells the terminal. Either thread may call it."""

    def __init__(self, box: "VoteFile | None", saver: "MatchSaver | None" = None) -> None:
        self._box = box
        self._saver = saver
        self._lock = threading.Lock()

    def save_match(self) -> None:
        """Save the match that has just ended. A full disk does not end the game."""
        with self._lock:
            if failure := self._save_match():
                with terminal.if_open():
                    terminal.complain(f"error: {failure}\nIt will be tried again, so keep this command running.")

    def retry_votes(self) -> None:
        with self._lock, contextlib.suppress(NeatbotsError):
            if self._box and self._box.unsaved:
                self._box.save(wait=0.0)
                with terminal.if_open():
                    terminal.note(f"All the votes are saved in {self._box.path}.")

    def retry_matches(self) -> None:
        with self._lock, contextlib.suppress(NeatbotsError):
            if self._saver:
                _announce(self._saver.write_due())

    def finish(self) -> str:
        """Try everything once more, and put what still fails in a temporary folder.

        Returns the text of the error to report, which is empty if all is saved where it was meant to be.
        """
        with self._lock:
            lines = self._finish_votes()
            if self._saver and (failure := self._save_match()):
                lines += [failure, *self._saver.rescue_due()]
            return "\n".join(lines)

    def _save_match(self) -> str:
        """Returns what failed, if anything did."""
        try:
            _announce(self._saver.save() if self._saver else [])
        except NeatbotsError as failure:
            return str(failure)
        return ""

    def _finish_votes(self) -> list[str]:
        if self._box is None:
            return []
        try:
            self._box.save(wait=LAST_LOCK_SECONDS)
        except NeatbotsError as failure:
            return [str(failure), self._box.rescue_unsaved()]
        return []


def _announce(files: list[Path]) -> None:
    from neatbots.pages.fight.saving import RECORDING_ENDING

    if not files:
        return
    recordings = [file for file in files if file.name.endswith(RECORDING_ENDING)]
    replays = [file for file in files if file not in recordings]
    with terminal.if_open():
        terminal.say(f"Wrote {', '.join(map(str, files))}. Next:")
        if replays:
            terminal.say(f"  {terminal.command_line('watch', replays[-1])}")
        if recordings:
            pupil = recordings[0].with_name("me.json")
            terminal.say(f"  {terminal.command_line('imitate', recordings[0], '--out', pupil)}")

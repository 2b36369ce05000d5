"""The folder in which one entrant plays one match."""

import os
from contextlib import suppress
from pathlib import Path

from neatbots.tournaments.entrant import Entrant
from neatbots.tournaments.faults import Forfeit
from neatbots.tournaments.processes.limits import KEPT_OUTPUT, MOST_WRITTEN_MB, WROTE_TOO_MUCH
from neatbots.tournaments.submissions.unpacking import copy_files


class WorkFolder:
    """An entrant's folder for one match, with a fresh copy of its submission and room for its temporary files."""

    def __init__(self, path: Path, entrant: Entrant) -> None:
        self.path = path
        self.entrant = entrant
        self.submission = path / "submission" if entrant.folder else None
        if entrant.folder and self.submission:
            copy_files(entrant.folder, self.submission)
        self._size_at_start = self._size()

    def written(self) -> int:
        """Return how many bytes the entrant has added to the folder."""
        return self._size() - self._size_at_start

    def check_written(self) -> None:
        """Raise `Forfeit` if the entrant has written more than the limit."""
        if self.written() >= MOST_WRITTEN_MB << 20:
            raise Forfeit(WROTE_TOO_MUCH)

    def read_output(self, name: str) -> str:
        """Return the text of a file that the entrant's process wrote, cut to the limit on output."""
        data = b""
        with suppress(OSError), (self.path / name).open("rb") as file:
            data = file.read(KEPT_OUTPUT + 1)
        text = data[:KEPT_OUTPUT].decode(errors="replace").rstrip("\n") + "\n" if data else ""
        if len(data) > KEPT_OUTPUT:
            text += f"(Only the first {KEPT_OUTPUT:,} bytes of a match are kept.)\n"
        return text

    def _size(self) -> int:
        size = 0
        waiting = [str(self.path)]
        while waiting:
            with suppress(OSError), os.scandir(waiting.pop()) as listing:
                for entry in listing:
                    if entry.is_dir(follow_symlinks=False):
                        waiting.append(entry.path)
                    else:
                        size += entry.stat(follow_symlinks=False).st_size
        return size

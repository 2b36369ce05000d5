"""The entrants of one match, with the processes in which their scripts run."""

import tempfile
from collections.abc import Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from gamebots_client.kernels.records import Array
from gamebots_client.level.navgraph import NavGraph
from gamebots_client.play.match import Description, PlayerFactory
from gamebots_client.play.percepts import Needs
from neatbots.errors import BadInput
from neatbots.players.composite import CompositePlayer
from neatbots.terminal_text import harmless
from neatbots.tournaments.entrant import SCRIPT, Entrant
from neatbots.tournaments.faults import Forfeit, MachineFault, ProcessKilled, is_disk_full, raise_if_machine_fault
from neatbots.tournaments.folder import SavedForfeit
from neatbots.tournaments.processes.limits import WROTE_TOO_MUCH, ProcessLimits
from neatbots.tournaments.processes.script_process import ScriptProcess
from neatbots.tournaments.processes.work_folder import WorkFolder

FAULTS = (Forfeit, BadInput, MachineFault)  # A submission that cannot be copied raises BadInput.


class Seating:
    """A Player for the seats that have scripts. It raises nothing: the first fault is kept, and ends the match."""

    def __init__(self, by_seat: Sequence[Entrant], limits: ProcessLimits, scratch: Path) -> None:
        self.by_seat = by_seat
        self.limits = limits
        self._scratch = scratch
        self.forfeit: SavedForfeit | None = None
        self.was_killed = False  # The one who forfeited had its process killed.
        self.machine_fault: MachineFault | None = None
        self.printed: dict[str, str] = {}  # This is by entrant, and is whole once the seating is closed.
        self.cleanup = ExitStack()
        self._processes: dict[int, ScriptProcess] = {}
        self._folders: dict[int, WorkFolder] = {}

    @property
    def has_failed(self) -> bool:
        return self.forfeit is not None or self.machine_fault is not None

    def players(self) -> PlayerFactory:
        return partial(CompositePlayer, more_types={SCRIPT: self._on_level})

    def _on_level(self, graph: NavGraph, size: int, description: Description) -> "Seating":
        self._graph = graph
        return self

    def new_folder(self, row: int) -> WorkFolder:
        try:
            folder = tempfile.TemporaryDirectory(dir=self._scratch, ignore_cleanup_errors=True)
        except OSError as error:
            raise_if_machine_fault(error)
            raise
        self._folders[row] = WorkFolder(Path(self.cleanup.enter_context(folder)), self.by_seat[row])
        return self._folders[row]

    def fail(self, row: int, fault: Exception) -> None:
        """End the match for a fault in this seat. While the disk is full, anything may fail, so nobody is blamed."""
        if self.has_failed:
            return
        if is_disk_full(self._scratch) and not str(fault).endswith(WROTE_TOO_MUCH):
            self.machine_fault = MachineFault(self._full_disk())
        elif isinstance(fault, MachineFault):
            self.machine_fault = fault
        else:
            self.forfeit = SavedForfeit(name=self.by_seat[row].name, cause=harmless(fault))
            self.was_killed = isinstance(fault, ProcessKilled)

    def _full_disk(self) -> str:
        message = f"the disk that holds {self._scratch.parent} is full"
        for folder in self._folders.values():
            megabytes = folder.written() >> 20
            if megabytes > 0:
                message += f", and {folder.entrant.name} had written {megabytes} MB"
        return f"{message}; make room, or choose another `out=`"

    def keep_output(self, row: int, text: str) -> None:
        name = self.by_seat[row].name
        if text:
            self.printed[name] = text + self.printed.get(name, "")  # Seats are closed from the last to the first.

    def start(self, row: int, graph: NavGraph | None, seed: int) -> ScriptProcess:
        process = ScriptProcess(self.new_folder(row), self.limits, graph, seed)
        self.cleanup.callback(lambda: self.keep_output(row, process.close()))
        return process

    def seat(self, row: int, description: Description, seed: int) -> Needs:
        try:
            if not self.has_failed:
                self._processes[row] = self.start(row, self._graph, seed)
                return self._processes[row].needs()
        except FAULTS as fault:
            self.fail(row, fault)
        return Needs()

    def act(self, percepts: Array, orders: Array, rows: Array) -> None:
        for row in rows.tolist():
            try:
                if not self.has_failed:
                    self._processes[row].decide(percepts[row : row + 1], orders[row : row + 1])
            except FAULTS as fault:
                self.fail(row, fault)

    def take_log(self, row: int) -> list[str]:
        return self._processes[row].take_log() if row in self._processes else []

    def close(self) -> None:
        for row, process in self._processes.items():
            if process.breakpoint_forfeit:  # It played on under the debugger, as no tournament would let it.
                self.fail(row, process.breakpoint_forfeit)
        self.cleanup.close()
        if self.forfeit:
            self.forfeit.printed = self.printed.get(self.forfeit.name, "")

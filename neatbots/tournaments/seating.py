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
    """Runs the scripts of one match, as the `Player` for their seats.

    Its methods do not raise an entrant's faults. They record the first one in `forfeit` or `machine_fault`, and the
    referee then ends the match.
    """

    def __init__(self, by_seat: Sequence[Entrant], limits: ProcessLimits, scratch: Path) -> None:
        self.by_seat = by_seat
        self.limits = limits
        self._scratch = scratch
        self.forfeit: SavedForfeit | None = None
        # The log lines with which a forfeit's replay ends, each with its seat: the bot's last, and then the cause.
        self.last_words: tuple[tuple[int, str], ...] = ()
        self.was_killed = False  # Whether the forfeit is because the entrant's process was killed.
        self.machine_fault: MachineFault | None = None
        self.printed: dict[str, str] = {}  # Each entrant's output by its name, complete after `close`.
        self.cleanup = ExitStack()
        self._processes: dict[int, ScriptProcess] = {}
        self._folders: dict[int, WorkFolder] = {}

    @property
    def has_failed(self) -> bool:
        """Whether a forfeit or a machine fault has ended the match."""
        return self.forfeit is not None or self.machine_fault is not None

    def players(self) -> PlayerFactory:
        """Return the factory of a session's players, which hands the scripts' seats to this object."""
        return partial(CompositePlayer, more_types={SCRIPT: self._on_level})

    def _on_level(self, graph: NavGraph, size: int, description: Description) -> "Seating":
        self._graph = graph
        return self

    def new_folder(self, row: int) -> WorkFolder:
        """Create the work folder for the entrant in this seat. It is deleted when the seating is closed."""
        try:
            folder = tempfile.TemporaryDirectory(dir=self._scratch, ignore_cleanup_errors=True)
        except OSError as error:
            raise_if_machine_fault(error)
            raise
        self._folders[row] = WorkFolder(Path(self.cleanup.enter_context(folder)), self.by_seat[row])
        return self._folders[row]

    def fail(self, row: int, fault: Exception) -> None:
        """Record a fault in this seat, unless there is one already. A full disk blames nobody, as anything may fail."""
        if self.has_failed:
            return
        if is_disk_full(self._scratch) and not str(fault).endswith(WROTE_TOO_MUCH):
            self.machine_fault = MachineFault(self._full_disk())
        elif isinstance(fault, MachineFault):
            self.machine_fault = fault
        else:
            self.forfeit = SavedForfeit(name=self.by_seat[row].name, cause=harmless(fault))
            self.last_words = tuple((row, line) for line in [*self.take_log(row), f"Forfeit: {self.forfeit.cause}"])
            self.was_killed = isinstance(fault, ProcessKilled)

    def _full_disk(self) -> str:
        message = f"the disk that holds {self._scratch.parent} is full"
        for folder in self._folders.values():
            megabytes = folder.written() >> 20
            if megabytes > 0:
                message += f", and {folder.entrant.name} had written {megabytes} MB"
        return f"{message}; make room, or choose another `out=`"

    def keep_output(self, row: int, text: str) -> None:
        """Add what the process in this seat printed to its entrant's output."""
        name = self.by_seat[row].name
        if text:
            self.printed[name] = text + self.printed.get(name, "")  # Seats are closed from the last to the first.

    def start(self, row: int, graph: NavGraph | None, seed: int) -> ScriptProcess:
        """Start the script in this seat in its own process. With no `graph`, the script is only imported."""
        seat_number = sum(entrant.name == self.by_seat[row].name for entrant in self.by_seat[:row])
        process = ScriptProcess(self.new_folder(row), self.limits, graph, seed, seat_number)
        self.cleanup.callback(lambda: self.keep_output(row, process.close()))
        return process

    def seat(self, row: int, description: Description, seed: int) -> Needs:
        """Start the script in this seat for the match, and return the percepts that it needs."""
        try:
            if not self.has_failed:
                self._processes[row] = self.start(row, self._graph, seed)
                return self._processes[row].needs()
        except FAULTS as fault:
            self.fail(row, fault)
        return Needs()

    def act(self, percepts: Array, orders: Array, rows: Array) -> None:
        """Ask the script in each of these rows for its order."""
        for row in rows.tolist():
            try:
                if not self.has_failed:
                    self._processes[row].decide(percepts[row : row + 1], orders[row : row + 1])
            except FAULTS as fault:
                self.fail(row, fault)

    def take_log(self, row: int) -> list[str]:
        """Return the lines that the script in this seat logged in its last decision."""
        return self._processes[row].take_log() if row in self._processes else []

    def close(self) -> None:
        """End every process, collect their output, and delete the work folders."""
        for row, process in self._processes.items():
            if process.breakpoint_forfeit:  # It used the debugger, which a tournament would not allow.
                self.fail(row, process.breakpoint_forfeit)
        self.cleanup.close()
        if self.forfeit:
            self.forfeit.printed = self.printed.get(self.forfeit.name, "")

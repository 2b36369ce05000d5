"""An entrant of a tournament."""

from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from neatbots.players.bot_files import Bot

SCRIPT = "entrant's script"  # This type of player is a hand-written bot in a process of its own.
PROGRAM = "entrant's program"
NO_PLAYER = Bot("", {"type": PROGRAM})


class Student(NamedTuple):
    name: str
    id: str = ""  # The course site knows the student by this.


class Script(NamedTuple):
    file: Path
    bot_name: str = ""  # A plugin's bots go by their names. A submission has one bot, whatever it is called.
    may_debug: bool = False  # Whether its breakpoint() opens a debugger on our terminal.


class Renaming(NamedTuple):
    """A program's file that is played under the name that the teacher's command has for it."""

    handed_in: PurePosixPath
    expected: PurePosixPath


@dataclass(frozen=True)
class Entrant:
    """One competitor: a script, a program, or else the `bot`. One with a `forfeit` cannot play at all."""

    name: str
    digest: str = ""  # This changes with anything that may change how it plays.
    bot: Bot = NO_PLAYER
    script: Script | None = None
    command: tuple[str, ...] = ()
    command_name: str = ""  # The teacher gave its command under this name.
    folder: Path | None = None  # Its code runs in a fresh copy of this folder, or else in ours.
    renaming: Renaming | None = None
    forfeit: str | None = None
    has_usual_body: bool = False  # Its bot file cannot give it more speed, health or weapons than the others have.
    students: tuple[Student, ...] = ()  # These handed it in. A built-in or saved bot has none.
    file: str = ""  # This is the file of the submission that plays.
    notes: tuple[str, ...] = ()  # These tell the teacher what was assumed about the submission.

    @property
    def has_own_process(self) -> bool:
        return bool(self.script or self.command)

    def as_bot(self) -> Bot:
        return Bot(self.name, {"type": SCRIPT} if self.script else self.bot.player, members=self.bot.members)

"""Describes a tournament's entrant: what plays for it, and who handed it in."""

from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from neatbots.players.bot_files import Bot

SCRIPT = "entrant's script"  # The player type of a hand-written bot that runs in its own process.
PROGRAM = "entrant's program"
NO_PLAYER = Bot("", {"type": PROGRAM})


class Student(NamedTuple):
    """A student who handed in a submission."""

    name: str
    id: str = ""  # The student's id on the course site.


class Script(NamedTuple):
    """The Python file of a hand-written bot, and how to run it."""

    file: Path
    bot_name: str = ""  # Which of a plugin's bots to play. It is empty for a submission, which has only one bot.
    may_debug: bool = False  # Whether its breakpoint() opens a debugger on our terminal.


class Renaming(NamedTuple):
    """A program's file that is renamed before it runs, to the name that the teacher's command expects."""

    handed_in: PurePosixPath
    expected: PurePosixPath


@dataclass(frozen=True)
class Entrant:
    """One competitor: a script, a program, or a bot that plays in our own process.

    Attributes:
        name: The entrant's name in the standings.
        digest: A hash of everything that can affect how it plays. Its saved matches are reused while this is unchanged.
        bot: The bot that plays, if it is neither a script nor a program.
        script: The hand-written bot that plays in its own process, if it is a script.
        command: The words of the command that starts it, if it is a program.
        command_name: The name under which the teacher gave that command.
        folder: The submission's folder, of which each match gets a fresh copy. With None, it runs in the working
            folder.
        renaming: The file to rename before its program starts, if any.
        forfeit: Why it cannot play at all, or None if it can.
        has_usual_body: Whether to ignore any extra speed, health or weapons that its bot file asks for.
        students: The students who handed it in. A built-in or saved bot has none.
        file: Which of the submission's files plays.
        notes: What was assumed about the submission, for the teacher to check.
    """

    name: str
    digest: str = ""
    bot: Bot = NO_PLAYER
    script: Script | None = None
    command: tuple[str, ...] = ()
    command_name: str = ""
    folder: Path | None = None
    renaming: Renaming | None = None
    forfeit: str | None = None
    has_usual_body: bool = False
    students: tuple[Student, ...] = ()
    file: str = ""
    notes: tuple[str, ...] = ()

    @property
    def has_own_process(self) -> bool:
        """Whether the entrant is a script or a program, and so runs in a separate process."""
        return bool(self.script or self.command)

    def as_bot(self) -> Bot:
        """Return the bot that takes the entrant's seat in a match. For a script, it is only a placeholder."""
        return Bot(self.name, {"type": SCRIPT} if self.script else self.bot.player, members=self.bot.members)

"""The commands with which a teacher starts entrants that are programs."""

import os
import shlex
import shutil
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath, PureWindowsPath

from neatbots.errors import BadInput

Commands = Mapping[str, tuple[str, ...]]  # Each command's words, by its entrant's name.
ANY_ENTRANT = ""  # The command under this key starts each submission that has no bot of another kind.
JAVA_LAUNCHERS = ("java", "javaw", "mvn")  # These are given Pogamut's ports in their environment.


def parse_commands(programs: Sequence[str] | Mapping[str, str]) -> Commands:
    """Split commands into words. They are given by their entrants' names, or each as [NAME=]COMMAND."""
    if isinstance(programs, Mapping):
        return {name: _checked(_words(text), text) for name, text in programs.items()}
    commands = {}
    for text in programs:
        name = ANY_ENTRANT
        words = _words(text)
        if words and "=" in words[0]:
            name, _, words[0] = words[0].partition("=")
        if name in commands:
            raise BadInput("`programs=` is given twice for the same name, or twice with none")
        commands[name] = _checked(words, text)
    return commands


def _words(text: str) -> list[str]:
    """Split a command into words. No shell runs it, and no text from a submission is ever put into it."""
    try:
        return shlex.split(text.replace("\\", "\\\\") if os.name == "nt" else text)
    except ValueError as error:
        raise BadInput(f"`programs=` {text!r} cannot be read: {error}") from None


def _checked(words: Sequence[str], text: str) -> tuple[str, ...]:
    is_java = bool(words) and PureWindowsPath(words[0]).stem.lower() in JAVA_LAUNCHERS
    if not is_java and not any("{port}" in word for word in words):
        raise BadInput(f"`programs=` {text!r} must have {{port}} in it, so that the program is told the server's port")
    return tuple(words)


def require_installed(commands: Commands) -> None:
    """Refuse a command whose program this machine lacks, for which every entrant would otherwise forfeit."""
    for program, *_ in commands.values():
        is_in_submission = not os.path.isabs(program) and os.path.dirname(program)
        if not is_in_submission and shutil.which(program) is None:
            raise BadInput(f"`programs=` starts {program}, which is not installed or is not on the PATH")


def files_named(command: Sequence[str]) -> list[PurePosixPath]:
    """Return the words of a command that may be files of a submission, such as bot.jar in `java -jar bot.jar`."""
    files = []
    for place, word in enumerate(command):
        path = PurePosixPath(word.replace("\\", "/"))
        if word.startswith("-") or "{" in word or os.path.isabs(word) or ".." in path.parts:
            continue
        if os.path.dirname(word) or (place > 0 and path.suffix[1:].isalpha()):
            files.append(path)
    return files

"""Turns what the user names into entrants: classes, submissions, plugins' bots, programs and other bots."""

import os
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import redirect_stdout
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from neatbots import plugins
from neatbots.errors import BadInput
from neatbots.players.bot_files import built_in_bots
from neatbots.runs.bot_lookup import find_bot
from neatbots.tournaments.commands import ANY_ENTRANT, Commands
from neatbots.tournaments.entrant import Entrant, Script, Student
from neatbots.tournaments.referee import ImportResult
from neatbots.tournaments.submissions import reading as submissions
from neatbots.tournaments.submissions.archives import is_archive
from neatbots.tournaments.submissions.class_list import submission_of
from neatbots.tournaments.submissions.file_tree import DiskEntry
from neatbots.tournaments.submissions.scripts import is_script

Importer = Callable[[Entrant], ImportResult]


class Nomination(NamedTuple):
    """One item of the user's list of entrants, before it is resolved. A class's folder yields many entrants."""

    given: object  # A name or a path as text, or anything else that `find_bot` accepts.
    name: str | None = None  # The name that the user chose for the entrant.


def nominations_of(bots: object) -> list[Nomination]:
    """Turn the `bots` argument, which is one item, a list, or a mapping from names, into nominations."""
    if isinstance(bots, Mapping):
        if not all(isinstance(name, str) and name.strip() for name in bots):
            raise BadInput("a mapping of bots takes their names as its keys")
        return [Nomination(_path_as_text(bot), name) for name, bot in bots.items()]
    several = bots if isinstance(bots, Iterable) and not isinstance(bots, str) else [bots]
    given = [_path_as_text(bot) for bot in several]
    texts = [one for one in given if isinstance(one, str)]
    if len(set(texts)) < len(texts):
        raise BadInput("a tournament takes two or more bots, each given once")
    return [Nomination(one) for one in given]


def _path_as_text(bot: object) -> object:
    return os.fspath(bot) if isinstance(bot, os.PathLike) else bot


def title_of_class(nominations: Sequence[Nomination], plugin_paths: Sequence[Path]) -> str:
    """Return the name of the first class or submission, which is empty if there is none."""
    for given, _ in nominations:
        if _is_handed_in(given, plugin_paths):
            return submission_of(DiskEntry(Path(str(given)).expanduser())).name
    return ""


def _is_handed_in(reference: object, plugin_paths: Sequence[Path] = ()) -> bool:
    """Return whether this names a class's submissions or one submission, and not a bot that `find_bot` would find."""
    if not isinstance(reference, str):
        return False
    path = Path(os.path.expanduser(reference))
    name = reference.lower()
    if name in built_in_bots() or any(os.path.isfile(file) and _seems_to_define(file, name) for file in plugin_paths):
        return False
    if os.path.isdir(path):
        return not any(os.path.exists(path / name) for name in ("champion.json", "generations"))
    return os.path.isfile(path) and (is_archive(path.name) or is_script(path.name) or path.suffix.lower() == ".jar")


def _seems_to_define(file: Path, name: str) -> bool:
    """Guess from a plugin's text and path whether it defines this bot, for use when it has not been imported."""
    stated = re.findall(r"""name\s*=\s*["']([^"']+)""", file.read_bytes().decode(errors="replace"))
    return name in [one.lower() for one in stated or (file.stem, file.parent.name)]


def _plugins_bots(paths: Sequence[Path], wanted: Sequence[str], try_import: Importer) -> dict[str, Entrant]:
    """Return the bots that these plugins define, as entrants by name.

    Each plugin is imported in its own process. Only one that has sensors or motors is imported in ours too.
    """
    files = list(dict.fromkeys(Path(os.path.realpath(path)) for path in paths))
    for file in files:
        plugins.require_python_file(file)
    bots = {}
    owners: dict[str, Path] = {}
    failed = {}
    with_parts = []
    for file in files:
        forfeit, found = try_import(Entrant(file.name, script=Script(file)))
        if forfeit:
            failed[file] = forfeit.cause
            continue
        plugins.claim([f"bot {name}" for name in found["bots"]], file, owners)
        digest = submissions.digest_of_files([file, *map(Path, found["files"])], file.parent)
        for name in found["bots"]:
            bots[name] = Entrant(name, digest, script=Script(file, name))
        if found["has_parts"]:
            with_parts.append(file)
    with redirect_stdout(sys.stderr):
        plugins.load_plugins(with_parts)
    for file, cause in failed.items():
        lost = [name for name in wanted if name not in bots and _seems_to_define(file, name)]
        if not lost:
            raise BadInput(f"the plugin {file} failed: {cause}")
        for name in lost:
            bots[name] = Entrant(name, script=Script(file, name), forfeit=cause)
    return bots


def _plain_bot(reference: object, plugin_paths: Sequence[Path]) -> Entrant:
    try:
        return submissions.bot_entrant(find_bot(reference))
    except BadInput:
        if not (plugin_paths and isinstance(reference, str) and os.path.exists(reference)):
            raise
    with redirect_stdout(sys.stderr):  # A bot file may be another name for a plugin's bot, which then plays in process.
        plugins.load_plugins(plugin_paths)
    return submissions.bot_entrant(find_bot(reference))


def _digest_of_command(command: Sequence[str]) -> str:
    """Return a digest of a command and of the files that it names, so that an edit of one is noticed."""
    files = [Path(word) for word in command if os.path.isfile(word) and os.access(word, os.R_OK)]
    return plugins.digest_of(repr(command).encode(), *[file.read_bytes() for file in files])


def _entered_as(name: str, found: Sequence[Entrant]) -> Entrant:
    if len(found) > 1:
        raise BadInput(f"the name {name!r} is for one entrant, and its submissions make {len(found)}")
    entrant = found[0]
    return replace(entrant, name=name, students=(Student(name),) if entrant.students else ())


def _with_distinct_names(entrants: list[Entrant], references: dict[int, str]) -> list[Entrant]:
    """Resolve clashing names by calling each bot in `references` by the text that the user gave for it.

    `references` has that text by the bot's index in `entrants`.
    """
    if len({entrant.name for entrant in entrants}) == len(entrants):
        return entrants
    students = {entrant.name for entrant in entrants if entrant.students}
    renamed = list(entrants)
    for place, name in references.items():
        renamed[place] = replace(entrants[place], name=f"{name} (yardstick)" if name in students else name)
    name, count = Counter(entrant.name for entrant in renamed).most_common(1)[0]
    if count > 1:
        raise BadInput(f"two entrants are called {name!r}; rename one")
    return renamed


def entry_list(
    nominations: Sequence[Nomination],
    plugin_paths: Sequence[Path],
    commands: Commands,
    scratch: Path,
    try_import: Importer,
) -> list[Entrant]:
    """Resolve nominations into entrants, unpacking any archives under `scratch`.

    A named command that matches no submission becomes an entrant of its own.
    """
    wanted = [given.lower() for given, _ in nominations if isinstance(given, str)]
    scripted = _plugins_bots(plugin_paths, wanted, try_import)
    entrants: list[Entrant] = []
    references = {}
    for given, name in nominations:
        text = given if isinstance(given, str) else None
        if text and text.lower() in scripted:
            found = [scripted[text.lower()]]
        elif text and text in commands and not os.path.exists(os.path.expanduser(text)):
            continue
        elif text and _is_handed_in(text):
            found = submissions.read_class(Path(os.path.expanduser(text)), scratch, commands)
        else:
            found = [_plain_bot(given, plugin_paths)]
            if name is None:
                references[len(entrants)] = text or found[0].name
        entrants += found if name is None else [_entered_as(name, found)]
    entrants = _with_distinct_names(entrants, references)
    taken = {ANY_ENTRANT, *[entrant.name for entrant in entrants], *[entrant.command_name for entrant in entrants]}
    return entrants + [
        Entrant(name, _digest_of_command(command), command=command)
        for name, command in commands.items()
        if name not in taken
    ]

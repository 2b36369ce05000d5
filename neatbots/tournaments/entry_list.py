"""Turns what the command line names into entrants: classes, submissions, plugins' bots, programs and saved bots."""

import os
import re
import sys
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from dataclasses import replace
from pathlib import Path

from neatbots import plugins
from neatbots.errors import BadInput
from neatbots.players.bot_files import built_in_bots
from neatbots.runs.bot_lookup import find_bot
from neatbots.tournaments.commands import ANY_ENTRANT, Commands
from neatbots.tournaments.entrant import Entrant, Script
from neatbots.tournaments.referee import Survey
from neatbots.tournaments.submissions import reading as submissions
from neatbots.tournaments.submissions.archives import is_archive
from neatbots.tournaments.submissions.scripts import is_script

Surveyor = Callable[[Sequence[Entrant]], list[Survey]]


def is_handed_in(reference: str, plugin_paths: Sequence[Path] = ()) -> bool:
    """Whether this names a class or a submission, and not a bot that `load_bot` would find."""
    path, name = Path(os.path.expanduser(reference)), reference.lower()
    if name in built_in_bots() or any(os.path.isfile(file) and _seems_to_define(file, name) for file in plugin_paths):
        return False
    if os.path.isdir(path):
        return not any(os.path.exists(path / name) for name in ("champion.json", "generations"))
    return os.path.isfile(path) and (is_archive(path.name) or is_script(path.name) or path.suffix.lower() == ".jar")


def _seems_to_define(file: Path, name: str) -> bool:
    """This goes by a plugin's text and its place, for when it cannot be imported or has not been yet."""
    stated = re.findall(r"""name\s*=\s*["']([^"']+)""", file.read_bytes().decode(errors="replace"))
    return name in [one.lower() for one in stated or (file.stem, file.parent.name)]


def _plugins_bots(paths: Sequence[Path], wanted: Sequence[str], survey: Surveyor) -> dict[str, Entrant]:
    """Each plugin is imported in a process of its own. Only one that has sensors or motors is imported here too."""
    files = list(dict.fromkeys(Path(os.path.realpath(path)) for path in paths))
    for file in files:
        plugins.require_python_file(file)
    bots, owners, failed, with_parts = dict[str, Entrant](), dict[str, Path](), [], list[Path]()
    for file, seen in zip(files, survey([Entrant(file.name, script=Script(file)) for file in files])):
        if seen.forfeit:
            failed.append((file, seen.forfeit))
            continue
        plugins.claim([f"bot {name}" for name in seen.found["bots"]], file, owners)
        digest = submissions.digest_of_files([file, *map(Path, seen.found["files"])], file.parent)
        bots |= {name: Entrant(name, digest, script=Script(file, name)) for name in seen.found["bots"]}
        if seen.found["has_parts"]:
            with_parts.append(file)
    with redirect_stdout(sys.stderr):
        plugins.load_plugins(with_parts)
    for file, cause in failed:
        lost = [name for name in wanted if name not in bots and _seems_to_define(file, name)]
        if not lost:
            raise BadInput(f"the plugin {file} failed: {cause}")
        bots |= {name: Entrant(name, script=Script(file, name), forfeit=cause) for name in lost}
    return bots


def _saved_bot(reference: str, plugin_paths: Sequence[Path]) -> Entrant:
    try:
        return submissions.bot_entrant(find_bot(reference))
    except BadInput as error:
        if "there is no player type" not in str(error) or not plugin_paths:
            raise
    with redirect_stdout(sys.stderr):  # The file is only another name for a plugin's bot, which then plays in process.
        plugins.load_plugins(plugin_paths)
    return submissions.bot_entrant(find_bot(reference))


def _digest_of_command(command: Sequence[str]) -> str:
    """The files that it names count, so that an edit of one is noticed."""
    files = [Path(word) for word in command if os.path.isfile(word) and os.access(word, os.R_OK)]
    return plugins.digest_of(repr(command).encode(), *[file.read_bytes() for file in files])


def entry_list(
    references: Sequence[str], plugin_paths: Sequence[Path], commands: Commands, scratch: Path, survey: Surveyor
) -> list[Entrant]:
    scripted = _plugins_bots(plugin_paths, [reference.lower() for reference in references], survey)
    entrants, named = list[Entrant](), dict[int, str]()
    for reference in references:
        path = Path(os.path.expanduser(reference))
        if reference.lower() in scripted:
            entrants.append(scripted[reference.lower()])
        elif reference in commands and not os.path.exists(path):
            continue
        elif not is_handed_in(reference):
            named[len(entrants)] = reference
            entrants.append(_saved_bot(reference, plugin_paths))
        else:
            entrants += submissions.read_class(path, scratch, commands)
    if len({entrant.name for entrant in entrants}) < len(entrants):
        entrants = [replace(one, name=named.get(place, one.name)) for place, one in enumerate(entrants)]
    students = {entrant.name for entrant in entrants if entrant.students}
    for place in named:
        if entrants[place].name in students:
            entrants[place] = replace(entrants[place], name=f"{entrants[place].name} (yardstick)")
    names = Counter(entrant.name for entrant in entrants)
    if twice := [name for name, count in names.items() if count > 1]:
        raise BadInput(f"two entrants are called {twice[0]!r}; rename one")
    taken = {ANY_ENTRANT, *names, *[entrant.command_name for entrant in entrants]}
    return entrants + [
        Entrant(name, _digest_of_command(command), command=command)
        for name, command in commands.items()
        if name not in taken
    ]

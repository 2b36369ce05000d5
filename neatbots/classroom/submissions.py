"""Turns the submissions of a class into entrants. Nothing in a submission is run here."""

import hashlib
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path, PurePosixPath

from neatbots import plugins
from neatbots.classroom import candidates
from neatbots.classroom.archives import is_archive, reading
from neatbots.classroom.candidates import Candidate, Kind, listed
from neatbots.classroom.commands import ANY_ENTRANT, Commands, files_named
from neatbots.classroom.course_sites import Submission
from neatbots.classroom.entrant import Entrant, Renaming, Script
from neatbots.classroom.file_tree import DiskEntry, files_under, unwrapped
from neatbots.classroom.roll import Roll, RollTaker, name_of, submission_of
from neatbots.classroom.scripts import SCRIPT_NAME, our_starter
from neatbots.classroom.unpacking import Root, Unpacked, Unpacker, checked_files
from neatbots.errors import BadInput
from neatbots.storage.bot_files import Bot, bot_file_bytes, read_bot
from neatbots.terminal_text import harmless


def read_class(path: Path, scratch: Path, commands: Commands) -> list[Entrant]:
    """The entrants of a folder or an archive. What turns out to be one submission gives that one entrant.

    They come in the order of their names, so that a pair is seated alike whoever else has entered. Archives are
    unpacked under `scratch`. Whatever is wrong with one submission becomes its forfeit.
    """
    source = DiskEntry(path)
    if name_of(source) in commands:
        return [read_submission(path, scratch, commands)]
    program_files = [file for command in commands.values() for file in files_named(command)]
    with ExitStack() as opened:
        roll = RollTaker(opened, scratch, program_files).take(source)
        return _entrants_of(roll, Unpacker(scratch, None if source.is_folder else source.name), commands)


def read_submission(path: Path, scratch: Path, commands: Commands) -> Entrant:
    """One submission, read as it would be in a class."""
    return _entrants_of(Roll([submission_of(DiskEntry(path))]), Unpacker(scratch, None), commands)[0]


def digest_of_files(files: Iterable[Path], folder: Path, *more: str) -> str:
    digest = hashlib.sha256(repr(more).encode())
    for file in files:
        digest.update(ascii(file.relative_to(folder).as_posix()).encode())
        digest.update(plugins.digest_of(file.read_bytes()).encode())
    return digest.hexdigest()[:16]


def bot_entrant(bot: Bot) -> Entrant:
    sources = sorted(digest.encode() for digest in plugins.digests.values())
    return Entrant(bot.name, plugins.digest_of(bot_file_bytes(replace(bot, origin={})), *sources), bot)


def _command_name(submission: Submission, commands: Commands) -> str:
    """The name under which this submission has a command of its own: its student's, or its file's or folder's."""
    names = [submission.name]
    if len(submission.files) == 1:
        names += map(name_of, submission.files.values())
    return next((name for name in names if name in commands), ANY_ENTRANT)


def _entrants_of(roll: Roll, unpacker: Unpacker, commands: Commands) -> list[Entrant]:
    unpacked = unpacker.unpack([submission.files for submission in roll.submissions])
    found = [_candidates_of(one) for one in unpacked]
    shared_by = Counter(mark for own in found for mark in {one.source.fingerprint for one in own if one.source})
    starters = {source.fingerprint for source in (our_starter(), *roll.starters)}
    entrants = []
    for submission, files, own in zip(roll.submissions, unpacked, found):
        command_name = _command_name(submission, commands)
        try:
            with reading("it"):
                if command := commands[command_name] if command_name else _usual_command(commands, files, own):
                    entrant = _program(files, command)
                else:
                    entrant = _script_or_bot_file(submission.name, files, own, starters, shared_by)
        except BadInput as error:
            entrant = Entrant("", forfeit=harmless(error))
        entrant = replace(entrant, name=submission.name, students=submission.students, command_name=command_name)
        notes = tuple(harmless(note) for note in (*submission.notes, *entrant.notes))
        entrants.append(replace(entrant, file=harmless(entrant.file), notes=notes))
    return entrants


def _candidates_of(files: Unpacked) -> list[Candidate]:
    try:
        with reading("it"):
            return [candidate for root in files.roots for candidate in candidates.candidates_in(root)]
    except BadInput as error:
        files.problems.append(str(error))
        return []


def _script_or_bot_file(
    name: str, files: Unpacked, own: Sequence[Candidate], starters: Collection[str], shared_by: Mapping[str, int]
) -> Entrant:
    choice = candidates.choose(own or [_only_script(files)], starters, shared_by)
    chosen = choice.candidate
    if choice.is_starter and files.problems:  # The student's work is in what could not be unpacked.
        raise BadInput(files.problems[0])
    notes = [choice.doubt] if choice.doubt else []
    notes += [f"doubtful: {problem}" for problem in files.problems]
    if choice.is_starter:
        notes.append("it is the unchanged starter")
    entrant = _saved_bot(name, chosen) if chosen.source is None else _script(chosen)
    return replace(entrant, file=str(chosen.label), notes=tuple(notes))


def _only_script(files: Unpacked) -> Candidate:
    """With no bot in sight, a lone script is tried all the same, so that its forfeit says what is wrong in it."""
    if files.problems:
        raise BadInput(files.problems[0])
    scripts = [script for root in files.roots for script in candidates.scripts_in(root)]
    if len(scripts) == 1:
        return scripts[0]
    labels = [label for _, _, label in _all_files(files) if not is_archive(label.name)]
    cause = f"it has no {SCRIPT_NAME} and no bot file"
    if labels:
        cause += f", only {listed(labels)}"
    if any(label.suffix.lower() == ".jar" for label in labels):
        cause += "; a jar is started by --program"
    raise BadInput(cause)


def _script(chosen: Candidate) -> Entrant:
    """It plays with its whole submission round it, since it may read files from anywhere in there."""
    if not chosen.content:
        return Entrant("", forfeit=f"{harmless(chosen.label)} is empty")
    folder = unwrapped(chosen.root.folder)
    path = chosen.file.relative_to(folder).as_posix()
    which = () if path == SCRIPT_NAME else (path,)
    digest = digest_of_files(checked_files(folder), folder, *which)
    return Entrant("", digest, script=Script(chosen.file), folder=folder)


def _saved_bot(name: str, chosen: Candidate) -> Entrant:
    try:
        entrant = bot_entrant(read_bot(chosen.file, name))
    except BadInput as error:
        return Entrant("", forfeit=harmless(str(error).replace(str(chosen.file), chosen.file.name)))
    return replace(entrant, digest=f"{entrant.digest}, handed in", has_usual_body=True)


def _all_files(files: Unpacked) -> list[tuple[Root, PurePosixPath, PurePosixPath]]:
    """Each file's root, its path in that root, and its path in the submission."""
    found = []
    for root in files.roots:
        paths = [PurePosixPath(file.relative_to(root.folder).as_posix()) for file in files_under(root.folder)]
        found += [(root, path, root.label / path) for path in paths]
    return found


def _usual_command(commands: Commands, files: Unpacked, own: Sequence[Candidate]) -> tuple[str, ...] | None:
    """The command for any entrant, unless this one has a bot of another kind."""
    command = commands.get(ANY_ENTRANT)
    if command is None or any(one.kind <= Kind.BOT_FILE for one in own):
        return None
    if own and not any(_places_of(named, files) for named in files_named(command)):
        return None
    return command


def _places_of(named: PurePosixPath, files: Unpacked) -> list[tuple[Path, PurePosixPath]]:
    """Each folder from which this relative path leads to a file, with that file's path in the submission."""
    depth = len(named.parts)
    return [
        (root.folder.joinpath(*path.parts[:-depth]), label)
        for root, path, label in _all_files(files)
        if path.parts[-depth:] == named.parts
    ]


def _program(files: Unpacked, command: tuple[str, ...]) -> Entrant:
    """It runs in the folder where the command finds its file. A lone jar of another name is given the right one."""
    entrant = _program_by_its_file(files, command)
    if entrant is None:
        if files.problems:
            raise BadInput(files.problems[0])
        # A lone archive is unpacked to the last root, and is all that the roots before it hold.
        root = next((root for root in files.roots if not _holds_one_archive(root.folder)), files.roots[-1])
        entrant = Entrant("", folder=unwrapped(root.folder) if root.label.parts else root.folder)
    assert entrant.folder is not None
    digest = digest_of_files(checked_files(entrant.folder), entrant.folder, *command)
    return replace(entrant, digest=digest, command=command)


def _holds_one_archive(folder: Path) -> bool:
    inside = files_under(folder)
    return len(inside) == 1 and is_archive(inside[0].name)


def _program_by_its_file(files: Unpacked, command: Sequence[str]) -> Entrant | None:
    for named in files_named(command):
        if places := _places_of(named, files):
            (folder, label), *more = places
            notes = (f"doubtful: it also has {listed([other for _, other in more])}",) if more else ()
            return Entrant("", folder=folder, file=str(label), notes=notes)
    for named in files_named(command):
        alike = [found for found in _all_files(files) if named.suffix and found[1].suffix.lower() == named.suffix]
        if len(alike) == 1:
            root, path, label = alike[0]
            folder = unwrapped(root.folder)
            handed_in = PurePosixPath((root.folder / path).relative_to(folder).as_posix())
            return Entrant("", folder=folder, file=str(label), renaming=Renaming(handed_in, named))
    return None

"""Turns the submissions of a class into entrants. Nothing in a submission is run here."""

import hashlib
import logging
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path, PurePosixPath

from neatbots import plugins
from neatbots.errors import BadInput
from neatbots.players.bot_files import Bot, bot_file_bytes, read_bot
from neatbots.terminal_text import harmless
from neatbots.tournaments.commands import ANY_ENTRANT, Commands, files_named
from neatbots.tournaments.entrant import Entrant, Script
from neatbots.tournaments.submissions import candidates
from neatbots.tournaments.submissions.archives import is_archive, reading
from neatbots.tournaments.submissions.candidates import Candidate, FileKind, listed
from neatbots.tournaments.submissions.class_list import ClassList, ClassReader, name_of, submission_of
from neatbots.tournaments.submissions.course_sites import Submission
from neatbots.tournaments.submissions.file_tree import DiskEntry, unwrapped
from neatbots.tournaments.submissions.program_files import has_file_for, place_of_program
from neatbots.tournaments.submissions.scripts import SCRIPT_NAME, our_starter
from neatbots.tournaments.submissions.unpacking import Unpacked, Unpacker, checked_files

log = logging.getLogger(__name__)

DOCUMENTS = (".md", ".pdf", ".docx")
JAR_NEEDS_COMMAND = "a jar plays only if the tournament has a command that starts it"


def read_class(path: Path, scratch: Path, commands: Commands) -> list[Entrant]:
    """Return the entrants in a folder or an archive. If it turns out to be one submission, there is one entrant.

    The entrants are sorted by name, so that a pair is seated in the same way whoever else has entered. Archives are
    unpacked under `scratch`. Anything that is wrong with one submission becomes its forfeit.
    """
    source = DiskEntry(path)
    if name_of(source) in commands:
        return [read_submission(path, scratch, commands)]
    program_files = [file for command in commands.values() for file in files_named(command)]
    with ExitStack() as opened:
        class_list = ClassReader(opened, scratch, program_files).read(source)
        return _entrants_of(class_list, Unpacker(scratch, None if source.is_folder else source.name), commands)


def read_submission(path: Path, scratch: Path, commands: Commands) -> Entrant:
    """Return the entrant for one submission, read by the same rules as in a class."""
    return _entrants_of(ClassList([submission_of(DiskEntry(path))]), Unpacker(scratch, None), commands)[0]


def digest_of_files(files: Iterable[Path], folder: Path, *more: str) -> str:
    """Return a hash of these files' contents, their paths within `folder`, and any `more` text."""
    digest = hashlib.sha256(repr(more).encode())
    for file in files:
        digest.update(ascii(file.relative_to(folder).as_posix()).encode())
        digest.update(plugins.digest_of(file.read_bytes()).encode())
    return digest.hexdigest()[:16]


def bot_entrant(bot: Bot) -> Entrant:
    """Return the entrant for a bot that plays in our process. Its digest covers any user's code that it uses."""
    players = [bot.player, *[member.player for member in bot.members]]
    sources = [digest.encode() for digest in plugins.digests_for(*players)]
    return Entrant(bot.name, plugins.digest_of(bot_file_bytes(replace(bot, origin={})), *sources), bot)


def _command_name(submission: Submission, commands: Commands) -> str:
    """Return the name of this submission's own command, which is its student's, file's or folder's, or "" if none."""
    names = [submission.name]
    if len(submission.files) == 1:
        names += map(name_of, submission.files.values())
    return next((name for name in names if name in commands), ANY_ENTRANT)


def _entrants_of(class_list: ClassList, unpacker: Unpacker, commands: Commands) -> list[Entrant]:
    unpacked = unpacker.unpack([submission.files for submission in class_list.submissions])
    found = [_candidates_of(one) for one in unpacked]
    shared_by = Counter(mark for own in found for mark in {one.source.fingerprint for one in own if one.source})
    starters = {source.fingerprint for source in (our_starter(), *class_list.starters)}
    entrants = []
    for submission, files, own in zip(class_list.submissions, unpacked, found):
        command_name = _command_name(submission, commands)
        try:
            with reading("it"):
                command = commands[command_name] if command_name else _usual_command(commands, files, own, starters)
                if command:
                    entrant = _program(files, command)
                else:
                    entrant = _script_or_bot_file(submission.name, files, own, starters, shared_by)
        except BadInput as error:
            entrant = Entrant("", forfeit=harmless(error))
        entrant = replace(entrant, name=submission.name, students=submission.students, command_name=command_name)
        notes = tuple(harmless(note) for note in (*submission.notes, *entrant.notes))
        entrants.append(replace(entrant, file=harmless(entrant.file), notes=notes))
    if any(JAR_NEEDS_COMMAND in entrant.forfeit for entrant in entrants if entrant.forfeit):
        log.warning("a jar was handed in; to play it, give the command that starts it by `programs=`")
    return entrants


def _candidates_of(files: Unpacked) -> list[Candidate]:
    with files.noting_problems(), reading("it"):
        return [candidate for root in files.roots for candidate in candidates.candidates_in(root)]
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
        others = [label for label in _labels(files) if label != chosen.label and label.suffix not in DOCUMENTS]
        if others:
            notes.append(f"it also has {listed(others)}")
    entrant = _saved_bot(name, chosen) if chosen.source is None else _script(chosen)
    return replace(entrant, file=str(chosen.label), notes=tuple(notes))


def _only_script(files: Unpacked) -> Candidate:
    """Return the lone script of a submission with no bot, which is tried so that its forfeit says what is wrong."""
    if files.problems:
        raise BadInput(files.problems[0])
    scripts = [script for root in files.roots for script in candidates.scripts_in(root)]
    if len(scripts) == 1:
        return scripts[0]
    labels = _labels(files)
    cause = f"it has no {SCRIPT_NAME} and no bot file"
    if labels:
        cause += f", only {listed(labels)}"
    if any(label.suffix.lower() == ".jar" for label in labels):
        cause += f"; {JAR_NEEDS_COMMAND}"
    raise BadInput(cause)


def _script(chosen: Candidate) -> Entrant:
    """Return the entrant for a script. It gets its whole submission, since it may read any of the files there."""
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


def _labels(files: Unpacked) -> list[PurePosixPath]:
    return [one.label for one in files.all_files() if not is_archive(one.label.name)]


def _usual_command(
    commands: Commands, files: Unpacked, own: Sequence[Candidate], starters: Collection[str]
) -> tuple[str, ...] | None:
    """Return the command that has no name, unless there is none or this submission has a bot of another kind."""
    command = commands.get(ANY_ENTRANT)
    work = [one for one in own if one.source is None or one.source.fingerprint not in starters]
    if command is None or any(one.kind <= FileKind.BOT_FILE for one in work):
        return None
    return command if not own or has_file_for(command, files) else None


def _program(files: Unpacked, command: tuple[str, ...]) -> Entrant:
    place = place_of_program(command, files)
    digest = digest_of_files(checked_files(place.folder), place.folder, *command)
    return Entrant("", digest, command=command, **place._asdict())

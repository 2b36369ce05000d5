"""Finds, in a submission that is a program, the file that the teacher's command starts."""

import re
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from neatbots.errors import BadInput
from neatbots.tournaments.commands import files_named
from neatbots.tournaments.entrant import Renaming
from neatbots.tournaments.submissions.archives import is_archive
from neatbots.tournaments.submissions.candidates import listed
from neatbots.tournaments.submissions.file_tree import files_under, unwrapped
from neatbots.tournaments.submissions.unpacking import SubmittedFile, Unpacked

# Maven and Gradle leave these beside a project's own jar, and give the second kind of name to one that runs alone.
BUILD_JAR = re.compile(r"(^|/)(libs?|gradle|dependency)/|(^|/)original-|-(sources|javadoc|tests)\.jar$")
WHOLE_JAR = re.compile(r"[.-](one-jar|jar-with-dependencies|all|shaded)\.jar$")


class ProgramPlace(NamedTuple):
    """Where a submitted program runs, and which of its files the command starts."""

    folder: Path  # The command runs in a copy of this folder.
    file: str = ""
    renaming: Renaming | None = None
    notes: tuple[str, ...] = ()


def has_file_for(command: Sequence[str], files: Unpacked) -> bool:
    """Return whether the submission has a file that the command names, or any jar if the command starts one."""
    paths = files_named(command)
    return any(_matches(named, files) or (named.suffix == ".jar" and _alike(named, files)) for named in paths)


def place_of_program(command: Sequence[str], files: Unpacked) -> ProgramPlace:
    """Find the folder in which to run the command, and any file that must be renamed for it.

    Raises:
        BadInput: If the submission could not be unpacked, or lacks the one jar that the command needs.
    """
    for named in files_named(command):
        matches = _matches(named, files)
        if matches:
            first, *more = matches
            notes = (f"doubtful: it also has {listed([one.label for one in more])}",) if more else ()
            return ProgramPlace(first.file.parents[len(named.parts) - 1], str(first.label), notes=notes)
    for named in files_named(command):
        alike = _alike(named, files)
        if len(alike) == 1:
            renaming = Renaming(PurePosixPath(alike[0].file.name), named)
            return ProgramPlace(alike[0].file.parent, str(alike[0].label), renaming)
    if files.problems:
        raise BadInput(files.problems[0])
    for named in files_named(command):
        if ("-jar", str(named)) in pairwise(command):
            jars = [one.label for one in _alike(named, files)]
            others = f"several other jars: {listed(jars)}" if jars else "no other jar"
            raise BadInput(f"it has no {named}, and {others}")
    # Skip any root that holds only an archive, since that archive's content is a later root.
    root = next((root for root in files.roots if not _holds_one_archive(root.folder)), files.roots[-1])
    return ProgramPlace(unwrapped(root.folder) if root.label.parts else root.folder)


def _matches(named: PurePosixPath, files: Unpacked) -> list[SubmittedFile]:
    return [one for one in files.all_files() if one.label.parts[-len(named.parts) :] == named.parts]


def _alike(named: PurePosixPath, files: Unpacked) -> list[SubmittedFile]:
    """Return the files with the same ending as the named one, of which the student may have meant one."""
    alike = [one for one in files.all_files() if named.suffix and one.label.suffix.lower() == named.suffix]
    own = [one for one in alike if not BUILD_JAR.search(str(one.label).replace("build/libs/", ""))]
    return [one for one in own if WHOLE_JAR.search(one.label.name)] or own


def _holds_one_archive(folder: Path) -> bool:
    inside = files_under(folder)
    return len(inside) == 1 and is_archive(inside[0].name)

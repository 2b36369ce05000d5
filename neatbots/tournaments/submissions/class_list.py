"""Decides who the students of a class are, and which files are whose. What those files hold is decided later."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath

from neatbots.errors import BadInput
from neatbots.tournaments.entrant import Student
from neatbots.tournaments.submissions.archives import is_archive, open_archive, reading, without_archive_ending
from neatbots.tournaments.submissions.candidates import is_bot_file, is_set_aside, listed
from neatbots.tournaments.submissions.course_sites import STARTER_NAME, Submission, plain_name, read_export
from neatbots.tournaments.submissions.file_tree import DiskEntry, Entry, contents, holds_only_results, walk
from neatbots.tournaments.submissions.scripts import SCRIPT_NAME, Source, is_script, read_source, without_script_ending
from neatbots.tournaments.submissions.unpacking import on_disk

log = logging.getLogger(__name__)

MOST_ENTRANTS = 1000
DEEPEST_WRAPPING = 6  # A class is looked for through this many folders and archives that only wrap it.
SOURCE_FOLDERS = ("src", "source", "code", "bot", "mybot")  # These are parts of one project, and not students.
BUILD_FOLDERS = (*SOURCE_FOLDERS, "build", "dist", "gradle", "lib", "libs", "out", "target")
TEACHERS_SCRIPT = re.compile(r"(auto)?grad(e|er|ing)(_.*)?|run(_.*)?|setup|conftest|tests?(_.*)?|__\w+__", re.I)
TEACHERS_FOLDER = re.compile(r"(auto)?grad(es?|er|ing)|feedback|moss|maps|docs?|results|marks|tests?", re.I)
# A folder of such a name holds several students, unless it has a bot.py of its own.
GROUP_FOLDER = re.compile(
    r"(.*[-_ ])?((re)?submissions|students|late|extensions?|(section|class|period)([-_ ]?\w{1,3})?)", re.I
)
# A browser numbers a second download, and GitHub names its archives after their branch.
SECOND_DOWNLOAD = re.compile(r"( ?\(\d+\)|-main|-master)+$")
LATER_VERSION = re.compile(r"[-_ ](v?\d+|late|final|new|fixed)$", re.I)
MOST_NAMED = 50  # The warning about files that are left out names at most this many.


@dataclass
class ClassList:
    """What a class's folder or archive holds: the submissions, the teacher's starters, and other files."""

    submissions: list[Submission] = field(default_factory=list)
    starters: list[Source] = field(default_factory=list)  # Starter scripts that the teacher left there.
    others: list[str] = field(default_factory=list)  # The names of files that belong to no student.


def name_of(entry: Entry) -> str:
    """Return the name of a student who is known only by this file or folder."""
    if entry.is_folder:
        return plain_name(entry.name)
    if is_archive(entry.name):
        return plain_name(without_archive_ending(entry.name))
    if is_script(entry.name):
        return plain_name(without_script_ending(entry.name))
    return plain_name(re.sub(r"(\.json\.gz|\.\w+)$", "", entry.name, flags=re.IGNORECASE))


def submission_of(entry: Entry) -> Submission:
    """Treat a file or folder as one student's whole submission. A bot.py stands for the folder that it is in."""
    if entry.path and not entry.is_folder and entry.name.lower() == SCRIPT_NAME:
        entry = DiskEntry(entry.path.parent)
    return Submission((Student(name_of(entry)),), {"" if entry.is_folder else entry.name: entry})


class ClassReader:
    """Works out the students of one folder or archive that the user named, from its layout."""

    def __init__(self, opened: ExitStack, scratch: Path, program_files: Iterable[PurePosixPath]) -> None:
        """Set up a reader. Archives stay open until `opened` closes, and `program_files` are named by commands."""
        self._opened = opened
        self._scratch = scratch
        self._main_files = {SCRIPT_NAME, *[path.name.lower() for path in program_files]}
        endings = {".jar", *[PurePosixPath(name).suffix for name in self._main_files]}
        self._program_endings = tuple(endings - {"", ".py"})
        self._found = ClassList()

    def read(self, source: Entry) -> ClassList:
        """Return the submissions in `source`. Raise `BadInput` if it has no students, or who they are is unclear."""
        if not _is_container(source):
            return ClassList([submission_of(source)])
        with reading(source.name):
            top = self._as_folder(source)
            wrappers = self._way_to_class(top)
            if not wrappers and self._is_one_submission(top):
                return ClassList([submission_of(source)])
            self._read_class(wrappers or self._way_to_students(top))
        count = len(self._found.submissions)
        if not count:
            raise BadInput(
                f"{source.name} has no entrants. Each is a subfolder or an archive, with a {SCRIPT_NAME} or a bot file"
            )
        if count > MOST_ENTRANTS:
            raise BadInput(f"{source.name} has {count:,} entrants; the limit is {MOST_ENTRANTS:,}")
        if self._found.others:
            log.warning("these files in %s are not entrants: %s", source.name, listed(self._found.others, MOST_NAMED))
        return replace(self._found, submissions=_noting_look_alikes(_with_distinct_names(self._found.submissions)))

    def _as_folder(self, entry: Entry) -> Entry:
        if entry.is_folder:
            return entry
        return self._opened.enter_context(open_archive(on_disk(entry, self._scratch)))

    def _readable_folder(self, entry: Entry) -> Entry | None:
        with suppress(BadInput), reading(entry.name):
            folder = self._as_folder(entry)
            folder.children()
            return folder
        return None

    def _is_main_file(self, entry: Entry) -> bool:
        return not entry.is_folder and entry.name.lower() in self._main_files

    def _is_work(self, file: Entry) -> bool:
        """Return whether this file could play, going by its name and its text."""
        if self._is_main_file(file) or file.name.lower().endswith(self._program_endings):
            return True
        return read_source(file).defines_bot if is_script(file.name) else is_bot_file(file)

    def _holds_work(self, entry: Entry) -> bool:
        """Return whether an entry holds anything that could play. An unreadable one counts, so no student is missed."""
        try:
            with reading(entry.name), ExitStack() as opened:
                if not _is_container(entry):
                    return self._is_work(entry)
                folder = entry if entry.is_folder else opened.enter_context(open_archive(entry))
                return any(is_archive(file.name) or self._is_work(file) for _, file in walk({"": folder}))
        except BadInput:
            return True

    def _holders(self, entries: Sequence[Entry]) -> list[Entry]:
        """Return the entries that could each be one student's work, but not a bot.py, its modules and old copies."""
        found = [entry for entry in entries if not self._is_main_file(entry) and self._holds_work(entry)]
        modules = _imported_scripts(entries)
        return [entry for entry in found if entry not in modules and not is_set_aside(name_of(entry))]

    def _way_to_class(self, folder: Entry, depth: int = 0) -> list[Entry]:
        """Return the chain of folders from this one down to one that is surely a class, or [] if there is none."""
        if _is_export(folder):
            return [folder]
        entries = contents(folder)
        holders = self._holders(entries)
        packed = [entry for entry in holders if _is_container(entry)]
        if any(map(self._is_main_file, entries)):
            if len(packed) > 1:
                return [folder]
        elif len(holders) > (1 if packed else 2):  # Two scripts side by side may be one student's versions.
            return [folder]
        inner = self._readable_folder(packed[0]) if packed and len(holders) == 1 else None
        way = self._way_to_class(inner, depth + 1) if inner and depth < DEEPEST_WRAPPING else []
        # A folder with two bots in it is one student's if other students' folders are beside it.
        is_alone = sum(map(_is_container, entries)) == 1
        if way and (is_alone or _is_export(way[-1]) or len(self._holders(contents(way[-1]))) > 2):
            return [folder, *way]
        return []

    def _is_one_submission(self, folder: Entry) -> bool:
        entries = contents(folder)
        holders = self._holders(entries)
        main = next(filter(self._is_main_file, entries), None)
        if main:
            scripts = [entry for entry in holders if is_script(entry.name)]
            if len(scripts) < 2:
                return True
            if is_script(main.name) and read_source(main).seems_a_starter:
                return False
            raise BadInput(
                f"{folder.name} has a {main.name} and other bots beside it ({listed([one.name for one in scripts])}), "
                f"so it may be one submission or a class. For a class, take {main.name} out or rename it. For one "
                f"submission, give the path of its {main.name}, or put it in a folder of submissions"
            )
        if len(holders) != 1:
            return False
        if holders[0].name.lower() in SOURCE_FOLDERS:
            return True
        if folder.path is not None:
            return False
        is_alone = not any(_is_container(entry) for entry in entries if entry is not holders[0])
        # An archive of one thing is named after the archive, as it would be in a class.
        return is_alone and (not holders[0].is_folder or self._is_project(holders[0]))

    def _is_project(self, folder: Entry) -> bool:
        """Return whether this folder in an archive is one student's, and not the folder of a small class."""
        entries = contents(folder)
        holders = self._holders(entries)
        if any(map(self._is_main_file, entries)):
            return True
        return len(holders) == 1 and (not _is_container(holders[0]) or holders[0].name.lower() in SOURCE_FOLDERS)

    def _way_to_students(self, folder: Entry) -> list[Entry]:
        """Return the chain of folders to a class with few bots, or only loose ones, through any wrapping folder."""
        entries = contents(folder)
        if folder.path is None and len(entries) == 1 and entries[0].is_folder:
            return [folder, *self._way_to_students(entries[0])]
        return [folder]

    def _read_class(self, way: Sequence[Entry]) -> None:
        *wrappers, folder = way
        for wrapper, inner in zip(wrappers, way[1:]):
            beside = [entry for entry in contents(wrapper) if without_archive_ending(entry.name) != inner.name]
            self._found.others += [entry.name for entry in self._without_starters(beside)]
        submissions, rest = read_export(folder)
        rest = self._without_starters(rest)
        # Each section of a course may have an export or a folder of its own.
        siblings = len(rest) + len(submissions)
        ungrouped = []
        for entry in rest:
            group = self._group_in(entry, siblings)
            if group:
                self._read_class([group])
            else:
                ungrouped.append(entry)
        submissions += self._plain_submissions(ungrouped, len(submissions))
        self._found.submissions += [replace(submission, found_in=folder.name) for submission in submissions]

    def _without_starters(self, entries: Sequence[Entry]) -> list[Entry]:
        """Take the teacher's starters out of these entries, and remember them."""
        kept = []
        for entry in entries:
            if not (self._is_main_file(entry) or STARTER_NAME.fullmatch(name_of(entry))):
                kept.append(entry)
                continue
            self._found.others.append(entry.name)
            with suppress(BadInput), reading(entry.name):
                tops = {"": self._as_folder(entry)} if _is_container(entry) else {entry.name: entry}
                self._found.starters += [read_source(file) for _, file in walk(tops) if is_script(file.name)]
        return [entry for entry in kept if not _has_only_results(entry)]

    def _group_in(self, entry: Entry, siblings: int) -> Entry | None:
        """Return this entry as a folder if it holds several students, such as a section does. Otherwise return None."""
        if entry.is_folder:
            return entry if self._readable_folder(entry) and self._is_group(entry, siblings) else None
        if not entry.name.lower().endswith(".zip"):
            return None
        with ExitStack() as opened:  # A class has too many zips for all to stay open.
            try:
                folder = opened.enter_context(open_archive(entry))
            except BadInput:
                return None
            return self._as_folder(entry) if self._is_group(folder, siblings) else None

    def _is_group(self, folder: Entry, siblings: int) -> bool:
        """Return whether a folder holds several students.

        Unless it is an export or its name says so, it must have more bots in separate folders than one student would.
        """
        if len(read_export(folder).submissions) > 1:
            return True
        entries = contents(folder)
        if any(map(self._is_main_file, entries)):
            return False
        if GROUP_FOLDER.fullmatch(folder.name):
            return any(one.name.lower() not in SOURCE_FOLDERS for one in self._holders(entries))
        inner = [one for one in entries if _is_container(one) and one.name.lower() not in BUILD_FOLDERS]
        least = max(3, siblings)
        return len(inner) >= least and len(self._holders(inner)) >= least

    def _plain_submissions(self, entries: Sequence[Entry], exported: int) -> list[Submission]:
        """Treat each folder, archive and loose bot as a student's. `exported` students came from a course site."""
        modules = _imported_scripts(entries)
        sure = [one for one in entries if one not in modules and self._is_students(one)]
        # Where the class hands in loose scripts, one that is empty or broken is a student's too.
        hands_in_scripts = 2 * sum(is_script(one.name) for one in sure) >= len(sure) + exported > 0
        by_name: dict[str, list[Entry]] = defaultdict(list)
        for entry in entries:
            is_loose_script = is_script(entry.name) and entry not in modules
            is_students = is_loose_script and not TEACHERS_SCRIPT.fullmatch(name_of(entry))
            if entry in sure or (is_students and (hands_in_scripts or entry.size == 0)):
                by_name[SECOND_DOWNLOAD.sub("", name_of(entry)) or name_of(entry)].append(entry)
            else:
                self._found.others.append(entry.name)
        return [submission_of(own[0]) if len(own) == 1 else _merged(name, own) for name, own in by_name.items()]

    def _is_students(self, entry: Entry) -> bool:
        """Return whether an entry is a student's.

        A folder or an archive is a student's even with no bot in it, unless it has a name such as `grades`.
        """
        return (_is_container(entry) and not TEACHERS_FOLDER.fullmatch(name_of(entry))) or self._holds_work(entry)


def _merged(name: str, entries: Sequence[Entry]) -> Submission:
    """Merge one student's several entries, such as a zip and the folder that it was unpacked to."""
    return Submission((Student(name),), {entry.name: entry for entry in entries})


def _is_container(entry: Entry) -> bool:
    return entry.is_folder or is_archive(entry.name)


def _is_export(folder: Entry) -> bool:
    submissions, rest = read_export(folder)
    return len(submissions) > 1 or (len(submissions) == 1 and not rest)


def _has_only_results(entry: Entry) -> bool:
    with suppress(PermissionError):
        return holds_only_results(entry)
    return False


def _imported_scripts(entries: Sequence[Entry]) -> list[Entry]:
    """Return the loose scripts that another one imports, which are therefore parts of it."""
    sources = {}
    for entry in entries:
        if not entry.is_folder and is_script(entry.name):
            with suppress(BadInput), reading(entry.name):
                sources[entry] = read_source(entry)
    imported = {module for source in sources.values() for module in source.imported_modules}
    return [entry for entry in sources if entry.name.removesuffix(".py") in imported]


def _with_distinct_names(submissions: Sequence[Submission]) -> list[Submission]:
    """Add the course site's label to students of the same name. Raise `BadInput` if that cannot tell them apart."""
    by_name: dict[str, list[Submission]] = defaultdict(list)
    for submission in submissions:
        by_name[submission.name].append(submission)
    distinct: list[Submission] = []
    for name, namesakes in by_name.items():
        labels = {one.label for one in namesakes if one.label}
        if len(namesakes) > max(len(labels), 1):
            raise BadInput(f"{name} would be entered twice, by {' and by '.join(map(_place_of, namesakes))}; keep one")
        distinct += namesakes if len(namesakes) == 1 else map(_labelled, namesakes)
    return sorted(distinct, key=lambda submission: submission.name)


def _place_of(submission: Submission) -> str:
    return f"{listed([entry.name for entry in submission.files.values()])} in {submission.found_in}"


def _labelled(submission: Submission) -> Submission:
    students = tuple(one._replace(name=f"{one.name} ({submission.label})") for one in submission.students)
    return replace(submission, students=students)


def _noting_look_alikes(submissions: Sequence[Submission]) -> list[Submission]:
    """Note each entry that the teacher added by hand, and whose name looks like another student's, as cy_v2 does."""
    known = {key.casefold(): one.name for one in submissions for student in one.students for key in student if key}
    noted = []
    for submission in submissions:
        other = known.get(LATER_VERSION.sub("", SECOND_DOWNLOAD.sub("", submission.name)).casefold())
        if other not in (None, submission.name) and not submission.students[0].id:
            submission = replace(submission, notes=(*submission.notes, f"doubtful: this may be {other} again"))
        noted.append(submission)
    return noted

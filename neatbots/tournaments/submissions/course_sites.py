"""Finds the students in what a course site exports, by the names that the site gives to files and folders."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import takewhile
from typing import Any, NamedTuple

import yaml

from gamebots_client.documents.text import decode
from neatbots.errors import BadInput
from neatbots.terminal_text import harmless
from neatbots.tournaments.entrant import Student
from neatbots.tournaments.submissions.archives import is_archive, reading
from neatbots.tournaments.submissions.file_tree import Entry, contents
from neatbots.tournaments.submissions.scripts import is_script, read_source

# Ann Lee_101_assignsubmission_file, as a folder, or followed by _ and the name of a file.
MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assign(?P<part>(?:submission|feedback)_[a-z]+)_?(?P<file>.*)", re.S)
# leeann_LATE_11_901_bot-1.py has the student's id, the upload's id and the file. Typed text has no upload. With
# anonymous marking there is no name, and the id may be one such as anon_aB3x9.
CANVAS = re.compile(
    r"(?:(?P<name>.+?)_)??(?:(?P<late>LATE|late)_)?(?P<id>\d+|anon_[A-Za-z0-9]{5})_"
    r"(?:(?P<upload>\d+)_(?P<file>.+)|(?P<typed>(?:text|link)\.html))"
)
# Bots_alee_attempt_2026-10-01-12-00-00_bot.py, beside a receipt that ends in .txt. The word "attempt" is translated.
BLACKBOARD = re.compile(r"(?P<head>.+_.+?)_[^\W\d_]+_(?P<time>\d{4}(?:-\d\d){5})(?:\.txt|_(?P<file>.+))")
GRADESCOPE_EXPORT = re.compile(r"assignment_\d+_export")
GRADESCOPE_SUBMISSION = re.compile(r"submission_(\d+)")
GRADESCOPE_METADATA = "submission_metadata.yml"
STARTER_NAME = re.compile(r"(.*[-_ ])?(starter|template|skeleton)([-_ ](bot|code))?", re.IGNORECASE)
MOST_METADATA_MB = 200  # It also holds every run of an autograder.
RECEIPT_BYTES = 1000
LONGEST_NAME = 200

Parsed = tuple[re.Match[str], Entry]  # The parsed parts of an entry's name, and the entry.


@dataclass(frozen=True)
class Submission:
    """What one student, or one group, handed in."""

    students: tuple[Student, ...]
    files: Mapping[str, Entry]  # By the names that the student gave them. An empty name is the whole folder.
    label: str = ""  # Tells apart two students of the same name. It may be shown to the class.
    notes: tuple[str, ...] = ()
    found_in: str = ""  # The name of the folder or archive that holds the submission.

    @property
    def name(self) -> str:
        """The entrant's name: the student's, or all the names of a group."""
        return " & ".join(student.name for student in self.students)[:LONGEST_NAME]


class SiteExport(NamedTuple):
    """A folder's entries, split into the submissions that a course site exported and everything else."""

    submissions: list[Submission]
    rest: list[Entry]  # The entries that the site did not write.


def plain_name(name: str) -> str:
    """Normalise a name for the grade book: in Unicode's composed form, on one line, and safe to print."""
    text = unicodedata.normalize("NFC", name).encode(errors="replace").decode()
    return " ".join(harmless(text).split())[:LONGEST_NAME] or "?"


def _parse_names(pattern: re.Pattern[str], entries: list[Entry]) -> tuple[list[Parsed], list[Entry]]:
    """Return the entries whose names are of this pattern, and the rest."""
    matches = [(pattern.fullmatch(entry.name), entry) for entry in entries]
    return [(found, entry) for found, entry in matches if found], [entry for found, entry in matches if not found]


def _moodle(folder: Entry, entries: list[Entry]) -> SiteExport:
    """Read a Moodle export, which has a folder or a prefix for each way of handing in. Only files can hold a bot."""
    parts: dict[Student, list[Parsed]] = defaultdict(list)
    parsed, rest = _parse_names(MOODLE, entries)
    for found, entry in parsed:
        parts[Student(plain_name(found["name"]), found["id"])].append((found, entry))
    submissions = []
    for student, own in parts.items():
        files = {found["file"]: entry for found, entry in own if found["part"] == "submission_file"}
        typed = {found["file"]: entry for found, entry in own if found["part"] == "submission_onlinetext"}
        submissions.append(Submission((student,), files or typed, student.id))
    return SiteExport(submissions, rest)


def _canvas(folder: Entry, entries: list[Entry]) -> SiteExport:
    """Read a Canvas export, which has all students' files in one folder, and numbers a name that is uploaded again."""
    named = _canvas_files(entries)
    files: dict[Student, dict[str, Entry]] = defaultdict(dict)
    notes: dict[Student, list[str]] = defaultdict(list)
    for found, entry in sorted(named, key=lambda pair: int(pair[0]["upload"] or 0)):
        student = Student(plain_name(found["name"] or found["id"]), found["id"])
        uploaded = found["file"] or found["typed"]
        original = re.sub(r"-\d+(?=\.\w+$)", "", uploaded)
        if original in files[student] and _may_be_work(entry):
            notes[student].append(f"the latest upload of {original} counts")
        files[student][original] = entry
        if not _may_be_work(entry):  # The number may be the student's own, as in level-1.txt.
            files[student][uploaded] = entry
        if found["late"] and "Canvas marks it late" not in notes[student]:
            notes[student].append("Canvas marks it late")
    submissions = [Submission((student,), own, student.id, tuple(notes[student])) for student, own in files.items()]
    taken = {entry for _, entry in named}
    return SiteExport(submissions, [entry for entry in entries if entry not in taken])


def _canvas_files(entries: list[Entry]) -> list[Parsed]:
    """Parse Canvas's names, and not others with two numbers, such as scores_2026_10_01.csv and lab_3_1001_bot.py.

    Read as Canvas's, the first kind would be students without work, and the second one student with a class's bots.
    """
    by_student: dict[tuple[str, str], list[Parsed]] = defaultdict(list)
    for found, entry in _parse_names(CANVAS, entries)[0]:
        by_student[found["name"], found["id"]].append((found, entry))
    kept = []
    for own in by_student.values():
        work = [(found, entry) for found, entry in own if _may_be_work(entry)]
        bots = [found["file"] for found, entry in work if len(work) > 1 and _may_be_bot(entry)]
        has_repeats = len(bots) > 2 and len(set(bots)) < len(bots)  # Canvas would have numbered those.
        if not has_repeats and not (len(bots) > 1 and len(by_student) == 1):
            kept += own
    return kept if any(_may_be_work(entry) for _, entry in kept) else []


def _may_be_bot(file: Entry) -> bool:
    with suppress(BadInput), reading(file.name):
        return read_source(file).defines_bot if is_script(file.name) else not file.name.endswith(".json")
    return True


def _may_be_work(entry: Entry) -> bool:
    name = entry.name.lower()
    return not entry.is_folder and (is_script(name) or is_archive(name) or name.endswith((".jar", ".json", ".json.gz")))


def _blackboard(folder: Entry, entries: list[Entry]) -> SiteExport:
    """Read a Blackboard export, which has every attempt in one folder. Students go by user name, as in its grades."""
    attempts: dict[str, dict[str, dict[str, Entry]]] = defaultdict(lambda: defaultdict(dict))
    receipts: dict[str, Entry] = {}
    parsed, rest = _parse_names(BLACKBOARD, entries)
    for found, entry in parsed:
        files = attempts[found["head"]][found["time"]]
        if found["file"]:
            files[found["file"]] = entry
        else:
            receipts[found["head"]] = entry
    # A head is the assignment's title and the user name. Either may have an underscore in it.
    title = _shared_title(list(attempts))
    submissions = []
    for head, own in attempts.items():
        user = plain_name(_user_on_receipt(receipts.get(head), head) or head.removeprefix(f"{title}_"))
        latest = max(own)
        notes = (f"the latest of {len(own)} attempts counts, from {latest[:10]}",) if len(own) > 1 else ()
        submissions.append(Submission((Student(user, user),), own[latest], notes=notes))
    return SiteExport(submissions, rest)


def _shared_title(heads: Sequence[str]) -> str:
    """Return the words with which all these heads begin, leaving each at least its last word."""
    columns = zip(*[head.split("_")[:-1] for head in heads])
    return "_".join(words[0] for words in takewhile(lambda words: len(set(words)) == 1, columns))


def _user_on_receipt(receipt: Entry | None, head: str) -> str | None:
    """Return the user name from a receipt, which begins with a line such as "Name: Ann Lee (alee)"."""
    if receipt is None:
        return None
    with reading(receipt.name):
        first_line = decode(receipt.read(RECEIPT_BYTES)).partition("\n")[0]
    found = re.search(r"\(([^()]+)\)\s*$", first_line)
    return found[1] if found and head.endswith(f"_{found[1]}") else None


def _gradescope(folder: Entry, entries: list[Entry]) -> SiteExport:
    """Read a Gradescope export, which has numbered folders, and one file that says who handed in each."""
    metadata = next((entry for entry in entries if entry.name == GRADESCOPE_METADATA), None)
    folders = {entry.name: entry for entry in entries if GRADESCOPE_SUBMISSION.fullmatch(entry.name)}
    if not folders or (metadata is None and not GRADESCOPE_EXPORT.fullmatch(folder.name)):
        return SiteExport([], entries)
    submitters = _read_submitters(metadata) if metadata else {}
    latest: dict[tuple[Student, ...], Submission] = {}
    for name in sorted(folders.keys() | submitters.keys(), key=lambda name: int(name.partition("_")[2])):
        students = submitters.get(name) or (Student(name),)
        files = {"": folders[name]} if name in folders else {}
        submission = Submission(students, files, name.partition("_")[2])
        # Without ids, two students of one name cannot be told from one student who handed in twice.
        latest[students if all(student.id for student in students) else (Student(name),)] = submission
    rest = [entry for entry in entries if entry is not metadata and entry.name not in folders]
    return SiteExport(list(latest.values()), rest)


def _read_submitters(metadata: Entry) -> dict[str, tuple[Student, ...]]:
    if metadata.size > MOST_METADATA_MB << 20:
        raise BadInput(f"{metadata.name} is over {MOST_METADATA_MB} MB, which is the limit")
    with reading(metadata.name):
        text = decode(metadata.read(metadata.size))
    try:
        # This loader leaves every value as text, so an id keeps its leading zeros, and Ruby's tags do no harm.
        records = yaml.load(text, yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader) or {}
        return {
            name: tuple(_submitter(one) for one in _ruby_key(record, "submitters") or ())
            for name, record in records.items()
            if GRADESCOPE_SUBMISSION.fullmatch(name)
        }
    except (yaml.YAMLError, AttributeError, TypeError):
        raise BadInput(
            f"{metadata.name} is damaged, so the students have no names; export it again, or delete that file"
        ) from None


def _ruby_key(record: Mapping[str, Any], key: str) -> Any:
    return record.get(f":{key}") or record.get(key)


def _submitter(record: Mapping[str, Any]) -> Student:
    name, sid, email = (_ruby_key(record, key) for key in ("name", "sid", "email"))
    return Student(plain_name(name or email or sid or ""), sid or email or "")


def _github_classroom(folder: Entry, entries: list[Entry]) -> SiteExport:
    """Read the output of `gh classroom clone`: ASSIGNMENT-submissions, with a repository ASSIGNMENT-USER for each."""
    if not folder.name.endswith("-submissions"):
        return SiteExport([], entries)
    prefix = folder.name.removesuffix("submissions")
    folders = [entry for entry in entries if entry.is_folder and not STARTER_NAME.fullmatch(entry.name)]
    repositories = [entry for entry in folders if entry.name.startswith(prefix)]
    submissions = [
        Submission((Student(plain_name(entry.name.removeprefix(prefix)), plain_name(entry.name)),), {"": entry})
        for entry in repositories
    ]
    return SiteExport(submissions, [entry for entry in entries if entry not in repositories])


# Canvas's names are the least distinctive, so it comes last.
SITES = (_moodle, _blackboard, _gradescope, _github_classroom, _canvas)


def read_export(folder: Entry) -> SiteExport:
    """Return the submissions that course sites have exported to a folder, and whatever else is there."""
    submissions: list[Submission] = []
    rest = contents(folder)
    for site in SITES:
        found, rest = site(folder, rest)
        submissions += found
    return SiteExport(submissions, rest)

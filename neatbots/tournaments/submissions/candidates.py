"""Finds the files of a submission that could play, and chooses the one that does."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from neatbots import plugins
from neatbots.errors import BadInput
from neatbots.players.bot_files import FORMAT
from neatbots.tournaments.submissions import notebooks
from neatbots.tournaments.submissions.archives import without_archive_ending
from neatbots.tournaments.submissions.file_tree import DiskEntry, Entry, walk
from neatbots.tournaments.submissions.scripts import SCRIPT_NAME, Source, is_script, read_source, without_script_ending
from neatbots.tournaments.submissions.unpacking import Root

CHAMPION = "champion.json"
LISTED = 5  # A message names this many files.
LOOKED_AT_BYTES = 1 << 20
# Browsers name a second copy `bot (1).py`, some course sites `bot-1.py`, and students `bot_v2.py` or `v2/`.
COPY_NUMBER = re.compile(r"(?: ?\(|-|(?:^|[_ -])v)(\d+)\)?$", re.IGNORECASE)
SET_ASIDE = re.compile(
    r"(.*[-_ ])?(old|older|backups?|bak|copy|starter|template|skeleton)\d*"
    r"|(old|backup|test|example|starter)[-_ ].*"
    r"|archived?|previous|drafts?|examples?|samples?|tests?|experiments?|tutorial|v\d+"
    r"|(dummy|sparring|opponents?|enemy|enemies|baselines?)([-_ ]?(bot|partner)s?)?",
    re.IGNORECASE,
)


class FileKind(IntEnum):
    """The kinds of file that can play. An earlier kind is chosen before a later one."""

    MAIN_SCRIPT = 0
    CHAMPION = 1
    BOT_FILE = 2
    OTHER_SCRIPT = 3
    NOTEBOOK = 4


@dataclass(frozen=True, eq=False)
class Candidate:
    """A file of a submission that could play."""

    root: Root
    path: PurePosixPath  # Relative to the root.
    kind: FileKind
    source: Source | None = None  # A bot file has none.

    @property
    def file(self) -> Path:
        """The file's path on disk."""
        return self.root.folder / self.path

    @property
    def label(self) -> PurePosixPath:
        """The file's path within the submission, through any archives, as messages show it."""
        return self.root.label / self.path

    @cached_property
    def content(self) -> str:
        """The script's text or the bot file's digest, which is equal for two copies of one file."""
        return self.source.text.strip() if self.source else plugins.digest_of(self.file.read_bytes())

    @property
    def is_set_aside(self) -> bool:
        """Whether its name or its folder's says that it is an old copy, a test, an example or an opponent."""
        folders = self.path.parts[:-1]
        return any(map(is_set_aside, (*folders, without_script_ending(self.path.name))))


class ChosenFile(NamedTuple):
    """The file that was chosen to play for a submission."""

    candidate: Candidate
    is_starter: bool
    doubt: str  # A note that names any other files that the student may have meant.


def listed(names: Sequence[object], most: int = LISTED) -> str:
    """Join names with commas for a message, ending in "and N more" if there are over `most`."""
    shown = ", ".join(map(str, names[:most]))
    return f"{shown} and {len(names) - most} more" if len(names) > most else shown


def is_set_aside(name: str) -> bool:
    """Return whether a name marks an old copy, a test, an example or an opponent, and not the student's entry."""
    return SET_ASIDE.fullmatch(name) is not None


def is_bot_file(file: Entry) -> bool:
    """Return whether a file looks like a bot file, by its name and for plain JSON by its content."""
    name = file.name.lower()
    if name.endswith(".json.gz"):
        return not re.search(r"(^\d{6}|\.replay|\.recording)\.json\.gz$", name)
    if not name.endswith(".json"):
        return False
    # Without its zero bytes, UTF-16 is found too.
    return name == CHAMPION or f'"{FORMAT}"'.encode() in file.read(LOOKED_AT_BYTES).replace(b"\0", b"")


def scripts_in(root: Root) -> list[Candidate]:
    """Return every script and notebook under a root, whether it defines a bot or not."""
    files = walk({"": DiskEntry(root.folder)})
    return [Candidate(root, path, _kind_of(path), read_source(file)) for path, file in files if is_script(path.name)]


def _kind_of(script: PurePosixPath) -> FileKind:
    if script.name.lower() == SCRIPT_NAME:
        return FileKind.MAIN_SCRIPT
    return FileKind.NOTEBOOK if notebooks.is_notebook(script.name) else FileKind.OTHER_SCRIPT


def candidates_in(root: Root) -> list[Candidate]:
    """Return the files under a root that could play: each bot.py, other script that defines a bot, and bot file."""
    scripts = [(script, script.source) for script in scripts_in(root) if script.source]
    bot_classes = {name for _, source in scripts for name in source.bot_classes}
    found = [
        script
        for script, source in scripts
        if script.kind == FileKind.MAIN_SCRIPT or source.defines_bot or source.extends(bot_classes)
    ]
    for path, file in walk({"": DiskEntry(root.folder)}):
        if is_bot_file(file):
            found.append(Candidate(root, path, FileKind.CHAMPION if path.name == CHAMPION else FileKind.BOT_FILE))
    return found


def _imports(script: Candidate, module: Candidate) -> bool:
    if script is module or script.source is None or script.root != module.root:
        return False
    if not module.path.is_relative_to(script.path.parent):
        return False
    dotted = ".".join(module.path.relative_to(script.path.parent).with_suffix("").parts)
    return dotted in script.source.imported_modules


def _is_module(candidate: Candidate, candidates: Sequence[Candidate]) -> bool:
    """Return whether another bot imports this one. A bot.py stays the entry even if a variant beside it does so."""
    importers = [other for other in candidates if _imports(other, candidate)]
    return any(other.kind <= candidate.kind and not other.is_set_aside for other in importers)


def _copy_number(candidate: Candidate) -> tuple[tuple[str, ...], tuple[int, ...]]:
    """Return the parts of a file's label without their copy numbers, and those numbers."""
    parts = [
        without_archive_ending(without_script_ending(part)).removesuffix(".json") for part in candidate.label.parts
    ]
    numbers = [int(found[1]) if found else 0 for found in map(COPY_NUMBER.search, parts)]
    return tuple(COPY_NUMBER.sub("", part) for part in parts), tuple(numbers)


def choose(candidates: Sequence[Candidate], starters: Collection[str], shared_by: Mapping[str, int]) -> ChosenFile:
    """Choose the file that is most likely to be the student's own work.

    Args:
        candidates: The submission's files that could play.
        starters: The fingerprints of the known starter scripts.
        shared_by: How many of the class handed in each fingerprint. A file that many have is probably a starter too.

    Raises:
        BadInput: If two different files have an equal claim.
    """

    def is_starter(one: Candidate) -> bool:
        return one.source is not None and one.source.fingerprint in starters

    def is_blank(one: Candidate) -> bool:
        return one.source is not None and (one.source.does_nothing or not one.content)

    def claim(one: Candidate) -> tuple[int, ...]:
        """Return a file's sort key, on which the lowest is the best."""
        sharers = shared_by.get(one.source.fingerprint, 1) if one.source else 1
        return is_starter(one), is_blank(one), one.is_set_aside, sharers, one.kind

    own = [one for one in candidates if not is_starter(one)] or list(candidates)
    entries = [one for one in own if not _is_module(one, own)] or own
    strongest = min(map(claim, entries))
    best = _break_tie([one for one in entries if claim(one) == strongest])
    # An old copy raises no doubt, unless it is the only bot.py, or the chosen file is no better.
    rivals = [one for one in entries if best.is_set_aside or not one.is_set_aside or one.kind < best.kind]
    others = [one for one in rivals if one.content != best.content]
    doubt = f"doubtful: it also has {listed([one.label for one in others])}" if others else ""
    return ChosenFile(best, is_starter(best), doubt)


def _break_tie(tied: Sequence[Candidate]) -> Candidate:
    """Choose among equal claims: the last of numbered copies, and then the longest of scripts at different depths."""
    numbers = {one: _copy_number(one) for one in tied}
    last_copy = dict(sorted(numbers.values()))
    tied = [one for one in tied if numbers[one][1] == last_copy[numbers[one][0]]]

    def rank(one: Candidate) -> tuple[object, ...]:
        # Of two equal scripts, the one in an archive has its modules and data with it.
        return one.source.length if one.source else (0, 0), len(one.root.label.parts), -len(one.path.parts)

    best = max(tied, key=rank)
    rivals = [one for one in tied if _depth(one) == _depth(best) and one.content != best.content]
    if rivals:
        labels = sorted(str(one.label) for one in (best, *rivals))
        raise BadInput(f"it has several bots, and should have one: {listed(labels)}")
    return best


def _depth(candidate: Candidate) -> int:
    return len(candidate.label.parts)

"""Submissions and tournaments of them, for tests."""

import io
import json
import re
import textwrap
import zipfile
from contextlib import closing
from pathlib import Path

from neatbots.arenas.workers import WorkerPool
from neatbots.players.match_settings import MatchSettings
from neatbots.reports.grade_book import logs_of
from neatbots.tournaments.entry_list import entry_list
from neatbots.tournaments.fixtures import TournamentFormat
from neatbots.tournaments.folder import TournamentFolder
from neatbots.tournaments.processes.limits import ProcessLimits
from neatbots.tournaments.runner import TournamentRunner
from neatbots.tournaments.submissions.reading import read_class

TUTORIAL = re.findall(
    r"(?s)```python\n(.*?)```", (Path(__file__).parents[2] / "docs" / "tutorial.md").read_text("utf-8")
)
FIGHTER = TUTORIAL[1]


def script(think="pass", top="", name="mybot"):
    """`top` is on line 2, and with none `think` begins on line 5."""
    head = f"from gamebots_client import ScriptedBot\n{top}\nclass MyBot(ScriptedBot, name={name!r}):\n"
    return f"{head}    def think(self):\n{textwrap.indent(think, ' ' * 8)}\n"


def notebook(*sources):
    """Its first cell is text, so the code begins in cell 2."""
    cells = [{"cell_type": "code", "source": source.splitlines(keepends=True)} for source in sources]
    return json.dumps({"cells": [{"cell_type": "markdown", "source": "# My bot, at last"}, *cells], "nbformat": 4})


def hand_in(folder, **entries):
    """Each entry is a bot.py, or files by their paths."""
    for name, entry in entries.items():
        (folder / name).mkdir(parents=True, exist_ok=True)
        for path, content in ({"bot.py": entry} if isinstance(entry, str) else entry).items():
            (file := folder / name / path).parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def entrants_of(tmp_path, place, commands=None):
    (scratch := tmp_path / "scratch").mkdir(exist_ok=True)
    return {entrant.name: entrant for entrant in read_class(place, scratch, commands or {})}


def rules(matches=2, seconds=10, maps=("DM-Box",), mode="deathmatch", **format):
    return TournamentFormat(
        MatchSettings(map=None, opponents=1, matches=matches, seconds=seconds, mode=mode, team_size=2), maps, **format
    )


def play(out, *named, format=None, plugins=(), commands=None, retry=False, limits=None, **options):
    with (folder := TournamentFolder(out)).opened(), closing(WorkerPool(1)) as pool:
        contest = TournamentRunner(folder, pool, limits or ProcessLimits(), **options)
        entrants = entry_list([*map(str, named)], plugins, commands or {}, folder.scratch, contest.survey)
        return contest.run(entrants, format or rules(), lambda *_: None, retry)


def log_of(name, results):
    return logs_of(results)[name]


def causes(results):
    return {one.name: one.forfeit for one in results.standings}

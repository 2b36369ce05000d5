"""Submissions and tournaments of them, for tests."""

import io
import json
import re
import textwrap
import zipfile
from pathlib import Path

from neatbots.players.match_settings import MatchSettings
from neatbots.reports.grade_book import logs_of
from neatbots.tournaments.entry_list import entry_list, nominations_of
from neatbots.tournaments.fixtures import TournamentFormat
from neatbots.tournaments.folder import TournamentFolder
from neatbots.tournaments.options import TournamentOptions
from neatbots.tournaments.processes.limits import ProcessLimits
from neatbots.tournaments.runner import open_runner, silent_meter
from neatbots.tournaments.submissions.reading import read_class

TUTORIAL = re.findall(
    r"(?s)```python\n(.*?)```", (Path(__file__).parents[2] / "docs" / "tutorials" / "write-a-bot.md").read_text("utf-8")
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
            file = folder / name / path
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def entrants_of(tmp_path, place, commands=None):
    scratch = tmp_path / "scratch"
    scratch.mkdir(exist_ok=True)
    return {entrant.name: entrant for entrant in read_class(place, scratch, commands or {})}


def rules(matches=2, seconds=10, maps=("DM-Box",), mode="deathmatch", **format):
    return TournamentFormat(MatchSettings(matches=matches, seconds=seconds, mode=mode, team_size=2), maps, **format)


def play(out, *named, format=None, plugins=(), commands=None, limits=None, **options):
    """Run a tournament without writing its pages. With no folder `out`, nothing is kept."""
    options = TournamentOptions(limits=limits or ProcessLimits(), **options)
    with open_runner(out and TournamentFolder(out), options) as runner:
        entrants = entry_list(nominations_of(named), plugins, commands or {}, runner.folder.scratch, runner.try_import)
        return runner.run(entrants, format or rules(), silent_meter())


def log_of(name, results):
    return logs_of(results)[name]


def causes(results):
    return {one.name: one.forfeit for one in results.standings}

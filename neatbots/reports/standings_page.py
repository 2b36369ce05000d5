"""A tournament's two pages. Each has the standings, the table of pairs and the replays in one file.

The page for the class has no text that came from a submission. The teacher's also has the causes of forfeits, the
files that played, and the bots' logs in the replays.
"""

import base64
from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path
from typing import NamedTuple

from gamebots_sim.errors import MapError
from gamebots_sim.maps.loading import load_level
from neatbots.files.tables import Stamp, stamp_text
from neatbots.files.writing import packed, write_atomically
from neatbots.pages.offline_viewer import offline_viewer, static_text
from neatbots.pages.page_data import level_json
from neatbots.recordings.replays import palette
from neatbots.reports.grade_book import occasion_of, roll_rows
from neatbots.terminal_text import harmless
from neatbots.tournaments.folder import TournamentFolder
from neatbots.tournaments.runner import TournamentResults
from neatbots.tournaments.standings import Standing

CLASS_PAGE, TEACHERS_PAGE = "index.html", "teacher.html"
MOST_REPLAY_BYTES = 30 << 20  # Packed replays beyond this stay in their files, so that the page opens quickly.
MOST_IN_PAIRS = 150
OPENING = '<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">'


class _Film(NamedTuple):
    key: str
    names: Sequence[str]
    map: str
    title: str


def _tag(name: str) -> str:
    return f"<bdi>{escape(name)}</bdi>"


def _table(headings: str, rows: Iterable[str]) -> str:
    return f"<table><tr>{headings}</tr>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>"


def _text_headings(*headings: str) -> str:
    return "".join(f'<th class="text">{heading}</th>' for heading in headings)


def _text_cells(*cells: str) -> str:
    return "".join(f'<td class="text">{cell}</td>' for cell in cells)


class _Page:
    def __init__(self, results: TournamentResults, folder: TournamentFolder, *, for_teacher: bool) -> None:
        self._results, self._folder = results, folder
        self._for_teacher = for_teacher
        self._ranked = [one for one in results.standings if one.forfeit is None]
        self._films = [
            _Film(key, played.names, fixture.map, f"{self._score_line(played.names, played.scores)}, on {played.map}")
            for key, fixture, played in results.matches
            if folder.has_replay(key)
        ]
        self._last_moments = {
            name: _Film(one.match, one.names, one.map, f"{name} {occasion_of(one)}, until it forfeited")
            for name, one in results.forfeits.items()
            if for_teacher and one.match and folder.has_replay(one.match)
        }
        self._levels: dict[str, str] = {}  # Each map has the id of the element that holds it.
        self.data: dict[str, bytes] = {}  # These are the packed levels and replays, by their elements' ids.
        self._embed()

    @staticmethod
    def _score_line(names: Sequence[str], scores: Sequence[int]) -> str:
        if len(names) == 2:
            return f"{names[0]} {scores[0]} : {scores[1]} {names[1]}"
        return ", ".join(f"{name} {score}" for score, name in sorted(zip(scores, names), reverse=True))

    def _embed(self) -> None:
        """If not all fit, the forfeits come first, and then the matches between those who are nearest in rank."""
        place, size = {one.name: number for number, one in enumerate(self._ranked)}, 0
        nearest = sorted(
            self._films, key=lambda film: max(places := [*map(place.__getitem__, film.names)]) - min(places)
        )
        for film in (*self._last_moments.values(), *nearest):
            frames = self._folder.packed_frames(film.key)
            if (size := size + len(frames)) > MOST_REPLAY_BYTES:
                return
            if film.map not in self._levels:
                try:
                    level = packed(level_json(load_level(film.map), cutaway=True).encode())
                except MapError:  # A forfeit may be from before its map was moved.
                    continue
                self._levels[film.map] = f"level-{len(self._levels)}"
                self.data[self._levels[film.map]] = level
            self.data[film.key] = frames if self._for_teacher else self._folder.public_frames(film.key)

    def _button(self, film: _Film | None, label: str) -> str:
        if film is None or film.key not in self.data:
            return label
        where = f'data-frames="{film.key}" data-level="{self._levels[film.map]}"'
        return f'<button type="button" {where} title="{escape(film.title)}">{label}</button>'

    def standings(self) -> str:
        ends = [end for one in self._ranked if one.rating for end in one.rating.interval or ()]
        low, span = min(ends, default=0.0), max(ends, default=1.0) - min(ends, default=0.0)

        def row(one: Standing) -> str:
            start = f'<td>{one.rank}</td><td class="text">{_tag(one.name)}</td>'
            if not (one.rating and one.rating.interval):
                return start + '<td class="text" colspan="6">It had nobody left to play.</td>'
            left, right = (100 * (end - low) / span for end in one.rating.interval)
            bar = f'<td class="interval"><i style="margin-left: {left:.1f}%; width: {right - left:.1f}%"></i></td>'
            cells = f"{one.wins.mean:.0%}", f"{one.score.mean:.1f}", f"{one.deaths.mean:.1f}", one.matches
            return f"{start}<td>{one.rating.show(0)}</td>{bar}" + "".join(f"<td>{cell}</td>" for cell in cells)

        headings = '<th>Rank</th><th class="text">Entrant</th><th>Rating</th><th></th>'
        headings += "<th>Won</th><th>Score</th><th>Deaths</th><th>Matches</th>"
        about = (
            "A rating is on Elo's scale, with a 95% interval. Where two intervals overlap by much, these matches do "
            "not settle which entrant is better. Scores and deaths are per match, and a draw is half a win."
        )
        return f'<h2>Standings</h2><p>{about}</p><div id="standings">{_table(headings, map(row, self._ranked))}</div>'

    def pairs(self) -> str:
        shown, films = self._ranked[:MOST_IN_PAIRS], dict[tuple[str, str], _Film]()
        for film in (film for film in self._films[::-1] if film.key in self.data):
            films |= {(one, other): film for one in film.names for other in film.names}

        def cell(one: Standing, other: Standing) -> str:
            if (share := one.against.get(other.name)) is None:
                return '<td style="background: #f1f2f4"></td>'
            colour = f"{palette.POSITIVE if share > 0.5 else palette.NEGATIVE}{round(abs(share - 0.5) * 280):02x}"
            figure = self._button(films.get((one.name, other.name)), f"{100 * share:.0f}")
            return f'<td style="background: {colour}">{figure}</td>'

        headings = "<th></th>" + "".join(f'<th title="{escape(one.name)}">{one.rank}</th>' for one in shown)
        rows = (
            f'<th class="text">{one.rank}. {_tag(one.name)}</th>' + "".join(cell(one, other) for other in shown)
            for one in shown
        )
        about = "The percentage of their matches in which the row beat the column. Click one to see a replay."
        if len(shown) < len(self._ranked):
            about += f" Only the first {MOST_IN_PAIRS} are here."
        return f'<h2>Pairs</h2><p>{about}</p><div id="pairs">{_table(headings, rows)}</div>'

    def forfeits(self) -> str:
        forfeits = self._results.forfeits
        if not forfeits:
            return "<h2>Forfeits</h2><p>Nobody forfeited.</p>"
        if not self._for_teacher:
            names = ", ".join(map(_tag, forfeits))
            about = "These entrants forfeited, so their matches count for nobody. The teacher has each one's cause."
            return f'<h2>Forfeits</h2><p>{about}</p><p id="forfeits">{names}</p>'
        rows = [
            _text_cells(
                _tag(name), escape(one.cause), self._button(self._last_moments.get(name), escape(occasion_of(one)))
            )
            for name, one in forfeits.items()
        ]
        about = "Their matches count for nobody. The folder logs, beside this page, has what each printed."
        table = _table(_text_headings("Entrant", "Cause", "When"), rows)
        return f'<h2>Forfeits</h2><p>{about}</p><div id="forfeits">{table}</div>'

    def submissions(self) -> str:
        entries = [row for entrant in self._results.entrants if entrant.students for row in roll_rows(entrant)]
        if not entries or not self._for_teacher:
            return ""
        rows = [_text_cells(*[_tag(entry[key]) for key in ("name", "id", "file", "note")]) for entry in entries]
        table = _table(_text_headings("Student", "Id", "File that played", "Note"), rows)
        return f'<h2>Submissions</h2><div id="submissions">{table}</div>'

    def replays(self) -> str:
        lines: dict[str, list[str]] = {one.name: [] for one in self._ranked}
        for film in self._films:
            if film.key not in self.data:
                continue
            line = self._button(film, escape(film.title))
            for name in film.names:
                lines[name].append(f"<li>{line}</li>")
        lists = [
            f"<details><summary>{_tag(name)} ({len(own)})</summary><ul>{''.join(own)}</ul></details>"
            for name, own in lines.items()
            if own
        ]
        about = "Open an entrant to see its matches." if lists else "None were kept."
        if left_out := sum(film.key not in self.data for film in self._films):
            about += f" {left_out:,} more did not fit in this page."
        if self._films and self._for_teacher:
            about += " All are files in the folder replays, for neatbots watch."
        return f'<h2>Replays</h2><p>{about}</p><div id="replays">{"".join(lists)}</div>'


def write_pages(results: TournamentResults, folder: TournamentFolder, title: str, about: str, made_by: Stamp) -> None:
    _write(_Page(results, folder, for_teacher=False), folder.path / CLASS_PAGE, title, about, made_by)
    about += f" This page has the students' own messages. The one to pass on to the class is {CLASS_PAGE}."
    _write(_Page(results, folder, for_teacher=True), folder.path / TEACHERS_PAGE, title, about, made_by)


def _write(page: _Page, file: Path, title: str, about: str, made_by: Stamp) -> None:
    data = [
        f'<script type="text/plain" id="{name}">{base64.b64encode(content).decode()}</script>'
        for name, content in page.data.items()
    ]
    text = (
        f'{OPENING}<title>{escape(title)} - neatbots</title><link rel="icon" href="data:,">'
        f"<style>{static_text('tournament.css')}</style><h1>{_tag(title)}</h1><p>{escape(about)}</p>"
        f"{page.standings()}{page.forfeits()}{page.submissions()}{page.pairs()}{page.replays()}"
        f"<footer><p>Made by <code>{escape(stamp_text(made_by))}</code></p></footer>"
        '<dialog><form method="dialog"><h2></h2><button>Close</button></form></dialog>'
        f'<template id="viewer">{escape(offline_viewer())}</template>{"".join(data)}'
        f'<script type="module">{static_text("tournament.js")}</script></html>'
    )
    write_atomically(file, harmless(text).encode())

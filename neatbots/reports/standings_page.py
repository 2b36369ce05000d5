"""A tournament's two pages. Each has the standings, the table of pairs and the replays in one file.

The page for the class has no text that came from a submission. The teacher's also has the causes of forfeits, the
files that played, and the bots' logs in the replays.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import permutations
from typing import NamedTuple

from gamebots_client.play.modes import ModeName
from gamebots_sim.errors import MapError
from gamebots_sim.maps.loading import load_level
from neatbots.files.tables import Stamp
from neatbots.pages.offline_viewer import OfflineViewer
from neatbots.recordings.replays import palette
from neatbots.reports.grade_book import entrant_rows, occasion_of
from neatbots.reports.html_page import write_page
from neatbots.tournaments.folder import TournamentFolder
from neatbots.tournaments.runner import TournamentResults
from neatbots.tournaments.standings import Standing

CLASS_PAGE, TEACHERS_PAGE = "index.html", "teacher.html"
MOST_REPLAY_BYTES = 30 << 20  # Packed replays beyond this stay in their files, so that the page opens quickly.
MOST_IN_PAIRS = 150


class _KeptReplay(NamedTuple):
    key: str
    names: Sequence[str]
    map: str
    title: str


def write_pages(results: TournamentResults, folder: TournamentFolder, title: str, about: str, made_by: Stamp) -> None:
    """Write the class's page and the teacher's in a tournament's folder."""
    content = _content(results, folder, for_teacher=False)
    write_page(folder.path / CLASS_PAGE, "standings.html", title, about, made_by, **content)
    about += f" This page has the students' own messages. The one to pass on to the class is {CLASS_PAGE}."
    content = _content(results, folder, for_teacher=True)
    write_page(folder.path / TEACHERS_PAGE, "standings.html", title, about, made_by, **content)


def _content(results: TournamentResults, folder: TournamentFolder, *, for_teacher: bool) -> dict[str, object]:
    """Return what the template needs for one of the pages."""
    ranked = [one for one in results.standings if one.forfeit is None]
    replays = [
        _KeptReplay(key, played.names, fixture.map, f"{_score_line(played.names, played.scores)}, on {played.map}")
        for key, fixture, played in results.matches
        if folder.has_replay(key)
    ]
    forfeit_replays = {
        name: _KeptReplay(one.match, one.names, one.map, f"{name} {occasion_of(one)}, until it forfeited")
        for name, one in results.forfeits.items()
        if for_teacher and one.match and folder.has_replay(one.match)
    }
    viewer = OfflineViewer()
    wanted = [*forfeit_replays.values(), *_closest_first(replays, ranked)]
    embedded = _embed(wanted, folder, viewer, results.rules.settings.mode, for_teacher)
    shown = [replay for replay in replays if replay.key in embedded]
    replays_of = defaultdict(list)
    replay_of_pair: dict[tuple[str, ...], _KeptReplay] = {}
    for replay in shown:
        for name in replay.names:
            replays_of[name].append(replay)
        for pair in permutations(replay.names, 2):
            replay_of_pair.setdefault(pair, replay)
    return {
        "for_teacher": for_teacher,
        "ranked": ranked,
        "bars": _interval_bars(ranked),
        "forfeits": results.forfeits,
        "forfeit_replays": forfeit_replays,
        "occasion_of": occasion_of,
        "students": [row for entrant in results.entrants if entrant.students for row in entrant_rows(entrant)],
        "most_in_pairs": MOST_IN_PAIRS,
        "colour_of": _colour_of,
        "replay_of_pair": replay_of_pair,
        "replays_of": replays_of,
        "left_out": len(replays) - len(shown),
        "embedded": embedded,
        "viewer": viewer,
    }


def _score_line(names: Sequence[str], scores: Sequence[int]) -> str:
    if len(names) == 2:
        return f"{names[0]} {scores[0]} : {scores[1]} {names[1]}"
    return ", ".join(f"{name} {score}" for score, name in sorted(zip(scores, names), reverse=True))


def _closest_first(replays: list[_KeptReplay], ranked: list[Standing]) -> list[_KeptReplay]:
    """Sort replays by how near their players are in rank."""
    place_of = {one.name: place for place, one in enumerate(ranked)}

    def spread(replay: _KeptReplay) -> int:
        places = [place_of[name] for name in replay.names]
        return max(places) - min(places)

    return sorted(replays, key=spread)


def _embed(
    replays: list[_KeptReplay], folder: TournamentFolder, viewer: OfflineViewer, mode: ModeName, with_logs: bool
) -> dict[str, dict[str, str]]:
    """Add as many of these replays to the viewer as fit. Return the HTML attributes that show each, by its key."""
    embedded = {}
    size = 0
    for replay in replays:
        frames = folder.packed_frames(replay.key)
        size += len(frames)
        if size > MOST_REPLAY_BYTES:
            break
        try:
            level = load_level(replay.map)
        except MapError:  # A saved forfeit may name a map file that has since been moved.
            continue
        if not with_logs:
            frames = folder.public_frames(replay.key)
        embedded[replay.key] = viewer.add_frames(level, mode, frames)
    return embedded


def _interval_bars(ranked: list[Standing]) -> dict[str, tuple[float, float]]:
    """Return where each rating's interval starts and how wide it is, in percent of the span of them all."""
    intervals = {one.name: one.rating.interval for one in ranked if one.rating and one.rating.interval}
    ends = [end for interval in intervals.values() for end in interval]
    least = min(ends, default=0.0)
    percent = (max(ends, default=0.0) - least) / 100
    return {name: ((low - least) / percent, (high - low) / percent) for name, (low, high) in intervals.items()}


def _colour_of(share_won: float) -> str:
    """Return a colour that is more opaque the further the share is from a half."""
    opacity = round(abs(share_won - 0.5) * 280)
    return f"{palette.POSITIVE if share_won > 0.5 else palette.NEGATIVE}{opacity:02x}"

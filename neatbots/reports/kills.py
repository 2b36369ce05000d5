"""The list of kills beside the report's replay. Each line takes the replay to its moment."""

from collections.abc import Sequence
from html import escape
from itertools import pairwise

from gamebots_client.kernels.records import Record
from gamebots_client.play.percepts import NOBODY
from gamebots_sim.state.effects import EffectKind
from neatbots.recordings.replays.causes import CAUSES
from neatbots.recordings.replays.frames import Frame
from neatbots.recordings.replays.palette import player_colour

STYLE = """
.beside { display: flex; gap: 1em } .beside > div { flex: 1; min-width: 0 }
#kills { width: 25em; max-height: 620px; overflow-y: auto; margin: 0.5em 0; padding: 0; list-style: none }
#kills button { all: unset; display: block; box-sizing: border-box; width: 100%; padding: 0.15em 0.4em }
#kills button:is(:hover, :focus) { background: #eef1f5; cursor: pointer }
#kills { color: #666; font-size: 0.9em } #kills bdi { font-weight: 600; white-space: nowrap }
"""
JUMP = "Plotly.animate('replay', [this.value], {mode: 'immediate', frame: {duration: 0}, transition: {duration: 0}})"


def frame_name(frame: Frame) -> str:
    return f"{frame.time:g}"


def _line(kill: Record, frame: Frame) -> str:
    def tag(slot: int) -> str:
        return f'<bdi style="color: {player_colour(slot, frame.contest)}">{escape(frame.names[slot])}</bdi>'

    killer, victim, cause = int(kill["slot"]), int(kill["other"]), CAUSES[kill["what"]]
    cause = "laser shield" if frame.contest and frame.contest.resources else cause
    if killer == NOBODY:
        return f"{tag(victim)} died{f': {cause}' if cause else ''}"
    return f"{tag(victim)} own {cause or 'goal'}" if killer == victim else f"{tag(killer)} {cause} ▸ {tag(victim)}"


def kill_list(frames: Sequence[Frame]) -> str:
    """A line leads to the last frame in which the victim is alive."""
    lines = [
        f'<li><button value="{frame_name(before)}" onclick="{JUMP}">'
        f"{int(kill['time']) // 60}:{int(kill['time']) % 60:02} {_line(kill, frame)}</button></li>"
        for before, frame in pairwise(frames)
        for kill in frame.effects[frame.effects["kind"] == EffectKind.KILL]
    ]
    return f'<ol id="kills">{"".join(lines) or "<li>Nobody dies in this minute.</li>"}</ol>'

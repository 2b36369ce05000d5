"""Charts of how a bot plays, from replays in which it has the first seat."""

import base64
import io
from collections.abc import Sequence
from html import escape
from typing import Any

import numpy as np
import plotly.graph_objects as go
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure

from gamebots_client.kernels.records import Array
from gamebots_client.level.catalogue import WEAPON_NAMES
from gamebots_client.play.modes import TEAM_NAMES
from gamebots_sim.level import Level
from neatbots.arenas.mapping.surfaces import floors_of
from neatbots.recordings.replays import palette
from neatbots.recordings.replays.frames import Frame
from neatbots.recordings.replays.replay import Replay
from neatbots.reports.kills import frame_name

HEAT_CELLS = 44  # The level's longer side has this many cells.
REPLAY_FRAMES = 240


class Plan:
    """The level from above, as a background."""

    def __init__(self, level: Level) -> None:
        floors = floors_of(level)
        self.low, self.high = floors.min(axis=(0, 1))[:2] - 60, floors.max(axis=(0, 1))[:2] + 60
        self.size = self.high - self.low
        picture = Figure(figsize=tuple(8 * self.size / self.size.max()))
        axes, heights = (
            picture.add_axes((0, 0, 1, 1), xlim=(self.low[0], self.high[0]), ylim=(self.high[1], self.low[1])),
            floors[:, :, 2].mean(axis=1),
        )
        shades = 0.7 + 0.2 * (heights - heights.min()) / max(np.ptp(heights), 300.0)
        axes.add_collection(
            PolyCollection(
                list(floors[:, :, :2]),
                facecolors=shades[:, None] * (0.96, 0.99, 1.03),
                edgecolors="face",
                linewidths=0.4,
            )
        )
        axes.set_axis_off()
        picture.savefig(file := io.BytesIO(), dpi=110, transparent=True)
        self._image = "data:image/png;base64," + base64.b64encode(file.getvalue()).decode()

    def figure(self, height: int) -> Any:
        figure = go.Figure(layout={"height": height})
        place = {
            "x": self.low[0],
            "y": self.low[1],
            "sizex": self.size[0],
            "sizey": self.size[1],
            "xref": "x",
            "yref": "y",
        }
        figure.add_layout_image(source=self._image, sizing="stretch", layer="below", **place)
        figure.update_xaxes(visible=False, range=[self.low[0], self.high[0]], constrain="domain")
        return figure.update_yaxes(
            visible=False, range=[self.high[1], self.low[1]], scaleanchor="x", constrain="domain"
        )

    def heat_map(self, places: Array, weight: float, unit: str, cells: int = HEAT_CELLS) -> Any:
        edges = [
            np.arange(low, high + (step := self.size.max() / cells), step) for low, high in zip(self.low, self.high)
        ]
        counts = np.histogram2d(places[:, 1], places[:, 0], edges[::-1])[0] * weight
        # A percentile keeps one outlier from setting the scale.
        top = max(float(np.percentile(counts[counts > 0], 97)), 2 * weight) if counts.any() else 1.0
        bar = {"title": unit, "thickness": 12, "len": 0.7}
        heat = np.where(counts > 0, counts, np.nan)
        return self.figure(440).add_heatmap(
            x=edges[0],
            y=edges[1],
            z=heat,
            zmin=0,
            zmax=top,
            colorscale="YlOrRd",
            opacity=0.85,
            colorbar=bar,
            hoverinfo="z",
        )


def own_poses(replays: Sequence[Replay]) -> Array:
    """Returns the bot's poses, by match and tick."""
    return np.array([[frame.poses[0] for frame in replay.frames] for replay in replays])


def death_places(poses: Array) -> Array:
    places: Array = poses["location"][:, :-1][np.diff(poses["deaths"]) > 0]
    return places


def weapons_chart(poses: Array) -> Any:
    living = poses[poses["alive"]]
    held, fired = (
        np.bincount(part["weapon"], minlength=len(WEAPON_NAMES)) / max(len(living), 1)
        for part in (living, living[living["firing"]])
    )
    order = [weapon for weapon in np.argsort(held) if held[weapon]]
    labels = [WEAPON_NAMES[weapon].replace("_", " ") for weapon in order]
    figure = go.Figure(
        layout={"barmode": "stack", "xaxis": {"tickformat": ".0%", "title": "of its time"}, "showlegend": True}
    )
    figure.add_bar(y=labels, x=fired[order], name="firing", orientation="h", marker_color=palette.NEGATIVE)
    return figure.add_bar(
        y=labels, x=(held - fired)[order], name="holding", orientation="h", marker_color=palette.POSITIVE
    )


def replay_chart(plan: Plan, replay: Replay) -> Any:
    frames = replay.frames[:REPLAY_FRAMES]
    drawn = [_traces(frame) + _contest_traces(plan, replay.level, frame) for frame in frames]
    figure = plan.figure(640).add_traces(drawn[0])
    figure.frames = [{"name": frame_name(frame), "data": traces} for frame, traces in zip(frames, drawn)]

    def go_to(names: list[str | None] | None, milliseconds: int) -> dict[str, Any]:
        pace = {"frame": {"duration": milliseconds, "redraw": False}, "transition": {"duration": 0}}
        return {"method": "animate", "args": [names, pace | {"mode": "immediate", "fromcurrent": True}]}

    buttons = [{"label": "Play"} | go_to(None, 125), {"label": "Pause"} | go_to([None], 0)]
    steps = [{"label": frame.name} | go_to([frame.name], 0) for frame in figure.frames]
    return figure.update_layout(
        showlegend=False,
        updatemenus=[
            {"type": "buttons", "direction": "left", "buttons": buttons, "x": 0, "y": -0.06, "xanchor": "left"}
        ],
        sliders=[{"steps": steps, "x": 0.14, "len": 0.86, "currentvalue": {"suffix": " s"}, "minorticklen": 0}],
    )


def _contest_traces(plan: Plan, level: Level, frame: Frame) -> list[dict[str, Any]]:
    if not (contest := frame.contest):
        return []
    words = f"energy {contest.energy}" if contest.resources else "red {} : {} blue".format(*contest.team_scores)
    heading = {"x": [plan.low[0] + plan.size[0] / 2], "y": [plan.low[1]], "text": [f"<b>{words}</b>"], "mode": "text"}
    places = np.reshape(level.resources[: len(contest.resources)], (-1, 3)).T.tolist()
    marker = {"symbol": "triangle-up", "size": 16, "color": palette.RESOURCE}
    resources = {"x": places[0], "y": places[1], "text": [*map(str, contest.resources)], "marker": marker}
    return [
        {"type": "scatter", "cliponaxis": False} | heading,
        {"type": "scatter", "mode": "markers+text", "textposition": "bottom center"} | resources,
    ]


def contest_chart(replays: Sequence[Replay]) -> Any:
    """The teams' scores in each match, or in Defend and Gather the energy."""
    figure = go.Figure(layout={"xaxis_title": "game seconds", "showlegend": True})
    for number, replay in enumerate(replays):
        times, contests = zip(*[(frame.time, frame.contest) for frame in replay.frames if frame.contest])
        if contests[0].resources:
            name = f"{replay.level.name}: {(contests[-1].ending or 'out of time').replace('_', ' ')}"
            energy, colour = [contest.energy for contest in contests], palette.player_colour(number)
            figure.add_scatter(x=times, y=energy, name=name, line_color=colour).update_yaxes(title="energy")
            continue
        for team, name in enumerate(TEAM_NAMES):
            style = {"name": name, "legendgroup": name, "showlegend": number == 0, "line_color": palette.TEAMS[team]}
            figure.add_scatter(x=times, y=[contest.team_scores[team] for contest in contests], **style)
        figure.update_yaxes(title="team's score")
    return figure


def _traces(frame: Frame) -> list[dict[str, Any]]:
    poses = frame.poses
    beams = [
        None if np.isnan(x) else round(x)
        for x in np.pad(frame.beams, ((0, 0), (0, 1), (0, 0)), constant_values=np.nan).ravel()
    ]
    marker = {
        "symbol": "arrow",
        "size": (22 * poses["alive"]).tolist(),
        "line": {"width": 1, "color": "#222"},
        "angle": np.rint(np.degrees(poses["yaw"]) + 90).tolist(),
    }
    marker["color"] = [palette.player_colour(number, frame.contest) for number in range(len(poses))]
    labels = [f"{escape(name)}: {score}<br> " for name, score in zip(frame.names, poses["score"])]
    (xs, ys, _), shots = np.rint(poses["location"]).T.tolist(), np.rint(frame.projectiles).T.tolist()
    return [
        {
            "type": "scatter",
            "x": beams[0::3],
            "y": beams[1::3],
            "mode": "lines",
            "line": {"color": "#f1a208", "width": 1.5},
        },
        {"type": "scatter", "x": shots[0], "y": shots[1], "mode": "markers", "marker": {"color": "#f1a208", "size": 5}},
        {
            "type": "scatter",
            "x": xs,
            "y": ys,
            "mode": "markers+text",
            "marker": marker,
            "text": labels,
            "textposition": "top center",
            "cliponaxis": False,
        },
    ]

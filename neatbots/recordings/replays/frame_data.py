"""Converts frames to the JSON that the 3D browser pages read. `pages/static/types.d.ts` declares the same shapes."""

import json
from collections.abc import Iterable
from typing import Any

import numpy as np

from gamebots_client.kernels.records import Array
from gamebots_client.play.modes import Role
from gamebots_sim.snapshot import GameStatus
from neatbots.files.writing import packed
from neatbots.recordings.replays import palette
from neatbots.recordings.replays.frames import Frame, status_as_data
from neatbots.terminal_text import harmless_data

FLAGS = ("alive", "firing", "crouched", "grounded", "shielding", "amplified", "protected")


def compact(data: object) -> str:
    """Encode data as JSON without spaces."""
    return json.dumps(data, separators=(",", ":"), check_circular=False)


def _rows(table: Array, *names: str) -> list[Any]:
    """Return a row of plain numbers for each record."""
    if not len(table):
        return []
    return np.column_stack([table[name] for name in names]).astype(float).round(3).tolist()


def _status_for_page(status: GameStatus) -> dict[str, Any]:
    colours = [palette.player_colour(slot, status) for slot in range(len(status.teams))]
    roles = [Role(role).name.lower() if role else "" for role in status.roles]
    return status_as_data(status) | {"roles": roles, "colours": colours}


def frame_as_data(frame: Frame) -> dict[str, Any]:
    """Convert a frame to the plain data that a page reads.

    A tournament's folder stores this data, so its keys must not change.
    """
    poses = frame.poses
    flags = sum(poses[name].astype(int) << bit for bit, name in enumerate(FLAGS))
    counts = np.column_stack([flags, poses["weapon"], poses["health"], poses["score"], poses["deaths"]]).tolist()
    places = np.column_stack([poses["location"].round(1), poses["yaw"].round(4), poses["pitch"].round(4)]).tolist()
    data = {
        "time": round(frame.time, 4),
        "names": harmless_data(frame.names),
        "poses": [place + count for place, count in zip(places, counts)],
        "flights": _rows(frame.flights, "serial", "kind", "owner", "load", "location"),
        "drops": _rows(frame.drops, "weapon", "location"),
        "items": (frame.items.astype(np.uint8) + ord("0")).tobytes().decode(),
        "lifts": frame.lifts.round(1).tolist(),
        "effects": _rows(frame.effects, "time", "kind", "slot", "other", "what", "amount", "place", "end"),
    }
    if frame.game_status:
        data["contest"] = _status_for_page(frame.game_status)
    if len(frame.doors):
        data["doors"] = frame.doors.round(3).tolist()
    if frame.logs:
        data["logs"] = harmless_data(frame.logs)
    return data


def packed_frames(frames: Iterable[Frame]) -> bytes:
    """Serialise frames as gzipped JSON, which is the form in which a page with no server embeds them."""
    return packed(compact([frame_as_data(frame) for frame in frames]).encode())

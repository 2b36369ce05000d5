"""Completes a symmetric blueprint, by adding a copy of everything in it, turned round about the centre."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

from gamebots_sim.maps.blueprint_schema import Blueprint, Box, FlagBases, JumpPad

T = TypeVar("T")
Place = TypeVar("Place", bound=tuple[float, ...])
BOXES = ("rooms", "blocks", "ramps", "lifts", "lava", "water", "doors", "low_gravity")
OPPOSITE = {"+x": "-x", "-x": "+x", "+y": "-y", "-y": "+y", "+z": "+z", "-z": "-z"}


def opposite(spot: Place) -> Place:
    """Return the spot across the centre from this one. If it has a yaw, that is turned round too."""
    x, y, floor, *yaw = spot
    turned: Any = (0.0 - x, 0.0 - y, floor, *[(degrees + 180) % 360 for degrees in yaw])
    return turned


def both_halves(plan: Blueprint) -> Blueprint:
    """Return the blueprint with its other half drawn out, or the blueprint itself if it is not symmetric."""
    if not plan.symmetric:
        return plan
    whole: dict[str, Any] = {heading: _boxes_with_copies(getattr(plan, heading)) for heading in BOXES}
    whole["starts"] = _with_copies(plan.starts, opposite)
    whole["nodes"] = _with_copies(plan.nodes, opposite)
    whole["items"] = {name: _with_copies(spots, opposite) for name, spots in plan.items.items()}
    whole["pads"] = _with_copies(plan.pads, lambda pad: JumpPad(at=opposite(pad.at), to=opposite(pad.to)))
    whole["teleporters"] = list(plan.teleporters)
    for one, other in plan.teleporters:
        if opposite(one)[:3] != other[:3]:
            whole["teleporters"].append((opposite(one), opposite(other)))
    if plan.flags:
        whole["flags"] = FlagBases(red=plan.flags.red, blue=opposite(plan.flags.red))
    return plan.model_copy(update=whole)


def _with_copies(things: Sequence[T], turn: Callable[[T], T]) -> list[T]:
    return [*things, *[copy for copy in map(turn, things) if copy not in things]]


def _boxes_with_copies(boxes: Mapping[str, Box]) -> dict[str, Box]:
    copies = {f"{name} (turned)": _turned_box(box) for name, box in boxes.items()}
    return {**boxes, **{name: copy for name, copy in copies.items() if not _is_among(copy, boxes)}}


def _is_among(copy: Box, boxes: Mapping[str, Box]) -> bool:
    return any((box.low, box.high) == (copy.low, copy.high) for box in boxes.values())


def _turned_box(box: Box) -> Box:
    fields = dict(box)
    changes: dict[str, Any] = {axis: (-fields[axis][1], -fields[axis][0]) for axis in ("x", "y")}
    changes |= {name: OPPOSITE[fields[name]] for name in ("rises", "slides") if name in fields}
    if "exits" in fields:
        changes["exits"] = [opposite(spot) for spot in fields["exits"]]
    return box.model_copy(update=changes)

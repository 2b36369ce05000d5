"""The kinds of value that several sections of the configuration have."""

from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict

from gamebots_client.play.parts import Part, PartSpec
from motors import Motor
from sensors import Sensor

GOALS = ["busy_place", "weapon", "enemy", "health", "armor"]


def _with_options(spec: Any) -> Any:
    """A name with nothing under it has no options."""
    return {name: options or {} for name, options in spec.items()} if isinstance(spec, dict) else spec


def part_of(family: type[Part], spec: Any) -> Part:
    """The part that an entry of a user's list stands for. Raises ValueError if it stands for none."""
    if not isinstance(spec, str | dict):
        raise ValueError(f"a {family.family} is a name, or a name with its options")
    return family.named(_with_options(spec))


def _part(family: type[Part]) -> BeforeValidator:
    def check(spec: Any) -> Any:
        part_of(family, spec)
        return _with_options(spec)

    return BeforeValidator(check)


def _as_list(value: Any) -> Any:
    """One name stands for a list of one, and a key with nothing after it for an empty list."""
    if value is None:
        return []
    return [value] if isinstance(value, str) else value


LISTED = BeforeValidator(_as_list)
Names = Annotated[list[str], LISTED]
Sensors = list[Annotated[PartSpec, _part(Sensor)]]
Motors = list[Annotated[PartSpec, _part(Motor)]]


class ConfigSection(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True)

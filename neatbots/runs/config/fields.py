"""The types of value that several sections of the configuration share."""

from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict

from gamebots_client.play.parts import Part, PartSpec
from motors import Motor
from sensors import Sensor

GOALS = ["busy_place", "weapon", "enemy", "health", "armor"]


def _with_options(spec: Any) -> Any:
    """Return a part's entry with an empty mapping of options where YAML gave None, as it does for `name:`."""
    return {name: options or {} for name, options in spec.items()} if isinstance(spec, dict) else spec


def part_of(family: type[Part], spec: Any) -> Part:
    """Return the sensor or motor that an entry of a user's list stands for.

    Raises:
        ValueError: If the entry names no part of this family, or its options are wrong.
    """
    if not isinstance(spec, str | dict):
        raise ValueError(f"a {family.family} is a name, or a name with its options")
    return family.named(_with_options(spec))


def _part(family: type[Part]) -> BeforeValidator:
    def check(spec: Any) -> Any:
        part_of(family, spec)
        return _with_options(spec)

    return BeforeValidator(check)


def _as_list(value: Any) -> Any:
    """Return one name as a list of one, and None, which is a key with nothing after it, as an empty list."""
    if value is None:
        return []
    return [value] if isinstance(value, str) else value


LISTED = BeforeValidator(_as_list)
Names = Annotated[list[str], LISTED]
Sensors = list[Annotated[PartSpec, _part(Sensor)]]
Motors = list[Annotated[PartSpec, _part(Motor)]]


class ConfigSection(BaseModel):
    """The base of every section. It refuses unknown keys, and takes each key's description from its docstring."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True)

"""The kinds of value that several sections of the configuration have."""

from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict

from gamebots_client.play.parts import PartSpec
from motors import Motor
from sensors import Sensor

GOALS = ["busy_place", "weapon", "enemy", "health", "armor"]


def _part(family: Any) -> BeforeValidator:
    def check(spec: Any) -> Any:
        if not isinstance(spec, str | dict):
            raise ValueError(f"a {family.family} is a name, or a name with its options")
        if isinstance(spec, dict):
            spec = {name: options or {} for name, options in spec.items()}
        family.named(spec)
        return spec

    return BeforeValidator(check)


LISTED = BeforeValidator(lambda value: [value] if isinstance(value, str) else [] if value is None else value)
Names = Annotated[list[str], LISTED]
Sensors = list[Annotated[PartSpec, _part(Sensor)]]
Motors = list[Annotated[PartSpec, _part(Motor)]]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True)

"""Refuses a sensor's option that is within its limits, but was plainly given in the wrong unit."""

from collections.abc import Sequence

from gamebots_client.documents.angles import are_radians
from gamebots_client.play.parts import PartSpec
from neatbots.errors import BadInput
from neatbots.runs.config.schema import Config
from sensors import Sensor

BODY_RADIUS = 25.0  # In UU. A ray of this length or less ends inside the bot's own body.


def check_units(config: Config) -> None:
    """Raise BadInput if a built-in sensor has an angle in radians or rotator units, or a distance in metres."""
    for population in config.populations():
        _check_sensors(population.sensors)
    _check_sensors(config.refinement.sensors)


def _check_sensors(specs: Sequence[PartSpec]) -> None:
    for sensor in map(Sensor.named, specs):
        if not sensor.is_built_in():
            continue
        for option, value in sensor.model_dump().items():
            if option == "of":
                _check_sensors([value])
            elif reason := _wrong_unit(option, value):
                raise BadInput(f"{sensor.label()}, option {option!r}: {reason}")


def _wrong_unit(option: str, value: float | tuple[float, ...]) -> str | None:
    if isinstance(value, tuple):
        if option in ("yaws", "pitches") and are_radians(value):
            return f"{list(value)} looks like radians; give degrees"
    elif option in ("length", "reach") and value <= BODY_RADIUS:
        return f"{value:g} UU ends inside the bot's own body; a metre is about 50 UU"
    elif option in ("width", "bleed") and (value > 360 or are_radians([value])):
        return f"{value:g} looks like radians or rotator units; give degrees"
    return None

"""The reference of the parts of a bot: sensors, motors, fitness terms and built-in bots."""

from docgen.page import Page
from docgen.parts import built_in_bots, fitness_terms, sensors_and_motors


def pages() -> list[Page]:
    """Make the four pages."""
    return [*sensors_and_motors.pages(), fitness_terms.page(), built_in_bots.page()]

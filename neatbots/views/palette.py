"""The colours that the picture, the report and the viewer share."""

from gamebots_client.level.catalogue import Category

PLAYERS = ("#e4572e", "#2e86de", "#17a589", "#a569bd", "#f1a208", "#d81b8a", "#00acc1", "#7cb342")
ITEMS = {
    Category.WEAPON: "#e66100",
    Category.AMMO: "#fdd17a",
    Category.HEALTH: "#1a85ff",
    Category.ARMOR: "#b66dff",
    Category.UDAMAGE: "#b66dff",
    Category.ADRENALINE: "#ffffff",
}
POSITIVE, NEGATIVE = "#2e86de", "#e4572e"


def player_colour(number: int) -> str:
    return PLAYERS[number % len(PLAYERS)]


def rgb(colour: str) -> tuple[int, int, int]:
    red, green, blue = bytes.fromhex(colour[1:])
    return red, green, blue

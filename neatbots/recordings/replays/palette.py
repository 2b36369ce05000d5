"""The colours that the picture, the report and the viewer share."""

from gamebots_client.level.catalogue import Category
from gamebots_client.play.modes import Role
from gamebots_sim.snapshot import GameStatus

PLAYERS = (
    *("#e4572e", "#2e86de", "#17a589", "#a569bd", "#f1a208", "#d81b8a", "#00acc1", "#7cb342"),
    *("#ff9d9d", "#9db8ff", "#b5651d", "#5e35ff", "#e8e337", "#a01030", "#8affd0", "#c8c8c8"),
)
ITEMS = {
    Category.WEAPON: "#e66100",
    Category.AMMO: "#fdd17a",
    Category.HEALTH: "#1a85ff",
    Category.ARMOR: "#b66dff",
    Category.UDAMAGE: "#b66dff",
    Category.ADRENALINE: "#ffffff",
}
TEAMS = ("#e4572e", "#2e86de")
ROLES = {Role.COLLECTOR: "#f1a208", Role.PROTECTOR: TEAMS[0], Role.PATROLLER: TEAMS[1], Role.HUNTER: "#8f6bff"}
RESOURCE = "#17c47a"
POSITIVE, NEGATIVE = "#2e86de", "#e4572e"


def player_colour(number: int, status: GameStatus | None = None) -> str:
    """Return a player's colour as a hex string. In a game with teams, it is that of the player's role or team."""
    if status and status.teams[number] < len(TEAMS):
        return ROLES.get(Role(status.roles[number]), TEAMS[status.teams[number]])
    return PLAYERS[number % len(PLAYERS)]

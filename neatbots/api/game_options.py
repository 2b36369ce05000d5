"""The arguments that set up matches: their ranges, their defaults, and the games in which each has a meaning."""

from collections.abc import Callable, Mapping
from typing import Annotated

from pydantic import Field

from gamebots_client.play.modes import MODES, USUAL_TEAM_SIZE, Mode, ModeName
from neatbots.api.arguments import refuse_given
from neatbots.players.match_settings import MatchSettings

Matches = Annotated[int, Field(ge=1, le=100_000)]
Seconds = Annotated[float, Field(ge=1, le=1e6)]
Opponents = Annotated[int, Field(ge=0, le=31)]
TeamSize = Annotated[int, Field(ge=1, le=16)]
Delay = Annotated[float, Field(ge=0, le=0.25)]
Share = Annotated[float, Field(ge=0, le=1)]
FilmedSeconds = Annotated[float, Field(ge=1, le=3600)]  # Shorter, since every tick of the match is recorded.

# For each of these arguments, the test of whether it applies to a game mode.
SUITED_GAMES: Mapping[str, Callable[[Mode], bool]] = {
    **dict.fromkeys(("team_size", "friendly_fire", "allies", "team", "teamwork"), lambda mode: mode.has_rival_teams),
    **dict.fromkeys(("against", "opponents", "count", "frags"), lambda mode: not mode.has_own_enemies),
    **dict.fromkeys(("suite", "blind", "free_for_all"), lambda mode: not mode.has_teams),
    "role": lambda mode: bool(mode.roles),
    "server": lambda mode: mode.game_type is not None,
}


def refuse_unsuited(mode: ModeName, **arguments: object) -> None:
    """Raise `BadInput` if any of these arguments was given, but does not apply to this game mode."""
    for name, value in arguments.items():
        suited = [other.name for other in MODES.values() if SUITED_GAMES[name](other)]
        if mode not in suited:
            refuse_given(f"is for `mode={' or '.join(suited)}`, and this is {mode}", **{name: value})


def side_sizes(mode: ModeName, team_size: int | None, opponents: int | None) -> dict[str, int]:
    """Return `team_size` and `opponents` for `MatchSettings`. By default, rival teams are the same size."""
    refuse_unsuited(mode, team_size=team_size, opponents=opponents)
    team_size = team_size or USUAL_TEAM_SIZE
    if opponents is None:
        opponents = team_size if MODES[mode].has_rival_teams else MatchSettings.opponents
    return {"team_size": team_size, "opponents": opponents}

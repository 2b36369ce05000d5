"""The kinds of argument that the API's functions share, and the checks on them."""

import functools
import inspect
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, Literal, ParamSpec, TypeVar

from pydantic import (
    AfterValidator,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainValidator,
    SkipValidation,
    ValidationError,
    validate_call,
)

from gamebots_client.net import traffic
from gamebots_client.net.address import Address, server_text
from gamebots_client.play.modes import MODES, USUAL_TEAM_SIZE, Mode, ModeName
from gamebots_client.scripting import ScriptedBot
from neatbots.errors import BadInput
from neatbots.players.bot_files import Bot
from neatbots.runs.config.loading import Settings as ConfigSettings

Parameters = ParamSpec("Parameters")
Returned = TypeVar("Returned")


def _as_list(value: object) -> object:
    return [value] if isinstance(value, str | os.PathLike | Address) else value


def _as_server(value: object) -> str:
    if not isinstance(value, str | os.PathLike | Address):
        raise ValueError('should be an Address, "HOST:PORT", the game\'s folder or "mock"')
    return server_text(value)


ONE_OR_MORE = BeforeValidator(_as_list)  # A single name or path stands for a list of one.

PathLike = Annotated[str | os.PathLike[str], AfterValidator(os.fspath)]
PathList = Annotated[Sequence[PathLike], ONE_OR_MORE]
# A server is an Address, "HOST[:PORT]", the game's folder to start one in, or "mock". It arrives as text.
ServerLike = Annotated[str | os.PathLike[str] | Address, PlainValidator(_as_server)]
ServerList = Annotated[Sequence[ServerLike], ONE_OR_MORE]
BotLike = SkipValidation[Bot | ScriptedBot | type[ScriptedBot] | str | os.PathLike[str]]
Settings = SkipValidation[ConfigSettings]
Matches = Annotated[int, Field(ge=1, le=100_000)]
Seconds = Annotated[float, Field(ge=1, le=1e6)]
Opponents = Annotated[int, Field(ge=0, le=31)]
TeamSize = Annotated[int, Field(ge=1, le=16)]
Workers = Annotated[int, Field(ge=1, le=1024)]
Delay = Annotated[float, Field(ge=0, le=0.25)]
Share = Annotated[float, Field(ge=0, le=1)]
FigureFormat = Literal["pdf", "svg"]
Port = Annotated[int, Field(ge=0, le=65535)]

# Each of these arguments means something only in a game that has a certain trait.
SUITED_GAMES: Mapping[str, Callable[[Mode], bool]] = {
    **dict.fromkeys(("team_size", "friendly_fire", "allies", "team"), lambda mode: mode.has_rival_teams),
    **dict.fromkeys(("against", "opponents", "count", "frags"), lambda mode: not mode.has_own_enemies),
    **dict.fromkeys(("suite", "blind", "free_for_all"), lambda mode: not mode.has_teams),
    "role": lambda mode: bool(mode.roles),
    "server": lambda mode: mode.game_type is not None,
}


def checked(function: Callable[Parameters, Returned]) -> Callable[Parameters, Returned]:
    """Check a function's arguments against their annotations, and raise BadInput with the name of a wrong one."""

    @functools.wraps(function)
    def collect(*args: Any, **kwargs: Any) -> Any:
        return args, kwargs

    # The function is called outside pydantic, so that a ValidationError from its body is not blamed on its arguments.
    config = ConfigDict(arbitrary_types_allowed=True, allow_inf_nan=False, defer_build=True)
    validate = validate_call(config=config)(collect)

    @functools.wraps(function)
    def call(*args: Parameters.args, **kwargs: Parameters.kwargs) -> Returned:
        try:
            valid_args, valid_kwargs = validate(*args, **kwargs)
        except ValidationError as error:
            raise _explain(function, error) from None
        return function(*valid_args, **valid_kwargs)

    return call


def _explain(function: Callable[..., Any], error: ValidationError) -> Exception:
    problem = error.errors()[0]
    names = list(inspect.signature(function).parameters)
    place = problem["loc"][0]
    name = names[place] if isinstance(place, int) and place < len(names) else place
    if "argument" in problem["type"]:  # One is missing, unknown or given twice.
        return TypeError(f"{function.__name__}(): {problem['msg'].lower()}: {name}")
    reason = problem["msg"].removeprefix("Value error, ").removeprefix("Input ")
    return BadInput(f"`{name}=` {reason}, not {problem['input']!r}")


def refuse_given(reason: str, **arguments: object) -> None:
    """Refuse any of these arguments that is neither None nor False. The message is its name, and then the reason."""
    for name, value in arguments.items():
        if value is not None and value is not False:
            raise BadInput(f"`{name}=` {reason}")


def refuse_unsuited(mode: ModeName, **arguments: object) -> None:
    """Refuse any of these arguments that is given, but means nothing in this game."""
    for name, value in arguments.items():
        suited = [other.name for other in MODES.values() if SUITED_GAMES[name](other)]
        if mode not in suited:
            refuse_given(f"is for `mode={' or '.join(suited)}`, and this is {mode}", **{name: value})


def side_sizes(mode: ModeName, team_size: int | None, opponents: int | None) -> dict[str, int]:
    """Return the `team_size` and `opponents` of `MatchSettings`. Unless told otherwise, a team meets its own number."""
    refuse_unsuited(mode, team_size=team_size, opponents=opponents)
    team_size = team_size or USUAL_TEAM_SIZE
    if opponents is None:
        opponents = team_size if MODES[mode].has_rival_teams else 5
    return {"team_size": team_size, "opponents": opponents}


def refuse_server_settings(servers: ServerList, **arguments: float | None) -> None:
    """Refuse settings of the simulator where matches are played on a server that we cannot give them to."""
    if any(str(server).lower() != "mock" for server in servers):
        reason = "is for the simulator and `servers=mock`; another server has its own"
        refuse_given(reason, **{name: value or None for name, value in arguments.items()})


def check_folder(**folders: str | os.PathLike[str] | None) -> None:
    """Call this before the work, so that none is done for a folder that cannot be made. It need not exist yet."""
    for name, folder in folders.items():
        for path in [Path(folder), *Path(folder).parents] if folder else []:
            if os.path.isfile(path):
                raise BadInput(f"{path} is a file, and `{name}=` takes a folder")


def refuse_to_overwrite(file: Path) -> None:
    """Call this before the work, so that none is done for a file that cannot be kept."""
    if file.exists():
        raise BadInput(f"{file} exists; delete it, or choose another `out=`")
    if not file.parent.is_dir():
        raise BadInput(f"there is no folder {file.parent}")


@contextmanager
def recording_traffic(file: str | os.PathLike[str] | None, has_server: bool) -> Iterator[None]:
    """Save the raw traffic with servers in `file` during this block, if a file is given."""
    if file is None:
        yield
        return
    if not has_server:
        raise BadInput("`record=` saves the traffic with a server, so it needs `servers=`")
    try:
        traffic.start_recording(Path(file))
    except OSError as error:
        raise BadInput(f"cannot record to {file}: {error.strerror}") from None
    try:
        yield
    finally:
        traffic.stop_recording()

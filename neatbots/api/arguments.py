"""The argument types that the API's functions share, and the code that validates them."""

import functools
import inspect
import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, ParamSpec, TypeVar, get_type_hints

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, SkipValidation, ValidationError, validate_call

from gamebots_client.documents.problems import suggest
from gamebots_client.net.address import Address
from gamebots_client.scripting import ScriptedBot
from neatbots.errors import BadInput
from neatbots.players.bot_files import Bot
from neatbots.plugins import load_plugins
from neatbots.runs.config.loading import Settings as ConfigSettings

Parameters = ParamSpec("Parameters")
Returned = TypeVar("Returned")


def _listed(value: object) -> object:
    if isinstance(value, str | os.PathLike | Address) or not isinstance(value, Iterable):
        return [value]
    return value


ONE_OR_MORE = BeforeValidator(_listed)  # A single value stands for a list of one.

PathLike = Annotated[str | os.PathLike[str], AfterValidator(os.fspath)]
PathList = Annotated[Sequence[PathLike], ONE_OR_MORE]
Plugins = Annotated[PathList | PathLike, ONE_OR_MORE, "loaded by `checked`"]
BotLike = SkipValidation[Bot | ScriptedBot | type[ScriptedBot] | str | os.PathLike[str]]
Bots = SkipValidation[BotLike | Sequence[BotLike]]
Settings = SkipValidation[ConfigSettings]
Workers = Annotated[int, Field(ge=1, le=1024)]
FigureFormat = Literal["pdf", "svg"]
Port = Annotated[int, Field(ge=0, le=65535)]

USUAL_PAGE_PORT = 8080


def checked(function: Callable[Parameters, Returned]) -> Callable[Parameters, Returned]:
    """Decorate an API function so that its arguments are validated against their annotations.

    A wrong value raises `BadInput` with the argument's name, and a missing or unknown argument raises `TypeError`. If
    the function takes `plugins: Plugins`, those files are loaded before it runs, because other arguments may name what
    they define.
    """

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
        if function.__annotations__.get("plugins") is Plugins:
            load_plugins(valid_kwargs.get("plugins", ()))
        return function(*valid_args, **valid_kwargs)

    # Show the plain types in the signature. Otherwise `help` would print every validator inside them.
    types = get_type_hints(function)
    signature = inspect.signature(function)
    shown = [one.replace(annotation=types.get(name, one.empty)) for name, one in signature.parameters.items()]
    vars(call)["__signature__"] = signature.replace(parameters=shown)
    return call


def _explain(function: Callable[..., Any], error: ValidationError) -> Exception:
    problem = error.errors()[0]
    names = list(inspect.signature(function).parameters)
    place = problem["loc"][0]
    name = names[place] if isinstance(place, int) and place < len(names) else place
    if problem["type"] == "unexpected_keyword_argument":
        return TypeError(f"{function.__name__}() has no argument {name!r}; {suggest(str(name), names)}")
    if problem["type"] == "unexpected_positional_argument":
        return TypeError(
            f"{function.__name__}() was given too many arguments by position; give {problem['input']!r} by name"
        )
    if "argument" in problem["type"]:  # One is missing, or is given twice.
        return TypeError(f"{function.__name__}(): {problem['msg'].lower()}: {name}")
    reason = problem["msg"].removeprefix("Value error, ").removeprefix("Input ")
    return BadInput(f"`{name}=` {reason}, not {problem['input']!r}")


def as_list(given: object) -> list[Any]:
    """Return a sequence as a list, and anything else, such as a name or a bot, as a list of one."""
    return list(given) if isinstance(given, Sequence) and not isinstance(given, str) else [given]


def optional_text(path: PathLike | None) -> str | None:
    """Return a path as a string, or None if there is no path."""
    return None if path is None else os.fspath(path)


def optional_path(path: PathLike | None) -> Path | None:
    """Return a path as a `Path`, or None if there is no path."""
    return None if path is None else Path(path)


def refuse_given(reason: str, **arguments: object) -> None:
    """Raise `BadInput` if any of these arguments was given, meaning that it is neither None nor False.

    The message is the argument's name followed by `reason`.
    """
    for name, value in arguments.items():
        if value is not None and value is not False:
            raise BadInput(f"`{name}=` {reason}")


def check_folder(**folders: PathLike | None) -> None:
    """Raise `BadInput` if a file stands where one of these folders, or a parent of it, would be.

    The folders need not exist yet. Call this before the work, so that no work is lost to a bad path.
    """
    for name, folder in folders.items():
        for path in [Path(folder), *Path(folder).parents] if folder else []:
            if os.path.isfile(path):
                raise BadInput(f"{path} is a file, and `{name}=` takes a folder")


def check_parent(file: Path | None) -> None:
    """Raise `BadInput` if the file's folder does not exist. Call this before the work that produces the file."""
    if file and not file.parent.is_dir():
        raise BadInput(f"there is no folder {file.parent}")


def refuse_to_overwrite(file: Path | None) -> None:
    """Raise `BadInput` if the file already exists, or if its folder does not."""
    if file and file.exists():
        raise BadInput(f"{file} exists; delete it, or choose another `out=`")
    check_parent(file)


def check_figures(figures: PathLike | None, figure_format: FigureFormat | None) -> None:
    """Validate the two arguments that say where charts are saved, and in which format."""
    if figures is None:
        refuse_given("is for the charts that `figures=` saves", figure_format=figure_format)
    check_folder(figures=figures)

"""Names the parts that a user's program defines, takes their digests, and sends them to worker processes.

A part is a sensor, motor, fitness term, optimiser or bot. Here it is identified by its family and its name, as in
"sensor ears".
"""

import inspect
import pickle
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

from gamebots_client.play.parts import Part
from neatbots import plugins
from neatbots.errors import BadInput
from neatbots.players.code_digest import definition_digest
from neatbots.players.given_bots import cannot_send, class_of, is_given_bot, type_name
from neatbots.players.user_code import pickled

_received_digests: dict[str, str] = {}  # In a worker, the digest of each part that its parent's program defined.


def label_of(part: str) -> str:
    """Return what messages call a part, such as "the sensor 'ears'"."""
    family, _, name = part.partition(" ")
    return f"the {family} {name!r}"


def listed_name(definition: Any) -> str:
    """Register a part's class, a term's function, or a bot's class or object, and return its name in a configuration.

    It is put in its catalogue under that name, so the very thing that was given is used, even if it declared no name.

    Raises:
        BadInput: If it is none of those things, or if a built-in part has its name.
    """
    if is_given_bot(definition):
        definition = class_of(definition)
        part = f"bot {type_name(definition)}"
    elif hasattr(definition, "registered_name"):
        family = definition.family if issubclass(definition, Part) else "optimiser"
        part = f"{family} {definition.registered_name()}"
    elif inspect.isfunction(definition) and definition.__name__.isidentifier():
        part = f"term {definition.__name__}"
    else:
        raise BadInput(f"{definition!r} is not a sensor, a motor, a bot, an optimiser or a term's function with a name")
    present = plugins.all_parts().get(part, definition)
    if present is not definition and plugins.is_built_in(present):
        raise BadInput(f"{label_of(part)} is built in, so give yours another name")
    plugins.define({part: definition})
    return part.partition(" ")[2]


def program_digest(part: str) -> str:
    """Return the digest of a part that the program defines. It changes only if the part's definition does."""
    return _received_digests.get(part) or definition_digest(plugins.all_parts()[part])


class _UnsentPart:
    """A stand-in, in a worker, for a part that could not be sent, so that only work that needs the part fails."""

    def __init__(self, part: str, reason: str) -> None:
        self._error = cannot_send(label_of(part), reason)

    def __call__(self, *_: object) -> NoReturn:
        raise self._error

    def __getattr__(self, name: str) -> NoReturn:
        if name == "func" or name.startswith("_"):
            raise AttributeError(name)
        raise self._error


@dataclass(frozen=True)
class UserParts:
    """All of a user's parts as they are at one moment, in a form that another process can install.

    Attributes:
        sources: The source of each loaded plugin, by its path.
        digests: The digest of each part that the program defines.
        together: One pickle of all those parts. Parts that are unpickled together go on sharing their global variables.
        singly: A pickle of each part alone, for when `together` cannot be unpickled.
        unsent: For each part that cannot be pickled, the reason.
    """

    sources: dict[Path, bytes]
    digests: dict[str, str]
    together: bytes
    singly: dict[str, bytes]
    unsent: dict[str, str]

    @classmethod
    def collect(cls) -> "UserParts":
        """Gather and pickle the plugins and parts that this process has."""
        parts = plugins.program_parts()
        singly = {}
        unsent = {}
        for part, definition in parts.items():
            try:
                singly[part] = pickled(definition)
            except Exception as error:  # A user's object can raise anything when it is pickled.
                unsent[part] = str(error)
        return cls(
            sources={path: plugins.sources[path] for path in plugins.loaded},
            digests={part: program_digest(part) for part in parts},
            together=pickled({part: parts[part] for part in singly}),
            singly=singly,
            unsent=unsent,
        )

    def install(self) -> None:
        """Define the parts in this process."""
        for path, source in self.sources.items():
            plugins.load_source(path, source, {})
        _received_digests.update(self.digests)
        unsent = dict(self.unsent)
        try:
            plugins.define(pickle.loads(self.together))
        except Exception:
            for part, data in self.singly.items():
                try:
                    plugins.define({part: pickle.loads(data)})
                except Exception as error:
                    unsent[part] = f"{type(error).__name__}: {error}"
        for part, reason in unsent.items():
            # A worker process imports its parent's script, and may have got the same definition that way.
            if not plugins.is_defined(part) or definition_digest(plugins.all_parts()[part]) != self.digests[part]:
                plugins.define({part: _UnsentPart(part, reason)})

"""Hand-written bots that a program passes in as a class or an object, and not by the name that a plugin gives them."""

import pickle
import re
import uuid
import weakref
from typing import Any, ClassVar, Self, TypeGuard

import numpy as np

from gamebots_client.scripting import ScriptedBot, class_of_copies
from neatbots.errors import BadInput
from neatbots.players.code_digest import definition_digest, state_digest
from neatbots.players.user_code import pickled

GivenBot = ScriptedBot | type[ScriptedBot]
LONGEST_ATTRIBUTES = 40
RESERVED_NAMES = (
    r"(hunter|native)[1-7]?|network|random|coach|archive|gather-(script|idle)|(reflex|dodge|ut2|duel)-champion"
)


class BotCode(str):
    """The digest of a hand-written bot's class, as a string that also carries the class itself.

    A player's description holds one under `code`. A file or a cache key gets only the digest. A worker process gets the
    class too, so each match is played by the very class that was given, even if it has been redefined since.
    """

    token: str  # Tells apart two classes that have the same digest.
    _kind: type[ScriptedBot] | bytes
    _alive: ClassVar["weakref.WeakValueDictionary[str, BotCode]"] = weakref.WeakValueDictionary()

    @classmethod
    def of(cls, kind: type[ScriptedBot]) -> "BotCode":
        """Return the code of a class as it is at present."""
        code = _bot_code(state_digest(kind), uuid.uuid4().hex, kind)
        cls._alive[code.token] = code
        return code

    @property
    def kind(self) -> type[ScriptedBot]:
        """The bot's class. It is unpickled on first use, so that a failure spoils the match and not the worker."""
        if isinstance(self._kind, bytes):
            self._kind = pickle.loads(self._kind)
        assert isinstance(self._kind, type)
        return self._kind

    @property
    def is_known_by_name(self) -> bool:
        """Whether loading the program or plugin that defines the class registers this very bot under its name."""
        return self.kind._original is None and "name" in vars(self.kind)

    def __reduce__(self) -> tuple[Any, ...]:
        if isinstance(self._kind, bytes):
            return _bot_code, (str(self), self.token, self._kind)
        try:
            return _bot_code, (str(self), self.token, pickled(self._kind))
        except Exception as error:
            raise cannot_send(f"the bot {self._kind.__name__}", error) from error

    def __deepcopy__(self, memo: object) -> Self:
        return self


def _bot_code(digest: str, token: str, kind: type[ScriptedBot] | bytes) -> BotCode:
    """Create or find a `BotCode`. It cannot be a class method, since Twisted breaks the pickling of those."""
    # Unpickling a class in the process that defined it would replace its methods with copies.
    if token in BotCode._alive:
        return BotCode._alive[token]
    code = BotCode(digest)
    code.token = token
    code._kind = kind
    return code


def cannot_send(what: str, reason: object) -> BadInput:
    """Return the error for a user's code that cannot be pickled for a worker process."""
    return BadInput(
        f"{what} cannot be sent to another process ({reason}). Create whatever cannot be pickled inside a method, "
        "or put the code in a file for `plugins=`, or use `workers=1`"
    )


def is_given_bot(value: object) -> TypeGuard[GivenBot]:
    """Return whether a value is a `ScriptedBot` or a subclass of it."""
    return isinstance(value, ScriptedBot) or (isinstance(value, type) and issubclass(value, ScriptedBot))


def class_of(bot: GivenBot) -> type[ScriptedBot]:
    """Return the class that plays a bot. For an object, that is a class whose instances are copies of it."""
    kind = bot if isinstance(bot, type) else type(bot)
    if kind._original is None and kind.think is ScriptedBot.think and kind.decide is ScriptedBot.decide:
        raise BadInput(f"the class {kind.__name__} has no method think")
    if isinstance(bot, type):
        return bot
    try:
        return class_of_copies(bot)
    except Exception as error:  # A user's object can raise anything when it is copied.
        raise BadInput(
            f"each seat gets a copy of the {kind.__name__} that was given, and it cannot be copied ({error}). Create "
            "whatever cannot be copied in on_spawn, or keep it outside the object"
        ) from error


def type_name(kind: type[ScriptedBot]) -> str:
    """Return a bot's name for configurations, which is the same in every process and differs between unlike bots."""
    own = _users_class(kind)
    name = _class_name(own)
    if "<locals>" in own.__qualname__ and "name" not in vars(own):  # A function may make many such classes.
        name += f"-{definition_digest(own)[:6]}"
    return name + _attributes_of(kind)


def display_name(kind: type[ScriptedBot]) -> str:
    """Return what results call a bot: the `name` that an object has, or else one such as "camper(radius=300)"."""
    if kind._original is not None and "name" in vars(kind._original):
        return str(kind._original.name)
    return _class_name(_users_class(kind)) + _attributes_of(kind)


def _users_class(kind: type[ScriptedBot]) -> type[ScriptedBot]:
    return kind if kind._original is None else type(kind._original)


def _class_name(kind: type[ScriptedBot]) -> str:
    """Return a class's lower-case name. It is never inherited, and gets "my-" if a built-in bot has it already."""
    name = str(vars(kind).get("name", kind.__name__)).lower()
    return f"my-{name}" if re.fullmatch(RESERVED_NAMES, name) else name


def _attributes_of(kind: type[ScriptedBot]) -> str:
    """Return the end of an object's name: its attributes if they are few and plain, or else a digest of them."""
    attributes = {} if kind._original is None else vars(kind._original)
    if not attributes:
        return ""
    text = ", ".join(f"{name}={value}" for name, value in attributes.items() if _is_plain(value)).lower()
    if all(map(_is_plain, attributes.values())) and len(text) <= LONGEST_ATTRIBUTES:
        return f"({text})"
    return f"-{state_digest(attributes)[:6]}"


def _is_plain(value: object) -> bool:
    """Return whether a value can be shown in a bot's name. Names ignore case, so text with capitals cannot."""
    if isinstance(value, str):
        return value.isidentifier() and value.islower()
    return isinstance(value, int | float | np.number | None)

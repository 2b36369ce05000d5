"""The messages that a page may send to the server.

A page reports only keys and view angles, never a location, a speed or a hit, so it cannot cheat by claiming them.
"""

import unicodedata
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter

from gamebots_client.level.catalogue import NO_WEAPON, WEAPON_COUNT
from gamebots_sim.host.controls import Key, PersonInput
from neatbots.pages.fight.catalogue import MatchChoice

LONGEST_NAME = 20
Count = Annotated[int, Field(ge=0, lt=2**31)]
Real = Annotated[float, Field(gt=-1e9, lt=1e9)]


def cleaned(name: str) -> str:
    """Return a name that is safe to show, cut to LONGEST_NAME characters, or "Player" if nothing is left of it.

    Control characters, including those that reverse the direction of text, become spaces.
    """
    shown = "".join(" " if unicodedata.category(letter).startswith("C") else letter for letter in name)
    return " ".join(shown.split())[:LONGEST_NAME].strip() or "Player"


class _Message(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", allow_inf_nan=False)


class Hello(_Message):
    """A page's first message, which asks to be let in."""

    type: Literal["hello"]
    code: str = ""  # The game's access code, if it has one.
    token: str = ""  # A page that reconnects gives the token from its welcome message.
    earlier: list[str] = []  # The tokens that the browser's other tabs were given, newest first.


class PlayRequest(_Message):
    """A request to join the match under a name, or to resume after a pause."""

    type: Literal["play"]
    name: str = ""


class PauseRequest(_Message):
    """A notice that the person has stopped playing, because the page has lost the mouse."""

    type: Literal["pause"]


class NameMessage(_Message):
    """The name by which others know a person who has not yet joined a match."""

    type: Literal["name"]
    name: str


class ReadyMessage(_Message):
    """A person's agreement to the next match, which starts when everybody has agreed."""

    type: Literal["ready"]
    at_once: bool = False  # Whether to start without waiting for the others, if this person may.


class LobbyRequest(_Message):
    """The host's request to open the lobby, which ends the match if it is under way."""

    type: Literal["lobby"]


class ChoiceMessage(_Message):
    """The host's choice of the next match."""

    type: Literal["choose"]
    choice: MatchChoice


class InputMessage(_Message):
    """The person's keys and view angles. `PersonInput` explains the fields."""

    type: Literal["input"]
    keys: Annotated[int, Field(ge=0, le=sum(Key))]
    yaw: Real
    pitch: Real
    weapon: Annotated[int, Field(ge=NO_WEAPON, lt=WEAPON_COUNT)]
    view: Count
    others_at: Real
    self_at: Real
    number: Count

    def as_input(self) -> PersonInput:
        """Convert the message to the input that the host's `Controls` take."""
        aim = self.yaw, self.pitch
        return PersonInput(Key(self.keys), *aim, self.weapon, self.view, self.others_at, self.self_at, self.number)


class VoteMessage(_Message):
    """A verdict on one clip, which is the only message that the page of `judge` sends."""

    type: Literal["vote"]
    clip: Count
    said: Literal["human", "bot"]
    name: str = ""
    played: bool = False  # Whether the judge says that they are one of the people in the recordings.


PageMessage = (
    Hello | PlayRequest | PauseRequest | NameMessage | ReadyMessage | LobbyRequest | ChoiceMessage | InputMessage
)
MESSAGE: TypeAdapter[PageMessage] = TypeAdapter(Annotated[PageMessage, Field(discriminator="type")])

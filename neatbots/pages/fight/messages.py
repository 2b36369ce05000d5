"""All that a page may say. It names keys and angles, and never a place, a speed or a hit."""

import unicodedata
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter

from gamebots_client.level.catalogue import NO_WEAPON, WEAPON_COUNT
from gamebots_sim.host.controls import Key, PersonInput

LONGEST_NAME = 20
Count = Annotated[int, Field(ge=0, lt=2**31)]
Real = Annotated[float, Field(gt=-1e9, lt=1e9)]


def cleaned(name: str) -> str:
    """Return a name that is safe to show. Control characters, and those that turn text around, become spaces."""
    shown = "".join(" " if unicodedata.category(letter).startswith("C") else letter for letter in name)
    return " ".join(shown.split())[:LONGEST_NAME].strip() or "Player"


class _Message(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", allow_inf_nan=False)


class Hello(_Message):
    type: Literal["hello"]
    code: str = ""
    token: str = ""  # A page that comes back gives the token of its welcome.


class PlayRequest(_Message):
    type: Literal["play"]
    name: str = ""


class PauseRequest(_Message):
    type: Literal["pause"]


class RematchRequest(_Message):
    type: Literal["rematch"]


class InputMessage(_Message):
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
        aim = self.yaw, self.pitch
        return PersonInput(Key(self.keys), *aim, self.weapon, self.view, self.others_at, self.self_at, self.number)


class VoteMessage(_Message):
    """This is all that the page of `judge` says."""

    type: Literal["vote"]
    clip: Count
    said: Literal["human", "bot"]
    name: str = ""
    played: bool = False  # The judge is one of the people in the recordings.


PageMessage = Hello | PlayRequest | PauseRequest | RematchRequest | InputMessage
MESSAGE: TypeAdapter[PageMessage] = TypeAdapter(Annotated[PageMessage, Field(discriminator="type")])

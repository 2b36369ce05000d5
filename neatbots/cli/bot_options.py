"""The options that change how any bot plays: `--difficulty`, `--limits` and `--traces`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NamedTuple

from typer import Option

from neatbots.errors import BadInput

if TYPE_CHECKING:
    from neatbots.players.bot_files import Bot

Difficulty = Annotated[str | None, Option(metavar="0..1", help="0 is a beginner, and 1 the bot as it is.")]
LiveDifficulty = Annotated[
    str | None, Option(metavar="0..1|auto", help="0 is a beginner, and 1 the bot as it is. auto keeps the score close.")
]
Limits = Annotated[
    str | None,
    Option(metavar="WHICH", help="person, none, or values such as reaction=0.3,fov=90, in place of the bot's own."),
]
Traces = Annotated[
    list[Path] | None,
    Option(metavar="FOLDER", help="People's traces or recordings, which UT^2 replays to get unstuck. Repeatable."),
]


class Adjustments(NamedTuple):
    difficulty: str | None = None
    limits: str | None = None
    traces: list[Path] | None = None
    live: bool = False  # Only a live game can have its difficulty follow the score.

    @property
    def is_auto(self) -> bool:
        return (self.difficulty or "").strip().lower() == "auto"

    def applied_to(self, *bots: "Bot") -> list["Bot"]:
        changes = self._difficulty() | self._limits()
        adjusted = [bot.changed(**changes) if changes else bot for bot in bots]
        return self._with_traces(adjusted) if self.traces else adjusted

    def label(self, name: str) -> str:
        """A bot that was changed is not the same player, so its votes and results go by another name."""
        changes = {"difficulty": self._difficulty().get("difficulty"), "limits": self.limits}
        words = ", ".join(f"{key} {value}" for key, value in changes.items() if value not in (None, 1.0))
        return f"{name} ({words})" if words else name

    def _difficulty(self) -> dict[str, object]:
        if self.difficulty is None:
            return {}
        if self.is_auto:
            if not self.live:
                raise BadInput("--difficulty auto follows the score in fight and play; here, give a number from 0 to 1")
            return {"difficulty": "auto"}
        try:
            value = float(self.difficulty)
        except ValueError:
            value = -1.0
        if not 0 <= value <= 1:
            raise BadInput(f"--difficulty takes a number from 0 to 1{', or auto' * self.live}, not {self.difficulty!r}")
        return {"difficulty": value}

    def _limits(self) -> dict[str, object]:
        from motors import limits

        if self.limits is None:
            return {}
        values: dict[str, object] = {}
        for word in (word.strip().lower() for word in self.limits.split(",")):
            key, equals, value = word.partition("=")
            if not equals and word not in ("person", "none"):
                raise BadInput(f"--limits takes person, none or values such as reaction=0.3,fov=90, not {word!r}")
            values |= {key.strip(): value} if equals else limits.PERSON.model_dump() if word == "person" else {}
        try:
            return {"limits": limits.Limits.named({"limits": values}).model_dump()}
        except ValueError as error:
            raise BadInput(str(error).replace("motor 'limits'", "--limits")) from None

    def _with_traces(self, bots: list["Bot"]) -> list["Bot"]:
        from motors import Motor
        from motors.papers.ut2.pilot import UT2
        from motors.papers.ut2.traces import pack_traces
        from neatbots.recordings.people.sources import find_people, stretches_of

        users = [any(isinstance(Motor.named(spec), UT2) for spec in bot.player.get("motors", ())) for bot in bots]
        if not any(users):
            raise BadInput("only UT^2 replays --traces; play ut2-champion, or a bot that was trained by --preset ut2")
        plays = find_people(self.traces or []).plays
        packed = pack_traces(stretch["location"] for play in plays for stretch in stretches_of(play.track.poses))
        return [bot.changed(traces=packed) if uses else bot for bot, uses in zip(bots, users)]

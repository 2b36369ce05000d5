"""Lists the bots that come with neatbots."""

from dataclasses import asdict, dataclass
from typing import Any

from gamebots_client.play.modes import CTF, DEATHMATCH, GATHER, TEAM, ModeName
from neatbots.api.arguments import checked
from neatbots.api.results import Rows, StampedResult
from neatbots.players.bot_files import built_in_bots
from neatbots.players.bot_notes import bot_notes
from neatbots.runs.stamps import stamp_call

MEASURES: dict[ModeName, str] = {
    DEATHMATCH: "its score over the mean of five hunter's, on DM-Foundry",
    TEAM: "its team's score over that of four hunter7, on DM-Foundry",
    CTF: "the share of matches that it wins against ctf-script on CTF-Outpost, with a draw as half",
    GATHER: "the share of games that it wins, on the four levels",
}


@dataclass(frozen=True)
class ListedBot:
    """One built-in bot in the result of `list_bots`.

    Attributes:
        name: The name by which the bot is given.
        mode: The game that it was made for.
        plays: A sentence on how it plays.
        strength: Its result against its game's yardstick. The catalogue's `measures` say what that is.
        command: The command that trained it, or None.
    """

    name: str
    mode: ModeName
    plays: str
    strength: float
    command: str | None


class BotCatalogue(StampedResult):
    """The result of `list_bots`: the built-in bots.

    Attributes:
        bots: Each bot's `name`, `mode`, how it `plays`, its `strength` and the `command` that trained it.
        measures: What `strength` measures, for each game.
        provenance: The version, settings and seeds that produced the result.
    """

    bots: tuple[ListedBot, ...]
    measures: dict[ModeName, str]

    def __repr__(self) -> str:
        return f"<BotCatalogue: {', '.join(one.name for one in self.bots)}>"

    @property
    def rows(self) -> Rows:
        """A row for each bot."""
        return [asdict(one) for one in self.bots]

    def as_data(self) -> dict[str, Any]:
        """Return the bots as plain data, as `neatbots bots` prints them in JSON."""
        return {"bots": self.rows, "measures": self.measures}


@checked
def list_bots() -> BotCatalogue:
    """List the bots that come with neatbots, with how each plays and how strong it is.

    The strengths were measured in the simulator, and are not measured again by this call.

    Returns:
        The bots. Each name is accepted wherever a bot is.
    """
    provenance = stamp_call("bots", {})
    built_in = built_in_bots()
    bots = [
        ListedBot(name, built_in[name].mode, note.plays, note.strength, note.command or None)
        for name, note in bot_notes().items()
    ]
    return BotCatalogue(bots=tuple(bots), measures=dict(MEASURES), provenance=provenance)

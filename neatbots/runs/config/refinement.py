"""The keys of refinement: going on by gradients, in a league of opponents."""

from typing import Annotated

from pydantic import Field

from evolution.settings import PpoSettings
from gamebots_client.documents.problems import one_of
from gamebots_client.level.catalogue import WEAPON_NAMES
from gamebots_client.play.parts import PartSpec
from gamebots_client.play.percepts import MAX_PLAYERS
from gamebots_client.play.tallies import AMOUNTS, EVENT_COUNTS
from neatbots.fitness import HUMANNESS
from neatbots.players.layout import Layout
from neatbots.runs.config.fields import GOALS, ConfigSection, Motors, Names, Sensors

GENERATED = "generated"  # Among the maps of a kind of match, this name stands for one of the run's generated levels.
SELF = "past self"  # Its earlier selves go by this name and their generations.

SENSORS: list[PartSpec] = [
    {"way": {"to": GOALS, "hearing": True, "details": True}},
    *["target", "condition", "motion", "ledges", "foe"],
    *["traces", "incoming", "vitals", "active_weapon", "weapon", "arsenal", "clocks"],
    {"terrain_rays": {"yaws": [0, 60, 120, 180, -120, -60], "pitches": [0], "length": 400}},
]
MOTORS: list[PartSpec] = [
    *["move", "turn", "pitch", "range"],
    {"fire": {"threshold": 0.1}},
    *[{name: {"threshold": 0.5}} for name in ("jump", "double_jump", "dodge", "crouch")],
    {"wishes": {"to": GOALS}},
    {"weapon_bids": {"weapons": list(WEAPON_NAMES[:-1]), "loaded_only": True}},
]
REWARD = {
    "frags": 10.0,
    "deaths": -2.5,
    "suicides": -10.0,
    "damage_dealt": 0.05,
    "damage_taken": -0.008,
    "bored_seconds": -0.3,
}


RewardTerm = Annotated[str, one_of("tally", (*EVENT_COUNTS, *AMOUNTS, HUMANNESS))]


class MatchBatch(ConfigSection):
    """A kind of match. Each batch of them has one level and one opponent."""

    batches: int = Field(ge=0, le=100)
    """For each update."""
    matches: int = Field(ge=1, le=1000)
    """In a batch."""
    learners: int = Field(ge=1, le=MAX_PLAYERS // 2)
    """Copies of the bot in a match."""
    opponents: int = Field(ge=1, le=MAX_PLAYERS // 2)
    maps: Names = Field(min_length=1)
    """One is drawn for each batch, unless the configuration has a `map`. `generated` is any generated level."""


class Refinement(ConfigSection):
    """Gradients take over from evolution. They need the extra `refine`, and the simulator."""

    after: int | None = Field(default=None, ge=0)
    """The generations of evolution before that. Left out, there is no refinement."""
    updates: int = Field(default=14, ge=1, le=10_000)
    """In each generation from then on."""
    sensors: Sensors = SENSORS
    """These are added to the bot's own, as far as they go with them, and so are the motors."""
    motors: Motors = MOTORS
    reward: dict[RewardTerm, float] = Field(default=REWARD, min_length=1)
    """The weight of each term, which must be one that is counted tick by tick, or humanness for each second alone."""
    opponents: Names = ["hunter7", "native7", "dodge-champion", "ut2-champion"]
    """With its past selves these are the league. It plays most those whom it beats least."""
    past_selves: int = Field(default=3, ge=0, le=20)
    past_interval: int = Field(default=10, ge=1)
    """Its first generation joins the league, and then one in this many. The oldest makes room."""
    seconds: float = Field(default=70.0, ge=1, le=600)
    """Game seconds in a match."""
    duels: MatchBatch = MatchBatch(batches=1, matches=24, learners=1, opponents=1, maps=["DM-Cloister"])
    crowds: MatchBatch = MatchBatch(
        batches=2, matches=16, learners=2, opponents=4, maps=["DM-Foundry", "DM-Foundry", GENERATED]
    )
    ppo: PpoSettings = PpoSettings()

    def layout(self) -> Layout:
        return Layout(self.sensors, self.motors)

    def match_kinds(self) -> dict[str, MatchBatch]:
        return {name: one for name, one in (("duels", self.duels), ("crowds", self.crowds)) if one.batches}

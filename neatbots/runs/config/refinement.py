"""The section `refinement` of the configuration: training by gradients, in a league of opponents."""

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
COMPACT = "compact"  # This one stands for one of as many compact levels, which are small and have hazards.
DRAWN_MAPS = (GENERATED, COMPACT)
SELF = "past self"  # In the league, each earlier copy of the bot has this name, followed by its generation.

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
    """One kind of match in refinement. All the matches of a batch share one level and one opponent."""

    batches: int = Field(ge=0, le=100)
    """The number of batches that are played for each update. With 0, this kind of match is not played."""
    matches: int = Field(ge=1, le=1000)
    """The number of matches in a batch."""
    learners: int = Field(ge=1, le=MAX_PLAYERS // 2)
    """The number of copies of the bot in a match."""
    opponents: int = Field(ge=1, le=MAX_PLAYERS // 2)
    """The number of copies of the opponent in a match."""
    maps: Names = Field(min_length=1)
    """The levels, of which each batch draws one.

    `generated` stands for one of the run's generated levels, and `compact` for one of as many compact levels.

    If the configuration has a `map`, every batch plays that instead.
    """


class Refinement(ConfigSection):
    """The settings of refinement, in which gradients take over from evolution."""

    after: int | None = Field(default=None, ge=0)
    """The number of generations of evolution before refinement begins. If it is not set, it never does."""
    updates: int = Field(default=14, ge=1, le=10_000)
    """The number of PPO updates in each generation of refinement."""
    sensors: Sensors = SENSORS
    """The sensors that refinement adds to the bot's own.

    If one of the default sensors cannot be combined with the bot's, it is left out. One that you add is an error then.
    """
    motors: Motors = MOTORS
    """The motors that are added to the bot's own, in the same way."""
    reward: dict[RewardTerm, float] = Field(default=REWARD, min_length=1)
    """The weight of each term of the reward.

    A term must be a plain count or sum, which can be measured tick by tick. It may also be `humanness`, which is then
    earned for each second that the bot plays alone.
    """
    opponents: Names = ["hunter7", "native7", "dodge-champion", "ut2-champion"]
    """The fixed opponents. With the bot's past selves, they make up the league.

    The bot plays most often against those that it beats least often.
    """
    past_selves: int = Field(default=3, ge=0, le=20)
    """The number of earlier copies of the bot that the league keeps as opponents."""
    past_interval: int = Field(default=10, ge=1)
    """The number of generations after which another copy of the bot joins the league.

    The first generation of refinement always joins. When the league is full, the oldest copy leaves.
    """
    seconds: float = Field(default=70.0, ge=1, le=600)
    """The length of a match, in game seconds."""
    duels: MatchBatch = MatchBatch(batches=1, matches=24, learners=1, opponents=1, maps=["DM-Cloister"])
    """The matches of one copy of the bot against one opponent."""
    crowds: MatchBatch = MatchBatch(
        batches=2, matches=16, learners=2, opponents=4, maps=["DM-Foundry", "DM-Foundry", GENERATED]
    )
    """The matches of several copies of the bot against several opponents."""
    ppo: PpoSettings = PpoSettings()
    """The settings of the learner, which is proximal policy optimisation (PPO) with Adam."""

    def layout(self) -> Layout:
        """Return the sensors and motors that refinement adds to a bot."""
        return Layout(self.sensors, self.motors)

    def match_kinds(self) -> dict[str, MatchBatch]:
        """Return the kinds of match that have any batches, by the names of their keys."""
        return {name: one for name, one in (("duels", self.duels), ("crowds", self.crowds)) if one.batches}

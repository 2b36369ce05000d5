"""The sections of the configuration, each with its keys and their limits."""

from collections.abc import Callable
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, ValidationError, field_serializer, model_validator

from evolution.registry import OPTIMISERS, PPO, BuiltInOptimiser, OptimiserTraits, traits_of
from gamebots_client.documents.problems import first_problem, one_of, suggest
from gamebots_client.level.catalogue import PICKUP_NAMES
from gamebots_client.play.modes import MODES, USUAL_TEAM_SIZE, ModeName
from gamebots_client.play.percepts import MAX_PLAYERS
from neatbots.fitness import TERMS
from neatbots.runs.config.fields import LISTED, ConfigSection, Motors, Names, Sensors
from neatbots.runs.config.refinement import GENERATED


def _span(low: float, high: float) -> Any:
    """Return the type of a range within these limits, which a user gives as one number or as its two ends."""
    number = Annotated[float, Field(ge=low, le=high)]
    pair = BeforeValidator(lambda value: value if isinstance(value, list | tuple) else (value, value))
    return Annotated[tuple[number, number], pair, AfterValidator(lambda ends: (min(ends), max(ends)))]


Loadout = Annotated[list[Annotated[str, one_of("pickup", PICKUP_NAMES)]], LISTED, Field(max_length=32)]
Weights = Annotated[dict[Annotated[str, one_of("fitness term", TERMS)], float], Field(min_length=1)]
Seconds = Annotated[float, Field(ge=1, le=1e6)]
Delays: Any = _span(0, 0.25)
Periods: Any = _span(0.05, 2)
Frictions: Any = _span(0.5, 20)
TurnRates: Any = _span(1000, 1e6)
Factors: Any = _span(0.5, 1.5)


def _chosen_optimiser(spec: Any) -> tuple[Any, dict[str, Any] | None]:
    """Return an optimiser's name, and all its options if it is a user's, or else None.

    Like a sensor, an optimiser is given as a name, or as a name with its options. A run's config.yaml has a user's
    optimiser in the second form. That form is accepted even if no such optimiser is defined, so that the run can be
    read without it.
    """
    has_options = isinstance(spec, dict) and bool(spec)
    # A setting that chooses another optimiser is merged into the file's mapping, so the last name is the one meant.
    name, options = list(spec.items())[-1] if has_options else (spec, None)
    if not isinstance(name, str):
        return name, None
    if not isinstance(options, dict | None):
        raise ValueError(f"the optimiser {name!r} takes options with their values, not {options!r:.60}")
    if name not in OPTIMISERS:
        if name == PPO or not has_options:
            raise ValueError(f"there is no optimiser {name!r}; {suggest(name, list(OPTIMISERS))}")
        return name, options or {}
    kind = OPTIMISERS[name]
    if isinstance(kind, BuiltInOptimiser):
        if options:
            raise ValueError(f"the optimiser {name!r} takes no options; its settings are under neat and genetic")
        return name, None
    try:
        return name, kind.model_validate(options or {}).model_dump(mode="json")
    except ValidationError as error:
        place, reason = first_problem(error)
        option = ".".join(map(str, place))
        if error.errors()[0]["type"] == "extra_forbidden":
            known = list(kind.model_fields)
            reason = f"no such option; {suggest(option, known)}" if known else "it takes no options"
        where = f", option {option!r}" if option else ""
        raise ValueError(f"the optimiser {name!r}{where}: {reason}") from None


class PopulationSettings(ConfigSection):
    """The section `population`: how many genomes there are, and which optimiser evolves them."""

    size: int = Field(default=240, ge=2, le=100_000)
    """The number of genomes in a generation."""
    optimiser: Annotated[str, BeforeValidator(lambda spec: _chosen_optimiser(spec)[0])] = "neat"
    """The search: `neat`, `rtneat`, `nsga2`, `ga`, or the name of your own, with any options.

    With `rtneat`, which is real-time NEAT, the whole population plays one continuous match, and a generation is one
    session of it. With `nsga2`, each fitness term is an objective of its own, and each generation scores `size` parents
    and as many children. `ga` is a plain genetic algorithm.
    """
    genome: Literal["neat", "table", "layers"] = "neat"
    """The kind of genome that `nsga2` or `ga` evolves.

    `neat` is a network that grows, `table` is a rule table of bits, and `layers` is the weights of a fixed network.
    """
    diversity: bool = False
    """For `nsga2`, whether behavioural diversity is one more objective.

    A genome is diverse if its outputs for some random inputs are unlike those of the other genomes.
    """
    replace_every: Seconds = 10.0
    """For `rtneat`, the game seconds between two replacements of the worst genome."""
    least_age: Seconds = 60.0
    """For `rtneat`, the game seconds that a genome plays before it is judged."""

    _options: dict[str, Any] | None = None

    @model_validator(mode="wrap")
    @classmethod
    def _keep_options(cls, data: Any, validate: Callable[[Any], Self]) -> Self:
        """Keep the options of a user's optimiser, and use its kind of genome if it cannot evolve the default."""
        settings = validate(data)
        if isinstance(data, dict) and "optimiser" in data:
            settings._options = _chosen_optimiser(data["optimiser"])[1]
        if settings.genome == "neat" and "neat" not in settings.kind.genomes:
            settings.genome = settings.kind.genomes[0]  # type: ignore[assignment]
        return settings

    @field_serializer("optimiser")
    def _with_options(self, name: str) -> str | dict[str, dict[str, Any]]:
        return name if self._options is None else {name: self._options}

    @property
    def options(self) -> dict[str, Any]:
        """The options of a user's optimiser."""
        return self._options or {}

    @property
    def kind(self) -> OptimiserTraits:
        """The traits of the chosen optimiser, such as the kinds of genome that it can evolve."""
        return traits_of(self.optimiser)


class SessionSettings(ConfigSection):
    """The section `session`: the matches in which the genomes are scored."""

    seconds: Seconds = 45.0
    """The length of a match, in game seconds."""
    genomes: int = Field(default=3, ge=1, le=MAX_PLAYERS)
    """The number of genomes in one deathmatch. A larger population is split over several matches."""
    matches: int = Field(default=1, ge=1, le=1000)
    """The number of matches that each genome plays in a generation."""
    opponents: Names = ["hunter"] * 3
    """The other players in each match, with an entry for each.

    An entry names a bot, such as `hunter`, `hunter1` to `hunter7`, `random`, `coach`, `native1` to `native7`, a bot
    file or a run. `archive` stands for the best genome of an earlier generation, and needs `neat.archive_size`.
    """
    other_maps: Names = []
    """More levels to train on. A genome's matches take `map` and then these, in turn."""
    duels: int = Field(default=0, ge=0, le=1000)
    """The number of matches of one against one that each genome plays in a generation, besides its `matches`.

    They last `seconds` too, and count as much towards its fitness. Only deathmatch has them.
    """
    duel_opponents: Names = Field(default=["native7"], min_length=1)
    """The opponents in those duels, named as in `opponents`. They take turns, and all genomes meet the same one."""
    duel_map: str = "DM-Cloister"
    """The level of those duels. If the configuration has a `map`, they are played there instead."""
    loadout: Loadout = []
    """The pickups that each genome is given whenever it spawns, such as `minigun` or `minigun_ammo`.

    For all their names, see docs/reference/api/gamebots_client.md#pickupname.
    """
    opponent_loadout: Loadout = []
    """The pickups that each opponent is given whenever it spawns."""
    health: int = Field(default=100, ge=1, le=199)
    """The health with which a genome spawns."""
    speed: float = Field(default=1.0, ge=0.1, le=2)
    """The factor by which a genome's running speed is multiplied."""
    weapon_stay: bool = False
    """Whether an ordinary weapon stays in place for others when a player takes it.

    If no preset, file or setting gives this key, it follows the game, and is on with teams. A server that you
    start yourself has its own setting.
    """
    reset: Literal["changemap", "restart"] = "changemap"
    """How a server is reset for each match.

    `changemap` loads the map again. `restart` only restarts the game, which is faster.
    """
    game_speed: float = Field(default=1.0, ge=0.1, le=50)
    """How many times faster than real time a server runs.

    The server needs a tick rate of 22 times this number, or weapons lose shots and bots get their batches late.
    """
    team_size: int = Field(default=USUAL_TEAM_SIZE, ge=1, lt=MAX_PLAYERS)
    """With two teams and no `roles`, the number of copies of a genome that make up its team.

    The `opponents` are the other team.
    """
    allies: Names = []
    """With two teams, the bots that play on the genomes' side as well."""
    friendly_fire: float = Field(default=0.0, ge=0, le=1)
    """The factor by which damage to a teammate is multiplied.

    A server that you start yourself has its own setting.
    """

    def other_players(self) -> list[str]:
        """Return the name of every bot that the genomes play with or against."""
        return [*self.opponents, *self.allies, *(self.duel_opponents if self.duels else ())]


def usual_session(mode: ModeName, friendly_fire: float = 0.0) -> SessionSettings:
    """Return the default session for a game, with weapon stay as that game usually has it."""
    return SessionSettings(weapon_stay=MODES[mode].weapon_stay, friendly_fire=friendly_fire)


class RoleSettings(ConfigSection):
    """One entry of `roles`: what a role has in place of the configuration's own settings."""

    copies: int = Field(default=1, ge=1, lt=MAX_PLAYERS)
    """The number of players in a team who have this role."""
    sensors: Sensors | None = Field(default=None, min_length=1)
    """The role's sensors. If they are not set, the role has the configuration's."""
    motors: Motors | None = Field(default=None, min_length=1)
    """The role's motors. If they are not set, the role has the configuration's."""
    fitness: Weights | None = None
    """The weights of the role's fitness terms. If they are not set, the role has the configuration's."""


class Variation(ConfigSection):
    """The section `variation`: the ranges from which each simulated match draws its timing and physics."""

    order_delay: Delays = (0.0, 0.06)
    """The game seconds from a batch of percepts until the bot's orders take effect."""
    batch_period: Periods = (0.18, 0.37)
    """The game seconds between two batches of percepts, which is the length of a tick."""
    friction: Frictions = (6.0, 10.0)
    """The friction of the ground, per second. It sets how quickly a running body stops or changes direction."""
    turn_rate: TurnRates = (50000.0, 70000.0)
    """How fast a bot can turn, in the game's rotator units a second. A full turn is 65,536 of them."""
    run_speed: Factors = (1.0, 1.0)
    """The factor on the simulator's running speed. `neatbots doctor` measures it on a server."""
    jump_height: Factors = (1.0, 1.0)
    """The factor on the simulator's jump height. `neatbots doctor` measures it on a server."""
    fire_rate: Factors = (1.0, 1.0)
    """The factor on the simulator's rates of fire. `neatbots doctor` measures it on a server."""


class Validation(ConfigSection):
    """The section `validation`: the test against fixed opponents that decides which genome is the champion."""

    every: int = Field(default=10, ge=0)
    """The number of generations between two tests.

    With 0 there are no tests, and the champion is the best genome of the last generation.
    """
    candidates: int = Field(default=3, ge=1)
    """How many of a generation's best genomes challenge the champion."""
    consensus: bool = False
    """For NEAT, whether each species' *consensus* counts as better than any single genome.

    That is a cross of all its parents, with their common links and mean weights. It is free of the harmful mutations
    that each of them carries, so it is the safer choice. See docs/explanation/neat.md.
    """
    map: str | None = None
    """The level on which the champion is tested and shown. If it is not set, that is the level of training."""
    against: str = "hunter"
    """The bot that the candidates play against."""
    opponents: int = Field(default=5, ge=1, lt=MAX_PLAYERS)
    """The number of copies of that bot in a deathmatch."""
    matches: int = Field(default=8, ge=1)
    """The number of matches that each candidate plays in a test."""
    seconds: Seconds = 150.0
    """The length of each of those matches, in game seconds."""
    on_server: bool = False
    """Whether to hold the tests when training on a server, where they take hours."""


class HumannessSettings(ConfigSection):
    """The section `humanness`: the matches in which a bot plays alone, to be judged on how human it looks."""

    seconds: float = Field(default=42.0, ge=11, le=600)
    """The game seconds for which a bot plays alone. Every ten of them are judged as one window."""
    maps: Names = Field(default=["DM-Foundry", GENERATED], min_length=1)
    """The levels, which are taken in turn. `generated` stands for one of the run's generated levels."""
    matches: int = Field(default=24, ge=2, le=1000)
    """In refinement, the number of these matches for each update."""


class Stage(ConfigSection):
    """One entry of `stages`: what differs from the rest of the configuration, for some generations."""

    generations: int = Field(ge=1)
    """The number of generations that the stage lasts."""
    map: str | None = None
    """The level for this stage. If it is not set, the stage plays the configuration's."""
    session: dict[str, Any] = {}
    """The keys of `session` that differ in this stage, with their values."""
    neat: dict[str, Any] = {}
    """The keys of `neat` that differ in this stage, with their values. They must be about mutation or crossover."""
    fitness: Weights | None = None
    """The weights of the fitness terms in this stage. They replace all of the configuration's."""
    signals: Names = []
    """The signals of sensors and motors that come in with this stage, by name or by a pattern such as `target.*`.

    If any stage lists signals, mutation gives a signal no link before its stage. A signal that no stage lists comes in
    after the last stage. If you add a sensor or a motor to a preset, its signals come in early, during the first two
    stages, unless you list them in a stage yourself.
    """
    links: dict[str, Annotated[Names, Field(min_length=1)]] = {}
    """Particular links that come in with this stage. Each key is a motor signal, and lists the sensor signals for it.

    Both may be patterns, as in `turn: [target.*, way.bearing]`. A signal that is named only here gets just these links,
    while one that is listed under `signals` may be linked to every signal that has come in. Fewer links to choose from
    make the search faster. After the last stage, any link may be added.
    """
    settled: Names = []
    """The motor signals whose links mutation leaves alone, from this stage until the end of the last.

    Settle what has been learnt, such as `turn` and `pitch`, before a stage that looks for small gains. Mutations that
    spoil the aim would otherwise decide who wins.
    """

    def link_sources(self) -> list[str]:
        """Return the names and patterns of the sensor signals under `links`."""
        return [pattern for sources in self.links.values() for pattern in sources]

    def patterns(self) -> list[str]:
        """Return every name or pattern of a signal that the stage mentions."""
        return [*self.signals, *self.links, *self.link_sources(), *self.settled]

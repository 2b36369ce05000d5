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
    """A number, or the two ends of a range."""
    number = Annotated[float, Field(ge=low, le=high)]
    pair = BeforeValidator(lambda value: value if isinstance(value, list | tuple) else (value, value))
    return Annotated[tuple[number, number], pair, AfterValidator(lambda ends: (min(ends), max(ends)))]


Loadout = Annotated[list[Annotated[str, one_of("pickup", PICKUP_NAMES)]], LISTED, Field(max_length=32)]
Weights = Annotated[dict[Annotated[str, one_of("fitness term", TERMS)], float], Field(min_length=1)]
Seconds = Annotated[float, Field(ge=1, le=1e6)]
Delays, Periods, Frictions, TurnRates = _span(0, 0.25), _span(0.05, 2), _span(0.5, 20), _span(1000, 1e6)
Factors = _span(0.5, 1.5)


def _chosen_optimiser(spec: Any) -> tuple[Any, dict[str, Any] | None]:
    """Return the name of an optimiser that is given as a sensor is, and all its options if it is a user's.

    A run's config.yaml names a user's optimiser with its options. That form is taken even if there is no such
    optimiser, so that the run can be read without it.
    """
    has_options = isinstance(spec, dict) and bool(spec)
    # Of several names the last counts, since a setting that chooses another optimiser is merged into the file's.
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
    size: int = Field(default=240, ge=2, le=100_000)
    optimiser: Annotated[str, BeforeValidator(lambda spec: _chosen_optimiser(spec)[0])] = "neat"
    """With rtneat the whole population plays one continuous match, and a generation is one session of it. With nsga2
    each fitness term is an objective, and `size` parents play beside as many children. ga is a plain genetic
    algorithm."""
    genome: Literal["neat", "table", "layers"] = "neat"
    """For nsga2 and ga: a growing network, a rule table of bits, or the weights of a fixed network."""
    diversity: bool = False
    """nsga2: whether answering random inputs unlike the others is one more objective."""
    replace_every: Seconds = 10.0
    """rtneat: game seconds between two replacements."""
    least_age: Seconds = 60.0
    """rtneat: game seconds that a genome plays before it is judged."""

    _options: dict[str, Any] | None = None

    @model_validator(mode="wrap")
    @classmethod
    def _keep_options(cls, data: Any, validate: Callable[[Any], Self]) -> Self:
        """A user's optimiser also brings its own kind of genome, in place of the default kind."""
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
        return traits_of(self.optimiser)


class SessionSettings(ConfigSection):
    seconds: Seconds = 45.0
    """Game seconds in a match."""
    genomes: int = Field(default=3, ge=1, le=MAX_PLAYERS)
    """Genomes in a match of deathmatch. A larger population is split over several."""
    matches: int = Field(default=1, ge=1, le=1000)
    """Matches that each genome plays in a generation."""
    opponents: Names = ["hunter"] * 3
    """Who else plays: hunter, hunter1 to hunter7, random, coach, native1 to native7, a bot file or run, or archive for
    an earlier best."""
    other_maps: Names = []
    """A genome's matches take `map` and these in turn."""
    loadout: Loadout = []
    """Pickups granted to each genome at each spawn."""
    opponent_loadout: Loadout = []
    health: int = Field(default=100, ge=1, le=199)
    """Of a genome, at each spawn."""
    speed: float = Field(default=1.0, ge=0.1, le=2)
    """Multiplies a genome's running speed."""
    weapon_stay: bool = False
    """Whether ordinary weapons stay where they are when taken. A server that you start yourself has its own setting."""
    reset: Literal["changemap", "restart"] = "changemap"
    """How a server is reset for each match: by loading the map again, or faster by restarting the game."""
    game_speed: float = Field(default=1.0, ge=0.1, le=50)
    """Of a server. It needs a tick rate of 22 times this, or weapons lose shots and bots get their batches late."""
    team_size: int = Field(default=USUAL_TEAM_SIZE, ge=1, lt=MAX_PLAYERS)
    """In team deathmatch without `roles`, the copies of a genome that make its team. The opponents are the other."""
    allies: Names = []
    """In team deathmatch, bots that play on the genomes' side as well."""
    friendly_fire: float = Field(default=0.0, ge=0, le=1)
    """Multiplies the damage done to a teammate. A server that you start yourself has its own setting."""


def usual_session(mode: ModeName, friendly_fire: float = 0.0) -> SessionSettings:
    return SessionSettings(weapon_stay=MODES[mode].weapon_stay, friendly_fire=friendly_fire)


class RoleSettings(ConfigSection):
    """What a role has in place of the configuration's own."""

    copies: int = Field(default=1, ge=1, lt=MAX_PLAYERS)
    sensors: Sensors | None = Field(default=None, min_length=1)
    motors: Motors | None = Field(default=None, min_length=1)
    fitness: Weights | None = None


class Variation(ConfigSection):
    """Each simulated match draws each of these from its range, so that bots do not depend on our guesses."""

    order_delay: Delays = (0.0, 0.06)  # type: ignore[valid-type]
    """Game seconds from a batch until its orders take effect."""
    batch_period: Periods = (0.18, 0.37)  # type: ignore[valid-type]
    friction: Frictions = (6.0, 10.0)  # type: ignore[valid-type]
    turn_rate: TurnRates = (50000.0, 70000.0)  # type: ignore[valid-type]
    """Rotator units per second."""
    run_speed: Factors = (1.0, 1.0)  # type: ignore[valid-type]
    """This and the next two multiply the simulator's values. `neatbots doctor` measures them on a server."""
    jump_height: Factors = (1.0, 1.0)  # type: ignore[valid-type]
    fire_rate: Factors = (1.0, 1.0)  # type: ignore[valid-type]


class Validation(ConfigSection):
    """Re-tests the best genomes against fixed opponents, and keeps the champion by that."""

    every: int = Field(default=10, ge=0)
    """Generations between two tests; 0 for none, and then the champion is the last generation's best."""
    candidates: int = Field(default=3, ge=1)
    map: str | None = None
    """Where the champion is tested and shown. Left out, it is the map that it trains on."""
    against: str = "hunter"
    opponents: int = Field(default=5, ge=1, lt=MAX_PLAYERS)
    matches: int = Field(default=8, ge=1)
    seconds: Seconds = 150.0
    on_server: bool = False
    """Whether to test when training on a server, where it takes hours."""


class HumannessSettings(ConfigSection):
    """Where the fitness or the reward has the term humanness, a bot also plays alone in the simulator to be judged."""

    seconds: float = Field(default=42.0, ge=11, le=600)
    """Game seconds alone. Each ten make one window."""
    maps: Names = Field(default=["DM-Foundry", GENERATED], min_length=1)
    """They are taken in turn. `generated` is one of the run's generated levels."""
    matches: int = Field(default=24, ge=2, le=1000)
    """In refinement, for each update."""


class Stage(ConfigSection):
    """What differs from the rest of the configuration, for some generations."""

    generations: int = Field(ge=1)
    map: str | None = None
    session: dict[str, Any] = {}
    fitness: Weights | None = None
    signals: Names = []
    """The sensors' and motors' signals that come in with this stage, by name or by a pattern such as target.*. If any
    stage has some, a signal gets links only from its stage on, and one that no stage names after the last.
    A part that you add to a preset comes in with the first two stages, unless you name its signals in one."""

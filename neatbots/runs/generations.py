"""A generation and its file: every genome with its scores, and all that is needed to resume the run."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BaseModel, Field, model_validator

from evolution.optimiser import Genome, Summary
from evolution.registry import BUILT_IN_NAMES, OPTIMISERS, PPO, traits_of
from evolution.schemas import AnyGenome, Count, Number, Positive
from gamebots_client.documents.problems import suggest
from gamebots_client.play.modes import DEATHMATCH, MODES, ROLE_NAME, ModeName
from gamebots_client.play.percepts import MAX_PLAYERS
from neatbots.errors import BadInput
from neatbots.files.writing import DamagedFile, as_json, read_json, validated, write_atomically
from neatbots.fitness import ALWAYS_SCORED
from neatbots.players.bot_files import Bot, Member
from neatbots.players.layout import Layout
from neatbots.players.saved_layout import SavedLayout

FORMAT = "neatbots generation"
VERSION = 3
"""The newest version. A file is saved in the lowest version that can hold its generation.

- Version 1 holds one evolved population for deathmatch.
- Version 2 holds a refined generation, whose `optimiser` is the state of refinement, and whose payoffs have `won`.
- Version 3 holds a generation with teams or roles. It adds `mode`, `role`, `copies` and `others`.
"""

Stats = dict[str, float]

ALWAYS_IN_STATS = (
    *("generation", "best_fitness", "mean_fitness", "species", "best_links"),
    *ALWAYS_SCORED,
    *("game_seconds", "champion_generation"),
)


@dataclass(frozen=True, repr=False)
class Generation:
    """One generation of a population: its genomes with their scores, and all that is needed to resume from it.

    `Run.generation` returns one, and `train` passes one to `on_generation`. A run with roles has a population for each
    role, which `populations` lists. A generation holds no clock time, host, path or target number of generations, so
    equal runs save equal bytes.

    Attributes:
        generation: The generation's number, counted from 1.
        layout: The `sensors` and `motors` of its networks.
        optimiser: The optimiser's saved state. Its form depends on the optimiser, so read `genomes` or `summary()`
            instead.
        stats: The generation's statistics by name, such as `best_fitness` and `mean_fitness`.
        champion: The run's champion so far: its `genome`, the `generation` that it came from, and its `record` against
            the fixed opponents.
        opponents: The pool of opponents: the `past` genomes that can be played against, and the `payoffs` against each
            opponent.
        others: The same generation of each of the other roles. Only the run's first population has them.
        mode: The game that was played.
        role: The population's role. It is empty in a run without roles.
        copies: The number of players in a team who have this role.
    """

    generation: int
    layout: Layout
    optimiser: dict[str, Any]
    stats: Stats
    champion: dict[str, Any]
    opponents: dict[str, Any] = field(default_factory=lambda: {"past": [], "payoffs": {}})
    others: tuple["Generation", ...] = ()
    mode: ModeName = DEATHMATCH
    role: str = ""
    copies: int = 1

    @property
    def is_refined(self) -> bool:
        """Whether this generation was trained by gradients, and not by evolution."""
        return bool(self.optimiser["kind"] == PPO)

    @property
    def league_payoffs(self) -> dict[str, dict[str, float]]:
        """The results against each opponent of the league, by its name. It is empty unless `is_refined`."""
        return self.opponents["payoffs"] if self.is_refined else {}

    @property
    def genomes(self) -> list[Genome]:
        """The genomes, with the fittest first. Each is plain data, with its `id` and its `scores` by term."""
        return self.ranked()

    @property
    def rows(self) -> list[dict[str, Any]]:
        """A table with a row for each genome of every role, which has its generation, its id and its scores."""
        rows = []
        for population in self.populations():
            role = {"role": population.role} if population.role else {}
            for genome in population.genomes:
                rows.append({"generation": self.generation, **role, "id": genome["id"], **genome["scores"]})
        return rows

    def bot(self, genome: Genome | int | None = None, *, role: str | None = None) -> Bot:
        """Make a bot from one of the generation's genomes.

        In a run with roles, the bot is a whole team, in which the genome plays beside the fittest genome of each other
        role.

        Args:
            genome: One of `genomes`, or its id. None means the fittest.
            role: The role that the genome belongs to. None means this population's.

        Returns:
            The bot, named `genome-ID`.

        Raises:
            BadInput: If the generation has no such role, or no genome with that id.
        """
        by_role = {population.role: population for population in self.populations()}
        role = self.role if role is None else role
        if role not in by_role:
            raise BadInput(f"generation {self.generation} has no role {role!r}")
        chosen = {name: population.genomes[0] for name, population in by_role.items()}
        if genome is not None:
            chosen[role] = genome if isinstance(genome, dict) else by_role[role]._genome_with_id(genome)
        members = tuple(Member(name, one.copies, one.layout.describe(chosen[name])) for name, one in by_role.items())
        name = f"genome-{chosen[role]['id']}"
        return Bot(name, members[0].player, {"generation": self.generation}, self.mode, members if self.role else ())

    def _genome_with_id(self, wanted: int) -> Genome:
        for genome in self.genomes:
            if genome["id"] == wanted:
                return genome
        raise BadInput(f"generation {self.generation} has no genome {wanted}")

    def populations(self) -> list["Generation"]:
        """List this generation of each role's population.

        Returns:
            This population, followed by its `others`. In a run without roles, the list has only this one.
        """
        return [self, *self.others]

    def summary(self) -> Summary:
        """Summarise the optimiser's state, in a form that is the same for every optimiser.

        Returns:
            The scored genomes, the size of each species, and the parents of the next generation.
        """
        return traits_of(self.optimiser["kind"]).summarise(self.optimiser)

    def ranked(self) -> list[Genome]:
        """Sort the genomes by their fitness.

        Returns:
            The genomes with the fittest first, as `genomes` has them.
        """
        return self.summary().ranked()

    def parents(self) -> list[Genome]:
        """List the genomes that the next generation may be bred from.

        Returns:
            The genomes that NSGA-II kept, or all the genomes for any other optimiser.
        """
        return self.summary().parents

    @property
    def is_plain(self) -> bool:
        """Whether the generation has neither teams nor roles, so that a file of version 1 or 2 can hold it."""
        return not (MODES[self.mode].has_teams or self.role)

    def __repr__(self) -> str:
        best = self.stats["best_fitness"]
        return f"<Generation {self.generation}: {len(self.genomes)} genomes, best fitness {best:g}>"


def write_generation(path: Path, saved: Generation) -> None:
    """Save a generation in the lowest version that can hold it. The file is gzipped if its name ends in `.gz`."""
    others = {"others": [*map(_as_data, saved.others)]} if saved.others else {}
    version = VERSION
    if saved.is_plain:
        version = 2 if saved.is_refined else 1
    write_atomically(path, as_json(FORMAT, version, _as_data(saved) | others, pack=path.suffix == ".gz"))


def _as_data(saved: Generation) -> dict[str, Any]:
    names = ["generation", "layout", "optimiser", "stats", "champion", "opponents"]
    if not saved.is_plain:
        names += ["mode", "role", "copies"]
    return {name: getattr(saved, name) for name in names} | {"layout": saved.layout.as_data()}


class _WithStats(BaseModel):
    """The part of a generation's file that can be read without any of the run's plugins."""

    generation: Positive
    """The generation's number, counted from 1."""
    stats: dict[str, Annotated[Number, Field(gt=-1e300, lt=1e300)]]
    """The generation's statistics by name, from which its row of `stats.csv` is made."""

    @model_validator(mode="after")
    def _stats_are_whole(self) -> Self:
        if missing := missing_stats(self.stats):
            raise ValueError(f"stats.{missing[0]}: it is missing")
        if self.stats["generation"] != self.generation:
            raise ValueError("its stats are those of another generation")
        return self


def missing_stats(stats: Stats) -> list[str]:
    """Return the names of the statistics that every generation must have, and that these lack."""
    tested = ("test_frags_per_death",) if "test_frag_ratio" in stats else ()
    return [name for name in (*ALWAYS_IN_STATS, *tested) if name not in stats]


class _Optimiser(BaseModel):
    """What every optimiser's state has. The rest depends on its `kind`, as the sections on states below say."""

    kind: str
    """The optimiser's name: `neat`, `rtneat`, `nsga2`, `ga`, `ppo` for refinement, or that of a user's own."""
    generation: Count
    """The generation's number again, which must agree with the file's."""
    custom: Any = None
    """The state of a user's optimiser. A generation that has it can be read without that optimiser."""

    @model_validator(mode="after")
    def _is_known(self) -> Self:
        if self.custom is None and self.kind not in (*OPTIMISERS, PPO):
            raise ValueError(f"there is no optimiser {self.kind!r}; {suggest(self.kind, [*BUILT_IN_NAMES])}")
        return self


class _Record(BaseModel):
    """A champion's results against the fixed opponents, summed over all of its tests."""

    matches: Count
    """The number of matches that it has played."""
    frags: Number
    """Its frags, or those of its team."""
    deaths: Number
    """Its deaths, or those of its team."""
    opponent_frags: Number
    """The frags of the mean opponent, or those of the other team."""
    score: Number = 0.0
    """Its score, or that of its team."""
    opponent_score: Number = 0.0
    """The score of the mean opponent, or that of the other team."""
    wins: Number = 0.0
    """The number of matches that its team has won. Only a game with teams has it."""


class _Champion(BaseModel):
    """The run's champion so far."""

    genome: AnyGenome
    """Its genome."""
    generation: Count
    """The generation that it came from."""
    record: _Record | None
    """Its results against the fixed opponents, or null if it has not been tested."""
    base: dict[str, Any] = {}
    """For a refined champion, the origin of the bot that refinement started from."""


class _Payoff(BaseModel):
    """The results of all the run's games against one opponent."""

    games: Count
    """The number of games, counting one for each seat that the opponent had in a match."""
    score: Number
    """The opponent's total score."""
    score_against: Number
    """The total score of the run's genomes in those games, taking their mean in each."""
    won: Annotated[Number, Field(ge=0, le=1)] = 0.5
    """In refinement, the share of recent games that the bot won."""


class _Opponents(BaseModel):
    """The pool of opponents that the run draws from."""

    past: list[AnyGenome]
    """The genomes of earlier generations that can be played against."""
    payoffs: dict[str, _Payoff]
    """The results so far, by the opponent's name."""

    @model_validator(mode="after")
    def _past_is_scored(self) -> Self:
        if not all(genome.has_id_and_fitness() for genome in self.past):
            raise ValueError("a past genome has no id or no fitness")
        return self


class _Population(_WithStats):
    """One generation of a run, saved in its folder as `generations/000001.json.gz` and so on.

    It has every genome with its scores, and all that is needed to resume the run. It holds no clock time, host, path or
    target number of generations, so equal runs save equal bytes.
    """

    layout: SavedLayout
    """The sensors and motors of the networks."""
    optimiser: _Optimiser
    """The optimiser's state, which has the genomes and their scores."""
    champion: _Champion
    """The run's champion so far."""
    opponents: _Opponents | None = None
    """The pool of opponents. If a file lacks it, the past genomes are those of the optimiser's `archive`."""
    others: list[dict[str, Any]] = []
    """The populations of the run's other roles, each with these same fields."""
    mode: ModeName = DEATHMATCH
    """The game that was played."""
    role: Annotated[str, Field(pattern=f"^$|{ROLE_NAME}")] = ""
    """The population's role. It is empty in a run without roles."""
    copies: Annotated[Count, Field(ge=1, le=MAX_PLAYERS)] = 1
    """The number of players in a team who have this role."""


def read_stats(path: Path) -> Stats:
    """Read only a generation's statistics, which need none of the run's plugins."""
    return validated(path, _WithStats, read_json(path, FORMAT, VERSION)).stats


def read_generation(path: Path) -> Generation:
    """Read a generation's file, with the populations of all its roles.

    Raises:
        DamagedFile: If the file is damaged.
        BadInput: If it is of a newer version, or needs a part that is not defined.
    """
    content = read_json(path, FORMAT, VERSION)
    first = _from_data(path, content)
    others = [_from_data(path, other, "others", number) for number, other in enumerate(content.get("others", []))]
    return replace(first, others=tuple(others))


def _from_data(path: Path, content: dict[str, Any], *place: str | int) -> Generation:
    checked = validated(path, _Population, content, *place)
    state = content["optimiser"]
    traits = traits_of(checked.optimiser.kind)
    validated(path, traits.state_schema, state, *place, "optimiser")
    genomes = traits.summarise(state).genomes
    if checked.optimiser.generation != checked.generation or not genomes[0]["scores"].keys() >= {*ALWAYS_SCORED}:
        raise DamagedFile(
            f"{path} is damaged: its optimiser's state is not that of a scored generation {checked.generation}"
        )
    if checked.opponents:
        opponents = content["opponents"]
    else:  # A file of version 1 may have no opponent pool. It then keeps its past opponents in NEAT's archive.
        opponents = {"past": state.get("archive", []), "payoffs": {}}
        validated(path, _Opponents, opponents, *place, "opponents")
    layout = checked.layout.usable(path, [*genomes, *opponents["past"], content["champion"]["genome"]])
    team = checked.mode, checked.role, checked.copies
    return Generation(checked.generation, layout, state, content["stats"], content["champion"], opponents, (), *team)

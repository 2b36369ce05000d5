"""A generation file: every genome with its scores, and all that is needed to go on."""

import operator
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BaseModel, Field, model_validator

from evolution.optimiser import Genome, Summary
from evolution.registry import BUILT_IN_NAMES, OPTIMISERS, PPO, traits_of
from evolution.schemas import AnyGenome, Count, Number, Positive
from gamebots_client.documents.problems import suggest
from gamebots_client.play.modes import DEATHMATCH, MODES, ModeName
from gamebots_client.play.percepts import MAX_PLAYERS
from neatbots.errors import BadInput
from neatbots.files.writing import DamagedFile, as_json, read_json, validated, write_atomically
from neatbots.fitness import ALWAYS_SCORED
from neatbots.players.bot_files import ROLE_NAME, Bot, Member
from neatbots.players.layout import Layout
from neatbots.players.saved_layout import SavedLayout

# A file has the lowest version that can hold it: 2 for a refined generation, and 3 for one with a mode or roles.
FORMAT, VERSION = "neatbots generation", 3

Stats = dict[str, float]
Runner = Callable[[Callable[[], bytes]], bytes]

ALWAYS_IN_STATS = (
    *("generation", "best_fitness", "mean_fitness", "species", "best_links"),
    *ALWAYS_SCORED,
    *("game_seconds", "champion_generation"),
)


@dataclass(frozen=True, repr=False)
class Generation:
    """One population's generation: its `genomes` with their scores, its `stats`, and all that is needed to go on.

    A run with roles has a population for each, which `populations` lists. A generation holds no clock time, host, path
    or target, so equal runs give equal bytes.
    """

    generation: int
    layout: Layout
    optimiser: dict[str, Any]  # Only the optimiser reads this. Others ask for the summary.
    stats: Stats
    champion: dict[str, Any]  # This has its genome, its generation and its record against the fixed opponents.
    opponents: dict[str, Any] = field(default_factory=lambda: {"past": [], "payoffs": {}})
    others: tuple["Generation", ...] = ()  # The run's first population carries the rest.
    mode: ModeName = DEATHMATCH
    role: str = ""
    copies: int = 1  # This many of a team play the role.

    @property
    def is_refined(self) -> bool:
        return bool(self.optimiser["kind"] == PPO)

    @property
    def league_payoffs(self) -> dict[str, dict[str, float]]:
        return self.opponents["payoffs"] if self.is_refined else {}

    @property
    def genomes(self) -> list[Genome]:
        """The genomes, with the fittest first. Each is plain data, with its "id" and its "scores" by term."""
        return self.ranked()

    @property
    def rows(self) -> list[dict[str, Any]]:
        """A row for each genome of every role, with its id and its scores."""
        rows = []
        for population in self.populations():
            role = {"role": population.role} if population.role else {}
            for genome in population.genomes:
                rows.append({"generation": self.generation, **role, "id": genome["id"], **genome["scores"]})
        return rows

    def bot(self, genome: Genome | int | None = None, *, role: str | None = None) -> Bot:
        """Make a bot of one of the `genomes`, which may be given by its id. Left out, it is the fittest.

        In a run with roles, the genome is one of this `role`, and plays beside the fittest of each other role.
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
        """Return this generation of each role's population."""
        return [self, *self.others]

    def summary(self) -> Summary:
        return traits_of(self.optimiser["kind"]).summarise(self.optimiser)

    def ranked(self) -> list[Genome]:
        return self.summary().ranked()

    def parents(self) -> list[Genome]:
        return self.summary().parents

    @property
    def is_plain(self) -> bool:
        """Whether a file of version 1 or 2, which has neither modes nor roles, can hold it."""
        return not (MODES[self.mode].has_teams or self.role)

    def __repr__(self) -> str:
        best = self.stats["best_fitness"]
        return f"<Generation {self.generation}: {len(self.genomes)} genomes, best fitness {best:g}>"


def write_generation(path: Path, saved: Generation, run: Runner = operator.call) -> None:
    """`run` is given the job of making the file's bytes, which it may have another process do."""
    others = {"others": [*map(_as_data, saved.others)]} if saved.others else {}
    version = VERSION
    if saved.is_plain:
        version = 2 if saved.is_refined else 1
    write_atomically(path, run(partial(as_json, FORMAT, version, _as_data(saved) | others, pack=path.suffix == ".gz")))


def _as_data(saved: Generation) -> dict[str, Any]:
    names = ["generation", "layout", "optimiser", "stats", "champion", "opponents"]
    if not saved.is_plain:
        names += ["mode", "role", "copies"]
    return {name: getattr(saved, name) for name in names} | {"layout": saved.layout.as_data()}


class _WithStats(BaseModel):
    generation: Positive
    stats: dict[str, Annotated[Number, Field(gt=-1e300, lt=1e300)]]

    @model_validator(mode="after")
    def _stats_are_whole(self) -> Self:
        if missing := missing_stats(self.stats):
            raise ValueError(f"stats.{missing[0]}: it is missing")
        if self.stats["generation"] != self.generation:
            raise ValueError("its stats are those of another generation")
        return self


def missing_stats(stats: Stats) -> list[str]:
    tested = ("test_frags_per_death",) if "test_frag_ratio" in stats else ()
    return [name for name in (*ALWAYS_IN_STATS, *tested) if name not in stats]


class _Optimiser(BaseModel):
    kind: str
    generation: Count
    custom: Any = None  # Only a user's optimiser saves this. Its generations are read without it.

    @model_validator(mode="after")
    def _is_known(self) -> Self:
        if self.custom is None and self.kind not in (*OPTIMISERS, PPO):
            raise ValueError(f"there is no optimiser {self.kind!r}; {suggest(self.kind, [*BUILT_IN_NAMES])}")
        return self


class _Record(BaseModel):
    matches: Count
    frags: Number
    deaths: Number
    opponent_frags: Number
    score: Number = 0.0
    opponent_score: Number = 0.0
    wins: Number = 0.0


class _Champion(BaseModel):
    genome: AnyGenome
    generation: Count
    record: _Record | None
    base: dict[str, Any] = {}  # This is the origin of the bot that a refined one went on from.


class _Payoff(BaseModel):
    games: Count
    score: Number
    score_against: Number
    # A league also keeps the share of recent games that its bot won.
    won: Annotated[Number, Field(ge=0, le=1)] = 0.5


class _Opponents(BaseModel):
    past: list[AnyGenome]
    payoffs: dict[str, _Payoff]

    @model_validator(mode="after")
    def _past_is_scored(self) -> Self:
        if not all(genome.has_id_and_fitness() for genome in self.past):
            raise ValueError("a past genome has no id or no fitness")
        return self


class _Population(_WithStats):
    layout: SavedLayout
    optimiser: _Optimiser
    champion: _Champion
    opponents: _Opponents | None = None
    others: list[dict[str, Any]] = []
    mode: ModeName = DEATHMATCH
    role: Annotated[str, Field(pattern=f"^$|{ROLE_NAME}")] = ""
    copies: Annotated[Count, Field(ge=1, le=MAX_PLAYERS)] = 1


def read_stats(path: Path) -> Stats:
    """Read only a generation's statistics, which need none of the run's plugins."""
    return validated(path, _WithStats, read_json(path, FORMAT, VERSION)).stats


def read_generation(path: Path) -> Generation:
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

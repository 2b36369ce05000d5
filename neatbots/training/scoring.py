"""Scores a user's genomes in the matches that training would play, and measures how each behaved."""

import atexit
import os
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from evolution.optimiser import Genome
from gamebots_client.kernels.records import Array
from gamebots_client.level.catalogue import WEAPON_NAMES
from gamebots_client.play import tallies
from gamebots_client.play.match import Description, Match, Seat
from neatbots import plugins
from neatbots.arenas.simulator import SimArena
from neatbots.arenas.workers import collecting_rarely
from neatbots.errors import BadInput
from neatbots.fitness import HUMANNESS
from neatbots.players.bot_files import Bot
from neatbots.players.layout import Layout
from neatbots.runs.config.loading import Settings, plain_settings
from neatbots.runs.config.schema import ARCHIVE, Config
from neatbots.runs.paths import resolve_config
from neatbots.runs.run_folder import RunFolder
from neatbots.training.evaluators import Played, score_in_matches
from neatbots.training.genome_shape import GenomeShape
from neatbots.training.opponents import OpponentPool
from neatbots.training.scheduling import Partner, Schedule, equipped

# Each measure of behaviour divides one total over a genome's matches by another. The names are the same as in an
# evaluation.
BEHAVIOUR = {
    **{name: (name, "matches") for name in ("distance", "pickups", "jumps", "dodges", "wall_bumps")},
    "accuracy": ("hitting_ticks", "firing_ticks"),
    "fighting_range": ("range_seconds", "fighting_seconds"),
    "map_visited": ("points_visited", "nav_points"),
    "still": ("still_seconds", "seconds"),
    "strafing": ("strafing_seconds", "seconds"),
    "spinning": ("spinning_seconds", "seconds"),
    "enemy_in_view": ("contact_seconds", "seconds"),
    "out_of_ammo": ("empty_seconds", "seconds"),
    **{f"use_{name}": (ticks, "firing_ticks") for name, ticks in zip(WEAPON_NAMES, tallies.WEAPON_TICKS)},
}


class BatchOutcome(NamedTuple):
    """The scores and the behaviour of a batch, each as arrays with a value for each genome."""

    scores: dict[str, Array]  # The fitness and its terms.
    behaviour: dict[str, Array]
    game_seconds: float


class _KeptArena:
    """Keeps the simulator's worker processes from one batch to the next, since starting them takes seconds."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._arena: SimArena | None = None
        self._made_for: object = None
        atexit.register(self.close)

    @contextmanager
    def borrowed(self, workers: int | None, players: Sequence[Description]) -> Iterator[SimArena]:
        """Lend out the arena. Workers hold a copy of the user's code, so they restart if these players' has changed."""
        with self._lock:
            wanted = workers, None if workers == 1 else plugins.digests_for(*players)
            if self._arena is None or wanted != self._made_for:
                self.close()
                self._arena = SimArena(workers)
                self._made_for = wanted
            try:
                yield self._arena
            except BaseException:
                self.close()  # Otherwise the workers would go on with matches that nobody waits for.
                raise

    def close(self) -> None:
        if self._arena is not None:
            self._arena.close()
            self._arena = None


_KEPT_ARENA = _KeptArena()


@dataclass(frozen=True)
class _BatchSchedule(Schedule):
    """A schedule that can also seat whole bots, such as scripted ones, in the place of genomes."""

    bots: Mapping[int, Bot] = field(default_factory=dict)  # By the id of the placeholder genome.

    def match(self, genomes: Sequence[Genome], round_number: int = 0, number: int = 0) -> Match:
        match = super().match(genomes, round_number, number)
        seats = list(match.seats)
        for place, genome in enumerate(genomes):
            if genome["id"] in self.bots:
                seats[place] = self._bot_seat(self.bots[genome["id"]], seats[place])
        return replace(match, seats=tuple(seats))

    def _bot_seat(self, bot: Bot, seat: Seat) -> Seat:
        own = (bot.in_role(seat.role) if seat.role else bot).seat(name=seat.name, team=seat.team, role=seat.role)
        return equipped(own, self.config.session)


_last_config: list[tuple[object, Config]] = []  # At most one entry: a cache key, and its configuration.


def cached_config(file: str | os.PathLike[str] | None, preset: str | None, settings: Settings | None) -> Config:
    """Load a configuration, or reuse the last one if nothing has changed.

    Loading takes as long as playing a small batch. `file` may be a run's folder, which stands for its config.yaml.
    """
    path = None if file is None else Path(file)
    if path and os.path.isdir(path):
        path = RunFolder(path).config_file
    pairs = plain_settings(settings or {})
    content = path.read_bytes() if path and os.path.isfile(path) and os.access(path, os.R_OK) else None
    key = path, content, preset, repr(pairs), os.getcwd(), plugins.all_parts()
    if _last_config and _last_config[0][0] == key:
        return _last_config[0][1]
    config = resolve_config(path, preset, pairs)
    if not config.neat.neat_python:  # Otherwise it may come from a neat-python file, which the key does not cover.
        _last_config[:] = [(key, config)]
    return config


def population_of(config: Config, role: str | None) -> Config:
    """Return the configuration of the population that plays this role, or of the only one if there are no roles."""
    populations = {one.role: one for one in config.populations()}
    if (role or "") in populations:
        return populations[role or ""]
    if not config.roles:
        raise BadInput("`role=` is for a configuration that has roles, and this has none")
    raise BadInput(f"this configuration has a network for each role, so give `role={' or '.join(config.roles)}`")


def partners_of(config: Config, role: str | None, team: Bot | None) -> list[Partner]:
    """Return the other roles of the configuration, as the members of `team` play them."""
    others = {name: settings for name, settings in config.roles.items() if name != role}
    if team is None:
        if others:
            raise BadInput(f"give `partners=` a bot or a run that plays the other roles: {', '.join(others)}")
        return []
    if not others:
        raise BadInput("`partners=` play the other roles, and this configuration has none")
    partners = []
    for name, settings in others.items():
        player = team.in_role(name).player
        if player["type"] != "network":
            raise BadInput(f"`partners=` must be evolved networks, and {team.name} is scripted")
        partners.append(Partner(name, settings.copies, Layout.of(player), [player["genome"]]))
    return partners


def score_batch(
    candidates: Sequence[Any], config: Config, generation: int, partners: Sequence[Partner], workers: int | None
) -> BatchOutcome:
    """Play the matches of one generation. A candidate is a `Bot`, or whatever `GenomeShape.genome` takes."""
    genomes, bots = _genomes_and_bots(candidates, config)
    opponents = OpponentPool.of(config.session.other_players())
    generated = [] if config.game.own_maps else config.generated_maps()
    players = [one.layout.describe({}) for one in partners]
    players += [config.layout().describe({}), *[bot.player for bot in (*bots.values(), *opponents.fixed.values())]]
    with collecting_rarely(), _KEPT_ARENA.borrowed(workers, players) as arena:
        maps = {name: arena.find_map(name or config.game.default_map) for name in config.played_maps()}
        schedule = _BatchSchedule(
            config, generation, maps, opponents, generated=generated, partners=partners, bots=bots
        )
        scored = score_in_matches(genomes, schedule, arena)
    scores = {name: np.array([one[name] for one in scored.scores]) for name in scored.scores[0]}
    return BatchOutcome(scores, _behaviour(scored.played), scored.game_seconds)


def _genomes_and_bots(candidates: Sequence[Any], config: Config) -> tuple[list[Genome], dict[int, Bot]]:
    """Return a genome for each candidate, with its index as its id, and the bots that need a seat of their own.

    A bot that is not simply a genome of this shape gets an empty genome as a placeholder.
    """
    shape = GenomeShape.of(config)
    genomes = []
    bots = {}
    for index, candidate in enumerate(candidates):
        if isinstance(candidate, Bot):
            genome = _genome_of(candidate, shape.layout)
            if genome is None:
                _check_bot(candidate, config)
                bots[index] = candidate
        else:
            genome = shape.genome(candidate, f"genome {index}")
        genomes.append((genome or {}) | {"id": index})
    return genomes, bots


def _genome_of(bot: Bot, layout: Layout) -> Genome | None:
    """Return the bot's genome if the bot is just that genome with this layout, or else None."""
    player = bot.player
    if bot.members or player.keys() - {"inputs", "outputs"} != layout.describe({}).keys():
        return None
    own = Layout.of(player)
    return player["genome"] if own == layout or own.spelled_out() == layout.spelled_out() else None


def _check_bot(bot: Bot, config: Config) -> None:
    if bot.seat().native:
        raise BadInput(f"{bot.name} cannot be scored: of a native bot only the score and the deaths are known")
    if HUMANNESS in config.fitness or ARCHIVE in config.session.other_players():
        raise BadInput(
            f"{bot.name} cannot be scored: with {HUMANNESS} in the fitness or {ARCHIVE} in the session, a bot must be "
            "a plain network with the configuration's sensors and motors"
        )


def _behaviour(played: Sequence[Played]) -> dict[str, Array]:
    """Return each measure in BEHAVIOUR for each genome, found by its seats' names. A ratio of nothing is 0."""
    rows = np.concatenate([one.result.tallies[: one.genomes] for one in played], dtype=tallies.TALLY)
    seats = [seat for one in played for seat in one.match.seats[: one.genomes]]
    owners = np.array([int(seat.name.removeprefix("genome")) for seat in seats])
    columns = {name: rows[name] for name in rows.dtype.names or ()}
    columns["matches"] = np.ones(len(rows))
    columns["pickups"] = tallies.pickups(rows)
    columns["nav_points"] = np.repeat([one.result.nav_points for one in played], [one.genomes for one in played])
    totals = {name: np.bincount(owners, column) for name, column in columns.items()}
    return {name: totals[top] / np.maximum(totals[bottom], 1e-9) for name, (top, bottom) in BEHAVIOUR.items()}

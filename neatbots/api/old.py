"""Training, evaluation and reading a match as function calls."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

from gamebots_client.play.modes import MODES, TEAM, USUAL_TEAM_SIZE, ModeName
from neatbots.arenas.arena import open_arena
from neatbots.errors import BadInput
from neatbots.evaluation import trials
from neatbots.evaluation.home_arena import arena_and_map
from neatbots.players.bot_files import Bot
from neatbots.recordings.replays.replay import load_replay
from neatbots.reports.exporting.matches import MatchTables, tables_of
from neatbots.runs import bot_lookup as bots
from neatbots.runs.config.loading import load_config
from neatbots.runs.paths import with_absolute_paths
from neatbots.training import trainer

Place = str | PathLike[str]


def train(
    run: Place,
    *,
    config: Place | None = None,
    preset: str | None = None,
    settings: Mapping[str, Any] | None = None,
    start_from: Place | None = None,
    workers: int | None = 1,
    servers: Sequence[str] = (),
    cluster: str | None = None,
) -> trainer.TrainingResult:
    """As `neatbots train`. `settings` has the dotted keys of `--set`. Returns the `champion` and the `stats`.

    More than one worker starts processes, so a script then needs its `if __name__ == "__main__":`.
    """
    file = None if config is None else Path(config)
    changes = settings
    resolved = with_absolute_paths(load_config(file, preset, changes), file)
    source = None if start_from is None else str(start_from)
    return trainer.train(resolved, Path(run), start_from=source, workers=workers, servers=servers, cluster=cluster)


def load_bot(bot: Bot | Place) -> Bot:
    """A bot file, a run folder, RUN@GENERATION, or a scripted player's name."""
    return bot if isinstance(bot, Bot) else bots.find_bot(str(bot))


def evaluate(
    bot: Bot | Place,
    against: Bot | Place = "hunter",
    *,
    opponents: int = 5,
    matches: int = 30,
    seconds: float = 300.0,
    seed: int = 0,
    map: Place | None = None,
    workers: int | None = 1,
    servers: Sequence[str] = (),
    difficulty: float | None = None,
    mode: ModeName | None = None,
    team_size: int = USUAL_TEAM_SIZE,
) -> dict[str, Any]:
    """Returns the figures that `neatbots eval --json` prints.

    The `mode` and the `map` are the bot's own unless given. In team deathmatch both teams have `team_size` players.
    """
    if not (0 <= opponents <= 31 and matches >= 1 and seconds >= 1):
        raise BadInput("an evaluation takes 0 to 31 opponents, and at least one match of one second")
    players = [load_bot(bot), load_bot(against)]
    mode = mode or players[0].mode
    if mode not in MODES or team_size < 1:
        raise BadInput(f"the mode is one of {', '.join(MODES)}, and a team has at least one player")
    opponents = team_size if mode == TEAM else opponents
    trial = trials.MatchSettings(
        map=None if map is None else str(map),
        opponents=opponents,
        matches=matches,
        seconds=seconds,
        seed=seed,
        order_delay=0.0,
        mode=mode,
        team_size=team_size,
    )
    if difficulty is not None:
        if not 0 <= difficulty <= 1:
            raise BadInput(f"a difficulty is from 0 to 1, not {difficulty}")
        players[0] = players[0].changed(difficulty=float(difficulty))
    opening = partial(open_arena, servers, workers=workers, mode=mode)
    with arena_and_map(opening, servers, players[0], trial.map, mode) as (arena, map_name):
        return trials.evaluate(players[0], players[1], replace(trial, map=map_name), arena).as_data()


def load_match(replay: Place) -> MatchTables:
    """Returns a replay's `events` and `trajectories`, and its `provenance`.

    Each table is a dictionary of columns, which pandas and Polars take as it is.
    """
    return tables_of(load_replay(Path(replay)))

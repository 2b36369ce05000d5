"""Works out the folder and the configuration of a run from what a user asks for."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from gamebots_client.net.address import is_mock
from gamebots_client.play.modes import ModeName
from neatbots.errors import BadInput
from neatbots.files.folders import safe_file_name
from neatbots.players.games import GAMES
from neatbots.runs.bot_lookup import split_generation, whole_run
from neatbots.runs.config.loading import DEFAULT
from neatbots.runs.config.schema import Config
from neatbots.runs.config.staging import for_branching
from neatbots.runs.home_map import home_map
from neatbots.runs.paths import resolve_config
from neatbots.runs.provenance import read_provenance
from neatbots.runs.run_folder import RunFolder
from neatbots.training.branching import Source
from neatbots.training.continuity import continued, source_name
from neatbots.training.on_server import branch_budget
from neatbots.training.refining import starting

LEAGUE = "league"  # Refinement starts from this preset.
FORMER_DEFAULT = "reflex"  # A stored run may have been trained with this preset although its file names none.


@dataclass(frozen=True, kw_only=True)
class RunRequest:
    """The arguments that a user gave for a run. None means that an argument was left out."""

    run: str | os.PathLike[str] | None = None
    file: str | os.PathLike[str] | None = None
    preset: str | None = None
    settings: list[tuple[str, Any]]
    source: Source | None = None
    generations: int | None = None
    seed: int | None = None
    map: str | os.PathLike[str] | None = None
    mode: ModeName | None = None
    servers: Sequence[str] = ()  # The servers that play the run's matches.
    for_level: str | None = None  # For a run that is trained for a server, that server's level.

    def config(self, **keys: object) -> Config:
        """Load the configuration that the request describes, with `keys` set on top of it."""
        given = {"generations": self.generations, "seed": self.seed, "map": self.map, "mode": self.mode}
        return resolve_config(self.file, self.preset, self.settings, None, **given, **keys)

    def folder(self) -> RunFolder:
        """Return the run's folder: the one that was given, or else one under `runs/` named after the request."""
        return whole_run(Path(self.run) if self.run else Path("runs", safe_file_name(self._usual_name())), "`run=`")

    def _usual_name(self) -> str:
        parts = [self.preset, Path(self.file).stem] if self.file else [self.preset or DEFAULT]
        if self.mode and GAMES[self.mode].preset not in (DEFAULT, self.preset):
            parts.append(self.mode)
        if self.map:
            parts.append(Path(self.map).name.lower())
        if self.seed is not None:
            parts.append(f"seed{self.seed}")
        if self.source:
            parts.append(f"from-{Path(source_name(self.source)).stem}")
        if self.for_level:
            parts.append(f"for-{self.for_level.lower()}")
        if self.servers:
            parts.append("on-mock" if all(map(is_mock, self.servers)) else "on-server")
        return "-".join(filter(None, parts))


def plan_training(asked: RunRequest) -> tuple[RunFolder, Config]:
    """Return the folder and the configuration for a request to train.

    If the request names no file or preset, the configuration is that of the run in the folder, or else the mode's
    preset, or else that of the run that it branches from. Such a branch gets a smaller budget if it is to play on a
    server.
    """
    is_open = asked.file is None and asked.preset is None
    if is_open and asked.mode and GAMES[asked.mode].preset != DEFAULT:
        asked = replace(asked, preset=GAMES[asked.mode].preset)
    folder = asked.folder()
    bases = [folder] if is_open else []
    if is_open and asked.preset is None and isinstance(asked.source, str):
        bases.append(RunFolder(split_generation(asked.source)[0]))
    base = next((one for one in bases if one.generation_numbers()), None)
    if asked.servers and asked.source and is_open and base is not folder:
        inherited = _as_stored(base, replace(asked, settings=[])) if base else replace(asked, settings=[]).config()
        asked = replace(asked, settings=[*branch_budget(inherited), *asked.settings])
    config = _as_stored(base, asked) if base else asked.config()
    try:
        return folder, continued(folder, for_branching(config) if asked.source else config)
    except BadInput as error:
        if asked.preset in (None, DEFAULT) and not is_open and _goes_on(folder, replace(asked, preset=FORMER_DEFAULT)):
            raise BadInput(
                f"{folder.path} was trained with the preset {FORMER_DEFAULT}, which is not the default. Nothing was "
                f"changed. Go on with `preset={FORMER_DEFAULT}`, or with just `run={folder.path}`"
            ) from error
        raise


def _as_stored(base: RunFolder, asked: RunRequest) -> Config:
    """Return the configuration that a stored run has, with the user's settings over it."""
    if base.config_file.exists() or read_provenance(base.path):
        saved = base.read_config()  # This names any plugin that is missing.
        if not base.config_file.exists():
            base.write_config(saved)
        asked = replace(asked, file=base.config_file, preset=None)
    return base.relocated(asked.config())


def _goes_on(folder: RunFolder, asked: RunRequest) -> bool:
    try:
        continued(folder, asked.config())
    except BadInput:
        return False
    return True


def plan_refinement(asked: RunRequest, source: Source) -> tuple[RunFolder, Config]:
    """Return the folder and the configuration for a request to refine a bot.

    The configuration is the preset `league` without its generations of evolution, and with the bot's own sensors,
    motors and level.
    """
    bot = starting.network_bot(source)
    folder = replace(asked, file=None, preset=f"{bot.name}-refined").folder()
    starting.check_same_source(folder, bot, source)
    asked = replace(asked, preset=LEAGUE)
    own = {"sensors": bot.player["sensors"], "motors": bot.player["motors"], "stages": [], "refinement.after": 0}
    config = asked.config(**own)
    league = resolve_config(preset=LEAGUE)
    _refuse_evolution_settings(asked, league, config)
    if config.map is None:
        level = folder.read_config().map if folder.generation_numbers() else home_map(bot)
        config = config.model_copy(update={"map": level})
    if asked.generations is None and config.generations == league.generations:
        config = config.model_copy(update={"generations": league.generations - (league.refinement.after or 0)})
    return folder, continued(folder, config)


def _refuse_evolution_settings(asked: RunRequest, league: Config, config: Config) -> None:
    """Raise BadInput for settings that only evolution reads, which refinement would silently ignore."""
    names = [one.layout().names() for one in (asked.config(), league, config)]
    for family, wanted, usual, own in zip(("sensors", "motors"), *names):
        if set(wanted) - set(usual) - set(own):
            raise BadInput(f"refine keeps the bot's own {family}; to add some, set refinement.{family}+")
    for key, _ in asked.settings:
        section = re.split(r"[.+]", key)[0]
        if section == "fitness":
            raise BadInput("refine has no fitness; set the terms of refinement.reward")
        if section in ("population", "neat", "genetic", "stages"):
            raise BadInput(f"refine evolves nothing, so it has no use for `settings={section}`")

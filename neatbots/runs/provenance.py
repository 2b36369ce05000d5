"""The record of what a run was made from: its settings, and the maps, opponents and plugins that a user brought."""

import os
from pathlib import Path, PureWindowsPath
from typing import Annotated, Any

from pydantic import BaseModel, Field, ValidationError

from gamebots_client.documents.problems import first_problem
from gamebots_sim.errors import MapError
from gamebots_sim.maps.loading import find_map
from neatbots import plugins
from neatbots.errors import BadInput
from neatbots.files.writing import DamagedFile, checking, read_json, validated, write_json
from neatbots.players.bot_files import built_in_bots
from neatbots.runs.config.references import Reference, renamed
from neatbots.runs.config.schema import ARCHIVE, Config

FORMAT, VERSION, FILE, COPIES = "neatbots provenance", 1, "provenance.json", "inputs"
Digest = Annotated[str, Field(pattern=r"^[0-9a-f]{16}$")]


class RecordedInput(BaseModel):
    """A map or an opponent. Its copy is in the run's folder, as inputs/DIGEST/NAME."""

    digest: Digest
    name: str = Field(pattern=r"^[^/\\\x00]+$")


class Plugin(BaseModel):
    path: str
    digest: Digest


class Provenance(BaseModel):
    settings: dict[str, Any]
    inputs: dict[str, RecordedInput]  # The keys are the names that the settings use.
    plugins: dict[str, Plugin]  # The keys are the parts that they define, such as "sensor ears".
    from_release: bool = False  # The run was begun by release 0.1.0, and this record was made when it was resumed.

    def config(self, run: Path) -> Config:
        self.require_plugins(run)
        with checking(run / FILE):
            try:
                return Config.model_validate(self.settings)
            except ValidationError as error:
                raise ValueError(f"settings.{first_problem(error)}") from None

    def require_plugins(self, run: Path) -> None:
        lacking = dict.fromkeys(plugin.path for part, plugin in self.plugins.items() if not plugins.is_defined(part))
        if lacking:
            names = " and ".join(map(base_name, lacking))
            flags = " ".join(f"--plugin {path if os.path.exists(path) else base_name(path)}" for path in lacking)
            raise BadInput(f"{run} was trained with {names}, which it needs again; add {flags}")

    def relocated(self, config: Config, run: Path) -> Config:
        """Returns the configuration with the run's own copies in place of the files that are no longer there."""

        def locate(reference: Reference) -> str:
            named = [
                name for name in self.inputs if base_name(reference.name) in (base_name(name), self.inputs[name].name)
            ]
            # A path into inputs/ has its copy's digest, which tells two files of one name apart.
            exact = [name for name in named if name == reference.name or self.inputs[name].digest in reference.name]
            if len(found := exact or named) != 1 or is_there(reference):
                return reference.name
            return os.path.realpath(run / COPIES / self.inputs[found[0]].digest / self.inputs[found[0]].name)

        return renamed(config, locate)


def base_name(path: str) -> str:
    """The path may have been written on any system."""
    return PureWindowsPath(path).name


def is_built_in_bot(name: str) -> bool:
    return name.lower() in (*built_in_bots(), ARCHIVE)


def is_there(reference: Reference) -> bool:
    if reference.kind == "bot":
        name = reference.name
        whole = name.rpartition(":")[0]  # It may be BOT:ROLE or RUN@GENERATION.
        return (
            is_built_in_bot(name) or any(map(os.path.exists, (name, whole))) or os.path.isdir(name.rpartition("@")[0])
        )
    try:
        return bool(find_map(reference.name))
    except MapError:
        return False


def read_provenance(run: Path) -> Provenance | None:
    """Returns None for a run from release 0.1.0, which has no such record."""
    if not (run / FILE).exists():
        return None
    try:
        return validated(run / FILE, Provenance, read_json(run / FILE, FORMAT, VERSION))
    except DamagedFile as error:
        raise BadInput(f"{error}. Delete it to go on without that record") from None


def write_provenance(run: Path, provenance: Provenance) -> None:
    write_json(run / FILE, FORMAT, VERSION, provenance.model_dump())

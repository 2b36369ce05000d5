"""The record of what a run was made from: its settings, and the maps, opponents and plugins that a user brought."""

import os
import platform
from pathlib import Path, PureWindowsPath
from typing import Annotated, Any

from pydantic import BaseModel, Field, ValidationError

from gamebots_client.documents.problems import first_problem
from gamebots_sim.errors import MapError
from gamebots_sim.maps.loading import find_map
from neatbots import plugins
from neatbots.errors import BadInput
from neatbots.files.writing import checking, read_record, write_json
from neatbots.players.bot_files import built_in_bots
from neatbots.runs.config.references import Reference, renamed
from neatbots.runs.config.schema import ARCHIVE, Config
from neatbots.runs.user_parts import label_of, program_digest

FORMAT, VERSION, FILE, COPIES = "neatbots provenance", 1, "provenance.json", "inputs"
Digest = Annotated[str, Field(pattern=r"^[0-9a-f]{16}$")]


class RecordedInput(BaseModel):
    """A map or an opponent. Its copy is in the run's folder, as inputs/DIGEST/NAME."""

    digest: Digest
    name: str = Field(pattern=r"^[^/\\\x00]+$")

    def copy_in(self, run: Path) -> Path:
        return run / COPIES / self.digest / self.name


class Plugin(BaseModel):
    """Where a user's part came from: a plugin's file, or the program, for which the path is in angle brackets."""

    path: str
    digest: Digest

    @classmethod
    def of(cls, part: str) -> "Plugin | None":
        """Return the record of a part as it is defined now, or None if it is built in."""
        if path := plugins.plugin_of(part):
            return cls(path=str(path), digest=plugins.digests[path])
        if part in plugins.program_parts():
            return cls(path=f"<{part}, Python {platform.python_version()}>", digest=program_digest(part))
        return None

    @property
    def is_file(self) -> bool:
        return not self.path.startswith("<")

    def is_comparable(self, other: "Plugin") -> bool:
        """A file's digest is of its text. That of a program's part is of the code that one Python made of it."""
        return (self.is_file and other.is_file) or self.path == other.path


class Provenance(BaseModel):
    settings: dict[str, Any]
    inputs: dict[str, RecordedInput]  # The keys are the names that the settings use.
    plugins: dict[str, Plugin]  # The keys are the parts that they define, such as "sensor ears".

    def config(self, run: Path) -> Config:
        self.require_plugins(run)
        with checking(run / FILE):
            try:
                return Config.model_validate(self.settings)
            except ValidationError as error:
                raise ValueError(f"settings.{first_problem(error)}") from None

    def require_plugins(self, run: Path) -> None:
        """Raise BadInput, with what to do, unless every part that the user brought to the run is defined."""
        # Only training needs the optimiser, and it says so itself.
        needed = {part: one for part, one in self.plugins.items() if not part.startswith("optimiser ")}
        lacking = {part: one for part, one in needed.items() if not plugins.is_defined(part)}
        files = list(dict.fromkeys(one.path for one in lacking.values() if one.is_file))
        if files:
            names = " and ".join(map(base_name, files))
            arguments = " ".join(f"`plugins={path if os.path.exists(path) else base_name(path)}`" for path in files)
            raise BadInput(f"{run} was trained with {names}, which it needs again; add {arguments}")
        if lacking:
            raise BadInput(
                f"{run} was trained with {' and '.join(map(label_of, lacking))}, which a program defined. "
                "Define or import that first, or add `plugins=FILE`. What was given as an object, or has no name of "
                "its own, must be given in `settings=` again"
            )

    def relocated(self, config: Config, run: Path) -> Config:
        """Return the configuration with the run's own copies in place of the files that are no longer there."""

        def locate(reference: Reference) -> str:
            wanted = base_name(reference.name)
            named = [name for name, copy in self.inputs.items() if wanted in (base_name(name), copy.name)]
            # A path into inputs/ has its copy's digest, which tells two files of one name apart.
            exact = [name for name in named if name == reference.name or self.inputs[name].digest in reference.name]
            found = exact or named
            if len(found) != 1 or is_there(reference):
                return reference.name
            return os.path.realpath(self.inputs[found[0]].copy_in(run))

        return renamed(config, locate)


def base_name(path: str) -> str:
    """The path may have been written on any system."""
    return PureWindowsPath(path).name


def is_built_in_bot(name: str) -> bool:
    return name.lower() in (*built_in_bots(), ARCHIVE)


def is_there(reference: Reference) -> bool:
    if reference.kind == "bot":
        name = reference.name
        team, run = (name.rpartition(mark)[0] for mark in ":@")  # It may be BOT:ROLE or RUN@GENERATION.
        return is_built_in_bot(name) or os.path.exists(name) or os.path.exists(team) or os.path.isdir(run)
    try:
        return bool(find_map(reference.name))
    except MapError:
        return False


def read_provenance(run: Path) -> Provenance | None:
    """Return None for a run that is older than this format."""
    return read_record(run / FILE, FORMAT, VERSION, Provenance)


def write_provenance(run: Path, provenance: Provenance) -> None:
    write_json(run / FILE, FORMAT, VERSION, provenance.model_dump())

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

FORMAT = "neatbots provenance"
VERSION = 1
"""The only version."""
FILE = "provenance.json"
COPIES = "inputs"
Digest = Annotated[str, Field(pattern=r"^[0-9a-f]{16}$")]


class RecordedInput(BaseModel):
    """A map or an opponent that the user brought. The run's folder has a copy of it, as `inputs/DIGEST/NAME`."""

    digest: Digest
    """A digest of its content, by which a later change is noticed."""
    name: str = Field(pattern=r"^[^/\\\x00]+$")
    """The file name of its copy."""

    def copy_in(self, run: Path) -> Path:
        """Return the path of the copy in this run's folder."""
        return run / COPIES / self.digest / self.name


class Plugin(BaseModel):
    """Where one of the user's parts came from: a plugin's file, or the user's own program."""

    path: str
    """The path of the plugin. For a part that a program defined, its name and Python's version in angle brackets."""
    digest: Digest
    """A digest of the plugin's text, or of the compiled code of a part that a program defined."""

    @classmethod
    def of(cls, part: str) -> "Plugin | None":
        """Return the record of a part as this process defines it, or None if it is built in."""
        if path := plugins.plugin_of(part):
            return cls(path=str(path), digest=plugins.digests[path])
        if part in plugins.program_parts():
            return cls(path=f"<{part}, Python {platform.python_version()}>", digest=program_digest(part))
        return None

    @property
    def is_file(self) -> bool:
        """Whether the part came from a plugin's file, and not from the user's program."""
        return not self.path.startswith("<")

    def is_comparable(self, other: "Plugin") -> bool:
        """Return whether the two digests would be equal if the part had not changed.

        A file's digest is of its text. The digest of a program's part is of its compiled code, which differs between
        versions of Python.
        """
        return (self.is_file and other.is_file) or self.path == other.path


class Provenance(BaseModel):
    """What a run was made from, saved in its folder as `provenance.json`. A resumed run is checked against it."""

    settings: dict[str, Any]
    """The whole configuration."""
    inputs: dict[str, RecordedInput]
    """The maps and opponents that the user brought, by the names that the settings use for them."""
    plugins: dict[str, Plugin]
    """Where each of the user's parts came from, by the part's family and name, such as `sensor ears`."""

    def config(self, run: Path) -> Config:
        """Return the recorded configuration. Raise BadInput if it is invalid, or needs a part that is not defined."""
        self.require_plugins(run)
        with checking(run / FILE):
            try:
                return Config.model_validate(self.settings)
            except ValidationError as error:
                raise ValueError(f"settings.{first_problem(error)}") from None

    def require_plugins(self, run: Path) -> None:
        """Raise BadInput, with what to do, unless every part that the user brought to the run is defined."""
        # Only training needs a user's optimiser, and training reports a missing one itself.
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
        """Return the configuration with the run's own copies in place of the files that have gone."""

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
    """Return the last part of a path, which may have been written on any operating system."""
    return PureWindowsPath(path).name


def is_built_in_bot(name: str) -> bool:
    """Return whether this name stands for a bot that needs no file, such as `hunter` or `archive`."""
    return name.lower() in (*built_in_bots(), ARCHIVE)


def is_there(reference: Reference) -> bool:
    """Return whether the map or bot is built in, or exists on this machine."""
    if reference.kind == "bot":
        name = reference.name
        team, run = (name.rpartition(mark)[0] for mark in ":@")  # It may be BOT:ROLE or RUN@GENERATION.
        return is_built_in_bot(name) or os.path.exists(name) or os.path.exists(team) or os.path.isdir(run)
    try:
        return bool(find_map(reference.name))
    except MapError:
        return False


def read_provenance(run: Path) -> Provenance | None:
    """Read the provenance.json of the run in this folder, or return None if it has none."""
    return read_record(run / FILE, FORMAT, VERSION, Provenance)


def write_provenance(run: Path, provenance: Provenance) -> None:
    """Write the provenance.json of the run in this folder."""
    write_json(run / FILE, FORMAT, VERSION, provenance.model_dump())

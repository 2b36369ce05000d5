"""Makes the page of stored formats, from the models that validate them and the constants that name their versions."""

import json
from collections.abc import Mapping
from types import ModuleType
from typing import Any, NamedTuple

from pydantic import BaseModel, TypeAdapter

from docgen import markdown, prose, source
from docgen.markdown import code
from docgen.page import Page, fill
from docgen.value_types import describe, literal
from evolution import schemas
from gamebots_client.documents import yaml_text
from gamebots_client.net import traffic
from gamebots_sim.maps import blueprint_schema, exports, map_file, map_schema, map_text
from gamebots_sim.state.effects import EffectKind
from neatbots.files.writing import MAX_JSON_BYTES
from neatbots.players import bot_files, saved_layout
from neatbots.recordings.demonstrations import recording_file
from neatbots.recordings.people import votes
from neatbots.recordings.replays import replay
from neatbots.runs import generations, provenance, run_start
from neatbots.tournaments import folder

PATH = "reference/formats.md"
MEGABYTE = 2**20


class Format(NamedTuple):
    """A kind of file, or a part that several kinds share.

    Attributes:
        title: Its heading.
        model: The class that describes it as a whole.
        parts: The classes that describe what is inside it, by their headings.
        name: The value of its field `format`, which is empty if it has no such field.
        module: The module whose constant `VERSION` has its newest version, and a docstring on all its versions.
    """

    title: str
    model: type
    parts: Mapping[str, type] = {}
    name: str = ""
    module: ModuleType | None = None

    def models(self) -> dict[str, type]:
        """Return all of the format's classes, by their headings."""
        return {self.title: self.model, **self.parts}


FORMATS = [
    Format(
        "Bot",
        bot_files._BotFile,
        {
            "Player": bot_files._Player,
            "Network player": bot_files._Network,
            "Player with a skill": bot_files._Skilled,
            "Team member": bot_files._Member,
            "Layout": saved_layout.SavedLayout,
        },
        bot_files.FORMAT,
        bot_files,
    ),
    Format(
        "Genomes",
        schemas._SavedGenome,
        {
            "NEAT genome": schemas._GraphGenome,
            "Table genome": schemas._TableGenome,
            "Layers genome": schemas._LayersGenome,
            "Dense genome": schemas._DenseGenome,
        },
    ),
    Format(
        "Generation",
        generations._Population,
        {
            "Champion": generations._Champion,
            "Champion's record": generations._Record,
            "Opponent pool": generations._Opponents,
            "Payoff": generations._Payoff,
            "Optimiser state": generations._Optimiser,
            "Population state": schemas.PopulationState,
            "NEAT state": schemas.NeatState,
            "Species": schemas._SavedSpecies,
            "NSGA-II state": schemas.Nsga2State,
            "Custom optimiser state": schemas.CustomState,
            "Search history": schemas.SearchHistory,
            "Refinement state": schemas.PpoState,
            "Adam state": schemas._AdamState,
        },
        generations.FORMAT,
        generations,
    ),
    Format(
        "Provenance",
        provenance.Provenance,
        {"Recorded input": provenance.RecordedInput, "Recorded plugin": provenance.Plugin},
        provenance.FORMAT,
        provenance,
    ),
    Format("Start", run_start.Start, {}, run_start.FORMAT, run_start),
    Format(
        "Replay",
        replay._ReplayFile,
        {
            "Frame": replay._Frame,
            "Poses": replay._Poses,
            "Flights": replay._Flights,
            "Drops": replay._Drops,
            "Effects": replay._Effects,
            "Game status": replay._GameStatus,
            "Flag status": replay._FlagStatus,
            "Stamp": replay._Stamp,
        },
        replay.FORMAT,
        replay,
    ),
    Format(
        "Recording",
        recording_file._RecordingFile,
        {
            "Recorded match": recording_file._Match,
            "Tracks of a match": recording_file._MatchTracks,
            "Track": recording_file._Track,
        },
        recording_file.FORMAT,
        recording_file,
    ),
    Format("Votes", votes._VotesFile, {"Vote": votes.Vote}, votes.FORMAT, votes),
    Format("Tournament match", folder.SavedMatch, {}, folder.MATCH_FORMAT, folder),
    Format("Tournament forfeit", folder.SavedForfeit, {}, folder.FORFEIT_FORMAT, folder),
    Format(
        "Map",
        map_schema.MapContent,
        {
            "Lift of a map": map_schema.SavedLift,
            "Door of a map": map_schema.SavedDoor,
            "Pad of a map": map_schema.SavedPad,
            "Teleporter of a map": map_schema.SavedTeleporter,
            "Volume of a map": map_schema.SavedVolume,
            "Zone of a map": map_schema.SavedZone,
        },
        map_file.FORMAT,
        map_file,
    ),
    Format(
        "Blueprint",
        blueprint_schema.Blueprint,
        {
            "Box": blueprint_schema.Box,
            "Room": blueprint_schema.RoomBox,
            "Ramp": blueprint_schema.Ramp,
            "Lift": blueprint_schema.LiftShaft,
            "Door": blueprint_schema.SlidingDoor,
            "Box of low gravity": blueprint_schema.GravityBox,
            "Lava": blueprint_schema.Lava,
            "Jump pad": blueprint_schema.JumpPad,
            "Flag bases": blueprint_schema.FlagBases,
            "Gather section": blueprint_schema.Gather,
        },
    ),
    Format(
        "Nav file",
        exports.ExportedNav,
        {
            "Exported nav point": exports.ExportedPoint,
            "Exported item": exports.ExportedItem,
            "Exported team point": exports.ExportedTeamPoint,
        },
    ),
    Format("Traffic", traffic.Piece),
]
TITLES = {model: title for one in FORMATS for title, model in one.models().items()}


def pages() -> list[Page]:
    """Make the page of stored formats."""
    body = fill(
        "formats",
        overview=markdown.table(["Format", "What it holds"], map(_row, FORMATS)),
        sections=markdown.blocks(*map(_format, FORMATS)),
        json_megabytes=MAX_JSON_BYTES // MEGABYTE,
        map_megabytes=map_text.MAX_FILE_BYTES // MEGABYTE,
        bot_megabytes=bot_files.MOST_BYTES // MEGABYTE,
        yaml_megabytes=yaml_text.MAX_FILE_BYTES // MEGABYTE,
    )
    return [Page(PATH, "the models that validate each format, which docgen/formats.py lists", body)]


def field_names(model: type) -> list[str]:
    """Return the fields of a pydantic model or of a named tuple, in their order."""
    return list(model.model_fields if issubclass(model, BaseModel) else model.__annotations__)


def _link(model: type) -> str:
    return markdown.link(TITLES[model], f"#{markdown.anchor(TITLES[model])}")


def _about(model: type) -> str:
    return source.docstring_of(source.find_class(model)).text


def _row(stored: Format) -> list[str]:
    return [_link(stored.model), prose.inline(prose.first_sentence(_about(stored.model)), PATH)]


def _format(stored: Format) -> str:
    return markdown.blocks(
        markdown.heading(2, stored.title),
        prose.paragraphs(_about(stored.model), PATH),
        _versions(stored),
        _fields(stored.model),
        *(
            markdown.blocks(markdown.heading(3, title), prose.paragraphs(_about(model), PATH), _fields(model))
            for title, model in stored.parts.items()
        ),
    )


def _versions(stored: Format) -> str:
    if stored.model is traffic.Piece:
        name, version = traffic.HEADER["format"], traffic.HEADER["version"]
        return markdown.paragraph(f"In the header, `format` is {code(json.dumps(name))} and `version` is {version}.")
    if stored.module is None:
        return ""
    about = source.docstring_of(source.find(f"{stored.module.__name__}.VERSION")).text
    summary, _, details = about.partition("\n\n")
    # The summary says of the constant that it is "The newest version" or "The only version".
    name = code(json.dumps(stored.name))
    lead = f"Its `format` is {name}. Version {stored.module.VERSION} is {summary[0].lower()}{summary[1:]}"
    return prose.paragraphs(f"{lead}\n\n{details}\n\nIts other fields are these:", PATH)


def _fields(model: type) -> str:
    """List a model's fields, except for those that it inherits from a model with a heading of its own."""
    bases = [base for base in model.__bases__ if base in TITLES]
    inherited = {name for base in bases for name in field_names(base)}
    schemas_by_name = _field_schemas(model)
    phrases = {one.__name__: _link(one) for one in TITLES}
    phrases[EffectKind.__name__] = markdown.either([f"`{kind.value}` ({kind.name.lower()})" for kind in EffectKind])
    entries = []
    for name in field_names(model):
        if name not in inherited:
            meaning = prose.inline(source.field_description(source.find_class(model), name), PATH)
            entries.append(
                markdown.entry(name, [describe(schemas_by_name[name], phrases), _default(model, name)], meaning)
            )
    lead = f"It has the fields under {' and '.join(map(_link, bases))}, and also these:" if bases else ""
    return markdown.blocks(markdown.paragraph(lead), "\n".join(entries))


def _field_schemas(model: type) -> dict[str, Any]:
    if issubclass(model, BaseModel):
        return dict(model.model_json_schema()["properties"])
    return {name: TypeAdapter(kind).json_schema() for name, kind in model.__annotations__.items()}


def _default(model: type, name: str) -> str:
    if not issubclass(model, BaseModel) or model.model_fields[name].is_required():
        return ""
    field = model.model_fields[name]
    if field.default_factory or field.default in (None, "", [], {}):
        return "optional"
    return f"default {literal(field.default)}"

"""Describes the interface that users program against, as plain data. Run it in a release to print that release's."""

import ast
import dataclasses
import enum
import importlib
import inspect
import json
import pkgutil
import textwrap

import numpy as np
import typer
from pydantic import BaseModel

PACKAGES = ("evolution", "gamebots_client", "gamebots_sim", "motors", "neatbots", "sensors")
# The docs show these, though no `__all__` lists them.
SHOWN = {"neatbots.plugins": ["load_plugins"], "motors.intent": ["INTENT"]}
WIRE_MODULES = ("gamebots_client.protocol.commands", "gamebots_client.protocol.messages")


def is_ours(kind):
    return kind.__module__.partition(".")[0] in (*PACKAGES, "server_controller")


def module_names():
    found = ["server_controller", *PACKAGES]
    for package in PACKAGES:
        found += [info.name for info in pkgutil.walk_packages(importlib.import_module(package).__path__, package + ".")]
    return [name for name in found if not name.endswith("__main__")]


def public_names():
    names = {name: list(getattr(importlib.import_module(name), "__all__", [])) for name in module_names()}
    for name in WIRE_MODULES:
        classes = inspect.getmembers(importlib.import_module(name), inspect.isclass)
        names[name] = [key for key, kind in classes if kind.__module__ == name and not key.startswith("_")]
    return {module: sorted(listed) for module, listed in (names | SHOWN).items() if listed}


def parameters(function):
    """Each is written as in a signature, with `...` for a default that is not a plain value."""
    try:
        found = inspect.signature(function).parameters.values()
    except ValueError:
        return []
    marks = {"VAR_POSITIONAL": "*", "VAR_KEYWORD": "**", "KEYWORD_ONLY": "keyword "}
    described = []
    for one in found:
        plain = one.default is None or type(one.default) in (bool, int, float, str)
        default = "" if one.default is one.empty else f"={one.default!r}" if plain else "=..."
        described.append(marks.get(one.kind.name, "") + one.name + default)
    return described


def attributes(kind):
    """The public names that a class of ours, or one of its bases, defines or assigns on `self`."""
    names = set()
    for base in filter(is_ours, kind.__mro__):
        names |= {*vars(base), *vars(base).get("__annotations__", {})}
        for node in ast.walk(ast.parse(textwrap.dedent(inspect.getsource(base)))):
            if isinstance(node, ast.Attribute) and getattr(node.value, "id", "") == "self":
                names |= {node.attr} if isinstance(node.ctx, ast.Store) else set()
    return sorted(name for name in names if not name.startswith(("_", "model_")))


def record_fields(dtype):
    fields = {}
    for name in dtype.names:
        inner = dtype[name].base
        fields[name] = record_fields(inner) if inner.names else f"{inner.kind}{dtype[name].shape}"
    return fields


def describe(value):
    if isinstance(value, np.dtype):
        return {"record": record_fields(value)}
    if inspect.isfunction(value):
        return {"parameters": parameters(value)}
    if not (inspect.isclass(value) and is_ours(value)):
        return {}
    if issubclass(value, enum.Enum):
        return {"members": {member.name: member.value for member in value}}
    if hasattr(value, "word") and value.__module__ in WIRE_MODULES:
        return {"word": value.word, "wire": {key: field.name for key, field in value.fields.items()}}
    members = {}
    for name in attributes(value):
        member = getattr(value, name, None)
        members[name] = {"parameters": parameters(member)} if inspect.isroutine(member) and callable(member) else {}
    described = {"members": members}
    if issubclass(value, BaseException):
        described["bases"] = dict.fromkeys([base.__name__ for base in value.__mro__[1:-2]], True)
    elif not issubclass(value, BaseModel):
        described["parameters"] = parameters(value)
    if dataclasses.is_dataclass(value):
        described["frozen"] = value.__dataclass_params__.frozen
    return described


def describe_names(names):
    return {
        module: {name: describe(getattr(importlib.import_module(module), name)) for name in listed}
        for module, listed in names.items()
    }


def describe_command(command):
    described = {"arguments": [], "flags": {}}
    for one in command.params:
        shape = f"{one.nargs}{' required' * one.required}{' repeatable' * one.multiple}"
        if one.param_type_name == "argument":
            described["arguments"].append(shape)
        else:
            described["flags"] |= dict.fromkeys(one.opts, f"{shape}, {one.default}".replace("\\", "/"))
    return described | {name: describe_command(inner) for name, inner in getattr(command, "commands", {}).items()}


def configuration_keys(model):
    nested = {name: field.annotation for name, field in model.model_fields.items()}
    return {
        name: configuration_keys(kind) if inspect.isclass(kind) and issubclass(kind, BaseModel) else {}
        for name, kind in nested.items()
    }


def describe_parts(family):
    needed = {"of": "target", "motors": ["turn"], "to": ["weapon", "enemy"]}
    described = {}
    for name, kind in family.catalogue.items():
        if is_ours(kind):
            part = kind(**{key: needed[key] for key, field in kind.model_fields.items() if field.is_required()})
            described[name] = {"options": part.model_dump(mode="json"), "signals": part.signals()}
    return described


def describe_product():
    from motors import Motor
    from neatbots.cli.app import app
    from neatbots.config import loading, schema
    from neatbots.training.fitness import TERMS
    from sensors import Sensor

    return {
        "commands": describe_command(typer.main.get_command(app)),
        "configuration": configuration_keys(schema.Config) | {"stages": configuration_keys(schema.Stage)},
        "presets": dict.fromkeys(loading.preset_names(), True),
        "sensors": describe_parts(Sensor),
        "motors": describe_parts(Motor),
        "fitness": dict.fromkeys(TERMS, True),
    }


if __name__ == "__main__":
    whole = describe_names(public_names()) | describe_product()
    print("{\n" + ",\n".join(f"{json.dumps(key)}: {json.dumps(value)}" for key, value in whole.items()) + "\n}")

"""Applies the keys `sensors+`, `motors+`, `fitness+` and `stages+`, which add to what a preset has."""

import copy
from typing import Any

from gamebots_client.play.parts import Part
from motors import Motor
from neatbots.errors import BadInput, with_plugin_hint
from neatbots.runs.config.fields import part_of
from neatbots.runs.config.refinement import Refinement
from neatbots.runs.config.schema import Config
from neatbots.runs.config.sections import Stage
from sensors import Sensor

FAMILIES: dict[str, type[Part]] = {"sensors": Sensor, "motors": Motor}
WEIGHTS = ("fitness", "reward")
STAGES = "stages"


def with_additions(data: dict[str, Any], source: str, *, again: bool) -> dict[str, Any]:
    """Return the data with each key such as `sensors+` added to the list or the weights that it names.

    Args:
        data: A configuration's data, not yet validated.
        source: Where those keys came from, for error messages.
        again: Whether the data is a run's own. If the same command began the run, the data has the parts already, and
            adding them again is then no error.

    Returns:
        A copy of the data, with no key that ends in `+`.

    Raises:
        BadInput: If the key cannot be added to, or a part is unknown or is there already.
    """
    data = copy.deepcopy(data)
    roles = data["roles"] if isinstance(data["roles"], dict) else {}
    for section in (data, data["refinement"], *roles.values()):
        if not isinstance(section, dict):
            continue
        for key in [key for key in section if str(key).endswith("+")]:
            name = key.removesuffix("+")
            more = section.pop(key)
            if name not in (*FAMILIES, *WEIGHTS, STAGES):
                raise BadInput(f"{source}: {key}: only sensors, motors, fitness, reward and stages can be added to")
            targets = [section]
            if section is data and name in FAMILIES:
                targets += [role for role in roles.values() if isinstance(role, dict) and role.get(name)]
            for target in targets:
                try:
                    target[name] = _extended(name, target.get(name) or data.get(name), more, again)
                except ValueError as error:
                    reason = with_plugin_hint(str(error)) if str(error).startswith("there is no") else error
                    raise BadInput(f"{source}: {key}: {reason}") from None
    return data


def _extended(name: str, own: Any, more: Any, again: bool) -> Any:
    if more is None or more == []:
        return own
    if name in WEIGHTS:
        if not isinstance(more, dict):
            raise ValueError(f"give each term with its weight, as in {{hits: 0.5}}, not {more!r:.60}")
        return own | more if isinstance(own, dict) else own
    if not isinstance(own, list):
        return own
    more = more if isinstance(more, list) else [more]
    if name == STAGES:
        return own if again and _are_same_stages(own[-len(more) :], more) else own + more
    family = FAMILIES[name]
    parts = list(own)
    for spec in more:
        added = part_of(family, spec)
        if not any(_is_same(part_of(family, one), added) for one in own):
            parts.append(spec)
        elif not again:
            raise ValueError(f"{added.label()} is there already")
    return parts


def _are_same_stages(present: list[Any], added: list[Any]) -> bool:
    return [*map(Stage.model_validate, present)] == [*map(Stage.model_validate, added)]


def _is_same(present: Part, added: Part) -> bool:
    """Return whether a present part has the signals of the added one, and every option that was given for that."""
    if type(present) is not type(added) or present.signals() != added.signals():
        return False
    return all(getattr(present, option) == getattr(added, option) for option in added.model_fields_set)


def pass_on_new_terms(data: dict[str, Any], before: dict[str, Any]) -> dict[str, Any]:
    """Return the data with each fitness term that was added since `before` also in its stages and roles.

    A stage or a role that came from the preset may have a fitness of its own, which would otherwise leave the term out.

    Raises:
        BadInput: If the sensors, motors or weights were changed to no effect, because every role has its own.
    """
    if not all(isinstance(one["fitness"], dict) for one in (data, before)):
        return data
    added = {name: weight for name, weight in data["fitness"].items() if name not in before["fitness"]}
    data = copy.deepcopy(data)
    _refuse_unused(data, before, added)
    earlier = [one["fitness"] for one in _roles_and_stages(before) if one.get("fitness")]
    for section in _roles_and_stages(data):
        if section.get("fitness") in earlier and isinstance(section["fitness"], dict):
            section["fitness"] |= {name: weight for name, weight in added.items() if name not in section["fitness"]}
    return data


def _roles_and_stages(data: dict[str, Any]) -> list[dict[str, Any]]:
    return _sections(data["roles"]) + _sections(data["stages"])


def _sections(collection: Any) -> list[dict[str, Any]]:
    """Return the stages or the roles as a list, leaving out any that is not a mapping."""
    if isinstance(collection, dict):
        collection = list(collection.values())
    return [one for one in collection if isinstance(one, dict)] if isinstance(collection, list) else []


def _refuse_unused(data: dict[str, Any], before: dict[str, Any], added: dict[str, Any]) -> None:
    roles = _sections(data["roles"])
    earlier_roles = _sections(before["roles"])
    reweighted = any(before["fitness"][name] != data["fitness"][name] for name in data["fitness"].keys() - added.keys())
    changed = {"fitness": reweighted} | {key: data[key] != before[key] for key in FAMILIES}
    for key in (key for key in changed if changed[key]):
        own = [role.get(key) for role in roles]
        if own and all(own) and own == [role.get(key) for role in earlier_roles] and isinstance(data["roles"], dict):
            raise BadInput(
                f"every role has its own {key}, so a change to the configuration's would do nothing; set "
                + " or ".join(f"roles.{name}.{key}" for name in data["roles"])
            )


def check_refined_parts(config: Config) -> None:
    """Raise BadInput if a user has given refinement a part that does not go with the bot's own parts.

    Refinement leaves out such a part silently if it is one of its usual ones. A part that the user asked for must not
    be dropped in that way.
    """
    if config.refinement.after is None:
        return
    usual_labels = {part.label() for part in Refinement().layout().parts()}
    own = [part for part in config.refinement.layout().parts() if part.label() not in usual_labels]
    if not own:
        return
    inputs, outputs = config.layout().extended(config.refinement.layout()).names()
    for part in own:
        if not set(part.signals()) <= {*inputs, *outputs}:
            raise BadInput(f"refinement cannot add {part.label()}, which does not go with the bot's other parts")

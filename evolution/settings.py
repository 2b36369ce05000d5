"""The settings of the searches, and the translation of NEAT's into neat-python's configuration."""

from typing import Annotated, Any, Literal, Self, get_args

from pydantic import BaseModel, ConfigDict, Field, model_validator

from evolution import neat_python

Chance = Annotated[float, Field(ge=0, le=1)]
Size = Annotated[float, Field(ge=0)]
Activation = Literal[
    "sigmoid", "tanh", "clamped", "identity", "relu", "sin", "gauss", "abs", "hat", "square", "cube",
    "elu", "lelu", "selu", "softplus", "inv", "log", "exp",
]  # fmt: skip
Aggregation = Literal["sum", "product", "max", "min", "mean", "maxabs", "median"]


class NeatSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True)

    recurrent: bool = False
    """Whether links may form loops, which gives a network memory."""
    activation: Activation = "clamped"
    """As in neat-python, whose sigmoid is 5 times as steep as the textbook's, and its tanh 2.5 times."""
    aggregation: Aggregation = "sum"
    first_links: Chance = 0.04
    """The share of all sensor-to-motor links that a first genome has."""
    feature_selective: bool = False
    """FS-NEAT: in place of those links, each motor starts with one, from a random sensor."""
    first_hidden: int = Field(default=0, ge=0, le=100)
    """Hidden nodes in a first genome."""
    weight_deviation: Size = 0.8
    """Of a new weight."""
    bias_deviation: Size = 0.0
    """Of a new bias. With 0, nodes have none and never get one: a link from a constant sensor does that job."""
    weight_limit: float = Field(default=8.0, gt=0)
    """No weight or bias grows beyond this."""
    mutate_rate: Chance = 0.25
    """The chance that a weight or a bias is nudged."""
    mutate_power: Size = 0.2
    """The deviation of a nudge."""
    proportional: bool = True
    """Whether a link's nudge is scaled by its weight, so that small weights are tuned finely."""
    replace_rate: Chance = 0.02
    """The chance that a weight or a bias is drawn afresh."""
    toggle_rate: Chance = 0.0
    """The chance that a link is switched on or off at random."""
    add_link_rate: float = Field(default=2.0, ge=0, le=100)
    """The mean number of attempts, per child, to add a link."""
    delete_link_rate: float = Field(default=0.5, ge=0, le=100)
    max_links: int = Field(default=50, ge=0)
    """No link is added to a genome that has this many, so that long runs do not bloat; 0 is no limit."""
    add_node_rate: Chance = 0.01
    delete_node_rate: Chance = 0.0
    crossover_rate: Chance = 0.9
    """The share of children that have two parents."""
    blend_rate: Chance = 0.4
    """The share of crossovers that average the weights that both parents have."""
    mixing: float = Field(default=0.5, ge=0, le=0.5)
    """The chance that a link which only one parent has follows the weaker parent. NEAT's rule is 0; 0.5 lets a
    child join what each parent found, and suits a fitness so noisy that the fitter parent is hardly known."""
    stay_disabled: Chance = 0.75
    """The chance that a link disabled in either parent is disabled in the child."""
    link_cost: Size = 0.5
    """Taken off a genome's fitness for each of its links when parents are chosen, which weeds out useless ones."""
    survival: float = Field(default=0.25, gt=0, le=1)
    """The share of each species that breeds."""
    elites: int = Field(default=1, ge=0)
    """The best genomes of each species that go on unchanged."""
    threshold: float = Field(default=3.0, gt=0)
    """The genetic distance that parts two species, at first."""
    target_species: int = Field(default=1, ge=0)
    """The threshold is steered towards this many species; 0 leaves it alone, and 1 turns speciation off."""
    disjoint_coefficient: Size = 1.0
    weight_coefficient: Size = 0.4
    stagnation: int = Field(default=15, ge=1)
    """Generations without a better score after which a species is dropped. The best one never is."""
    archive_size: int = Field(default=0, ge=0, le=1000)
    """How many of the generations' best genomes are kept, to breed from and to play against."""
    archive_rate: Chance = 0.0
    """The share of children that get one parent from the archive."""
    neat_python: dict[str, str | int | float | bool] = {}
    """Further keys of a neat-python file, such as bias_mutate_rate, which are handed to that library as they are."""

    @model_validator(mode="after")
    def _library_agrees(self) -> Self:
        if self.neat_python:
            neat_python.check(self.neat_python, self.genome_parameters(1, 1))
            for name, known in (("activation", get_args(Activation)), ("aggregation", get_args(Aggregation))):
                for choice in self.choices(name):
                    if choice not in known:
                        raise ValueError(f"{name}_options has {choice!r}; choose from {', '.join(known)}")
        return self

    def choices(self, name: str) -> list[str]:
        """Returns every activation or aggregation that a node may get."""
        return str(self.neat_python.get(f"{name}_options", getattr(self, name))).split(" ")

    def genome_parameters(self, inputs: int, outputs: int) -> dict[str, Any]:
        """What the [DefaultGenome] section of neat-python's file would say."""
        parameters: dict[str, Any] = {
            "num_inputs": inputs,
            "num_outputs": outputs,
            "num_hidden": self.first_hidden,
            "feed_forward": not self.recurrent,
            "initial_connection": "unconnected" if self.feature_selective else f"partial_direct {self.first_links}",
            "compatibility_disjoint_coefficient": self.disjoint_coefficient,
            "compatibility_weight_coefficient": self.weight_coefficient,
            "conn_add_prob": self.add_link_rate % 1,
            "conn_delete_prob": self.delete_link_rate % 1,
            "node_add_prob": self.add_node_rate,
            "node_delete_prob": self.delete_node_rate,
            "enabled_default": True,
            "enabled_mutate_rate": self.toggle_rate,
        }
        for name, choice in (("activation", self.activation), ("aggregation", self.aggregation)):
            parameters |= {f"{name}_default": choice, f"{name}_options": choice, f"{name}_mutate_rate": 0}
        nudges = (self.mutate_rate, self.mutate_power, self.replace_rate)
        for name, mean, deviation, (rate, power, replace) in (
            ("weight", 0, self.weight_deviation, nudges),
            ("bias", 0, self.bias_deviation, nudges if self.bias_deviation else (0, 0, 0)),
            ("response", 1, 0, (0, 0, 0)),
        ):
            limit = max(self.weight_limit, mean)
            values = {"init_mean": mean, "init_stdev": deviation, "min_value": -limit, "max_value": limit}
            values |= {"mutate_rate": rate, "mutate_power": power, "replace_rate": replace}
            parameters |= {f"{name}_{key}": value for key, value in values.items()}
        parameters |= self.neat_python
        wiring = self.neat_python.get("initial_connection")
        if wiring in ("partial", "partial_nodirect"):
            parameters["initial_connection"] = f"partial_nodirect {self.first_links}"
        elif wiring == "fs_neat":  # This is what neat-python takes it for, with a warning for every genome.
            parameters["initial_connection"] = "fs_neat_nohidden"
        return {key: str(value) for key, value in parameters.items()}


class GeneticSettings(BaseModel):
    """The first two keys are for the optimiser `ga`, and the rest for the genomes `table` and `layers`."""

    model_config = NeatSettings.model_config

    selection: Literal["roulette", "tournament"] = "roulette"
    """Parents are drawn in proportion to their fitness, or as the best of four."""
    elites: int = Field(default=4, ge=0)
    """The best genomes that go on unchanged."""
    crossover_rate: Chance = 1.0
    """The share of children that have two parents, joined at one point."""
    mutate_rate: Chance = 0.1
    """The chance that a bit is flipped, or a weight nudged."""
    mutate_power: Size = 0.15
    """The deviation of a nudge."""
    weight_deviation: Size = 0.25
    """Of a first weight."""
    hidden: list[Annotated[int, Field(ge=1, le=200)]] = Field(default=[9], max_length=20)
    """The widths of the hidden layers."""


class PpoSettings(BaseModel):
    """Proximal policy optimisation, with Adam."""

    model_config = NeatSettings.model_config

    hidden: list[Annotated[int, Field(ge=1, le=512)]] = Field(default=[96, 96], min_length=1, max_length=4)
    """The widths of the hidden layers, and of the critic's. A bot that was refined before keeps its own."""
    learning_rate: float = Field(default=6e-4, gt=0, le=0.1)
    cooling: int = Field(default=1120, ge=1)
    """Over this many updates the learning rate falls to a tenth and the exploring noise to `last_noise`."""
    last_noise: float = Field(default=0.6, ge=0.05, le=1)
    discount: float = Field(default=0.98, ge=0, lt=1)
    """For each tick."""
    trace_decay: Chance = 0.9
    """The lambda of generalised advantage estimation."""
    clip: float = Field(default=0.2, gt=0, le=1)
    curiosity: Size = 0.006
    """How hard a weapon or a goal that is never chosen is brought back to be tried. It cools to nothing."""
    epochs: int = Field(default=2, ge=1, le=100)
    minibatch: int = Field(default=1024, ge=16, le=65536)

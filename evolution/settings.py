"""The settings of the optimisers, and the translation of NEAT's settings into neat-python's configuration."""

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
    """The settings of NEAT, which are the section `neat` of a configuration.

    Each field is also a keyword argument. docs/explanation/neat.md explains the method, and why the defaults depart
    from the original NEAT.

    Raises:
        ValueError: If a key is unknown, or a value is out of range.
    """

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True)

    recurrent: bool = False
    """Whether links may form loops, which let a network remember earlier ticks."""
    activation: Activation = "clamped"
    """The activation function of every node, as neat-python defines it. `clamped` passes its input on, limited to
    between -1 and 1. `sigmoid` is 5 times as steep as the textbook's, and `tanh` 2.5 times."""
    aggregation: Aggregation = "sum"
    """How a node combines its weighted inputs, before the activation function is applied."""
    first_links: Chance = 0.04
    """The share, from 0 to 1, of all possible links from inputs to outputs that each first genome has."""
    feature_selective: bool = False
    """Whether each output starts with just one link, from a random input. `first_links` is then ignored.

    This is how Feature Selective NEAT (FS-NEAT) starts.
    """
    first_hidden: int = Field(default=0, ge=0, le=100)
    """The number of hidden nodes in each first genome."""
    weight_deviation: Size = 0.8
    """The standard deviation of a newly drawn weight. Its mean is 0."""
    bias_deviation: Size = 0.0
    """The standard deviation of a newly drawn bias. With 0, nodes have no bias and never get one; a link from the
    `constants` sensor does that job."""
    weight_limit: float = Field(default=8.0, gt=0)
    """The largest size, positive or negative, that a weight or a bias can reach."""
    mutate_rate: Chance = 0.25
    """The chance, from 0 to 1, that each of a child's weights and biases is perturbed."""
    mutate_power: Size = 0.2
    """The standard deviation of such a perturbation."""
    proportional: bool = True
    """Whether a weight's perturbation is multiplied by the weight's size (plus 0.05), so that small weights are tuned
    finely. Aiming depends on that."""
    replace_rate: Chance = 0.02
    """The chance, from 0 to 1, that each of a child's weights and biases is drawn afresh."""
    toggle_rate: Chance = 0.0
    """The chance, from 0 to 1, that each of a child's links is enabled or disabled at random."""
    add_link_rate: float = Field(default=2.0, ge=0, le=100)
    """The mean number of attempts to add a random link to each child. It may be above 1."""
    delete_link_rate: float = Field(default=0.5, ge=0, le=100)
    """The mean number of random links that are deleted from each child. It may be above 1."""
    max_links: int = Field(default=50, ge=0)
    """The number of links at which mutation stops adding links to a genome, so that networks do not bloat in a long
    run. With 0 there is no limit."""
    add_node_rate: Chance = 0.01
    """The chance, from 0 to 1, that a child gets a hidden node, which splits one of its links in two."""
    delete_node_rate: Chance = 0.0
    """The chance, from 0 to 1, that a child loses a random hidden node, along with its links."""
    crossover_rate: Chance = 0.9
    """The share of children, from 0 to 1, that have two parents. The others are mutated copies of one."""
    blend_rate: Chance = 0.4
    """The share of crossovers, from 0 to 1, that average the weights of the links that both parents have. The other
    crossovers take each such weight from a random parent."""
    mixing: float = Field(default=0.5, ge=0, le=0.5)
    """Where only one parent has a link, the chance that the child follows the less fit parent in having it or not. The
    original NEAT uses 0. With 0.5 a child can combine what each parent found, which suits a fitness so noisy that it
    hardly tells which parent is fitter."""
    stay_disabled: Chance = 0.75
    """The chance, from 0 to 1, that a link which both parents have, and either has disabled, is disabled in the
    child."""
    link_cost: Size = 0.5
    """The fitness that is subtracted for each of a genome's links when parents are chosen, which weeds out useless
    links. Reported scores do not include it."""
    survival: float = Field(default=0.25, gt=0, le=1)
    """The share of each species, from 0 to 1 and taken from the best down, that may become parents."""
    elites: int = Field(default=1, ge=0)
    """The number of each species' best genomes that pass unchanged into the next generation."""
    threshold: float = Field(default=3.0, gt=0)
    """The genetic distance within which a genome belongs to a species. It is only the starting value if
    `target_species` is above 1."""
    target_species: int = Field(default=1, ge=0)
    """The number of species to aim for, by adjusting `threshold` in each generation. With 1 the whole population is one
    species, and with 0 the threshold stays fixed."""
    disjoint_coefficient: Size = 1.0
    """How much the nodes and links that only one of two genomes has add to their genetic distance."""
    weight_coefficient: Size = 0.4
    """How much the differences in the weights and biases that two genomes share add to their genetic distance."""
    hidden_coefficient: Size = 0.0
    """How much each hidden node that only one of two genomes has adds to their genetic distance, on top of the rest.

    It makes species form around new structure, where noise in the weights would otherwise decide them.
    """
    species_progress: Literal["record", "relative"] = "record"
    """What counts as an improvement of a species. With `record`, it must beat its own best fitness so far. With
    `relative`, its members' mean fitness must reach the population's. That suits a noisy fitness, where a record is
    mostly luck."""
    stagnation: int = Field(default=15, ge=1)
    """The number of generations without an improvement after which a species is dropped. The best species is never
    dropped."""
    archive_size: int = Field(default=0, ge=0, le=1000)
    """The number of past generations' best genomes to keep in an archive; 0 keeps none. With any optimiser, the
    opponent `archive` plays them. Only NEAT breeds from them, by `archive_rate`."""
    archive_rate: Chance = 0.0
    """The share of children, from 0 to 1, that get one of their parents from the archive."""
    neat_python: dict[str, str | int | float | bool] = {}
    """Keys of a neat-python configuration file that have no setting here, such as `bias_mutate_rate`. They are passed
    to that library unchanged."""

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
        """List the activations, or the aggregations, that a node may get.

        Args:
            name: "activation" or "aggregation".

        Returns:
            The names of the functions. There are several only if `neat_python` lists options.
        """
        return str(self.neat_python.get(f"{name}_options", getattr(self, name))).split(" ")

    def genome_parameters(self, inputs: int, outputs: int) -> dict[str, Any]:
        """Translate these settings into the section [DefaultGenome] of a neat-python file.

        Args:
            inputs: The number of a network's inputs.
            outputs: The number of its outputs.

        Returns:
            The section's keys, with their values as text.
        """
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
        elif wiring == "fs_neat":  # neat-python reads it this way too, but prints a warning for every genome.
            parameters["initial_connection"] = "fs_neat_nohidden"
        return {key: str(value) for key, value in parameters.items()}


class GeneticSettings(BaseModel):
    """The settings of the plain genetic algorithm and of fixed genomes, which are the section `genetic`.

    `selection` and `elites` are for the optimiser `ga`. The rest apply to the genomes `table` and `layers`, with any
    optimiser that breeds them. Each field is also a keyword argument.

    Raises:
        ValueError: If a key is unknown, or a value is out of range.
    """

    model_config = NeatSettings.model_config

    selection: Literal["roulette", "tournament"] = "roulette"
    """How the optimiser `ga` draws a parent: `roulette` in proportion to its fitness, or `tournament` as the best of
    four random genomes."""
    elites: int = Field(default=4, ge=0)
    """The number of the best genomes that the optimiser `ga` passes unchanged into the next generation."""
    crossover_rate: Chance = 1.0
    """The share of children, from 0 to 1, that have two parents, whose genes are joined at one random point."""
    mutate_rate: Chance = 0.1
    """The chance, from 0 to 1, that each of a child's genes mutates: a bit is flipped, and a weight is perturbed."""
    mutate_power: Size = 0.15
    """The standard deviation of a weight's perturbation."""
    weight_deviation: Size = 0.25
    """The standard deviation of the weights in the first generation. Their mean is 0."""
    hidden: list[Annotated[int, Field(ge=1, le=200)]] = Field(default=[9], max_length=20)
    """The number of nodes in each hidden layer of a `layers` genome. An empty list gives a linear network."""


class PpoSettings(BaseModel):
    """The settings of proximal policy optimisation (PPO), which are the section `refinement.ppo`."""

    model_config = NeatSettings.model_config

    hidden: list[Annotated[int, Field(ge=1, le=512)]] = Field(default=[96, 96], min_length=1, max_length=4)
    """The number of nodes in each hidden layer that refinement adds to the network, and in each layer of the critic,
    which estimates future reward. A bot that has been refined before keeps its own layers."""
    learning_rate: float = Field(default=6e-4, gt=0, le=0.1)
    """The step size of Adam, the gradient optimiser, at the start of refinement."""
    cooling: int = Field(default=1120, ge=1)
    """The number of updates over which the learning rate falls to a tenth, the exploration noise to `last_noise`, and
    `curiosity` to 0."""
    first_noise: float = Field(default=1.0, ge=0.05, le=1)
    """The size of the exploration noise at the start, as a share of each motor's usual noise.

    Less suits a bot that already plays well, since it learns to play with the noise that it has.
    """
    last_noise: float = Field(default=0.6, ge=0.05, le=1)
    """The size of the exploration noise after cooling, as such a share."""
    discount: float = Field(default=0.98, ge=0, lt=1)
    """The factor by which a reward counts less for each tick that it lies in the future (gamma)."""
    trace_decay: Chance = 0.9
    """The lambda of generalised advantage estimation, from 0 to 1. A higher value relies more on actual rewards, and a
    lower one more on the critic."""
    clip: float = Field(default=0.2, gt=0, le=1)
    """PPO's clipping range. An update gains nothing from changing an action's probability by more than this share."""
    curiosity: Size = 0.006
    """The weight of a bonus that keeps rarely chosen weapons and goals being tried. It falls to 0 during cooling."""
    epochs: int = Field(default=2, ge=1, le=100)
    """The number of passes that each update makes over its experience."""
    minibatch: int = Field(default=1024, ge=16, le=65536)
    """The number of ticks of experience in each gradient step."""

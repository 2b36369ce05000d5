"""A network as an ONNX model in single precision, with one row for each bot."""

from collections import defaultdict
from itertools import count
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from evolution import dense
from evolution.network import ACTIVATIONS, AGGREGATIONS, Network, compile_network
from evolution.optimiser import Genome
from gamebots_client.kernels.records import Array, Record
from neatbots import __version__

OPSET, IR_VERSION = 17, 8  # Runtimes have read these since 2022.
REDUCTIONS = {"product": "ReduceProd", "max": "ReduceMax", "min": "ReduceMin", "mean": "ReduceMean"}

LinkedNode = tuple[Record, Array]  # A node, and the links into it.


class _Graph:
    """An ONNX graph that is being built. Calling it adds an operator, and returns the name of the operator's output.

    An input is such a name, or else a number or an array, which becomes a constant.
    """

    def __init__(self) -> None:
        self.nodes: list[Any] = []
        self.constants: list[Any] = []
        self._numbers = count()

    def __call__(self, operator: str, *inputs: Any, output: str = "", **attributes: Any) -> str:
        names = [one if isinstance(one, str) else self._constant(np.asarray(one)) for one in inputs]
        outputs = [output or f"{operator.lower()}{next(self._numbers)}"]
        if operator == "TopK":
            outputs.append(f"{outputs[0]}_places")
        self.nodes.append(helper.make_node(operator, names, outputs, **attributes))
        return outputs[0]

    def _constant(self, array: Array) -> str:
        kind = np.float32 if array.dtype.kind == "f" else np.int64
        self.constants.append(numpy_helper.from_array(array.astype(kind), f"constant{next(self._numbers)}"))
        return str(self.constants[-1].name)

    def columns(self, table: str, places: Any) -> str:
        """Add an operator that selects these columns of a table."""
        return self("Gather", table, np.array(places, np.int64), axis=1)

    def activate(self, kind: str, z: str) -> str:
        """Apply one of neat-python's activation functions, with its scales and limits."""

        def scaled(factor: float) -> str:
            return self("Clip", self("Mul", z, factor), -60.0, 60.0)

        return {
            "sigmoid": lambda: self("Sigmoid", scaled(5.0)),
            "tanh": lambda: self("Tanh", scaled(2.5)),
            "clamped": lambda: self("Clip", z, -1.0, 1.0),
            "identity": lambda: z,
            "relu": lambda: self("Relu", z),
            "sin": lambda: self("Sin", scaled(5.0)),
            "gauss": lambda: self("Exp", self("Mul", self("Min", self("Mul", z, z), 3.4**2), -5.0)),
            "abs": lambda: self("Abs", z),
            "hat": lambda: self("Relu", self("Sub", 1.0, self("Abs", z))),
            "square": lambda: self("Mul", z, z),
            "cube": lambda: self("Mul", z, self("Mul", z, z)),
            "elu": lambda: self("Elu", z),
            "lelu": lambda: self("LeakyRelu", z, alpha=0.005),
            "selu": lambda: self("Selu", z),
            "softplus": lambda: self("Mul", self("Softplus", scaled(5.0)), 0.2),
            "inv": lambda: self("Where", self("Equal", z, 0.0), 0.0, self("Reciprocal", z)),
            "log": lambda: self("Log", self("Max", z, 1e-7)),
            "exp": lambda: self("Exp", scaled(1.0)),
        }[kind]()

    def aggregate(self, kind: str, terms: str, number: int) -> str:
        """Reduce the `number` columns of `terms`, of which there is at least one, to one column."""
        if kind == "maxabs":
            return self("GatherElements", terms, self("ArgMax", self("Abs", terms), axis=1), axis=1)
        if kind == "median":
            middle = self.columns(self("TopK", terms, [number], axis=1), [(number - 1) // 2, number // 2])
            return self("ReduceMean", middle, axes=[1])
        return self(REDUCTIONS[kind], terms, axes=[1])


def _layers(network: Network) -> list[list[LinkedNode]]:
    """Sort the nodes into layers, each of which reads only the inputs and earlier layers."""
    depth_of: dict[int, int] = {}
    layers = defaultdict(list)
    first_link = 0
    for node in network.nodes:
        links = network.links[first_link : node["links_end"]]
        first_link = node["links_end"]
        depth = 0
        if not network.recurrent:
            depth = max((depth_of.get(source, 0) for source in links["source"].tolist()), default=0)
        depth_of[int(node["value"])] = depth + 1
        layers[depth].append((node, links))
    return [layers[depth] for depth in sorted(layers)]


def _batches(layer: list[LinkedNode]) -> dict[tuple[str, str, int], list[LinkedNode]]:
    """Group a layer's nodes so that each group can be computed at once.

    Summing nodes are grouped by their activation function, and any other node forms a group of its own. Each key starts
    with the activation and the aggregation.
    """
    batches = defaultdict(list)
    for node, links in layer:
        aggregation = AGGREGATIONS[node["aggregation"]] if len(links) else "sum"
        alone = -1 if aggregation == "sum" else int(node["value"])
        batches[ACTIVATIONS[node["activation"]], aggregation, alone].append((node, links))
    return batches


def _add_network(graph: _Graph, network: Network, inputs: int) -> tuple[str, list[int]]:
    """Add a NEAT network. Return a table, and the column in it of each of the network's values."""
    table = graph("Concat", "sensors", "state", axis=1) if network.recurrent else "sensors"
    width = network.values if network.recurrent else inputs
    column_of = np.arange(network.values)
    for layer in _layers(network):
        blocks = [table]
        new_values: list[int] = []
        for (activation, aggregation, _), members in sorted(_batches(layer).items()):
            nodes = np.array([node for node, _ in members])
            if aggregation == "sum":
                weights = np.zeros((width, len(members)))
                for place, (node, links) in enumerate(members):
                    weights[column_of[links["source"]], place] = links["weight"]
                    if AGGREGATIONS[node["aggregation"]] == "product":  # The product of no terms is one.
                        nodes["bias"][place] += node["response"]
                totals = graph("MatMul", table, weights)
            else:
                ((_, links),) = members
                terms = graph("Mul", graph.columns(table, column_of[links["source"]]), links["weight"])
                totals = graph.aggregate(aggregation, terms, len(links))
            biased = graph("Add", graph("Mul", totals, nodes["response"]), nodes["bias"])
            blocks.append(graph.activate(activation, biased))
            new_values += nodes["value"].tolist()
        column_of[new_values] = width + np.arange(len(new_values))
        width += len(new_values)
        table = graph("Concat", *blocks, axis=1)
    return table, column_of.tolist()


def _add_dense_layers(graph: _Graph, genome: Genome, inputs: int, outputs: int) -> str:
    parts = dense.split(dense.weights_of(genome, inputs, outputs), dense.widths_of(genome, inputs, outputs))
    values = "sensors"
    for number, (weights, biases) in enumerate(zip(parts.weights, parts.biases), 1):
        values = graph("Add", graph("MatMul", values, weights), biases)
        if number < len(parts.weights):
            values = graph("Relu", values)
    return graph("Add", values, graph("MatMul", "sensors", parts.direct))


def as_onnx(genome: Genome, inputs: int, outputs: int, notes: dict[str, str]) -> bytes:
    """Return a model that takes `sensors` and gives `motors`. A recurrent one also has `state` and `next_state`."""

    def port(name: str, width: int) -> Any:
        return helper.make_tensor_value_info(name, TensorProto.FLOAT, ["bots", width])

    is_dense = genome["kind"] == dense.DENSE
    network = compile_network(genome["base"] if is_dense else genome, inputs, outputs)
    graph = _Graph()
    table, column_of = _add_network(graph, network, inputs)
    motors = graph.columns(table, column_of[inputs : inputs + outputs])
    if is_dense:
        motors = graph("Add", motors, _add_dense_layers(graph, genome, inputs, outputs))
    graph("Identity", motors, output="motors")
    in_ports = [port("sensors", inputs)]
    out_ports = [port("motors", outputs)]
    if network.recurrent:
        graph("Identity", graph.columns(table, column_of[inputs:]), output="next_state")
        in_ports.append(port("state", network.values - inputs))
        out_ports.append(port("next_state", network.values - inputs))
    model = helper.make_model(
        helper.make_graph(graph.nodes, "bot", in_ports, out_ports, graph.constants),
        opset_imports=[helper.make_opsetid("", OPSET)],
        ir_version=IR_VERSION,
        producer_name="neatbots",
        producer_version=__version__,
    )
    helper.set_model_props(model, notes)
    return bytes(model.SerializeToString())

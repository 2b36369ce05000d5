"""A network as an ONNX model in single precision, with one row for each bot."""

from itertools import count, groupby
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from evolution import dense
from evolution.network import ACTIVATIONS, AGGREGATIONS, Network, compile_network
from evolution.optimiser import Genome
from gamebots_client.kernels.records import Array
from neatbots import __version__

OPSET, IR_VERSION = 17, 8  # Runtimes have read these since 2022.
REDUCTIONS = {"product": "ReduceProd", "max": "ReduceMax", "min": "ReduceMin", "mean": "ReduceMean"}


class _Graph:
    """Calling it adds an operator, and returns the name of its output. A number or an array becomes a constant."""

    def __init__(self) -> None:
        self.nodes, self.constants, self._numbers = list[Any](), list[Any](), count()

    def __call__(self, operator: str, *inputs: Any, output: str = "", **attributes: Any) -> str:
        names = [one if isinstance(one, str) else self._constant(np.asarray(one)) for one in inputs]
        outputs = [output or f"{operator.lower()}{next(self._numbers)}"]
        outputs += [f"{outputs[0]}_places"] * (operator == "TopK")
        self.nodes.append(helper.make_node(operator, names, outputs, **attributes))
        return outputs[0]

    def _constant(self, array: Array) -> str:
        kind = np.float32 if array.dtype.kind == "f" else np.int64
        self.constants.append(numpy_helper.from_array(array.astype(kind), f"constant{next(self._numbers)}"))
        return str(self.constants[-1].name)

    def columns(self, table: str, places: Any) -> str:
        return self("Gather", table, np.array(places, np.int64), axis=1)

    def activate(self, kind: str, z: str) -> str:
        """These are neat-python's functions, with its scales and limits."""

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
        """`terms` has this many columns, and at least one."""
        if kind == "maxabs":
            return self("GatherElements", terms, self("ArgMax", self("Abs", terms), axis=1), axis=1)
        if kind == "median":
            middle = self.columns(self("TopK", terms, [number], axis=1), [(number - 1) // 2, number // 2])
            return self("ReduceMean", middle, axes=[1])
        return self(REDUCTIONS[kind], terms, axes=[1])


def _stages(network: Network) -> list[list[tuple[Any, Array]]]:
    """Each stage has nodes with their links, and they read only the inputs and earlier stages."""
    depth, stages, first = dict[int, int](), dict[int, list[tuple[Any, Array]]](), 0
    for node in network.nodes:
        links, first = network.links[first : node["links_end"]], node["links_end"]
        level = (
            0 if network.recurrent else max((depth.get(source, 0) for source in links["source"].tolist()), default=0)
        )
        depth[int(node["value"])] = level + 1
        stages.setdefault(level, []).append((node, links))
    return [stages[level] for level in sorted(stages)]


def _kind_of(node: Any, links: Array) -> tuple[str, str, int]:
    """Summing nodes of one activation are worked out together, and any other node by itself."""
    aggregation = AGGREGATIONS[node["aggregation"]] if len(links) else "sum"
    return ACTIVATIONS[node["activation"]], aggregation, -1 if aggregation == "sum" else int(node["value"])


def _add_network(graph: _Graph, network: Network, inputs: int) -> tuple[str, list[int]]:
    """Returns a table, and the column in it of each of the network's values."""
    table = graph("Concat", "sensors", "state", axis=1) if network.recurrent else "sensors"
    width = network.values if network.recurrent else inputs
    column = list(range(network.values))
    for stage in _stages(network):
        blocks, read, known = [table], list(column), width
        for (activation, aggregation, _), alike in groupby(
            sorted(stage, key=lambda one: _kind_of(*one)), lambda one: _kind_of(*one)
        ):
            members = list(alike)
            nodes = np.array([node for node, _ in members])
            if aggregation == "sum":
                weights = np.zeros((known, len(members)))
                for place, (node, links) in enumerate(members):
                    weights[[read[source] for source in links["source"]], place] = links["weight"]
                    # The product of no terms is one.
                    nodes["bias"][place] += node["response"] * (AGGREGATIONS[node["aggregation"]] == "product")
                totals = graph("MatMul", table, weights)
            else:
                links = members[0][1]
                terms = graph(
                    "Mul", graph.columns(table, [read[source] for source in links["source"]]), links["weight"]
                )
                totals = graph.aggregate(aggregation, terms, len(links))
            blocks.append(
                graph.activate(activation, graph("Add", graph("Mul", totals, nodes["response"]), nodes["bias"]))
            )
            for value in nodes["value"].tolist():
                column[value], width = width, width + 1
        table = graph("Concat", *blocks, axis=1)
    return table, column


def _add_layers(graph: _Graph, genome: Genome, inputs: int, outputs: int) -> str:
    parts = dense.split(dense.weights_of(genome, inputs, outputs), dense.widths_of(genome, inputs, outputs))
    values = "sensors"
    for number, (weights, biases) in enumerate(zip(parts.weights, parts.biases), 1):
        values = graph("Add", graph("MatMul", values, weights), biases)
        values = graph("Relu", values) if number < len(parts.weights) else values
    return graph("Add", values, graph("MatMul", "sensors", parts.direct))


def as_onnx(genome: Genome, inputs: int, outputs: int, notes: dict[str, str]) -> bytes:
    """It takes `sensors` and gives `motors`. A recurrent one also takes `state`, and gives `next_state`."""

    def port(name: str, width: int) -> Any:
        return helper.make_tensor_value_info(name, TensorProto.FLOAT, ["bots", width])

    is_dense, graph = genome["kind"] == dense.DENSE, _Graph()
    network = compile_network(genome["base"] if is_dense else genome, inputs, outputs)
    table, column = _add_network(graph, network, inputs)
    answer = graph.columns(table, column[inputs : inputs + outputs])
    graph(
        "Identity",
        graph("Add", answer, _add_layers(graph, genome, inputs, outputs)) if is_dense else answer,
        output="motors",
    )
    ports = [port("sensors", inputs)], [port("motors", outputs)]
    if network.recurrent:
        graph("Identity", graph.columns(table, column[inputs:]), output="next_state")
        for side, name in zip(ports, ("state", "next_state")):
            side.append(port(name, network.values - inputs))
    model = helper.make_model(
        helper.make_graph(graph.nodes, "bot", *ports, graph.constants),
        opset_imports=[helper.make_opsetid("", OPSET)],
        ir_version=IR_VERSION,
        producer_name="neatbots",
        producer_version=__version__,
    )
    helper.set_model_props(model, notes)
    return bytes(model.SerializeToString())

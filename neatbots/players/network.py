"""The player for evolved bots: sensors, a network for each row, and motors."""

from copy import deepcopy
from dataclasses import replace

from evolution.dense import DENSE
from evolution.network import Network, compile_network
from evolution.optimiser import Genome
from gamebots_client.kernels.records import Array
from gamebots_client.level.navgraph import NavGraph
from gamebots_client.play.match import Description, Signals
from gamebots_client.play.parts import signal_names
from gamebots_client.play.percepts import Needs
from motors import Motor, MotorBank
from neatbots.players.activation import Networks
from neatbots.players.dense_layers import DenseLayers
from sensors import Sensor, SensorBank


class SensorsAndMotors:
    """A description's sensors and motors, for a caller that computes the outputs from the inputs itself."""

    def __init__(self, graph: NavGraph, size: int, description: Description) -> None:
        motors = [Motor.named(spec) for spec in description["motors"]]
        sensors = [Sensor.named(spec) for spec in description["sensors"]]
        self.sensors = SensorBank(sensors, graph, size, signal_names(motors))
        shared = self.sensors.shared | {key: description[key] for key in ("traces", "judging") if key in description}
        self.motors = MotorBank(motors, graph, size, self.sensors.motor_signals, shared)
        needs = self.sensors.needs
        items = needs.items or self.motors.needs_items
        self._needs = replace(needs, items=items, projectiles=needs.projectiles or self.motors.needs_projectiles)

    def reset(self, row: int, seed: int) -> Needs:
        """Clear and seed a row's memory for a match, and return the costly percepts that the parts need."""
        self.sensors.reset(row, seed)
        self.motors.reset(row, seed)
        return self._needs

    def signals(self, row: int) -> Signals:
        """Return a copy of a row's latest inputs and outputs, with their names."""
        inputs = self.sensors.signals[row, :-1].copy()
        outputs = self.sensors.motor_signals[row, :-1].copy()
        return Signals(self.sensors.names, self.motors.names, inputs, outputs)


class NetworkPlayer(SensorsAndMotors):
    """A player whose rows each have their own genome, but share the sensors and motors of one description."""

    def __init__(self, graph: NavGraph, size: int, description: Description) -> None:
        super().__init__(graph, size, description)
        self.networks = Networks(size, len(self.sensors.names), len(self.motors.names))
        self.layers = DenseLayers(size, len(self.sensors.names), len(self.motors.names))
        # No built-in sensor reads dropped weapons, but a motor that looks at items may.
        unread_drops = self.sensors.rays_are_known and self.motors.is_built_in and not self.motors.needs_items
        self._needs = replace(self._needs, unread_drops=unread_drops)
        self._last_base: tuple[Genome, Network] | None = None

    def seat(self, row: int, description: Description, seed: int) -> Needs:
        """Load a description's genome into a row, and return its needs, including which rays it never reads."""
        genome = description["genome"]
        is_dense = genome["kind"] == DENSE
        network = self._base_of(genome) if is_dense else self._compile(genome)
        self.networks.load(row, network)
        self.layers.load(row, genome)
        needs = self.reset(row, seed)
        if not needs.rays or is_dense or not self.motors.is_built_in:  # A user's motor might read any ray.
            return needs
        sources = network.links["source"]
        return replace(needs, unread_rays=self.sensors.unread_rays(sources[sources < len(self.sensors.names)]))

    def _compile(self, genome: Genome) -> Network:
        return compile_network(genome, len(self.sensors.names), len(self.motors.names))

    def _base_of(self, genome: Genome) -> Network:
        """Return a dense genome's compiled base. The last one is cached, since many rows in turn get the same."""
        if self._last_base is None or self._last_base[0] != genome["base"]:
            self._last_base = deepcopy(genome["base"]), self._compile(genome["base"])
        return self._last_base[1]

    def act(self, percepts: Array, orders: Array, rows: Array) -> None:
        """Read the sensors, evaluate the networks and drive the motors, to write an order for each of these rows."""
        self.sensors.read(percepts, rows)
        self.networks.activate(self.sensors.signals, self.sensors.motor_signals, rows)
        self.layers.add_to(self.sensors.signals, self.sensors.motor_signals, rows)
        self.motors.drive(percepts, orders, rows)

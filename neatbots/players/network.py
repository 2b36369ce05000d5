"""The evolved player: sensors, a network per row, and motors."""

from dataclasses import replace

from evolution.network import compile_network
from gamebots_client.kernels.records import Array
from gamebots_client.level.navgraph import NavGraph
from gamebots_client.play.match import Description, Signals
from gamebots_client.play.parts import signal_names
from gamebots_client.play.percepts import Needs
from motors import Motor, MotorBank
from neatbots.players.activation import Networks
from sensors import Sensor, SensorBank


class Body:
    """Sensors and motors, with nothing yet between them."""

    def __init__(self, graph: NavGraph, size: int, description: Description) -> None:
        motors = [Motor.named(spec) for spec in description["motors"]]
        self.sensors = SensorBank(
            [Sensor.named(spec) for spec in description["sensors"]], graph, size, signal_names(motors)
        )
        self.motors = MotorBank(motors, graph, size, self.sensors.motor_signals)
        needs, bank = self.sensors.needs, self.motors
        self._needs = replace(
            needs, items=needs.items or bank.needs_items, projectiles=needs.projectiles or bank.needs_projectiles
        )

    def reset(self, row: int, seed: int) -> Needs:
        self.sensors.reset(row, seed)
        self.motors.reset(row, seed)
        return self._needs

    def signals(self, row: int) -> Signals:
        bank = self.sensors
        return Signals(
            bank.names, self.motors.names, bank.signals[row, :-1].copy(), bank.motor_signals[row, :-1].copy()
        )


class NetworkPlayer(Body):
    """All its rows have the sensors and motors of the description that it is made with."""

    def __init__(self, graph: NavGraph, size: int, description: Description) -> None:
        super().__init__(graph, size, description)
        self._networks = Networks(size, len(self.sensors.names), len(self.motors.names))

    def seat(self, row: int, description: Description, seed: int) -> Needs:
        network = compile_network(description["genome"], len(self.sensors.names), len(self.motors.names))
        self._networks.load(row, network)
        needs = self.reset(row, seed)
        if not needs.rays or not self.motors.is_built_in:  # A user's motor might read any ray.
            return needs
        sources = network.links["source"]
        return replace(needs, unread_rays=self.sensors.unread_rays(sources[sources < len(self.sensors.names)]))

    def act(self, percepts: Array, orders: Array, rows: Array) -> None:
        self.sensors.read(percepts, rows)
        self._networks.activate(self.sensors.signals, self.sensors.motor_signals, rows)
        self.motors.drive(percepts, orders, rows)

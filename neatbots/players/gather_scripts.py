"""The scripted players of Defend and Gather: the paper's two enemies, and a team that follows its description."""

import numpy as np

from gamebots_client.behaviours.gathering import WAYS, Pull, blend, clear_weights, nearest_resource, way_to
from gamebots_client.kernels.jit import inner, kernel
from gamebots_client.kernels.records import INT, REAL, Array, Record, record
from gamebots_client.kernels.vectors import Vec, along, flat_length, length, offset, put, unit, vec
from gamebots_client.level.navgraph import Nav, NavGraph
from gamebots_client.play.calls import loudest_call
from gamebots_client.play.match import Description
from gamebots_client.play.modes import Role
from gamebots_client.play.orders import Movement, Switch, run_to
from gamebots_client.play.parts import Workspace
from gamebots_client.play.percepts import NOBODY, Needs, nearest_player
from gamebots_sim.level import POINT_HEIGHT
from motors.intent import DEAD_ZONE, MOVE_DISTANCE

TURNING_RANGE = 90.0  # A patroller turns back this many UU from the end of its route.
FLIGHT_RANGE = 300.0  # A scripted collector flees an enemy that is nearer than this.
READY_ENERGY = 12  # A scripted protector sets out once it has this much.
HELP, PROTECTOR_HERE = 0, 1  # The indices of the signals in the scripted team's calls.

PATROL = record(ends=(REAL, (2, 3)), next_end=INT)


class GatherScript(Workspace):
    """A scripted team for Defend and Gather, which follows its paper's description of how to play.

    It plays whichever role its seat has. A collector gathers energy, and flees from a nearby enemy towards the
    protector if the team has energy. The protector waits for energy, chases enemies, and answers calls for help. The
    same script plays the game's own enemies, which patrol a route or roam, and chase whoever they see.

    docs/reference/games.md has the rules of the game.
    """

    def __init__(self, graph: NavGraph, size: int, description: Description) -> None:
        super().__init__(graph, size)
        self._ways = self.memory(WAYS)
        self._patrols = self.memory(PATROL)

    def seat(self, row: int, description: Description, seed: int) -> Needs:
        """Put a bot in a row, and return its needs. A patroller's description gives the two ends of its `route`."""
        self.reset(row, seed)
        self._patrols["ends"][row] = np.add(description.get("route", 0.0), (0.0, 0.0, POINT_HEIGHT))
        self._patrols["next_end"][row] = 1
        return Needs()

    def act(self, percepts: Array, orders: Array, rows: Array) -> None:
        """Write an order for each of these rows, by its role."""
        _act(self.nav, self._ways, self._patrols, percepts, orders, rows)


class Idle:
    """A player that stands still, as a control in a team game.

    Giving it one role shows how much a team loses without that role, and a whole team of it offers no resistance.
    """

    def __init__(self, graph: NavGraph, size: int, description: Description) -> None:
        pass

    def seat(self, row: int, description: Description, seed: int) -> Needs:
        """Accept a bot in a row. It needs no percepts."""
        return Needs()

    def act(self, percepts: Array, orders: Array, rows: Array) -> None:
        """Leave the orders blank, which changes nothing."""


@kernel
def _act(nav: Nav, memories: Array, patrols: Array, percepts: Array, orders: Array, rows: Array) -> None:
    for row in rows:
        ways, percept, order = memories[row], percepts[row], orders[row]
        clear_weights(ways)
        is_enemy = percept.role >= Role.PATROLLER
        in_contact = percept.player_count > 0
        order.walk = Switch.ON.value if is_enemy and not in_contact else Switch.OFF.value
        if percept.role == Role.PATROLLER and not in_contact:
            _go(percept, order, _patrol(nav, ways, patrols[row], percept))
            continue
        if is_enemy:
            ways.weights[Pull.ENEMY.value if in_contact else Pull.ROAM.value] = 1.0
        elif percept.role == Role.PROTECTOR:
            _protect(nav, ways, percept)
        else:
            _collect(nav, ways, percept)
        _go(percept, order, blend(nav, ways, percept))
        if not is_enemy:
            order.call = True
            put(order.call_place, vec(percept.location))
            order.call_signals[HELP] = percept.role == Role.COLLECTOR and in_contact
            order.call_signals[PROTECTOR_HERE] = percept.role == Role.PROTECTOR


@inner
def _go(percept: Record, order: Record, direction: Vec) -> None:
    if length(direction) > DEAD_ZONE:
        place = along(vec(percept.location), unit(direction), MOVE_DISTANCE)
        run_to(order, place, place)
    else:
        order.movement = Movement.STOP.value


@inner
def _patrol(nav: Nav, ways: Record, patrol: Record, percept: Record) -> Vec:
    if flat_length(offset(percept.location, patrol.ends[patrol.next_end])) < TURNING_RANGE:
        patrol.next_end = 1 - patrol.next_end
    # The compass would take a walking pace for being stuck, so it is told not to count failures.
    return way_to(nav, ways.roam, percept, vec(patrol.ends[patrol.next_end]), False)


@inner
def _collect(nav: Nav, ways: Record, percept: Record) -> None:
    """Flee towards the protector if it has energy, or else gather. Once all is gathered, follow the protector."""
    enemy = nearest_player(percept)
    if (
        percept.energy > 0
        and enemy != NOBODY
        and length(offset(percept.location, percept.players[enemy].location)) < FLIGHT_RANGE
    ):
        ways.weights[Pull.ENEMY.value] = -1.0
        ways.weights[Pull.AROUND.value] = 0.6
        ways.weights[Pull.SECOND_CALL.value] = 0.6
    elif nearest_resource(nav, percept)[0] != NOBODY:
        ways.weights[Pull.RESOURCE.value] = 1.0
    else:
        ways.weights[Pull.SECOND_CALL.value] = 1.0


@inner
def _protect(nav: Nav, ways: Record, percept: Record) -> None:
    """Chase enemies and answer calls for help while there is energy. With little energy, wait for more."""
    if percept.player_count > 0:
        ways.weights[Pull.ENEMY.value] = 1.0 if percept.energy > 0 else -1.0
        ways.weights[Pull.AROUND.value] = 0.0 if percept.energy > 0 else 0.6
    elif percept.energy < READY_ENERGY and nearest_resource(nav, percept)[0] != NOBODY:
        return
    elif loudest_call(percept, HELP) != NOBODY:
        ways.weights[Pull.FIRST_CALL.value] = 1.0
    elif nearest_resource(nav, percept)[0] != NOBODY:
        ways.weights[Pull.RESOURCE.value] = 1.0
    else:
        ways.weights[Pull.ROAM.value] = 1.0

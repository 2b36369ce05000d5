"""Direct handles on the simulator, a mock server and the command line, for tests."""

import math
import subprocess
import sys
from pathlib import Path

import numpy as np

from gamebots_client.kernels.vectors import ZERO
from gamebots_client.level.catalogue import PICKUP_NAMES
from gamebots_client.play import event_handlers
from gamebots_client.play.match import Seat
from gamebots_client.play.orders import Aim, Movement, Trigger
from gamebots_client.play.percepts import new_percepts
from gamebots_client.protocol.messages import split_message
from gamebots_sim import probes
from gamebots_sim.host.host import Host
from gamebots_sim.maps.loading import load_level
from gamebots_sim.mock_server.server import MockServer
from gamebots_sim.mock_server.settings import MockSettings
from gamebots_sim.state.game import EventKind
from neatbots.players.composite import CompositePlayer
from tests.support.fake_network import FakeNetwork

FIXTURES = Path(__file__).parents[1] / "fixtures"
RANGE = str(FIXTURES / "DM-Range.yaml")
FLAG_RANGE = str(FIXTURES / "CTF-Range.yaml")  # Its red base is at (-2000, 0), and its blue one at (2000, 0).
STEP = 0.05


class Range:
    """A match that a test moves on step by step."""

    def __init__(self, map_name=RANGE, seed=1, mode="deathmatch"):
        self.host = Host(load_level(map_name), seed, CompositePlayer, mode)
        self.game = self.host.game
        self.events = []
        self.host.listeners.append(lambda events: self.events.extend((self.host.time, event) for event in events))

    def put(self, x=0.0, y=0.0, z=44.0, yaw=0.0, **seat):
        member = self.host.join(Seat({"type": "native", "skill": 7}, **seat))
        pawn = member.pawn
        pawn.has_start, pawn.location, pawn.yaw = True, (x, y, z), math.radians(yaw)
        self.run(2 * STEP)
        return pawn

    def order(self, pawn, **fields):
        member = self.host.members[int(pawn.slot)]
        order = self.host.order_of(member)
        for name, value in fields.items():
            order[name] = value
        self.host.obey(member)

    def move(self, pawn, x, y, **fields):
        self.order(pawn, movement=Movement.TO, first=(x, y, 44), second=(x, y, 44), **fields)

    def give(self, pawn, *names):
        for name in names:
            probes.grant(self.game, int(pawn.slot), PICKUP_NAMES.index(name))

    def arm(self, pawn, weapon):
        self.give(pawn, weapon)
        self.order(pawn, change_weapon=True, weapon=PICKUP_NAMES.index(weapon))
        self.run(1.5)

    def shoot(self, pawn, point, alt=False):
        self.order(pawn, trigger=Trigger.SECONDARY if alt else Trigger.PRIMARY, aim=Aim.POINT, aim_point=point)

    def release(self, pawn):
        self.order(pawn, trigger=Trigger.RELEASE)

    def tap(self, pawn, point, alt=False):
        self.shoot(pawn, point, alt)
        self.run(STEP)
        self.release(pawn)

    def run(self, seconds):
        for _ in range(round(seconds / STEP)):
            self.host.step(STEP, ask_players=False)

    def until(self, done, limit=30.0):
        """The seconds that it took."""
        start = self.host.time
        while not done():
            assert self.host.time - start < limit
            self.run(STEP)
        return self.host.time - start

    def blows(self, victim):
        """The time and the damage of each."""
        found = [(time, event) for time, event in self.events if event["kind"] == EventKind.DAMAGE]
        return [(time, int(event["amount"])) for time, event in found if event["slot"] == victim.slot]


class Wire:
    """A client that knows nothing of ours: it writes literal text, and keeps the lines that come back."""

    def __init__(self, network, port):
        self.network, self.data, self.state = network, b"", "connecting"
        network.connectTCP("127.0.0.1", port, self)
        network.advance(0)

    def buildProtocol(self, address):
        return self

    def clientConnectionFailed(self, connector, reason):
        self.state = "refused"

    def makeConnection(self, transport):
        self.transport, self.state = transport, "open"

    def dataReceived(self, data):
        self.data += data

    def connectionLost(self, reason):
        self.state = "closed"

    def say(self, *lines, wait=0.0):
        """The lines that come within `wait` game seconds."""
        self.data = b""
        self.transport.write("".join(line + "\r\n" for line in lines).encode("latin-1"))
        self.network.run_for(wait / 1.1)
        return self.lines()

    def lines(self, word=None):
        lines = self.data.decode("latin-1").split("\r\n")[:-1]
        return [line for line in lines if word in (None, line.partition(" ")[0])]

    def words(self):
        return [line.partition(" ")[0] for line in self.lines()]

    def last(self, word):
        return split_message(self.lines(word)[-1])[1]

    def vector(self, word, name):
        return [float(part) for part in self.last(word)[name].split(",")]


class Served:
    """A mock server on a fake clock."""

    def __init__(self, **settings):
        self.network = FakeNetwork()
        self.server = MockServer(self.network, MockSettings(**{"maps": (RANGE,)} | settings), CompositePlayer)
        self.server.start()
        self.address = self.server.address

    def wire(self, offset=0):
        return Wire(self.network, self.address.port + offset)

    def control(self):
        wire = self.wire(1)
        wire.say("READY", "ENDPLRS")
        return wire

    def bot(self, x=0, y=0, yaw=0, init=""):
        wire = self.wire()
        wire.say(f"INIT {{Location {x},{y},44}} {{Rotation 0,{yaw},0}} {init}", wait=0.3)
        wire.id = wire.last("INITED")["BotId"]
        return wire


def a_percept(**fields):
    """An array of one, for a living bot at the origin that faces +X."""
    percepts = new_percepts(1)
    for name, value in {"alive": True, "life": 1, "time": 1.0, "health": 100, "weapon": 1, **fields}.items():
        percepts[name][0] = value
    return percepts


def show_enemy(percepts, location, velocity=ZERO):
    percept = percepts[0]
    seen = percept.players[percept.player_count]
    seen.id, seen.location, seen.velocity = percept.player_count, location, velocity
    percept.player_count += 1


def show_shot(percepts, kind, location, velocity):
    event_handlers.note_sighting(percepts[0], percepts[0].projectiles, kind, location, velocity)


ROW = np.zeros(1, np.int64)
PROGRAM = (sys.executable, "-m", "neatbots")


def neatbots(*words, cwd=None, expect=0):
    """Runs the command line in a process of its own."""
    done = subprocess.run(
        [*PROGRAM, *map(str, words)], capture_output=True, encoding="utf-8", errors="replace", cwd=cwd, timeout=280
    )
    assert done.returncode == expect, done.stderr
    assert "Traceback" not in done.stderr
    return done

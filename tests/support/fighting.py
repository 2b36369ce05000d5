"""A game of `fight` on a loopback port of this process, and a client of it that is no browser."""

import json
import time
from contextlib import contextmanager
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, build_opener

import numpy as np
from websockets.sync.client import connect

from gamebots_client.net import reactor_thread
from gamebots_client.play.match import EXTERNAL, Seat
from gamebots_sim.host.host import Control
from gamebots_sim.maps.loading import load_level
from gamebots_sim.state.game import EventKind
from neatbots.pages.fight.blind import BlindGame, BlindSettings
from neatbots.pages.fight.match import FightSettings, LocalGame, compile_fight
from neatbots.pages.fight.room import Room
from neatbots.recordings.people.votes import VoteFile
from tests.support.rig import RANGE

HOSTILE = "<img src=x>[red]"
INPUT = {"type": "input", "keys": 0, "yaw": 0, "pitch": 0, "weapon": -1, "view": 1, "number": 1}
INPUT |= {"others_at": 0, "self_at": 0}


in_reactor = reactor_thread.call


def shoot_verdict(local_game, judge, target, said):
    """Tell a blind game of a hit by the judging gun, as its game would."""
    event = np.zeros(1, local_game.host.game["events"].dtype)
    event["kind"], event["slot"], event["other"] = EventKind.VERDICT, judge.slot, target.slot
    event["what"] = said == "human"
    for listener in local_game.host.listeners:
        listener(event)


def write_trace(folder):
    """Write a person's run across DM-Box, which is enough for two clips of two seconds. Returns its file."""
    rows = [f"{tick / 4},{-450 + 50 * tick},-300,44,0" for tick in range(18)]
    file = folder / "p1-DM-Box-1.csv"
    file.write_text("\n".join(["t,x,y,z,yaw", *rows]))
    return file


def fetch(address, route):
    """Return what a page's server answers to one of its data routes."""
    with build_opener(ProxyHandler({})).open(address + route, timeout=30) as answer:
        return json.load(answer)


def wait_for(done, pause=time.sleep, seconds=60):
    deadline = time.monotonic() + seconds
    while not (outcome := done()):
        assert time.monotonic() < deadline
        pause(0.02)
    return outcome


class Game:
    def __init__(self, settings, saver, code, blind):
        reactor, self.failures = reactor_thread.get_reactor(), []
        compile_fight(settings)
        if saver:
            saver.compile()
        parts = reactor, settings, saver, lambda host: None, self.failures.append
        self.local_game = BlindGame(*parts, blind) if blind else LocalGame(*parts)
        self.room = Room(reactor, self.local_game, "127.0.0.1")
        self.room.server.code, self._is_open = code, True
        in_reactor(lambda: (self.room.server.listen(0), self.local_game.clock.start()))
        self.address = self.room.server.address

    def names(self):
        return in_reactor(lambda: [member.name for member in self.local_game.host.members.values()])

    def pawn(self, name):
        return next((one.pawn for one in list(self.local_game.host.members.values()) if one.name == name), None)

    def place(self, pawn, x, y):
        in_reactor(lambda: pawn.location.__setitem__(..., (x, y, 44)))

    def add_dummy(self, name, x, y, yaw):
        def add():
            pawn = self.local_game.host.join(Seat(EXTERNAL, name), Control.COMMANDS).pawn
            pawn.has_start, pawn.location, pawn.yaw = True, (x, y, 44), yaw
            return pawn

        return in_reactor(add)

    def close(self):
        if self._is_open:
            self._is_open = False
            in_reactor(lambda: (self.local_game.clock.stop(), self.room.close()))


@contextmanager
def a_game(map_name=RANGE, bots=(), seconds=600, frags=0, saver=None, code="", votes=None, people=1, **more):
    """With a file for its `votes`, the match is blind."""
    blind = votes and BlindSettings(VoteFile(votes), tuple(seat.name for seat in bots), people)
    game = Game(FightSettings(load_level(map_name), tuple(bots), seconds, frags=frags, **more), saver, code, blind)
    try:
        yield game
    finally:
        game.close()
    assert not game.failures


class Client:
    def __init__(self, socket):
        self.socket = socket

    def say(self, **message):
        self.socket.send(json.dumps(message))

    def next(self, kind, suits=lambda message: True):
        deadline = time.monotonic() + 30
        while True:
            message = json.loads(self.socket.recv(timeout=deadline - time.monotonic()))
            if message["type"] == kind and suits(message):
                return message

    def play(self, name, token="", code=""):
        """Returns once it has spawned."""
        self.say(type="hello", token=token, code=code)
        self.token = self.next("welcome")["token"]
        self.say(type="play", name=name)
        self.slot = self.next("frame", lambda message: message["own"] and message["own"]["view"])["own"]["slot"]
        return self

    def is_answered(self, number):
        self.say(**INPUT | {"number": number})
        return self.next("frame", lambda message: message["own"]["answered"] == number)


@contextmanager
def client_of(address, **options):
    with connect(f"ws://{urlsplit(address).netloc}/socket", proxy=None, max_queue=None, **options) as socket:
        yield Client(socket)

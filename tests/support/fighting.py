"""A game of `fight` on a loopback port of this process, and a client of it that is no browser."""

import json
import time
from contextlib import contextmanager
from urllib.parse import urlsplit

import numpy as np
from websockets.sync.client import connect

from gamebots_client.net import reactor_thread
from gamebots_client.play.match import EXTERNAL, Seat
from gamebots_sim.host.host import Control
from gamebots_sim.maps.loading import load_level
from gamebots_sim.state.game import EventKind
from neatbots.pages.fight.blind import BlindGame, Panel
from neatbots.pages.fight.match import FightSettings, LocalGame, compile_fight
from neatbots.pages.fight.room import Room
from neatbots.recordings.people.votes import VoteFile
from tests.support.rig import RANGE

HOSTILE = "<img src=x>[red]"
INPUT = {"type": "input", "keys": 0, "yaw": 0, "pitch": 0, "weapon": -1, "view": 1, "number": 1}
INPUT |= {"others_at": 0, "self_at": 0}


def in_reactor(work):
    async def run():
        return work()

    return reactor_thread.run(run())


def shoot_verdict(venue, judge, target, said):
    """Tell a blind venue of a hit by the judging gun, as its game would."""
    event = np.zeros(1, venue.host.game["events"].dtype)
    event["kind"], event["slot"], event["other"] = EventKind.VERDICT, judge.slot, target.slot
    event["what"] = said == "human"
    for listener in venue.host.listeners:
        listener(event)


def wait_for(done, pause=time.sleep, seconds=60):
    deadline = time.monotonic() + seconds
    while not (outcome := done()):
        assert time.monotonic() < deadline
        pause(0.02)
    return outcome


class Game:
    def __init__(self, fixture, saver, code, panel):
        reactor, self.failures = reactor_thread.get_reactor(), []
        compile_fight(fixture)
        parts = reactor, fixture, saver, lambda host: None, self.failures.append
        self.venue = BlindGame(*parts, panel) if panel else LocalGame(*parts)
        self.room = Room(reactor, self.venue, "127.0.0.1")
        self.room.server.code, self._is_open = code, True
        in_reactor(lambda: (self.room.server.listen(0), self.venue.clock.start()))
        self.address = self.room.server.address

    def names(self):
        return in_reactor(lambda: [member.name for member in self.venue.host.members.values()])

    def pawn(self, name):
        return next((one.pawn for one in list(self.venue.host.members.values()) if one.name == name), None)

    def place(self, pawn, x, y):
        in_reactor(lambda: pawn.location.__setitem__(..., (x, y, 44)))

    def add_dummy(self, name, x, y, yaw):
        def add():
            pawn = self.venue.host.join(Seat(EXTERNAL, name), Control.COMMANDS).pawn
            pawn.has_start, pawn.location, pawn.yaw = True, (x, y, 44), yaw
            return pawn

        return in_reactor(add)

    def close(self):
        if self._is_open:
            self._is_open = False
            in_reactor(lambda: (self.venue.clock.stop(), self.room.close()))


@contextmanager
def a_game(map_name=RANGE, bots=(), seconds=600, frags=0, saver=None, code="", votes=None, people=1, **more):
    """With a file for its `votes`, the match is blind."""
    panel = votes and Panel(VoteFile(votes), tuple(seat.name for seat in bots), people)
    game = Game(FightSettings(load_level(map_name), tuple(bots), seconds, frags, **more), saver, code, panel)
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

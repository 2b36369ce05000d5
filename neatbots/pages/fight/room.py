"""The people in a game: who may come in, what their pages ask for, and what each page is told."""

import logging
import secrets
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from pydantic import ValidationError

from gamebots_client.play.modes import BLUE, MODES
from gamebots_client.play.percepts import MAX_PLAYERS
from gamebots_sim.host.host import Host, HostedPlayer
from gamebots_sim.modes.gather import SIGHT_RANGE
from neatbots.pages.fight import messages
from neatbots.pages.fight.blind import BlindGame
from neatbots.pages.fight.disguise import Disguise
from neatbots.pages.fight.hosted_game import HostedGame, MustWait
from neatbots.pages.page_data import level_json
from neatbots.pages.site import PageServer
from neatbots.pages.sockets import PageSocket
from neatbots.recordings.people.identity import NAME_NEEDED, is_anonymous, with_number
from neatbots.recordings.replays.frame_data import compact, frame_as_data
from neatbots.recordings.replays.frames import UNKNOWN, Camera, Frame

log = logging.getLogger(__name__)

HELLO_SECONDS = 10.0  # A page that has not said hello within this many real seconds is dropped.
MOST_REMEMBERED = 1000  # People who are remembered. Beyond this, the earliest of those who have left is forgotten.


@dataclass(eq=False)
class Person:
    """Somebody who has opened the page. They are remembered after they leave, since they may come back."""

    token: str = field(default_factory=lambda: secrets.token_urlsafe(16))
    name: str = ""
    page: PageSocket | None = None
    member: HostedPlayer | None = None
    playing: bool = False  # Whether their page has captured the mouse.
    # What they had when they left this match, to restore if they return.
    score_and_deaths: tuple[int, int] | None = None


class Room:
    """Connects browser pages to a game: it admits people, passes on their input, and sends every page the frames.

    Only the reactor's thread may call its methods.

    Args:
        reactor: The Twisted reactor that serves the page.
        game: The game that people join.
        host: The network address to listen on.
    """

    def __init__(self, reactor: Any, game: HostedGame, host: str) -> None:
        self._reactor = reactor
        self._game = game
        self._host = game.host
        self._camera = Camera()
        self._disguise = Disguise()
        self._blind = game if isinstance(game, BlindGame) else None
        self.server = PageServer(reactor, "fight.html", host)
        self.server.add_route("level.json", lambda query: level_json(self._host.level, self._host.mode))
        self.server.add_socket(self)
        self._people: dict[str, Person] = {}
        self._present: dict[PageSocket, Person] = {}
        self._deadlines: dict[PageSocket, Any] = {}  # The timers of the pages that have not yet said hello.
        self._match = 0
        self._status = ""
        self._shown: tuple[object, ...] = ()
        game.tick_listeners.append(self._tick)
        level_json(self._host.level)  # Bake the lighting into the cache now, since doing so later would stall the game.

    def opened(self, socket: PageSocket) -> None:
        """Give a newly connected page a few seconds to say hello."""
        self._deadlines[socket] = self._reactor.callLater(
            HELLO_SECONDS, socket.drop, "This page took too long to connect."
        )

    def closed(self, socket: PageSocket) -> None:
        """Take a disconnected page's person out of the game, and remember their score in case they return."""
        self._forget_deadline(socket)
        if person := self._present.pop(socket, None):
            if member := self._member_of(person):
                person.score_and_deaths = int(member.pawn["score"]), int(member.pawn["deaths"])
                if self._game.status().phase != "over":  # The results keep everyone who was there at the end.
                    self._game.remove_person(member)
                    log.info("%s left.", person.name)
            if self._blind:
                self._blind.forget_person(person.token)
            person.page = None
            person.member = None
            person.playing = False

    def _forget_deadline(self, socket: PageSocket) -> None:
        deadline = self._deadlines.pop(socket, None)
        if deadline and deadline.active():
            deadline.cancel()

    def heard(self, socket: PageSocket, text: str) -> None:
        """Act on a message from a page. A page that sends an invalid message, or one out of turn, is dropped."""
        try:
            message = messages.MESSAGE.validate_json(text)
        except ValidationError:
            return socket.drop("This page sent a message that the server does not know.")
        person = self._present.get(socket)
        if isinstance(message, messages.Hello) and person is None:
            return self._greet(socket, message)
        if isinstance(message, messages.Hello) or person is None:
            return socket.drop("This page sent a message out of turn.")
        member = self._member_of(person)
        match message:
            case messages.InputMessage() if member and member.controls and person.playing:
                member.controls.give(message.as_input())
            case messages.PlayRequest() if self._game.status().phase != "over":
                self._seat(person, socket, messages.cleaned(message.name))
            case messages.PauseRequest():
                person.playing = False
                if member and member.controls:
                    member.controls.let_go()
            case messages.RematchRequest():
                self._game.rematch()
                self._follow_game()

    def _greet(self, socket: PageSocket, hello: messages.Hello) -> None:
        if not self.server.admits(hello.code):
            return socket.drop("That is not this game's code." if hello.code else "This game needs a code.", code=True)
        person = self._people.get(hello.token) or Person()
        if person.page:
            person.page.drop("You have joined from another page.")
        if len(self._present) >= MAX_PLAYERS:
            return socket.drop("The game is full.")
        self._forget_deadline(socket)
        person.page = socket
        self._present[socket] = person
        self._people[person.token] = person
        if len(self._people) > MOST_REMEMBERED:
            del self._people[next(token for token, other in self._people.items() if other.page is None)]
        socket.send(compact({"type": "welcome", "token": person.token}))
        self._status = ""
        self._shown = ()

    def _seat(self, person: Person, socket: PageSocket, name: str) -> None:
        if self._member_of(person) is None:
            if self._blind and is_anonymous(name) and not self._blind.seated(person.token):
                return socket.notify(NAME_NEEDED)
            taken = {member.name.casefold() for member in self._game.host.members.values() if not self._blind}
            person.name = with_number(name, lambda one: one.casefold() in taken)
            try:
                member = self._game.add_person(person.name, person.token)
            except MustWait as reason:
                return socket.notify(str(reason))
            if member is None:
                return socket.drop("The game is full.")
            self._follow_game()
            if person.score_and_deaths and not self._blind and not MODES[self._host.mode].roles:
                self._game.host.come_back(member, *person.score_and_deaths)
            person.member = member
            self._shown = ()
            log.info("%s joined.", person.name)
        person.playing = True

    def _member_of(self, person: Person) -> HostedPlayer | None:
        """Return the person's player, or None if a control connection has kicked it or the match has changed."""
        self._follow_game()
        member = person.member
        return member if member and self._game.host.members.get(member.slot) is member else None

    def _follow_game(self) -> None:
        if self._game.host is not self._host:
            self._host = self._game.host
            self._match += 1
            self._camera = Camera()
            self._disguise = Disguise()
            for person in self._people.values():
                person.member = self._blind.seated(person.token) if self._blind and person.page else None
                person.playing = person.playing and person.member is not None
                person.score_and_deaths = None

    def _tick(self) -> None:
        self._follow_game()
        for socket, person in list(self._present.items()):
            if person.member and not self._member_of(person):
                socket.drop("The server has removed you from the game.")
        self._game.attend(any(person.playing for person in self._present.values()))
        host = self._host
        status = self._game.status()
        votes: dict[str, object] = {}
        if self._blind:
            self._blind.note_away(person.token for person in self._present.values() if not person.playing)
            votes = self._blind.public_news()
        told = compact({"type": "status", "match": self._match, "map": host.level.name} | status._asdict() | votes)
        if told != self._status:
            self._status = told
            for socket in list(self._present):
                socket.send(told)
        shown = (self._match, host.time, *host.members)
        if shown != self._shown:
            self._shown = shown
            self._send_frame()

    def _send_frame(self) -> None:
        host = self._host
        frame = self._camera.take(host.snapshot(), host.members)
        frame.poses["health"] = UNKNOWN
        if self._blind:
            self._disguise.apply(frame)
        if MODES[host.mode].has_own_enemies:
            _hide_far_enemies(frame, host)
        left = self._game.seconds_left()
        shared = compact({"type": "frame", "frame": frame_as_data(frame), "left": left and round(left, 1)})
        for socket, person in list(self._present.items()):
            socket.send(f'{shared[:-1]},"own":{compact(self._own_news(person.member))}}}')

    def _own_news(self, member: HostedPlayer | None) -> dict[str, object] | None:
        """Return what only this player's own page is told."""
        if member is None or member.controls is None:
            return None
        return {
            "slot": member.slot,
            "view": member.controls.view,
            "answered": member.controls.last.number,
            **self._host.kit_of(member)._asdict(),
            **(self._blind.private_news(member) if self._blind else {}),
        }

    def close(self) -> None:
        """Disconnect every page, and stop serving."""
        for socket in [*self._present, *self._deadlines]:
            socket.drop("The server has stopped.")
        self.server.close()


def _hide_far_enemies(frame: Frame, host: Host) -> None:
    """Hide the level's own enemies that are further from every person than bots can see.

    Once no person is alive, all are shown.
    """
    eyes = [member.pawn["location"] for member in host.members.values() if member.controls and member.pawn["alive"]]
    if eyes and frame.game_status:
        gaps = np.linalg.norm(frame.poses["location"][:, None] - np.array(eyes), axis=2).min(axis=1)
        hidden = (gaps > SIGHT_RANGE) & (np.array(frame.game_status.teams) == BLUE)
        frame.poses["alive"][hidden] = False
        frame.poses["location"][hidden] = 0.0

"""Connects browser pages to a game: who may come in, what their pages ask for, and when the next match begins."""

import logging
from collections.abc import Mapping
from typing import Any

from pydantic import ValidationError

from gamebots_client.play.modes import MODES
from gamebots_client.play.percepts import MAX_PLAYERS
from gamebots_sim.host.host import HostedPlayer
from neatbots.pages.fight import messages
from neatbots.pages.fight.blind import BlindGame
from neatbots.pages.fight.hosted_game import HostedGame, MustWait
from neatbots.pages.fight.lobby import Lobby
from neatbots.pages.fight.match_feed import MatchFeed
from neatbots.pages.fight.people import Attendance, Person
from neatbots.pages.page_data import level_json, physics_json
from neatbots.pages.site import PageServer
from neatbots.pages.sockets import PageSocket
from neatbots.recordings.people.identity import NAME_NEEDED, is_anonymous, with_number
from neatbots.recordings.replays.frame_data import compact

log = logging.getLogger(__name__)

HELLO_SECONDS = 10.0  # A page that has not said hello within this many real seconds is dropped.


class Room:
    """Connects browser pages to a game: it admits people, passes on their input, and sends every page the frames.

    Only the reactor's thread may call its methods.

    Args:
        reactor: The Twisted reactor that serves the page.
        game: The game that people join. With None there is no match yet, and the lobby must start one.
        host: The network address to listen on.
        lobby: Where the next match is chosen, or None if people cannot choose it.
    """

    def __init__(self, reactor: Any, game: HostedGame | None, host: str, lobby: Lobby | None = None) -> None:
        self._reactor = reactor
        self._lobby = lobby
        self._game: HostedGame | None = None
        self._blind: BlindGame | None = None
        self._feed: MatchFeed | None = None
        self._people = Attendance(reactor.seconds)
        self._deadlines: dict[PageSocket, Any] = {}  # The timers of the pages that have not yet said hello.
        self._told: dict[PageSocket, dict[str, str]] = {}  # The last message of each kind that each page was sent.
        self._shown: tuple[object, ...] = ()
        self.server = PageServer(reactor, "fight.html", host)
        self.server.add_route("level.json", lambda query: level_json(self.match.host.level, self.match.host.mode))
        self.server.add_route("physics.json", lambda query: physics_json(self.match.host.level))
        self.server.add_route("farewell.json", self._farewell)
        self.server.add_socket(self)
        if lobby:
            self.server.add_route("catalogue.json", lambda query: compact(lobby.catalogue.as_data()))
            lobby.listeners.append(self._gather)
        if game:
            self.open_game(game)

    def open_game(self, game: HostedGame) -> None:
        """Let people join a game. A room has only one game, which may play many matches."""
        self._game = game
        self._blind = game if isinstance(game, BlindGame) else None
        game.tick_listeners.append(lambda: self._tick(game))
        self._follow_game()
        level_json(game.host.level)  # Bake the lighting into the cache now, since doing so later would stall the game.

    @property
    def match(self) -> MatchFeed:
        """The match that is being played, or was played last. Asking before the first raises ValueError."""
        if self._feed is None:
            raise ValueError("no match has begun")
        return self._feed

    def _farewell(self, query: Mapping[str, str]) -> str:
        """Say why a page was dropped. One that had stalled lost that message, among all else that it had not read."""
        person = self._people.with_token(query.get("token", ""))
        return compact({"reason": person.farewell if person else ""})

    def opened(self, socket: PageSocket) -> None:
        """Give a newly connected page a few seconds to say hello."""
        self._deadlines[socket] = self._reactor.callLater(
            HELLO_SECONDS, socket.drop, "This page took too long to connect."
        )

    def closed(self, socket: PageSocket) -> None:
        """Take a disconnected page's person out of the game, and remember their score in case they return."""
        self._forget_deadline(socket)
        self._told.pop(socket, None)
        person = self._people.leave(socket)
        if person is None or self._game is None:
            return
        member = self._member_of(person)
        if member is None or self._game.status().phase != "over":  # The results keep everyone who was there at the end.
            person.member = None
            if member:
                person.score_and_deaths = int(member.pawn["score"]), int(member.pawn["deaths"])
                self._game.remove_person(member)
                log.info("%s left.", person.name)
        if self._blind:
            self._blind.forget_person(person.token)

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
        person = self._people.present.get(socket)
        if isinstance(message, messages.Hello) and person is None:
            return self._greet(socket, message)
        if isinstance(message, messages.Hello) or person is None:
            return socket.drop("This page sent a message out of turn.")
        member = self._member_of(person)
        match message:
            case messages.InputMessage() if member and member.controls and person.playing:
                member.controls.give(message.as_input())
            case messages.PlayRequest() if self._game and self._game.status().phase != "over":
                self._seat(self._game, person, socket, messages.cleaned(message.name))
            case messages.PauseRequest():
                person.playing = False
                if member and member.controls:
                    member.controls.let_go()
            case messages.NameMessage() if member is None:
                person.name = messages.cleaned(message.name)
            case messages.ReadyMessage() if self._can_start():
                self._people.set_ready(person)
                if message.at_once and self._people.may_start_alone(person):
                    self._start_next()
            case messages.LobbyRequest() | messages.ChoiceMessage() if self._lobby and person is self._people.host:
                self._change_match(self._lobby, socket, message)
        if not isinstance(message, messages.InputMessage):
            self._gather()

    def _greet(self, socket: PageSocket, hello: messages.Hello) -> None:
        if not self.server.admits(hello.code):
            return socket.drop("That is not this game's code." if hello.code else "This game needs a code.", code=True)
        person = self._people.recognise(hello.token, hello.earlier)
        if person.page:
            person.page.drop("You have joined from another page.")
        if len(self._people.present) >= MAX_PLAYERS:
            return socket.drop("The game is full.")
        self._forget_deadline(socket)
        self._people.arrive(person, socket)
        self._told[socket] = {}
        socket.send(compact({"type": "welcome", "token": person.token}))
        self._shown = ()
        self._gather()

    def _seat(self, game: HostedGame, person: Person, socket: PageSocket, name: str) -> None:
        if self._member_of(person) is None:
            if self._blind and is_anonymous(name) and not self._blind.seated(person.token):
                return socket.notify(NAME_NEEDED)
            taken = {member.name.casefold() for member in game.host.members.values() if not self._blind}
            person.name = with_number(name, lambda one: one.casefold() in taken)
            try:
                member = game.add_person(person.name, person.token)
            except MustWait as reason:
                return socket.notify(str(reason))
            if member is None:
                return socket.drop("The game is full.")
            self._follow_game()
            if person.score_and_deaths and not self._blind and not MODES[game.host.mode].roles:
                game.host.come_back(member, *person.score_and_deaths)
            person.member = member
            self.match.scorecard.add_person(member, person.token)
            self._shown = ()
            log.info("%s joined.", person.name)
        person.playing = True

    def _member_of(self, person: Person) -> HostedPlayer | None:
        """Return the person's player, or None if a control connection has kicked it or the match has changed."""
        self._follow_game()
        member = person.member
        return member if member and self.match.host.members.get(member.slot) is member else None

    def _follow_game(self) -> None:
        if self._game and (self._feed is None or self._game.host is not self._feed.host):
            self._feed = MatchFeed(self._game)
            self._people.ask_again()
            for person in self._people:
                person.member = self._blind.seated(person.token) if self._blind and person.page else None
                person.playing = person.playing and person.member is not None
                person.score_and_deaths = None

    def _change_match(
        self, lobby: Lobby, socket: PageSocket, message: messages.LobbyRequest | messages.ChoiceMessage
    ) -> None:
        """Open the lobby or change its choice, as the host asks. Opening it ends a match that is under way."""
        if isinstance(message, messages.LobbyRequest):
            if self._game and not lobby.is_open and self._game.status().rematch:
                self._game.abandon()
                lobby.open()
                self._people.ask_again()
        elif not lobby.catalogue.offers(message.choice):
            socket.drop("This page chose something that the server does not offer.")
        elif lobby.is_open and message.choice != lobby.choice:
            lobby.choose(message.choice)
            self._people.ask_again()

    def _can_start(self) -> bool:
        """Return whether there is a next match that people may agree to."""
        if self._lobby and self._lobby.is_open:
            return True
        return self._game is not None and self._game.status().phase == "over" and self._game.status().rematch

    def _start_next(self) -> None:
        if self._lobby and self._lobby.is_open:
            self._lobby.start()
        elif self._game:
            for person in self._people.unready:
                if self._blind:  # They would stand in the match as idle bodies.
                    self._blind.forget_person(person.token)
            self._game.rematch()
        self._follow_game()

    def _gather(self) -> None:
        """Start the next match if everybody has agreed to it, and tell each page who hosts and who is waited for."""
        people = self._people
        if people.all_agree and self._can_start():
            self._start_next()
        # In a blind match, names are kept back until its end.
        unready = people.unready if self._can_start() else []
        lobby = self._lobby.news() if self._lobby else None
        host = people.host
        for socket, person in people.present.items():
            news = {
                "type": "room",
                "isHost": person is host,
                "host": host.name if host and lobby else "",
                "isReady": person.ready_since is not None,
                "readyCount": len(people.present) - len(people.unready),
                "waitingFor": [other.name for other in unready if other is not person],
                "mayStartAlone": people.may_start_alone(person),
                "lobby": lobby,
            }
            self._tell(socket, "room", compact(news))

    def _tell(self, socket: PageSocket, kind: str, message: str) -> None:
        """Send a page a message, unless it is the same as the last of its kind."""
        told = self._told.get(socket, {})
        if told.get(kind) != message:
            told[kind] = message
            socket.send(message)

    def _tick(self, game: HostedGame) -> None:
        self._follow_game()
        for socket, person in self._people.present.items():
            if person.member and not self._member_of(person):
                socket.drop("The server has removed you from the game.")
        present = self._people.present
        game.attend(any(person.playing for person in present.values()))
        if self._blind:
            self._blind.note_away(person.token for person in present.values() if not person.playing)
        feed = self.match
        shown = (feed, feed.host.time, *feed.host.members)
        frame_for = feed.take_frame() if shown != self._shown else None
        self._shown = shown
        status = feed.status_message()
        for socket, person in present.items():
            self._tell(socket, "status", status)
            if frame_for:
                socket.send(frame_for(person.member))
        self._gather()  # This comes last, so that a page hears of a blind match's end before it hears any names.

    def close(self) -> None:
        """Disconnect every page, and stop serving."""
        for socket in [*self._people.present, *self._deadlines]:
            socket.drop("The server has stopped.")
        self.server.close()

"""The matches of `neatbots fight`: bots, limits and a clock that runs only while someone is playing."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from gamebots_client.kernels.rng import derive_seed
from gamebots_client.level.catalogue import TIME_DILATION
from gamebots_client.play.match import EXTERNAL, Conditions, PlayerFactory, Seat
from gamebots_client.play.modes import DEATHMATCH, GATHER, RED, ModeName
from gamebots_sim.host.clock import Clock
from gamebots_sim.host.host import Control, Host, HostedPlayer
from gamebots_sim.level import Level
from gamebots_sim.state.rules import MOMENT
from neatbots.pages.fight.hosted_game import STEP, MustWait, Status
from neatbots.pages.fight.saving import MatchSaver
from neatbots.players.composite import CompositePlayer
from neatbots.players.difficulty import AutoDifficulty
from neatbots.players.games import GAMES


class FightSettings(NamedTuple):
    level: Level
    bots: tuple[Seat, ...]
    seconds: float  # These are real seconds.
    frags: int = 0  # Zero means no limit.
    seed: int = 0
    auto: AutoDifficulty | None = None  # It steers the bots whose difficulty is left to it.
    mode: ModeName = DEATHMATCH
    role: str = ""  # In Defend and Gather, a person takes the place of a bot with this role.
    friendly_fire: float = 0.0

    def players(self) -> PlayerFactory:
        return partial(CompositePlayer, auto=self.auto) if self.auto else CompositePlayer


class LocalGame:
    """`on_end` hears of each finished match, and `on_failure` of whatever stops the game, such as a plugin's fault."""

    def __init__(
        self,
        reactor: Any,
        fixture: FightSettings,
        saver: MatchSaver | None,
        on_end: Callable[[Host], None],
        on_failure: Callable[[Exception], None],
    ) -> None:
        self._fixture, self._saver, self._on_end, self._on_failure = fixture, saver, on_end, on_failure
        self._listeners: list[Callable[[], None]] = []
        self._matches = 0
        self.clock = Clock(reactor, STEP / TIME_DILATION, self._tick)
        self._begin()

    def _new_host(self) -> Host:
        return new_host(self._fixture, self._matches)

    def _begin(self) -> None:
        self.host, self._over, self._attended = self._new_host(), False, False
        self._matches += 1
        if self._saver:
            self._saver.begin(self.host)

    def _tick(self) -> None:
        try:
            if self.status().phase == "running":
                self._step()
            for listener in self._listeners:
                listener()
        except Exception as failure:
            self.clock.stop()
            self._on_failure(failure)

    def _step(self) -> None:
        self.host.step(STEP)
        if self._saver:
            self._saver.note_step()
        scores: tuple[list[int], list[int]] = [], []  # These are the bots' and the people's.
        for member in self.host.members.values():
            scores[member.controls is not None].append(int(member.pawn["score"]))
        standings = self.host.rules.standings(self.host.game)
        if self._fixture.mode != DEATHMATCH:  # The people are all on red.
            scores = standings[1:], standings[:1]
        if self._fixture.auto:
            self._fixture.auto.note(self.host.time, *scores)
        if (
            self.seconds_left() < MOMENT
            or 0 < self._fixture.frags <= max(standings, default=0)
            or self.host.game["over"]
        ):
            self._over = True
            for listener in self._listeners:  # The pages hear of the end before the files are written.
                listener()
            self._on_end(self.host)

    def on_tick(self, listener: Callable[[], None]) -> None:
        self._listeners.append(listener)

    def status(self) -> Status:
        status = Status("running" if self._attended else "paused", STEP, TIME_DILATION, self._fixture.frags, True)
        return status._replace(phase="over") if self._over else status

    def seconds_left(self) -> float:
        return max(self._fixture.seconds - self.host.time / TIME_DILATION, 0.0)

    def add_person(self, name: str, key: str) -> HostedPlayer | None:
        seat = Seat(EXTERNAL, name, team=RED)
        member = self._take_over(name) if self._fixture.mode == GATHER else self.host.join(seat, Control.PERSON)
        if member and self._saver:
            self._saver.add_person(member, key, name)
        return member

    def _take_over(self, name: str) -> HostedPlayer:
        for member, seat in zip(self.host.members.values(), self._fixture.bots):
            if seat.role == self._fixture.role and not member.controls and not member.pawn["deaths"]:
                self.host.hand_over(member, name)
                return member
        raise MustWait(f"No {self._fixture.role} is free in this game.")

    def remove_person(self, member: HostedPlayer) -> None:
        if self._fixture.mode == GATHER:
            self.host.take_back(member, self._fixture.bots[member.slot])
        else:
            self.host.leave(member)

    def attend(self, is_anyone_playing: bool) -> None:
        self._attended = is_anyone_playing

    def rematch(self) -> None:
        if self._over:
            self._begin()


def new_host(fixture: FightSettings, number: int = 0) -> Host:
    host = Host(fixture.level, derive_seed("fight", fixture.seed, number), fixture.players(), fixture.mode)
    host.set_conditions(Conditions(weapon_stay=GAMES[fixture.mode].weapon_stay, friendly_fire=fixture.friendly_fire))
    for seat in fixture.bots:
        host.join(seat, Control.PLAYER)
    return host


def compile_fight(fixture: FightSettings) -> None:
    """Play a second of a match that nobody sees, so that no person waits for the compiler."""
    host = new_host(fixture)
    person = host.join(Seat(EXTERNAL, role=fixture.role), Control.PERSON)
    for _ in range(round(1 / STEP)):
        host.step(STEP)
    host.compile_snapshots()
    if person:
        host.leave(person)

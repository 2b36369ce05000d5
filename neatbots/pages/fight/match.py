"""The matches of `neatbots fight`: bots, limits and a clock that runs only while someone is playing."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from functools import partial
from typing import Any

from gamebots_client.kernels.rng import derive_seed
from gamebots_client.level.catalogue import TIME_DILATION
from gamebots_client.play.match import EXTERNAL, Conditions, PlayerFactory, Seat
from gamebots_client.play.modes import DEATHMATCH, MODES, RED, ModeName
from gamebots_sim.host.clock import Clock
from gamebots_sim.host.host import Control, Host, HostedPlayer
from gamebots_sim.level import Level
from gamebots_sim.state.rules import MOMENT
from neatbots.pages.fight.hosted_game import STEP, MustWait, Phase, Status
from neatbots.pages.fight.saving import MatchSaver
from neatbots.players.composite import CompositePlayer
from neatbots.players.difficulty import AutoDifficulty


@dataclass(frozen=True)
class FightSettings:
    """The level, the bots and the rules of a series of matches."""

    level: Level
    bots: tuple[Seat, ...]
    seconds: float  # The length of a match, in real seconds.
    _: KW_ONLY
    frags: int = 0  # The score that ends a match. Zero means no limit.
    matches: int | None = None  # The number of matches after which there is no rematch. None means no limit.
    seed: int = 0
    auto: AutoDifficulty | None = None  # Adjusts the bots whose difficulty is automatic, by how the people are doing.
    mode: ModeName = DEATHMATCH
    role: str = ""  # In a game with roles, a person takes the place of a bot that has this role.
    friendly_fire: float = 0.0

    def players(self) -> PlayerFactory:
        """Return the factory of the bots' players, with automatic difficulty if that was asked for."""
        return partial(CompositePlayer, auto=self.auto) if self.auto else CompositePlayer


@dataclass(eq=False)
class LocalGame:
    """A `HostedGame` that plays one match after another in this process, and pauses while nobody is playing.

    Attributes:
        reactor: The Twisted reactor that runs the clock.
        settings: The level, the bots and the rules.
        saver: The recorder of the matches, or None if they are not saved.
        on_end: Called with the host of each match that finishes or is abandoned.
        on_failure: Called with any exception that stops the game, such as one from a user's bot.
    """

    reactor: Any
    settings: FightSettings
    saver: MatchSaver | None
    on_end: Callable[[Host], None]
    on_failure: Callable[[Exception], None]

    def __post_init__(self) -> None:
        self.tick_listeners: list[Callable[[], None]] = []
        self._begun = 0
        self._finished = 0
        self.clock = Clock(self.reactor, STEP / TIME_DILATION, self._tick)
        self._begin()

    def _new_host(self) -> Host:
        return new_host(self.settings, self._begun)

    def _begin(self) -> None:
        self._mode = MODES[self.settings.mode]
        self.host = self._new_host()
        self._over = False
        self._abandoned = False
        self._slots: dict[str, int] = {}  # In a game with roles, the body that each person has had, by their key.
        self._attended = False
        self._begun += 1
        if self.saver:
            self.saver.begin(self.host)

    def _tick(self) -> None:
        try:
            if self.status().phase == "running":
                self._step()
            for listener in self.tick_listeners:
                listener()
        except Exception as failure:
            self.clock.stop()
            self.on_failure(failure)

    def _step(self) -> None:
        self.host.step(STEP)
        if self.saver:
            self.saver.note_step()
        standings = self.host.rules.standings(self.host.game)
        if self.settings.auto:
            self.settings.auto.note(self.host.time, *self._scores_of_sides(standings))
        has_reached_limit = 0 < self.settings.frags <= max(standings, default=0)
        if self.seconds_left() < MOMENT or has_reached_limit or self.host.game["over"]:
            self._over = True
            self._finished += 1
            for listener in self.tick_listeners:  # The pages hear of the end before the files are written.
                listener()
            self.on_end(self.host)

    def _scores_of_sides(self, standings: list[int]) -> tuple[list[int], list[int]]:
        """Return the scores of the bots and of the people. With teams, the people are all on red."""
        if self._mode.has_teams:
            return standings[1:], standings[:1]
        members = self.host.members.values()
        bots = [int(member.pawn["score"]) for member in members if not member.controls]
        return bots, [int(member.pawn["score"]) for member in members if member.controls]

    def status(self) -> Status:
        """Return the match's phase, pace and frag limit, and whether another match may follow."""
        phase: Phase = "running" if self._attended else "paused"
        if self._over:
            phase = "over"
        is_last = self._finished == self.settings.matches
        return Status(
            phase,
            STEP,
            TIME_DILATION,
            self.settings.frags,
            rematch=not is_last,
            seconds=self.settings.seconds,
            difficulty=round(self.settings.auto(), 2) if self.settings.auto else None,
            role=self.settings.role,
            abandoned=self._abandoned,
            last=is_last,
        )

    def seconds_left(self) -> float:
        """Return the real seconds of play that are left in this match."""
        return max(self.settings.seconds - self.host.time / TIME_DILATION, 0.0)

    def add_person(self, name: str, key: str) -> HostedPlayer | None:
        """Add a person, and return their player, or None if the game is full. With roles, they take over a bot.

        Raises:
            MustWait: No living bot of the people's role is free.
        """
        seat = Seat(EXTERNAL, name, team=RED)
        member = self._take_over(name, key) if self._mode.roles else self.host.join(seat, Control.PERSON)
        if member and self.saver:
            self.saver.add_person(member, key, name)
        return member

    def _take_over(self, name: str, key: str) -> HostedPlayer:
        """Hand a person the body that they had before, alive or dead, or else a living bot's."""
        members = self.host.members
        seats = enumerate(self.settings.bots)
        living = [slot for slot, seat in seats if seat.role == self.settings.role and not members[slot].pawn["deaths"]]
        # A body that somebody has left is given away last, since they may come back to it.
        slots = (
            [self._slots[key]] if key in self._slots else sorted(living, key=lambda one: one in self._slots.values())
        )
        for slot in slots:
            if not members[slot].controls:
                self.host.hand_over(members[slot], name)
                self._slots[key] = slot
                return members[slot]
        raise MustWait(f"No {self.settings.role} is free in this game.")

    def remove_person(self, member: HostedPlayer) -> None:
        """Remove a person. In a game with roles, the bot that they took over plays on."""
        if self._mode.roles:
            self.host.take_back(member, self.settings.bots[member.slot])
        else:
            self.host.leave(member)

    def attend(self, is_anyone_playing: bool) -> None:
        """Run the match while somebody is playing, and pause it otherwise."""
        self._attended = is_anyone_playing

    def abandon(self) -> None:
        """End the match now, if it is under way. It does not count as finished."""
        if not self._over:
            self._over = True
            self._abandoned = True
            self.on_end(self.host)

    def rematch(self, settings: FightSettings | None = None) -> None:
        """Start the next match, if this one is over and was not the last. It may have other `settings`."""
        if self._over and self.status().rematch:
            self.settings = settings or self.settings
            self._begin()


def new_host(settings: FightSettings, number: int = 0) -> Host:
    """Create the host of a match with the bots in it. Each `number` in the series gives another seed."""
    host = Host(settings.level, derive_seed("fight", settings.seed, number), settings.players(), settings.mode)
    host.set_conditions(Conditions(weapon_stay=MODES[settings.mode].weapon_stay, friendly_fire=settings.friendly_fire))
    for seat in settings.bots:
        host.join(seat, Control.PLAYER)
    return host


def compile_fight(settings: FightSettings) -> None:
    """Compile the kernels by playing a second of a throwaway match, so that no person waits for the compiler."""
    host = new_host(settings)
    person = host.join(Seat(EXTERNAL, role=settings.role), Control.PERSON)
    for _ in range(round(1 / STEP)):
        host.step(STEP)
    host.compile_snapshots()
    if person:
        host.leave(person)

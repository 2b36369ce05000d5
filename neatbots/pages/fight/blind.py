"""The matches of `fight --blind`: who plays under which alias, their verdicts, and the unmasking at the end."""

import logging
import random
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from itertools import chain, count
from typing import Any, NamedTuple

from gamebots_client.kernels.records import Array
from gamebots_client.kernels.rng import derive_seed
from gamebots_client.level.catalogue import TIME_DILATION
from gamebots_client.play.match import EXTERNAL, Seat
from gamebots_client.play.percepts import MAX_PLAYERS
from gamebots_sim.host.blind_host import BlindHost
from gamebots_sim.host.host import Control, Host, HostedPlayer
from neatbots.errors import NeatbotsError
from neatbots.pages.fight.disguise import ALIASES
from neatbots.pages.fight.hosted_game import MustWait, Status
from neatbots.pages.fight.match import FightSettings, LocalGame
from neatbots.pages.fight.saving import MatchSaver
from neatbots.recordings.people.identity import bot_digest
from neatbots.recordings.people.votes import (
    Identity,
    Kind,
    Unfairness,
    Vote,
    VoteFile,
    accuracy_of,
    counted,
    explain_kept_apart,
    humanness_of,
)

log = logging.getLogger(__name__)

GRACE = 30.0  # For this many game seconds, and until the first verdict, a newcomer starts the match again.
LEAST_PEOPLE = 2  # One person alone knows that all the others are bots.


class Panel(NamedTuple):
    box: VoteFile
    labels: tuple[str, ...]  # The votes give each of the fixture's bots this name, which its copies share.
    people: int = 1  # A match waits until this many have joined.


class _Entrant(NamedTuple):
    name: str
    kind: Kind
    seat: Seat
    key: str | None = None  # Only a person has one.
    digest: str = ""  # Only a bot has one.

    @property
    def identity(self) -> Identity:
        return Identity(self.name, self.kind, self.digest)


class BlindGame(LocalGame):
    """Everybody is seated at the start, in a random order, since whoever came in later would be known for a person.

    For the same reason a person who leaves stays in the match as a body.
    """

    host: BlindHost

    def __init__(
        self,
        reactor: Any,
        fixture: FightSettings,
        saver: MatchSaver | None,
        on_end: Callable[[Host], None],
        on_failure: Callable[[Exception], None],
        panel: Panel,
    ) -> None:
        self._panel, self._people = panel, dict[str, str]()  # These are the names, by key, of those who are here.
        self._away: set[str] = set()
        self._bot_digests = [bot_digest(seat.player) for seat in fixture.bots]
        super().__init__(reactor, fixture, saver, on_end, on_failure)

    def _new_host(self) -> Host:
        fixture, seed = self._fixture, derive_seed("blind", self._fixture.seed, self._matches)
        host, rng = BlindHost(fixture.level, seed, fixture.players()), random.Random(seed)
        judging = {"judging": fixture.seconds * TIME_DILATION}
        entrants = [
            _Entrant(label, "bot", replace(seat, player={**seat.player, **judging}), digest=digest)
            for label, digest, seat in zip(self._panel.labels, self._bot_digests, fixture.bots)
        ]
        entrants += [_Entrant(name, "human", Seat(EXTERNAL), key) for key, name in self._people.items()]
        entrants = entrants[:MAX_PLAYERS]
        rng.shuffle(entrants)
        self._entrants, self._votes = entrants, dict[tuple[int, int], Vote]()  # A vote is under its two slots.
        self._unmasked: list[dict[str, object]] = []
        self._unmasked_at = -1  # The file had this many votes when those rows were made.
        for entrant, alias in zip(entrants, rng.sample(ALIASES, len(entrants))):
            host.join(replace(entrant.seat, name=alias), Control.PERSON if entrant.key else Control.PLAYER)
        host.listeners.append(partial(self._note_verdicts, host))
        return host

    def _begin(self) -> None:
        super()._begin()
        for slot, entrant in enumerate(self._entrants):
            if self._saver and entrant.key:
                self._saver.add_person(self.host.members[slot], entrant.key, entrant.name)

    def _note_verdicts(self, host: BlindHost, events: Array) -> None:
        for judge, target, says_human in host.verdicts_in(events):
            voter, judged = self._entrants[judge.slot], self._entrants[target.slot]
            vote = Vote(
                test="match",
                map=host.level.name,
                judge=voter.name,
                judge_is=voter.kind,
                judge_digest=voter.digest,
                player=judged.name,
                player_is=judged.kind,
                player_digest=judged.digest,
                said="human" if says_human else "bot",
                kept_apart=self._unfairness(judged),
            )
            self._votes[judge.slot, target.slot] = vote
            try:
                self._panel.box.cast(vote)
            except NeatbotsError as failure:  # A full disk does not end the game.
                log.warning("%s. It will be tried again.", failure)

    def _unfairness(self, target: _Entrant) -> Unfairness | None:
        playing = {one.key for one in self._entrants if one.key in self._people} - self._away
        if len(playing) < LEAST_PEOPLE:
            return "alone"
        if target.key and target.key not in playing:
            return "idle target"
        return None

    def note_away(self, keys: Iterable[str]) -> None:
        """These people's pages are open, but do not have the mouse."""
        self._away = set(keys)

    def _people_seated(self) -> int:
        return sum(one.key is not None for one in self._entrants)

    def status(self) -> Status:
        status = super().status()._replace(blind=True)
        missing = max(self._panel.people - self._people_seated(), 0)
        if missing:
            return status._replace(phase="paused", awaited=missing)
        return status._replace(practice=self._people_seated() < LEAST_PEOPLE)

    def seated(self, key: str) -> HostedPlayer | None:
        return next((self.host.members[slot] for slot, one in enumerate(self._entrants) if one.key == key), None)

    def add_person(self, name: str, key: str) -> HostedPlayer | None:
        if member := self.seated(key):
            self._people[key] = self._entrants[member.slot].name
            return member
        if len(self._fixture.bots) + len(self._people.keys() - {key}) >= MAX_PLAYERS:
            return None
        taken = {other for other_key, other in self._people.items() if other_key != key}
        names = chain([name], (f"{name} {number}" for number in count(2)))
        self._people[key] = next(one for one in names if one not in taken)
        if self._votes or self.host.time > GRACE:
            raise MustWait("A blind match cannot be joined once it is under way. You will play in the next.")
        self._begin()
        return self.seated(key)

    def forget_person(self, key: str) -> None:
        self._people.pop(key, None)

    def remove_person(self, member: HostedPlayer) -> None:
        if member.controls:
            member.controls.let_go()

    def private_news(self, member: HostedPlayer) -> dict[str, object]:
        said = [
            [target, vote.said, vote.is_right] for (judge, target), vote in self._votes.items() if judge == member.slot
        ]
        return {"verdicts": said, "aimed": self.host.aimed_at(member)}

    def unmasked(self) -> list[dict[str, object]]:
        """Once the match is over, there is a row for each slot, with figures of this match and of all that count."""
        saved = self._panel.box.votes
        if self._over and self._unmasked_at != len(saved):
            self._unmasked_at = len(saved)
            fair = counted(saved)
            self._unmasked = [self._unmask(slot, fair) for slot in range(len(self._entrants))]
        return self._unmasked

    def _unmask(self, slot: int, all_votes: list[Vote]) -> dict[str, object]:
        who = self._entrants[slot].identity
        on_it = [vote for (_, target), vote in self._votes.items() if target == slot]
        by_it = [vote for (judge, _), vote in self._votes.items() if judge == slot]
        return {
            "name": who.name,
            "kind": who.kind,
            "humanness": humanness_of(who, on_it).shown(),
            "accuracy": accuracy_of(who, by_it).shown(),
            "all_humanness": humanness_of(who, all_votes).shown(),
            "all_accuracy": accuracy_of(who, all_votes).shown(),
        }

    def kept_apart(self) -> list[str]:
        """Once the match is over, a sentence for each reason why some of its votes do not count."""
        return explain_kept_apart(self._votes.values()) if self._over else []

    def public_news(self) -> dict[str, object]:
        """What every page is told beside the status."""
        return {"unmasked": self.unmasked(), "notes": self.kept_apart(), "unsaved": len(self._panel.box.unsaved)}

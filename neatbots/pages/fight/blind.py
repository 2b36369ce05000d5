"""The blind matches of `fight`, in which people and bots play under aliases and judge which of them are human."""

import random
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

from gamebots_client.kernels.records import Array
from gamebots_client.kernels.rng import derive_seed
from gamebots_client.level.catalogue import TIME_DILATION
from gamebots_client.play.match import EXTERNAL, Seat
from gamebots_client.play.percepts import MAX_PLAYERS
from gamebots_sim.host.blind_host import BlindHost
from gamebots_sim.host.host import Control, Host, HostedPlayer
from neatbots.pages.fight.disguise import ALIASES
from neatbots.pages.fight.hosted_game import MustWait, Status
from neatbots.pages.fight.match import LocalGame
from neatbots.recordings.people import votes as voting
from neatbots.recordings.people.identity import bot_digest, with_number
from neatbots.recordings.people.votes import Identity, Unfairness, Vote, VoteFile, VoteTotals

# A newcomer restarts the match and joins it, if it is at most this many game seconds old and has no verdict.
GRACE = 30.0
LEAST_PEOPLE = 2  # Votes count only with this many people playing. One person alone knows that all others are bots.


class BlindSettings(NamedTuple):
    """What a blind match needs beyond its `FightSettings`."""

    vote_file: VoteFile
    labels: tuple[str, ...]  # The name under which each bot appears in the votes. Copies of one bot share a name.
    people: int = 1  # A match waits until this many people have joined.


class _Participant(NamedTuple):
    identity: Identity
    seat: Seat
    key: str | None = None  # The token that identifies a person, or None for a bot.


@dataclass(eq=False)
class BlindGame(LocalGame):
    """A game in which nobody is told who is a person.

    Everybody is seated at the start, in a random order, since whoever came in later would be known for a person. For
    the same reason a person who leaves stays in the match as a body.
    """

    blind: BlindSettings
    host: BlindHost = field(init=False, repr=False)

    def __post_init__(self) -> None:
        self._people: dict[str, str] = {}  # The names of the people who are here, by key.
        self._away: set[str] = set()
        self._bot_digests = [bot_digest(seat.player) for seat in self.settings.bots]
        super().__post_init__()

    def _new_host(self) -> Host:
        settings = self.settings
        seed = derive_seed("blind", settings.seed, self._begun)
        host = BlindHost(settings.level, seed, settings.players())
        rng = random.Random(seed)
        judging = {"judging": settings.seconds * TIME_DILATION}
        participants = [
            _Participant(Identity(label, "bot", digest), replace(seat, player={**seat.player, **judging}))
            for label, digest, seat in zip(self.blind.labels, self._bot_digests, settings.bots)
        ]
        for key, name in self._people.items():
            participants.append(_Participant(Identity(name, "human"), Seat(EXTERNAL), key))
        self._participants = participants[:MAX_PLAYERS]
        rng.shuffle(self._participants)
        self._votes: dict[tuple[int, int], Vote] = {}  # By the slots of the judge and the target.
        self._unmasked: list[dict[str, object]] = []
        self._unmasked_at = -1  # How many votes the file had when `_unmasked` was computed.
        for participant, alias in zip(self._participants, rng.sample(ALIASES, len(self._participants))):
            host.join(replace(participant.seat, name=alias), Control.PERSON if participant.key else Control.PLAYER)
        host.listeners.append(partial(self._note_verdicts, host))
        return host

    def _begin(self) -> None:
        super()._begin()
        for slot, participant in enumerate(self._participants):
            if self.saver and participant.key:
                self.saver.add_person(self.host.members[slot], participant.key, participant.identity.name)

    def _note_verdicts(self, host: BlindHost, events: Array) -> None:
        for judge, target, says_human in host.verdicts_in(events):
            voter = self._participants[judge.slot].identity
            judged = self._participants[target.slot]
            said = "human" if says_human else "bot"
            unfair = self._unfairness(judged)
            vote = Vote.by(voter, judged.identity, test="match", map=host.level.name, said=said, kept_apart=unfair)
            self._votes[judge.slot, target.slot] = vote
            self.blind.vote_file.cast_or_warn(vote)

    def _unfairness(self, target: _Participant) -> Unfairness | None:
        playing = {one.key for one in self._participants if one.key in self._people} - self._away
        if len(playing) < LEAST_PEOPLE:
            return "alone"
        if target.key and target.key not in playing:
            return "idle target"
        return None

    def note_away(self, keys: Iterable[str]) -> None:
        """Note the keys of the people whose pages are open but paused. Votes on them do not count."""
        self._away = set(keys)

    def _people_seated(self) -> int:
        return sum(one.key is not None for one in self._participants)

    def status(self) -> Status:
        """Return the match's status. It is paused until enough people join, and is practice for one person."""
        status = super().status()._replace(blind=True, difficulty=None)
        missing = max(self.blind.people - self._people_seated(), 0)
        if missing:
            return status._replace(phase="paused", awaited=missing)
        return status._replace(practice=self._people_seated() < LEAST_PEOPLE)

    def seated(self, key: str) -> HostedPlayer | None:
        """Return the player of the person with this key, or None if the person is not in this match."""
        return next((self.host.members[slot] for slot, one in enumerate(self._participants) if one.key == key), None)

    def add_person(self, name: str, key: str) -> HostedPlayer | None:
        """Give a returning person their player back, or restart the match with a newcomer in it.

        Returns:
            The person's player, or None if the game is full.

        Raises:
            MustWait: The match is too far along to restart. The person will be in the next one.
        """
        if member := self.seated(key):
            self._people[key] = self._participants[member.slot].identity.name
            return member
        if len(self.settings.bots) + len(self._people.keys() - {key}) >= MAX_PLAYERS:
            return None
        taken = {other for other_key, other in self._people.items() if other_key != key}
        self._people[key] = with_number(name, lambda one: one in taken)
        if self._votes or self.host.time > GRACE:
            raise MustWait("A blind match cannot be joined once it is under way. You will play in the next.")
        self._begin()
        return self.seated(key)

    def forget_person(self, key: str) -> None:
        """Leave a person out of later matches, because their page has closed."""
        self._people.pop(key, None)

    def remove_person(self, member: HostedPlayer) -> None:
        """Release the person's keys. The body stays in the match, since its removal would reveal a person."""
        if member.controls:
            member.controls.let_go()

    def private_news(self, member: HostedPlayer) -> dict[str, object]:
        """Return what only this player's page is told: their verdicts so far, and who is in their crosshair."""
        own = {target: vote for (judge, target), vote in self._votes.items() if judge == member.slot}
        said = [[target, vote.said, vote.is_right] for target, vote in own.items()]
        return {"verdicts": said, "aimed": self.host.aimed_at(member)}

    def unmasked(self) -> list[dict[str, object]]:
        """Return a row for each slot that says who it was, or no rows until the match is over.

        A row has the player's humanness and accuracy as a judge, both in this match and over all votes that count.
        """
        saved = self.blind.vote_file.votes
        if self._over and self._unmasked_at != len(saved):
            self._unmasked_at = len(saved)
            fair = voting.counted(saved)
            self._unmasked = [self._unmask(slot, fair) for slot in range(len(self._participants))]
        return self._unmasked

    def totals(self, slot: int) -> tuple[VoteTotals, VoteTotals]:
        """Return how human a player was judged to be in this match, and how accurate its own verdicts were."""
        who = self._participants[slot].identity
        on_it = [vote for (_, target), vote in self._votes.items() if target == slot]
        by_it = [vote for (judge, _), vote in self._votes.items() if judge == slot]
        return voting.humanness_of(who, on_it), voting.accuracy_of(who, by_it)

    def _unmask(self, slot: int, all_votes: list[Vote]) -> dict[str, object]:
        who = self._participants[slot].identity
        humanness, accuracy = self.totals(slot)
        return {
            "name": who.name,
            "kind": who.kind,
            "humanness": humanness.shown(),
            "accuracy": accuracy.shown(),
            "all_humanness": voting.humanness_of(who, all_votes).shown(),
            "all_accuracy": voting.accuracy_of(who, all_votes).shown(),
        }

    def kept_apart(self) -> list[str]:
        """Once the match is over, return a sentence for each reason why some of its votes do not count."""
        return voting.explain_kept_apart(self._votes.values()) if self._over else []

    def public_news(self) -> dict[str, object]:
        """Return the fields that a blind match adds to the status that every page is sent."""
        return {"unmasked": self.unmasked(), "notes": self.kept_apart(), "unsaved": len(self.blind.vote_file.unsaved)}

"""Lets people play against bots, in a browser."""

import gc
import logging
import os
import secrets
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from gamebots_client.net import reactor_thread
from gamebots_client.play.modes import DEATHMATCH, TEAM_NAMES, ModeName
from gamebots_client.play.percepts import MAX_PLAYERS
from gamebots_sim.host.clock import Clock
from gamebots_sim.host.host import Host
from gamebots_sim.maps.loading import load_level
from neatbots.api.arguments import USUAL_PAGE_PORT, Bots, PathLike, PathList, Plugins, Port, checked, refuse_given
from neatbots.api.bots import Difficulty, LimitsLike, changed_name, is_auto, load_changed
from neatbots.api.game_options import FilmedSeconds, Share, refuse_unsuited
from neatbots.api.results import Rows, StampedResult
from neatbots.api.served_page import ServedPage
from neatbots.errors import BadInput
from neatbots.files.tables import Stamp
from neatbots.pages.fight.autosave import RETRY_SECONDS, Autosave
from neatbots.pages.fight.blind import LEAST_PEOPLE, BlindGame, BlindSettings
from neatbots.pages.fight.lineup import MOST_BOTS, role_of_people, seat_bots
from neatbots.pages.fight.match import FightSettings, LocalGame, compile_fight
from neatbots.pages.fight.room import Room
from neatbots.pages.fight.saving import RECORDING_ENDING, MatchSaver, saver_named
from neatbots.pages.serving import PageRunner
from neatbots.pages.site import LOOPBACK
from neatbots.players.difficulty import AutoDifficulty
from neatbots.players.games import GAMES
from neatbots.recordings.people.votes import USUAL_FILE, Vote, VoteFile, VoteTotals
from neatbots.runs.home_map import home_map
from neatbots.runs.stamps import stamp_call

log = logging.getLogger(__name__)

Count = Annotated[int, Field(ge=1, le=MOST_BOTS)]


@dataclass(frozen=True, kw_only=True)
class FightPlayer:
    """How one player did in a match.

    Attributes:
        name: Its name in the game, which in a blind match is an alias.
        is_person: Whether a person played it.
        team: "red" or "blue", in a game with teams.
        score: Its own score.
        deaths: How often it died.
        humanness: In a blind match, its true name, and the share of people's verdicts that called it human.
        accuracy: In a blind match, the share of its own verdicts that were right.
    """

    name: str
    is_person: bool
    team: str | None
    score: int
    deaths: int
    humanness: VoteTotals | None = None
    accuracy: VoteTotals | None = None

    def as_row(self) -> dict[str, Any]:
        row = {name: getattr(self, name) for name in ("name", "is_person", "team", "score", "deaths")}
        for name, totals in (("humanness", self.humanness), ("accuracy", self.accuracy)):
            if totals:
                row["true_name"] = totals.name
                row[name] = totals.share.mean if totals.share else None
        return row


@dataclass(frozen=True, kw_only=True)
class FightMatch:
    """A match that was played to its end.

    Attributes:
        map: The level's name.
        players: Those who were there at the end, the best first.
        team_scores: Red's and blue's, in a game of rival teams.
        ending: How it ended, such as "enemies killed", in a game that brings its own enemies.
        difficulty: Where a difficulty of "auto" had come to.
        notes: In a blind match, a sentence for each reason why some of its votes do not count.
        saved_votes: How many votes the file of votes had by then.
    """

    map: str
    players: list[FightPlayer] = field(repr=False)
    team_scores: list[int] | None
    ending: str | None
    difficulty: float | None
    notes: list[str] = field(repr=False)
    saved_votes: int = field(repr=False)


@dataclass(frozen=True)
class SavedFiles:
    """The files that were written of some matches.

    Attributes:
        replays: One for each match, for `watch` and `load_match`.
        recordings: One for each person, for `imitate`, `judge` and `humanness`.
    """

    replays: list[Path]
    recordings: list[Path]

    @classmethod
    def among(cls, files: Sequence[Path]) -> "SavedFiles":
        recordings = [file for file in dict.fromkeys(files) if file.name.endswith(RECORDING_ENDING)]
        return cls([file for file in files if file not in recordings], recordings)


class FightResult(StampedResult):
    """What has been played on a page of `fight`.

    Attributes:
        matches: Those that were played to their end.
        saved: The files that `save` has written. They include a match that was broken off.
        votes: The votes that were cast in blind matches.
    """

    matches: list[FightMatch]
    saved: SavedFiles
    votes: list[Vote] = field(repr=False)

    @property
    def rows(self) -> Rows:
        """A row for each player in each match. The first match is number 1."""
        numbered = enumerate(self.matches, 1)
        return [{"match": number, **player.as_row()} for number, match in numbered for player in match.players]

    def as_data(self) -> dict[str, Any]:
        """Return the players' results, the votes and the files as plain data."""
        files = [str(file) for file in (*self.saved.replays, *self.saved.recordings)]
        return {"players": self.rows, "votes": [vote.as_row() for vote in self.votes], "files": files}


@checked
def fight(
    bots: Bots,
    *,
    map: PathLike | None = None,
    mode: ModeName | None = None,
    count: Count | None = None,
    allies: Annotated[int, Field(ge=0, le=15)] | None = None,
    role: str | None = None,
    friendly_fire: Share | None = None,
    seconds: FilmedSeconds = 300.0,
    frags: Annotated[int, Field(ge=0, le=10_000)] | None = None,
    matches: Annotated[int, Field(ge=1)] | None = None,
    difficulty: Difficulty | None = None,
    limits: LimitsLike | None = None,
    traces: PathList = (),
    blind: bool = False,
    people: Count | None = None,
    votes: PathLike | None = None,
    save: PathLike | None = None,
    host: str = LOOPBACK,
    port: Port = USUAL_PAGE_PORT,
    plugins: Plugins = (),
    on_match: Callable[[FightMatch], object] | None = None,
    on_saved: Callable[[SavedFiles], object] | None = None,
) -> ServedPage[FightResult]:
    """Serve a game in which people play against bots, in first person. Its clock runs only while somebody plays.

    Args:
        bots: A bot, or a list of them.
        map: By default the first bot's own level.
        mode: By default the first bot's own game.
        count: Copies of each bot. By default one, but a lone bot makes a rival team of four.
        allies: Copies of the first bot on the people's team. By default they make the teams even.
        role: The role that a person takes over, in a game with roles. By default the one with the fewest players.
        friendly_fire: Multiplies the damage done to a teammate. By default 0.
        seconds: Real seconds in a match.
        frags: The score that ends a match. By default there is none.
        matches: The page ends after this many. By default people may have rematches until it is closed.
        difficulty: From 0 to 1 as in `load_bot`, or "auto" to keep the score close.
        limits: As in `load_bot`.
        traces: As in `load_bot`.
        blind: Everybody plays under an alias by BotPrize's rules, and judges who is human.
        people: A blind match waits for this many. One alone, which is the default, is practice.
        votes: The file to which a blind match adds each vote. By default votes.json.
        save: Write NAME.replay.json.gz for each match, and NAME.recording.json.gz for each person.
        host: The address to listen on. Beyond loopback, joining takes the page's `code`.
        port: If it is busy the next free one is taken, and 0 takes any.
        plugins: Python files that define the bots or their parts.
        on_match: Is given each match as it ends. It runs in another thread, and the game waits for it.
        on_saved: Is given the files whenever some have been written, in the same way.

    Returns:
        The page, at once. Closing it also saves the match that was under way.

    Raises:
        BadInput: If a bot cannot be loaded, an option means nothing in this game, or a file could not be saved there.
    """
    arguments = dict(locals())
    if not blind:
        refuse_given("is for a match that is `blind=True`", people=people, votes=votes)
    loaded = load_changed(bots, difficulty, limits, traces, live=True, rename=False)
    mode = mode or (DEATHMATCH if blind else loaded[0].mode)
    refuse_unsuited(mode, blind=blind, allies=allies, friendly_fire=friendly_fire, role=role, count=count, frags=frags)
    map_name = str(map or home_map(loaded[0], mode) or GAMES[mode].default_map)
    settings = FightSettings(
        bots=seat_bots(GAMES[mode], loaded, map_name, count, allies),
        level=load_level(map_name),
        seconds=seconds,
        frags=frags or 0,
        matches=matches,
        seed=secrets.randbits(63),
        auto=AutoDifficulty() if is_auto(difficulty) else None,
        mode=mode,
        role=role_of_people(GAMES[mode], role),
        friendly_fire=friendly_fire or 0.0,
    )
    blind_settings = None
    if blind:
        people = people or 1
        players = len(settings.bots) + people
        if players > MAX_PLAYERS:
            raise BadInput(f"that makes {players} players; a match has room for {MAX_PLAYERS}")
        is_changed = difficulty is not None or limits is not None
        labels = [changed_name(bot, limits) if is_changed else bot.name for bot in loaded for _ in range(count or 1)]
        blind_settings = BlindSettings(VoteFile(Path(votes or USUAL_FILE)), tuple(labels), people)
        if people < LEAST_PEOPLE:
            log.info("Votes count only while two or more people play. With `people=2`, the match waits for two.")
    saver = None if save is None else saver_named(os.fspath(save), GAMES[mode])
    provenance = stamp_call("fight", arguments, [settings.seed], mode=mode, map=map_name)
    return _Fight(settings, blind_settings, saver, on_match, on_saved).serve(host, port, provenance)


class _Fight:
    """Joins a game to its page and its saving, and keeps its results."""

    def __init__(
        self,
        settings: FightSettings,
        blind: BlindSettings | None,
        saver: MatchSaver | None,
        on_match: Callable[[FightMatch], object] | None,
        on_saved: Callable[[SavedFiles], object] | None,
    ) -> None:
        self._settings = settings
        self._vote_file = blind.vote_file if blind else None
        self._matches: list[FightMatch] = []
        self._files: list[Path] = []
        self._runner = PageRunner()
        self._on_match = self._runner.guarded(on_match)
        self._on_saved = self._runner.guarded(on_saved)
        self._autosave = Autosave(self._vote_file, saver, self._note_files)
        compile_fight(settings)
        parts = reactor_thread.get_reactor(), settings, saver, self._end_match, self._runner.stop
        self._game = BlindGame(*parts, blind) if blind else LocalGame(*parts)

    def serve(self, host: str, port: int, provenance: Stamp) -> ServedPage[FightResult]:
        def result() -> FightResult:
            votes = list(self._vote_file.new_votes) if self._vote_file else []
            saved = SavedFiles.among(list(self._files))
            return FightResult(matches=list(self._matches), saved=saved, votes=votes, provenance=provenance)

        reactor = reactor_thread.get_reactor()
        room = Room(reactor, self._game, host)
        with ExitStack() as cleanup:
            gc.freeze()  # A full collection would otherwise hold the game up while it goes through the compiler's heap.
            cleanup.callback(gc.unfreeze)
            clocks = [self._game.clock, Clock(reactor, RETRY_SECONDS, self._retry)]
            self._runner.start(room, port, cleanup, clocks, self._autosave)
        return ServedPage(self._runner, result)

    def _retry(self) -> None:
        self._autosave.retry_votes()
        if self._game.status().phase != "running":  # Writing a long match would hold the game up.
            self._autosave.retry_matches()

    def _note_files(self, files: list[Path]) -> None:
        self._files += files
        self._on_saved(SavedFiles.among(files))

    def _end_match(self, host: Host) -> None:
        self._matches.append(self._match_of(host))
        self._on_match(self._matches[-1])
        self._autosave.save_match()
        if self._game.status().last:
            self._runner.stop()

    def _match_of(self, host: Host) -> FightMatch:
        game = GAMES[host.mode]
        status = host.snapshot().game_status
        blind = self._game if isinstance(self._game, BlindGame) else None
        players = []
        for slot, member in host.members.items():
            humanness, accuracy = blind.totals(slot) if blind else (None, None)
            player = FightPlayer(
                name=member.name,
                is_person=member.controls is not None,
                team=TEAM_NAMES[status.teams[slot]] if status else None,
                score=int(member.pawn["score"]),
                deaths=int(member.pawn["deaths"]),
                humanness=humanness,
                accuracy=accuracy,
            )
            players.append(player)
        return FightMatch(
            map=host.level.name,
            players=sorted(players, key=lambda player: (-player.score, player.deaths)),
            team_scores=status.team_scores if status and game.has_rival_teams else None,
            ending=(status.ending or "out of time").replace("_", " ") if status and game.has_own_enemies else None,
            difficulty=self._settings.auto() if self._settings.auto else None,
            notes=blind.kept_apart() if blind else [],
            saved_votes=len(self._vote_file.votes) if self._vote_file else 0,
        )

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
    """How one player did in a match of `fight`.

    Attributes:
        name: The player's name in the game. In a blind match this is an alias.
        is_person: Whether the player was a person, and not a bot.
        team: "red" or "blue", or None in a game without teams.
        score: The player's own score.
        deaths: How many times the player died.
        humanness: In a blind match, the player's true name and the share of people's verdicts that called it human.
            Otherwise None.
        accuracy: In a blind match, the share of the player's own verdicts that were right. Otherwise None.
    """

    name: str
    is_person: bool
    team: str | None
    score: int
    deaths: int
    humanness: VoteTotals | None = None
    accuracy: VoteTotals | None = None

    def as_row(self) -> dict[str, Any]:
        """Return the player's figures as a row of a table."""
        row = {name: getattr(self, name) for name in ("name", "is_person", "team", "score", "deaths")}
        for name, totals in (("humanness", self.humanness), ("accuracy", self.accuracy)):
            if totals:
                row["true_name"] = totals.name
                row[name] = totals.share.mean if totals.share else None
        return row


@dataclass(frozen=True, kw_only=True)
class FightMatch:
    """A match of `fight` that was played to its end.

    Attributes:
        map: The map's name.
        players: The players who were present at the end, with the highest score first.
        team_scores: The red and the blue team's scores in a game of two teams. Otherwise None.
        ending: How a game of Defend and Gather ended, such as "enemies killed". Otherwise None.
        difficulty: The value from 0 to 1 that `difficulty="auto"` had reached. Otherwise None.
        notes: In a blind match, a sentence for each reason why some of its votes do not count.
        saved_votes: How many votes the votes file held when the match ended.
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
    """The files that `fight` saved.

    Attributes:
        replays: A replay of each match, for `watch` and `load_match`.
        recordings: A recording of each person's play, for `imitate`, `judge` and `humanness`.
    """

    replays: list[Path]
    recordings: list[Path]

    @classmethod
    def among(cls, files: Sequence[Path]) -> "SavedFiles":
        """Sort files into replays and recordings by their names."""
        recordings = [file for file in dict.fromkeys(files) if file.name.endswith(RECORDING_ENDING)]
        return cls([file for file in files if file not in recordings], recordings)


class FightResult(StampedResult):
    """The result of a page of `fight`: everything that has been played on it.

    Attributes:
        matches: The matches that were played to their end. Each has its `map` and `players`, and where they apply its
            `team_scores`, `ending`, final `difficulty` and `notes` on votes.
        saved: The files that `save` has written, as `replays` and `recordings`. They include a match that was cut
            short.
        votes: The votes that were cast in blind matches.
        provenance: The version, settings and seeds that produced the result.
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
    """Serve a first-person game in the browser, in which people play against bots.

    The game is the simulator's, and its clock runs only while somebody is playing. The page needs WebGL 2 and a mouse.

    Args:
        bots: The bot to play against, or a list of bots. Each is anything that `load_bot` accepts. With two teams
            they are the blue team, and people are red.
        map: The map to play on: a built-in map's name, a map file, a blueprint, or the common stem of a level's
            exported files. None means the map that the first bot was trained on, or else the game's default map.
        mode: The game: "deathmatch", "team" for team deathmatch, "ctf" for capture the flag, or "gather" for Defend and
            Gather. None means the game that the first bot was trained for.
        count: How many copies of each bot play. None means 1, except that with two teams a single bot makes a team
            of 4. A match has room for 32 players.
        allies: With two teams, how many copies of the first bot join the people's team. None makes the teams even.
        role: In Defend and Gather, the role that a person takes over: "collector" or "protector". None means the
            protector.
        friendly_fire: With two teams, the share of its damage that a hit does to a teammate, from 0 to 1. None
            means 0.
        seconds: The length of a match in real seconds, at most 3,600. Each is 1.1 game seconds.
        frags: The score that ends a match early, which in capture the flag is a team's captures. None or 0 means no
            limit.
        matches: How many matches are played before the page ends. None allows rematches until the page is closed.
        difficulty: How well the bots play, from 0 for a beginner to 1 for full strength, or "auto" to adjust that
            during play so that the score stays close. None leaves the bots as they are.
        limits: Human-like limits on reaction, view and aim, in place of the bot's own: "person", "none", or values such
            as `{"reaction": 0.3, "fov": 90}`. None keeps the bot's own.
        traces: Files or folders of people's traces or recordings. Only the UT^2 bot takes them: it replays them to get
            unstuck.
        blind: Whether to play a blind test by the rules of the BotPrize contest: everybody has an alias, and people
            judge who is human.
        people: How many people a blind match waits for. None means 1, which is only practice, because votes count only
            while two or more people play.
        votes: The file to which a blind match adds each vote. None means `votes.json`.
        save: A name under which to save the play: `NAME.replay.json.gz` for a match, and `NAME.recording.json.gz` for a
            person. Further matches and people get numbered files. None saves nothing.
        host: The network address to listen on. The default admits only this machine. With any other, such as "0.0.0.0",
            people need the page's `code` to join.
        port: The page's port. If it is busy, the next free port is used, and 0 picks any free port.
        plugins: Python files to load first, which define your own bots, sensors, motors, fitness terms or optimisers.
        on_match: A function that is called with each `FightMatch` as it ends. It runs in another thread, and the game
            waits for it.
        on_saved: A function that is called with the `SavedFiles` whenever some have been written. It runs in another
            thread, and the game waits for it.

    Returns:
        The page, as soon as it is being served. Its result is a `FightResult`. With `save`, closing the page also saves
        the match that was under way.

    Raises:
        BadInput: If a bot cannot be loaded, an argument does not apply to this game, there are too many players, or
            `save` or `votes` names a place that cannot be written.
        MapError: If the map cannot be found or read.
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
    """Connects a game to its page and to the autosave, and collects its results."""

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
            # Otherwise a full garbage collection would stall the game while it scans the compiler's objects.
            gc.freeze()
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

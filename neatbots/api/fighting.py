"""Lets people play against bots, in a browser."""

import gc
import logging
import os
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
from neatbots.api.arguments import USUAL_PAGE_PORT, Bots, PathLike, PathList, Plugins, Port, checked, refuse_given
from neatbots.api.bots import Difficulty, LimitsLike, load_changed
from neatbots.api.fight_setup import MatchPlan, SeriesRules, copies_of, open_catalogue, plan_of
from neatbots.api.game_options import FilmedSeconds, Share, refuse_unsuited
from neatbots.api.results import Rows, StampedResult
from neatbots.api.served_page import ServedPage
from neatbots.errors import BadInput
from neatbots.files.tables import Stamp
from neatbots.pages.fight.autosave import RETRY_SECONDS, Autosave
from neatbots.pages.fight.blind import LEAST_PEOPLE, BlindGame, BlindSettings
from neatbots.pages.fight.catalogue import Catalogue, MatchChoice
from neatbots.pages.fight.lineup import MOST_BOTS
from neatbots.pages.fight.lobby import Lobby
from neatbots.pages.fight.match import FightSettings, LocalGame, compile_fight
from neatbots.pages.fight.offers import BEGINNERS_DIFFICULTY
from neatbots.pages.fight.room import Room
from neatbots.pages.fight.saving import RECORDING_ENDING, MatchSaver, saver_named
from neatbots.pages.page_data import level_json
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
        gathered: In Defend and Gather, the energy that the player gathered. Otherwise None.
        humanness: In a blind match, the player's true name and the share of people's verdicts that called it human.
            Otherwise None.
        accuracy: In a blind match, the share of the player's own verdicts that were right. Otherwise None.
    """

    name: str
    is_person: bool
    team: str | None
    score: int
    deaths: int
    gathered: int | None = None
    humanness: VoteTotals | None = None
    accuracy: VoteTotals | None = None

    def as_row(self) -> dict[str, Any]:
        """Return the player's figures as a row of a table."""
        row = {name: getattr(self, name) for name in ("name", "is_person", "team", "score", "deaths")}
        if self.gathered is not None:
            row["gathered"] = self.gathered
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
        mode: The game.
        players: The players who were present at the end, with the highest score first.
        team_scores: The red and the blue team's scores in a game of two teams. Otherwise None.
        ending: How a game of Defend and Gather ended, such as "enemies killed". Otherwise None.
        difficulty: The value from 0 to 1 that `difficulty="auto"` had reached. Otherwise None.
        notes: In a blind match, a sentence for each reason why some of its votes do not count.
        saved_votes: How many votes the votes file held when the match ended.
    """

    map: str
    mode: ModeName = DEATHMATCH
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
    bots: Bots | None = None,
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
    Between matches, its lobby can change the game, the level, the opponents, their number and their difficulty.

    Args:
        bots: The bot to play against, or a list of bots. Each is anything that `load_bot` accepts. With two teams
            they are the blue team, and people are red. None opens the page with the lobby, which offers the built-in
            bots and the champions of the runs under `runs/`. Any other argument is then its first choice.
        map: The map to play on: a built-in map's name, a map file, a blueprint, or the common stem of a level's
            exported files. None means the map that the first bot was trained on, or else the game's default map.
        mode: The game: "deathmatch", "team" for team deathmatch, "ctf" for capture the flag, or "gather" for Defend and
            Gather. None means the game that the first bot was trained for.
        count: How many copies of each bot play. None means 1, except that with two teams a single bot makes a team
            of 4. Without `bots`, it is the number of opponents. A match has room for 32 players.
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
            during play so that the score stays close. None leaves the bots as they are, or is "auto" without `bots`.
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
    if bots is None:
        refuse_given(
            "needs the bots to be named, as in `neatbots fight ut2-champion`", blind=blind, traces=traces or None
        )
    named = [] if bots is None else load_changed(bots, traces=traces)
    mode = mode or (named[0].mode if named and not blind else DEATHMATCH)
    refuse_unsuited(mode, blind=blind, allies=allies, friendly_fire=friendly_fire, role=role, count=count, frags=frags)
    map_name = os.fspath(map) if map else None
    if named:
        map_name = map_name or home_map(named[0], mode) or GAMES[mode].default_map
    plan = MatchPlan(
        mode=mode, map=map_name, bots=named, copies=copies_of(named, mode, count), difficulty=difficulty, role=role
    )
    rules = SeriesRules(
        seconds=seconds,
        frags=frags or 0,
        matches=matches,
        allies=allies,
        friendly_fire=friendly_fire or 0.0,
        limits=limits,
        auto=AutoDifficulty() if named else AutoDifficulty(BEGINNERS_DIFFICULTY),
    )
    first = rules.settings_of(plan) if named else None
    blind_settings = _blind_settings(plan, limits, people or 1, votes) if blind else None
    saver = None if save is None else saver_named(os.fspath(save), GAMES[mode])
    provenance = stamp_call("fight", arguments, [rules.seed], mode=mode, map=map_name)
    series = _Fight(rules, blind_settings, saver, on_match, on_saved)
    if not blind:
        series.offer(*open_catalogue(plan, count, is_saved=saver is not None))
    return series.serve(first, host, port, provenance)


def _blind_settings(plan: MatchPlan, limits: LimitsLike | None, people: int, votes: PathLike | None) -> BlindSettings:
    players = sum(plan.copies) + people
    if players > MAX_PLAYERS:
        raise BadInput(f"that makes {players} players; a match has room for {MAX_PLAYERS}")
    is_changed = plan.difficulty is not None or limits is not None
    bots = load_changed(plan.bots, plan.difficulty, limits, live=True, rename=is_changed)
    labels = [bot.name for bot, copies in zip(bots, plan.copies) for _ in range(copies)]
    settings = BlindSettings(VoteFile(Path(votes or USUAL_FILE)), tuple(labels), people)
    if people < LEAST_PEOPLE:
        log.info("Votes count only while two or more people play. With `people=2`, the match waits for two.")
    return settings


class _Fight:
    """Connects a game to its page, its lobby and the autosave, and collects its results."""

    def __init__(
        self,
        rules: SeriesRules,
        blind: BlindSettings | None,
        saver: MatchSaver | None,
        on_match: Callable[[FightMatch], object] | None,
        on_saved: Callable[[SavedFiles], object] | None,
    ) -> None:
        self._rules = rules
        self._blind = blind
        self._saver = saver
        self._vote_file = blind.vote_file if blind else None
        self._matches: list[FightMatch] = []
        self._files: list[Path] = []
        self._reactor = reactor_thread.get_reactor()
        self._runner = PageRunner()
        self._on_match = self._runner.guarded(on_match)
        self._on_saved = self._runner.guarded(on_saved)
        self._autosave = Autosave(self._vote_file, saver, self._note_files)
        self._clocks = [Clock(self._reactor, RETRY_SECONDS, self._retry)]
        self._lobby: Lobby | None = None
        self._game: LocalGame | None = None

    def offer(self, catalogue: Catalogue, choice: MatchChoice) -> None:
        """Let people choose their matches in a lobby."""

        def prepare(chosen: MatchChoice) -> FightSettings:
            return self._compiled(self._rules.settings_of(plan_of(catalogue, chosen)))

        self._lobby = Lobby(self._reactor, catalogue, choice, prepare, self._play, self._runner.stop)
        self._clocks.append(self._lobby.clock)

    def _compiled(self, settings: FightSettings) -> FightSettings:
        compile_fight(settings)
        level_json(settings.level)  # This bakes the lighting into a cache.
        if self._saver:
            self._saver.compile()
        return settings

    def serve(self, first: FightSettings | None, host: str, port: int, provenance: Stamp) -> ServedPage[FightResult]:
        """Serve the page, with its `first` match waiting for people, or else with the lobby open."""

        def result() -> FightResult:
            votes = list(self._vote_file.new_votes) if self._vote_file else []
            saved = SavedFiles.among(list(self._files))
            return FightResult(matches=list(self._matches), saved=saved, votes=votes, provenance=provenance)

        self._room = Room(self._reactor, None, host, self._lobby)
        with ExitStack() as cleanup:
            cleanup.callback(gc.unfreeze)
            if first:
                self._open_game(self._compiled(first))
            elif self._lobby:
                self._lobby.open()
            self._runner.start(self._room, port, cleanup, self._clocks, self._autosave)
        return ServedPage(self._runner, result)

    def _open_game(self, settings: FightSettings) -> LocalGame:
        parts = self._reactor, settings, self._saver, self._end_match, self._runner.stop
        self._game = BlindGame(*parts, self._blind) if self._blind else LocalGame(*parts)
        self._clocks.append(self._game.clock)
        self._room.open_game(self._game)
        gc.freeze()  # Otherwise a full garbage collection would stall the game while it scans the compiler's objects.
        return self._game

    def _play(self, settings: FightSettings) -> None:
        if self._game:
            self._game.rematch(settings)
            gc.freeze()
        else:
            self._open_game(settings).clock.start()

    def _retry(self) -> None:
        self._autosave.retry_votes()
        if self._game and self._game.status().phase != "running":  # Writing a long match would hold the game up.
            self._autosave.retry_matches()

    def _note_files(self, files: list[Path]) -> None:
        self._files += files
        self._on_saved(SavedFiles.among(files))

    def _end_match(self, host: Host) -> None:
        assert self._game is not None
        status = self._game.status()
        if not status.abandoned:
            self._matches.append(self._match_of(self._game))
            self._on_match(self._matches[-1])
        self._autosave.save_match()
        if status.last:
            self._runner.stop()

    def _match_of(self, local_game: LocalGame) -> FightMatch:
        host = local_game.host
        game = GAMES[host.mode]
        status = host.snapshot().game_status
        blind = local_game if isinstance(local_game, BlindGame) else None
        auto = local_game.settings.auto
        players = []
        for slot, member in host.members.items():
            humanness, accuracy = blind.totals(slot) if blind else (None, None)
            player = FightPlayer(
                name=member.name,
                is_person=member.controls is not None,
                team=TEAM_NAMES[status.teams[slot]] if status else None,
                score=int(member.pawn["score"]),
                deaths=int(member.pawn["deaths"]),
                gathered=self._room.match.scorecard.gathered[slot] if game.has_own_enemies else None,
                humanness=humanness,
                accuracy=accuracy,
            )
            players.append(player)
        return FightMatch(
            map=host.level.name,
            mode=host.mode,
            players=sorted(players, key=lambda player: (-player.score, player.deaths)),
            team_scores=status.team_scores if status and game.has_rival_teams else None,
            ending=(status.ending or "out of time").replace("_", " ") if status and game.has_own_enemies else None,
            difficulty=auto() if auto else None,
            notes=blind.kept_apart() if blind else [],
            saved_votes=len(self._vote_file.votes) if self._vote_file else 0,
        )

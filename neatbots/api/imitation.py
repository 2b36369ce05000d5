"""Records what a player senses and does, and trains a network to do the same."""

import logging
import os
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, SkipValidation

from gamebots_client.net.address import is_mock, server_text
from gamebots_client.play.modes import DEATHMATCH, ModeName
from neatbots import __version__
from neatbots.api.arguments import (
    BotLike,
    PathLike,
    Plugins,
    Settings,
    as_list,
    checked,
    optional_path,
    refuse_given,
    refuse_to_overwrite,
)
from neatbots.api.game_options import FilmedSeconds, Opponents, refuse_unsuited, side_sizes
from neatbots.api.results import Rows, StampedResult
from neatbots.api.server_options import ServerLike, recording_traffic
from neatbots.errors import BadInput, NeatbotsError
from neatbots.files.rescue import rescue
from neatbots.interrupts import interrupts_sent_to
from neatbots.players.bot_files import Bot, save_bot
from neatbots.players.games import GAMES
from neatbots.players.layout import Layout
from neatbots.plurals import count_of
from neatbots.progress import progress_meter
from neatbots.recordings.demonstrations.demo_recorder import check_inferable
from neatbots.recordings.demonstrations.observed import observe
from neatbots.recordings.demonstrations.recording_file import Recording, load_recording, save_recording
from neatbots.recordings.demonstrations.simulated import record_matches
from neatbots.recordings.replays.filming import fresh_match
from neatbots.runs.bot_lookup import find_bot
from neatbots.runs.home_map import home_map
from neatbots.runs.paths import resolve_config
from neatbots.runs.stamps import stamp_call

log = logging.getLogger(__name__)

Width = Annotated[int, Field(ge=1, le=200)]


class RecordResult(StampedResult):
    """The result of `record`: what a player sensed and did. Pass it straight to `imitate`.

    Attributes:
        recording: The recording, with its `layout` of sensors and motors, and its `matches`. Each match has the arrays
            `signals` and `actions`, with a row for each tick.
        file: The file in which the recording was saved, or None if `out` was not given.
        provenance: The version, settings and seeds that produced the result.
    """

    recording: Recording
    file: Path | None

    @property
    def ticks(self) -> int:
        """The number of ticks that were recorded. The player makes one decision in each."""
        return self.recording.ticks

    @property
    def rows(self) -> Rows:
        """A row for each match, with its number of `ticks`, and how many of them were `idle`."""
        return [
            {"match": number, "ticks": len(trajectory.idle), "idle": int(trajectory.idle.sum())}
            for number, trajectory in enumerate(self.recording.matches)
        ]

    def as_data(self) -> dict[str, Any]:
        """Return who was recorded and how much, as plain data."""
        return {"player": self.recording.teacher, "ticks": self.ticks, "matches": self.rows}

    def __repr__(self) -> str:
        amount = f"{count_of(self.ticks, 'tick')} of {count_of(len(self.rows), 'match')}"
        return f"<RecordResult of {self.recording.teacher}, with {amount}>"


class ImitationResult(StampedResult):
    """The result of `imitate`: a network trained on recordings, and its errors on the matches held out for testing.

    Attributes:
        bot: The network, as a bot.
        file: The bot file that was written, or None if `out` was not given.
        hidden: The widths of the network's two hidden layers.
        ticks: How many ticks were used for training ("taught"), kept for testing ("held_out"), and dropped because the
            player did nothing ("idle").
        held_out_error: The network's mean squared error over all the motor signals.
        error_of_the_mean: The error of a baseline that always outputs each signal's mean. A network that has learned
            something is well below it.
        rows: A row for each motor `signal`, with those two errors.
        provenance: The version, settings and seeds that produced the result.
    """

    bot: Bot
    file: Path | None
    hidden: tuple[int, int]
    ticks: dict[str, int]
    held_out_error: float
    error_of_the_mean: float
    rows: Rows

    def as_data(self) -> dict[str, Any]:
        """Return what `neatbots imitate` prints as JSON. The same figures are stored in the bot's `origin`."""
        return {key: self.bot.origin[key] for key in ("rows", "hidden", "held_out_error", "error_of_the_mean")}

    def __repr__(self) -> str:
        errors = f"{self.held_out_error:.5f}, where the mean has {self.error_of_the_mean:.5f}"
        return f"<ImitationResult of {self.bot.name}, with a held-out error of {errors}>"


RecordingLike = RecordResult | PathLike


@checked
def record(
    player: BotLike,
    out: PathLike | None = None,
    *,
    config: PathLike | None = None,
    preset: str | None = None,
    settings: Settings = (),
    matches: Annotated[int, Field(ge=1, le=1000)] = 20,
    seconds: FilmedSeconds = 300.0,
    against: BotLike | None = None,
    opponents: Opponents | None = None,
    seed: int | None = None,
    map: PathLike | None = None,
    mode: ModeName | None = None,
    role: str | None = None,
    server: ServerLike | None = None,
    record: PathLike | None = None,
    plugins: Plugins = (),
    progress: bool = True,
) -> RecordResult:
    """Record what a player senses and does in each tick, so that `imitate` can train a network to copy it.

    An evolved bot is recorded through its own sensors and motors. Any other player is recorded through those of the
    game's imitation preset. `config`, `preset` and `settings` choose others. If the call is interrupted, what has been
    recorded so far is still saved to `out`.

    Args:
        player: The bot to record: anything that `load_bot` accepts. With `server`, it is the name of a person or a bot
            who is playing there.
        out: The file in which to save the recording, such as "hunter.json.gz". It must not exist yet. None saves no
            file.
        config: A YAML configuration file whose sensors and motors are recorded, in place of the default ones.
        preset: The name of a preset whose sensors and motors are recorded, in place of the default ones.
        settings: Configuration values by their dotted keys, such as `{"sensors+": ["vitals"]}`. They override the file
            and the preset.
        matches: How many matches to record. With `server`, how many stretches of play.
        seconds: The length of each match or stretch, in game seconds.
        against: The bot's opponent: anything that `load_bot` accepts. None means "hunter", or "ctf-script" in capture
            the flag.
        opponents: How many copies of the opponent play. None means 5, or with two teams as many as the bot's team
            has.
        seed: The random seed of the matches. None means 0.
        map: The map to play on: a built-in map's name, a map file, a blueprint, or the common stem of a level's
            exported files. None means the map that the bot was trained on, or else the game's default map.
        mode: The game: "deathmatch", "team" for team deathmatch, "ctf" for capture the flag, or "gather" for Defend and
            Gather. None means the game that the bot was trained for.
        role: In Defend and Gather, the role to record: "collector" or "protector". None means the collector.
        server: A running server on which to observe the player, as an `Address` or "HOST[:PORT]". None plays new
            matches in the simulator.
        record: A file in which to save the raw traffic with the server, without its password. None saves nothing.
        plugins: Python files to load first, which define your own bots, sensors, motors, fitness terms or optimisers.
        progress: Whether to show progress while the call runs.

    Returns:
        The recording, which `imitate` accepts whether or not it was saved to a file.

    Raises:
        BadInput: If `out` exists, an argument conflicts with another, or a motor's signals cannot be inferred from
            watching the player.
        MapError: If the map cannot be found or read.
        GameBotsError: If a server cannot be reached, or refuses the connection.
    """
    arguments = dict(locals())
    file = optional_path(out)
    refuse_to_overwrite(file)
    bot = find_bot(player) if server is None else None
    game = GAMES[mode or (bot.mode if bot else DEATHMATCH)]
    refuse_unsuited(game.name, role=role, server=server, against=against)
    if role is not None and role not in game.roles:
        raise BadInput(f"`role=` is {' or '.join(game.roles)} in {game.title}, not {role!r}")
    role = role or next(iter(game.roles), None)

    subject = bot.in_role(role) if bot and role else bot
    if subject and subject.player["type"] == "network" and not (config or preset or settings):
        is_own_layout = True
        layout = Layout.of(subject.player)
    else:
        is_own_layout = False
        layout = resolve_config(config, preset, settings, game.imitation_preset).layout()
        check_inferable(layout)

    if bot:
        seed = seed or 0
        opponent = find_bot(game.opponent if against is None else against)
        count = side_sizes(game.name, None, opponents)["opponents"]
        map_name = str(map) if map else home_map(bot, game.name)
        match = fresh_match(bot, opponent, count, map_name, seconds, seed, game.name)
        if role:  # The first seat is the one that is recorded.
            match = replace(match, seats=tuple(sorted(match.seats, key=lambda seat: seat.role != role)))
        arguments.update(against=against or opponent.name, opponents=count, map=match.map, seed=seed)
        recording = Recording(bot.name, layout)
        fill = partial(record_matches, recording, match, matches, seed, is_own_layout)
    else:
        assert server is not None
        reason = "sets up new matches, and `server=` only observes"
        refuse_given(reason, against=against, opponents=opponents, seed=seed)
        if is_mock(server_text(server)) or map:
            raise BadInput("`server=` is where the player is already playing, so it cannot be mock and takes no `map=`")
        if not isinstance(player, str):
            raise BadInput("with `server=`, the player is given by its name there")
        recording = Recording(player, layout)
        fill = partial(observe, server_text(server), recording, matches, seconds)

    try:
        with recording_traffic(record, server=server), progress_meter("match", matches, progress) as meter:
            fill(meter.advance)
    except BaseException:
        # A person's play cannot be repeated, so save it even if no file was asked for.
        if recording.matches and (file or server):
            ticks = count_of(recording.ticks, "tick")
            log.warning("the recording was cut short after %s. %s", ticks, _save(recording, file))
        raise
    if file and recording.matches:
        _save(recording, file)
    provenance = stamp_call("record", arguments, [] if seed is None else [seed], mode=game.name, role=role)
    return RecordResult(recording=recording, file=file, provenance=provenance)


def _save(recording: Recording, file: Path | None) -> str:
    """Save a recording so that neither a second Ctrl-C nor a full disk loses it. Return a sentence on where it is."""
    write = partial(save_recording, recording=recording)
    with interrupts_sent_to(lambda interrupt: None):
        if file is None:
            return rescue("recording.json.gz", write)
        try:
            write(file)
        except NeatbotsError as failure:
            raise type(failure)(f"{failure}\n{rescue(file.name, write)}") from None
    return f"It is saved in {file}."


@checked
def imitate(
    recordings: SkipValidation[RecordingLike | Sequence[RecordingLike]],
    out: PathLike | None = None,
    *,
    hidden: tuple[Width, Width] | None = None,
    epochs: Annotated[int, Field(ge=1, le=100_000)] = 200,
    seed: Annotated[int, Field(ge=0, lt=2**32)] = 0,
    plugins: Plugins = (),
    progress: bool = True,
) -> ImitationResult:
    """Train a network by back-propagation to do what a recorded player did.

    30% of the matches are held out of training, and are used to measure the network's error.

    Args:
        recordings: One recording or a list. Each is a result of `record`, or a file that `record` or `fight` saved. A
            result gives the same network as its file does. All must have the same sensors and motors.
        out: The bot file to write. It must not exist yet. None saves no file.
        hidden: The widths of the two hidden layers, each from 1 to 200. None means twice the number of sensor signals,
            and 1.5 times the number of motor signals.
        epochs: The greatest number of passes over the recorded ticks.
        seed: The random seed that chooses the held-out matches and the network's initial weights.
        plugins: Python files to load first, which define your own bots, sensors, motors, fitness terms or optimisers.
        progress: Whether to show progress while the call runs.

    Returns:
        The network as a bot, and its errors.

    Raises:
        BadInput: If `out` exists, or the recordings cannot be read, differ in their sensors or motors, or have too
            little to learn from.
    """
    from neatbots.training.cloning import clone_behaviour  # It loads scikit-learn, which `record` should not wait for.

    file = optional_path(out)
    refuse_to_overwrite(file)
    sources = as_list(recordings)
    if not sources:
        raise BadInput("give at least one recording to imitate")
    names, loaded = zip(*[_open_recording(source) for source in sources])
    layout = loaded[0].layout
    for name, recording in zip(names, loaded):
        if recording.layout != layout:
            raise BadInput(f"{name} was recorded with other sensors or motors than {names[0]}")
    players = list(dict.fromkeys(recording.teacher for recording in loaded))
    log.info("Learning from %s.", ", ".join(players))
    trajectories = [trajectory for recording in loaded for trajectory in recording.matches]
    with progress_meter("epoch", epochs, progress) as meter:
        policy = clone_behaviour(trajectories, hidden, epochs, seed, layout.buttons(), meter.update)

    error = float(policy.errors.mean())
    baseline = float(policy.baseline.mean())
    origin = {"neatbots": __version__, "imitates": players, "seed": seed, "rows": policy.rows, "hidden": policy.hidden}
    origin.update(held_out_error=error, error_of_the_mean=baseline)
    bot = Bot(file.stem if file else "imitator", layout.describe(policy.genome), origin)
    if file:
        save_bot(file, bot)
    asked = {"files": names, "hidden": hidden, "epochs": epochs, "seed": seed, "plugins": plugins}
    return ImitationResult(
        bot=bot,
        file=file,
        hidden=policy.hidden,
        ticks=policy.rows,
        held_out_error=error,
        error_of_the_mean=baseline,
        rows=[
            {"signal": signal, "held_out_error": own, "error_of_the_mean": plain}
            for signal, own, plain in zip(layout.names().outputs, policy.errors.tolist(), policy.baseline.tolist())
        ],
        provenance=stamp_call("imitate", asked, [seed]),
    )


def _open_recording(source: object) -> tuple[str, Recording]:
    """Return a recording's name for use in messages, and its content."""
    if isinstance(source, RecordResult):
        return str(source.file or f"the play of {source.recording.teacher}"), source.recording.as_saved()
    if not isinstance(source, str | os.PathLike):
        raise BadInput(f"a recording is given as a result of record or as a file, not as {type(source).__name__}")
    return os.fspath(source), load_recording(Path(source))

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
from neatbots.api.game_options import USUAL_OPPONENT, FilmedSeconds, Opponents, refuse_unsuited, side_sizes
from neatbots.api.results import Rows, StampedResult
from neatbots.api.server_options import ServerLike, recording_traffic
from neatbots.errors import BadInput, NeatbotsError
from neatbots.files.rescue import rescue
from neatbots.interrupts import interrupts_sent_to
from neatbots.players.bot_files import Bot, save_bot
from neatbots.players.games import GAMES
from neatbots.players.layout import Layout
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
    """What was recorded of a player. `imitate` takes it as it is.

    Attributes:
        recording: Its `layout` of sensors and motors, and its `matches`. Each of those has the arrays `signals` and
            `actions`, with a row for each tick.
        file: Where it was saved, if anywhere.
    """

    recording: Recording
    file: Path | None

    @property
    def ticks(self) -> int:
        """How many decisions were recorded."""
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
        return f"<RecordResult of {self.recording.teacher}, with {self.ticks:,} ticks of {len(self.rows)} matches>"


class ImitationResult(StampedResult):
    """A network that was trained to imitate recordings, and how well it does on the matches that were held out.

    Attributes:
        bot: The network, as a bot.
        file: Where it was saved, if anywhere.
        hidden: The widths of its two hidden layers.
        ticks: How many were "taught", "held_out", and dropped as "idle".
        held_out_error: Its mean squared error over all the motor signals.
        error_of_the_mean: The error of always giving each signal's mean, which it should be well below.
        rows: A row for each motor `signal`, with those two errors.
    """

    bot: Bot
    file: Path | None
    hidden: tuple[int, int]
    ticks: dict[str, int]
    held_out_error: float
    error_of_the_mean: float
    rows: Rows

    def as_data(self) -> dict[str, Any]:
        """Return what `neatbots imitate` prints as JSON. The bot's origin has the same."""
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
    """Record what a player senses and does, for `imitate`. If it is interrupted, `out` gets what there is so far.

    An evolved bot is recorded through its own sensors and motors, and any other player through those of the game's
    preset for imitation. `config`, `preset` and `settings` choose others.

    Args:
        player: A bot, as `load_bot` takes one. With `server`, it is the name of a person or a bot who plays there.
        out: A file to save the recording in, such as "hunter.json.gz".
        config: A YAML file, whose sensors and motors are the ones recorded.
        preset: A preset, for the same.
        settings: Values by their dotted keys, such as `{"sensors+": ["vitals"]}`.
        matches: How many matches to record, or on a server how many stretches of play.
        seconds: The game seconds in each.
        against: The bot's opponent. The default is "hunter".
        opponents: How many of them. The default is 5, and a team meets as many as it has.
        seed: Picks the matches. The default is 0.
        map: The level. The default is the bot's own.
        mode: "deathmatch", "team" or "gather". The default is the bot's own game.
        role: Which member to record, in a game that has roles. The default is the first.
        server: Observe the player there, in place of playing new matches in the simulator.
        record: A file in which to save the raw traffic with that server.
        plugins: Python files that define the bots or their parts.
        progress: Whether to show how far it has come.

    Returns:
        The recording, which `imitate` takes with or without a file.

    Raises:
        BadInput: If `out` exists, or what the motors do cannot be seen from outside the player.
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
        opponent = find_bot(USUAL_OPPONENT if against is None else against)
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
        # A person's play cannot be had again, so it is kept even if no file was asked for.
        if recording.matches and (file or server):
            log.warning("the recording was cut short after %d ticks. %s", recording.ticks, _save(recording, file))
        raise
    if file and recording.matches:
        _save(recording, file)
    provenance = stamp_call("record", arguments, [] if seed is None else [seed], mode=game.name, role=role)
    return RecordResult(recording=recording, file=file, provenance=provenance)


def _save(recording: Recording, file: Path | None) -> str:
    """Save a recording so that neither a second Ctrl-C nor a full disk loses it. Returns a sentence on where it is."""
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
    """Train a network on recordings, by back-propagation. 30% of the matches are held out to test it.

    Args:
        recordings: One or more results of `record`, or files that `record` or `fight` saved. A result gives the same
            network as its file does. All must have the same sensors and motors.
        out: A bot file to write.
        hidden: The widths of the two hidden layers. The default is twice the sensors, and 1.5 times the motors.
        epochs: The most passes over the ticks.
        seed: Picks the matches that are held out, and the first weights.
        plugins: Python files that define the sensors or motors.
        progress: Whether to show how far it has come.

    Returns:
        The network as a bot, and its errors.

    Raises:
        BadInput: If `out` exists, or the recordings differ in their parts or have too little to learn from.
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
    """Return what to call a recording, and its content."""
    if isinstance(source, RecordResult):
        return str(source.file or f"the play of {source.recording.teacher}"), source.recording.as_saved()
    if not isinstance(source, str | os.PathLike):
        raise BadInput(f"a recording is given as a result of record or as a file, not as {type(source).__name__}")
    return os.fspath(source), load_recording(Path(source))

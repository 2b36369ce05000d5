"""The commands `record` and `imitate`."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Option

from gamebots_client.play.modes import DEATHMATCH, GATHER, TEAM, USUAL_TEAM_SIZE
from neatbots import __version__
from neatbots.cli import options, reporting, terminal
from neatbots.cli.train import configure, imitation_preset
from neatbots.errors import BadInput, NeatbotsError
from neatbots.interrupts import interrupts_sent_to
from neatbots.plugins import load_plugins
from neatbots.progress import progress_meter

if TYPE_CHECKING:
    from neatbots.recordings.demonstrations.recording_file import Recording


def record(
    context: Context,
    player: Annotated[str, Argument(metavar="PLAYER", help="A bot; or with --server, a player's name there.")],
    out: Annotated[Path, Option(metavar="FILE", help="Such as hunter.json.gz.")],
    config_file: Annotated[
        Path | None, Option("--config", metavar="FILE", help="Its sensors and motors are the ones recorded.")
    ] = None,
    preset: Annotated[
        str | None, Option(metavar="NAME", help="The same.  [default: an evolved bot's own, or else imitation]")
    ] = None,
    server: Annotated[str | None, Option("--server", metavar="SERVER", help="Observe a human or a bot there.")] = None,
    matches: Annotated[int, Option(min=1, max=1000, metavar="N", help="On a server, stretches of play.")] = 20,
    seconds: Annotated[
        float, Option(min=1, max=3600, callback=options.a_number, metavar="S", help="Game seconds in each.")
    ] = 300.0,
    against: options.Against = "hunter",
    opponents: options.Opponents = 5,
    seed: options.Seed = 0,
    map_name: options.BotsMap = None,
    traffic: Annotated[
        Path | None, Option("--record", metavar="FILE", help="Also save the raw traffic, without the password.")
    ] = None,
    plugins: options.Plugins = None,
    mode: options.Mode = None,
    role: options.GatherRole = "collector",
) -> None:
    """Record what a player senses and does, for `imitate`. Ctrl-C keeps what has been recorded."""
    load_plugins(plugins or [])
    options.refuse_to_overwrite(out)
    if server:
        options.refuse_given(context, "sets up new matches, and --server only observes", "against", "opponents", "seed")
    if server and (server.lower() == "mock" or map_name):
        raise BadInput("--server is where the player is already playing, so it cannot be mock and takes no --map")
    options.start_recording(traffic, [server] if server else [])
    from gamebots_client.kernels.rng import derive_seed
    from neatbots.players.layout import Layout
    from neatbots.recordings.demonstrations import simulated
    from neatbots.recordings.demonstrations.demo_recorder import check_inferable
    from neatbots.recordings.demonstrations.observed import observe
    from neatbots.recordings.demonstrations.recording_file import Recording
    from neatbots.recordings.replays.filming import fresh_match
    from neatbots.runs.bot_lookup import find_bot
    from neatbots.runs.home_map import home_map

    bot = None if server else find_bot(player)
    mode = mode or (bot.mode if bot else DEATHMATCH)
    options.refuse_outside(context, mode, role=(GATHER,), server=(DEATHMATCH, TEAM), opponents=(DEATHMATCH, TEAM))
    options.refuse_outside(context, mode, against=(DEATHMATCH, TEAM))
    opponents = USUAL_TEAM_SIZE if mode == TEAM and not options.is_given(context, "opponents") else opponents
    subject = bot.in_role(role) if bot and mode == GATHER else bot
    if subject and subject.player["type"] == "network" and not (config_file or preset):
        own, layout = True, Layout(subject.player["sensors"], subject.player["motors"])
    else:
        own, layout = False, configure(config_file, preset, None, imitation_preset(mode)).layout()
        check_inferable(layout)
    recording = Recording(bot.name if bot else player, layout)
    try:
        with progress_meter("match", matches) as meter:
            if bot is None:
                observe(str(server), recording, matches, seconds, meter.advance)
            else:
                map_name = map_name or home_map(bot, mode)
                match = fresh_match(bot, find_bot(against), opponents, map_name, seconds, seed, mode)
                if mode == GATHER:  # The first seat is the one that is recorded.
                    match = replace(match, seats=tuple(sorted(match.seats, key=lambda seat: seat.role != role)))
                for number in range(matches):
                    match = replace(match, seed=derive_seed("recording", seed, number))
                    recording.matches.append(
                        simulated.tap_network(match) if own else simulated.watch_player(match, layout)
                    )
                    recording.poses.append(simulated.track_players(match))
                    meter.advance()
    finally:
        if recording.matches:
            _save(out, recording)
            ticks = sum(len(trajectory.idle) for trajectory in recording.matches)
            terminal.say(f"Wrote {ticks:,} ticks of {len(recording.matches)} matches to {out}. Next:")
            terminal.say(f"  {terminal.command_line('imitate', out, '--out', out.with_name('pupil.json'))}")


def _save(out: Path, recording: "Recording") -> None:
    """A person's play cannot be had again, so neither a second Ctrl-C nor a full disk may lose it."""
    from neatbots.files.rescue import rescue
    from neatbots.recordings.demonstrations.recording_file import save_recording

    with interrupts_sent_to(lambda interrupt: None):
        try:
            save_recording(out, recording)
        except NeatbotsError as failure:
            outcome = rescue(out.name, lambda path: save_recording(path, recording))
            raise type(failure)(f"{failure}\n{outcome}") from None


def imitate(
    context: Context,
    files: Annotated[list[Path], Argument(metavar="RECORDING...")],
    out: Annotated[Path, Option(metavar="FILE", help="The bot file to write.")],
    hidden: Annotated[
        tuple[int, int] | None,
        Option(min=1, max=200, metavar="N N", help="The layers' widths.  [default: 2 x sensors, 1.5 x motors]"),
    ] = None,
    epochs: Annotated[int, Option(min=1, max=100_000, metavar="N", help="Passes over the rows, at most.")] = 200,
    seed: Annotated[int, Option(min=0, max=2**32 - 1, metavar="N", help="Picks the split and the first weights.")] = 0,
    as_json: reporting.Json = False,
    plugins: options.Plugins = None,
    table_file: reporting.TableFile = None,
) -> None:
    """Teach a network what was recorded, by back-propagation. 30% of the matches are held out to test it."""
    load_plugins(plugins or [])
    options.refuse_to_overwrite(out)
    from neatbots.players.bot_files import Bot, save_bot
    from neatbots.recordings.demonstrations.recording_file import load_recording
    from neatbots.training.cloning import teach

    recordings = [*map(load_recording, files)]
    layout, teachers = recordings[0].layout, list(dict.fromkeys(recording.teacher for recording in recordings))
    for file, recording in zip(files, recordings):
        if recording.layout != layout:
            raise BadInput(f"{file} was recorded with other sensors or motors than {files[0]}")
    terminal.note(f"Learning from {', '.join(teachers)}.")
    matches = [trajectory for recording in recordings for trajectory in recording.matches]
    policy = teach(matches, hidden, epochs, seed, layout.buttons())
    summary: dict[str, object] = {"rows": policy.rows, "hidden": policy.hidden}
    summary |= {"held_out_error": float(policy.errors.mean()), "error_of_the_mean": float(policy.baseline.mean())}
    origin = {"neatbots": __version__, "imitates": teachers, "seed": seed} | summary
    save_bot(out, Bot(out.stem, layout.describe(policy.genome), origin))
    (reporter := reporting.Reporter(context, [seed])).finish(summary)
    terminal.say("{taught:,} ticks taught, {held_out:,} held out, {idle:,} dropped as idle.\n".format(**policy.rows))
    rows = [
        *zip(layout.names().outputs, policy.errors, policy.baseline),
        ("all", policy.errors.mean(), policy.baseline.mean()),
    ]
    reporter.table(
        ["mean squared error, held out", "the network", "always the mean"],
        [[name, f"{error:.5f}", f"{plain:.5f}"] for name, error, plain in rows],
    )
    if "thrust.up" in layout.names().outputs:
        both = "collector=FILE", "protector=FILE", "--out", "imitators.json"
        terminal.say(f"\nWrote {out}. With a file for each role:\n  {terminal.command_line('team', *both)}")
        return
    terminal.say(f"\nWrote {out}. Next:\n  {terminal.command_line('eval', out)}")
    terminal.say(f"  {terminal.command_line('train', '--from', out)}")

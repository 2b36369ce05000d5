"""The commands `record` and `imitate`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

import neatbots
from neatbots.cli import options, reporting, terminal
from neatbots.cli.flags import given
from neatbots.cli.options import between
from neatbots.plurals import count_of


def record(
    context: Context,
    player: Annotated[
        str,
        Argument(
            metavar="PLAYER",
            help="The bot to record. With --server, the name of a person or a bot who is playing there.",
        ),
    ],
    out: Annotated[
        Path, Option(metavar="FILE", help="The file in which to save the recording, such as hunter.json.gz.")
    ],
    config: Annotated[
        Path | None,
        Option(
            "--config",
            metavar="FILE",
            help="A YAML configuration whose sensors and motors are recorded, in place of the default ones.",
        ),
    ] = None,
    preset: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="A preset whose sensors and motors are recorded.  [default: an evolved bot's own, or else those of "
            "imitation]",
        ),
    ] = None,
    server: Annotated[
        str | None,
        Option(
            "--server",
            metavar="SERVER",
            help="Observe the player on this running server, given as HOST[:PORT], and play no new matches.",
        ),
    ] = None,
    matches: Annotated[
        int, between(1, 1000, "N", "How many matches to record. With --server, how many stretches of play.")
    ] = 20,
    seconds: Annotated[float, between(1, 3600, "S", "The length of each match or stretch, in game seconds.")] = 300.0,
    against: options.Against = None,
    opponents: options.Opponents = 5,
    seed: options.Seed = 0,
    map: options.BotsMap = None,
    record: Annotated[
        Path | None,
        Option(
            "--record",
            metavar="FILE",
            help="Save the raw traffic with the server in this file too, without the password.",
        ),
    ] = None,
    plugins: options.Plugins = None,
    mode: options.Mode = None,
    role: Annotated[options.GatherRole, Option(help="In Defend and Gather, the role to record.")] = "collector",
) -> None:
    """Record what a player senses and does, for imitate.

    The player is a bot in new matches of the simulator, or a person or a bot on a running server. If you stop the
    command with Ctrl-C, what has been recorded so far is saved.
    """
    result = neatbots.record(**given(context))
    terminal.say(f"Wrote {count_of(result.ticks, 'tick')} of {count_of(len(result.rows), 'match')} to {out}. Next:")
    terminal.say(f"  {terminal.command_line('imitate', out, '--out', out.with_name('imitator.json'))}")


def imitate(
    context: Context,
    recordings: Annotated[
        list[Path],
        Argument(
            metavar="RECORDING...",
            help="Files that record or fight --save wrote. All must have the same sensors and motors.",
        ),
    ],
    out: options.BotFile,
    hidden: Annotated[
        tuple[int, int] | None,
        between(
            1,
            200,
            "N N",
            "The widths of the two hidden layers.  [default: 2 x the sensor signals, and 1.5 x the motor signals]",
        ),
    ] = None,
    epochs: Annotated[int, between(1, 100_000, "N", "The greatest number of passes over the recorded ticks.")] = 200,
    seed: Annotated[
        int, between(0, 2**32 - 1, "N", "The random seed that chooses the held-out matches and the initial weights.")
    ] = 0,
    as_json: reporting.Json = False,
    plugins: options.Plugins = None,
    table_file: reporting.TableFile = None,
) -> None:
    """Train a network to copy a recorded player.

    The network is trained by back-propagation, and saved as a bot file. 30% of the matches are held out of training,
    and the command prints the network's error on those.
    """
    result = neatbots.imitate(**given(context))
    output = reporting.Output(context, result)
    output.finish()
    terminal.say(
        "Ticks: {taught:,} used for training, {held_out:,} held out for testing, {idle:,} dropped as idle.\n".format(
            **result.ticks
        )
    )
    errors = {row["signal"]: (row["held_out_error"], row["error_of_the_mean"]) for row in result.rows}
    totals = [*errors.items(), ("all", (result.held_out_error, result.error_of_the_mean))]
    rows = [[name, f"{error:.5f}", f"{baseline:.5f}"] for name, (error, baseline) in totals]
    output.table(["mean squared error, held out", "the network", "always the mean"], rows)
    if "thrust.up" in errors:  # Only a bot for Defend and Gather has this signal, and it is one role of a team.
        both = "collector=FILE", "protector=FILE", "--out", "imitators.json"
        terminal.say(f"\nWrote {out}. With a file for each role:\n  {terminal.command_line('team', *both)}")
        return
    terminal.say(f"\nWrote {out}. Next:\n  {terminal.command_line('eval', out)}")
    terminal.say(f"  {terminal.command_line('train', '--from', out)}")

"""The commands `record` and `imitate`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

import neatbots
from neatbots.cli import options, reporting, terminal
from neatbots.cli.flags import given
from neatbots.cli.options import between


def record(
    context: Context,
    player: Annotated[str, Argument(metavar="PLAYER", help="A bot; or with --server, a player's name there.")],
    out: Annotated[Path, Option(metavar="FILE", help="Such as hunter.json.gz.")],
    config: Annotated[
        Path | None, Option("--config", metavar="FILE", help="Its sensors and motors are the ones recorded.")
    ] = None,
    preset: Annotated[
        str | None, Option(metavar="NAME", help="The same.  [default: an evolved bot's own, or else imitation]")
    ] = None,
    server: Annotated[str | None, Option("--server", metavar="SERVER", help="Observe a human or a bot there.")] = None,
    matches: Annotated[int, between(1, 1000, "N", "On a server, stretches of play.")] = 20,
    seconds: Annotated[float, between(1, 3600, "S", "Game seconds in each.")] = 300.0,
    against: options.Against = "hunter",
    opponents: options.Opponents = 5,
    seed: options.Seed = 0,
    map: options.BotsMap = None,
    record: Annotated[
        Path | None, Option("--record", metavar="FILE", help="Also save the raw traffic, without the password.")
    ] = None,
    plugins: options.Plugins = None,
    mode: options.Mode = None,
    role: options.GatherRole = "collector",
) -> None:
    """Record what a player senses and does, for `imitate`. Ctrl-C keeps what has been recorded."""
    result = neatbots.record(**given(context))
    terminal.say(f"Wrote {result.ticks:,} ticks of {len(result.rows)} matches to {out}. Next:")
    terminal.say(f"  {terminal.command_line('imitate', out, '--out', out.with_name('imitator.json'))}")


def imitate(
    context: Context,
    recordings: Annotated[list[Path], Argument(metavar="RECORDING...")],
    out: options.BotFile,
    hidden: Annotated[
        tuple[int, int] | None, between(1, 200, "N N", "The layers' widths.  [default: 2 x sensors, 1.5 x motors]")
    ] = None,
    epochs: Annotated[int, between(1, 100_000, "N", "Passes over the rows, at most.")] = 200,
    seed: Annotated[int, between(0, 2**32 - 1, "N", "Picks the split and the first weights.")] = 0,
    as_json: reporting.Json = False,
    plugins: options.Plugins = None,
    table_file: reporting.TableFile = None,
) -> None:
    """Teach a network what was recorded, by back-propagation. 30% of the matches are held out to test it."""
    result = neatbots.imitate(**given(context))
    output = reporting.Output(context, result)
    output.finish()
    terminal.say("{taught:,} ticks taught, {held_out:,} held out, {idle:,} dropped as idle.\n".format(**result.ticks))
    errors = {row["signal"]: (row["held_out_error"], row["error_of_the_mean"]) for row in result.rows}
    totals = [*errors.items(), ("all", (result.held_out_error, result.error_of_the_mean))]
    rows = [[name, f"{error:.5f}", f"{baseline:.5f}"] for name, (error, baseline) in totals]
    output.table(["mean squared error, held out", "the network", "always the mean"], rows)
    if "thrust.up" in errors:  # This motor moves a member of a team with roles.
        both = "collector=FILE", "protector=FILE", "--out", "imitators.json"
        terminal.say(f"\nWrote {out}. With a file for each role:\n  {terminal.command_line('team', *both)}")
        return
    terminal.say(f"\nWrote {out}. Next:\n  {terminal.command_line('eval', out)}")
    terminal.say(f"  {terminal.command_line('train', '--from', out)}")

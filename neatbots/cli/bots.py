"""The command `bots`."""

from typer import Context

import neatbots
from gamebots_client.play.modes import MODES
from neatbots.cli import reporting, terminal


def bots(context: Context, as_json: reporting.Json = False, table_file: reporting.TableFile = None) -> None:
    """List the built-in bots, and how strong each is.

    Every command that takes a bot takes any of these names.
    """
    listed = neatbots.list_bots()
    output = reporting.Output(context, listed)
    for mode, measure in listed.measures.items():
        rows = [[one.name, f"{one.strength:.2f}", one.plays] for one in listed.bots if one.mode == mode]
        terminal.say(f"For {MODES[mode].title}, where a bot's strength is {measure}:")
        output.table(["bot", "strength", ""], rows, numbers=False)
        terminal.say("")
    terminal.say(f"To play one: {terminal.command_line('fight', listed.bots[0].name)}")
    output.finish()

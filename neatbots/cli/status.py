"""The command `status`."""

import time
from datetime import timedelta

from typer import Context

import neatbots
from neatbots.cli import options, reporting, terminal
from neatbots.cli.dashboard import dashboard
from neatbots.cli.flags import given


def status(
    context: Context,
    run: options.Run,
    plugins: options.Plugins = None,
    as_json: reporting.Json = False,
    table_file: reporting.TableFile = None,
) -> None:
    """Show the progress of a training run.

    The command prints the same dashboard as train does. It only reads the run's folder, so another process may be
    training the run at the same time.
    """
    result = neatbots.status(**given(context))
    monitor = result.monitor
    output = reporting.Output(context, result)
    columns = list(dict.fromkeys(name for row in result.rows for name in row)) or ["generation"]
    output.save_table(columns, [[f"{row[name]:.6g}" if name in row else "" for name in columns] for row in result.rows])
    output.finish()
    terminal.results.print(dashboard(monitor, terminal.results), soft_wrap=False)
    if monitor.saved_at:
        age = timedelta(seconds=max(round(time.time() - monitor.saved_at), 0))
        terminal.say(f"\nIts last generation was saved {age} ago.")
    if monitor.generation < monitor.target:
        resume = terminal.command_line("train", "--run", monitor.run)
        terminal.say(f"If it is not being trained now, this resumes it: {resume}")

"""The command `status`."""

import time
from datetime import timedelta
from pathlib import Path
from typing import Annotated

from typer import Argument, Context

from neatbots.cli import options, reporting, terminal
from neatbots.plugins import load_plugins

REPLAY_ENDING = ".replay.json.gz"


def status(
    context: Context,
    run: Annotated[Path, Argument(metavar="RUN")],
    plugins: options.Plugins = None,
    as_json: reporting.Json = False,
    table_file: reporting.TableFile = None,
) -> None:
    """Show how a run is getting on. It may be training meanwhile."""
    load_plugins(plugins or [])
    from neatbots.cli.dashboard import dashboard
    from neatbots.runs.bot_lookup import whole_run
    from neatbots.training.monitor import Monitor

    folder = whole_run(run, "status")
    monitor = Monitor.read(folder)
    config = folder.read_config()
    reporter = reporting.Reporter(context, [config.seed], configuration=config.model_dump(mode="json"))
    columns = list(dict.fromkeys(name for row in monitor.stats for name in row)) or ["generation"]
    reporter.save_table(
        columns, [[f"{row[name]:.6g}" if name in row else "" for name in columns] for row in monitor.stats]
    )
    progress = {name: getattr(monitor, name) for name in ("generation", "target", "seconds_per_generation", "saved_at")}
    reporter.finish(
        progress
        | {"stats": monitor.stats, "best": monitor.scoreboard, "league": monitor.payoffs, "servers": monitor.health()}
    )
    terminal.results.print(dashboard(monitor, terminal.results), soft_wrap=False)
    if monitor.saved_at:
        terminal.say(
            f"\nIts last generation was saved {timedelta(seconds=max(round(time.time() - monitor.saved_at), 0))} ago."
        )

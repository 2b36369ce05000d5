"""The commands under `map`."""

import typer

from neatbots.cli import options, terminal
from neatbots.plugins import load_plugins

app = typer.Typer(no_args_is_help=True, help="The maps that bots play on.", rich_markup_mode=None)


@app.command("list")
def list_maps(plugins: options.Plugins = None) -> None:
    """List the built-in maps."""
    load_plugins(plugins or [])
    from gamebots_sim.maps.loading import builtin_maps, read_blueprint

    plans = [read_blueprint(path) for path in builtin_maps().values()]
    rows = [[plan.name, str(len(plan.starts)), str(sum(map(len, plan.items.values()))), plan.about] for plan in plans]
    terminal.table(["map", "starts", "items", ""], rows, numbers=False)

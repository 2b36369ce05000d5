"""The dashboard of a run, for a terminal."""

from datetime import timedelta

import numpy as np
from rich.console import Console, Group, RenderableType
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from neatbots.terminal_text import harmless
from neatbots.training.monitor import Monitor

CHART_HEIGHT = 5
LABEL_WIDTH = 7
LEVELS, PLAIN_LEVELS = " ▁▂▃▄▅▆▇█", " ...::::#"


def headline(monitor: Monitor) -> str:
    parts, pace = [f"generation {monitor.generation}/{monitor.target}"], monitor.seconds_per_generation
    if pace and monitor.stats:
        parts.append(f"{monitor.stats[-1]['game_seconds'] / pace:,.0f}x real time")
    end, what = monitor.target, "left"
    if monitor.refined_after is not None and monitor.generation <= monitor.refined_after < end:
        end, what = monitor.refined_after, "until refinement"
    if pace and monitor.generation < end:
        parts.append(f"{timedelta(seconds=round(pace * (end - monitor.generation)))} {what}")
    return ", ".join(parts)


def _chart(title: str, values: list[float], width: int, style: str, levels: str) -> Text:
    """Columns from the oldest value to the newest."""
    text = Text(f"{title}\n", no_wrap=True)
    if values:
        pieces = np.array_split(
            np.repeat(values, max(width // len(values), 1)), min(width, len(values) * max(width // len(values), 1))
        )
        columns = np.array([piece.mean() for piece in pieces])
        low, high = min(columns.min(), 0.0), max(columns.max(), 1.0)
        eighths = np.rint((columns - low) / (high - low) * 8 * CHART_HEIGHT).astype(int)
        for row in reversed(range(CHART_HEIGHT)):
            label = {CHART_HEIGHT - 1: f"{high:.3g}", 0: f"{low:.3g}"}.get(row, "")
            text.append(f"{label:>{LABEL_WIDTH - 1}} ", "dim")
            text.append("".join(levels[step] for step in np.clip(eighths - 8 * row, 0, 8)) + "\n", style)
    return text


def _table(headings: list[str], rows: list[list[str]]) -> Table:
    table = Table(*headings, box=None, pad_edge=False, header_style="dim")
    for row in rows:
        table.add_row(*[Text(harmless(cell)) for cell in row])
    return table


def payoff_table(payoffs: dict[str, dict[str, float]]) -> Table:
    """The share of its latest games that a league's bot has won against each member."""
    shares: dict[str, dict[str, str]] = {}
    for key, payoff in sorted(payoffs.items()):
        name, _, fixture = key.rpartition(", ")
        shares.setdefault(name, {})[fixture] = f"{payoff.get('won', 0.5):>4.0%} ({payoff['games']:,} games in all)"
    rows = [[name, own.get("duels", ""), own.get("crowds", "")] for name, own in shares.items()]
    return _table(["opponent", "lately won in duels", "in crowds"], rows)


def dashboard(monitor: Monitor, console: Console) -> RenderableType:
    if not monitor.target:
        return Text("")
    stats = list(monitor.stats)
    parts: list[RenderableType] = [
        Text(headline(monitor), "bold"),
        ProgressBar(monitor.target, monitor.generation, min(console.width, 100)),
        Text(""),
    ]
    if stats:
        last, tests = stats[-1], [row["test_frag_ratio"] for row in stats if "test_frag_ratio" in row]
        verdict = f"Ratio to the fixed opponents: {tests[-1]:.2f}" if tests else "No tests against fixed opponents"
        if wins := [row["test_win_rate"] for row in stats if "test_win_rate" in row]:
            verdict, tests = f"Won in tests: {wins[-1]:.0%}", wins
        width, levels = (
            max(min(console.width, 100) // 2 - LABEL_WIDTH - 2, 8),
            LEVELS if console.encoding.startswith("utf") else PLAIN_LEVELS,
        )
        charts = Table.grid(padding=(0, 2))
        charts.add_row(
            _chart(
                f"Mean fitness {last['mean_fitness']:.0f}, best {last['best_fitness']:.0f}",
                [row["mean_fitness"] for row in stats],
                width,
                "cyan",
                levels,
            ),
            _chart(
                verdict,
                tests,
                width,
                "green",
                levels,
            ),
        )
        search = "Refining by gradients" if monitor.payoffs else f"{last['species']:.0f} species"
        parts += [
            charts,
            Text(f"{search}. The champion is from generation {last['champion_generation']:.0f}.\n"),
        ]
    if monitor.payoffs:
        parts.append(payoff_table(monitor.payoffs))
    elif monitor.scoreboard:
        rows = [
            [
                f"{one['id']}",
                f"{one['fitness']:.0f}",
                f"{one['frags']:.1f}",
                f"{one['deaths']:.1f}",
                f"{one['accuracy']:.0%}",
            ]
            for one in monitor.scoreboard
        ]
        parts.append(_table(["genome", "fitness", "frags", "deaths", "accuracy"], rows))
    if servers := monitor.health():
        columns = ["address", "played", "spoiled", "state"]
        parts += [
            Text(""),
            _table(["server", *columns[1:]], [[str(server[key]) for key in columns] for server in servers]),
        ]
        parts.append(Text(f"{sum(row.get('late_ticks', 0) for row in stats):.0f} late ticks in all."))
    return Group(*parts)

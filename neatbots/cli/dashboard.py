"""The dashboard of a run, for a terminal."""

from datetime import timedelta
from typing import TYPE_CHECKING

from rich.console import Console, Group, RenderableType
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from neatbots.plurals import count_of
from neatbots.terminal_text import harmless

if TYPE_CHECKING:
    from neatbots.api.training import Monitor

CHART_HEIGHT = 5
LABEL_WIDTH = 7
MOST_WIDTH = 100
BLOCKS = " ▁▂▃▄▅▆▇█"  # Each character fills one more eighth of a cell.
PLAIN_BLOCKS = " ...::::#"


def headline(monitor: "Monitor") -> str:
    """Return a line that gives a run's generation, its speed and the time that it has left."""
    parts = [f"generation {monitor.generation}/{monitor.target}"]
    if monitor.matches:
        return f"{parts[0]}, {monitor.matches}"
    pace = monitor.seconds_per_generation
    if pace and monitor.stats:
        parts.append(f"{monitor.stats[-1]['game_seconds'] / pace:,.0f}x real time")
    refined_after = monitor.config.refinement.after
    is_before_refinement = refined_after is not None and monitor.generation <= refined_after < monitor.target
    end = refined_after if is_before_refinement else monitor.target
    if pace and end and monitor.generation < end:
        left = timedelta(seconds=round(pace * (end - monitor.generation)))
        parts.append(f"{left} until refinement" if is_before_refinement else f"{left} left")
    return ", ".join(parts)


def _chart(title: str, values: list[float], style: str, console: Console) -> Text:
    """Draw columns from the oldest value to the newest, in half of the console's width."""
    text = Text(f"{title}\n", no_wrap=True)
    if not values:
        return text
    width = max(min(console.width, MOST_WIDTH) // 2 - LABEL_WIDTH - 2, 8)
    blocks = BLOCKS if console.encoding.startswith("utf") else PLAIN_BLOCKS
    import numpy as np  # The help lists this module's command, and should not wait for NumPy.

    stretched = np.repeat(values, max(width // len(values), 1))
    columns = np.array([piece.mean() for piece in np.array_split(stretched, min(width, len(stretched)))])
    low = min(columns.min(), 0.0)
    high = max(columns.max(), 1.0)
    eighths = np.rint((columns - low) / (high - low) * 8 * CHART_HEIGHT).astype(int)
    for row in reversed(range(CHART_HEIGHT)):
        label = {CHART_HEIGHT - 1: f"{high:.3g}", 0: f"{low:.3g}"}.get(row, "")
        text.append(f"{label:>{LABEL_WIDTH - 1}} ", "dim")
        text.append("".join(blocks[step] for step in np.clip(eighths - 8 * row, 0, 8)) + "\n", style)
    return text


def _charts(stats: list[dict[str, float]], console: Console) -> Table:
    """Draw the mean fitness beside the results of the champion's tests."""
    wins = [row["test_win_rate"] for row in stats if "test_win_rate" in row]
    ratios = [row["test_frag_ratio"] for row in stats if "test_frag_ratio" in row]
    if wins:
        tests_title = f"Won in tests: {wins[-1]:.0%}"
    elif ratios:
        tests_title = f"Frags vs fixed opponents: {ratios[-1]:.2f}x"
    else:
        tests_title = "No tests against fixed opponents"
    means = [row["mean_fitness"] for row in stats]
    fitness_title = f"Mean fitness {means[-1]:.0f}, best {stats[-1]['best_fitness']:.0f}"
    charts = Table.grid(padding=(0, 2))
    charts.add_row(_chart(fitness_title, means, "cyan", console), _chart(tests_title, wins or ratios, "green", console))
    return charts


def _table(headings: list[str], rows: list[list[str]]) -> Table:
    table = Table(*headings, box=None, pad_edge=False, header_style="dim")
    for row in rows:
        table.add_row(*[Text(harmless(cell)) for cell in row])
    return table


def payoff_table(payoffs: dict[str, dict[str, float]]) -> Table:
    """Return a table of the share of its recent games that a bot has won against each member of its league."""
    shares: dict[str, dict[str, str]] = {}
    for key, payoff in sorted(payoffs.items()):
        name, _, kind = key.rpartition(", ")
        shares.setdefault(name, {})[kind] = (
            f"{payoff.get('won', 0.5):>4.0%} ({count_of(int(payoff['games']), 'game')} in all)"
        )
    rows = [[name, own.get("duels", ""), own.get("crowds", "")] for name, own in shares.items()]
    return _table(["opponent", "recent wins in duels", "in crowds"], rows)


def dashboard(monitor: "Monitor", console: Console) -> RenderableType:
    """Draw a run's progress, its charts, its best genomes or its league, and its servers."""
    stats = list(monitor.stats)  # Copy the list, since training appends to it while another thread draws.
    parts: list[RenderableType] = [
        Text(headline(monitor), "bold"),
        ProgressBar(monitor.target, monitor.generation, min(console.width, MOST_WIDTH)),
        Text(""),
    ]
    if stats:
        search = "Refining by gradients" if monitor.payoffs else f"{stats[-1]['species']:.0f} species"
        parts.append(_charts(stats, console))
        parts.append(Text(f"{search}. The champion is from generation {stats[-1]['champion_generation']:.0f}.\n"))
    if monitor.payoffs:
        parts.append(payoff_table(monitor.payoffs))
    elif monitor.scoreboard:
        formats = {"id": "", "fitness": ".0f", "frags": ".1f", "deaths": ".1f", "accuracy": ".0%"}
        rows = [[format(one[name], spec) for name, spec in formats.items()] for one in monitor.scoreboard]
        parts.append(_table(["genome", "fitness", "frags", "deaths", "accuracy"], rows))
    if servers := monitor.health():
        rows = [[str(server[key]) for key in ("address", "played", "spoiled", "state")] for server in servers]
        parts += [Text(""), _table(["server", "played", "spoiled", "state"], rows)]
        late = round(sum(row.get("late_ticks", 0) for row in stats))
        parts.append(
            Text(f"{count_of(late, 'late tick')} in all (orders that reached a server after its next update was due).")
        )
    return Group(*parts)

"""The Pareto front, as a line for each genome across the objectives."""

import numpy as np

from evolution.pareto import objectives_of, signs_of
from neatbots.evaluation.fronts import front_of
from neatbots.reports.charts.chart import Chart, styled
from neatbots.runs.generations import Generation
from neatbots.terminal_text import harmless


@styled
def front_chart(generation: Generation, weights: dict[str, float]) -> Chart:
    """Draw a generation's front. The fittest genome has the thick line."""
    signs = signs_of(weights)
    front = front_of(generation.parents(), signs)
    points = objectives_of([genome["scores"] for genome in front], signs)
    heights = (points - points.min(axis=0)) / np.maximum(np.ptp(points, axis=0), 1e-12)
    chart = Chart()
    axes = chart.add_subplot(xmargin=0.08, ylim=(-0.04, 1.04))
    for genome, row in zip(front, heights):
        (line,) = axes.plot(row, label=str(genome["id"]), marker="o", linewidth=2.5 if genome is front[0] else 1)
        scores = ", ".join(f"{name} {genome['scores'][name]:g}" for name in signs)
        chart.add_tooltip(line, f"genome {genome['id']}: {scores}")
    axes.set_xticks(range(len(signs)), [*map(harmless, signs)], rotation=20, ha="right", rotation_mode="anchor")
    axes.set_yticks([0, 1], ["worst", "best"])
    axes.grid(axis="x")
    chart.add_legend(axes.get_lines())
    return chart

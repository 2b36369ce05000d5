"""Draws the charts of the reports with Matplotlib. Start with `chart.py`, the figure that every chart is drawn on."""

"""Writes results for people and other programs to read: reports, charts, standings pages, grade books and exports.

Start with `run_report.py`, which assembles a run's report from the charts in `charts/`. `html_page.py` writes every
page from the Jinja templates in `templates/`. `standings_page.py` and `grade_book.py` present a tournament, and
`exporting/` writes bots and matches in other formats.
"""

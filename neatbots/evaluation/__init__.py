"""Measures how good a bot is: in matches against others, beside people, and across training runs."""

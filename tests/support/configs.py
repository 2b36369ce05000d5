"""Configurations from settings as the command line takes them, which are shorter to write than their values."""

from neatbots.cli.flags import parse_settings
from neatbots.runs.config import loading


def load_config(file=None, preset=None, settings=(), **options):
    return loading.load_config(file, preset, parse_settings(settings), **options)

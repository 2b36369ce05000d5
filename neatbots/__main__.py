"""Runs the command line, for `python -m neatbots`."""

from neatbots.cli.app import main

if __name__ == "__main__":
    main()

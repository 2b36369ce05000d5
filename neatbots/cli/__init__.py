"""The `neatbots` command line.

Each command parses its flags, calls one function of `neatbots.api`, and prints the result. A command loads the
simulator only when it runs, so that `--help` stays fast.

Start with `app.py`, which lists the commands and turns errors into exit statuses. `options.py` declares the shared
flags, and `flags.py` turns flags into the API's arguments.
"""

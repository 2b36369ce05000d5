"""The mock server's end of each kind of connection: bot, control and observer.

Start with `connection.py`, their base class. A method named `on_<word>` carries out the command with that word.
"""

"""The GameBots2004 wire protocol, with no I/O. The client and the mock server share it.

Each line is a word followed by attributes in braces, as in `TURNTO {Location 1,2,3}`. Start with `messages.py`, which
has a class for each line that a server sends, and `commands.py`, which has one for each line that a client sends.
`codec.py` splits and joins lines, and `fields.py` converts their values.
"""

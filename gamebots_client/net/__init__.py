"""Connections to a GameBots2004 server, built on Twisted.

Start with `connection.py`, the base of the three kinds of connection in `bot.py`, `control.py` and `observer.py`.
`bot_group.py` plays several bots on one server, and `reactor_thread.py` lets ordinary blocking code call all of this.
"""

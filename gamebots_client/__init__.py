"""A client for GameBots2004, the text protocol through which programs control bots in Unreal Tournament 2004.

To write a bot by hand, start with `ScriptedBot`. It reads a `Percept`, which is what the bot knows, and writes an
`Order`, which is what the bot does next. A `Tally` counts what the bot did in a match.

The package also defines the data that the client and the simulator share, such as `Match`, `Seat` and `Result`, so that
the same bot plays unchanged on a server and in the simulator.

`__init__.pyi` lists the public names. Each is imported when it is first used.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

"""A simulator of Unreal Tournament 2004's game rules, with its levels and a mock GameBots2004 server.

The simulator lets bots be trained and tested with no copy of the game. There are two ways to use it:

- `SimSession` plays matches in the caller's process, as fast as the processor allows. `neatbots.simulate` makes one.
- `MockServer` puts the same simulator behind the GameBots2004 protocol, so that any client can connect to it over TCP.
  `neatbots.mock_server` and `neatbots.serve` start one.

`load_level` loads a level for either. Lengths are in Unreal units (UU), of which a metre has about 50. Times are in
game seconds, of which 1.1 pass in a real second. Angles are in radians unless another unit is named.

To read the code, start with `session.py`, then `state/game.py`, which defines the state of a match and the words for
its parts, and then `stepping/step.py`, which plays one step. `__init__.pyi` lists the public names, each of which is
imported when it is first used.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

"""What can go wrong between a client and a server."""


class GameBotsError(Exception):
    """Base of every error of this package. The text is meant for the user."""


class ProtocolError(GameBotsError):
    """The peer sent something that is not GameBots2004."""


class Unreachable(GameBotsError):
    """Nothing accepted the connection."""


class TimedOut(GameBotsError):
    """An expected reply did not come. The server reports no errors, so most faults look like this."""


class ConnectionLost(GameBotsError):
    """The connection closed, or the server ended the match, while we still needed it."""


class Refused(GameBotsError):
    """The server said no, and trying again will not change that: a wrong password, port or map."""


class WrongPort(Refused):
    """Something other than the expected kind of port answered."""


class PasswordNeeded(Refused):
    """The server wants a password, and none was given."""


class ServerFull(GameBotsError):
    """The server takes no more bots."""

    room: int = 0  # The server took this many of our bots.


class Locked(GameBotsError):
    """Another process holds a lock file. The text names it, and says how to clear a lock that may be stale."""


class PlayerError(ValueError):
    """A bot, or one of its parts, asked for something that the game does not have. The text names both."""

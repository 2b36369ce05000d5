"""The errors that this package raises, most of them about a connection to a server."""


class GameBotsError(Exception):
    """The base class of the errors that arise in talking to a server.

    Catch it to handle any failure to connect or to stay connected, such as an unreachable host, a wrong password, a
    full server or a timeout. The message is written for the user, and can be shown as it is.
    """


class ProtocolError(GameBotsError):
    """The other end sent something that is not valid GameBots2004."""


class Unreachable(GameBotsError):
    """The host is unknown, or nothing accepted the connection on that port."""


class TimedOut(GameBotsError):
    """An expected reply did not arrive in time.

    A GameBots2004 server does not report errors, so most faults show up as a timeout.
    """


class ConnectionLost(GameBotsError):
    """The connection closed, or the server ended the match, while we still needed it."""


class Refused(GameBotsError):
    """The server cannot do what was asked, and retrying will not help: the password, port or map is wrong."""


class WrongPort(Refused):
    """The port answered, but it is another kind of port, such as the control port in place of the bot port."""


class PasswordNeeded(Refused):
    """The server asks for a password, and none was given."""


class ServerFull(GameBotsError):
    """The server has no room for another bot."""

    room: int = 0
    """How many of our bots joined before the server was full."""


class Locked(GameBotsError):
    """Another process holds a lock file.

    The message names the file, and says how to clear the lock if it may be stale.
    """


class PlayerError(ValueError):
    """A bot, or one of its sensors or motors, asked for something that the game does not have.

    Examples are a misspelt weapon name, a place that is not three coordinates, and an order that holds NaN. The message
    names the bot and the wrong value. This is a mistake in the bot's code, so the class derives from `ValueError` and
    not from `GameBotsError`.
    """

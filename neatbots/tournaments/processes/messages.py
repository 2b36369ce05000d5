"""The kinds of message that a script's process sends to its parent. Each message begins with one of these bytes."""

STARTED = b"s"
READY = b"r"
ORDER = b"o"
LAST_LINES = b"l"  # What the bot logged in a decision that failed. The failure follows.
FAILED = b"f"
MACHINE_FAILED = b"m"

PAUSED = b"p"  # The bot has called breakpoint().
TEXT = b"t"
PROMPT = b"?"  # The parent answers with the line that was typed, or with nothing at the end of the input.
DETACHED = b"d"  # The bot runs on, and is no longer traced.
QUIT = b"q"
FROM_DEBUGGER = (PAUSED, TEXT, PROMPT, DETACHED, QUIT)

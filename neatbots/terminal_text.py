"""Makes text from users and servers safe to print."""

import re

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def harmless(text: object) -> str:
    """Replaces the control characters with which a name could move the cursor or restyle the screen."""
    return _CONTROL.sub("?", str(text))

"""Folders of results: the lock that keeps two writers out of one, and names that every file system takes."""

import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from gamebots_client.documents.locks import locked
from gamebots_client.errors import Locked
from neatbots.errors import WRONG_PATH, BadInput, NeatbotsError

LOCK_FILE = ".lock"


@contextmanager
def locked_folder(path: Path, activity: str, argument: str) -> Iterator[None]:
    """Make a folder if it is missing, and keep every other neatbots out of it until the block ends.

    An error names the `activity`, such as "training", and the `argument` by which a user chooses another folder.
    """
    with ExitStack() as held:
        try:
            path.mkdir(parents=True, exist_ok=True)
            held.enter_context(locked(path / LOCK_FILE))
        except Locked as error:
            raise BadInput(
                f"another neatbots is {activity} in {path}, or left it locked: {error}. "
                f"To work beside it, choose another `{argument}=`"
            ) from None
        except OSError as error:
            kind = BadInput if error.errno in WRONG_PATH or isinstance(error, FileExistsError) else NeatbotsError
            raise kind(f"cannot use the folder {path}: {error.strerror}") from None
        yield


def safe_file_name(name: str, also_allowed: str = ".-", most_bytes: int | None = None) -> str:
    """Put an underscore in place of each character that is no letter or digit, and is not in `also_allowed`."""
    plain = re.sub(rf"[^\w{re.escape(also_allowed)}]", "_", name)
    return plain.encode()[:most_bytes].decode(errors="ignore")

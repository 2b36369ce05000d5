"""Folders of results: the lock that keeps a second writer out, and file names that every file system accepts."""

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
    """Create a folder if it is missing, and lock every other neatbots process out of it until the block ends.

    Args:
        path: The folder.
        activity: What the holder of the lock is doing, for the error message, such as "training".
        argument: The name of the argument with which a user can choose another folder.

    Raises:
        BadInput: If the folder is locked, or the path cannot be used.
        NeatbotsError: If the system fails in another way, as with a full disk.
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
    """Return a name with an underscore for each character that is not a letter, a digit or in `also_allowed`.

    With `most_bytes`, the name is also cut to that many bytes of UTF-8.
    """
    plain = re.sub(rf"[^\w{re.escape(also_allowed)}]", "_", name)
    return plain.encode()[:most_bytes].decode(errors="ignore")

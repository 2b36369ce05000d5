"""Our top-level packages have common names, and a user's file of the same name would be imported in their place."""

import os
import sys
from importlib.util import find_spec
from pathlib import Path

PACKAGES = ("evolution", "gamebots_client", "gamebots_sim", "motors", "sensors")


def check_packages() -> None:
    """Raises ImportError, naming the user's file, if one of our packages cannot be imported because of it."""
    root = Path(__file__).resolve().parents[1]
    if sys.argv[:1] == ["-m"] and "neatbots" in sys.orig_argv and sys.path[0] == os.getcwd() != str(root):
        sys.path.append(sys.path.pop(0))  # `python -m neatbots` has no need of the working folder before our packages.
    for name in PACKAGES:
        found = (
            getattr(sys.modules[name], "__file__", None)
            if name in sys.modules
            else getattr(find_spec(name), "origin", None)
        )
        if found and not Path(found).resolve().is_relative_to(root / name):
            raise ImportError(
                f"{found} hides the package {name!r}, which is a part of neatbots; give that file another name"
            )

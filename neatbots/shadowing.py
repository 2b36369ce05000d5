"""Detects a user's file that hides one of our top-level packages.

Those packages have common names, such as `sensors`, and Python would import a user's `sensors.py` in their place.
"""

import os
import sys
from importlib.util import find_spec
from pathlib import Path

PACKAGES = ("evolution", "gamebots_client", "gamebots_sim", "motors", "sensors")


def check_packages() -> None:
    """Raise ImportError, naming the user's file, if that file would be imported in place of one of our packages."""
    root = Path(__file__).resolve().parents[1]
    if sys.argv[:1] == ["-m"] and "neatbots" in sys.orig_argv and sys.path[0] == os.getcwd() != str(root):
        # `python -m neatbots` puts the working folder first on the path. Move it last, behind our packages.
        sys.path.append(sys.path.pop(0))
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

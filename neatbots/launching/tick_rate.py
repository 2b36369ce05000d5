"""Raises the tick rate in the game's UT2004.ini to what a raised game speed needs."""

import logging
import re

from gamebots_client.net.batch_rate import needed_tick_rate, tick_advice
from neatbots.launching.installation import Installation, entry
from neatbots.storage.files import write_atomically

log = logging.getLogger(__name__)

# The file is edited as bytes, so that all else in it stays exactly as it is.
SETTING = re.compile(
    rb"(?i)\[IpDrv\.TcpNetDriver\](?:(?!\n\s*\[).)*?\n[ \t]*NetServerMaxTickRate[ \t]*=[ \t]*(\d{1,9})", re.S
)
HIGHEST_RATE = 120  # Patch 3369 goes no higher.


def raise_tick_rate(game: Installation, speed: float) -> None:
    if speed <= 1:
        return
    file, rate = entry(game.settings, "UT2004.ini"), min(needed_tick_rate(speed), HIGHEST_RATE)
    text = file.read_bytes() if file else b""
    found = SETTING.search(text)
    if file is None or found is None:
        log.warning(
            "no tick rate was found in %s, so weapons may lose shots. %s",
            game.settings / "UT2004.ini",
            tick_advice(speed),
        )
    elif int(found[1]) < rate:
        write_atomically(file, text[: found.start(1)] + b"%d" % rate + text[found.end(1) :], keep_old=True)
        log.info(
            "NetServerMaxTickRate in %s is raised from %d to %d, for game speed %g.", file, int(found[1]), rate, speed
        )

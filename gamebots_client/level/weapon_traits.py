"""What a bot may know about how each weapon behaves, so that it can choose one and aim it."""

import numpy as np

from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import BOOL, REAL, record, table
from gamebots_client.level.catalogue import LIGHTNING_GUN, SNIPER_RIFLE

# Times are in seconds. `damage` is that of a whole shot at full charge. `speed` is in UU/s, and 0 means an instant hit.
TRAIT = record(interval=REAL, start_up=REAL, damage=REAL, speed=REAL, splash=BOOL, lobbed=BOOL, charged=BOOL)
_LOBBED = {"splash": True, "lobbed": True}
_WARHEAD = {"interval": 1.0, "damage": 250, "speed": 1000, "splash": True}
# Indexed as [weapon, fire mode], in the catalogue's order. An empty entry is a zoom, a shield or the Ion Painter.
# fmt: off
TRAITS = table(TRAIT, [
    {"interval": 0.6, "start_up": 2.5, "damage": 150, "charged": True},
    {},
    {"interval": 0.16, "damage": 7},
    {"interval": 0.8125, "damage": 70, "speed": 1600, "charged": True, **_LOBBED},
    {"interval": 0.33, "damage": 39, "speed": 2000, **_LOBBED},
    {"interval": 0.33, "start_up": 2.25, "damage": 210, "speed": 2000, "charged": True, **_LOBBED},
    {"interval": 0.7, "damage": 45},
    {"interval": 0.6, "damage": 45, "speed": 1150, "splash": True},
    {"interval": 0.2, "damage": 30, "speed": 1000},
    {"interval": 0.12, "damage": 9},
    {"interval": 1 / 15, "start_up": 0.27, "damage": 7},
    {"interval": 0.2, "start_up": 0.15, "damage": 14},
    {"interval": 0.8947, "damage": 117, "speed": 2500},
    {"interval": 1.11, "damage": 90, "speed": 1200, **_LOBBED},
    {"interval": 0.9, "damage": 90, "speed": 1350, "splash": True},
    {"interval": 0.95, "start_up": 1.9, "damage": 270, "speed": 1350, "splash": True, "charged": True},
    {"interval": 1.6, "damage": 70},
    {},
    {"interval": 1.33, "damage": 60},
    {},
    _WARHEAD,
    _WARHEAD,
    {},
    {},
]).reshape(-1, 2)
# fmt: on
# The radius of splash damage in UU, for each kind of projectile.
SPLASH_RADII = np.array([220.0, 120.0, 150.0, 0.0, 0.0, 220.0, 220.0, 2000.0])
AUTOMATIC_INTERVAL = 0.2  # A fire mode with at most this many seconds between shots is fired in bursts.


@inner
def is_sniping(weapon: int) -> bool:
    """Return whether a weapon is the Lightning Gun or the Sniper Rifle."""
    return weapon in (LIGHTNING_GUN, SNIPER_RIFLE)

"""Units that sensors and motors share, so that a signal can pass straight through a network and be right."""

from gamebots_client.kernels.vectors import ROTATOR_UNIT
from gamebots_client.level.catalogue import BATCH_PERIOD, YAW_RATE

# An angle of 1 is what a body can turn in a tick, which is 82 degrees.
FULL_TURN = YAW_RATE * ROTATOR_UNIT * BATCH_PERIOD
# A range of x is USUAL_RANGE * RANGE_SPAN ** x, in UU.
USUAL_RANGE = 800.0
RANGE_SPAN = 6.0

"""The scales that sensors and motors share, so that a sensor's signal wired straight to a motor has the right size."""

from gamebots_client.kernels.vectors import ROTATOR_UNIT
from gamebots_client.level.catalogue import BATCH_PERIOD, YAW_RATE

# An angle signal of 1 stands for the furthest that a body can turn in a tick, which is 82 degrees.
FULL_TURN = YAW_RATE * ROTATOR_UNIT * BATCH_PERIOD
# A range signal of x stands for USUAL_RANGE * RANGE_SPAN ** x, in UU.
USUAL_RANGE = 800.0
RANGE_SPAN = 6.0

from functools import partial

import numpy as np
import pytest

from gamebots_client.kernels.jit import kernel
from gamebots_client.kernels.repeated import RepeatedCall
from gamebots_client.play.orders import new_orders
from gamebots_client.play.percepts import new_percepts
from motors import Motor, MotorBank
from sensors import Sensor, SensorBank
from tests.sensors.test_sensors import GRAPH


@kernel
def weighted_sum(weight, values):
    total = 0.0
    for value in values:
        total += weight * value
    return total


def test_a_repeated_call_uses_the_values_of_each_call():
    repeated = RepeatedCall(partial(weighted_sum, 2.0))
    assert [repeated.call(np.arange(size)) for size in (3, 0, 5)] == [6, 0, 20]


def test_two_repeated_calls_of_one_kernel_each_keep_their_own_types():
    whole, strided = RepeatedCall(weighted_sum), RepeatedCall(weighted_sum)
    values = np.arange(6.0)
    for _ in range(2):
        assert (whole.call(1.0, values), strided.call(1.0, values[::2])) == (15, 6)


def test_a_plain_function_is_simply_called():
    repeated = RepeatedCall(partial(int, base=2))
    assert [repeated.call("10"), repeated.call(b"11")] == [2, 3]


@pytest.mark.parametrize("rows", [np.array([0, 2], np.int32), np.arange(4)[::2], [0, 2]])
def test_sensors_read_rows_and_percepts_in_any_form_after_the_usual_one(rows):
    bank = SensorBank([Sensor.named("vitals")], GRAPH, 3)
    percepts = new_percepts(6)
    bank.read(percepts, np.arange(3))
    percepts["health"] = [10, 20, 30, 40, 50, 60]
    bank.read(percepts[::2], rows)
    first, skipped, third = bank.signals[:3, bank.names.index("health")]
    assert (skipped, third / first) == (0, pytest.approx(5))


def test_motors_refuse_orders_that_they_could_not_write_in_place():
    bank = MotorBank([Motor.named("fire")], GRAPH, 2, np.zeros((3, 3)))
    with pytest.raises(ValueError, match="consecutive rows"):
        bank.drive(new_percepts(2), new_orders(4)[::2], np.arange(2))

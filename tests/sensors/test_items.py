from tests.sensors.test_sensors import Senses
from tests.support.rig import a_percept


def test_an_item_that_was_seen_gone_is_not_the_nearest():
    percepts = a_percept()
    percepts[0].item_back_at[1] = 30  # This is the only health pack, and it lies nearer than the weapon.
    signals = Senses("nearest_item", "nearest_health")(percepts)
    assert [signals[name] for name in ("item.health", "item.weapon", "health_item.distance")] == [0, 1, 1]

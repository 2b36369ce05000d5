from gamebots_sim import probes
from tests.support.rig import STEP


def respawn(field, pawn):
    """The seconds that it stayed dead."""
    probes.execute(field.game, int(pawn.slot))
    return field.until(lambda: pawn.alive)


def test_a_new_life_has_nothing_of_the_old_ones_armor(field):
    pawn = field.put()
    field.give(pawn, "shield", "super_shield")
    respawn(field, pawn)
    assert (pawn.armor, pawn.small_armor) == (0, 0)


def test_firing_ends_spawn_protection(field):
    shooter, victim = field.put(-100, 0), field.put(native=True)
    field.tap(victim, (1000, 0, 82))
    field.tap(shooter, (0, 0, 44))
    assert victim.health == 93


def test_a_native_bot_stays_dead_for_at_least_045_seconds(field):
    pawn = field.put(native=True)
    assert min(respawn(field, pawn) for _ in range(5)) >= 0.45 - STEP / 2


def test_the_start_just_used_is_passed_over(field):
    pawn, places = field.put(), []
    for _ in range(6):
        respawn(field, pawn)
        places.append(pawn.location[0])
    assert places in ([2000, -2000] * 3, [-2000, 2000] * 3)

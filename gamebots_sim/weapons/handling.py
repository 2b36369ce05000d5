"""A weapon in a player's hands: switching, the trigger, charging, ammo and the time between shots."""

from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import Record
from gamebots_client.kernels.vectors import facing
from gamebots_client.level.catalogue import AMMO_LIMITS, ASSAULT_RIFLE, LINK_GUN, NO_WEAPON, SHIELD_GUN
from gamebots_sim.geometry.tree import Geometry
from gamebots_sim.state.command import BEST_WEAPON
from gamebots_sim.state.game import NO_MODE, EventKind, is_due, log
from gamebots_sim.weapons import tables
from gamebots_sim.weapons.judging_gun import fire_verdict
from gamebots_sim.weapons.shots import fire_hitscan, fire_projectiles, is_pawn_in_reach, strike
from gamebots_sim.weapons.tables import FIRE_MODES, HANDLING, SECONDARY, DamageType, Firing


@inner
def reported_ammo(arms: Record, weapon: int) -> tuple[int, int]:
    """Return a weapon's primary and secondary ammo as the protocol gives them: twice the same if the modes share it."""
    return arms.ammo[weapon, 0], arms.ammo[weapon, FIRE_MODES[weapon, SECONDARY].pool]


@inner
def log_weapon(game: Record, kind: EventKind, pawn: Record) -> None:
    """Log a WEAPON_UP or WEAPON_AWAY event for the weapon in the player's hands, with its ammo."""
    event = log(game, kind, pawn)
    event.what = pawn.arms.weapon
    event.amount, event.second_amount = reported_ammo(pawn.arms, pawn.arms.weapon)


@inner
def fire_mode_of(game: Record, weapon: int, number: int) -> Record:
    """Return the record of a weapon's PRIMARY or SECONDARY fire mode. The judging gun may replace the Link Gun's."""
    if game.judging and weapon == LINK_GUN:
        return tables.JUDGING_MODES[number]
    return FIRE_MODES[weapon, number]


@inner
def best_weapon(game: Record, arms: Record) -> int:
    """Return the first weapon in BEST_FIRST that the player owns and has ammo for, or else the Shield Gun."""
    for weapon in tables.BEST_FIRST:
        loaded = arms.owned[weapon] and arms.ammo[weapon, 0] + arms.ammo[weapon, 1] > 0
        if loaded and not (game.judging and weapon == LINK_GUN):
            return weapon
    return SHIELD_GUN


@inner
def change_weapon(game: Record, pawn: Record, weapon: int) -> None:
    """Start changing to a weapon, or to BEST_WEAPON, unless the player may not choose that weapon.

    A bot's trigger is released first, so a shot that it is charging goes off before the change.
    """
    arms = pawn.arms
    if not 0 <= weapon <= BEST_WEAPON or (weapon != BEST_WEAPON and not arms.owned[weapon]):
        return
    if (
        pawn.rules.loaded_only
        and SHIELD_GUN < weapon < BEST_WEAPON
        and arms.ammo[weapon, 0] + arms.ammo[weapon, 1] == 0
    ):
        return
    if arms.charging == NO_MODE or not pawn.rules.keeps_charge:
        arms.trigger = NO_MODE
    if weapon != BEST_WEAPON and weapon != arms.weapon:
        log_weapon(game, EventKind.WEAPON_AWAY, pawn)
    begin_switch(game, pawn, best_weapon(game, arms) if weapon == BEST_WEAPON else weapon)


@inner
def begin_switch(game: Record, pawn: Record, weapon: int) -> None:
    """Start lowering the weapon in hand so as to raise another. Naming the weapon in hand cancels a switch."""
    arms = pawn.arms
    if weapon == arms.weapon:
        arms.next_weapon = NO_WEAPON
        return
    if arms.next_weapon == NO_WEAPON:
        _begin_lowering(game, arms)
    arms.next_weapon = weapon


@inner
def _begin_lowering(game: Record, arms: Record) -> None:
    settled = arms.fired_at + HANDLING[arms.weapon].settle * (arms.refire_at - arms.fired_at)
    arms.lowered_at = max(game.time, settled) + HANDLING[arms.weapon].down


@inner
def pull_trigger(game: Record, pawn: Record, mode: int) -> None:
    """Hold the trigger of a fire mode. A pull during the delay after a shot is lost, unless it is already held."""
    arms = pawn.arms
    if arms.trigger != mode:
        arms.trigger = mode if is_due(game, arms.refire_at) and arms.charging == NO_MODE else NO_MODE
        spin_up = FIRE_MODES[arms.weapon, mode].spin_up if arms.trigger == mode else 0.0
        arms.ready_at = max(arms.ready_at, game.time + spin_up)


@inner
def is_weapon_idle(game: Record, arms: Record) -> bool:
    """Return whether `work_weapon` would do nothing in this step, as is usual."""
    shot_is_due = (arms.trigger != NO_MODE) & is_due(game, max(arms.ready_at, arms.refire_at))
    return not (shot_is_due | (arms.next_weapon != NO_WEAPON) | (arms.charging != NO_MODE))


@inner
def work_weapon(game: Record, geometry: Geometry, pawn: Record) -> tuple[int, float]:
    """Advance the player's weapon by one step: finish a switch, go on charging, or spend the ammo for a shot.

    Returns:
        The fire mode that the caller must now `discharge`, or NO_MODE, and the game time at which the shot fell due.
    """
    arms = pawn.arms
    waits = pawn.rules.keeps_charge and arms.charging != NO_MODE
    if arms.next_weapon != NO_WEAPON and is_due(game, arms.lowered_at) and not waits:
        _raise_next(game, pawn)
    elif arms.charging != NO_MODE:
        return _hold_charge(game, geometry, pawn), game.time
    elif arms.trigger != NO_MODE and arms.next_weapon == NO_WEAPON:
        # The shot belongs to the moment at which it fell due, so that the rate of fire does not depend on the step.
        due_at = max(arms.ready_at, arms.refire_at)
        if is_due(game, due_at):
            return _pull(game, pawn, due_at), due_at
    return NO_MODE, game.time


@inner
def _raise_next(game: Record, pawn: Record) -> None:
    arms = pawn.arms
    arms.weapon, arms.next_weapon, arms.trigger = arms.next_weapon, NO_WEAPON, NO_MODE
    arms.ready_at, arms.refire_at = arms.lowered_at + HANDLING[arms.weapon].up, arms.fired_at
    log_weapon(game, EventKind.WEAPON_UP, pawn)


@inner
def _pull(game: Record, pawn: Record, due_at: float) -> int:
    arms = pawn.arms
    mode = fire_mode_of(game, arms.weapon, arms.trigger)
    if mode.firing == Firing.NOTHING or arms.shield_up:
        return NO_MODE
    if arms.ammo[arms.weapon, mode.pool] < mode.cost:
        _run_dry(game, pawn)
        return NO_MODE
    arms.ammo[arms.weapon, mode.pool] -= mode.cost
    if mode.firing == Firing.SHIELD:
        arms.shield_up, arms.shield_tick_at = True, game.time + tables.SHIELD_TICK
        return NO_MODE
    arms.load = 1
    if mode.charged:
        arms.charging, arms.charging_since = arms.trigger, due_at
        return NO_MODE
    return int(arms.trigger)


@inner
def _run_dry(game: Record, pawn: Record) -> None:
    arms = pawn.arms
    arms.trigger = NO_MODE
    if arms.weapon != SHIELD_GUN and arms.ammo[arms.weapon, 0] + arms.ammo[arms.weapon, 1] == 0:
        begin_switch(game, pawn, best_weapon(game, arms))


@inner
def _hold_charge(game: Record, geometry: Geometry, pawn: Record) -> int:
    arms = pawn.arms
    mode = FIRE_MODES[arms.weapon, arms.charging]
    can_load = arms.load < mode.max_load and arms.ammo[arms.weapon, mode.pool] > 0
    if can_load and is_due(game, arms.charging_since + arms.load * mode.load_time):
        arms.load += 1
        arms.ammo[arms.weapon, mode.pool] -= 1
    released = arms.trigger != arms.charging or is_due(game, arms.charging_since + mode.max_hold)
    if released or (mode.firing == Firing.HAMMER and is_pawn_in_reach(game, geometry, pawn, mode)):
        charged, arms.charging = int(arms.charging), NO_MODE
        return charged
    return NO_MODE


@inner
def discharge(game: Record, geometry: Geometry, pawn: Record, mode: Record, due_at: float) -> None:
    """Fire one shot, and start the delay until the next, which counts from the game time `due_at`.

    The shot goes along the view, or along the Command's angles if `snap` is set. Those angles change the view's pitch,
    but do not turn the body. Firing ends spawn protection.
    """
    arms, command = pawn.arms, pawn.command
    arms.shot_yaw = pawn.yaw
    if command.snap:
        arms.shot_yaw, pawn.pitch, command.snap = command.yaw, command.pitch, False
    direction = facing(arms.shot_yaw, pawn.pitch)
    if mode.damage_type == DamageType.Verdict:
        fire_verdict(game, geometry, pawn, mode, direction)
    elif mode.firing == Firing.HITSCAN:
        fire_hitscan(game, geometry, pawn, mode, direction)
    elif mode.firing == Firing.LAUNCH:
        fire_projectiles(game, geometry, pawn, mode, direction, arms.load)
    else:
        strike(game, geometry, pawn, mode, direction)
    twin = arms.dual and arms.weapon == ASSAULT_RIFLE and mode.firing == Firing.HITSCAN
    interval = (tables.DUAL_INTERVAL if twin else mode.interval) / game.fire_rate
    arms.fired_at, arms.refire_at = game.time, due_at + max(interval, game.engine_tick)
    pawn.protected_until = 0.0
    if arms.next_weapon != NO_WEAPON:
        _begin_lowering(game, arms)
    elif arms.ammo[arms.weapon, mode.pool] < mode.cost:
        _run_dry(game, pawn)


@inner
def work_shield(game: Record, pawn: Record) -> None:
    """Drain the Shield Gun's charge while it is raised, and recharge it otherwise. An empty shield is lowered."""
    arms = pawn.arms
    charge = arms.ammo[SHIELD_GUN, 0]
    if arms.shield_up and (arms.trigger != SECONDARY or charge == 0):
        arms.shield_up = False
    if is_due(game, arms.shield_tick_at):
        arms.shield_tick_at = game.time + tables.SHIELD_TICK
        arms.ammo[SHIELD_GUN, 0] = charge - 1 if arms.shield_up else min(charge + 1, AMMO_LIMITS[SHIELD_GUN, 0])

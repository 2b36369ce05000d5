"""Plays the steps of a match. `run_games` is the kernel through which Python drives the whole simulator."""

import math

from gamebots_client.kernels.jit import inner, kernel
from gamebots_client.kernels.records import Array, Record
from gamebots_client.kernels.vectors import UP, ZERO, scale
from gamebots_client.play.orders import clear_order
from gamebots_client.play.percepts import NOBODY
from gamebots_sim.buttons import press_buttons
from gamebots_sim.controller.aiming import aim_shot
from gamebots_sim.controller.obeying import obey
from gamebots_sim.controller.steering import note_ledge, steer
from gamebots_sim.geometry.tree import Geometry
from gamebots_sim.modes.registry import apply_rules
from gamebots_sim.movement.leaps import land_leaps
from gamebots_sim.movement.motion import move_pawn
from gamebots_sim.state import rules
from gamebots_sim.state.effects import EffectKind, show
from gamebots_sim.state.game import NO_MODE, eye, is_due
from gamebots_sim.stepping.features import touch_features
from gamebots_sim.stepping.movers import move_movers
from gamebots_sim.stepping.pickups import collect, move_drops
from gamebots_sim.stepping.spawning import grant_loadout, spawn
from gamebots_sim.stepping.traps import kill_trapped
from gamebots_sim.weapons.damage import fall_damage, hurt
from gamebots_sim.weapons.handling import discharge, fire_mode_of, is_weapon_idle, work_shield, work_weapon
from gamebots_sim.weapons.homing import work_lock
from gamebots_sim.weapons.projectiles import move_projectiles
from gamebots_sim.weapons.rewinding import BACK, FORTH, rewind
from gamebots_sim.weapons.tables import DamageType, Firing


@kernel
def run_games(games: Array, geometry: Geometry, safe_ground: Array, seconds: Array, orders: Array, due: Array) -> None:
    """Play each match on for a while, carry out its players' orders, and play on again.

    Time is divided into equal steps of at most MAX_STEP. A match that its rules have ended stands still.

    Args:
        games: The matches, all on one level.
        geometry: That level's geometry.
        safe_ground: The places that have a way out, from `traps.safe_ground`.
        seconds: For each match, the game seconds to play before the orders take effect, and after.
        orders: An order for each slot of the first match, then of the second, and so on. Each order that is carried out
            is then cleared.
        due: For each order, whether to carry it out.
    """
    row = 0
    for number in range(len(games)):
        game = games[number]
        for half in range(2):
            steps = math.ceil(seconds[number, half] / rules.MAX_STEP - rules.MOMENT)
            for _ in range(steps):
                if game.over:
                    break
                _step(game, geometry, seconds[number, half] / steps)
                kill_trapped(game, safe_ground)
                apply_rules(game, geometry, seconds[number, half] / steps)
            for pawn in game.pawns[: game.pawn_count if half == 0 else 0]:
                if due[row]:
                    obey(game, geometry, pawn, orders[row])
                    clear_order(orders[row])
                row += 1


@inner
def _step(game: Record, geometry: Geometry, seconds: float) -> None:
    """Play one step of one match. Bodies move during the step, and weapons, items and features act at its end."""
    pawns = game.pawns[: game.pawn_count]
    for pawn in pawns:  # Steering goes first and by itself, so that the processor can overlap several players' sums.
        if pawn.alive and pawn.profile.takes_orders:
            steer(game, pawn)
    for pawn in pawns:
        if pawn.alive:
            if pawn.awaits_loadout:
                grant_loadout(game, pawn)
            _move(game, geometry, pawn, seconds)
        elif pawn.present and is_due(game, pawn.respawn_at):
            pawn.awaits_fire &= not (pawn.command.primary or pawn.command.secondary)
            if not pawn.awaits_fire:
                spawn(game, geometry, pawn)
    game.time += seconds
    move_movers(game, seconds)
    move_projectiles(game, geometry, seconds)
    move_drops(game, geometry, seconds)
    # Whoever shoots first may kill another before it fires, so a different player goes first in each step.
    game.first_shooter = (game.first_shooter + 1) % max(game.pawn_count, 1)
    for turn in range(game.pawn_count):
        pawn = pawns[game.first_shooter + turn - game.pawn_count]
        if pawn.alive:
            if pawn.rules.rocket_lock or not is_weapon_idle(game, pawn.arms):
                _use_weapon(game, geometry, pawn)
            work_shield(game, pawn)
        if pawn.alive:
            collect(game, geometry, pawn)
            touch_features(game, geometry, pawn)


@inner
def _move(game: Record, geometry: Geometry, pawn: Record, seconds: float) -> None:
    """Move one living player. A bot's buttons were pressed when its order came."""
    if not pawn.profile.takes_orders:
        press_buttons(game, geometry, pawn)
    fall_speed, landed_on = move_pawn(game, geometry, pawn, seconds)
    note_ledge(pawn)
    if fall_speed > 0:
        _land(game, pawn, fall_speed, landed_on)


@inner
def _use_weapon(game: Record, geometry: Geometry, pawn: Record) -> None:
    if pawn.rules.rocket_lock:
        work_lock(game, geometry, pawn)
    number, due_at = work_weapon(game, geometry, pawn)
    if number != NO_MODE:
        mode = fire_mode_of(game, pawn.arms.weapon, number)
        if pawn.profile.takes_orders:
            aim_shot(game, geometry, pawn, mode)
        show(game, EffectKind.SHOT, pawn.slot, pawn.arms.weapon, eye(pawn)).amount = number
        # A blind match has no lag compensation, because it would reveal that a person fired the shot.
        is_late = pawn.command.seen_at > 0 and mode.firing == Firing.HITSCAN and not game.judging
        if is_late:
            rewind(game, pawn, BACK)
        discharge(game, geometry, pawn, mode, due_at)
        if is_late:
            rewind(game, pawn, FORTH)


@inner
def _land(game: Record, pawn: Record, speed: float, landed_on: int) -> None:
    safe_speed = pawn.rules.safe_landing
    land_leaps(game, pawn)
    if landed_on != pawn.slot:
        damage = int(1 + speed / rules.STOMP_SPEED_PER_DAMAGE)
        hurt(game, game.pawns[landed_on], pawn.slot, DamageType.Crushed.value, damage, scale(UP, -1.0), 0.0)
    elif safe_speed < math.inf:
        if speed > safe_speed:
            hurt(game, pawn, NOBODY, DamageType.Fell.value, fall_damage(speed, safe_speed), ZERO, 0.0)
        pawn.last_attacker = NOBODY

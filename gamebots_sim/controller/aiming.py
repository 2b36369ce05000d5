"""The server's aiming: where a shot goes, given the point or the player that a bot named."""

import math

from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import Record
from gamebots_client.kernels.rng import draw, draw_between
from gamebots_client.kernels.vectors import (
    ROTATOR_UNIT,
    ZERO,
    Vec,
    along,
    clamp,
    dot,
    facing,
    flat,
    flat_length,
    length,
    offset,
    pitch_of,
    raised,
    scale,
    sub,
    unit,
    vec,
    wrap,
    yaw_of,
)
from gamebots_client.level.catalogue import FLAK_SHELL, SHIELD_GUN, SHOCK_BALL
from gamebots_client.play.orders import Aim, Movement
from gamebots_sim.controller.steering import is_acquiring
from gamebots_sim.geometry.tree import Geometry
from gamebots_sim.state.game import eye, half_height_of
from gamebots_sim.state.regions import gravity_in
from gamebots_sim.state.tracing import is_clear
from gamebots_sim.weapons import tables
from gamebots_sim.weapons.tables import FLIGHTS, Firing

YAW_FREEDOM = 8192 * ROTATOR_UNIT  # A shot's yaw may differ from the view's by at most this much.
TRIM_ABOVE = 700 * ROTATOR_UNIT  # An aim error above this angle counts as large.
HITSCAN_MISS, PROJECTILE_MISS = 125.0, 345.0  # A large error is cut down so that it misses by at most this many UU.
FEET_SKILL = 4.0  # The least skill at which a bot aims splash weapons at the feet.
PAIN_MEMORY = 0.2  # For this many game seconds after being hurt, a bot aims worse.
# Against a player within this many UU who holds the Shield Gun, this factor on the error replaces the skill's.
MELEE_RANGE, MELEE_FACTOR = 1000.0, 0.5


@inner
def aim_shot(game: Record, geometry: Geometry, pawn: Record, mode: Record) -> None:
    """Aim the shot that a bot is about to fire, by writing its yaw and pitch into the Command.

    The yaw gets a random error, which depends on the bot's skill, the weapon, and how both players are moving. A lobbed
    projectile is aimed along an arc. `mode` is the fire mode's record, and the weapon adds its own spread later.
    """
    controller, command = pawn.controller, pawn.command
    if controller.aim == Aim.PLAYER:
        target = game.pawns[controller.aim_player]
        point = _pick_spot(game, geometry, pawn, target, mode)
        melee = target.arms.weapon == SHIELD_GUN and length(offset(pawn.location, target.location)) < MELEE_RANGE
        bound = MELEE_FACTOR if melee else _skill_factor(game, pawn)
        bound *= _error_bound(game, pawn, mode, vec(target.location), vec(target.velocity), target.grounded)
        if _moves_straight(target) and pawn.profile.skill + pawn.profile.accuracy > 5:
            bound *= 0.8
    else:
        point = vec(controller.aim_point) if controller.aim == Aim.POINT else vec(controller.focal_point)
        bound = _skill_factor(game, pawn) * _error_bound(game, pawn, mode, point, ZERO, True)
    line = sub(point, eye(pawn))
    error = draw_between(game, -bound, bound)
    if abs(error) > TRIM_ABOVE:
        most = math.atan2(HITSCAN_MISS if mode.firing == Firing.HITSCAN else PROJECTILE_MISS, length(line))
        error = clamp(error, -most, most)
    command.yaw = wrap(pawn.yaw + clamp(wrap(yaw_of(line) + error - pawn.yaw), -YAW_FREEDOM, YAW_FREEDOM))
    lobbed = mode.firing == Firing.LAUNCH and FLIGHTS[mode.projectile].lobbed
    command.pitch = _lob_pitch(line, mode.projectile, gravity_in(game, pawn.volume)) if lobbed else pitch_of(line)
    command.snap = True


@inner
def _moves_straight(pawn: Record) -> bool:
    if pawn.controller.movement == Movement.TO:
        return dot(unit(flat(offset(pawn.location, pawn.controller.first))), unit(vec(pawn.velocity))) > 0.95
    return pawn.controller.movement == Movement.FORWARD


@inner
def _pick_spot(game: Record, geometry: Geometry, pawn: Record, target: Record, mode: Record) -> Vec:
    """Return the point of a target to aim at: its feet, head or centre, led if the bot leads its shots.

    The choices come from the game's published script, but the odds between them are assumed.
    """
    skill, muzzle, centre = pawn.profile.skill, eye(pawn), vec(target.location)
    if mode.firing == Firing.LAUNCH:
        flight = FLIGHTS[mode.projectile]
        if pawn.profile.leads:
            ahead = along(centre, flat(vec(target.velocity)), length(sub(centre, muzzle)) / flight.speed)
            centre = ahead if is_clear(game, geometry, centre, ahead) else centre
        splashes = 0 < flight.splash < tables.COMBO_SPLASH and mode.projectile != SHOCK_BALL
        level = centre[2] <= pawn.location[2] + half_height_of(pawn) / 2
        if splashes and level and target.grounded and skill >= FEET_SKILL and skill > 6.5 * draw(game) - 0.5:
            feet = raised(centre, 3.0 - half_height_of(target))
            if is_clear(game, geometry, muzzle, feet):
                return feet
    head = raised(centre, half_height_of(target) - tables.HEAD_BELOW_TOP)
    stopped = pawn.profile.native and length(vec(pawn.velocity)) == 0  # A remote bot never counts as stopped.
    sniping = mode.head_damage > 0 and stopped and skill > 5 + 6 * draw(game)
    return head if sniping or not is_clear(game, geometry, muzzle, centre) else centre


@inner
def _skill_factor(game: Record, pawn: Record) -> float:
    return 3.3 - 0.38 * (min(pawn.profile.skill + pawn.profile.accuracy, 8.0) + 0.5 * draw(game))


@inner
def _error_bound(game: Record, pawn: Record, mode: Record, point: Vec, velocity: Vec, grounded: bool) -> float:
    """Return the largest error of yaw in radians, before it is multiplied by the factor for skill."""
    skill = pawn.profile.skill
    talent = skill + pawn.profile.accuracy
    bound = mode.aim_error * ROTATOR_UNIT
    here = vec(pawn.location)
    later = sub(along(point, velocity, 1.2), along(here, vec(pawn.velocity), 1.0))
    bound *= min(5.0, 12.0 - 11.0 * dot(unit(sub(point, here)), unit(later)))
    if dot(velocity, velocity) == 0:
        bound *= 0.2 + 0.1 * (7 - skill)
    if not (grounded and pawn.grounded):
        bound *= 1.6 - 0.04 * talent
    if game.time - pawn.hurt_at < PAIN_MEMORY and (skill < 6 or draw(game) < 0.5):
        bound *= 1.3
    if is_acquiring(game, pawn):
        bound *= 2.25 if mode.firing == Firing.HITSCAN else 1.5
    return bound


@inner
def _lob_pitch(line: Vec, projectile: int, gravity: float) -> float:
    """Return the pitch at which a lobbed projectile reaches the end of `line`.

    A flak shell is also tossed upwards, which changes its speed and so its arc. A few iterations settle both.
    """
    muzzle_speed, toss = FLIGHTS[projectile].speed, tables.SHELL_TOSS if projectile == FLAK_SHELL else 0.0
    pitch = pitch_of(line)
    for _ in range(3):
        arc = _arc_through(line, length(raised(scale(facing(0.0, pitch), muzzle_speed), toss)), gravity)
        pitch = arc - math.asin(toss * math.cos(arc) / muzzle_speed)
    return pitch


@inner
def _arc_through(line: Vec, speed: float, gravity: float) -> float:
    """Return the pitch of the flatter arc through a point, or of the longest throw if the point is out of range."""
    far = max(flat_length(line), 1.0)
    spread = speed**4 - gravity * (gravity * far**2 + 2 * line[2] * speed**2)
    return math.atan2(speed**2 - math.sqrt(spread), gravity * far) if spread >= 0 else math.pi / 4

"""Defend and Gather, the team game of Qualls and Russomanno.

The red team has collectors, which gather energy from resources, and a protector, whose laser shield spends that energy
to burn enemies. The blue enemies patrol or hunt. Nobody has weapons or respawns. Red wins by killing all enemies or by
gathering and spending all the energy, and loses if all its members die.

docs/explanation/published-bots.md lists the choices that the paper leaves open.
"""

import math
from dataclasses import replace
from enum import IntEnum

from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import Record
from gamebots_client.kernels.rng import derive_seed
from gamebots_client.kernels.vectors import ZERO, flat, is_within, length, offset, put, raised, vec
from gamebots_client.play.match import Result, Seat
from gamebots_client.play.modes import BLUE, RED, ROLES, Role
from gamebots_sim.errors import MapError
from gamebots_sim.geometry.tree import Geometry
from gamebots_sim.level import POINT_HEIGHT, Level
from gamebots_sim.modes import team
from gamebots_sim.state.effects import EffectKind, show
from gamebots_sim.state.game import EventKind, eye, is_due, log
from gamebots_sim.state.tracing import is_clear
from gamebots_sim.weapons.damage import hurt
from gamebots_sim.weapons.tables import DamageType

SCRIPT: dict[str, object] = {"type": "gather-script"}  # The player of every enemy's seat.
SIGHT_RANGE = 400.0  # UU, in every direction.
COLLECTOR_SPEED, OTHERS_SPEED = 0.7, 0.62  # Factors on the running speed.
PULSE = 0.25  # Gathering and laser shields act once in this many game seconds.
RESOURCE_ENERGY = 50
GATHER_RADIUS = 110.0  # A collector within this many UU of a resource takes one unit of energy in each pulse.
LASER_RANGE = 240.0  # UU.
PULSE_COST = 4  # The energy that one pulse of the protector's laser uses.
# The damage of one pulse at no distance, and at the end of its range. It falls linearly between them.
PROTECTOR_DAMAGE, ENEMY_DAMAGE = (24.0, 6.0), (8.0, 2.0)
SHIELDING = 0.25  # A protector that has energy takes this share of the damage.


class Ending(IntEnum):
    """How a game of Defend and Gather ended."""

    TIME = 0  # None of the paper's three endings has come, so the game is still running or ran out of time.
    ENEMIES_KILLED = 1
    ENERGY_SPENT = 2
    AGENTS_KILLED = 3


ENDINGS = tuple(ending.name.lower() for ending in Ending)
WINNERS = {Ending.ENEMIES_KILLED: RED, Ending.ENERGY_SPENT: RED, Ending.AGENTS_KILLED: BLUE}


def require_plan(level: Level) -> None:
    """Check that a level has the resources that Defend and Gather needs.

    Raises:
        MapError: It has none.
    """
    if not level.resources:
        raise MapError(
            f"{level.name} is not a level for Defend and Gather. "
            "Choose one of DG-1 to DG-4, or a blueprint with a gather section"
        )


def enemy_seats(level: Level) -> list[Seat]:
    """Return the seats of the level's patrollers and hunters, which every match on it must include.

    Raises:
        MapError: The level is not one for Defend and Gather.
    """
    require_plan(level)
    seats = [("patroller", SCRIPT | {"route": route}) for route in level.patrols]
    seats += [("hunter", SCRIPT)] * len(level.hunter_starts)
    return [Seat(player, role, team=BLUE, role=role) for role, player in seats]


def begin(game: Record, level: Level) -> None:
    """Put the level's resources into a new match, full of energy.

    Raises:
        MapError: The level is not one for Defend and Gather.
    """
    require_plan(level)
    contest = game["contest"]
    contest["resource_count"], contest["pulse_at"] = len(level.resources), PULSE
    contest["resources"]["location"][: len(level.resources)] = [raised(spot, POINT_HEIGHT) for spot in level.resources]
    contest["resources"]["left"][: len(level.resources)] = RESOURCE_ENERGY


def admit(game: Record, level: Level, pawn: Record, seat: Seat) -> None:
    """Give a player the team, speed, sight and start of its role. These override whatever else the seat asks for.

    Raises:
        ValueError: The seat's role is not one of this game's.
    """
    if seat.role not in ROLES:
        raise ValueError(f"a seat of Defend and Gather has one of the roles {', '.join(ROLES)}, not {seat.role!r}")
    role, rules, profile = ROLES[seat.role], pawn["rules"], pawn["profile"]
    earlier = int((game["pawns"]["role"][: pawn["slot"]] == role).sum())
    pawn["role"], pawn["team"] = role, RED if role <= Role.PROTECTOR else BLUE
    profile["sight_range"], profile["sight_cosine"] = SIGHT_RANGE, -2.0
    profile["health"], profile["loadout_count"] = Seat.health, 0
    rules["speed"], rules["spawn_protection"] = COLLECTOR_SPEED if role == Role.COLLECTOR else OTHERS_SPEED, 0.0
    rules["manual_spawn"] = rules["no_leaps"] = rules["unarmed"] = rules["no_pickups"] = True
    if role == Role.PATROLLER and earlier < len(level.patrols):
        share = derive_seed(int(game["rng_state"]), "patrol", earlier) / 2**63
        spot = tuple(first + share * (second - first) for first, second in zip(*level.patrols[earlier]))
        pawn["has_start"], pawn["location"] = True, raised(vec(spot), POINT_HEIGHT)
    elif role == Role.HUNTER and earlier < len(level.hunter_starts):
        pawn["has_start"], pawn["location"] = True, raised(level.hunter_starts[earlier], POINT_HEIGHT)


standings = team.standings


def conclude(game: Record, result: Result) -> Result:
    """Add the teams, the ending and the winner to a result. The ending decides the winner, and not the scores."""
    ending = Ending(game["contest"]["ending"])
    teams = game["pawns"]["team"][: len(result.tallies)].tolist()
    sided = result.with_teams(teams, result.totals_by_team(teams))
    return replace(sided, winner=WINNERS.get(ending), ending=ENDINGS[ending])


@inner
def play(game: Record, geometry: Geometry) -> None:
    """Play one pulse if it is due: collectors gather, the others fire their lasers, and the game may end."""
    contest = game.contest
    if not is_due(game, contest.pulse_at):
        return
    contest.pulse_at += PULSE
    shielded = contest.energy > 0
    for pawn in game.pawns[: game.pawn_count]:
        if pawn.alive and pawn.role == Role.COLLECTOR:
            _gather(game, pawn)
        elif pawn.alive and pawn.role != Role.PROTECTOR:
            _fire(game, geometry, pawn, ENEMY_DAMAGE, shielded)
        elif pawn.alive and contest.energy > 0:
            # A shield with too little energy for a whole pulse fires a weaker one.
            cost = min(contest.energy, PULSE_COST)
            damage = PROTECTOR_DAMAGE[0] * cost / PULSE_COST, PROTECTOR_DAMAGE[1] * cost / PULSE_COST
            if _fire(game, geometry, pawn, damage, shielded):
                contest.energy -= cost
                log(game, EventKind.SPENT, pawn).amount = cost
    team.count_kills(game)
    contest.ending = _ending(game)
    game.over = contest.ending != Ending.TIME or (contest.cut_short and _is_hopeless(game))


@inner
def _gather(game: Record, pawn: Record) -> None:
    for resource in game.contest.resources[: game.contest.resource_count]:
        if resource.left > 0 and is_within(flat(offset(pawn.location, resource.location)), GATHER_RADIUS):
            resource.left -= 1
            game.contest.energy += 1
            log(game, EventKind.GATHERED, pawn).amount = 1
            return


@inner
def _fire(game: Record, geometry: Geometry, pawn: Record, damage: tuple[float, float], shielded: bool) -> bool:
    """Burn every opponent that is within the laser's range and in sight, and return whether there was one."""
    fired = False
    for other in game.pawns[: game.pawn_count]:
        share = length(offset(pawn.location, other.location)) / LASER_RANGE
        if other.alive and other.team != pawn.team and share < 1 and is_clear(game, geometry, eye(pawn), eye(other)):
            amount = damage[0] + share * (damage[1] - damage[0])
            if other.role == Role.PROTECTOR and shielded:
                amount *= SHIELDING
            beam = show(game, EffectKind.BEAM, pawn.slot, DamageType.LinkShaft.value, vec(pawn.location))
            put(beam.end, vec(other.location))
            hurt(game, other, pawn.slot, DamageType.LinkShaft.value, math.ceil(amount), ZERO, 0.0)
            fired = True
    return fired


@inner
def _ending(game: Record) -> int:
    agents = enemies = 0
    for pawn in game.pawns[: game.pawn_count]:
        if pawn.present and pawn.deaths == 0:
            agents, enemies = agents + (pawn.team == RED), enemies + (pawn.team == BLUE)
    energy = game.contest.energy
    for resource in game.contest.resources[: game.contest.resource_count]:
        energy += resource.left
    if agents == 0:
        return Ending.AGENTS_KILLED.value
    if enemies == 0:
        return Ending.ENEMIES_KILLED.value
    return Ending.ENERGY_SPENT.value if energy == 0 else Ending.TIME.value


@inner
def _is_hopeless(game: Record) -> bool:
    """Return whether red cannot win any more. Either way of winning needs a protector, and energy for it."""
    has_protector, has_energy = False, game.contest.energy > 0
    for pawn in game.pawns[: game.pawn_count]:
        has_protector |= pawn.deaths == 0 and pawn.role == Role.PROTECTOR
        has_energy |= pawn.deaths == 0 and pawn.role == Role.COLLECTOR
    return not (has_protector and has_energy)

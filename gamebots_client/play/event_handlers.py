"""Applies game events, such as a hit or a pickup, to a bot's percept and tally.

The client and the simulator both call these functions, which is why they agree on what a bot knows and on its score.
"""

from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import Record
from gamebots_client.kernels.vectors import ZERO, Vec, along, facing, from_rotator_units, length, put, sub, vec
from gamebots_client.level.catalogue import (
    ASSAULT_RIFLE,
    FULL_HEALTH,
    LINK_GUN,
    MAX_ARMOR,
    NO_WEAPON,
    PICKUP_TABLE,
    SHIELD_GUN,
    WEAPON_COUNT,
    Category,
)
from gamebots_client.play.modes import NO_TEAM
from gamebots_client.play.percepts import MAX_SEEN, NOBODY, item_is_there

LINK_PLASMA_COST = 2  # The ammo that one shot of the Link Gun's primary fire uses.
OWN_NOISE_DISTANCE = 60.0  # A noise nearer than this many UU is the bot's own gun.


@inner
def note_spawn(percept: Record) -> None:
    """Begin a life: count it, and reset the bot's health, armor, weapons and ammo."""
    percept.life += 1
    percept.alive = False  # The bot counts as alive only from the first batch that says where it is.
    percept.weapon = NO_WEAPON
    percept.health = FULL_HEALTH
    percept.armor = 0
    note_volume(percept, False, 0)
    for weapon in range(WEAPON_COUNT):
        percept.owned[weapon] = False
        percept.ammo[weapon, 0] = percept.ammo[weapon, 1] = 0


@inner
def note_supplies(percept: Record, pickup: int, amount: int, second_amount: int) -> None:
    """Add the weapon and the ammo that a pickup or a granted item gives. Other kinds of item are ignored."""
    facts = PICKUP_TABLE[pickup]
    weapon = facts.weapon
    if weapon == NO_WEAPON:
        return
    if facts.category == Category.WEAPON:
        percept.owned[weapon] = True
    # An Assault Rifle pack reports only its grenades, and a granted weapon reports nothing though it is loaded.
    if amount + second_amount == 0 or (facts.category == Category.AMMO and weapon == ASSAULT_RIFLE):
        amount, second_amount = facts.amount, facts.second_amount
    percept.ammo[weapon, 0] = min(percept.ammo[weapon, 0] + amount, percept.ammo_limit[weapon, 0])
    percept.ammo[weapon, 1] = min(percept.ammo[weapon, 1] + second_amount, percept.ammo_limit[weapon, 1])


@inner
def note_pickup(percept: Record, tally: Record, pickup: int, item: int) -> None:
    """Count an item that the bot took from the level, and predict when it will reappear.

    Call it before `note_supplies`, since it measures how much the bot needed the item. `pickup` is the kind's number in
    the catalogue, and `item` is the index among the level's items, or -1 for one that was dropped.
    """
    facts = PICKUP_TABLE[pickup]
    need = 1.0
    if facts.category == Category.WEAPON:
        tally.weapon_pickups += 1
    elif facts.category == Category.AMMO:
        tally.ammo_pickups += 1
    elif facts.category == Category.HEALTH:
        tally.health_pickups += 1
        need = 1.0 - percept.health / facts.ceiling
    elif facts.category == Category.ARMOR:
        tally.armor_pickups += 1
        need = 1.0 - percept.armor / MAX_ARMOR
    else:
        tally.other_pickups += 1
        need = 1.0 if facts.category == Category.UDAMAGE else 0.0
    if facts.weapon != NO_WEAPON:
        need = 1.0 - percept.ammo[facts.weapon, 0] / percept.ammo_limit[facts.weapon, 0]
    tally.needed_pickups += max(need, 0.0)
    if item >= 0:
        percept.item_back_at[item] = percept.time + facts.respawn


@inner
def note_ammo(percept: Record, tally: Record, weapon: int, primary: int, secondary: int) -> None:
    """Replace our count of one weapon's ammo with the server's.

    The protocol does not report shots, so any ammo that has gone missing is counted as fired.
    """
    spent = max(percept.ammo[weapon, 0] - primary, 0)
    percept.ammo[weapon, 0] = primary
    if weapon == ASSAULT_RIFLE:
        spent += max(percept.ammo[weapon, 1] - secondary, 0)
        percept.ammo[weapon, 1] = secondary
    if spent > 0 and weapon != SHIELD_GUN:
        percept.news.fired = True
        tally.shots += spent / LINK_PLASMA_COST if weapon == LINK_GUN and not percept.alt_firing else spent


@inner
def note_item(percept: Record, item: int, pickup: int, spawned: bool) -> None:
    """Update the belief about an item whose spot is in view. An empty spot should refill in one respawn time."""
    if spawned == item_is_there(percept, item):
        return
    percept.item_back_at[item] = 0.0 if spawned else percept.time + PICKUP_TABLE[pickup].respawn


@inner
def note_sighting(percept: Record, sightings: Record, kind: int, location: Vec, velocity: Vec) -> None:
    """Insert a sighting into a list that is sorted by distance. A full list drops its farthest entry."""
    distance = length(sub(location, vec(percept.location)))
    place = sightings.count
    while place > 0 and sightings.nearest[place - 1].distance > distance:
        if place < MAX_SEEN:
            sightings.nearest[place] = sightings.nearest[place - 1]
        place -= 1
    if place < MAX_SEEN:
        entry = sightings.nearest[place]
        entry.kind, entry.distance = kind, distance
        put(entry.location, location)
        put(entry.velocity, velocity)
        sightings.count = min(sightings.count + 1, MAX_SEEN)


@inner
def note_noise(percept: Record, yaw: int, pitch: int, distance: float, kind: int) -> None:
    """Add a noise to the percept, unless it is so near that it must be the bot's own gun.

    `yaw` and `pitch` give its direction in rotator units. `kind` is the pickup that somebody took, or -1 for any other
    noise.
    """
    if distance > OWN_NOISE_DISTANCE:
        direction = facing(from_rotator_units(yaw), from_rotator_units(pitch))
        note_sighting(percept, percept.noises, kind, along(vec(percept.location), direction, distance), ZERO)


@inner
def _is_harmless(percept: Record, damage: int) -> bool:
    """Return whether a reported hit was between teammates and did nothing.

    With friendly fire off, the server still reports such a hit, with zero damage and no mention of teams.
    """
    return damage == 0 and percept.team != NO_TEAM


@inner
def note_hurt(percept: Record, tally: Record, damage: int) -> None:
    """Record that the bot lost `damage` health."""
    if _is_harmless(percept, damage):
        return
    percept.news.hurt = True
    percept.news.damage_taken += damage
    tally.times_hurt += 1
    tally.damage_taken += damage


@inner
def note_hit(percept: Record, tally: Record, damage: int) -> None:
    """Record that the bot hurt a player that it does not know to be a teammate."""
    if _is_harmless(percept, damage):
        return
    percept.news.hit_enemy = True
    tally.hits += 1
    tally.damage_dealt += damage
    tally.damage_since_frag += damage


@inner
def note_friendly_hit(tally: Record, damage: int) -> None:
    """Record that the bot hit a teammate."""
    tally.friendly_hits += damage > 0
    tally.friendly_damage += damage


@inner
def is_first_fight(tally: Record) -> bool:
    """Return whether nobody has died yet in this match."""
    return tally.deaths + tally.deaths_seen == 0


@inner
def note_kill(percept: Record, tally: Record, victim: int, by_this_bot: bool) -> None:
    """Record another player's death, and credit a frag if this bot killed it. `victim` is that player's number."""
    percept.news.deaths |= 1 << victim
    if is_first_fight(tally):
        tally.fight_health = max(percept.health - percept.news.damage_taken, 1)
    tally.deaths_seen += 1
    if by_this_bot:
        percept.news.hit_enemy = True  # The blow that kills a native bot comes with no HIT.
        tally.frags += 1
        tally.score += 1
        tally.damage_since_frag = 0
        if percept.team != NO_TEAM and percept.team_flags[percept.team].holder == victim:
            tally.carrier_frags += 1
    for flag in percept.team_flags:
        if flag.holder == victim:
            flag.holder = NOBODY


@inner
def note_team_kill(tally: Record) -> None:
    """Record that the bot killed a teammate, which costs a point."""
    tally.team_kills += 1
    tally.score -= 1


@inner
def note_death(percept: Record, tally: Record, by_another: bool) -> None:
    """Record the bot's own death. One that no other player caused is a suicide, and costs a point."""
    percept.alive = False
    if is_first_fight(tally):
        tally.fight_health = 0
    tally.deaths += 1
    if not by_another:
        tally.suicides += 1
        tally.score -= 1


@inner
def note_volume(percept: Record, is_water: bool, damage: int) -> None:
    """Record that the bot has entered a volume, which does this much damage in a second."""
    percept.in_water = is_water
    percept.volume_damage = damage


@inner
def note_wall(percept: Record, tally: Record) -> None:
    """Record that the bot ran into a wall."""
    percept.news.hit_wall = True
    tally.wall_bumps += 1

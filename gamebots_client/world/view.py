"""One bot's view of the world, which keeps its percept and its tally up to date from the server's messages."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from gamebots_client.kernels.records import Record
from gamebots_client.kernels.vectors import ZERO, Vec, from_rotator_units
from gamebots_client.level.catalogue import (
    ASSAULT_RIFLE,
    NO_WEAPON,
    PICKUPS,
    STARTING_WEAPONS,
    Category,
    pickup_of,
    projectile_of,
    weapon_named,
    weapon_of,
)
from gamebots_client.level.navgraph import MAX_ITEMS, NavGraph
from gamebots_client.play import event_handlers
from gamebots_client.play.calls import note_call, read_call
from gamebots_client.play.flags import FlagState, note_flag_seen, note_flag_state
from gamebots_client.play.modes import BLUE, NO_TEAM, RED
from gamebots_client.play.percepts import MAX_PLAYERS, MAX_SEEN, NOBODY, Ray
from gamebots_client.protocol import messages
from gamebots_client.protocol.fields import read_vector
from gamebots_client.world.level_info import note_limits

MOST_VOLUME_DAMAGE = 10**6  # Anything more is as deadly, and might not fit in a percept.
MAX_PLAYER_IDS = 63  # The bit mask `news.deaths` has room for this many players.
MAX_KNOWN_TEAMS = 256
FLAG_STATES = {"home": FlagState.HOME, "held": FlagState.HELD, "dropped": FlagState.DROPPED}


def ray_id(index: int) -> str:
    """Return the id by which the server knows the ray at this index."""
    return f"r{index}"


class WorldView:
    """Writes what one bot's messages say into its percept and its tally.

    Args:
        graph: The level's nav graph.
        percept: The row of the percepts array to write into.
        tally: The row of the tallies array to write into.
        rays: The rays that the bot has asked the server for.
        loadout: The numbers of the pickups that the bot is granted at each spawn. They are not counted as pickups.
    """

    def __init__(
        self, graph: NavGraph, percept: Record, tally: Record, rays: Sequence[Ray] = (), loadout: Sequence[int] = ()
    ) -> None:
        self.percept, self.tally = percept, tally
        # Plain views of the same memory, which are faster: NumPy indexes a record that has attributes in Python code.
        self._fields: Any = np.asarray(percept).view((np.void, percept.dtype))[()]
        self._players = percept["players"].view((np.void, percept["players"].dtype))
        self._teammates = percept["teammates"].view((np.void, percept["teammates"].dtype))
        self.bot_id = ""
        self.team = NO_TEAM
        self.teams: dict[str, int] = {}  # Each known player's team, by id. Only PLR messages name a team.
        self._calls: dict[str, tuple[Vec, int]] = {}  # The calls received since the last batch.
        self.weapon_ids: dict[int, str] = {}  # Each weapon's inventory id in this life.
        self.fresh = False  # Set at the end of each batch, and cleared by the caller.
        self._rays = {ray_id(index): (index, ray.length) for index, ray in enumerate(rays)}
        self._distances = percept["rays"]
        self._distances[: len(rays)] = [ray.length for ray in rays]
        self._ray_start: tuple[str, Vec] = "", ZERO
        self._loadout = tuple(loadout)
        self._grants: list[int] = []
        # The ids of the items taken since the last batch. The bot hears its own pickups, and those noises are dropped.
        self._taken: set[str] = set()
        self._restarting = False
        self._has_flags = bool(graph.flag_bases)
        self._known_score = 0  # The bot's score on the server, as far as the messages so far account for it.
        self._player_ids: list[str | None] = []
        self._items = {item.id: index for index, item in enumerate(graph.items)}
        self._spots = {graph.points[item.point].id: (index, item.pickup) for index, item in enumerate(graph.items)}
        self._batch: list[messages.Message] | None = None

    def take(self, message: messages.Message) -> None:
        """Process one message. A batch is applied only at its END, so the percept never shows half of one."""
        kind = type(message)
        if self._batch is not None and kind in _IN_BATCH:
            self._batch.append(message)
        elif handler := _EVENTS.get(kind):
            handler(self, message)

    def player_id(self, number: int) -> str | None:
        """Return the server's id for a player's number, or None if the number is not in use."""
        return self._player_ids[number] if 0 <= number < len(self._player_ids) else None

    def player_number(self, player_id: str) -> int:
        """Return the small number that stands for a server's player id, assigning one if necessary.

        The number of a player who has left is reused.
        """
        ids = self._player_ids
        if player_id not in ids:
            if None not in ids and len(ids) < MAX_PLAYER_IDS:
                ids.append(None)
            ids[ids.index(None) if None in ids else -1] = player_id
        return ids.index(player_id)

    def is_teammate(self, player_id: str) -> bool:
        """Return whether the player with this server id is known to be on the bot's team, and is not the bot."""
        return self.team != NO_TEAM and player_id != self.bot_id and self.teams.get(player_id) == self.team

    def _on_begin(self, _: messages.BatchBegin) -> None:
        self._batch = []

    def _on_end(self, end: messages.BatchEnd) -> None:
        batch = self._batch or []
        self._batch = None
        if not any(type(message) is messages.Self for message in batch):
            return
        percept = self._fields
        for caller, call in self._calls.items():
            note_call(self.percept, self.player_number(caller), *call)
        self._calls.clear()
        percept["time"] = end.time
        percept["player_count"] = percept["teammate_count"] = 0
        for sightings in ("projectiles", "drops", "noises"):
            percept[sightings]["count"] = 0
        for message in batch:
            _IN_BATCH[type(message)](self, message)
        self._taken.clear()
        percept["alive"] = self.fresh = True

    def _on_self(self, me: messages.Self) -> None:
        percept = self._fields
        for name in ("location", "velocity", "health", "armor", "small_armor", "adrenaline", "crouched", "walking"):
            percept[name] = getattr(me, name)
        percept["shooting"], percept["alt_firing"] = me.shooting, me.alt_firing
        percept["pitch"], percept["yaw"] = map(from_rotator_units, me.rotation[:2])
        percept["udamage_until"] = me.udamage_time
        percept["team"] = self.team = _team_of(me)
        percept["weapon"] = weapon = self._weapon_with_id(me.weapon)
        primary, secondary = me.primary_ammo, me.secondary_ammo
        grenades = secondary if weapon == ASSAULT_RIFLE else 0  # No other weapon has a second kind of ammo.
        if weapon != NO_WEAPON and percept["ammo"][weapon].tolist() != [primary, grenades]:
            event_handlers.note_ammo(self.percept, self.tally, weapon, primary, secondary)

    def _weapon_with_id(self, inventory_id: str) -> int:
        return next((weapon for weapon, known in self.weapon_ids.items() if known == inventory_id), NO_WEAPON)

    def _on_player(self, player: messages.PlayerInView) -> None:
        counter, room, rows = "player_count", MAX_PLAYERS, self._players
        if self.team != NO_TEAM:
            if len(self.teams) < MAX_KNOWN_TEAMS or player.id in self.teams:
                self.teams[player.id] = _team_of(player)
            if _team_of(player) == self.team:
                counter, room, rows = "teammate_count", MAX_SEEN, self._teammates
        count = self._fields[counter]
        if count < room and player.has("location") and not player.spectator and player.id != self.bot_id:
            write_seen(rows[count], self.player_number(player.id), player)
            self._fields[counter] = count + 1

    def _on_team_score(self, told: messages.TeamScore) -> None:
        if told.team in (RED, BLUE):
            self._fields["team_scores"][told.team] = told.score

    def _on_score(self, told: messages.Score) -> None:
        """Add the points that no kill or death explains, which are the awards for flags. No other message has them."""
        if told.id == self.bot_id and self._has_flags and self._fields["team_flags"]["state"].all():
            self.tally["score"] += told.score - self._known_score
            self._known_score = told.score

    def _on_flag(self, told: messages.FlagInfo) -> None:
        state = FLAG_STATES.get(told.state.lower())
        if state is None or told.team not in (RED, BLUE) or not self._has_flags:
            return
        flag = self.percept["team_flags"][told.team]
        note_flag_state(flag, state.value)
        if told.visible and told.has("location"):
            is_held = state == FlagState.HELD and told.holder not in ("", "None")
            is_mine = is_held and told.holder == self.bot_id
            holder = self.player_number(told.holder) if is_held and not is_mine else NOBODY
            note_flag_seen(self.percept, flag, told.location, holder, is_mine)

    def _on_chat(self, chat: messages.PrivateChat) -> None:
        """Keep a teammate's call for the next batch.

        The server lets anybody send to a team's chat, so calls from known opponents are dropped.
        """
        trusted = self.team != NO_TEAM and self.teams.get(chat.id, self.team) == self.team and not chat.control_server
        if trusted and (call := read_call(chat.text)) and (chat.id in self._calls or len(self._calls) < MAX_PLAYERS):
            self._calls[chat.id] = call

    def _on_item(self, item: messages.Item) -> None:
        pickup = pickup_of(item.type)
        if item.dropped and pickup >= 0:
            event_handlers.note_sighting(self.percept, self.percept["drops"], pickup, item.location, ZERO)

    def _on_nav_point(self, point: messages.NavPointInfo) -> None:
        if point.id in self._spots and point.has("item_spawned"):
            item, pickup = self._spots[point.id]
            spawned = point.item_spawned
            # The event handler is slow to call from Python, so it is called only when the belief changes.
            if spawned != (self._fields["item_back_at"][item] <= self._fields["time"]):
                event_handlers.note_item(self.percept, item, pickup, spawned)

    def _on_projectile(self, shot: messages.Projectile) -> None:
        kind = projectile_of(shot.type)
        event_handlers.note_sighting(self.percept, self.percept["projectiles"], kind, shot.location, shot.velocity)

    def _on_noise(self, noise: messages.Noise) -> None:
        pitch, yaw, _ = noise.rotation
        if noise.source not in self._taken and not self.is_teammate(noise.source):
            event_handlers.note_noise(self.percept, yaw, pitch, noise.distance, pickup_of(noise.type))

    def _on_ray(self, ray: messages.RayResult) -> None:
        if usual := messages.USUAL_RAY.match(ray.line):
            name, start, result, end, struck = usual.groups()
            hit = result == "True"
        else:
            name, hit, struck = ray.id, ray.result, ray.hit_id
            start, end = ray.raw.get("From", ""), ray.raw.get("HitLocation", "")
        if known := self._rays.get(name):
            index, reach = known
            if hit and struck != self.bot_id:
                if start != self._ray_start[0]:  # The start is the same for all the rays of a batch.
                    self._ray_start = start, read_vector(start)
                reach = min(math.dist(self._ray_start[1], read_vector(end)), reach)
            self._distances[index] = reach

    def _on_inited(self, inited: messages.Inited) -> None:
        self.bot_id = inited.bot_id

    def _on_spawn(self, _: messages.Spawned) -> None:
        event_handlers.note_spawn(self.percept)
        self.weapon_ids.clear()
        self._grants = [*STARTING_WEAPONS, *self._loadout]

    def _on_inventory(self, added: messages.InventoryAdded) -> None:
        if (weapon := weapon_of(added.type)) != NO_WEAPON:
            self.weapon_ids[weapon] = added.id

    def _on_pickup(self, taken: messages.PickedUp) -> None:
        pickup = pickup_of(taken.type)
        if pickup < 0:
            return
        if len(self._taken) < MAX_ITEMS:
            self._taken.add(taken.id)
        item = self._items.get(taken.id, -1)
        # The server may call a granted item dropped too, but a granted weapon reports no ammo.
        left_by_a_player = taken.dropped and PICKUPS[pickup].category == Category.WEAPON and taken.amount > 0
        if item < 0 and not left_by_a_player and pickup in self._grants:
            self._grants.remove(pickup)
        else:
            event_handlers.note_pickup(self.percept, self.tally, pickup, item)
        event_handlers.note_supplies(self.percept, pickup, taken.amount, taken.amount_sec)

    def _on_weapon(self, report: messages.WeaponChanged | messages.WeaponPutAway) -> None:
        if (weapon := self._weapon_with_id(report.id)) != NO_WEAPON:
            event_handlers.note_ammo(self.percept, self.tally, weapon, report.primary_ammo, report.secondary_ammo)

    def _on_item_class(self, item_class: messages.ItemClass) -> None:
        note_limits(self.percept["ammo_limit"], item_class)

    def _on_damaged(self, damaged: messages.Damaged) -> None:
        event_handlers.note_hurt(self.percept, self.tally, damaged.damage)

    def _on_hit(self, hit: messages.Hit) -> None:
        if self.is_teammate(hit.id):
            event_handlers.note_friendly_hit(self.tally, hit.damage)
        elif hit.id != self.bot_id:
            event_handlers.note_hit(self.percept, self.tally, hit.damage)

    def _on_killed(self, killed: messages.Killed) -> None:
        if killed.id != self.bot_id and not self._restarting:
            own = killed.killer == self.bot_id
            friendly = self.is_teammate(killed.id)
            event_handlers.note_kill(self.percept, self.tally, self.player_number(killed.id), own and not friendly)
            if own and friendly:
                event_handlers.note_team_kill(self.tally)
            if own:
                self._known_score += -1 if friendly else 1

    def _on_died(self, died: messages.Died) -> None:
        if not self._restarting:
            by_another = died.killer not in ("", "None", self.bot_id)
            event_handlers.note_death(self.percept, self.tally, by_another)
            if not by_another:
                self._known_score -= 1
        self.percept["alive"] = False

    def _on_wall(self, _: messages.WallHit) -> None:
        event_handlers.note_wall(self.percept, self.tally)

    def _on_volume(self, volume: messages.VolumeChanged) -> None:
        damage = max(-MOST_VOLUME_DAMAGE, min(volume.damage_per_sec, MOST_VOLUME_DAMAGE)) if volume.pain_causing else 0
        event_handlers.note_volume(self.percept, volume.water_volume, int(damage))

    def _on_bump(self, _: messages.Bumped) -> None:
        self.tally["bumps"] += 1

    def _on_restart(self, restart: messages.GameRestart) -> None:
        self._restarting = restart.started
        self._known_score = 0
        self.percept["item_back_at"] = 0.0

    def _on_left(self, left: messages.Left) -> None:
        self.teams.pop(left.id, None)
        if left.id in self._player_ids:
            number = self._player_ids.index(left.id)
            self._player_ids[number] = None
            # A player who left counts as dead, so that nobody goes on hunting it.
            event_handlers.note_kill(self.percept, self.tally, number, False)


def write_seen(seen: Record, number: int, player: messages.PlayerInView) -> None:
    """Fill one entry of a percept's `players` or `teammates` from a PLR message. `number` becomes its `id`."""
    seen["id"] = number
    seen["weapon"] = weapon_named(player.weapon)
    seen["firing"], seen["crouched"] = player.firing, player.crouched
    seen["location"], seen["velocity"] = player.location, player.velocity
    seen["pitch"], seen["yaw"] = map(from_rotator_units, player.rotation[:2])


def _team_of(player: messages.Self | messages.PlayerInView) -> int:
    return {"0": RED, "1": BLUE}.get(player.raw.get("Team"), NO_TEAM)


_Handlers = dict[type[messages.Message], Callable[[WorldView, Any], None]]
_IN_BATCH: _Handlers = {
    messages.Self: WorldView._on_self,
    messages.PlayerInView: WorldView._on_player,
    messages.Score: WorldView._on_score,
    messages.TeamScore: WorldView._on_team_score,
    messages.FlagInfo: WorldView._on_flag,
    messages.Item: WorldView._on_item,
    messages.NavPointInfo: WorldView._on_nav_point,
    messages.Projectile: WorldView._on_projectile,
    messages.Noise: WorldView._on_noise,
    messages.PickupNoise: WorldView._on_noise,
    messages.RayResult: WorldView._on_ray,
}
_EVENTS: _Handlers = {
    messages.BatchBegin: WorldView._on_begin,
    messages.BatchEnd: WorldView._on_end,
    messages.Inited: WorldView._on_inited,
    messages.Spawned: WorldView._on_spawn,
    messages.InventoryAdded: WorldView._on_inventory,
    messages.PickedUp: WorldView._on_pickup,
    messages.WeaponChanged: WorldView._on_weapon,
    messages.WeaponPutAway: WorldView._on_weapon,
    messages.ItemClass: WorldView._on_item_class,
    messages.Damaged: WorldView._on_damaged,
    messages.Hit: WorldView._on_hit,
    messages.Killed: WorldView._on_killed,
    messages.Died: WorldView._on_died,
    messages.WallHit: WorldView._on_wall,
    messages.VolumeChanged: WorldView._on_volume,
    messages.Bumped: WorldView._on_bump,
    messages.GameRestart: WorldView._on_restart,
    messages.PrivateChat: WorldView._on_chat,
    messages.Left: WorldView._on_left,
}

"""A bot's connection to the mock server: it creates the bot, holds its settings and rays, and sends its batches.

A batch is the group of messages from BEG to END that tells a bot what it perceives, four times a second by default.
"""

import logging
from collections import deque

import numpy as np

from gamebots_client.kernels.vectors import ROTATOR_UNIT, Vec, unit, vec
from gamebots_client.level import catalogue
from gamebots_client.play.calls import read_call
from gamebots_client.play.match import Seat
from gamebots_client.play.modes import MODES, NO_TEAM
from gamebots_client.protocol import commands, messages
from gamebots_client.protocol.commands import Command
from gamebots_sim import probes
from gamebots_sim.host.host import HostedPlayer
from gamebots_sim.mock_server.connections import motor_commands
from gamebots_sim.mock_server.connections.connection import MAX_NAME
from gamebots_sim.mock_server.connections.game_commands import GameCommandConnection, change_attributes
from gamebots_sim.mock_server.connections.server_contract import Server
from gamebots_sim.mock_server.serialise import batches, handshake, paths
from gamebots_sim.mock_server.serialise.item_classes import item_class
from gamebots_sim.modes.team import choose_team
from gamebots_sim.state import rules
from gamebots_sim.state.game import NEVER

log = logging.getLogger(__name__)

LONG_WAIT = 5.0  # Game seconds. A bot that has been unable to spawn for this long is reported in the log.
UPDATES_PER_BATCH = 5  # UPD messages, which carry only the bot's location, rotation and velocity.
SHORTEST_SLEEP = 0.05  # Game seconds between two passes of the connection's loop, at least.
MAX_HELD = 256  # Motor commands that may wait for the order delay. Beyond this, the oldest are dropped.
MAX_RAYS = 1024  # A real server has no limit.
DEFAULT_RAYS = {"StraightAhead": ((1, 0, 0), 250), "45toLeft": ((1, -1, 0), 200), "45toRight": ((1, 1, 0), 200)}
PLAIN_SWITCHES = ("show_debug", "show_focal_point", "draw_trace_lines", "synchronous_off")  # In CONFCH's order.
SWITCHES = ("auto_trace", "sync_nav_points_off", *PLAIN_SWITCHES)
# With `on_demand`, the game waits this many engine ticks for a bot's first answer, and for each later answer. The
# second wait is about a second.
FIRST_WAITS = 4
LATER_WAITS = 22


class MockBotConnection(GameCommandConnection):
    """A connection on the bot port, through which a client plays one bot."""

    greeting = messages.HelloBot

    def __init__(self, server: Server) -> None:
        super().__init__(server)
        self.member: HostedPlayer | None = None
        self.owes_answer = False  # The bot was sent a batch, and has not sent a PING since.
        self.answers_batches = False  # The bot answered its last batch before the next engine tick.
        self.waits_left = FIRST_WAITS
        self._switches = dict.fromkeys(SWITCHES, False)
        self._vision_time = catalogue.BATCH_PERIOD
        self._held: deque[tuple[float, Command]] = deque(maxlen=MAX_HELD)
        self._ray_ids: list[str] = []
        self._rays = np.zeros(0, probes.PROBE)
        self._survey = np.zeros(1, probes.SURVEY)[0]
        self._classes = set(handshake.pickups_on(self.host))
        # Game seconds since the loop's last pass. None makes the next pass due at once.
        self._slept: float | None = None
        self._passes_left = self._batches = 0
        self._seconds_blocked = 0.0

    def origin(self) -> tuple[Vec, int] | None:
        """Return the bot's location and slot, or None if it has not joined or is dead."""
        if self.member and self.member.pawn["alive"]:
            return vec(self.member.pawn["location"]), self.member.slot
        return None

    def on_ready(self, _: Command) -> None:
        """Answer READY with the handshake, unless the bot has already joined."""
        if self.member is None:
            self.send(*self.level_blocks(nav_points=True, long_players=False))

    def on_init(self, command: commands.Init) -> None:
        """Add the bot to the game, or close the connection if the game is full. A second INIT is ignored."""
        if self.member is not None:
            return
        skill = command.desired_skill if 0 < command.desired_skill <= 7 else 7.0
        team = command.team if command.has("team") else NO_TEAM
        seat = Seat({}, command.name[:MAX_NAME] or "RemoteBot", skill, leads=command.should_lead_target, team=team)
        self.member = member = self.server.add_player(seat)
        if member is None:
            self.hang_up()
            return
        allowed = member.pawn["rules"]
        member.pawn["profile"]["accuracy"] = command.desired_accuracy if 0 < command.desired_accuracy <= 1 else 1.0
        allowed["manual_spawn"] = command.manual_spawn
        allowed["no_pickups"] = command.auto_pickup_off
        if command.has("location") or command.has("rotation"):
            self.respawn(member, command.location, command.rotation)
        elif command.manual_spawn:
            member.pawn["respawn_at"] = NEVER
        self._switches["auto_trace"] = command.auto_trace
        self.subscribed = True
        if command.auto_trace and not self._ray_ids:
            self._add_default_rays()
        self._report_settings(member)
        self.send(_inited(member.id))

    def on_conf(self, command: commands.Configure, least_vision_time: float = 0.05) -> None:
        """Change the bot's settings, and report them in a CONFCH message. A value that is out of range is ignored.

        `least_vision_time` is the shortest time between batches that may be asked for, in game seconds. It differs
        between a bot's own CONF and one from a control connection.
        """
        if self.member is None:
            return
        allowed = self.member.pawn["rules"]
        self._switches |= {name: getattr(command, name) for name in SWITCHES if command.has(name)}
        if command.has("manual_spawn"):
            allowed["manual_spawn"] = command.manual_spawn
        if command.has("auto_pickup_off"):
            allowed["no_pickups"] = command.auto_pickup_off
        if command.has("invulnerable") and self.server.settings.cheats:
            allowed["invulnerable"] = command.invulnerable
        if command.has("name"):
            self.member.name = command.name[:MAX_NAME]
        if 0.1 <= command.speed_multiplier <= 2:
            allowed["speed"] = command.speed_multiplier
        if any(command.rotation_rate):
            allowed["pitch_rate"], allowed["yaw_rate"] = (rate * ROTATOR_UNIT for rate in command.rotation_rate[:2])
        if least_vision_time <= command.vision_time <= 2:
            self._vision_time = command.vision_time
        self._report_settings(self.member)

    def _report_settings(self, member: HostedPlayer) -> None:
        allowed = member.pawn["rules"]
        switches = self._switches
        pitch_rate, yaw_rate = (round(allowed[name] / ROTATOR_UNIT) for name in ("pitch_rate", "yaw_rate"))
        report = messages.Configured(
            id=f"{member.id}_CONFCH",
            bot_id=member.id,
            manual_spawn=allowed["manual_spawn"],
            auto_trace=switches["auto_trace"],
            invulnerable=allowed["invulnerable"],
            name=member.name,
            speed_multiplier=allowed["speed"],
            rotation_rate=(pitch_rate, yaw_rate, 2048),
            vision_time=self._vision_time,
            loc_update_multiplier=UPDATES_PER_BATCH,
            **{name: switches[name] for name in PLAIN_SWITCHES},
            auto_pickup_off=allowed["no_pickups"],
            sync_navpoints=not switches["sync_nav_points_off"],
            vision_fov=85,
        )
        for connection in (self, *self.server.controls()):
            connection.send(report)

    def on_addray(self, command: commands.AddRay) -> None:
        """Add a ray, or replace the ray with the same id. The id `Default` replaces all rays by the default three."""
        if command.id == "Default":
            self._add_default_rays()
        elif command.has("id") and len(self._ray_ids) < MAX_RAYS:
            self._remove_ray(command.id)
            ray = np.zeros(1, probes.PROBE)
            ray["direction"], ray["length"] = unit(command.direction), command.length
            ray["fast"] = command.fast_trace
            ray["actors"] = command.trace_actors
            ray["floor_correction"] = command.floor_correction
            self._ray_ids.append(command.id[:MAX_NAME].replace("{", "_"))
            self._rays = np.concatenate([self._rays, ray], dtype=probes.PROBE)

    def _add_default_rays(self) -> None:
        self._ray_ids, self._rays = [], self._rays[:0]
        for name, (direction, length) in DEFAULT_RAYS.items():
            self.on_addray(commands.AddRay(id=name, direction=direction, length=length))

    def on_removeray(self, command: commands.RemoveRay) -> None:
        """Remove the ray with this id, or every ray if the id is `All`."""
        if self.member is not None:
            for name in list(self._ray_ids) if command.id == "All" else [command.id]:
                self._remove_ray(name)

    def _remove_ray(self, name: str) -> None:
        self._rays = self._rays[np.array([known != name for known in self._ray_ids], bool)]
        self._ray_ids = [known for known in self._ray_ids if known != name]

    def _hold(self, command: Command) -> None:
        """Queue a motor command or a PING, to be carried out once the order delay is over."""
        self._held.append((self.host.time + self.server.settings.order_delay, command))
        self._obey_held()

    on_move = on_cmove = on_stop = on_turnto = on_rotate = on_jump = on_dodge = on_setcrouch = on_setwalk = _hold
    on_shoot = on_stopshoot = on_changeweapon = _hold

    def _obey_held(self) -> None:
        while self._held and self._held[0][0] <= self.host.time + rules.MOMENT:
            command = self._held.popleft()[1]
            if isinstance(command, commands.Ping):
                self.send(messages.Pong(time=self.host.time))
            elif self.member is not None and not self.server.bots_paused:
                motor_commands.fill_order(self.host, self.member, command, self.host.order_of(self.member))
                self.host.obey(self.member)

    def on_respawn(self, command: commands.Respawn) -> None:
        """Kill the bot and spawn it again, at the given location if there is one."""
        if self.member is not None:
            self.respawn(self.member, command.start_location, command.start_rotation)

    def on_addinv(self, command: commands.AddInventory) -> None:
        """Give the bot an item, if cheats are allowed."""
        if self.server.settings.cheats:
            self.grant(command.type)

    def grant(self, class_name: str) -> None:
        """Give a living bot the pickup with this class name. An ITC message comes first if the class is new to it."""
        pickup = catalogue.pickup_of(class_name)
        if self.member is not None and self.member.pawn["alive"] and pickup >= 0:
            if pickup not in self._classes:
                self.send(item_class(pickup))
                self._classes.add(pickup)
            probes.grant(self.host.game, self.member.slot, pickup)

    def on_chattr(self, command: commands.ChangeAttribute) -> None:
        """Set the bot's health or adrenaline, if cheats are allowed."""
        if self.member is not None and self.server.settings.cheats:
            change_attributes(self.member, command)

    def on_pause(self, command: commands.Pause) -> None:
        """Pause or resume the game or its bots, if cheats are allowed."""
        if self.server.settings.cheats:
            self.server.pause(command)

    def on_message(self, command: commands.Say) -> None:
        """Pass on a chat message from the bot."""
        if self.member is None:
            return
        self.say(command, self.member.id, self.member.name)
        is_for_own_team = not (command.to_all or command.id) and command.team_index == self.team != NO_TEAM
        if is_for_own_team and (call := read_call(command.text)):
            self.host.pass_on_call(self.member, *call)

    @property
    def team(self) -> int:
        """The bot's team, or NO_TEAM if it has none or has not joined."""
        return int(self.member.pawn["team"]) if self.member else NO_TEAM

    def on_changeteam(self, command: commands.ChangeTeam) -> bool | None:
        """Move the bot to another team. Return whether its team changed, or None if the command is ignored."""
        if self.member is None or not MODES[self.host.mode].has_teams:
            return None
        before = self.team
        self.member.pawn["team"] = choose_team(self.host.game, command.team)
        self.send(messages.TeamChanged(success=self.team != before, desired_team=command.team))
        return self.team != before

    def on_ping(self, command: Command) -> None:
        """Answer with PONG, and count the PING as the bot's answer to its last batch, for lockstep.

        A client measures how late its orders arrive by the PONG, so in the game a PING waits as long as they do.
        """
        if self.member is None:
            self.send(messages.Pong(time=self.host.time))
        else:
            self._hold(command)
        if self.owes_answer:
            self.owes_answer = False
            self.answers_batches = True
            self.waits_left = LATER_WAITS
        self.server.note_answer()

    def on_getpath(self, command: commands.GetPath) -> None:
        """Answer GETPATH with a route from the bot to a place."""
        if own := self.origin():
            self.send(*paths.path(self.host, own[0], command))

    def on_checkreach(self, command: commands.CheckReach) -> None:
        """Answer CHECKREACH, which asks whether the bot can run straight to a place."""
        if own := self.origin():
            self.send(paths.reach(self.host, own[0], command))

    def on_getitc(self, command: commands.GetItemClass) -> None:
        """Describe one class of item, or every class on the level if the command names none."""
        pickups = [catalogue.pickup_of(command.type)] if command.has("type") else handshake.pickups_on(self.host)
        self.send(*handshake.listed("ITC", [item_class(pickup) for pickup in pickups if pickup >= 0]))

    def on_setname(self, command: commands.SetName) -> None:
        """Rename the bot."""
        if self.member is not None and command.name:
            self.member.name = command.name[:MAX_NAME]

    def on_setskin(self, _: Command) -> None:
        """Respawn the bot, which is the only effect that a change of skin has here."""
        self.on_respawn(commands.Respawn())

    def on_pick(self, _: Command) -> None:
        """Pick up the items that the bot is touching."""
        if own := self.origin():
            probes.pick_up(self.host.game, self.host.geometry, own[1])

    def on_throw(self, _: Command) -> None:
        """Throw away the weapon in the bot's hands, and send THROWN if that succeeded."""
        if own := self.origin():
            weapon = probes.throw(self.host.game, self.host.geometry, own[1])
            if weapon >= 0:
                self.send(messages.Thrown(id=self.host.inventory_id(weapon)))

    def on_disconnect(self, command: Command) -> None:
        """Close the connection, as QUIT does."""
        self.on_quit(command)

    def note_spawn(self) -> None:
        """Make a batch due in the next engine tick, because the bot has just spawned."""
        self._slept = None
        self._passes_left = 0

    def _watch_blocked_spawn(self, seconds: float) -> None:
        """Log why a bot cannot spawn, as a real server does. The bot itself is told nothing."""
        member = self.member
        if member is None or member.pawn["alive"] or member.pawn["respawn_at"] > self.host.time + LONG_WAIT:
            self._seconds_blocked = 0.0
            return
        before = self._seconds_blocked
        self._seconds_blocked += seconds
        if before < LONG_WAIT <= self._seconds_blocked:
            log.warning(
                "%s cannot spawn while others stand on all %d starts of %s. As in the real game, it waits until "
                "one moves",
                *(member.name, self.host.game["start_count"], self.host.level.name),
            )

    def tick(self, seconds: float) -> None:
        """Carry out the motor commands that are due, and run one pass of the connection's loop if its sleep is over.

        Each pass sends an UPD message. With the default vision time, every fifth pass sends a batch before it.
        """
        self._watch_blocked_spawn(seconds)
        self._obey_held()
        if self.member is None or not self.member.pawn["alive"] or self._switches["synchronous_off"]:
            return
        sleep = max(SHORTEST_SLEEP, self._vision_time / UPDATES_PER_BATCH)
        self._slept = sleep if self._slept is None else self._slept + seconds
        if self._slept + rules.MOMENT < sleep:
            return
        passes = max(round(self._vision_time / sleep), 1)
        if self.server.settings.in_phase:
            self._passes_left = round(self.host.time / sleep) % passes
        if self._passes_left == 0:
            self._passes_left = passes
            self.owes_answer = True
            self.send(*self.batch(self.member))
        # A sleep can end only on an engine tick, so the time by which it overran is taken off the next sleep.
        self._slept = min(self._slept - sleep, sleep - rules.MOMENT * 2)
        self._passes_left -= 1
        self.send(batches.update(self.member.pawn))

    def batch(self, member: HostedPlayer) -> list[object]:
        """Return the messages of the bot's next batch, from BEG to END."""
        host, found = self.host, self._survey
        tracing = self._switches["auto_trace"]
        probes.survey(host.game, host.geometry, member.slot, found, self._rays if tracing else self._rays[:0], True)
        self._batches += 1
        return [
            messages.BatchBegin(time=host.time),
            *(batches.all_scores(host) if self._batches % catalogue.SCORES_EVERY == 1 and self._batches > 1 else []),
            batches.describe_self(host, member, found),
            *batches.surroundings(host, member, found, nav_points=not self._switches["sync_nav_points_off"]),
            *(batches.ray_results(host, self._ray_ids, self._rays) if tracing else []),
            messages.BatchEnd(time=host.time),
        ]


def _inited(bot_id: str) -> messages.Inited:
    return messages.Inited(
        bot_id=bot_id,
        health_start=catalogue.FULL_HEALTH,
        health_full=catalogue.FULL_HEALTH,
        health_max=catalogue.MAX_HEALTH,
        adrenaline_start=0,
        adrenaline_max=rules.MAX_ADRENALINE,
        shield_strength_start=0,
        shield_strength_max=catalogue.MAX_ARMOR,
        max_multi_jump=1,
        damage_scaling=1,
        ground_speed=catalogue.RUN_SPEED,
        water_speed=220,
        air_speed=catalogue.RUN_SPEED,
        ladder_speed=200,
        accel_rate=rules.ACCELERATION,
        jump_z=rules.JUMP_SPEED,
        multi_jump_boost=25,
        max_fall_speed=1200,
        dodge_speed_factor=rules.DODGE_SPEED / catalogue.RUN_SPEED,
        dodge_speed_z=rules.DODGE_LIFT,
        air_control=rules.AIR_CONTROL,
    )

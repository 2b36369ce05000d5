"""A control connection."""

from gamebots_client.play.match import Seat
from gamebots_client.protocol import commands, messages
from gamebots_client.protocol.commands import Command
from gamebots_sim import probes
from gamebots_sim.mock_server.connections.bot import MockBotConnection
from gamebots_sim.mock_server.connections.game_commands import GameCommandConnection, change_attributes
from gamebots_sim.mock_server.connections.server_contract import Server
from gamebots_sim.mock_server.serialise import batches, handshake
from gamebots_sim.state.rules import MOMENT

UPDATE_TIME, ALIVE_TIME = 0.1, 1.0
DEFAULT_SKILL = 4.0
NATIVE_NAME_LENGTH = 20


class MockControlConnection(GameCommandConnection):
    greeting = messages.HelloControl

    def __init__(self, server: Server) -> None:
        super().__init__(server)
        self._streaming = False
        self._slept = 0.0
        self._shown = {False: True, True: True}  # The key is whether a player is native.

    def tick(self, seconds: float) -> None:
        self._slept += seconds
        if not self.subscribed or self._slept + MOMENT < (UPDATE_TIME if self._streaming else ALIVE_TIME):
            return
        self._slept = 0.0
        host = self.host
        self.send(messages.Alive(time=host.time))
        if self._streaming:
            shown = [one for one in host.members.values() if self._shown[one.pawn["profile"]["native"]]]
            self.send(messages.BatchBegin(time=host.time), *batches.all_scores(host))
            self.send(*map(batches.describe_player, shown), messages.BatchEnd(time=host.time))

    def on_ready(self, _: Command) -> None:
        self.send(*self.level_blocks(nav_points=False, long_players=True))
        self.subscribed = self._streaming = True

    def on_startplrs(self, command: commands.StartPlayers) -> None:
        for native, name in ((False, "remote_bots"), (True, "native_bots")):
            if command.has(name):
                self._shown[native] = getattr(command, name)
        self.subscribed = self._streaming = True

    def on_endplrs(self, _: Command) -> None:
        self.subscribed = True
        self._streaming = False

    def on_getplrs(self, _: Command) -> None:
        self.send(*handshake.players(self.host, long=True))

    def on_getmaps(self, _: Command) -> None:
        self.send(*handshake.maps(self.server.levels))

    def on_changemap(self, command: commands.ChangeMap) -> None:
        self.server.change_map(command.map_name)

    def on_confgame(self, command: commands.ConfigureGame) -> None:
        if command.restart:
            self.server.restart()
        if command.has("weapon_stay"):
            self.host.game["weapon_stay"] = self.server.ini["weapon_stay"] = command.weapon_stay
        for name in ("goal_score", "time_limit"):
            if getattr(command, name) >= 1:
                self.server.ini[name] = getattr(command, name)

    def on_setgamespeed(self, command: commands.SetGameSpeed) -> None:
        if 0.01 <= command.speed <= 50:
            self.server.game_speed = max(command.speed, 0.1)

    def on_pause(self, command: commands.Pause) -> None:
        self.server.pause(command)

    def on_addbot(self, command: commands.AddBot) -> None:
        skill = command.skill if 0 < command.skill <= 7 else DEFAULT_SKILL
        name = command.name[:NATIVE_NAME_LENGTH].replace(" ", "_")
        if not name or name in [member.name for member in self.host.members.values()]:
            name = f"Bot{self.host.serials['player']}"
        seat = Seat({"type": "native", "skill": skill}, name, skill, native=True, team=command.team)
        if member := self.server.add_player(seat):
            self.respawn(member, command.start_location, command.start_rotation)

    def on_changeteam(self, command: commands.ChangeTeam) -> None:
        bot = self.server.connection_of(command.id)
        changed = bot.on_changeteam(command) if bot else None
        if changed is not None:
            for control in self.server.controls():
                control.send(messages.TeamChanged(id=command.id, success=changed, desired_team=command.team))

    def on_kick(self, command: commands.Kick) -> None:
        if connection := self.server.connection_of(command.id):
            connection.on_quit(command)
        elif member := self.host.find(command.id):
            self.server.remove_player(member)

    def on_kill(self, command: commands.Kill) -> None:
        if member := self.host.find(command.id):
            probes.execute(self.host.game, member.slot)

    def on_respawn(self, command: commands.Respawn) -> None:
        if member := self.host.find(command.id):
            self.respawn(member, command.start_location, command.start_rotation)

    def on_addinv(self, command: commands.AddInventory) -> None:
        if connection := self.server.connection_of(command.id):
            connection.grant(command.type)

    def on_conf(self, command: commands.Configure) -> None:
        if connection := self.server.connection_of(command.id):
            connection.on_conf(command, least_vision_time=0.1)

    def on_chatrr(self, command: commands.ChangePlayerAttribute) -> None:
        if member := self.host.find(command.id):
            change_attributes(member, command)

    def on_message(self, command: commands.Say) -> None:
        self.say(command, "", "ControlServer")

    def on_setpass(self, command: commands.SetPassword) -> None:
        self.server.password = command.password

    def on_setlock(self, command: commands.SetLock) -> None:
        for kind, name in ((MockBotConnection, "bot_server"), (MockControlConnection, "control_server")):
            if getattr(command, name):
                self.server.locked.add(kind)
            elif command.has(name):
                self.server.locked.discard(kind)

    def on_clear(self, _: Command) -> None:
        for bot in self.server.bots():
            bot.hang_up()

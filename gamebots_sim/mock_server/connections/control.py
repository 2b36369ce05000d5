"""A control connection to the mock server, which manages the game and its players but has no body in it."""

from gamebots_client.play.match import Seat
from gamebots_client.protocol import commands, messages
from gamebots_client.protocol.commands import Command
from gamebots_sim import probes
from gamebots_sim.mock_server.connections.bot import MockBotConnection
from gamebots_sim.mock_server.connections.game_commands import GameCommandConnection, change_attributes
from gamebots_sim.mock_server.connections.server_contract import Server
from gamebots_sim.mock_server.serialise import batches, handshake
from gamebots_sim.state.rules import MOMENT

UPDATE_TIME, ALIVE_TIME = 0.1, 1.0  # Seconds between reports, with and without the stream of players.
DEFAULT_SKILL = 4.0
NATIVE_NAME_LENGTH = 20


class MockControlConnection(GameCommandConnection):
    """A connection on the control port. It adds and kicks bots, changes the map, and can watch all players."""

    greeting = messages.HelloControl

    def __init__(self, server: Server) -> None:
        super().__init__(server)
        self._streaming = False
        self._slept = 0.0
        # Whether to stream a kind of player. The key is whether it is a native bot.
        self._shown = {False: True, True: True}

    def tick(self, seconds: float) -> None:
        """Send ALIVE when it is due, followed by the scores and the players if they are being streamed."""
        self._slept += seconds
        if not self.subscribed or self._slept + MOMENT < (UPDATE_TIME if self._streaming else ALIVE_TIME):
            return
        self._slept = 0.0
        host = self.host
        self.send(messages.Alive(time=host.time))
        if self._streaming:
            shown = [one for one in host.members.values() if self._shown[one.pawn["profile"]["native"]]]
            self.send(
                messages.BatchBegin(time=host.time), *batches.all_scores(host), *batches.describe_flags(host, None)
            )
            self.send(*map(batches.describe_player, shown), messages.BatchEnd(time=host.time))

    def on_ready(self, _: Command) -> None:
        """Answer READY with the handshake, and start streaming the players."""
        self.send(*self.level_blocks(nav_points=False, long_players=True))
        self.subscribed = self._streaming = True

    def on_startplrs(self, command: commands.StartPlayers) -> None:
        """Start streaming the players: remote bots, native bots or both."""
        for native, name in ((False, "remote_bots"), (True, "native_bots")):
            if command.has(name):
                self._shown[native] = getattr(command, name)
        self.subscribed = self._streaming = True

    def on_endplrs(self, _: Command) -> None:
        """Stop streaming the players."""
        self.subscribed = True
        self._streaming = False

    def on_getplrs(self, _: Command) -> None:
        """List the players once."""
        self.send(*handshake.players(self.host, long=True))

    def on_getmaps(self, _: Command) -> None:
        """List the maps that the server can change to."""
        self.send(*handshake.maps(self.server.levels))

    def on_changemap(self, command: commands.ChangeMap) -> None:
        """Change to another map. A name that the server does not have is ignored."""
        self.server.change_map(command.map_name)

    def on_confgame(self, command: commands.ConfigureGame) -> None:
        """Restart the match, or change weapon stay, the goal score or the time limit."""
        if command.restart:
            self.server.restart()
        if command.has("weapon_stay"):
            self.host.game["weapon_stay"] = self.server.ini["weapon_stay"] = command.weapon_stay
        for name in ("goal_score", "time_limit"):
            if getattr(command, name) >= 1:
                self.server.ini[name] = getattr(command, name)

    def on_setgamespeed(self, command: commands.SetGameSpeed) -> None:
        """Change the game speed. A speed outside 0.01 to 50 is ignored, and one below 0.1 counts as 0.1."""
        if 0.01 <= command.speed <= 50:
            self.server.game_speed = max(command.speed, 0.1)

    def on_pause(self, command: commands.Pause) -> None:
        """Pause or resume the game or its bots."""
        self.server.pause(command)

    def on_addbot(self, command: commands.AddBot) -> None:
        """Add a native bot. It gets a numbered name if the one that is asked for is missing or taken."""
        skill = command.skill if 0 < command.skill <= 7 else DEFAULT_SKILL
        name = command.name[:NATIVE_NAME_LENGTH].replace(" ", "_")
        if not name or name in [member.name for member in self.host.members.values()]:
            name = f"Bot{self.host.serials['player']}"
        seat = Seat({"type": "native", "skill": skill}, name, skill, native=True, team=command.team)
        if member := self.server.add_player(seat):
            self.respawn(member, command.start_location, command.start_rotation)

    def on_changeteam(self, command: commands.ChangeTeam) -> None:
        """Move a remote bot to another team, and report the result to every control connection."""
        bot = self.server.connection_of(command.id)
        changed = bot.on_changeteam(command) if bot else None
        if changed is not None:
            for control in self.server.controls():
                control.send(messages.TeamChanged(id=command.id, success=changed, desired_team=command.team))

    def on_kick(self, command: commands.Kick) -> None:
        """Remove a player, and close its connection if it has one."""
        if connection := self.server.connection_of(command.id):
            connection.on_quit(command)
        elif member := self.host.find(command.id):
            self.server.remove_player(member)

    def on_kill(self, command: commands.Kill) -> None:
        """Kill a player. The death counts as a suicide."""
        if member := self.host.find(command.id):
            probes.execute(self.host.game, member.slot)

    def on_respawn(self, command: commands.Respawn) -> None:
        """Kill a player and spawn it again, at the given location if there is one."""
        if member := self.host.find(command.id):
            self.respawn(member, command.start_location, command.start_rotation)

    def on_addinv(self, command: commands.AddInventory) -> None:
        """Give a remote bot an item, whether or not cheats are allowed."""
        if connection := self.server.connection_of(command.id):
            connection.grant(command.type)

    def on_conf(self, command: commands.Configure) -> None:
        """Change a remote bot's settings."""
        if connection := self.server.connection_of(command.id):
            connection.on_conf(command, least_vision_time=0.1)

    def on_chatrr(self, command: commands.ChangePlayerAttribute) -> None:
        """Set a player's health or adrenaline. The misspelt word CHATRR is the protocol's own."""
        if member := self.host.find(command.id):
            change_attributes(member, command)

    def on_message(self, command: commands.Say) -> None:
        """Pass on a chat message under the name `ControlServer`."""
        self.say(command, "", "ControlServer")

    def on_setpass(self, command: commands.SetPassword) -> None:
        """Set the password that later connections must give, until the next map is loaded."""
        self.server.password = command.password

    def on_setlock(self, command: commands.SetLock) -> None:
        """Refuse, or accept again, new connections on the bot port or the control port."""
        for kind, name in ((MockBotConnection, "bot_server"), (MockControlConnection, "control_server")):
            if getattr(command, name):
                self.server.locked.add(kind)
            elif command.has(name):
                self.server.locked.discard(kind)

    def on_clear(self, _: Command) -> None:
        """Close the connection of every remote bot."""
        for bot in self.server.bots():
            bot.hang_up()

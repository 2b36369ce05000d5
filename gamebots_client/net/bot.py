"""A connection to a server's bot port, which controls one bot."""

from collections.abc import Sequence
from typing import Any

from gamebots_client.kernels.vectors import facing
from gamebots_client.level.catalogue import FULL_HEALTH, PICKUP_NAMES, PICKUPS
from gamebots_client.net.address import Address
from gamebots_client.net.connection import Connection
from gamebots_client.play.match import Seat
from gamebots_client.play.modes import NO_TEAM
from gamebots_client.play.percepts import Ray
from gamebots_client.protocol import commands, messages
from gamebots_client.world.level_info import LevelInfo
from gamebots_client.world.view import ray_id


class BotConnection(Connection):
    """A connection to the bot port. Call `handshake` and then `enter` to put a bot in the game."""

    greeting = messages.HelloBot
    port_field = "port"

    async def enter(self, seat: Seat, rays: Sequence[Ray] = (), vision_time: float | None = None) -> str:
        """Create the bot, and return the server's id for it.

        Args:
            seat: The bot's name, team, skill and speed. Its loadout and health are granted again at each spawn.
            rays: The rays that the server should cast for each batch.
            vision_time: The VisionTime to request, as `batch_rate.py` explains, or None for the server's default.
        """
        grants: list[commands.Command] = [
            commands.AddInventory(type=PICKUPS[PICKUP_NAMES.index(name)].class_name) for name in seat.loadout
        ]
        if seat.health != FULL_HEALTH:
            grants.append(commands.ChangeAttribute(health=seat.health))
        if grants:
            self.listeners.append(lambda message: self.send(*grants) if type(message) is messages.Spawned else None)
        # Rays go first: INIT with AutoTrace on would add three of its own to a bot that has none.
        plain = {"fast_trace": False, "trace_actors": False, "floor_correction": False}
        for number, (yaw, pitch, length) in enumerate(rays):
            self.send(commands.AddRay(id=ray_id(number), direction=facing(yaw, pitch), length=length, **plain))
        self.send(
            commands.Init(
                name=seat.name.encode("ascii", "replace").decode(),
                team=None if seat.team == NO_TEAM else seat.team,
                desired_skill=seat.skill,
                should_lead_target=seat.leads,
                manual_spawn=False,
                auto_trace=bool(rays),
            ),
            # Drawn rays cost the server two actors each.
            commands.Configure(speed_multiplier=seat.speed, draw_trace_lines=False, vision_time=vision_time),
        )
        return (await self.expect(messages.Inited, "INITED, which confirms that the bot was created,")).bot_id


async def read_level_info(reactor: Any, address: Address) -> LevelInfo:
    """Read the level's description without joining the game. It uses the bot port, as only that gives the nav graph."""
    async with await BotConnection.open(reactor, address) as connection:
        return await connection.handshake()

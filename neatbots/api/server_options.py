"""The arguments that say which servers to play on, and where to save the traffic with them."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

from pydantic import PlainValidator

from gamebots_client.net import traffic
from gamebots_client.net.address import Address, is_mock, server_text
from neatbots.api.arguments import ONE_OR_MORE, PathLike, refuse_given
from neatbots.errors import BadInput


def _as_server(value: object) -> str:
    if not isinstance(value, str | os.PathLike | Address):
        raise ValueError(
            'should be an Address, such as a mock\'s `address`, or "HOST:PORT", the game\'s folder or "mock"'
        )
    return server_text(value)


# A server is an Address, "HOST[:PORT]", the game's folder to start one in, or "mock". It arrives as text.
ServerLike = Annotated[str | os.PathLike[str] | Address, PlainValidator(_as_server)]
ServerList = Annotated[Sequence[ServerLike], ONE_OR_MORE]


def refuse_server_settings(servers: ServerList, **arguments: float | None) -> None:
    """Refuse settings of the simulator where matches are played on a server that we cannot give them to."""
    if not all(is_mock(str(server)) for server in servers):
        reason = "is for the simulator and `servers=mock`; another server has its own"
        refuse_given(reason, **{name: value or None for name, value in arguments.items()})


@contextmanager
def recording_traffic(file: PathLike | None, **needed: object) -> Iterator[None]:
    """Save the raw traffic during this block, if a `file` is given. The argument that is `needed` names the servers."""
    for name, servers in needed.items():
        if not servers:
            refuse_given(f"saves the traffic with a server, so it needs `{name}=`", record=file)
    if file is None:
        yield
        return
    try:
        traffic.start_recording(Path(file))
    except OSError as error:
        raise BadInput(f"cannot record to {file}: {error.strerror}") from None
    try:
        yield
    finally:
        traffic.stop_recording()

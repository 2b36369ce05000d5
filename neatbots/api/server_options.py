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


# A server is an Address, "HOST[:PORT]", the game's folder to start one in, or "mock". Validation turns it into text.
ServerLike = Annotated[str | os.PathLike[str] | Address, PlainValidator(_as_server)]
ServerList = Annotated[Sequence[ServerLike], ONE_OR_MORE]


def refuse_server_settings(servers: ServerList, **arguments: float | None) -> None:
    """Raise `BadInput` if a simulator's setting is given with a real server, which we cannot pass it to."""
    if not all(is_mock(str(server)) for server in servers):
        reason = "is for the simulator and `servers=mock`; another server has its own"
        refuse_given(reason, **{name: value or None for name, value in arguments.items()})


@contextmanager
def recording_traffic(file: PathLike | None, **needed: object) -> Iterator[None]:
    """Save the raw traffic with servers to `file` during this block. With no file, do nothing.

    Each keyword in `needed` is an argument that names the servers. If that argument is empty there is no traffic to
    save, so a `file` raises `BadInput`.
    """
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

"""Finding free ports, on this system and by the rules of those that let two addresses share a port."""

import socket
from contextlib import nullcontext
from types import SimpleNamespace

import pytest

from neatbots.arenas.launching.free_ports import find_free_ports, is_free

TCP, UDP = socket.SOCK_STREAM, socket.SOCK_DGRAM


@pytest.mark.parametrize("host", ["0.0.0.0", "127.0.0.1"])
@pytest.mark.parametrize(("port", "kind"), [(3000, TCP), (3002, TCP), (7777, UDP), (7778, UDP)])
def test_a_busy_port_is_found_where_only_the_same_address_conflicts(monkeypatch, tmp_path, host, port, kind):
    def socket_as_on_macos(type):
        def bind(address):
            if (*address, type) == (host, port, kind):
                raise OSError("Address already in use")

        return nullcontext(SimpleNamespace(bind=bind, setsockopt=lambda *_: None))

    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    monkeypatch.setattr(socket, "socket", socket_as_on_macos)
    assert find_free_ports(3000) == (3010, 7787)


def test_a_port_is_busy_while_something_listens_on_it():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        assert not is_free(port, TCP)
    assert is_free(port, TCP)

"""A proxy on loopback that delays whatever passes through it to a server of ours, or holds it back."""

import queue
import socket
import threading
import time
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit


class SlowLink:
    """Each direction takes `delay` seconds. While `flowing` is clear, nothing reaches the client."""

    def __init__(self, address, delay):
        self._server, self._delay = ("127.0.0.1", urlsplit(address).port), delay
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._sockets = [self._listener]
        self.address = f"http://127.0.0.1:{self._listener.getsockname()[1]}/"
        self.flowing = threading.Event()
        self.flowing.set()
        self._start(self._accept)

    def _start(self, work, *arguments):
        def until_closed():
            with suppress(OSError):
                work(*arguments)

        threading.Thread(target=until_closed, daemon=True).start()

    def _accept(self):
        while True:
            client, server = self._listener.accept()[0], socket.create_connection(self._server)
            self._sockets += [client, server]
            for source, target in ((client, server), (server, client)):
                target.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                waiting = queue.SimpleQueue()
                self._start(self._read, source, waiting)
                self._start(self._write, target, waiting, target is client)

    def _read(self, source, waiting):
        try:
            while data := source.recv(65536):
                waiting.put((time.monotonic() + self._delay, data))
        finally:
            waiting.put((0, b""))

    def _write(self, target, waiting, is_client):
        while True:
            due, data = waiting.get()
            time.sleep(max(due - time.monotonic(), 0))
            if is_client and not self.flowing.is_set():
                if data:
                    continue
                self.flowing.wait()
            if not data:
                return target.shutdown(socket.SHUT_WR)
            target.sendall(data)

    def close(self):
        self.flowing.set()
        for one in self._sockets:
            with suppress(OSError):
                one.shutdown(socket.SHUT_RDWR)
            one.close()


@contextmanager
def slow_link(address, delay=0.0):
    link = SlowLink(address, delay)
    try:
        yield link
    finally:
        link.close()

"""Opens the page of a command that serves one."""

import threading
import webbrowser
from typing import TYPE_CHECKING

from neatbots.cli import terminal

if TYPE_CHECKING:
    from neatbots.pages.site import PageServer


def open_page(server: "PageServer", port: int, *, in_browser: bool = False) -> None:
    from gamebots_client.net import reactor_thread

    async def listen() -> None:
        server.listen(port)

    reactor_thread.run(listen())
    terminal.say(f"Open {server.address} in a browser. Ctrl-C stops.")
    if server.code:
        terminal.say(f"Others join at {server.public_address}, or with the code {server.code}.")
    terminal.results.file.flush()
    if in_browser:  # Some browsers do not return until they are closed.
        threading.Thread(target=webbrowser.open, args=(server.address,), daemon=True).start()

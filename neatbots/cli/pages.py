"""Opens the page of a command that serves one."""

from typing import TYPE_CHECKING

import neatbots
from neatbots.cli import terminal

if TYPE_CHECKING:
    from neatbots.api.servers import PageServer


def say_where(page: "neatbots.ServedPage[object] | PageServer") -> None:
    """Print the page's address, and the code for joining it if there is one."""
    terminal.say(f"Open {page.address} in a browser. Ctrl-C stops.")
    if page.code:
        terminal.say(f"Others join at {page.public_address}, or with the code {page.code}.")


def show_page(page: "neatbots.ServedPage[object]", *, in_browser: bool = False) -> None:
    """Print the page's address, open it if `in_browser`, and wait until it ends."""
    with page:
        say_where(page)
        if in_browser:
            page.open_browser()
        page.wait()

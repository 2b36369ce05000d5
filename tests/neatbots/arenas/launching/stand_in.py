"""Stands in for the game's UCC: it takes the same command line, logs as the real one does, and serves the mock."""

import json
import os
import sys
import time
from pathlib import Path

from gamebots_client.net import reactor_thread
from gamebots_sim.mock_server.server import MockServer
from gamebots_sim.mock_server.settings import MockSettings
from neatbots.players.composite import CompositePlayer


def main():
    os.environ["UT2004_FOLDER"] = str(Path.cwd().parent)
    ini = Path(next(word for word in sys.argv if word.startswith("-ini="))[5:]).read_text()
    with Path("starts.jsonl").open("a") as file:
        print(json.dumps({"pid": os.getpid(), "arguments": sys.argv[1:], "ini": ini}), file=file)
    map_name, *pairs = sys.argv[2].split("?")
    options = dict(pair.split("=") for pair in pairs)
    sys.stdout.buffer.write(
        b"Executing Class Engine.ServerCommandlet\r\nBrowse: %s\r\nCaf\xe9\r\n" % sys.argv[2].encode()
    )
    if Path("broken").exists():
        sys.exit("Failed to load 'GameBots2004': class size mismatch")
    with Path("GameBots2004.ini").open("a") as file:  # The mod saves its options.
        print(f"BotServerPort={options['BotServerPort']}", file=file)
    # A real server takes other ports than those asked for when they are busy, and only its log tells.
    port = int(options["BotServerPort"]) + 3 * Path("shifts").exists()
    settings = MockSettings(
        (map_name, "DM-Box"),
        port=port,
        password=options.get("Password", ""),
        weapon_stay=options["WeaponStay"] == "True",
        goal_score=int(options["GoalScore"]),
        lockstep=True,
    )
    server = MockServer(reactor_thread.get_reactor(), settings, CompositePlayer)

    async def start():
        server.start()

    reactor_thread.run(start())
    print(f"GB server on.\nBotServerPort:{port} ControlServerPort:{port + 1} ObservingServerPort:{port + 2}")
    print("START MATCH", flush=True)
    while True:
        time.sleep(1)


main()

"""Looks for signs that a bot wins by a flaw of the simulator rather than by play.

python -m benchmarks.audit BOT [OPPONENT [COUNT [MAP]]]
"""

import sys
from collections import Counter

import numpy as np

from gamebots_client.level.catalogue import EYE_HEIGHT
from gamebots_client.play.match import Match
from gamebots_client.play.percepts import NOBODY
from gamebots_sim.maps.loading import load_level
from gamebots_sim.maps.sight_lines import lines_clear
from gamebots_sim.session import SimSession
from gamebots_sim.weapons.tables import DamageType
from neatbots.players.composite import CompositePlayer
from neatbots.runs.bot_lookup import find_bot


def audit(name: str, against: str = "hunter", count: str = "5", map_name: str = "DM-Foundry") -> None:
    level, seats = load_level(map_name), (find_bot(name).seat(), *[find_bot(against).seat()] * int(count))
    matches = [Match(level.name, seed, 300, seats) for seed in range(10)]
    session = SimSession(level, matches, CompositePlayer)
    kills: dict[str, list[tuple[str, float, float, bool]]] = {"bot": [], against: []}
    last = [session.snapshot(number) for number in range(len(matches))]
    while not session.finished:
        session.advance(10)
        for number, before in enumerate(last):
            last[number] = session.snapshot(number)
            for kill in last[number].kills_since(before):
                if kill["killer"] not in (kill["victim"], NOBODY):
                    ends = np.array([kill["killer_location"], kill["location"]]) + (0, 0, EYE_HEIGHT)
                    facts = (
                        np.linalg.norm(ends[0] - ends[1]),
                        kill["life_seconds"],
                        lines_clear(level, *ends[:, None])[0],
                    )
                    kills[against if kill["killer"] else "bot"].append((DamageType(kill["damage_type"]).name, *facts))
    tallies = session.roster.tallies.reshape(len(matches), -1)  # These have a native bot's too, unlike a result.
    for (who, rows), own in zip(kills.items(), (tallies[:, :1], tallies[:, 1:])):
        weapons, distances, ages, in_sight = zip(*rows)
        print(f"{who}: {len(rows)} kills, {np.mean(in_sight):.0%} in line of sight,", end=" ")
        print(f"{np.mean(np.array(ages) < 3):.0%} within 3 s of a spawn, median range {np.median(distances):.0f} UU")
        print(
            "  by", ", ".join(f"{weapon} {count / len(rows):.0%}" for weapon, count in Counter(weapons).most_common(4))
        )
        print(f"  takes {own['damage_taken'].sum() / own['contact_seconds'].sum():.0f} damage a second in contact")
        print(f"  {own['suicides'].sum() / max(own['deaths'].sum(), 1):.0%} of its deaths are its own doing")


if __name__ == "__main__":
    audit(*sys.argv[1:])

"""Looks for signs that a bot wins by a flaw of the simulator rather than by play.

python -m benchmarks.audit BOT
"""

import sys
from collections import Counter

import numpy as np

from gamebots_client.play.match import Match
from gamebots_sim import session
from gamebots_sim.maps.loading import load_level
from gamebots_sim.maps.sight_lines import lines_clear
from gamebots_sim.state.game import EventKind
from gamebots_sim.weapons.tables import DamageType
from neatbots.players.composite import CompositePlayer
from neatbots.storage.bots import load_bot


def audit(name: str) -> None:
    level, seats = load_level("DM-Foundry"), (load_bot(name).seat(), *[load_bot("hunter").seat()] * 5)
    played = session.SimSession(level, [Match(level.name, seed, 300, seats) for seed in range(10)], CompositePlayer)
    kills: dict[str, list[tuple[str, float, float, bool]]] = {"bot": [], "Hunter": []}
    born, report = np.zeros((10, 6)), session.report_events

    def read_log(games: np.ndarray, *rest: np.ndarray) -> None:
        for number, game in enumerate(games):
            for event in game["events"][: game["event_count"]]:
                victim, killer = event["slot"], event["other"]
                if event["kind"] == EventKind.SPAWN:
                    born[number, victim] = game["time"]
                elif event["kind"] == EventKind.DEATH and killer not in (victim, -1):
                    ends = game["pawns"]["location"][killer] + (0, 0, 38), event["vector"] + (0, 0, 38)
                    facts = np.linalg.norm(ends[0] - ends[1]), game["time"] - born[number, victim]
                    in_sight = lines_clear(level, ends[0][None], ends[1][None])[0]
                    kills["Hunter" if killer else "bot"].append((DamageType(event["what"]).name, *facts, in_sight))
        report(games, *rest)

    session.report_events = read_log  # type: ignore[assignment]
    played.advance(300)
    tallies = played.roster.tallies.reshape(10, 6)
    for (who, rows), own in zip(kills.items(), (tallies[:, :1], tallies[:, 1:])):
        weapons, distances, ages, in_sight = zip(*rows)
        print(f"{who}: {len(rows)} kills, {np.mean(in_sight):.0%} in line of sight at the end of the tick,", end=" ")
        print(f"{np.mean(np.array(ages) < 3):.0%} within 3 s of a spawn, median range {np.median(distances):.0f} UU")
        print(
            "  by", ", ".join(f"{weapon} {count / len(rows):.0%}" for weapon, count in Counter(weapons).most_common(4))
        )
        print(f"  takes {own['damage_taken'].sum() / own['contact_seconds'].sum():.0f} damage a second in contact")


if __name__ == "__main__":
    audit(sys.argv[1])

"""Measures the presets `teams`, `gather` and `rivals`. Run again, it trains nothing twice.

python -m benchmarks.teams teams|gather|rivals [SEEDS]

`teams` prints the table of docs/teams.md, and needs the first default run of benchmarks.playing. The other two print
their sections of docs/paper-results.md, which benchmarks.papers also writes.
"""

import json
import sys
import time
from collections import Counter
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from benchmarks.old.results import neatbots, table
from gamebots_client.play.match import Match
from gamebots_sim.modes.gather import ENDINGS
from neatbots.arenas.simulator import SimArena
from neatbots.evaluation.playing import Evaluation, evaluate
from neatbots.players.bot_files import Bot, Member
from neatbots.players.layout import Layout
from neatbots.players.match_settings import MatchSettings
from neatbots.recordings.demonstrations.simulated import tap_network
from neatbots.runs.bot_lookup import find_bot

RUNS = Path("runs", "teams")
TEAM_SIGNALS = ("teammate.", "team.", "call.", "goal.teammate", "goal.call")


def trained(preset: str, seed: int) -> tuple[Bot, float]:
    """Returns the champion, and the minutes that its training took."""
    run = RUNS / f"{preset}-seed{seed}"
    if not (timing := run / "timing.json").exists():
        began = time.time()
        neatbots("train", "--preset", preset, "--seed", seed, "--run", run)
        timing.write_text(json.dumps(time.time() - began))
    return find_bot(str(run)), json.loads(timing.read_text()) / 60


def cut_off(bot: Bot) -> Bot:
    """Its team sensors read zero, so no call is heard, and the way leads to no teammate."""
    player, genome = bot.player, bot.player["genome"]
    inputs, outputs = Layout(player["sensors"], player["motors"]).names()
    deaf = {-1 - place for place, name in enumerate(inputs) if name.startswith(TEAM_SIGNALS)}
    shunned = [outputs.index(name) for name in ("wish.teammate", "wish.call")]
    links = [link for link in genome["links"] if link[0] not in deaf and link[1] not in shunned]
    # Of equal bids the first counts, and a busy place is always known, so the lowest bid is never followed.
    links += [[-1 - inputs.index("one"), output, -8.0, True] for output in shunned]
    return bot.changed(genome=genome | {"links": links})


def teams(arena: SimArena, seeds: int) -> str:
    hunter, default = find_bot("hunter"), find_bot("runs/playing/default-seed0")

    def cells(bot: Bot) -> list[str]:
        found = [
            evaluate(bot, other, MatchSettings(map=None, opponents=4, matches=100, mode="team"), arena)
            for other in (hunter, default)
        ]
        return [cell for one in found for cell in (won(one), one.score_ratio.show())]

    rows = [["`default`, seed 0", "", *cells(default)]]
    for seed in range(seeds):
        bot, minutes = trained("teams", seed)
        rows += [
            [f"`teams`, seed {seed}", f"{minutes:.1f}", *cells(bot)],
            ["The same, cut off", "", *cells(cut_off(bot))],
        ]
    headings = ["Four copies of", "Minutes", "Won against Hunters, %", "Score ratio", "Won against `default`, %"]
    return table([*headings, "Score ratio"], rows)


def won(found: Evaluation) -> str:
    assert found.win_rate is not None
    return found.win_rate.show(0, 100)


def imitators() -> tuple[Bot, list[str]]:
    """Returns the team, and for each role what it was taught."""
    notes = []
    for role in ("collector", "protector"):
        recording, pupil = RUNS / f"{role}.json.gz", RUNS / f"{role}.json"
        if not pupil.exists():
            neatbots("record", "gather-script", "--role", role, "--matches", 60, "--out", recording)
            neatbots("imitate", recording, "--hidden", 15, 6, "--out", pupil)
        origin = find_bot(str(pupil)).origin
        errors = f"{origin['held_out_error']:.2f}, where always the mean has {origin['error_of_the_mean']:.2f}"
        notes.append(f"The {role} learned from {origin['rows']['taught']:,} rows, and its held-out error is {errors}.")
    if not (team := RUNS / "imitators.json").exists():
        neatbots("team", *[f"{role}={RUNS / role}.json" for role in ("collector", "protector")], "--out", team)
    return find_bot(str(team)), notes


def gather(arena: SimArena, seeds: int = 2) -> str:
    RUNS.mkdir(parents=True, exist_ok=True)
    evolved, (pupils, notes) = [trained("gather", seed) for seed in range(seeds)], imitators()
    first = evolved[0][0]
    entrants = {f"`gather`, seed {seed}": bot for seed, (bot, _) in enumerate(evolved)}
    entrants["Seed 0, its protector idle"] = replace(
        first, members=(first.members[0], Member("protector", 1, find_bot("gather-idle").player))
    )
    entrants |= {
        "`gather-script`": find_bot("gather-script"),
        "Its imitators": pupils,
        "Random agents": find_bot("random"),
    }
    rows = [
        ["The paper's networks", "", "", "", "50", "76", "over half of the wins", "", "", "", ""],
        ["The paper's people", "95", "60", "30", "under 3", "", "", "", "", "", ""],
    ]
    for name, bot in entrants.items():
        few, many = (evaluate(bot, bot, MatchSettings(matches=games, mode="gather"), arena) for games in (80, 800))
        levels = [f"{100 * level['win_rate']:.0f}" for level in few.by_level().values()]
        endings = [few.endings.count(ending) for ending in (*ENDINGS[1:], ENDINGS[0])]
        rows.append([name, *levels, won(few), *endings, won(many)])
    headings = ["", "Level 1, %", "2", "3", "4", "All, %", "Enemies killed", "Energy spent", "All dead", "Out of time"]
    return f"""## Defend and Gather

Training took {" and ".join(f"{minutes:.1f}" for _, minutes in evolved)} minutes. Each team played 80 games of at most
300 s, 20 on each level, which are counted by their ending too. The last column has 800 games. The game and its levels
are [our own reading](papers.md#defend-and-gather) of the paper, so its figures are not from the same game.

{table([*headings, "Of 800, %"], rows)}

The imitators learned from 60 scripted games of each role on level two.
{" ".join(notes)} The paper's errors were under 1e-6."""


def rivals(arena: SimArena, seeds: int = 1) -> str:
    team, minutes = trained("rivals", 0)
    bots, rows = {member.role: team.in_role(member.role) for member in team.members}, []
    for role, bot in bots.items():
        actions, names, wins = Counter[str](), Layout(bot.player["sensors"], bot.player["motors"]).names().outputs, []
        for other in bots.values():
            matches = [Match("DM-Box", seed, 15, (bot.seat(), other.seat())) for seed in range(100)] * (
                other is not bot
            )
            health = [result.tallies["fight_health"] for _, result in arena.play(matches)]
            wins.append(f"{sum(own > theirs for own, theirs in health)}" if matches else "")
            for match in matches[:20]:
                actions.update(names[place] for place in tap_network(match).actions.argmax(axis=1))
        shares = [
            f"{name.removeprefix('action.')}, {count / actions.total():.0%}" for name, count in actions.most_common(3)
        ]
        rows.append([role, *wins, "; ".join(shares)])
    return f"""## The duel's characters against each other

`rivals` took {minutes:.1f} minutes. Each champion then fought each other one 100 times, and won by having more
health at the first death or after 15 s.

{table(["", *[f"Won against the {role}" for role in bots], "Its commonest actions"], rows)}"""


if __name__ == "__main__":
    with closing(SimArena()) as own_arena:
        print({"teams": teams, "gather": gather, "rivals": rivals}[sys.argv[1]](own_arena, int([*sys.argv, 2][2])))

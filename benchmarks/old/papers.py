"""Trains and judges the published bots, and writes docs/paper-results.md. Run again, it trains nothing twice.

python -m benchmarks.papers FOLDER_OF_EXPORTED_LEVELS
"""

import json
import re
import subprocess
import sys
import textwrap
import time
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.old import results, teams
from benchmarks.old.results import neatbots, table
from gamebots_client.kernels.rng import derive_seed
from gamebots_client.play.match import Match
from neatbots.arenas.simulator import SimArena
from neatbots.estimates import NOT_NEGATIVE, SHARE, Bounds, contrast, mean_of, within
from neatbots.evaluation import fronts
from neatbots.evaluation.playing import evaluate
from neatbots.players.bot_files import Bot
from neatbots.players.match_settings import MatchSettings
from neatbots.recordings.demonstrations.simulated import tap_network
from neatbots.runs.bot_lookup import find_bot
from neatbots.runs.run_folder import RunFolder
from neatbots.training.evaluators import score_in_matches
from neatbots.training.opponents import OpponentPool
from neatbots.training.scheduling import Schedule

RUNS, PAGE = Path("runs", "papers"), Path(__file__).parents[1] / "docs" / "paper-results.md"
OUR_MAPS = ("DM-Cloister", "DM-Caldera", "DM-Foundry")
DODGE_MAPS = ("DM-1on1-Crash", "DM-1on1-Idoma", "DM-1on1-Albatross")
CHARACTERS = ("ogre", "wizard", "bird")
DEFAULT, THESIS = results.RUNS / "reflex-seed0", results.RUNS / "thesis-seed0"


def verdict(holds: list[bool], cases: str = "maps") -> str:
    return "**Agrees.**" if all(holds) else f"**Agrees on {sum(holds)} of {len(holds)} {cases}.**"


def p_value(value: float | None) -> str:
    return "" if value is None else "< 0.001" if value < 0.001 else f"{value:.3f}"


def trained(name: str, *words: object) -> str:
    """Trains unless that is done, and says how long it took."""
    note = RUNS / f"{name}.seconds"
    if not note.exists():
        began = time.perf_counter()
        neatbots("train", "--run", RUNS / name, *words)
        note.write_text(f"{time.perf_counter() - began:.0f}")
    return f"{int(note.read_text()) / 60:.1f} minutes"


def control(bot: Bot, motor: str, **options: bool) -> Bot:
    return replace(bot, player={**bot.player, "motors": [{motor: options}]})


def ut2(arena: SimArena) -> str:
    runs = ("ut2", "ut2-seed1", "ut2-seed2")  # Three runs are pooled, because a front of 20 is noisy.
    took, *_ = [trained(run, "--preset", "ut2", "--seed", seed) for seed, run in enumerate(runs)]
    bot = find_bot(str(RUNS / runs[0]))
    fronts_, scores, rises, wins = [], [], [], []
    for name in OUR_MAPS:
        for seed, run in enumerate(runs):
            first, last = json.loads(neatbots("front", RUNS / run, "--map", name, "--json")).values()
            keys = ("hypervolume", "epsilon_additive", "epsilon_multiplicative")
            fronts_.append([f"{name}, seed {seed}", *[f"{first[key]:.2f} → {last[key]:.2f}" for key in keys]])
            rises.append(last["hypervolume"] > first["hypervolume"])
        evolved, random = (
            [
                match["score"]
                for match in evaluate(one, find_bot("hunter"), MatchSettings(map=name, seconds=500), arena).bot
            ]
            for one in (bot, control(bot, "ut2", random=True))
        )
        test = contrast(evolved, random)
        scores.append([name, mean_of(evolved).show(1), mean_of(random).show(1), p_value(test.p_value)])
        wins.append(test.difference > 0 and (test.p_value or 0) < 0.05)
    return f"""## UT^2

Training took {took}.

**The paper, Figures 5 and 6:** hypervolume rises from the first parents to the last on each of three maps, and all
but one of the epsilons fall. {verdict(rises, "rows")}
Each of the 20 first and 20 last parents played five Hunters for
10 matches of 500 s, and each map's two fronts were normalised together. DM-Foundry is the last map of training.

{table(["First → last", "Hypervolume", "Additive epsilon", "Multiplicative epsilon"], fronts_)}

**The paper, Figure 7:** the evolved controller scores significantly more than a random one. {verdict(wins)} Each played
five Hunters for 30 matches of 500 s; p is by Welch's t-test.

{table(["Score", "Evolved", "Random", "p"], scores)}"""


def dodge(arena: SimArena, levels: str) -> str:
    took, bot = trained("dodge", "--preset", "dodge"), find_bot(str(RUNS / "dodge"))
    seats = (bot.seat(), control(bot, "dodger", dodging=False).seat(), find_bot("hunter").seat())
    rows, every, wins = [], [], []
    for name in DODGE_MAPS:
        venue = arena.find_map(str(Path(levels, name)))
        matches = [Match(venue, derive_seed("dodging", n), 300.0, seats[n % 3 :] + seats[: n % 3]) for n in range(20)]
        every.append(
            np.array([np.roll(result.tallies, n) for n, result in sorted(arena.play(matches), key=lambda d: d[0])])
        )
    for name, tallies in (*zip(DODGE_MAPS, every), ("All three", np.concatenate(every))):
        net, frags, deaths = tallies["frags"] - tallies["deaths"], tallies["frags"].mean(0), tallies["deaths"].mean(0)
        changes = [f"{side[0] / side[1] - 1:+.0%}" for side in (frags, deaths)]
        gain = mean_of(net[:, 0] - net[:, 1])
        rows.append([name, *[mean_of(column).show(1) for column in net.T], gain.show(1), *changes])
        wins.append(gain.mean > (gain.margin or 0))
    stats, (with_rules, without, _) = RunFolder(RUNS / "dodge").read_stats(), net.mean(axis=0)
    share = (
        f"{with_rules / without - 1:+.0%}" if without > 0 else "no percentage, since without them it is not positive"
    )
    share += "" if wins[-1] else ", which is within its interval of none"
    return f"""## Dodge rules

Training took {took}. The population's mean life under the coach's rockets went from
{stats[0]["mean_fitness"]:.0f} s
to {stats[-1]["mean_fitness"]:.0f} s, and the best table's was {stats[-1]["best_fitness"]:.0f} s;
the paper's best lived about 120 s.

**The paper, Figures 6 and 7:** frags minus deaths are 56% better with the rules than without, and best with them on all
three maps. Ours, over all three: {share}. {verdict(wins[:3])} A map agrees if the gain exceeds its interval.
The three bots played one another for 20 matches of 300 s on each map, rebuilt from its navmesh.

{table(["Frags - deaths", "Evolved rules", "No dodging", "Hunter", "Gain", "Change in frags", "in deaths"], rows)}"""


def duel(arena: SimArena) -> str:
    rows = []
    for name in CHARACTERS:
        took = trained(name, "--preset", "duel", "--set", f"motors=[{{duelist: {{character: {name}}}}}]")
        run, rates = RunFolder(RUNS / name), []
        first, champion = run.read_generation(1).ranked(), run.champion().player["genome"]
        for genomes in (first, first[:1], [champion]):
            config = fronts.last_conditions(run, None, 1, None).model_copy(update={"fitness": {"fight_won": 1}})
            config.variation = type(config.variation)(order_delay=0, batch_period=0.25, friction=8, turn_rate=60000)
            schedule = Schedule(config, 1, {config.map: "DM-Box"}, OpponentPool.of(["hunter"]))
            fights = score_in_matches(genomes * (1000 // len(genomes)), schedule, arena).scores
            rates.append(mean_of([fight["fight_won"] for fight in fights], SHARE).show(0, 100))
        actions = np.concatenate([tap_network(match).actions for _, match in schedule.rounds([champion] * 20)])
        shares = np.bincount(actions.argmax(axis=1)) / len(actions)
        habit = f"{config.layout().names().outputs[shares.argmax()].removeprefix('action.')}, {shares.max():.0%}"
        rows.append([name, *rates, habit, took])
    return f"""## Duel

**The paper** gives no figure. It says that its fire wizard came to win consistently, and did not test its bird. Each
cell is of 1,000 new fights against a Hunter with a Link Gun. A fight that nobody has lost after 15 s is not won.
One fixed opponent can be beaten by one trick: to check is to advance behind the shield, which turns its plasma back.

{table(["Fights won, %", "First population", "Its best", "Champion", "Its commonest action", "Training took"], rows)}"""


def observe_hunter(out: Path) -> None:
    """Record one of six Hunters that play on the mock server, as a human would be recorded."""
    with ExitStack() as cleanup:

        def start(*words: str) -> str:
            program = [sys.executable, "-m", "neatbots", *words]
            process = cleanup.enter_context(
                subprocess.Popen(program, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
            )
            cleanup.callback(process.terminate)
            return next(line for line in process.stdout or () if line.startswith(("Serving", "Playing")))

        (server,) = re.findall(r"--server (\S+)", start("serve", "--port", "0", "--speed", "15"))
        start("play", "hunter", "--count", "6", "--server", server)
        neatbots("record", "hunter-1", "--server", server, "--out", out)


def imitation() -> str:
    rows = []
    for name, label, teacher in (
        ("reflex-pupil", "The reflex bot, from its own outputs", DEFAULT),
        ("hunter-pupil", "Hunter, inferred in the simulator", "hunter"),
        ("observed-pupil", "Hunter, inferred through the observer port", "hunter"),
    ):
        recording, policy = RUNS / f"{name}.json.gz", RUNS / f"{name}.json"
        if not recording.exists():
            observe_hunter(recording) if "observed" in name else neatbots("record", teacher, "--out", recording)
        if not policy.exists():
            neatbots("imitate", recording, "--out", policy)
        origin, trials = find_bot(str(policy)).origin, [results.evaluate(bot) for bot in (policy, teacher)]
        frags = [shown(one["bot"]["frags"], one["intervals"]["bot"]["frags"], NOT_NEGATIVE, 1) for one in trials]
        rows.append([label, *[f"{origin[key]:.2g}" for key in ("held_out_error", "error_of_the_mean")], *frags])
    return f"""## Imitation

**The paper**, in a far simpler game, had a training error under 1e-6 and an error rate under 3%, and its agents won
76% of their games, more than the humans that they copied. Each teacher here was recorded for 20 matches of 300 s, of
which 6 were held out. Errors are mean squares over the motor signals. Frags are against five Hunters,
in 30 matches of 300 s.

{table(["Teacher", "Held-out error", "Error of always the mean", "Imitator's frags", "Teacher's frags"], rows)}"""


def shown(mean: float, interval: list[float], limits: Bounds, decimals: int, scale: float = 1.0) -> str:
    return within(limits, mean, max(mean - interval[0], interval[1] - mean)).show(decimals, scale)


def round_robin() -> str:
    ours = [RUNS / name for name in ("ut2", "dodge", *CHARACTERS, "reflex-imitator.json", "hunter-imitator.json")]
    columns = []
    for name in ("DM-Foundry", "DM-Cloister"):
        standings = json.loads(neatbots("tournament", *ours, THESIS, DEFAULT, "hunter", "--map", name, "--json"))
        columns.append({one["name"]: one for one in standings["standings"]})
    rows = [
        [name.removesuffix("-seed0")]
        + [
            cell
            for one in (column[name] for column in columns)
            for cell in (shown(one["wins"], one["wins_interval"], SHARE, 0, 100), f"{one['score']:.1f}")
        ]
        for name in columns[0]
    ]
    return f"""## Round robin

Each pair played 20 duels of 300 s on each map; a draw is half a win. The ogre, the wizard and the bird bring their
loadouts. The server aims for them, for Hunter, and for UT^2's automatic weapons. Only `reflex`, `thesis`
and the pupils are networks with no scripted behaviour.

{table(["", "Wins on DM-Foundry, %", "Score", "Wins on DM-Cloister, %", "Score"], rows)}"""


def main(levels: str) -> None:
    RUNS.mkdir(parents=True, exist_ok=True)
    for run in (DEFAULT, THESIS):
        if not (run / "evaluation.json").exists():
            neatbots("train", "--preset", run.name.removesuffix("-seed0"), "--run", run)
    with closing(SimArena()) as arena:
        sections = [ut2(arena), dodge(arena, levels), duel(arena), teams.rivals(arena), imitation()]
        sections += [teams.gather(arena), round_robin()]
    opening = """# The published bots: their claims and our figures

`python -m benchmarks.papers FOLDER_OF_EXPORTED_LEVELS` writes this page. Each preset is trained from seed 0,
on two cores; [Papers](papers.md) says how each bot is built. All play is in our simulator,
and ± is a 95% interval over matches."""
    blocks = "\n\n".join([opening, *sections]).split("\n\n")
    wrapped = [block if block[0] == "|" else textwrap.fill(block, 120, break_on_hyphens=False) for block in blocks]
    PAGE.write_text("\n\n".join(wrapped) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(sys.argv[1])

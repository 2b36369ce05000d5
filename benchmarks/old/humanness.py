"""Measures humanness and skill, for docs/humanlike.md. Run again, training goes on where it stopped.

python -m benchmarks.humanness train|ablations
python -m benchmarks.humanness bots|floor FOLDER_OF_TRACES DM-Asbestos.navmesh

`bots` also needs the first runs of benchmarks.playing, and draws docs/images/humanness.png.
"""

import sys
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.model_selection import GroupKFold, cross_val_predict

from benchmarks.old.fit_people import leaps_of, split
from benchmarks.old.results import neatbots
from gamebots_client.kernels.records import Array
from gamebots_client.level.catalogue import BATCH_PERIOD
from gamebots_client.play.match import EXTERNAL, Match, Seat
from gamebots_client.play.orders import Focus, Movement, new_orders
from gamebots_sim.maps.loading import load_level
from gamebots_sim.session import SimSession
from motors.humanlike.gait import FAR_FOCUS, HUMAN_JUMP_DELAY, HUMAN_JUMP_FORCE
from motors.limits import PERSON
from neatbots.arenas.simulator import SimArena
from neatbots.evaluation import playing
from neatbots.players.bot_files import Bot
from neatbots.players.composite import CompositePlayer
from neatbots.recordings.humanness.classifier import separate
from neatbots.recordings.humanness.features import MOVING, SAMPLE, WINDOW, describe, windows_of, wrapped
from neatbots.recordings.humanness.reference import Sample
from neatbots.recordings.humanness.sampling import sample_matches
from neatbots.recordings.people.sources import PersonsPlay, find_people, lives_of, resampled, stretches_of
from neatbots.runs.bot_lookup import find_bot

RUNS, SEEDS = Path("runs", "humanness"), 2
# Each is a preset and its settings.
ABLATIONS = {
    "gait-without-objective": ("humanlike", "generations=96", "fitness.humanness=0"),
    "objective-without-gait": ("default", "generations=96", "fitness.humanness=200"),
}
PLAIN = """version: 1
name: DM-Plain
rooms: {plain: {x: [-4900, 4900], y: [-4900, 4900], z: [0, 600]}}
starts: [[0, 0, 0, 0]]
"""


def train() -> None:
    for seed in range(SEEDS):
        began = time.time()
        neatbots("train", "--preset", "humanlike", "--seed", seed, "--run", RUNS / f"humanlike-seed{seed}")
        print(f"Seed {seed} took {time.time() - began:.0f} s.", flush=True)


def ablations() -> None:
    for name, (preset, *settings) in ABLATIONS.items():
        neatbots(
            "train", "--preset", preset, "--run", RUNS / name, *[word for one in settings for word in ("--set", one)]
        )
    reward = "refinement.reward.humanness=10"
    source, run = RUNS / "objective-without-gait", RUNS / "refined-without-gait"
    neatbots(
        "refine", source, "--run", run, "--generations", 15, "--set", reward, "--set", "refinement.ppo.cooling=210"
    )


def by_recording(plays: list[PersonsPlay]) -> list[Array]:
    recordings: dict[str, list[Array]] = {}
    for play in plays:
        recordings.setdefault(play.recording, []).extend(stretches_of(play.track.poses))
    return [*map(windows_of, recordings.values())]


def other_features(windows: Array) -> Array:
    """These are quantiles and correlations that training never sees, and are as fair as those that it does."""
    steps, turns = np.diff(windows["location"] @ (1, 1j, 0)), wrapped(np.diff(windows["yaw"])).clip(-1.43, 1.43)
    moving = np.abs(steps) > 10
    slants = wrapped(np.angle(steps) - windows["yaw"][:, 1:]) * moving
    bends = wrapped(np.diff(np.angle(steps))) * (moving[:, 1:] & moving[:, :-1])
    series = (turns, slants, bends, np.diff(turns))
    columns = [np.percentile(np.abs(one).clip(0.02), (25, 50, 75, 95), axis=1).T for one in series]
    columns += [np.percentile(np.abs(steps).clip(max=95), (5, 15, 30), axis=1).T]
    columns += [(np.diff(windows["location"][..., 2], 2) < -45).mean(axis=1, keepdims=True)]
    for lag in range(4):
        turning = turns[:, lag : lag + WINDOW - 4]
        for other in (bends[:, 2:-1], slants[:, 2:-2], turns[:, 4:]):
            columns.append((np.tanh(5 * turning) * np.tanh(5 * other[:, : WINDOW - 4])).mean(axis=1, keepdims=True))
    return np.hstack(columns)


def by_other_classifier(people: list[Array], bots: list[Array]) -> float:
    table = other_features(np.concatenate(people + bots))
    groups = np.repeat(np.arange(len(people + bots)), [*map(len, people + bots)])
    is_bot, boosted = groups >= len(people), HistGradientBoostingClassifier(class_weight="balanced", random_state=0)
    right = cross_val_predict(boosted, table, is_bot, groups=groups, cv=GroupKFold(5)) == is_bot
    return float(right[is_bot].mean() + right[~is_bot].mean()) / 2


def told_apart(people: list[Array], bots: list[Array]) -> float:
    return separate(*[Sample.of([*map(describe, side)]) for side in (people, bots)], MOVING).accuracy


def entrants() -> dict[str, Bot]:
    named = {name: name for name in ("hunter", "native7", "reflex-champion", "ut2-champion")}
    named |= {name: f"runs/playing/{name}-seed0" for name in ("default", "league")}
    named |= {"humanlike, before refinement": f"{RUNS}/humanlike-seed0@96"}
    named |= {run.name: str(run) for run in sorted(RUNS.iterdir())}
    bots = {name: find_bot(reference) for name, reference in named.items()}
    limited = replace(bots["default"], player={**bots["default"].player, "limits": PERSON.model_dump()})
    return bots | {"default, with a person's limits": limited}


def bots(traces: Path, asbestos: str) -> None:
    plays = find_people([traces]).plays
    everyone, held_out, points = by_recording(plays), by_recording(split(plays)[1]), {}
    print("| Bot | Level | Frag ratio | Told apart | By the other classifier | From the held-out people |")
    with closing(SimArena()) as arena:
        for name, bot in entrants().items():
            for venue in ("DM-Foundry", asbestos):
                alone = [*map(windows_of, sample_matches([Match(venue, n, 121, (bot.seat(),)) for n in range(115)]))]
                skill = playing.evaluate(
                    bot, find_bot("hunter"), playing.MatchSettings(map=venue, matches=60), arena
                ).frag_ratio
                found = told_apart(everyone, alone), by_other_classifier(everyone, alone), told_apart(held_out, alone)
                shares = " | ".join(f"{share:.1%}" for share in found)
                print(f"| {name} | {Path(venue).stem} | {skill.show()} | {shares} |", flush=True)
                points[name, Path(venue).stem] = skill.mean, found[0]
    draw(points, Path("docs", "images", "humanness.png"))


def draw(points: dict[tuple[str, str], tuple[float, float]], file: Path) -> None:
    import matplotlib.pyplot as plt

    figure, axes = plt.subplots(1, 2, figsize=(11, 4.2), sharey=True, layout="constrained")
    names = [name for name in dict.fromkeys(name for name, _ in points) if "gait" not in name and "," not in name]
    for axis, level in zip(axes, dict.fromkeys(level for _, level in points)):
        for name, marker in zip(names, "osD^vP***"):
            skill, told = points[name, level]
            label = name.removesuffix("-seed0") if not name.endswith(("seed1", "seed2")) else None
            style = {"color": "#e4572e", "s": 170} if marker == "*" else {"s": 60, "alpha": 0.8}
            axis.scatter(skill, 100 * told, marker=marker, label=label, **style)
        axis.axhline(75, color="grey", linestyle=":", label="the floor")
        axis.axvline(1, color="lightgrey", zorder=0)
        axis.set(title=level, xlabel="skill: frags over the mean Hunter's", xlim=(0, None), ylim=(102, 68))
    axes[0].set_ylabel("told from people by a classifier, %\n(higher up is more like them)")
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside right center", frameon=False)
    file.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(file, dpi=100)


def replayed(poses: Array, plain: str) -> Array:
    """Plays each window of a person's life again through Orders, on an empty floor."""
    fine = resampled(poses, np.arange(poses["time"][0], poses["time"][-1], BATCH_PERIOD / 5))
    leaps, ticks = leaps_of(fine["location"][:, 2])[1], fine[::5]
    starts = np.arange(0, len(ticks) - WINDOW - 3, WINDOW)
    if not len(starts):
        return np.zeros((0, WINDOW + 1), SAMPLE)
    session = SimSession(load_level(plain), [Match(plain, 0, 20, (Seat(EXTERNAL),))] * len(starts), CompositePlayer)
    percepts, orders, samples = session.observe().percepts, new_orders(len(starts)), []
    session.games["pawns"]["location"][:, 0, :2], session.games["pawns"]["yaw"][:, 0] = 0, ticks["yaw"][starts]
    session.step(orders)
    for tick in range(WINDOW + 3):
        steps = (ticks["location"][starts + tick + 1] - ticks["location"][starts + tick]) * (1, 1, 0)
        far, yaws = np.linalg.norm(steps, axis=1, keepdims=True), ticks["yaw"][starts + tick + 1]
        orders["movement"] = np.where(far[:, 0] > 10, Movement.TO, Movement.STOP)
        orders["first"] = orders["second"] = percepts["location"] + steps * np.where(far > 95, 3, 1 + 8 / (far + 1))
        orders["focus"] = Focus.POINT
        orders["focus_point"] = percepts["location"] + FAR_FOCUS * np.column_stack(
            [np.cos(yaws), np.sin(yaws), 0 * yaws]
        )
        orders["jump"] = [leaps[5 * start : 5 * start + 5].max() for start in starts + tick]
        orders["jump_force"], orders["jump_delay"] = HUMAN_JUMP_FORCE, HUMAN_JUMP_DELAY
        session.step(orders)
        samples.append(now := np.zeros(len(starts), SAMPLE))
        now["location"], now["yaw"] = percepts["location"], percepts["yaw"]
    return np.array(samples[2:]).T


def floor(traces: Path, _: str) -> None:
    """Half of the recordings are replayed, and are told from the other half as they were played."""
    plays = find_people([traces]).plays
    names = sorted({play.recording for play in plays})
    with TemporaryDirectory() as folder:
        (plain := Path(folder, "DM-Plain.yaml")).write_text(PLAIN)
        for seed in range(4):
            half = set(np.random.default_rng(seed).permutation(names)[::2])
            people = by_recording([play for play in plays if play.recording not in half])
            own = [
                [life for play in plays if play.recording == name for life in lives_of(play.track.poses)]
                for name in sorted(half)
            ]
            again = [np.concatenate([replayed(life, str(plain)) for life in lives]) for lives in own]
            others = by_recording([play for play in plays if play.recording in half])
            print(
                f"Replayed: {told_apart(people, again):.1%}. As played: {told_apart(people, others):.1%}.", flush=True
            )


if __name__ == "__main__":
    if sys.argv[1] in ("train", "ablations"):
        {"train": train, "ablations": ablations}[sys.argv[1]]()
    else:
        {"bots": bots, "floor": floor}[sys.argv[1]](Path(sys.argv[2]), sys.argv[3])

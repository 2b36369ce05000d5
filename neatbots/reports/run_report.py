"""Puts the report's page together."""

import logging
import re
from collections.abc import Sequence
from html import escape
from pathlib import Path

import numpy as np
from plotly.offline import get_plotlyjs

from evolution.dense import DENSE
from evolution.fixed import as_graph
from gamebots_client.play.modes import DEATHMATCH
from neatbots.errors import BadInput
from neatbots.evaluation.dependence import dependence
from neatbots.evaluation.humanness import FLOOR, HumannessMeasure, measure
from neatbots.files.tables import Stamp, stamp_text
from neatbots.files.writing import DamagedFile, write_atomically
from neatbots.players.bot_files import Bot
from neatbots.players.layout import Layout
from neatbots.recordings.humanness.features import FIGHTING, MOVING
from neatbots.recordings.replays.replay import Replay
from neatbots.reports import kills
from neatbots.reports.charts import curves, humanness
from neatbots.reports.charts.front import front_chart
from neatbots.reports.charts.network import MOST_DRAWN_LINKS, dependence_chart, network_chart
from neatbots.reports.report_matches import play_sections
from neatbots.reports.section import Section
from neatbots.runs.bot_lookup import find_bot
from neatbots.runs.config.loading import differences, settings_of
from neatbots.runs.config.schema import Config
from neatbots.runs.generations import Generation
from neatbots.runs.run_folder import RunFolder
from neatbots.runs.stamps import stamp
from neatbots.terminal_text import harmless

log = logging.getLogger(__name__)

SAMPLED_GENERATIONS = 120
MOST_FEATURES = 9
TALL = 700  # A chart of more pixels than this gets the page's whole width, at its end.
OPENING = '<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">'
# Plotly rejects the promise of an animation that is paused or replaced, with no reason. That is no fault.
IGNORE_PAUSES = "addEventListener('unhandledrejection', (event) => event.reason ?? event.preventDefault())"

STYLE = """
body { font: 15px/1.45 system-ui, sans-serif; color: #222; max-width: 1180px; margin: 2em auto; padding: 0 1em }
main { display: grid; grid-template-columns: repeat(2, minmax(0, 1fr)); gap: 0.5em 2em }
h1 { margin-bottom: 0 } h2 { font-size: 1.1em; margin: 1em 0 0 } p { margin: 0.2em 0; color: #555 }
details { margin-top: 2em; color: #555; overflow-wrap: anywhere }
.wide { grid-column: 1 / -1 }
@media (max-width: 800px) { section { grid-column: 1 / -1 } }
"""


def _grouped(folders: Sequence[RunFolder]) -> curves.Groups:
    kinds: list[tuple[Config, str]] = []
    groups: curves.Groups = {}
    for folder in folders:
        config = folder.read_config().model_copy(update={"seed": 0})
        name = next((name for known, name in kinds if not differences(known, config)), None)
        if name is None:
            name = re.sub(r"-seed\d+$", "", folder.name)
            if name in groups:  # Runs of one name lie in different folders, and have different settings.
                name = f"{name} ({len(groups) + 1})"
            kinds.append((config, name))
        groups.setdefault(name, []).append(folder.read_stats())
    return groups


def _sampled(folder: RunFolder) -> list[Generation]:
    numbers, sample = folder.generation_numbers(), []
    for place in np.unique(np.linspace(0, len(numbers) - 1, SAMPLED_GENERATIONS).astype(int)):
        try:
            sample.append(folder.read_generation(numbers[place]))
        except DamagedFile as error:
            log.warning("%s; it is left out", error)
    return sample


def _network_section(champion: Bot, replays: Sequence[Replay], role: str = "") -> Section:
    genome, names = champion.player["genome"], Layout(champion.player["sensors"], champion.player["motors"]).names()
    title = f"The network of the {role}" if role else "The network"
    graph = None if genome["kind"] == DENSE else as_graph(genome, *map(len, names))
    if graph and sum(link[3] for link in graph["links"]) <= MOST_DRAWN_LINKS:
        chart, about = network_chart(graph, names), "The champion's. Blue links excite, and red ones inhibit."
        return Section(title, about, chart, wide=chart.layout.height > TALL)
    seat = next((seat for seat, name in enumerate(replays[0].frames[0].names) if role and name.startswith(role)), 0)
    seen = np.array([frame.signals[seat][: len(names.inputs)] for replay in replays for frame in replay.frames])
    about = (
        "What each of the champion's outputs depends on: how far it moves when one input is taken from another moment "
        "of those matches, as a share of the most that any input moves it. Only the inputs that matter most are shown."
    )
    chart = dependence_chart(dependence(genome, seen, len(names.outputs)), names)
    return Section(title, about, chart, wide=True)


def _league_sections(refined: Sequence[Generation], config: Config) -> list[Section]:
    about = "The share of its latest games, exploring as it played, in which it outscored each opponent."
    return [
        Section(f"The league in {fixture}", about, curves.league_chart(refined, fixture))
        for fixture in (config.refinement.fixtures() if refined else ())
    ]


def _search_section(name: str, sample: Sequence[Generation], config: Config) -> Section:
    if not config.population.kind.multi_objective:
        return Section("Species", f"In {name}; each colour is one.", curves.species_chart(sample))
    about = "Its last parents that no other beats on every objective. Save one by: neatbots front RUN --pick GENOME"
    return Section("The front", about, front_chart(sample[-1], config.at_generation(sample[-1].generation).fitness))


def _is_native(name: str) -> bool:
    try:
        return find_bot(name).seat().native
    except BadInput:  # The report does not need an opponent's file or plugin.
        return False


def learning_sections(groups: curves.Groups, config: Config) -> list[Section]:
    """The tests, or else the best fitness, and then the mean fitness. Each is drawn by generation and by game time."""
    counted = "score" if _is_native(config.validation.against) else "frags"
    first = "Against fixed opponents", "test_frag_ratio", f"{counted} over the mean opponent's"
    about = "The best genome, in tests. At the dotted line it is level with them."
    if config.mode != DEATHMATCH:
        first, about = (first[0], "test_win_rate", "won"), "The share of its tests that the best team won."
    if not any(first[1] in row for runs in groups.values() for run in runs for row in run):
        first, about = ("Best fitness", "best_fitness", "fitness"), "This run has no tests against fixed opponents."
    band = "A band spans runs that differ only in their seeds."
    sections = []
    for (title, column, label), words in ((first, about), (("Mean fitness", "mean_fitness", "fitness"), band)):
        by_time = f"{title}, by game time", "The same, by the hours of all the training matches so far."
        for (heading, line), timed in (((title, words), False), (by_time, True)):
            chart = curves.learning_curve(groups, column, label, by_time=timed)
            if column == "test_frag_ratio":
                chart.add_hline(y=1, line={"dash": "dot", "width": 1.5, "color": "#222"}, opacity=0.7)
            sections.append(Section(heading, line, chart.update_yaxes(tickformat=".0%" if label == "won" else None)))
    return sections


def write_report(runs: Sequence[Path], out: Path, map_name: str | None = None) -> tuple[list[Section], Stamp]:
    """The curves compare all the runs. The rest is about the first. Returns the page's sections and its stamp."""
    folders = [RunFolder(run) for run in runs]
    groups, first = _grouped(folders), folders[0]
    if not first.generation_numbers():
        raise BadInput(f"{first.path} has not finished a generation yet")
    config, champion, sample = first.read_config().populations()[0], first.champion(), _sampled(first)
    summary, (*places, weapons, replay), replays = play_sections(champion, config, map_name)
    evolved, refined = ([saved for saved in sample if saved.is_refined == kind] for kind in (False, True))
    # In deathmatch only the first role plays, so only its network has signals to show.
    roles = [member.role for member in champion.members[: 1 if config.mode == DEATHMATCH else None]] or [""]
    networks = [_network_section(champion.in_role(role), replays, role) for role in roles]
    is_tall = any(network.wide for network in networks)
    sections = [
        *learning_sections(groups, config),
        Section("Fitness by term", f"In {first.name}.", curves.terms_chart(sample, config)),
        *([_search_section(first.name, evolved, config)] if evolved else []),
        *_league_sections(refined, config),
        *places,
        *([weapons, replay, *networks] if is_tall else [*networks, weapons, replay]),
        *(humanness_sections(measure(champion, map_name=map_name), MOST_FEATURES) if config.judges_humanness else []),
    ]
    last = first.generation_numbers()[-1]
    count = config.refinement.after or 0 if config.is_refined_at(last) else last
    made = [f"{count} generations of {config.population.size} genomes{' for each role' * bool(config.roles)}"] * (
        count > 0
    )
    made += [f"{last - count} generations of refinement by gradients"] * (last > count)
    about = f"{', then '.join(made)}. {summary}"
    configs = {str(folder.path): folder.read_config() for folder in folders}
    made_by = stamp({"map": map_name, "runs": settings_of(configs)}, [one.seed for one in configs.values()])
    _write_page(out, first.name, about, sections, made_by)
    return sections, made_by


def _write_page(out: Path, title: str, about: str, sections: Sequence[Section], made_by: Stamp) -> None:
    title, about = harmless(title), harmless(about)
    write_atomically(
        out,
        f"{OPENING}<title>{escape(title)} - neatbots</title><style>{STYLE}{kills.STYLE}</style>"
        f"<script>{get_plotlyjs()}</script><script>{IGNORE_PAUSES}</script>"
        f"<h1>{escape(title)}</h1><p>{escape(about)}</p><main>{''.join(one.html() for one in sections)}</main>"
        f"<details><summary>Made by neatbots {made_by['neatbots']}, with these settings and seeds</summary>"
        f"<code>{escape(stamp_text(made_by))}</code></details></html>".encode(),
        keep_old=out.is_file() and not _is_our_page(out),
    )


def _is_our_page(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(OPENING)) == OPENING.encode()


def humanness_sections(found: HumannessMeasure, most: int | None = None) -> list[Section]:
    moving = f"Ten seconds alone on {found.map}, beside {found.reference}. The floor is about {FLOOR:.0%}."
    parts = (
        ("How it moves, beside people", moving, found.moving, MOVING),
        ("How it fights, beside people", "Five seconds of a fight.", found.fighting, FIGHTING),
    )
    return [
        Section(
            title,
            " ".join([about, humanness.verdict_of(part), *map(humanness.sentence_of, part.tells)]),
            humanness.distributions(part, features, most),
            wide=True,
        )
        for title, about, part, features in parts
        if part
    ]


def write_humanness(found: HumannessMeasure, out: Path, made_by: Stamp) -> None:
    about = "Each chart has the share of windows with each value. The most telling come first."
    _write_page(
        out, f"The humanness of {found.bot}", " ".join([about, *found.notes]), humanness_sections(found), made_by
    )

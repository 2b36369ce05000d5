"""Puts together the page of a run's report, and that of a bot's humanness."""

import logging
import re
from collections.abc import Sequence
from pathlib import Path, PurePath

import numpy as np

from neatbots.errors import BadInput
from neatbots.evaluation.dependence import dependence
from neatbots.evaluation.humanness import FLOOR, HumannessMeasure, measure
from neatbots.files.tables import Stamp
from neatbots.files.writing import DamagedFile
from neatbots.pages.offline_viewer import OfflineViewer
from neatbots.players.bot_files import Bot
from neatbots.players.layout import Layout
from neatbots.plurals import count_of
from neatbots.recordings.humanness.features import FIGHTING, MOVING
from neatbots.recordings.replays.replay import Replay
from neatbots.reports.charts import curves
from neatbots.reports.charts.front import front_chart
from neatbots.reports.charts.humanness import distributions
from neatbots.reports.charts.network import COLOUR_KEY, can_draw_whole, dependence_chart, network_chart, strongest_links
from neatbots.reports.html_page import write_page
from neatbots.reports.report_matches import play_matches
from neatbots.reports.section import Section
from neatbots.runs.bot_lookup import find_bot
from neatbots.runs.config.loading import differences, settings_of
from neatbots.runs.config.schema import Config
from neatbots.runs.generations import Generation
from neatbots.runs.run_folder import RunFolder
from neatbots.runs.stamps import stamp

log = logging.getLogger(__name__)

SAMPLED_GENERATIONS = 120
MOST_FEATURES = 9


def write_report(
    runs: Sequence[Path], out: Path, map_name: str | None = None, progress: bool = False
) -> tuple[list[Section], Stamp]:
    """Write the report, and return its sections and its provenance.

    The learning curves compare all the runs, and the other sections are about the first.
    """
    folders = [RunFolder(run) for run in runs]
    groups = _group_by_settings(folders)
    first = folders[0]
    if not first.generation_numbers():
        raise BadInput(f"{first.path} has not finished a generation yet")
    config = first.read_config().populations()[0]
    champion = first.champion()
    matches = play_matches(champion, config, map_name, progress)
    # Without teams only the first role plays, so only its network has signals to show.
    members = champion.members if config.game.has_teams else champion.members[:1]
    roles = [member.role for member in members] or [""]
    sections = [
        *learning_sections(groups, config),
        *_population_sections(first, config),
        *matches.sections,
        *[_network_section(champion, role, matches.replays) for role in roles],
    ]
    if config.judges_humanness:
        sections += humanness_sections(measure(champion, map_name=map_name), MOST_FEATURES)

    configs = {str(folder.path): folder.read_config() for folder in folders}
    made_by = stamp({"map": map_name, "runs": settings_of(configs)}, [one.seed for one in configs.values()])
    about = f"{_describe_training(config, first.generation_numbers()[-1])}. {matches.summary}"
    viewer = OfflineViewer()
    replay = viewer.add_replay(matches.shown)
    write_page(out, "charts.html", first.name, about, made_by, sections=sections, viewer=viewer, replay=replay)
    return sections, made_by


def _describe_training(config: Config, generations: int) -> str:
    refined = sum(config.is_refined_at(number + 1) for number in range(generations))
    phases = []
    if generations > refined:
        genomes = "genomes for each role" if config.roles else "genomes"
        phases.append(f"{count_of(generations - refined, 'generation')} of {config.population.size} {genomes}")
    if refined:
        phases.append(f"{count_of(refined, 'generation')} of refinement by gradients")
    return ", then ".join(phases)


def _group_by_settings(folders: Sequence[RunFolder]) -> curves.Groups:
    """Gather the statistics of runs that differ only in their seeds."""
    configs: dict[str, Config] = {}
    groups: curves.Groups = {}
    for folder in folders:
        config = folder.read_config().model_copy(update={"seed": 0})
        name = next((name for name, known in configs.items() if not differences(known, config)), None)
        if name is None:
            name = re.sub(r"-seed\d+$", "", folder.name)
            if name in groups:  # Two runs in different folders have the same name but different settings.
                name = f"{name} ({len(groups) + 1})"
            configs[name] = config
        groups.setdefault(name, []).append(folder.read_stats())
    return groups


def _is_native(name: str) -> bool:
    try:
        return find_bot(name).seat().native
    except BadInput:  # The report does not need an opponent's file or plugin.
        return False


def _test_opponents(config: Config) -> str:
    """Say whom a run's champion was tested against."""
    if config.game.has_own_enemies:
        return "the level's own enemies"
    name = PurePath(config.validation.against).name
    count = config.team_size if config.game.has_teams else config.validation.opponents
    if count == 1:
        return name
    return f"a team of {count} {name}" if config.game.has_teams else f"{count} copies of {name}"


def learning_sections(groups: curves.Groups, config: Config) -> list[Section]:
    """Chart the tests, or else the best fitness, and then the mean fitness. Each is by generation and by game time."""

    def both_ways(title: str, about: str, column: str, label: str) -> list[Section]:
        about_time = "The same, by the hours of all the training matches so far."
        return [
            Section(title, about, curves.learning_curve(groups, column, label)),
            Section(f"{title}, by game time", about_time, curves.learning_curve(groups, column, label, by_time=True)),
        ]

    tested = f"test_{config.game.headline}"
    if not any(tested in row for runs in groups.values() for run in runs for row in run):
        best = both_ways("Best fitness", "This run has no tests against fixed opponents.", "best_fitness", "fitness")
    elif tested == "test_win_rate":
        about = f"The share of its tests against {_test_opponents(config)} that the best team won."
        best = both_ways("Against fixed opponents", about, tested, "won")
    else:
        about = f"The best genome's tests against {_test_opponents(config)}. At the dotted line it is level with them."
        counted = "score" if _is_native(config.validation.against) else "frags"
        best = both_ways("Against fixed opponents", about, tested, f"{counted} over the mean opponent's")
    about_band = "A band spans runs that differ only in their seeds."
    return best + both_ways("Mean fitness", about_band, "mean_fitness", "fitness")


def _sample_generations(folder: RunFolder) -> list[Generation]:
    numbers = folder.generation_numbers()
    sample = []
    for place in np.unique(np.linspace(0, len(numbers) - 1, SAMPLED_GENERATIONS).astype(int)):
        try:
            sample.append(folder.read_generation(numbers[place]))
        except DamagedFile as error:
            log.warning("%s; it is left out", error)
    return sample


def _population_sections(folder: RunFolder, config: Config) -> list[Section]:
    """Chart the terms of fitness, then the species or the front of evolution, and the league of refinement."""
    sample = _sample_generations(folder)
    evolved = [generation for generation in sample if not generation.is_refined]
    refined = [generation for generation in sample if generation.is_refined]
    sections = [Section("Fitness by term", f"In {folder.name}.", curves.terms_chart(sample, config))]
    if evolved and config.population.kind.multi_objective:
        about = (
            "Each line is a last-generation parent that no other beats on every objective. neatbots front saves any "
            "of them as a bot."
        )
        weights = config.at_generation(evolved[-1].generation).fitness
        sections.append(Section("The front", about, front_chart(evolved[-1], weights)))
    elif evolved:
        sections.append(
            Section("Species", f"In {folder.name}; each colour is one species.", curves.species_chart(evolved))
        )
    if refined:
        about = (
            "The share of recent training games in which the bot outscored each opponent. It explores in training, so "
            "this understates it."
        )
        for kind in config.refinement.match_kinds():
            sections.append(Section(f"The league in {kind}", about, curves.league_chart(refined, kind)))
    return sections


def _network_section(champion: Bot, role: str, replays: Sequence[Replay]) -> Section:
    player = champion.in_role(role).player
    genome = player["genome"]
    names = Layout.of(player).names()
    title = f"The network of the {role}" if role else "The network"
    if can_draw_whole(genome, names):
        table = [("Motor signal", ["Its strongest links, with their weights"]), *strongest_links(genome, names)]
        return Section(title, f"The champion's. {COLOUR_KEY}", network_chart(genome, names), table)
    seat = next((seat for seat, name in enumerate(replays[0].frames[0].names) if name.startswith(role)), 0)
    seen = np.array([frame.signals[seat][: len(names.inputs)] for replay in replays for frame in replay.frames])
    about = (
        "What each of the champion's outputs depends on: how far it moves when one input is taken from another moment "
        "of those matches, as a share of the most that any input moves it. Only the inputs that matter most are shown."
    )
    return Section(title, about, dependence_chart(dependence(genome, seen, len(names.outputs)), names))


def humanness_sections(found: HumannessMeasure, most: int | None = None) -> list[Section]:
    """Chart how a bot moves and fights beside people, by all the features or by the `most` telling."""
    about_moving = (
        f"Ten-second windows alone on {found.map}, compared with {found.reference}. The lowest accuracy that a bot "
        f"can reach is about {FLOOR:.0%}."
    )
    parts = (
        ("How it moves, beside people", about_moving, found.moving, MOVING),
        ("How it fights, beside people", "Five-second windows of fights.", found.fighting, FIGHTING),
    )
    sections = []
    for title, about, part, features in parts:
        if part:
            sentences = [about, part.verdict(), *[tell.sentence() for tell in part.tells]]
            sections.append(Section(title, " ".join(sentences), distributions(part, features, most)))
    return sections


def write_humanness(found: HumannessMeasure, out: Path, made_by: Stamp) -> None:
    """Write the page of a bot's humanness."""
    reading = (
        "Each chart shows the share of windows with each value of one feature. The features that differ most come "
        "first."
    )
    about = " ".join([reading, *found.notes])
    write_page(out, "charts.html", f"The humanness of {found.bot}", about, made_by, sections=humanness_sections(found))

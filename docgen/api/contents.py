"""Says which names the API reference shows, on which page, and under which heading."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import griffe

from docgen import source


class ApiPage(NamedTuple):
    """One page of the API reference.

    Attributes:
        file: The page's file name, without its ending.
        package: The module that users import the page's names from.
        about: What the package is for, in a sentence.
        groups: The names under each heading, separated by spaces. A bare name is one that `package` offers. A dotted
            path leads to something else that users are given, such as the class of a result's field.
    """

    file: str
    package: str
    about: str
    groups: Mapping[str, str]

    @property
    def path(self) -> str:
        """The page's path, relative to `docs/`."""
        return f"reference/api/{self.file}.md"

    def import_paths(self, group: str) -> list[str]:
        """Return the dotted path by which each name under a heading is imported."""
        return [name if "." in name else f"{self.package}.{name}" for name in self.groups[group].split()]


PAGES = [
    ApiPage(
        "neatbots",
        "neatbots",
        "Everything that a command does, as a function: training, measuring, tournaments, servers and maps.",
        {
            "Training": """
                train refine bench init_config TrainingResult ServerCheck neatbots.api.server_check.ComparedFigure
                SpeedResult neatbots.training.monitor.Monitor
            """,
            "Reading a run": """
                load_run status front Run Generation RunStatus FrontResult neatbots.evaluation.fronts.Front PickedGenome
            """,
            "Bots": """
                load_bot save_bot team record imitate Bot neatbots.players.bot_files.Member RecordResult
                neatbots.recordings.demonstrations.recording_file.Recording ImitationResult
            """,
            "Measuring": """
                evaluate compare humanness EvaluationResult SuiteResult ComparisonResult
                neatbots.evaluation.comparison.ConfigSummary Teamwork MisledResult HumannessResult
                neatbots.recordings.humanness.classifier.Separation Estimate neatbots.estimates.Contrast
            """,
            "Your own parts": "fitness_term load_plugins",
            "Your own search": "score genome_shape BatchScores GenomeShape",
            "Publishing": "report export load_match Report ExportedFiles MatchTables",
            "Tournaments": """
                tournament check init_bot Tournament SubmissionCheck neatbots.tournaments.standings.Standing
                neatbots.tournaments.entrant.Entrant
            """,
            "Testing a bot": "mock_server pytest_neatbots.gamebots_server Situation Decision gamebots_sim.posing.Actor",
            "Stepping a match": "simulate",
            "Servers": """
                play serve launch doctor PlayResult neatbots.api.remote_play.PlayerTally RunningMock LaunchedServers
                Diagnosis neatbots.arenas.doctor.checks.Finding
            """,
            "Pages in the browser": """
                fight watch judge votes ServedPage FightResult neatbots.api.fighting.FightMatch
                neatbots.api.fighting.FightPlayer neatbots.api.fighting.SavedFiles WatchResult JudgeResult VoteSummary
                neatbots.recordings.people.votes.VoteTotals
            """,
            "Built-in bots": "list_bots BotCatalogue neatbots.api.bot_lists.ListedBot",
            "Maps": """
                list_maps show_map import_map export_map scan_map MapCatalogue neatbots.api.maps.ListedMap MapSummary
                neatbots.api.maps.NavmeshFile
            """,
            "Results and errors": "neatbots.api.results.StampedResult NeatbotsError BadInput ThresholdMissed",
        },
    ),
    ApiPage(
        "gamebots_client",
        "gamebots_client",
        "Hand-written bots, what they perceive and order, and the description of a match.",
        {
            "Hand-written bots": """
                ScriptedBot Place Direction WeaponName WEAPON_NAMES PickupName
                gamebots_client.behaviours.recollection.LastSeen
                gamebots_client.behaviours.recollection.Sound gamebots_client.behaviours.recollection.Shot
            """,
            "What a bot perceives": """
                Percept SeenPlayer Flag FlagState
                gamebots_client.play.typed_records.News gamebots_client.play.typed_records.Sightings
                gamebots_client.play.typed_records.Sighting gamebots_client.play.typed_records.TeamCall
                gamebots_client.play.typed_records.ResourceSite Needs Ray
            """,
            "What a bot orders": "Order new_orders Movement Focus Aim Trigger Leap Switch",
            "The nav graph": """
                gamebots_client.level.navgraph.NavGraph gamebots_client.level.navgraph.NavPoint
                gamebots_client.level.navgraph.NavLink gamebots_client.level.navgraph.NavItem
                gamebots_client.level.navgraph.PointKind
            """,
            "Matches and their results": "Match Seat EXTERNAL Conditions Result Tally Player Session",
            "Servers and errors": "Address gamebots_client.replay.replay GameBotsError PlayerError",
        },
    ),
    ApiPage(
        "gamebots_sim",
        "gamebots_sim",
        "The simulator's sessions, its levels, and the mock server.",
        {
            "Sessions": """
                SimSession gamebots_sim.session.Observation gamebots_sim.snapshot.Snapshot
                gamebots_sim.snapshot.GameStatus gamebots_sim.snapshot.FlagStatus gamebots_client.play.match.Signals
            """,
            "Levels": """
                load_level builtin_maps Level gamebots_sim.level.Lift gamebots_sim.level.Pad
                gamebots_sim.level.Teleporter gamebots_sim.level.Volume gamebots_sim.level.Door
                gamebots_sim.level.Zone gamebots_sim.level.Split MapError
            """,
            "The mock server": "MockServer MockSettings",
        },
    ),
    ApiPage(
        "sensors",
        "sensors",
        "What you need to write a sensor, which turns percepts into a network's inputs.",
        {"Writing a sensor": "Sensor Reader SensorBank"},
    ),
    ApiPage(
        "motors",
        "motors",
        "What you need to write a motor, which turns a network's outputs into orders.",
        {"Writing a motor": "Motor Driver motors.intent.INTENT MotorBank"},
    ),
    ApiPage(
        "evolution",
        "evolution",
        "The base class of your own optimiser, and the built-in optimisers. It knows nothing of the game.",
        {
            "Your own optimiser": "Optimiser evolution.custom.SearchTask evolution.breeders.Breeder Genome Scores",
            "The built-in optimisers": """
                GenomeOptimiser NeatOptimiser RealTimeNeat Nsga2 GeneticAlgorithm evolution.optimiser.Summary
                NeatSettings GeneticSettings
            """,
            "Networks": "compile_network evolution.network.Network",
        },
    ),
    ApiPage(
        "rl",
        "neatbots.rl.deathmatch_v0",
        "The simulator as Gymnasium and PettingZoo environments. It needs the extra `rl`.",
        {"Environments": "single_env parallel_env vector_env", "From a policy to a bot": "save_policy"},
    ),
]


class Entry(NamedTuple):
    """One name in the API reference.

    Attributes:
        import_path: The dotted path by which users import it.
        definition: Its definition in the source.
        page: The page that shows it.
        group: The heading that it stands under.
    """

    import_path: str
    definition: griffe.Object
    page: ApiPage
    group: str


def entries() -> Iterator[Entry]:
    """Yield every name of the API reference, in the order in which the pages show them."""
    for page in PAGES:
        for group in page.groups:
            for path in page.import_paths(group):
                yield Entry(path, source.find(path), page, group)

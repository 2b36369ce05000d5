"""The keys under which matches and forfeits are saved. Each is a hash of everything that determines the result."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import PurePath

from neatbots import __version__
from neatbots.files.result_cache import key_of
from neatbots.runs.config.references import Reference
from neatbots.runs.inputs import content_of
from neatbots.tournaments.entrant import Entrant
from neatbots.tournaments.fixtures import Fixture, TournamentFormat
from neatbots.tournaments.options import TournamentOptions

# Another version may have different physics, so it replays every match. A version listed here plays exactly as the one
# that it maps to, and so reuses that one's saved matches.
PLAYS_AS = {"0.2.0": "0.1.0"}
DECIDING_SETTINGS = ("seconds", "seed", "order_delay", "mode", "team_size", "friendly_fire")
# Part of each forfeit's key. Raise it when the rules of forfeits change, so that saved ones are retried.
FORFEIT_RULES = 2


class ResultKeys:
    """Computes the keys of one tournament's results, from its rules, its maps and its entrants' digests."""

    def __init__(self, entrants: Sequence[Entrant], rules: TournamentFormat, options: TournamentOptions) -> None:
        settings = {name: getattr(rules.settings, name) for name in DECIDING_SETTINGS}
        self._rules = [PLAYS_AS.get(__version__, __version__), settings]
        contents = {name: content_of(Reference("map", "map", name)) for name in rules.maps}
        self._maps = {name: one.record.digest if one else PurePath(name).name for name, one in contents.items()}
        self._entrants: dict[str, list[object]] = {}
        for one in entrants:
            self._entrants[one.name] = [one.name, one.digest, asdict(options.limits) if one.has_own_process else None]
            if one.command:
                self._entrants[one.name].append(options.speed)
        maps = sorted(self._maps.values())
        # The key of each entrant's forfeit, by its name.
        self.forfeits = {name: key_of(self._rules, maps, own, FORFEIT_RULES) for name, own in self._entrants.items()}

    def of_match(self, fixture: Fixture) -> str:
        """Return the key under which this match is saved."""
        entrants = [self._entrants[name] for name in fixture.names]
        return key_of(self._rules, self._maps[fixture.map], fixture.seed, entrants)

"""Turns the arguments of `fight`, or a choice in its lobby, into the settings of a match."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field

from gamebots_client.play.modes import ModeName
from gamebots_sim.maps.loading import load_level
from neatbots.api.bots import Difficulty, LimitsLike, is_auto, load_changed, parse_difficulty, parse_limits
from neatbots.pages.fight import offers
from neatbots.pages.fight.catalogue import Catalogue, MatchChoice, OfferedDifficulty
from neatbots.pages.fight.lineup import role_of_people, seat_bots, shared_out, usual_copies
from neatbots.pages.fight.match import FightSettings
from neatbots.players.bot_files import Bot
from neatbots.players.difficulty import AutoDifficulty
from neatbots.players.games import GAMES


@dataclass(frozen=True, kw_only=True)
class MatchPlan:
    """What the lobby can change about a match. The fields are the arguments of `fight`, with None for one not given."""

    mode: ModeName
    map: str | None
    bots: Sequence[Bot]
    copies: Sequence[int]  # The number of copies of each bot.
    difficulty: Difficulty | None
    role: str | None


@dataclass(frozen=True, kw_only=True)
class SeriesRules:
    """What holds for every match of one `fight`. A rule that does not apply to a match's game is ignored in it."""

    seconds: float
    frags: int
    matches: int | None
    allies: int | None
    friendly_fire: float
    limits: LimitsLike | None
    auto: AutoDifficulty  # It is shared by the matches, so that what it has learnt about the people is kept.
    seed: int = field(default_factory=lambda: secrets.randbits(63))

    def __post_init__(self) -> None:
        if self.limits is not None:
            parse_limits(self.limits)  # A mistake is reported now, and not once the lobby has opened.

    def settings_of(self, plan: MatchPlan) -> FightSettings:
        """Load the level and seat the bots of one match.

        Raises:
            BadInput: There are too many players, or the game has no such role.
            MapError: The level cannot be loaded.
        """
        game = GAMES[plan.mode]
        map_name = plan.map or game.default_map
        bots = load_changed(plan.bots, plan.difficulty, self.limits, live=True, rename=False)
        return FightSettings(
            bots=seat_bots(game, bots, map_name, plan.copies, self.allies),
            level=load_level(map_name),
            seconds=self.seconds,
            frags=0 if game.has_own_enemies else self.frags,
            matches=self.matches,
            seed=self.seed,
            auto=self.auto if is_auto(plan.difficulty) else None,
            mode=plan.mode,
            role=role_of_people(game, plan.role),
            friendly_fire=self.friendly_fire if game.has_rival_teams else 0.0,
        )


def copies_of(bots: Sequence[Bot], mode: ModeName, count: int | None) -> list[int]:
    """Return the number of copies of each of the bots that the user named."""
    return [count or usual_copies(GAMES[mode], len(bots))] * len(bots)


def open_catalogue(given: MatchPlan, count: int | None, *, is_saved: bool) -> tuple[Catalogue, MatchChoice]:
    """Return what the lobby offers, and its first choice, which has all that the user has `given`.

    Args:
        given: The arguments of `fight`. If it has no bots, the lobby's usual choice fills in whatever is missing.
        count: The number of opponents that the user asked for, if there are no bots.
        is_saved: Whether the play is recorded. A recording has one set of signals, so only games that share it are
            offered then.
    """
    preset = GAMES[given.mode].imitation_preset
    modes = [mode for mode in offers.OFFERS if not is_saved or GAMES[mode].imitation_preset == preset]
    champions = offers.own_champions()
    games = [offers.offered_game(mode, place, champions) for place, mode in enumerate(modes)]
    for offered in games:
        role = offered.roles.index(role_of_people(offered.game, None))
        offered.usual = offered.usual.model_copy(update={"role": role})
    offered = games[modes.index(given.mode)]
    difficulties = list(offers.DIFFICULTIES)
    changes: dict[str, object] = {"role": offered.roles.index(role_of_people(offered.game, given.role))}
    if given.map:
        changes["level"] = offers.place_of_level(offered, given.map)
    if given.bots:
        changes["opponents"] = tuple(offers.place_of_bot(offered, bot) for bot in given.bots)
        count = 1 if offered.game.has_own_enemies else sum(given.copies)
    elif count:
        changes["opponents"] = offered.usual.opponents[:count]
    if count:
        changes["count"] = count
        offered.most_opponents = max(offered.most_opponents, count)
    if given.bots or given.difficulty is not None:
        value = None if given.difficulty is None else parse_difficulty(given.difficulty, live=True)
        if value not in [one.value for one in difficulties]:
            difficulties.append(OfferedDifficulty(f"{value:g}", value))
        changes["difficulty"] = [one.value for one in difficulties].index(value)
    offered.usual = offered.usual.model_copy(update=changes)
    return Catalogue(games, difficulties), offered.usual


def plan_of(catalogue: Catalogue, choice: MatchChoice) -> MatchPlan:
    """Return the match that a choice stands for. A team whose enemies are the level's always has its full strength."""
    offered = catalogue.games[choice.game]
    return MatchPlan(
        mode=offered.game.name,
        map=offered.levels[choice.level].source,
        bots=[offered.opponents[place].bot for place in choice.opponents],
        copies=shared_out(choice.count, len(choice.opponents)),
        difficulty=None if offered.game.has_own_enemies else catalogue.difficulties[choice.difficulty].value,
        role=offered.roles[choice.role] or None,
    )

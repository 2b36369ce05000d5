"""Checks an evaluation's figures against minimum values, so that a user's CI can fail when a bot gets worse."""

from collections.abc import Mapping

from gamebots_client.documents.problems import suggest
from neatbots.errors import BadInput
from neatbots.evaluation.playing import MEASURES, RATIOS, TEAM_MEASURES, Evaluation
from neatbots.evaluation.teamwork import FLAG_MEASURES
from neatbots.players.match_settings import MatchSettings

HEADLINE = "headline"  # The key that stands for the game's main figure: the frag ratio or the win rate.

Thresholds = list[tuple[str, float]]


def resolve_thresholds(fail_below: float | Mapping[str, float], settings: MatchSettings) -> Thresholds:
    """Return each figure's name with its minimum. Raise `BadInput` for a figure that these matches cannot give."""
    known = [*RATIOS, *MEASURES]
    if settings.game.has_teams:
        known.extend(TEAM_MEASURES)
    if settings.game.has_flags:
        known.extend(FLAG_MEASURES)
    given = fail_below if isinstance(fail_below, Mapping) else {HEADLINE: fail_below}
    thresholds = []
    for key, least in given.items():
        figure = settings.game.headline if key == HEADLINE else key.removeprefix("bot.")
        if figure not in known:
            raise BadInput(f"`fail_below=` knows no figure {figure!r}; {suggest(figure, known)}")
        if figure in RATIOS and settings.opponents == 0:
            raise BadInput(f"these matches give no {figure}, since the bot plays alone")
        thresholds.append((figure, least))
    return thresholds


def missed_thresholds(thresholds: Thresholds, evaluation: Evaluation, where: str = "") -> list[str]:
    """Return a phrase for each figure whose mean is below its minimum. The intervals play no part."""
    estimates = evaluation.ratios() | evaluation.estimates(evaluation.bot)
    missed = []
    for figure, least in thresholds:
        estimate = estimates.get(figure)
        if estimate is None:
            raise BadInput(
                f"these matches give no {figure}, since a server reports only a native bot's score and deaths"
            )
        if estimate.mean < least:
            missed.append(f"{figure}{where} is {estimate.mean:.4g}, which is below {least:g}")
    return missed

"""Thresholds on an evaluation's figures, by which a user's own CI can fail."""

from collections.abc import Mapping

from gamebots_client.documents.problems import suggest
from neatbots.errors import BadInput
from neatbots.evaluation.playing import MEASURES, RATIOS, TEAM_MEASURES, Evaluation
from neatbots.players.match_settings import MatchSettings

HEADLINE = "headline"  # This key stands for the figure that matters most in the game.

Thresholds = list[tuple[str, float]]


def resolve_thresholds(fail_below: float | Mapping[str, float], settings: MatchSettings) -> Thresholds:
    """Return each figure's name with its least value, or refuse a figure that these matches will not give."""
    known = [*RATIOS, *MEASURES]
    if settings.game.has_teams:
        known.extend(TEAM_MEASURES)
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
    """Return a clause on each figure that is too low. A mean is compared, whatever its interval."""
    estimates = evaluation.ratios() | evaluation.estimates(evaluation.bot)
    missed = []
    for figure, least in thresholds:
        estimate = estimates.get(figure)
        if estimate is None:
            raise BadInput(f"these matches give no {figure}, since the bot is a native one")
        if estimate.mean < least:
            missed.append(f"{figure}{where} is {estimate.mean:.4g}, which is below {least:g}")
    return missed

"""The page that lists the built-in fitness terms."""

from collections.abc import Mapping

from docgen import markdown, prose
from docgen.page import Page, fill
from docgen.parts.docstrings import PartDocstring
from gamebots_client.play.tallies import AMOUNTS, EVENT_COUNTS, TallyFacts
from neatbots import fitness
from neatbots.training.evaluators import RATE_SECONDS

PATH = "reference/fitness-terms.md"
TALLIES = EVENT_COUNTS | AMOUNTS


def page() -> Page:
    """Make the page of the fitness terms."""
    body = fill(
        "fitness_terms",
        rate_seconds=f"{RATE_SECONDS:g}",
        always_scored=", ".join(map(markdown.code, fitness.ALWAYS_SCORED)),
        tallies=_table(TALLIES),
        computed=_table(computed_terms()),
        team_totals=_table(team_totals()),
    )
    return Page(PATH, "neatbots/fitness.py and gamebots_client/play/tallies.py", body)


def computed_terms() -> dict[str, TallyFacts]:
    """Return what the docstring of each function in `neatbots.fitness` that is a term says about it."""
    terms = {}
    for name, term in fitness.TERMS.items():
        if term is getattr(fitness, name, None):
            docstring = PartDocstring.of(term)
            meaning = prose.inline(f"{docstring.summary} {docstring.details}", PATH)
            terms[name] = TallyFacts(docstring.sections["Unit"], meaning, docstring.sections["Origin"].rstrip("."))
    return terms


def team_totals() -> dict[str, TallyFacts]:
    """Return a description of each term that sums a tally over a team."""
    return {
        f"team_{name}": TallyFacts(TALLIES[name].unit, f"The sum of `{name}` over the bot's team.")
        for name in fitness.TEAM_TOTALS
    }


def _table(terms: Mapping[str, TallyFacts]) -> str:
    rows = [[markdown.code(name), facts.unit, facts.meaning, facts.origin] for name, facts in sorted(terms.items())]
    return markdown.table(["Term", "Unit", "Meaning", "Origin"], rows)

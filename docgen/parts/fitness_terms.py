"""The page that lists the built-in fitness terms."""

from collections.abc import Mapping

from docgen import markdown
from docgen.page import Page
from docgen.parts import origins
from docgen.parts.docstrings import PartDocstring, prose, with_links
from gamebots_client.play.tallies import AMOUNTS, EVENT_COUNTS, TallyFacts
from neatbots import fitness
from neatbots.training.evaluators import RATE_SECONDS

TALLIES = EVENT_COUNTS | AMOUNTS

OPENING = """
A fitness term is a number that says something about how a bot played in a match, such as its
[frags](../glossary.md#frag) or the distance that it ran. [Fitness](../glossary.md#fitness), which evolution tries to
raise, is a weighted sum of terms. This page lists every built-in term. You can also
[write your own](../how-to/add-your-own-parts.md).

A configuration gives each term that it uses a weight. A negative weight is a penalty:
"""
EXAMPLE = """
fitness:
  frags: 10
  deaths: -5
  damage_dealt: 0.1
"""
RULES = f"""
- Terms are not normalised, so choose each weight with the term's unit in mind. Above, 100 points of damage are worth as
much as one frag.

- A [genome](../glossary.md#genome) that plays several matches gets the mean of its fitness in them. Under the optimiser
`rtneat`, genomes play for different lengths of time, so the terms are taken per {RATE_SECONDS:g} s of a genome's life.

- The optimiser `nsga2` does not add the terms up. It treats each as an objective of its own, and uses only the sign of
its weight.

- {", ".join(map(markdown.code, fitness.ALWAYS_SCORED[:-1]))} and `{fitness.ALWAYS_SCORED[-1]}` are recorded for every
genome, even if they have no weight.

- If a term of your own gives NaN or infinity, that counts as slightly worse than 0, and than every value that the term
gave any genome of that generation. This holds whatever the sign of its weight.

Times are in [game seconds](../glossary.md#game-second), and distances in Unreal units ([UU](../glossary.md#uu)). A
[tick](../glossary.md#tick) is a quarter of a game second, and a bot spawns with 100 health. The [origins](#origins) are
explained at the end.
"""
ABOUT_TALLIES = """
A [tally](../glossary.md#tally) is a running total that is kept for every bot in every match, on a server as well as in
the simulator. For a [native bot](../glossary.md#native-bot), only `score` and `deaths` are known. The reward of
[refinement](../glossary.md#refinement) can use the tallies and `humanness`, but no other term.
"""


def page() -> Page:
    """Make the page of the fitness terms."""
    body = markdown.blocks(
        markdown.heading(1, "Fitness terms"),
        prose(OPENING.strip()),
        markdown.listing("yaml", EXAMPLE),
        markdown.heading(2, "How terms become fitness"),
        prose(RULES.strip()),
        markdown.heading(2, "Tallies"),
        prose(ABOUT_TALLIES.strip()),
        _table(TALLIES),
        markdown.heading(2, "Computed terms"),
        "Each of these terms is computed from the tallies or from the match's outcome, in the way that its row says.",
        _table(computed_terms()),
        markdown.heading(2, "Team totals"),
        "These terms reward a whole team for what any member did. Without teams, each is the bot's own tally.",
        _table(team_totals()),
        origins.SECTION,
    )
    return Page("reference/fitness-terms.md", "neatbots/fitness.py and gamebots_client/play/tallies.py", body)


def computed_terms() -> dict[str, TallyFacts]:
    """Return what the docstring of each function in `neatbots.fitness` that is a term says about it."""
    terms = {}
    for name, term in fitness.TERMS.items():
        if term is getattr(fitness, name, None):
            docstring = PartDocstring.of(term)
            meaning = with_links(f"{docstring.summary} {docstring.details}")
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

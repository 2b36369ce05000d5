"""The publications that the parts come from, which each page lists for its readers."""

from docgen import markdown

SECTION = markdown.blocks(
    markdown.heading(2, "Origins"),
    markdown.paragraph(
        """Each entry says where it comes from. [The published bots](../explanation/published-bots.md) explains what
        we chose where a paper is unclear."""
    ),
    markdown.table(
        ["Origin", "Meaning"],
        [
            [
                "The thesis's system",
                """It was built in Laster's [thesis](../glossary.md#thesis), *Evolving Agents using NEAT to Achieve
                Human-like Play in FPS Games*.""",
            ],
            ["A proposal of the thesis", "The thesis suggests it as future work, in section 7.4.2, 7.4.3, 7.5 or 8."],
            [
                "UT^2",
                """It is part of the bot of that name, from Schrum, Karpov and Miikkulainen, *Humanlike Combat Behavior
                via Multiobjective Neuroevolution*.""",
            ],
            ["A proposal of the UT^2 paper", "That paper suggests it as future work."],
            ["The dodge paper", "It is from Cuadrado and Saez, *Chuck Norris rocks!*"],
            ["The duel paper", "It is from Uman, Clowdus and Weeks, *Neuroevolution for NPC Fighting*."],
            [
                "The Defend and Gather paper",
                "It is from Qualls and Russomanno, *Applications of Neural-Based Agents in Computer Game Design*.",
            ],
            ["Ours", "It was designed for neatbots."],
        ],
    ),
)

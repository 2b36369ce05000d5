"""Schrum, Karpov and Miikkulainen's UT^2, which won the BotPrize of 2012."""

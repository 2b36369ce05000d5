"""Puts a noun after a count in the right number, so that no message says "1 generations"."""


def count_of(count: int, noun: str) -> str:
    """Return the count with its noun, such as "1 match" or "2,000 new matches". The noun's plural must be regular."""
    if count == 1:
        return f"1 {noun}"
    ending = "es" if noun.endswith(("ch", "s")) else "s"
    return f"{count:,} {noun}{ending}"

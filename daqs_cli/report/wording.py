"""Numbers and values as they read in a sentence."""

from daqs_cli.tables.terminal import printable

LONGEST_VALUE = 80


def counted(number: int, one: str, many: str | None = None) -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def percent(probability: float) -> str:
    """Never rounded to a certainty that the model does not have."""
    return "over 99%" if probability > 0.99 else "under 1%" if probability < 0.01 else f"{probability:.0%}"


def shortened(text: str) -> str:
    return printable(text if len(text) <= LONGEST_VALUE else text[:LONGEST_VALUE] + "…")

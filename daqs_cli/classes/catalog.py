"""The table of column classes, from configs/classes.yaml."""

from dataclasses import dataclass
from functools import cache

from daqs_cli.resources import load_config

EVIDENCE, KEY, RECENCY, CONSENT, CARRIED = ROLES = ("evidence", "key", "recency", "consent", "carried")


@dataclass(frozen=True)
class ColumnClass:
    """See the head of configs/classes.yaml for what each field means."""

    name: str
    measure: str
    role: str = EVIDENCE
    k: int | None = None
    property: str | None = None
    contact: bool = False
    changes: bool = False
    examples: str = ""


@cache
def column_classes() -> dict[str, ColumnClass]:
    return {name: ColumnClass(name, **entry) for name, entry in load_config("classes.yaml").items()}


def column_class(label: str | None) -> ColumnClass:
    """An unassigned column, or one of a user's own classes, is treated as text."""
    known = column_classes()
    return known.get(label or "text", known["text"])

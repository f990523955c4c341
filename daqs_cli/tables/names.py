"""Names of columns and sources that are never empty and never shared."""

from collections.abc import Sequence


def unique_names(names: Sequence[str]) -> list[str]:
    """A repeat gets the first free suffix of _2, _3 and so on; a name that is unique keeps itself."""
    taken = set(names)
    last_suffix: dict[str, int] = {}
    unique = []
    for name in names:
        chosen = name
        if name in last_suffix:
            while chosen in taken:
                last_suffix[name] += 1
                chosen = f"{name}_{last_suffix[name]}"
            taken.add(chosen)
        last_suffix.setdefault(name, 1)
        unique.append(chosen)
    return unique


def column_names(header: Sequence[str]) -> list[str]:
    return unique_names([cell.strip() or f"column_{place}" for place, cell in enumerate(header, 1)])

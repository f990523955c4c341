"""Write configs/countries.txt from Unicode CLDR: python -m tools.countries"""

from collections import Counter
from pathlib import Path

import pyarrow as pa
from babel import Locale
from babel.core import get_global
from babel.localedata import exists

from daqs_cli.folding import squash

LANGUAGES = ("en", "de", "fr", "es", "it", "pt", "nl")  # beside each country's own
HEAD = "# From Unicode CLDR, by tools/countries.py. Each ISO 3166 code, then its other spellings, squashed.\n"


def spellings_of(code: str) -> set[str]:
    spoken = get_global("territory_languages").get(code, {})
    official = [name for name, use in spoken.items() if use["official_status"] and len(name) == len("en")]
    names = [Locale.parse(name).territories.get(code, "") for name in filter(exists, {*LANGUAGES, *official})]
    aliases = get_global("territory_aliases")
    three_letters = [
        alias for alias, codes in aliases.items() if codes == [code] and len(alias) == len("USA")
    ]
    written = [*names, *(name.replace("&", "and") for name in names), *filter(str.isalpha, three_letters)]
    return set(squash(pa.array(written)).to_pylist()) - {""}


def main() -> None:
    coded = {codes[0] for alias, codes in get_global("territory_aliases").items() if alias.isalpha()}
    countries = {
        code: spellings_of(code) for code in sorted(coded & set(get_global("territory_languages")) - {"ZZ"})
    }
    uses = Counter(name for names in countries.values() for name in names)
    lines = [
        " ".join([code.lower(), *sorted(name for name in names if uses[name] == 1)]) + "\n"
        for code, names in countries.items()
    ]
    (Path(__file__).parents[1] / "configs" / "countries.txt").write_text(HEAD + "".join(lines), "utf-8")


if __name__ == "__main__":
    main()

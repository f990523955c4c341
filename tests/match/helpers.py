"""Small tables of distinct strangers, into which a test plants its own rows."""

import csv
import io
import random
from collections import defaultdict

GIVEN = """Aaron Bella Carlos Diana Ethan Fatima Gordon Hannah Ivan Julia Kevin Laura Marcus Nora Oscar Paula
Quentin Rachel Simon Tessa Umar Vera Wesley Yvonne Zoe Adrian Bianca Colin Denise Felix""".split()  # noqa: SIM905
FAMILY = """Abbott Barker Conway Dalton Emerson Fischer Griffin Hopkins Ingram Jensen Keller Lambert Mercer
Norris Ortega Porter Quinn Ramsey Sutton Tanaka Upton Vance Webb Young Zimmer Archer Bishop Chandler Dawson
Everett Foley Goodwin Hale Irwin Jarvis Knox Lowe Moss Nash Osborne""".split()  # noqa: SIM905
STREETS = ["Birch Street", "Lake Avenue", "Summit Road", "Prospect Lane", "Walnut Drive", "Church Street"]
TOWNS = [("Boise", "ID", "837"), ("Akron", "OH", "443"), ("Salem", "MA", "019"), ("Reno", "NV", "895")]
COLUMNS = ["first", "last", "born", "street", "city", "state", "zip", "phone", "email"]


def strangers(count=40, seed=0):
    draw = random.Random(seed)
    people = []
    for at in range(count):
        first, last = GIVEN[7 * (at + seed) % len(GIVEN)], FAMILY[at % len(FAMILY)]  # no namesakes up to 120
        city, state, zone = draw.choice(TOWNS)
        people.append(
            {
                "who": f"stranger {at}",
                "first": first,
                "last": last,
                "born": f"{draw.randint(1945, 2002)}-{draw.randint(1, 12):02}-{draw.randint(1, 28):02}",
                "street": f"{draw.randint(1, 2000)} {draw.choice(STREETS)}",
                "city": city,
                "state": state,
                "zip": f"{zone}{draw.randint(1, 99):02}",
                "phone": f"({draw.randint(201, 989)}) 555-{draw.randint(1000, 9999)}",
                "email": f"{first}.{last}{draw.randint(1, 99)}@example.com".lower(),
            }
        )
    return people


def as_csv(rows):
    """Every key but `who`, which holds the truth."""
    text = io.StringIO()
    names = [name for name in rows[0] if name != "who"]
    writer = csv.DictWriter(text, names, extrasaction="ignore", lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def claims_of(daqs, folder, *options, **tables):
    for name, rows in tables.items():
        (folder / f"{name}.csv").write_text(as_csv(rows), "utf-8")
    result = daqs("dedupe", *(folder / f"{name}.csv" for name in tables), *options)
    assert result.code == 0, result.err
    return list(csv.DictReader(io.StringIO(result.out)))


def groups(labels):
    members = defaultdict(set)
    for position, label in labels:
        members[label].add(position)
    return {frozenset(group) for group in members.values() if len(group) > 1}


def assert_exact(daqs, folder, *options, **tables):
    """The rows with the same `who`, and no others, are merged."""
    claims = claims_of(daqs, folder, *options, **tables)
    found = groups((f"{claim['source']}:{claim['row']}", claim["entity"]) for claim in claims)
    true = groups(
        (f"{name}:{at}", row["who"]) for name, rows in tables.items() for at, row in enumerate(rows, 1)
    )
    assert found == true, f"wrong: {[*map(sorted, found - true)]}, missed: {[*map(sorted, true - found)]}"
    return claims

"""The sample: one firm's customers, as three of its systems export them."""

import json
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.random import Generator

from sample_data.generator.contacts import fictional_phones
from sample_data.generator.draws import Lexicon, chance, digits, join
from sample_data.generator.files import true_entities, write_csv
from sample_data.generator.noise import abbreviate, garble, leave_out, translate
from sample_data.generator.population import Population, invent_people

SEED = 1
CUSTOMERS = 3000
PLANS = Lexicon.of({"basic": 0.55, "plus": 0.3, "premium": 0.15})
CHANGED_PLAN = 0.3
FIRST_DAY, DAYS = np.datetime64("2019-01-01"), 2500

# An export's columns by header: the class, the classes that would do as well, and the cells.
Export = dict[str, tuple[str, list[str], pa.Array]]
Cells = dict[str, pa.Array]


@dataclass(frozen=True)
class System:
    coverage: float  # share of the customers that it knows
    repeats: float  # share of those that it lists twice
    carelessness: float
    oldest: float  # time of its oldest record, from 0 to 1


SYSTEMS = {
    "crm": System(coverage=0.75, repeats=0.15, carelessness=1, oldest=0),
    "billing": System(coverage=0.55, repeats=0.04, carelessness=0.4, oldest=0.7),
    "newsletter": System(coverage=0.4, repeats=0.08, carelessness=0.7, oldest=0.2),
}


def write_sample(folder: Path, customers: int = CUSTOMERS) -> None:
    """Write the three exports into `folder`, and what is true of them into its `truth` folder."""
    rng = np.random.default_rng(SEED)
    people = _customers(rng, customers)
    (folder / "truth").mkdir(parents=True, exist_ok=True)
    entities = {}
    for (source, system), layout in zip(SYSTEMS.items(), (_crm, _billing, _newsletter), strict=True):
        known = np.flatnonzero(chance(rng, system.coverage, customers))
        who = rng.permutation(np.concatenate([known, known[chance(rng, system.repeats, len(known))]]))
        when = rng.uniform(system.oldest, 1, len(who))
        cells = garble(rng, people.as_of(who, when), system.carelessness)
        export = layout(
            rng, cells | {"written": pa.array(FIRST_DAY + (when * DAYS).astype("timedelta64[D]"))}
        )
        write_csv(pa.table({name: column for name, (*_, column) in export.items()}), folder / f"{source}.csv")
        _write_gold(export, folder / "truth" / f"{source}.gold.json")
        entities[source] = who
    write_csv(true_entities(entities), folder / "truth" / "entities.csv")

    listed = np.unique(np.concatenate(list(entities.values())))
    values = _crm_details(people.as_of(listed, np.ones(len(listed))))
    write_csv(pa.table({"entity": listed} | values), folder / "truth" / "values.csv")


def _customers(rng: Generator, count: int) -> Population:
    """People who also have a plan, and whose phones ring nowhere."""
    people = invent_people(rng, count)
    numbers = pc.unique(pa.concat_arrays([people.now["phone"], people.before["phone"]])).to_pylist()
    fictional = dict(zip(numbers, fictional_phones(rng, len(numbers)).to_pylist(), strict=True))
    now, before = (
        cells | {"phone": translate(cells["phone"], fictional), "plan": PLANS.draw(rng, count)}
        for cells in (people.now, people.before)
    )
    changed_at = people.changed_at | {"plan": rng.random(count) * chance(rng, CHANGED_PLAN, count)}
    return replace(people, now=now, before=before, changed_at=changed_at)


def _crm_details(cells: Cells) -> Cells:
    return {
        "First Name": cells["first"],
        "Last Name": cells["last"],
        "Date of Birth": cells["born"],
        "Email": cells["email"],
        "Phone": pc.replace_substring_regex(cells["phone"], r"(...)(...)(....)", r"(\1) \2-\3"),
        "Street": cells["street"],
        "City": cells["city"],
        "State": cells["state"],
        "Zip": cells["zip"],
        "Plan": cells["plan"],
    }


def _crm(rng: Generator, cells: Cells) -> Export:
    """Typed in by sales staff over the years, with made-up values in the required fields."""
    details, rows = _crm_details(cells), len(cells["first"])
    born = leave_out(rng, details["Date of Birth"], 0.2, ["", "1900-01-01"])
    email = leave_out(rng, details["Email"], 0.15, ["", "noemail@example.com", "n/a"])
    phone = leave_out(rng, details["Phone"], 0.15, ["", "(000) 000-0000", "unknown"])
    return {
        "Customer ID": ("identifier", [], join("C", digits(np.arange(rows) + 10_001))),
        "First Name": ("given_name", [], details["First Name"]),
        "Last Name": ("family_name", [], details["Last Name"]),
        "Date of Birth": ("date", [], born),
        "Email": ("email", [], email),
        "Phone": ("phone", [], phone),
        "Street": ("street", ["full_address"], leave_out(rng, details["Street"], 0.04)),
        "City": ("city", ["county", "place"], details["City"]),
        "State": ("region", ["category"], details["State"]),
        "Zip": ("postcode", ["identifier"], leave_out(rng, details["Zip"], 0.03)),
        "Plan": ("category", [], leave_out(rng, details["Plan"], 0.05)),
        "Last Updated": ("date", ["timestamp"], cells["written"].cast(pa.string())),
    }


def _billing(rng: Generator, cells: Cells) -> Export:
    """Careful and recent, in capitals, with the name and the address in one cell each."""
    rows = len(cells["first"])
    name = join(cells["last"], ", ", cells["first"])
    address = join(abbreviate(cells["street"]), ", ", cells["city"], ", ", cells["state"], " ", cells["zip"])
    balance = join(
        digits(rng.exponential(60, rows).astype(int)), ".", digits(rng.integers(100, size=rows), 2)
    )
    return {
        "account": ("identifier", [], join("AC-", digits(rng.choice(10**6, rows, replace=False), 6))),
        "holder": ("full_name", [], pc.utf8_upper(name)),
        "postal_address": ("full_address", ["street"], pc.utf8_upper(address)),
        "tel": ("phone", [], leave_out(rng, join("+1", cells["phone"]), 0.25)),
        "invoice_email": ("email", [], leave_out(rng, cells["email"], 0.35)),
        "plan": ("category", [], cells["plan"]),
        "balance": ("number", [], balance),
        "last_modified": ("date", ["timestamp"], pc.strftime(cells["written"], "%m/%d/%Y")),
    }


def _newsletter(rng: Generator, cells: Cells) -> Export:
    """Filled in by the customers, who give little more than an email address."""
    rows = len(cells["first"])
    name = join(cells["first"], " ", cells["last"])
    name = pc.if_else(chance(rng, 0.15, rows), pc.utf8_lower(name), name)
    return {
        "E-mail": ("email", [], cells["email"]),
        "Subscriber": ("full_name", [], leave_out(rng, name, 0.06)),
        "Birthday": (
            "date",
            [],
            leave_out(rng, pc.strftime(cells["born"].cast(pa.date32()), "%d %b %Y"), 0.5),
        ),
        "Postal Code": ("postcode", ["identifier"], leave_out(rng, cells["zip"], 0.4)),
        "Opted In": ("boolean", ["category"], Lexicon.of({"yes": 0.85, "no": 0.15}).draw(rng, rows)),
    }


def _write_gold(export: Export, path: Path) -> None:
    columns = [{"name": name, "class": label, "close": close} for name, (label, close, _) in export.items()]
    lines = ",\n".join(f"  {json.dumps(column)}" for column in columns)
    path.write_text(f'{{"columns": [\n{lines}\n]}}\n', newline="\n")

"""Tables that are no plain list of customers, and pairs that only a person can settle."""

import numpy as np
import pytest

from daqs_cli.types.filler import held_by_strangers
from tests.match.helpers import FAMILY, as_csv, assert_exact, strangers
from tests.match.test_different_people import blank, whole_names

PEOPLE = whole_names(strangers(60))
MOODS = ["Silent", "Broken", "Golden", "Distant", "Hidden", "Burning", "Little", "Empty"]
THINGS = ["River", "Letter", "Morning", "Garden", "Promise", "Mirror", "Journey", "Thunder"]
TITLES = [f"{mood} {thing}" for mood in MOODS for thing in THINGS]
TRADES = ["Dental", "Motors", "Logistics", "Electric", "Design"]


def only(row, *keys):
    return {key: row[key] for key in ("who", *keys)}


def site(at):
    return only(PEOPLE[at], "street", "city", "zip")


def reviewed(daqs, folder, rows):
    """The text of review.csv."""
    (folder / "list.csv").write_text(as_csv(rows), "utf-8")
    result = daqs("run", folder / "list.csv", "-o", folder / "out")
    assert result.code == 0, result.err
    return (folder / "out" / "review.csv").read_text("utf-8-sig")


@pytest.mark.parametrize(("work", "maker"), [("Song", "Singer"), ("Title", "Author"), ("Lied", "Interpret")])
def test_works_beside_their_makers(daqs, tmp_path, work, maker):
    works = [{"who": at, work: title, maker: PEOPLE[at // 6]["name"]} for at, title in enumerate(TITLES)]
    cover = works[0] | {"who": "cover", maker: PEOPLE[30]["name"]}
    assert_exact(daqs, tmp_path, works=[*works, cover, *works[5:15]])


@pytest.mark.parametrize(
    ("person", "ware", "details"),
    [("Name", "Product", ("street", "city")), ("Borrower", "Title", ()), ("Company", "Item", ("phone",))],
)
def test_what_customers_bought_does_not_part_them(daqs, tmp_path, person, ware, details):
    def name(at):
        return f"{FAMILY[at]} {TRADES[at % 5]} Ltd" if person == "Company" else PEOPLE[at]["name"]

    orders = [
        {person: name(at % 20), ware: f"The {title}"} | only(PEOPLE[at % 20], *details)
        for at, title in enumerate(TITLES)
    ]
    assert_exact(daqs, tmp_path, orders=orders)


def test_the_occupier_is_not_the_resident(daqs, tmp_path):
    people = [only(person, "name", "street", "city", "zip") for person in PEOPLE]
    anybody = [
        people[at // 2] | {"who": f"home {at // 2}", "name": name}
        for at, name in enumerate(["The Occupier", "Current Resident", "Postal Customer", "Homeowner"])
    ]
    either = people[5] | {"name": people[5]["name"] + " or Current Resident"}
    assert_exact(daqs, tmp_path, mail=[*people, *anybody, either, *people[10:25]])


@pytest.mark.parametrize("phone", ["(907) 555-0142", "(907)" + PEOPLE[0]["phone"][5:]])
def test_one_name_with_two_phones_is_left_for_review(daqs, tmp_path, phone):
    people = [only(person, "name", "phone") for person in PEOPLE]
    rows = [*people, people[0] | {"who": "namesake", "phone": phone}, *people[10:] * 2]
    assert_exact(daqs, tmp_path, calls=rows)
    assert phone in reviewed(daqs, tmp_path, rows)


def test_half_alike_firms_at_one_address_are_left_for_review(daqs, tmp_path):
    firms = [{"company": f"{FAMILY[at]} {TRADES[at % 5]} Ltd"} | site(at) for at in range(40)]
    sister = firms[1] | {"who": "sister", "company": f"{FAMILY[1]} Electric Ltd"}
    rows = [*firms, sister, *firms[5:], firms[2] | {"company": f"{FAMILY[2]} Logistcs"}]
    assert_exact(daqs, tmp_path, firms=rows)
    assert sister["company"] in reviewed(daqs, tmp_path, rows)


def test_a_branch_with_and_without_its_number(daqs, tmp_path):
    chains = ["Daily Grind", "Fuelstop", "Parcel Point"]
    shops = [{"store name": f"{chains[at % 3]} #{570 + 13 * at}"} | site(at) for at in range(45)]
    bare = [shop | {"store name": shop["store name"].split(" #")[0]} for shop in shops[:12]]
    funds = [site(50) | {"who": name, "store name": name} for name in ("Harbor Fund", "Harbor Fund II")]
    assert_exact(daqs, tmp_path, "--entity-type", "organization", shops=[*shops, *bare, *funds])


def test_a_list_of_addresses(daqs, tmp_path):
    doors = [f"{number} High Street" for number in [*range(1, 40), "12b"]]
    doors += [f"7 High Street Apt {flat}" for flat in range(10, 16)]
    homes = [
        {"who": (door, town), "address": door, "city": town} for door in doors for town in ("Boise", "Akron")
    ]
    again = [home | {"address": home["address"].replace("Street", "St")} for home in homes[::15]]
    assert_exact(daqs, tmp_path, homes=[*homes, *again])


@pytest.mark.parametrize("layout", [list, whole_names])
def test_a_surname_that_also_marks_firms(daqs, tmp_path, layout):
    people = strangers()
    names = [("Jordi", "Company"), ("Wei", "Zao"), ("Susan", "College")]
    named = [people[at] | {"first": first, "last": last} for at, (first, last) in enumerate(names)]
    initials = [person | {"first": person["first"][0]} for person in named]
    firm = blank(named[0], "born", "email") | {"who": "firm", "last": "Trading Company"}
    assert_exact(daqs, tmp_path, people=layout([*named, *initials, firm, *people[3:]]))


def test_twins_whose_names_are_alike(daqs, tmp_path):
    people = [blank(person, "email") for person in strangers(80)]
    names = [("Amira", "Samira"), ("Anvi", "Tanvi"), ("Mario", "Maria")]
    twins = [people[at] | {"who": name, "first": name} for at, both in enumerate(names) for name in both]
    respelt = [people[5] | {"first": name} for name in ("Barbara", "Barbra")]
    assert_exact(daqs, tmp_path, pupils=[*twins, *respelt, *people[6:], *people[20:30]])


def test_a_senders_details_in_every_row_join_nobody(daqs, tmp_path):
    sender = {"sender": "Northpeak Outfitters LLC", "sender address": "12 Dock Road"}
    sender |= {"sender phone": "(208) 555-0111"}
    parcels = [
        sender | only(person, "name", "street", "city", "zip") for person in whole_names(strangers(120))
    ]
    assert_exact(daqs, tmp_path, parcels=[*parcels, *parcels[:70]])
    assert held_by_strangers(np.zeros(100, int), np.arange(100), 1).all()


def test_guests_who_are_not_named_yet(daqs, tmp_path):
    unnamed = ["Plus One", "Plus 1", "Unidentified Female"] * 2
    guests = [
        *(only(p, "name") for p in PEOPLE),
        *({"who": at, "name": name} for at, name in enumerate(unnamed)),
    ]
    assert_exact(daqs, tmp_path, guests=[*guests, *guests[:10]])


def test_listings_of_one_house_in_other_words(daqs, tmp_path):
    listings = [
        site(at % 50)
        | {"description": f"Bright home of {at % 4 + 2} bedrooms, a short walk from {title} Park"}
        for at, title in enumerate(TITLES)
    ]
    assert_exact(daqs, tmp_path, listings=listings)

"""People who have much in common stay apart."""

import pyarrow as pa
import pytest

from daqs_cli.match.prepare.statistics import prepare_records
from daqs_cli.schema.model import Schema
from daqs_cli.tables.table import Table
from daqs_cli.types.catalog import Column
from tests.match.helpers import FAMILY, assert_exact, claims_of, strangers

ELSEWHERE = {
    "street": "7 Canyon Way",
    "city": "Provo",
    "state": "UT",
    "zip": "84601",
    "phone": "(801) 555-0100",
}
RELATIVES = {
    "spouse": lambda p: {
        "first": "Gwendolyn",
        "born": "1966-06-16",
        "email": f"gwen.{p['last']}@example.net",
    },
    "spouse with a like email": lambda p: {"first": "Xena", "born": "", "email": "x" + p["email"][1:]},
    "spouse with no date or email": lambda p: {"first": "Gwendolyn", "born": "", "email": ""},
    "twin": lambda p: {"first": "Gwendolyn", "email": f"gwen.{p['last']}@example.net"},
    "son": lambda p: {
        "last": p["last"] + " Jr.",
        "born": "2011-11-30",
        "email": f"kid.{p['last']}@example.net",
    },
    "lodger": lambda p: {"first": "Gwendolyn", "last": "Pryce", "born": "", "email": ""},
    "namesake": lambda p: ELSEWHERE | {"born": "1939-09-19", "email": f"{p['last']}.home@example.net"},
    "namesake with no date": lambda p: ELSEWHERE | {"born": "", "phone": "", "email": "a.b@example.net"},
    "borrower of the phone": lambda p: strangers(1, seed=9)[0] | {"last": "Pryce", "phone": p["phone"]},
}


@pytest.mark.parametrize("relative", RELATIVES)
def test_a_relative_is_somebody_else(daqs, tmp_path, relative):
    people = strangers()
    other = people[0] | RELATIVES[relative](people[0]) | {"who": relative}
    repeats = [person | {"email": ""} for person in people[5:12]]
    assert_exact(daqs, tmp_path, people=[*people, other, *repeats])


def test_a_clean_list_stays_as_it_is(daqs, tmp_path):
    assert_exact(daqs, tmp_path, people=strangers(120))


def test_residents_of_one_home(daqs, tmp_path):
    people = strangers(70)
    home = {name: people[0][name] for name in ("street", "city", "state", "zip", "phone")}
    residents = [person | home | {"email": ""} for person in people[:45]]
    assert_exact(daqs, tmp_path, people=[*residents, *people[45:], residents[3] | {"phone": ""}])


def test_colleagues_with_one_mailbox(daqs, tmp_path):
    firms = [
        ("Northgate Freight", "208-555-0111", "1 Dock Road"),
        ("Pellam Foods", "330-555-0122", "9 Farm Lane"),
    ]
    staff = []
    for at, person in enumerate(strangers(50)):
        firm, phone, street = firms[at % 2]
        mailbox = f"info@{firm.split()[0].lower()}.example" if at % 3 else person["email"]
        name = f"{person['first']} {person['last']}"
        staff.append(
            {"who": at, "name": name, "company": firm, "phone": phone, "street": street, "email": mailbox}
        )
    assert_exact(daqs, tmp_path, contacts=[*staff, staff[3], staff[7]])


def test_a_row_that_fits_father_and_son_does_not_join_them(daqs, tmp_path):
    people = strangers()
    father = people[0] | {"last": "Whitaker Sr.", "born": "1950-02-11", "email": "old.whitaker@example.com"}
    son = father | {"last": "Whitaker Jr.", "born": "1981-07-23", "email": "young.whitaker@example.com"}
    either = father | {"last": "Whitaker", "born": "", "email": ""}
    claims = claims_of(daqs, tmp_path, people=[father, son, either, *people[1:]])
    assert claims[0]["entity"] != claims[1]["entity"]


@pytest.mark.parametrize(
    "filler", [{"email": "desk7@shop.example"}, {"phone": "208-555-0100"}, {"born": "1970-01-01"}]
)
def test_filler_that_no_list_knows_joins_nobody_and_parts_nobody(daqs, tmp_path, filler):
    people = strangers(80)
    sparse = dict.fromkeys(("born", "phone", "email"), "")
    filled = [person | sparse | filler for person in people[:30]]
    assert_exact(daqs, tmp_path, people=[*filled, *people[27:]])


def test_customer_numbers_that_two_files_use_for_different_people(daqs, tmp_path):
    people = strangers(80)
    one, other = (
        [p | {"customer id": f"C{1000 + at}"} for at, p in enumerate(part)]
        for part in (people[:40], people[30:])
    )
    other = [{key: row[key] for key in ("who", "customer id", "first", "last", "email")} for row in other]
    claims = assert_exact(daqs, tmp_path, one=one, other=other)
    assert {"customer id", "customer id_other"} <= set(claims[0])


def test_customer_numbers_that_two_files_share_are_evidence(daqs, tmp_path):
    people = [person | {"customer id": f"C{1000 + 7 * at}"} for at, person in enumerate(strangers(80))]
    orders = [{"who": p["who"], "account": p["customer id"], "surname": p["last"]} for p in people[20:]]
    assert_exact(daqs, tmp_path, crm=people[:60], orders=orders)


def test_branches_of_one_chain(daqs, tmp_path):
    names = ["Daily Grind Coffee"] * 8 + [f"{p['last']} Hardware" for p in strangers(32)]
    shops = [
        {"who": p["who"], "business name": name} | {key: p[key] for key in ("street", "city", "zip", "phone")}
        for name, p in zip(names, strangers(), strict=True)
    ]
    assert_exact(daqs, tmp_path, shops=[*shops, shops[0] | {"business name": "The Daily Grind"}, shops[20]])


def test_a_shop_at_one_door_is_no_branch_however_large_its_chain(daqs, tmp_path):
    chains, streets = ["Daily Grind Coffee", "Parcel Point"], ["Main Street", "Lake Avenue", "Summit Road"]
    shops = [
        {
            "who": at,
            "business name": chains[at % 2],
            "street": f"{1 + at // 6} {streets[at // 2 % 3]}",
            "city": "Boise",
            "phone": f"(208) 555-010{at % 2}",
        }
        for at in range(300)
    ]
    assert_exact(daqs, tmp_path, shops=[*shops, *shops[::50]])


def test_firms_in_one_building(daqs, tmp_path):
    people = strangers()
    firms = [
        {
            "who": at,
            "company": f"{p['last']} {trade} Ltd",
            "street": people[at // 4]["street"],
            "phone": p["phone"],
        }
        for at, (p, trade) in enumerate(
            zip(people, ["Dental", "Media", "Logistics", "Foods", "Design"] * 8, strict=True)
        )
    ]
    assert_exact(daqs, tmp_path, firms=[*firms, *(firm | {"phone": ""} for firm in firms[::3])])


def test_titles_of_one_publisher(daqs, tmp_path):
    publishers = ["Harborlight Publishing Inc.", "Stonegate Press Ltd", "Meridian Books LLC"]
    subjects = ["gardening", "sailing", "chess openings", "baking bread", "birds", "old maps", "knitting"]
    books = [
        {"who": at, "c1": f"{p['last']} on {subjects[at % 7]}", "c2": publishers[at % 3]}
        for at, p in enumerate(strangers())
    ]
    assert_exact(daqs, tmp_path, "--class=c1=text", books=[*books, *books[:5]])


COUPLES = {
    "like names": ({"first": "Mario"}, {"first": "Maria", "email": "m.a@example.net"}),
    "a feminine form": ({"first": "Paul"}, {"first": "Pauline", "email": "p.a@example.net"}),
    "one email": ({"first": "Mark"}, {"first": "Susan"}),
    "titles": ({"first": "Mr J", "email": ""}, {"first": "Mrs J", "email": ""}),
    "a generation": ({"born": "1952-03-12"}, {"born": "1985-11-22", "email": ""}),
}


@pytest.mark.parametrize("couple", COUPLES)
def test_three_households_that_differ_in_one_thing(daqs, tmp_path, couple):
    people = strangers(60)
    homes = [
        person | {"born": ""} | change | {"who": (person["who"], at)}
        for person in people[:3]
        for at, change in enumerate(COUPLES[couple])
    ]
    for at, home in enumerate(homes):
        home["email"] = home["email"].replace(".a@", f".a{at}@")
    assert_exact(daqs, tmp_path, people=[*homes, *people[3:], *people[10:18]])


def test_an_initial_joins_one_spouse_and_not_both(daqs, tmp_path):
    john, *people = strangers()
    john |= {"first": "John", "born": ""}
    jane = john | {"who": "jane", "first": "Jane", "email": "jane@example.net"}
    assert_exact(daqs, tmp_path, people=[john, jane, john | {"first": "J."}, *people, *people[:8]])


def test_stand_in_names_are_nobody(daqs, tmp_path):
    blank = dict.fromkeys(strangers(1)[0], "") | {"first": "Walk-in", "last": "Customer", "city": "Reno"}
    assert_exact(daqs, tmp_path, people=[*strangers(), *(blank | {"who": at} for at in range(4))])


def blank(person, *keys):
    return person | dict.fromkeys(keys, "")


def whole_names(people):
    return [
        {"who": p["who"], "name": f"{p['first']} {p['last']}".strip()}
        | {key: p[key] for key in p if key not in ("who", "first", "last")}
        for p in people
    ]


# What two rows at one address, with one phone and no email, say.
ALMOST_ONE = {
    "Joe and Jo": ({"first": "Joe"}, {"first": "Jo"}),
    "Tim and Tom": ({"first": "Tim"}, {"first": "Tom"}),
    "a second given name": ({"first": "Maria Clara"}, {"first": "Maria Eduarda"}),
    "a hyphenated name": ({"first": "Anna-Lena"}, {"first": "Anna-Lisa"}),
    "a compound name": ({"first": "Abdul Karim"}, {"first": "Abdul Hamid"}),
    "babies by letter": (
        {"first": "Baby Girl A", "born": "2025-03-01"},
        {"first": "Baby Girl B", "born": "2025-03-01"},
    ),
    "babies by number": (
        {"first": "Zwilling 1", "born": "2025-03-01"},
        {"first": "Zwilling 2", "born": "2025-03-01"},
    ),
    "two desks": ({"first": "Accounts", "last": "Payable"}, {"first": "Accounts", "last": "Receivable"}),
    "a couple": ({"first": "Cindy"}, {"first": "Cindy & Jose"}),
    "a firm of one's name": ({"first": "Cindy", "last": "Bray"}, {"first": "Cindy", "last": "Bray LLC"}),
    "two firms": ({"first": "Bray", "last": "Plumbing Ltd"}, {"first": "Bray", "last": "Roofing Ltd"}),
    "flats": (
        {"first": "J", "street": "8 Elm St Apt 1201", "phone": "208-555-7141"},
        {"first": "", "street": "8 Elm St Apt 1202"},
    ),
    "occupiers": (
        {"first": "The", "last": "Occupier", "street": "Flat 1, 8 Elm St", "phone": ""},
        {"first": "The", "last": "Occupier", "street": "Flat 2, 8 Elm St", "phone": ""},
    ),
    "boxes": (
        {"first": "Current", "last": "Resident", "street": "PO Box 1201", "phone": ""},
        {"first": "Current", "last": "Resident", "street": "PO Box 1202", "phone": ""},
    ),
}


@pytest.mark.parametrize("layout", [list, whole_names])
def test_the_word_that_differs_counts(daqs, tmp_path, layout):
    people = strangers(80)
    homes = [
        blank(person, "born", "email") | change | {"who": f"{name} {at}"}
        for person, (name, changes) in zip(people, ALMOST_ONE.items(), strict=False)
        for at, change in enumerate(changes)
    ]
    assert_exact(daqs, tmp_path, people=layout([*homes, *people[20:], *people[30:45]]))


def test_a_couple_joins_neither_spouse(daqs, tmp_path):
    cindy, *people = (blank(person, "born") for person in strangers())
    jose = cindy | {"who": "jose", "first": "Jose", "email": "jose@example.net"}
    both = cindy | {"who": "both", "first": f"{cindy['first']} and Jose"}
    assert_exact(daqs, tmp_path, crm=[cindy, jose, *people], sheet=whole_names([both, *people[:9]]))


def staff(count=60, firms=14):
    people, trades = strangers(count), ["Dental", "Media", "Logistics", "Foods", "Design"]
    return [
        {"who": p["who"], "first": p["first"], "last": p["last"], "company": f"{name} Ltd"}
        | {"email": f"{p['first']}.{p['last']}@{name.replace(' ', '')}.example".lower()}
        | {key: people[at % firms][key] for key in ("street", "city", "zip", "phone")}
        for at, p in enumerate(people)
        for name in [f"{FAMILY[-1 - at % firms]} {trades[at % firms % 5]}"]
    ]


@pytest.mark.parametrize("mailbox", ["{email}", "k{at}x@{domain}"])
def test_colleagues_whose_names_are_blank(daqs, tmp_path, mailbox):
    people = staff()
    for at, person in enumerate(people[15:], 15):
        email = mailbox.format(email=person["email"], at=37 * at, domain=person["email"].split("@")[1])
        person |= {"first": "", "last": "", "email": email}
    assert_exact(daqs, tmp_path, contacts=[*people, *people[10:20]])


@pytest.mark.parametrize("count", [3, 20])
def test_a_firms_own_row_joins_none_of_its_people(daqs, tmp_path, count):
    people = staff(count)
    firms = [
        {key: p[key] for key in ("company", "street", "city", "zip", "phone")}
        | {"who": p["company"], "email": "billing@" + p["email"].split("@")[1]}
        for p in people[:8]
    ]
    again = firms[0] | {"company": firms[0]["company"].upper().removesuffix(" LTD"), "email": ""}
    next_door = firms[1] | {"who": "next door", "company": "Quillon Travel Inc", "email": "", "phone": ""}
    assert_exact(daqs, tmp_path, contacts=people, accounts=[*firms, again, next_door])


@pytest.mark.parametrize("employees", [6, 45])
def test_firms_and_their_staff_in_one_column(daqs, tmp_path, employees):
    people = [p | {"tax id": f"47-71{60603 + 977 * (at % 14)}"} for at, p in enumerate(staff())]
    rows = [p | {"who": p["company"], "name": p["company"], "email": ""} for p in people[:14] * 2]
    rows += [
        p | {"name": f"{p['first']} {p['last']}"}
        for p in [*people[: employees // 2], *people[28 : 28 + employees // 2]]
    ]
    kept = ("who", "name", "tax id", "email", "street", "city", "phone")
    assert_exact(daqs, tmp_path, partners=[{key: row[key] for key in kept} for row in rows])


@pytest.mark.parametrize("other", ["Buyer", "Parent", "Billing contact", "Eltern"])
def test_those_who_share_a_buyer_or_a_parent(daqs, tmp_path, other):
    people = strangers(60)
    rows = [
        {"who": p["who"], f"{other} first name": head["first"], f"{other} last name": head["last"]}
        | {f"{other} email": head["email"], f"{other} phone": head["phone"]}
        | {"first name": p["first"], "last name": head["last"], "email": head["email"] if at % 2 else ""}
        for at, p in enumerate(people)
        for head in [people[at - at % 3]]
    ]
    assert_exact(daqs, tmp_path, guests=[*rows, *rows[::7]])


def test_one_number_under_two_calling_codes(daqs, tmp_path):
    people = [
        {"who": at, "name": p["name"], "phone": f"+45 32 {11 + at} 48 16"}
        for at, p in enumerate(whole_names(strangers()))
    ]
    listed = [{"who": 0, "phone": "32114816"}, {"who": "Norwegian", "phone": "+47 32 12 48 16"}]
    assert_exact(daqs, tmp_path, crm=people, blocked=[row | {"do not call": "yes"} for row in listed])


def test_one_fact_in_two_columns_counts_once():
    people = [
        p | {"account": f"K{700 + at // 2}", "account again": f"K{700 + at // 2}"}
        for at, p in enumerate(strangers())
    ]
    table = Table("t", pa.Table.from_pylist(people))
    labels = {
        "first": "given_name",
        "last": "family_name",
        "account": "identifier",
        "account again": "identifier",
    }
    records = prepare_records([table], Schema.of({"t": [Column.of(*item) for item in labels.items()]}))
    assert sorted(field.name for field in records.fields) == ["account", "family_name", "given_name"]

"""Rows of one person merge, however they were written."""

import random
from datetime import date

import pytest

from tests.match.helpers import assert_exact, strangers

ROBERT = {
    "who": "robert",
    "first": "Robert",
    "last": "Müller",
    "born": "1971-03-04",
    "street": "12 North Maple Street",
    "city": "Salem",
    "state": "MA",
    "zip": "01970",
    "phone": "(978) 555-0142",
    "email": "rmuller71@example.org",
}
NO_CONTACT = {"phone": "", "email": ""}
NO_ADDRESS = dict.fromkeys(("street", "city", "state", "zip"), "")


@pytest.mark.parametrize(
    "change",
    [
        {"first": "Bob"} | NO_CONTACT,
        {"first": "R."} | NO_CONTACT,
        {"first": "Rboert", "last": "Muler"} | NO_CONTACT,
        {"first": "Müller", "last": "Robert"} | NO_CONTACT,
        {"first": "Dr. Robert J.", "last": "Müller-Stein"} | NO_CONTACT,
        {"last": "MUELLER"} | NO_CONTACT | NO_ADDRESS,
        {"last": "MÃ¼ller"} | NO_CONTACT | NO_ADDRESS,
        {"born": "4 March 1971"} | NO_CONTACT | NO_ADDRESS,
        {"born": "25996"} | NO_CONTACT | NO_ADDRESS,
        {"street": "12 N. Maple St", "zip": "1970.0", "born": ""} | NO_CONTACT,
        {"phone": "+1 978 555 0142", "born": "", "email": ""} | NO_ADDRESS,
        {"phone": "(212) 555-0199; 978.555.0142", "born": "", "email": ""} | NO_ADDRESS,
        {"first": "", "phone": "rmuller71@example.org", "born": "", "email": ""} | NO_ADDRESS,
        {"street": "7 Canyon Way", "city": "Reno", "state": "NV", "zip": "89501", "phone": "(775) 555-0100"},
        {"last": "Okonkwo"},
    ],
    ids=lambda change: ",".join(value for value in change.values() if value),
)
def test_a_second_row_of_one_person_merges(daqs, tmp_path, change):
    assert_exact(daqs, tmp_path, people=[*strangers(), ROBERT, ROBERT | change])


def test_transliteration_and_other_scripts(daqs, tmp_path):
    people = strangers()
    names = [
        ("Ольга", "Иванова", "Olga", "Ivanova"),
        ("明", "王", "明", "王"),
        ("سارة", "خليل", "سارة", "خليل"),
    ]
    for person, (first, last, again_first, again_last) in zip(people, names, strict=False):
        person |= {"first": first, "last": last}
        people.append(person | {"first": again_first, "last": again_last} | NO_CONTACT | NO_ADDRESS)
    assert_exact(daqs, tmp_path, people=people)


def test_a_loyal_customers_email_is_not_filler(daqs, tmp_path):
    orders = [
        ROBERT | NO_ADDRESS | {"born": "", "phone": "", "first": first}
        for first in ("Robert", "Bob", "R") * 8
    ]
    assert_exact(daqs, tmp_path, people=[*strangers(), *orders])


def test_five_rows(daqs, tmp_path):
    assert_exact(daqs, tmp_path, people=[*strangers(3), ROBERT, ROBERT | {"first": "Bob", "phone": ""}])


@pytest.mark.parametrize("copies", [1, 2, 30])
def test_a_table_of_one_person(daqs, tmp_path, copies):
    assert_exact(daqs, tmp_path, people=[ROBERT] * copies)


def test_nearly_all_duplicates(daqs, tmp_path):
    changes = [{}, {"phone": ""}, {"email": ""}, {"born": ""}, NO_ADDRESS] * 6
    assert_exact(daqs, tmp_path, people=[person | change for person in strangers(8) for change in changes])


def relaid(people, layout):
    return [{"who": person["who"]} | layout(person) for person in people]


LAYOUTS = {
    "whole name and one-cell address": lambda p: {
        "customer": f"{p['last'].upper()}, {p['first']}",
        "address": f"{p['street']}, {p['city']}, {p['state']} {p['zip']}",
    },
    "name with email": lambda p: {"recipient": f"{p['first']} {p['last']} <{p['email']}>"},
    "date in three columns": lambda p: {
        "name": f"{p['first']} {p['last']}",
        "birth day": str(int(p["born"][8:])),
        "birth month": date.fromisoformat(p["born"]).strftime("%B"),
        "birth year": p["born"][:4],
    },
    "day first": lambda p: {
        "name": f"{p['first']} {p['last']}",
        "dob": date.fromisoformat(p["born"]).strftime("%d/%m/%Y"),
    },
    "month first": lambda p: {
        "name": f"{p['first']} {p['last']}",
        "dob": date.fromisoformat(p["born"]).strftime("%m/%d/%y"),
    },
    "phone in the second of two columns": lambda p: {
        "name": f"{p['first'][0]}. {p['last']}",
        "home phone": p["phone"][:-4].replace("555", "777") + p["phone"][-4:][::-1],
        "mobile": p["phone"],
    },
    "surname first without a comma": lambda p: {"name": f"{p['last']} {p['first']}", "zip": p["zip"]},
    "one line": lambda p: {
        "record": f"{p['phone']} {p['first']} {p['last']} {p['street']} {p['city']} {p['state']} {p['zip']}"
    },
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_another_layout_meets_the_first(daqs, tmp_path, layout):
    people = strangers(80)
    assert_exact(daqs, tmp_path, crm=people[:60], other=relaid(people[35:], LAYOUTS[layout]))


def test_lines_with_their_fields_in_any_order(daqs, tmp_path):
    def line(person, turn):
        fields = [
            f"{person['first']} {person['last']}",
            f"{person['street']}, {person['city']} {person['zip']}",
            person["born"],
            person["phone"],
            person["email"],
        ]
        return {"who": person["who"], "record": "; ".join((fields[turn:] + fields[:turn])[: 5 - turn % 2])}

    people = strangers()
    assert_exact(
        daqs, tmp_path, lines=[line(person, at % 5) for at, person in enumerate(people + people[2:19])]
    )


def test_organisation_names_alone(daqs, tmp_path):
    names = [
        ["Halvorsen Marine Supply, Inc.", "HALVORSEN MARINE SUPPLY", "Halvorsen Marine Suply Inc"],
        ["Brightwater Dental Associates", "Brightwater Dental Assoc."],
        ["Köhler & Söhne GmbH", "Koehler und Soehne"],
        ["The Redfern Group Ltd", "Redfern Group Limited"],
        *([f"{person['last']} {trade}"] for person in strangers(20) for trade in ["Marine Supply Inc."]),
        ["Public School 112"],
        ["Public School 113"],
    ]
    assert_exact(daqs, tmp_path, firms=[{"who": same[0], "company": name} for same in names for name in same])


def test_one_repeat_inside_a_file_that_is_otherwise_clean(daqs, tmp_path):
    people = strangers(120)
    assert_exact(daqs, tmp_path, crm=[*people[:100], people[0] | {"email": ""}], billing=people[20:])


def test_one_customer_with_most_of_the_rows(daqs, tmp_path):
    changes = [{}, {"phone": ""}, {"email": ""}, {"first": "Bob"}, NO_ADDRESS, NO_CONTACT] * 150
    assert_exact(daqs, tmp_path, orders=[*strangers(100), *(ROBERT | change for change in changes)])


def test_many_columns_of_codes_that_mean_nothing(daqs, tmp_path):
    people, draw = strangers(60), random.Random(0)
    rows = [p | {f"code {at}": f"K{draw.randrange(200)}X" for at in range(30)} for p in people + people[:20]]
    assert_exact(daqs, tmp_path, *(f"--class=code {at}=identifier" for at in range(30)), people=rows)


@pytest.mark.parametrize("column", ["phone", "email", "customer id"])
@pytest.mark.parametrize("size", [3, 60])
def test_a_list_without_names_reaches_its_customers(daqs, tmp_path, column, size):
    people = [person | {"customer id": f"K{150461 + 977 * at}"} for at, person in enumerate(strangers(size))]
    listed = [
        {"who": person["who"], column: person[column], "do not contact": "yes"} for person in people[::2]
    ]
    assert_exact(daqs, tmp_path, crm=people, blocked=listed)

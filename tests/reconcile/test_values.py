"""Nothing is dropped, wrappers come off, and what belongs together comes from one row."""

import pytest

from daqs_cli.reconciliation.claims import index_claims
from daqs_cli.reconciliation.golden import apply_model, learn_model
from daqs_cli.reconciliation.workload.model import Workload
from tests.reconcile.helpers import chances, column, query, reconcile, records, schema, table

ADDRESS = {"street": "street", "city": "city", "zip": "postcode", "changed": "date:recency"}
NAMES = {"first": "given_name", "last": "family_name", "name": "full_name"}


def merged(header, label, *values):
    """The one record of an entity whose rows have these values, the newest last."""
    rows = [f'1,s,"{value.replace(chr(34), 2 * chr(34))}",202{at}-01-01' for at, value in enumerate(values)]
    claims = table("\n".join([f"entity,source,{header},changed", *rows]))
    record = records(reconcile(claims, **{header: label}, changed="date:recency"))["1"]
    return {name: value for name, value in record.items() if name != "changed"}


@pytest.mark.parametrize(
    ("label", "written", "plain"),
    [
        ("postcode", "'01905", "01905"),
        ("postcode", '="89559"', "89559"),
        ("postcode", "89559.0", "89559"),
        ("phone", "'+16175550142", "+16175550142"),
        ("phone", "4.91511E+12", ""),
        ("phone", "Work: 617-555-0142", "617-555-0142"),
        ("identifier", "1.234567891E+9", "1234567891"),
        ("number", "4.91511E+12", "4.91511E+12"),
        ("number", "'-5", "-5"),
        ("date", "0/0/00", ""),
        ("date", "0000-00-00 00:00:00", ""),
        ("organization", "Hart &amp;amp; O&#39;Neil", "Hart & O'Neil"),
        ("url", "x.example/?a=1&copy=2", "x.example/?a=1&copy=2"),
        ("family_name", "MÃ¼ller", "Müller"),
        ("family_name", "'t Hart", "'t Hart"),
        ("text", "'98", "'98"),
        ("city", "Salem ::: Dover", "Salem"),
        ("text", "red ::: green", "red; green"),
    ],
)
def test_wrappers_come_off(label, written, plain):
    assert merged("v", label, written) == {"v": plain}


@pytest.mark.parametrize(
    ("header", "values", "combined"),
    [
        ("Tags", ["gala;vip", "VIP;board"], "gala;vip;board"),
        ("Tags", ['"gala","vip"', '"board"'], "gala,vip,board"),
        ("Groups", ["gala ::: vip", "board"], "gala; vip; board"),
        ("Notes", ["No nuts; no milk", "Back door", "no nuts; no milk"], "No nuts; no milk | Back door"),
        ("Notes", ["No nuts | Back door", "Back door"], "No nuts | Back door"),
        ("Description", ["Trustee", "Monthly donor"], "Trustee | Monthly donor"),
        ("Status description", ["Open", "Closed"], "Closed"),
        ("Note type", ["Call", "Visit"], "Visit"),
        ("authors", ["ray; lee", "ray"], "ray"),
    ],
)
def test_tags_are_united_and_notes_joined(header, values, combined):
    assert merged(header, "text", *values)[header].casefold() == combined.casefold()


def test_notes_and_rules_apply_to_columns_that_the_sample_shows_empty():
    empty = table("entity,source,notes,tags,total\n1,a,,,")
    model = learn_model(index_claims(empty), Workload(keep={"total": "sum"}), schema(empty))
    claims = table("entity,source,notes,tags,total\n1,a,ramp,vip,1\n1,a,nuts,gala,2")
    notes, tags, total = records(apply_model(model, index_claims(claims)))["1"].values()
    assert (set(notes.split(" | ")), set(tags.split("; ")), total) == ({"ramp", "nuts"}, {"vip", "gala"}, "3")


def test_tags_take_the_first_files_separator():
    claims = 'entity,source,tags\n1,a,gala;vip\n1,b,"board, vip"\n2,b,"x, y"'
    first, second = column(reconcile(claims), "tags")
    assert (sorted(first.split(";")), second) == (["board", "gala", "vip"], "x;y")


@pytest.mark.parametrize(
    ("label", "values", "kept", "others"),
    [
        ("email", ["bo@y.net", "none@none.com", "BO@Y.NET", "a@x.org"], "a@x.org", "bo@y.net"),
        ("email", ["a@x.org ::: c@x.org; b@x.org"], "a@x.org", "b@x.org; c@x.org"),
        ("email", ["ann+shop@x.org", "ann@x.org"], "ann@x.org", "ann+shop@x.org"),
        ("phone", ["617-555-0142 x12", "617-555-0142 x15"], "617-555-0142 x15", "617-555-0142 x12"),
        ("phone", ["617-555-0142 x12", "6175550142"], "617-555-0142 x12", None),
        ("phone", ["+44 20 7946 0958", "+1 207 946 0958"], "+1 207 946 0958", "+44 20 7946 0958"),
        ("phone", ["Phone: 617-555-0142\nCell: 617-555-0177"], "617-555-0142", "617-555-0177"),
        ("phone", ["Fax: 617-555-0177 Home Tel: 617-555-0142"], "617-555-0142", "Fax: 617-555-0177"),
        ("phone", ["Mother: 617-555-0142"], "Mother: 617-555-0142", None),
        ("phone", ["617-555-0142 ext: 12"], "617-555-0142 ext: 12", None),
        ("email", ["a@x.org bo@y.net"], "a@x.org", "bo@y.net"),
        ("phone", ["617-555-0142 / 0143"], "617-555-0142 / 0143", None),
        ("identifier:key", ["0035gA", "0035ga", "77"], "77", "0035gA; 0035ga"),
    ],
)
def test_the_values_that_lose_are_kept(label, values, kept, others):
    header = {"email": "other_emails", "phone": "other_phones"}.get(label, "other_ids")
    assert merged("v", label, *values) == {"v": kept} | ({header: others} if others else {})


def test_a_value_that_the_record_holds_elsewhere_and_a_fax_are_no_other_phones():
    claims = """
        entity,source,tel,mobile,fax,changed
        1,a,617-555-0142,,617-555-0101,2020-01-01
        1,a,617-555-0177,(617) 555 0142,617-555-0102,2024-01-01
    """
    result = reconcile(claims, tel="phone", mobile="phone", fax="phone", changed="date:recency")
    assert result.golden().column_names == ["entity", "tel", "mobile", "fax", "changed"]


def test_golden_records_can_be_merged_again():
    claims = "entity,source,mail,other_emails\n1,a,a@x.org,b@x.org; c@x.org\n1,b,c@x.org,\n1,c,c@x.org,"
    assert records(reconcile(claims, mail="email"))["1"] == {
        "mail": "c@x.org",
        "other_emails": "a@x.org; b@x.org",
    }


def test_phones_with_captions_join_the_first_files_phones():
    claims = (
        'entity,source,tel,Phone Numbers\n1,a,617-555-0101,\n2,b,,"Work: 617-555-0142 Cell: 617-555-0177"'
    )
    assert records(reconcile(claims, tel="phone"))["2"] == {
        "tel": "617-555-0142",
        "other_phones": "617-555-0177",
    }


@pytest.mark.parametrize(
    ("label", "one", "other"),
    [
        ("street", "1/23 Elm St", "12/3 Elm St"),
        ("house_number", "1-2", "12"),
        ("postcode", "02134-1001", "02134-2002"),
    ],
)
def test_values_with_one_match_key_are_not_pooled(label, one, other):
    result = reconcile(f"entity,source,v\n1,a,{one}\n1,b,{other}", v=label)
    assert chances(result, "1", "v").keys() == {one, other, None}


def test_a_creation_date_is_the_earliest_and_brings_its_source():
    claims = """
        entity,source,Lead Source,created,last gift,changed
        1,a,Letter,2014-03-01,2023-05-01,2020-01-01
        1,a,Event,2024-06-01,2019-01-01,2024-06-01
        1,b,Event,2024-06-01,2019-01-01,2024-06-01
    """
    result = reconcile(
        claims, created="date:carried", changed="date:recency", **{"last gift": "date:carried"}
    )
    assert list(records(result)["1"].values()) == ["Letter", "2014-03-01", "2023-05-01", "2024-06-01"]


def test_an_amount_keeps_its_currency_and_differences_are_named():
    claims = """
        entity,source,currency,balance,changed
        1,a,JPY,150000,2020-01-01
        1,a,USD,,2024-01-01
        2,a,JPY,900,2020-01-01
        2,a,,7,2024-01-01
        3,a,EUR,5.50,2020-01-01
        3,a,EUR,5.5,2024-01-01
    """
    result = reconcile(claims, balance="number", changed="date:recency")
    assert (column(result, "currency"), column(result, "balance")) == (
        ["JPY", "", "EUR"],
        ["150000", "7", "5.5"],
    )
    [line] = result.summary()["amounts"]
    assert "'balance' (1 entity)" in line


@pytest.mark.parametrize(
    ("label", "values", "best"),
    [
        ("organization", ["Hart and Voss, Inc.", "HART & VOSS"], "Hart and Voss, Inc."),
        ("organization", ["Hart GmbH", "Hart AG"], "Hart AG"),
        ("organization", ["Hart GmbH", "n/a"], "Hart GmbH"),
        ("occupation", ["CEO", "Ceo"], "CEO"),
        ("occupation", ["C++ Developer", "C# developer"], "C# developer"),
        ("street", ["4 Elm Street Apt 2", "4 ELM ST UNIT 2"], "4 Elm Street Apt 2"),
    ],
)
def test_a_newer_row_wins_with_another_value_but_not_with_a_worse_spelling(label, values, best):
    assert merged("v", label, *values) == {"v": best}


def test_a_person_keeps_their_own_mailbox():
    claims = """
        entity,source,first,mail,changed
        1,a,Ida,ida@x.org,2020-01-01
        1,a,Ida,info@x.org,2024-01-01
    """
    record = records(reconcile(claims, mail="email", changed="date:recency", **NAMES))["1"]
    assert (record["mail"], record["other_emails"]) == ("ida@x.org", "info@x.org")


def test_a_label_is_not_left_beside_another_files_value():
    claims = """
        entity,source,Phone,changed,Phone 1 - Label
        1,a,617-555-0142,2024-01-01,
        1,b,617-555-0177,2020-01-01,Mobile
    """
    record = records(reconcile(claims, Phone="phone", changed="date:recency"))["1"]
    assert (record["Phone"], record["Phone 1 - Label"]) == ("617-555-0142", "")


def test_a_label_stays_with_its_value():
    claims = """
        entity,source,Phone 1 - Type,Phone 1 - Value,changed
        1,a,Home,617-555-0142,2020-01-01
        1,a,Mobile,,2024-01-01
    """
    result = reconcile(claims, changed="date:recency", **{"Phone 1 - Value": "phone"})
    assert column(result, "Phone 1 - Type") == ["Home"]


TWO_ADDRESSES = """
    entity,source,street,city,zip,changed
    1,crm,4 Elm Street,Salem,01970,2024-01-01
    1,billing,9 Oak Road,Dover,,2020-01-01
    2,crm,7 Ash Lane,Lynn,01901,2024-01-01
    2,billing,,,02110,2020-01-01
"""


@pytest.mark.parametrize("queries", [[], [query("SELECT street, city, zip FROM t", shown=5)]])
@pytest.mark.parametrize("stated", [["street"], ["street", "city", "zip"]])
def test_an_address_comes_whole_from_the_more_reliable_source(queries, stated):
    trust = {name: {"reliability": {"billing": 0.99, "crm": 0.1}} for name in stated}
    golden = records(reconcile(TWO_ADDRESSES, {"attributes": trust, "queries": queries}, **ADDRESS))
    assert list(golden["1"].values())[:3] == ["9 Oak Road", "Dover", ""]
    assert list(golden["2"].values())[:3] == ["7 Ash Lane", "Lynn", "01901"]


@pytest.mark.parametrize("strategy", ["least-cost", "most-reliable", "majority"])
def test_no_strategy_mixes_addresses(strategy):
    workload = {"queries": [query("SELECT street FROM t WHERE city = 'Dover'", missed=100, shown=1)]}
    address = list(records(reconcile(TWO_ADDRESSES, workload, strategy, **ADDRESS))["1"].values())[:3]
    assert address == ["9 Oak Road", "Dover", ""] or (
        strategy != "least-cost" and address == ["4 Elm Street", "Salem", "01970"]
    )


def test_a_newer_row_with_only_a_state_and_postcode_displaces_no_address():
    claims = "entity,source,street,state,zip,changed\n1,a,4 Elm St,MA,,2020-01-01\n1,a,,NY,10001,2024-01-01"
    assert list(records(reconcile(claims, state="region", **ADDRESS))["1"].values())[:2] == ["4 Elm St", "MA"]


def test_flats_go_where_the_first_file_has_them():
    claims = """
        entity,source,street,flat
        1,a,4 Elm St Apt 2,
        1,b,4 Elm St,Unit 2
        2,b,9 Oak Rd,7
        3,b,1 Ash Ln,Apt 3
    """
    golden = records(reconcile(claims, flat="unit", **ADDRESS))
    assert golden["1"]["street"] in ("4 Elm St Apt 2", "4 Elm St Unit 2")
    assert (golden["2"], golden["3"]) == ({"street": "9 Oak Rd #7"}, {"street": "1 Ash Ln Apt 3"})
    claims = "entity,source,street,flat\n1,a,4 Elm St,Apt 2\n2,b,9 Oak Rd Suite 7,"
    assert records(reconcile(claims, flat="unit", **ADDRESS))["2"] == {
        "street": "9 Oak Rd",
        "flat": "Suite 7",
    }


def test_states_and_postcodes_are_written_as_in_the_first_file():
    claims = "entity,source,state,zip\n1,a,MA,01970\n2,b,Massachusetts,1970\n3,c,ny,1010"
    result = reconcile(claims, state="region", **ADDRESS)
    assert (column(result, "state"), column(result, "zip")) == (
        ["MA", "MA", "NY"],
        ["01970", "01970", "1010"],
    )


@pytest.mark.parametrize(
    ("name", "parts"),
    [
        ("Hugo & Eva Voss", {"first": "Hugo", "last": "Voss", "partner": "Eva Voss"}),
        ("Voss, Hugo and Eva", {"first": "Hugo", "last": "Voss", "partner": "Eva Voss"}),
        ("Hugo Voss und Eva Lund", {"first": "Hugo", "last": "Voss", "partner": "Eva Lund"}),
        (
            "Mr Hugo and Dr Eva Voss",
            {"first": "Hugo", "last": "Voss", "honorific": "Mr", "partner": "Dr Eva Voss"},
        ),
        ("Mr. & Mrs. Hugo Voss", {"first": "Hugo", "last": "Voss", "honorific": "Mr. & Mrs."}),
        ("Voss & Sons Ltd", {"first": "", "last": "Voss & Sons Ltd"}),
        ("The Voss Family", {"first": "", "last": "The Voss Family"}),
    ],
)
def test_a_couples_second_name_gets_a_column(name, parts):
    claims = f'entity,source,first,last,name\n1,a,Ida,Okoye,\n2,b,,,"{name}"'
    assert records(reconcile(claims, **NAMES))["2"] == parts


def test_the_record_stays_that_of_the_partner_who_has_a_row_alone():
    claims = """
        entity,source,first,last,name
        1,a,Eva,Lund,
        1,b,,,Hugo Voss & Eva Lund
        2,b,,,Ida & Tom Ray
        2,b,,,Tom & Ida Ray
    """
    golden = records(reconcile(claims, **NAMES))
    assert golden["1"] == {"first": "Eva", "last": "Lund", "partner": "Hugo Voss"}
    assert {f"{golden['2']['first']} Ray", golden["2"]["partner"]} == {"Ida Ray", "Tom Ray"}


def test_a_whole_name_of_two_beats_that_of_one():
    assert merged("v", "full_name", "Hugo and Eva Voss", "Mr. and Mrs. Hugo Voss") == {
        "v": "Hugo and Eva Voss"
    }


def test_another_row_shows_the_order_of_a_whole_name():
    claims = """
        entity,source,first,middle,last,name
        1,a,Zuzu,Qil,Quorn,
        1,b,,,,Quorn Zuzu Qil
        1,c,,,,Quorn Zuzu Qil
    """
    golden = records(reconcile(claims, middle="given_name", **NAMES))
    assert golden["1"] == {"first": "Zuzu", "middle": "Qil", "last": "Quorn"}


@pytest.mark.parametrize("cell", ["TRUE", "true", "1", "Yes"])
def test_true_selects_a_boolean_however_it_is_written(cell):
    workload = {"queries": [query("SELECT plan FROM t WHERE active = TRUE", missed=0, shown=10)]}
    result = reconcile(
        f"entity,source,active,plan\n1,a,{cell},gold", workload | {"attributes": {}}, "majority"
    )
    assert result.summary()["kinds"]["misrepresented"] > 0


def test_except_hides_a_column():
    claims = "entity,source,active,plan\n1,a,yes,gold"
    costs = reconcile(claims, {"queries": [query("SELECT * EXCEPT (plan) FROM t", shown=10)]}).summary()[
        "attributes"
    ]
    assert (costs["active"]["expected_cost"], costs["plan"]["expected_cost"]) == (pytest.approx(1), 0)


@pytest.mark.parametrize("written", ["1900-01-01", "1/1/1900 0:00", "30.12.1899", "0001-01-01T00:00:00"])
def test_a_birth_date_that_stands_for_none_is_left_empty(written):
    claims = f"entity,source,born,until\n1,s,{written},9999-12-31\n2,s,1900-03-02,"
    golden = records(reconcile(claims, born="date", until="date:carried"))
    assert (golden["1"], golden["2"]["born"]) == ({"born": "", "until": "9999-12-31"}, "1900-03-02")


@pytest.mark.parametrize(
    ("header", "row", "record"),
    [
        ("first,last,mail", "Ida,Ray,I. Ray <ida@x.org>", ["Ida", "Ray", "ida@x.org"]),
        ("first,last,mail", ',,"Ray, Ida <ida@x.org>"', ["Ida", "Ray", "ida@x.org"]),
        ("name,mail", ",ida@x.org <ida@x.org>", ["", "ida@x.org"]),
        ("name,mail", ',"Ida <ida@x.org>, Bo <bo@x.org>"', ["Ida", "ida@x.org", "bo@x.org"]),
        ("name,mail", "Ida Ray <ida@x.org>,", ["Ida Ray", "ida@x.org"]),
        ("name,mail", "Ida Ray <ida@x.org>,ray@y.org", ["Ida Ray", "ray@y.org", "ida@x.org"]),
        ("name", "Ida Ray <ida@x.org>", ["Ida Ray", "ida@x.org"]),
        ("mail", "Ida Ray <ida@x.org>", ["ida@x.org", "Ida Ray"]),
    ],
)
def test_a_name_with_its_address_is_taken_apart(header, row, record):
    result = reconcile(f"entity,source,{header}\n1,s,{row}", mail="email", **NAMES)
    assert list(records(result)["1"].values()) == record


def test_a_remark_among_the_other_emails_of_the_input_stays():
    claims = "entity,source,mail,other_emails\n1,a,a@x.org,ask Bob; n/a; b@x.org\n2,a,c@x.org,c at x.org"
    assert column(reconcile(claims, mail="email"), "other_emails") == ["ask Bob; b@x.org", "c at x.org"]


def test_the_key_is_that_of_the_oldest_record_and_its_row_wins_the_ties():
    claims = """
        entity,source,id,code,created,plan
        1,s,10,a,,gold
        1,s,9,b,,basic
        2,s,11,c,2021-05-01,gold
        2,s,12,d,2019-05-01,basic
    """
    golden = records(reconcile(claims, id="identifier:key", code="identifier:key", created="date:carried"))
    assert [(each["id"], each["code"], each["plan"], each["other_ids"]) for each in golden.values()] == [
        ("9", "b", "basic", "10; a"),
        ("12", "d", "basic", "11; c"),
    ]


def test_a_compared_number_goes_by_age_only_in_a_tie():
    claims = "entity,source,no\n1,a,A17\n1,b,A17\n1,c,A11\n2,a,B29\n2,a,B21"
    assert column(reconcile(claims, no="identifier"), "no") == ["A17", "B21"]


def test_a_gap_in_an_address_is_filled_first_from_a_row_with_its_street():
    claims = """
        entity,source,street,zip,state
        1,a,5 Canal Street,02928,
        1,b,5 Canal Street,,RI
        1,c,,,MA
        1,d,,,MA
    """
    record = records(reconcile(claims, street="street", zip="postcode", state="region"))["1"]
    assert record == {"street": "5 Canal Street", "zip": "02928", "state": "RI"}


def test_a_tie_of_contact_details_goes_against_the_oldest_key():
    rows = [f"{at},s,{at}1,617-555-01{at}1\n{at},s,{at}2,617-555-01{at}2" for at in range(1, 9)]
    result = reconcile("\n".join(["entity,source,id,tel", *rows]), id="identifier:key", tel="phone")
    assert column(result, "tel") == [f"617-555-01{at}2" for at in range(1, 9)]


@pytest.mark.parametrize(
    ("header", "named", "unnamed"), [("first", "Emily", "BABYGIRL"), ("name", "Emily Ray", "Baby Girl Ray")]
)
def test_a_name_beats_what_a_child_was_called_before(header, named, unnamed):
    assert merged(header, NAMES[header], named, unnamed, unnamed) == {header: named}

"""No refusal, death or bounce is lost, and none is invented, from the files to the golden records."""

import io
import json
import random

import pyarrow as pa
import pytest
from pyarrow import csv

import daqs_cli
from daqs_cli.errors import DaqsError
from daqs_cli.reconciliation import claims as sampling
from daqs_cli.reconciliation.consent.reach import why_unreachable
from daqs_cli.reconciliation.consent.signals import listed_by_name
from daqs_cli.reconciliation.golden import reconcile_claims
from daqs_cli.schema.model import Schema
from daqs_cli.types.catalog import CONSENT, Column
from daqs_cli.types.consent.says import Says
from tests.reconcile.helpers import column, query, reconcile, records, table


def merged(claims):
    """Every column but `email`, `phone` and `notes` is a flag."""
    plain = {"email": "email", "phone": "phone", "notes": "text:carried"}
    names = table(claims).column_names[2:]
    return reconcile(claims, **{name: plain.get(name, "category:consent") for name in names})


@pytest.mark.parametrize(
    ("allowed", "refused"),
    [("false", "true"), ("FALSE", "TRUE"), ("0", "1"), ("N", "Y"), ("Nein", "Ja"), ("Allow", "Do not allow")],
)
def test_a_column_without_a_refusal_gets_the_opposite_of_its_own_word(allowed, refused):
    claims = f"entity,source,do_not_email,Status\n1,a,{allowed},\n1,b,,unsubscribed"
    assert column(merged(claims), "do_not_email") == [refused]


def test_a_refusal_keeps_to_its_channel_and_makes_up_no_date_reason_or_answer():
    claims = """
        entity,source,do_not_contact,do_not_call,May we email you?,unsubscribed_at,Opt-out reason,no_email
        1,a,no,no,,,,
        1,d,,,,,,yes
        2,b,,,No,,,
        3,c,,,,2024-05-01,moved abroad,
    """
    assert list(records(merged(claims))["1"].values()) == ["no", "no", "", "", "", "yes"]


@pytest.mark.parametrize(
    ("header", "first", "second", "kept"),
    [
        ("Consent", "sutinku", "nesutinku", "nesutinku"),
        ("Opt out", "sutinku", "nesutinku", "sutinku"),
        ("Newsletter", "ndiyo", "hapana", "hapana; ndiyo"),
        ("Status", "Do not email", "Do not call", "Do not call; Do not email"),
        ("Status", "Do not email", "Do not contact", "Do not contact"),
        ("Status", "unsubscribed", "deceased", "deceased"),
    ],
)
def test_neither_of_two_possible_refusals_is_lost(header, first, second, kept):
    rows = [f"1,{source},Ann Lee,{first}" for source in "abc"] + [
        f"1,d,Ann Lee,{second}",
        f"2,a,Bo Ek,{first}",
    ]
    claims = table("\n".join([f"entity,source,name,{header}", *rows]))
    assert column(reconcile_claims(claims), header) == [kept, first]


def test_an_address_is_unsubscribed_for_all_who_hold_it_in_a_column_added_for_it():
    claims = """
        entity,source,email,unsubscribed_at
        1,a,home@ek.example,2024-05-01
        2,a,Home@Ek.example,
        3,a,bo@ek.example,
    """
    result = merged(claims)
    assert column(result, "do_not_email") == ["yes", "yes", ""]
    assert column(result, "unsubscribed_at") == ["2024-05-01", "", ""]


def test_every_address_of_a_person_is_unsubscribed():
    claims = """
        entity,source,email,email 2,do_not_email
        1,a,ann@ek.example; shop@ek.example,home@ek.example,yes
        2,a,home@ek.example,,no
        3,a,shop@ek.example,,no
        4,a,bo@ek.example,,no
        1,b,ann@work.example,,
        5,a,ann@work.example,,no
    """
    classes = {"email": "email", "email 2": "email", "do_not_email": "boolean:consent"}
    assert column(reconcile(claims, **classes), "do_not_email") == ["yes", "yes", "yes", "no", "yes"]


@pytest.mark.parametrize(("header", "other_texts"), [("Description", 2), ("Status", 2), ("Info", 30)])
def test_a_refusal_in_words_stops_a_mailing_under_any_header(header, other_texts):
    texts = [f"Met at stall {at % other_texts} of the fair" for at in range(30)]
    people = {"Email": [f"guest{at}@inn{at}.example" for at in range(31)]}
    run = daqs_cli.run(pa.table(people | {header: [*texts, "Asked not to be contacted"]}))
    assert set(run.golden.Email) - set(run.export(mailable="email").Email) == {"guest30@inn30.example"}


def test_an_unticked_box_beats_a_yes_under_another_header():
    people = {"Nom": ["Anne Roux", "Marc Petit"], "Email": ["anne@roux.example", "marc@petit.example"]}
    files = {"site": {"Newsletter": ["oui", "oui"]}, "caisse": {"Accepte e-mailing": ["non", "oui"]}}
    run = daqs_cli.run({name: pa.table(people | box) for name, box in files.items()})
    assert list(run.export(mailable="email").Nom) == ["Marc Petit"]


def test_a_number_in_a_list_of_refusals_is_refused_for_all_who_hold_it():
    claims = "entity,source,phone\n1,crm,(508) 555-0142\n2,crm,508-555-0177\n3,do_not_call,5085550142"
    assert column(merged(claims), "do_not_call") == ["yes", "", "yes"]


def test_a_bounce_belongs_to_its_address():
    claims = """
        entity,source,email,Bounced
        1,a,ann@old.example,true
        1,b,ann@old.example,
        1,c,lee@new.example,
        2,a,bo@old.example,true
        3,c,bo@old.example,
    """
    result = merged(claims)
    assert column(result, "email") == ["lee@new.example", "bo@old.example", "bo@old.example"]
    assert column(result, "Bounced") == ["", "true", "true"]
    assert "bounced" in result.why("1")["email"]["reason"]


def test_no_workload_brings_a_bounced_address_back():
    claims = "entity,source,email\n1,bounces,ann@old.example\n1,a,ann@old.example\n1,b,lee@new.example"
    workload = {"queries": [query("SELECT entity FROM t WHERE email LIKE '%@old%'", 999)]}
    assert column(reconcile(claims, workload, email="email"), "email") == ["lee@new.example"]


def test_a_masked_address_loses_to_the_persons_own_but_not_to_a_bounced_one():
    masked = "x7k2@privaterelay.appleid.com"
    rows = [
        f"1,a,{masked}",
        f"1,b,{masked}",
        "1,c,ann@lee.example",
        f"2,a,y{masked}",
        "2,bounces,bo@ek.example",
    ]
    result = merged("\n".join(["entity,source,email", *rows]))
    assert column(result, "email") == ["ann@lee.example", f"y{masked}"]


def test_a_note_about_another_person_or_an_hour_is_no_flag():
    claims = "entity,source,notes\n1,a,DECEASED 2025\n2,a,Husband deceased\n3,a,Do not call before noon"
    assert [record.get("deceased") for record in records(merged(claims)).values()] == ["yes", "", ""]
    assert "do_not_call" not in merged(claims).golden().column_names


@pytest.mark.parametrize(
    ("note", "flag"),
    [
        ("Please do not email", "do_not_email"),
        ("Do not call please!", "do_not_call"),
        ("Passed away in March", "deceased"),
        ("Died in 2024", "deceased"),
        ("Moved away 3 May 2025", "gone_away"),
        ("Wife passed away in March", None),
        ("Do not call in August", None),
        ("Please call", None),
    ],
)
def test_a_note_may_say_please_or_when(note, flag):
    golden = merged(f"entity,source,notes\n1,a,{note}\n2,a,Likes tulips").golden().to_pydict()
    assert {name: golden[name] for name in golden.keys() - {"entity", "notes"}} == (
        {flag: ["yes", ""]} if flag else {}
    )


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("unsubscribed_members_9a", Says.EMAIL),
        ("Do Not Call list", Says.PHONE),
        ("Sperrliste 2025", Says.CHANNELS),
        ("hard-bounces", Says.BOUNCED),
        ("Décédés", Says.DECEASED),
        ("donors_without_deceased", Says.NOTHING),
        ("customers_cleaned", Says.NOTHING),
        ("bouncehouse_customers", Says.NOTHING),
    ],
)
def test_what_a_files_name_says(name, said):
    assert listed_by_name(name) == said


def test_a_file_whose_own_flag_tells_its_people_apart_is_no_list():
    claims = "entity,source,opt_out\n1,opt_outs,yes\n2,opt_outs,no\n3,crm,"
    assert column(merged(claims), "opt_out") == ["yes", "no", ""]


def test_a_refusal_that_no_sample_holds_is_found(monkeypatch):
    for limit in ("SAMPLED_DUPLICATE_ROWS", "SAMPLED_LONE_ROWS"):
        monkeypatch.setattr(sampling, limit, 20)
    rows = [f"{at},a,false," for at in range(3_000)] + [f"{at},b,,active" for at in range(3_000)]
    claims = table("\n".join(["entity,source,do_not_email,Status", *rows, "1234,b,,unsubscribed"]))
    raised = [row for row in reconcile_claims(claims).golden().to_pylist() if row["do_not_email"] != "false"]
    assert raised == [{"entity": "1234", "do_not_email": "true", "Status": "unsubscribed"}]


def test_one_status_among_many_rows_gives_a_column_its_role():
    people = pa.table({"id": list(map(str, range(20_000))), "Status": ["active"] * 19_999 + ["deceased"]})
    assert daqs_cli.infer_schema({"crm": people})["crm"][1].role == CONSENT


@pytest.fixture
def exports(tmp_path):
    """The files of 60 people, and the addresses of those who refused email or died."""
    draw = random.Random(5)
    given = ["Ann", "Omar", "Grace", "Peter", "Maria", "David"]
    family = ["Walker", "Patel", "Lopez", "Novak", "Cohen", "Okafor", "Berg", "Silva", "Tanaka", "Dubois"]
    files = {"crm": ["Name,Email,Email Opt Out,Do Not Contact,Deceased"]}
    files |= {"shop": ["Name,Email,Accepts marketing"], "form": ["Name,Email,May we email you?"]}
    files |= {"unsubscribes": ["Name,Email"], "registry": ["Name,Email,Date of death"]}
    refused, dead = set(), set()
    for first in given:
        for last in family:
            email = f"{first}.{last}@post.example".lower()
            person, way = f"{first} {last},{email}", draw.randrange(8)
            files["crm"].append(f"{person},{str(way == 0).lower()},false,false")
            files["shop"].append(f"{person},{draw.choice(['yes', 'no'])}")
            files["form"].append(f"{person},{'No' if way == 1 else 'Yes'}")
            files["unsubscribes"] += [person] * (way == 2)
            files["registry"] += [f"{person},2024-0{draw.randint(1, 9)}-15"] * (way == 3)
            (refused if way < 3 else dead if way == 3 else set()).add(email)
    for name, lines in files.items():
        (tmp_path / f"{name}.csv").write_text("\n".join(lines))
    return [tmp_path / f"{name}.csv" for name in files], refused, dead


def test_a_run_and_a_pipe_lose_no_flag_and_invent_none(daqs, exports, tmp_path):
    paths, refused, dead = exports
    run = daqs("run", *paths, "-o", tmp_path / "out")
    piped = daqs("reconcile", stdin=daqs("dedupe", *paths).bytes)
    for content in ((tmp_path / "out/golden.csv").read_bytes(), piped.bytes):
        golden = csv.read_csv(io.BytesIO(content)).to_pylist()
        assert {row["Email"] for row in golden if row["Email Opt Out"]} == refused
        assert {row["Email"] for row in golden if row["Deceased"]} == dead
        assert not any(row["Do Not Contact"] for row in golden)
    assert f"  'Deceased': {len(dead)} entities, from another file" in run.out
    assert "all of unsubscribes is marked in 'Email Opt Out'" in run.out
    costs = json.loads((tmp_path / "out/costs.json").read_text())
    assert costs["attributes"]["Email Opt Out"]["flag"]["out"] == len(refused)


@pytest.mark.parametrize(
    ("cells", "email", "post"),
    [
        ({}, "", ""),
        ({"deceased": "yes", "No email": "1"}, "deceased (deceased)", "deceased (deceased)"),
        ({"Gone away": "Y"}, "gone away (Gone away)", "gone away (Gone away)"),
        ({"No email": "1"}, "refused email (No email)", ""),
        ({"DNC": "1"}, "refused email (DNC)", "refused post (DNC)"),
        ({"Bounced": "2024-05-01"}, "email bounced (Bounced)", ""),
        ({"No email": "hapana"}, "answer not understood (No email)", ""),
        ({"Newsletter": "no", "DNC": "0"}, "not opted in (Newsletter)", ""),
        ({"Newsletter": "no", "No email": "0"}, "not opted in (Newsletter)", ""),
        ({"email": "n/a", "street": "unknown"}, "no email address", "no postal address"),
    ],
)
def test_who_may_be_reached(cells, email, post):
    def flag(name):
        return Column(name, "boolean", "category", CONSENT)

    crm = [Column.of("email", "email"), Column.of("street", "street")]
    crm += map(flag, ["No email", "DNC", "Gone away", "Bounced"])
    schema = Schema.of({"crm": crm, "shop": [flag("Newsletter")]})
    record = dict.fromkeys([*(each.name for each in crm), "Newsletter", "deceased"], "")
    golden = pa.Table.from_pylist([record | {"email": "ann@lee.example", "street": "4 Elm St"} | cells])
    assert [why_unreachable(golden, schema, way)[0].as_py() for way in ("email", "post")] == [email, post]
    with pytest.raises(DaqsError, match="choose from: email, post, phone"):
        why_unreachable(golden, schema, "fax")


def test_a_note_is_explained_from_the_saved_run(daqs, tmp_path):
    (tmp_path / "crm.csv").write_text("Email,Notes\nann@lee.example,No more emails\nbo@ek.example,Trustee\n")
    assert daqs("run", tmp_path / "crm.csv", "-o", tmp_path / "out").code == 0
    said = ["do_not_email" in daqs("explain", tmp_path / "out", f"crm:{row}").out for row in (1, 2)]
    assert said == [True, False]

import pyarrow as pa
import pytest

from daqs_cli.classify.stages import classify_table
from daqs_cli.tables.table import Table
from daqs_cli.types.consent.answers import opted_out

NAMES = "Ann Walker|John Patel|Maria Lopez|Peter Novak|Grace Kim|David Cohen"
BIRTHS = "1948-02-11|1959-07-30|1966-12-05|1977-04-21|1989-09-14|2001-01-27"
RECENT = "2023-02-11|2023-07-30|2024-12-05|2024-04-21|2025-09-14|2025-01-27"
ANSWERS = "yes|no|no|yes|no|no"


def roles(columns):
    data = {name: values.split("|") for name, values in {"Name": NAMES, **columns}.items()}
    return [column.role for column in classify_table(Table("t", pa.table(data)))][1:]


@pytest.mark.parametrize(
    ("header", "values", "role"),
    [
        ("Date of birth", RECENT, "evidence"),
        ("c2", BIRTHS, "evidence"),
        ("c2", RECENT, "carried"),
        ("Hire date", BIRTHS, "carried"),
        ("Last modified", BIRTHS, "recency"),
        ("Geändert am", RECENT, "recency"),
        ("birth_day", "3|17|28|9|21|30", "evidence"),
        ("birth_month", "3|7|12|9|1|3", "evidence"),
        ("Customer ID", "C-11|C-12|C-13|C-14|C-15|C-16", "key"),
        ("Customer ID", "C-11|C-12|C-11|C-14|C-15|C-12", "evidence"),
        ("SSN", "219-09-9999|078-05-1120|457-55-5462|321-54-9876|536-90-4399|612-34-7788", "evidence"),
        ("Owner", "Tom Reed|Tom Reed|Sara Holt|Tom Reed|Sara Holt|Sara Holt", "carried"),
        ("Owner", "Tom Reed|Sara Holt|Ian Moss|Eva Lang|Paul Ward|Nina Ross", "evidence"),
        ("Emergency phone", "555-0101|555-0177|555-0123|555-0190|555-0144|555-0168", "carried"),
        (
            "Notes",
            "call back|moved in May|asked for a refund|prefers post|met at the fair|owes a visit",
            "carried",
        ),
        ("Newsletter", ANSWERS, "consent"),
        ("HasOptedOutOfEmail", ANSWERS, "consent"),
        ("acepta publicidad", "sí|no|no|sí|no|no", "consent"),
        ("配信許可", "可|不可|可|可|不可|可", "consent"),
        ("mis à jour le", RECENT, "recency"),
        ("Data rejestracji", RECENT, "recency"),
        ("GDPR consent", "given|given|withdrawn|given|given|given", "consent"),
        ("Samtycke", "lämnat|lämnat|återkallat|lämnat|lämnat|lämnat", "consent"),
        ("Marketing source", "Google|Radio|Stop smoking fair|Flyer|Friend|Poster", "carried"),
        ("Subscription", "active|cancelled|active|active|paused|active", "carried"),
        ("Has a car", ANSWERS, "carried"),
        ("Status", "subscribed|unsubscribed|cleaned|subscribed|subscribed|pending", "consent"),
        ("Status", "granted|withdrawn|granted|pending|granted|pending", "carried"),
        ("Marketing spend", "10.50|99.00|12.25|7.80|45.10|3.99", "carried"),
    ],
)
def test_role(header, values, role):
    assert roles({header: values}) == [role]


def test_modified_is_preferred_to_created():
    assert roles({"Created": RECENT, "Updated": RECENT}) == ["carried", "recency"]


@pytest.mark.parametrize(
    ("header", "values", "expected"),
    [
        ("do_not_email", ["Yes", "no", "", None, "1", "x"], [True, False, False, False, True, True]),
        ("Newsletter", ["ja", "NEIN", "", "0", "declined"], [False, True, False, True, True]),
        ("Status", ["subscribed", "Unsubscribed", "opted-out"], [False, True, True]),
        ("unsubscribed_at", ["2024-05-01", ""], [True, False]),
        ("Acepta publicidad", ["Sí", "No"], [False, True]),
        ("No acepta publicidad", ["Sí", "No"], [True, False]),
        ("Geen reclame", ["WAAR", "ONWAAR"], [True, False]),
        ("Brak zgody", ["tak", "nie"], [True, False]),
        ("수신동의", ["예", "아니오"], [False, True]),
        ("Newsletter (yes/no)", ["yes", "no, asked by phone", "n/a"], [False, True, False]),
        ("Consent", ["not given", "not asked", "Unsubscribed on 3 May"], [True, False, True]),
        ("No consent", ["x", "no"], [True, False]),
        ("Opt out", ["not opted out", "confirmed"], [False, True]),
        ("Newsletter", [], []),
    ],
)
def test_opted_out(header, values, expected):
    assert opted_out(header, pa.array(values, pa.string())).tolist() == expected


@pytest.mark.parametrize(
    ("header", "values", "label"),
    [
        ("name", ["Ann Lee", "Bob Ray"], "full_name"),
        ("name", ["Lee", "Whitaker"], "family_name"),
        ("surname", ["García López", "Ruiz Soto"], "family_name"),
        ("Contact", ["Prof. Dr. med. Jan von Alt <j@z.org>", "Eva (Evi) Roth, PhD <e@z.org>"], "full_name"),
    ],
)
def test_whole_names_are_told_from_few_values(header, values, label):
    columns = classify_table(Table("t", pa.table({header: values, "email": ["", ""]})))
    assert columns[0].label == label

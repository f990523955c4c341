"""What headers ask and cells answer."""

import pyarrow as pa
import pytest

from daqs_cli.types.consent.answers import opted_out, read_flag
from daqs_cli.types.consent.detection import is_consent
from daqs_cli.types.consent.says import Says


@pytest.mark.parametrize(
    ("header", "value", "said"),
    [
        ("Do Not Contact", "1", Says.CHANNELS),
        ("Do Not Mail", "x", Says.POST),
        ("donotpostalmail", "TRUE", Says.POST),
        ("Do not contact by phone or email", "✓", Says.PHONE | Says.EMAIL),
        ("Do not share my name", "yes", Says.OTHER),
        ("Do not list", "yes", Says.OTHER),
        ("Unsubscribed", "1718990000", Says.EMAIL),
        ("Newsletter abgemeldet am", "3.5.2024", Says.EMAIL),
        ("Unsubscribe reason", "Too many", Says.EMAIL),
        ("Unsubscribe reason", "n/a", Says.NOTHING),
        ("May we call you?", "No", Says.PHONE),
        ("Dürfen wir Sie per E-Mail kontaktieren?", "nein", Says.EMAIL),
        ("Souhaitez-vous recevoir la newsletter ?", "non", Says.EMAIL),
        ("¿Podemos llamarle?", "sí", Says.ALLOWS),
        ("Accepts marketing", "no", Says.UNTICKED),
        ("Marketing consent", "withdrawn", Says.CHANNELS),
        ("Marketing consent", "unsubscribed", Says.EMAIL),
        ("Newsletter", "No - asked by phone", Says.EMAIL),
        ("Email consent", "Never", Says.EMAIL),
        ("Email consent", "Ich stimme nicht zu", Says.EMAIL),
        ("Email consent", "J'accepte", Says.ALLOWS),
        ("Do Not Email", "Never", Says.UNKNOWN),
        ("Do Not Email", "no - confirmed by phone", Says.ALLOWS),
        ("Do Not Email", "not opted out", Says.ALLOWS),
        ("Mail?", "N", Says.UNTICKED),
        ("Status", "Do not call", Says.PHONE),
        ("Status", "never subscribed", Says.UNTICKED),
        ("Status", "cancelled", Says.NOTHING),
        ("Status", "suppressed", Says.EMAIL),
        ("Stato", "Cancellato", Says.EMAIL),
        ("Status", "cleaned", Says.BOUNCED),
        ("Statut", "Décédée (2021)", Says.DECEASED),
        ("Fecha de fallecimiento", "01/02/2020", Says.DECEASED),
        ("Date of death", "0000-00-00", Says.NOTHING),
        ("Date of death", "1900-01-01 00:00", Says.NOTHING),
        ("Verstorben", "nein", Says.ALLOWS),
        ("NPAI", "O", Says.GONE),
    ],
)
def test_what_a_cell_says(header, value, said):
    assert read_flag(header, pa.array([value])).tolist() == [said]


@pytest.mark.parametrize(
    ("header", "label", "values"),
    [
        ("Marketing status", "category", ["Marketing lead", "Non-marketing lead"]),
        ("Billing status", "category", ["subscribed", "trial"]),
        ("Payment status", "category", ["paid", "bounced"]),
        ("Spouse deceased", "boolean", ["yes", "no"]),
        ("Dead stock", "boolean", ["yes", "no"]),
        ("Email verified?", "boolean", ["yes", "no"]),
        ("Deaths", "number", ["0", "1", "0", "7"]),
        ("Opt-in time", "timestamp", ["2024-01-05 10:00"]),
        ("Unsubscribe campaign", "category", ["Stop hunger", "Spring"]),
    ],
)
def test_a_column_that_only_sounds_like_a_flag(header, label, values):
    assert not is_consent(header, label, values)


@pytest.mark.parametrize(
    ("header", "refusing", "agreeing"),
    [
        ("Accepte e-mailing", "Non", "Oui"),
        ("Lettre d'informations", "0", "1"),
        ("Aceita WhatsApp", "Não", "Sim"),
        ("Recebe ofertas no WhatsApp", "Não", "Sim"),
        ("Akkoord e-mail", "nee", "ja"),
        ("Mailing", "N", "J"),
        ("Receive exclusive offers", "no", "yes"),
        ("Accepts SMS (reply STOP to end)", "no", "yes"),
        ("Newsletter (ja/nein)", "nein", "ja"),
        ("May we email you? We never spam", "no", "yes"),
        ("N'accepte pas les SMS", "Oui", "Non"),
        ("Newsletter nicht erwünscht", "ja", "nein"),
        ("Wil geen e-mail", "ja", "nee"),
        ("Non inviare email", "Sì", "No"),
        ("Exclude from mailings", "yes", "no"),
        ("Excluido publicidad", "Sí", "No"),
        ("Reklamspärr", "Ja", "Nej"),
        ("Kein Katalog", "x", ""),
    ],
)
def test_a_header_is_read_from_its_verb_its_negation_and_its_channel(header, refusing, agreeing):
    assert is_consent(header, "boolean", [refusing, agreeing or refusing])
    assert opted_out(header, pa.array([refusing, agreeing])).tolist() == [True, False]


@pytest.mark.parametrize(
    ("header", "label", "sample"),
    [
        ("Mailing country", "country", ["NO", "SE"]),
        ("No téléphone", "phone", ["01 23 45 67 89", "04 78 11 22 33"]),
        ("Not emailed", "boolean", ["yes", "no"]),
        ("Accepte facture par email", "boolean", ["oui", "non"]),
    ],
)
def test_such_words_alone_make_no_flag(header, label, sample):
    assert not is_consent(header, label, sample)


@pytest.mark.parametrize(
    ("header", "no", "yes"),
    [
        ("Privacy", "No", "Sì"),
        ("Datenschutz", "nein", "ja"),
        ("Datenschutz akzeptiert", "0", "1"),
        ("AVG", "nee", "ja"),
        ("RGPD", "Non", "Oui"),
        ("RGPD", "KO", "OK"),
        ("Privacy policy accepted?", "false", "true"),
    ],
)
def test_the_box_of_a_privacy_clause(header, no, yes):
    assert is_consent(header, "boolean", [no, yes])
    assert opted_out(header, pa.array([no, yes])).tolist() == [True, False]


@pytest.mark.parametrize(
    ("header", "label", "sample"),
    [
        ("AVG", "number", ["1", "3.5"]),
        ("Avg orders", "number", ["0", "1"]),
        ("Privacy", "category", ["High"]),
    ],
)
def test_an_average_or_a_level_of_privacy_is_no_box(header, label, sample):
    assert not is_consent(header, label, sample)

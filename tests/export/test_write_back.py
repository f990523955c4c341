import pandas as pd
import pytest

import daqs_cli
from tests.export.charity import CRM, DECEASED, SHOP, entity_of, frame


def changed_cells(before, updates, key):
    old = before.set_index(key)
    return {
        (name, column): value
        for name, row in updates.set_index(key).iterrows()
        for column, value in row.items()
        if value != old.loc[name, column]
    }


def test_the_oldest_survives_unless_the_newest_is_asked_for(charity):
    assert charity.export_for("crm")["merges"].to_numpy().tolist() == [["K108", "K107"]]
    assert {"K107", "K108"} & set(charity.golden["Contact ID"]) == {"K108"}
    assert charity.export_for("crm", survivor="newest")["merges"].to_numpy().tolist() == [["K107", "K108"]]


def test_changes_come_in_the_sources_own_layout_and_spelling(charity):
    back = charity.export_for("crm")
    assert changed_cells(frame(CRM), back["updates"], "Contact ID") == {
        ("K105", "Birth Date"): "07/16/1988",
        ("K106", "Email Opt Out"): "Yes",
        ("K110", "Street"): "15 Canal Street",
        ("K110", "City"): "Providence",
        ("K110", "State"): "RI",
        ("K110", "Zip"): "02903",
    }
    assert list(back["updates"]) == list(back["inserts"]) == list(frame(CRM))
    [ruth] = back["inserts"].drop(columns="Email Opt Out").to_csv(index=False, header=False).splitlines()
    assert ruth == ",Ruth,Kessler,664 Winter Street,Albany,NY,12207,ruth.kessler@gmail.com,,10/13/1954,"


def test_a_later_source_gets_whole_names_and_addresses_and_nobody_suppressed(charity):
    inserts = charity.export_for("shop", suppress=frame(DECEASED))["inserts"].set_index("Customer")
    assert list(inserts.loc["Tobias Lindqvist"]) == [
        "58 Orchard Drive, Portland, ME 04101",
        "tlindqvist@gmail.com",
        "1990-03-29",
        "true",
    ]
    assert "Miriam Okafor" in inserts.index and "Walter Okafor" not in inserts.index


@pytest.mark.parametrize(("source", "key"), [("crm", "Contact ID"), ("shop", "row")])
def test_once_applied_nothing_more_is_to_write_back(tmp_path, source, key):
    tables = {"crm": frame(CRM), "shop": frame(SHOP)}
    back = daqs_cli.run(tables, folder=tmp_path).export_for(source)
    rows = tables[source].assign(row=lambda rows: (rows.index + 1).astype(str)).set_index(key, drop=False)
    rows = rows.drop(back["merges"].duplicate)
    rows.update(back["updates"].set_index(key))
    inserts = back["inserts"].assign(**{key: lambda new: [f"K{900 + at}" for at in new.index]})
    assert len(inserts)
    tables[source] = pd.concat([rows, inserts], ignore_index=True)[list(tables[source])]
    again = daqs_cli.run(tables, folder=tmp_path).export_for(source)
    assert {name: len(table) for name, table in again.items()} == {"merges": 0, "updates": 0, "inserts": 0}


def test_a_correction_is_written_back_even_if_it_only_respells_or_empties(tmp_path):
    run = daqs_cli.run({"crm": frame(CRM)}, folder=tmp_path)
    run.correct(entity_of(run, "Tobias"), "Street", "58 Orchard Dr")
    run.correct(entity_of(run, "Felix"), "Phone", "")
    updates = run.rerun().export_for("crm")["updates"]
    assert changed_cells(frame(CRM), updates, "Contact ID") == {
        ("K109", "Street"): "58 Orchard Dr",
        ("K111", "Phone"): "",
    }


def test_a_move_takes_the_old_flat_away_and_the_sources_own_values_stay():
    billing = frame("""\
id|name|email|phone|street|apartment|city|zip|plan|updated
c1|Ada Finch|ada.finch@gmail.com|+16174827719|9 Elm Street|Apt 4|Salem|01970|gold|2019-01-15
c2|Boris Gale|bgale@yahoo.com||30 Dock Road||Boston|02110|basic|2019-02-17
c3|Boris Gale|bgale@yahoo.com||30 Dock Road||Boston|02110|gold|2024-02-17
c4|Clara Hunt|chunt@aol.com|+19787450132|5 Mill Lane|Apt 1|Lowell|01852|basic|2019-03-19
""")
    club = frame("""\
name|email|phone|street|city|zip|updated
Ada Finch|ada.finch@gmail.com|(617) 482-7719|77 High Street|Nashua|03060|2026-05-20
Boris Gale|bgale@yahoo.com|(617) 338-2946|30 Dock Rd|Boston|02110|2026-05-21
Dennis Ives|dives@gmail.com|(603) 881-4457|12 Quarry Road Apt 8|Albany|12207|2026-05-22
""")
    back = daqs_cli.run({"billing": billing, "club": club}).export_for("billing")
    assert changed_cells(billing, back["updates"], "id") == {
        ("c1", "street"): "77 High Street",
        ("c1", "apartment"): "",
        ("c1", "city"): "Nashua",
        ("c1", "zip"): "03060",
        ("c2", "phone"): "+16173382946",
        ("c2", "updated"): "2024-02-17",
    }
    assert list(back["inserts"].loc[0, "phone":"apartment"]) == ["+16038814457", "12 Quarry Road", "Apt 8"]


def test_a_source_that_holds_earlier_golden_records_gains_the_emails_that_lost():
    master = frame("""\
id|name|email|phone|updated|other_emails
c1|Ada Finch|ada.finch@gmail.com|617-482-7719|2026-01-15|ada@mill.org
c2|Boris Gale|bgale@yahoo.com|617-338-2946|2026-02-17|boris@dock.org
c3|Clara Hunt|chunt@aol.com|978-745-0132|2026-03-19|
""")
    club = frame("name|email|phone|updated\nAda Finch|finch@elm.org|617-482-7719|2019-05-20\n")
    updates = daqs_cli.run({"master": master, "club": club}).export_for("master")["updates"]
    assert changed_cells(master, updates, "id") == {("c1", "other_emails"): "ada@mill.org; finch@elm.org"}


def test_another_sources_capitals_and_filler_are_not_written_back():
    crm = frame(
        "Id|First name|Last name|Email|Phone\n"
        "1|D.|Nichols|doug@example.com|617-555-0145\n"
        "2|Ana|Diaz|ana@example.com|617-555-0142\n"
        "3|Tom|Hart|tom@example.com|617-555-0143\n"
    )
    shop = frame(
        "Name|Email|Phone\n"
        '"NICHOLS, DOUGLAS"|doug@example.com|617-555-0145\n'
        '"KING, MARY"|none@none.com|617-555-0198\n'
        '"LANE, JT"|jt@example.com|(000) 000-0000\n'
    )
    back = daqs_cli.run({"crm": crm, "shop": shop}).export_for("crm")
    assert changed_cells(crm, back["updates"], "Id") == {("1", "First name"): "Douglas"}
    assert sorted(back["inserts"].to_numpy().tolist()) == [
        ["", "JT", "Lane", "jt@example.com", ""],
        ["", "Mary", "King", "", "617-555-0198"],
    ]


def test_a_system_with_no_flag_gets_no_address_that_may_not_be_used():
    tool = frame("""\
Id|Name|Email|Born
1|Tobias Lindqvist||1990-03-29
2|Cindy Bray||1961-04-23
3|Jose Bray|jbray58@yahoo.com|1958-09-14
4|Walter Okafor|wokafor@aol.com|1938-01-30
""")
    back = daqs_cli.run({"crm": frame(CRM), "shop": frame(SHOP), "tool": tool}).export_for("tool")
    assert changed_cells(tool, back["updates"], "Id") == {("2", "Email"): "cindy.bray@gmail.com"}
    inserted = set(back["inserts"].Name)
    assert "Priya Raman" in inserted and "Derek Holloway" not in inserted
    assert any("would not show that they may not be contacted" in n for n in back["inserts"].attrs["notes"])


def test_a_survivor_keeps_the_date_of_the_values_that_it_takes_over(tmp_path):
    crm = frame("""\
id|name|email|phone|updated
c1|Ada Finch|finch@mill.org|617-482-7719|2019-01-15
c2|Ada Finch|ada.finch@gmail.com|617-482-7719|2026-02-17
c3|Clara Hunt|chunt@aol.com|978-745-0132|2020-03-19
""")
    club = frame("name|email|phone|updated\nAda Finch|ada@elm.org|617-482-7719|2023-05-20\n")
    updates = daqs_cli.run({"crm": crm, "club": club}).export_for("crm")["updates"]
    assert list(updates.email) == ["ada.finch@gmail.com"]
    again = daqs_cli.run({"crm": pd.concat([updates, crm[2:]], ignore_index=True), "club": club})
    assert again.export_for("crm")["updates"].empty


def test_only_what_could_run_gets_an_apostrophe_in_a_file_to_import(daqs, tmp_path):
    prose = ["- rings back (not Mondays)", "+1 (617) 555-0142 mobile", "@ann-lee on the board"]
    formulas = ["=1+1", "-2+3", "+SUM(A1)", "@SUM(A:A)", "-a b+cmd|' /C calc'!A0", '-x y+HYPERLINK ("a")']
    emails = [f"guest{at}@inn{at}.example" for at in range(9)]
    pd.DataFrame({"Email": emails, "Notes": prose + formulas}).to_csv(tmp_path / "fair.csv", index=False)
    (tmp_path / "crm.csv").write_text("Id,Email,Notes\n1,ann@lee.example,Trustee\n")
    daqs("run", tmp_path / "crm.csv", tmp_path / "fair.csv", "-o", tmp_path / "out")
    assert daqs("export", tmp_path / "out", "--for", "crm", "-o", tmp_path / "back").code == 0
    assert set(pd.read_csv(tmp_path / "back/inserts.csv").Notes) == {
        *prose,
        *(f"'{each}" for each in formulas),
    }


@pytest.mark.parametrize(
    ("header", "yes", "no"), [("Marketing consent", "1", "0"), ("Status", "active", "unsubscribed")]
)
def test_an_unsubscribe_reaches_a_wider_permission_or_a_status(header, yes, no):
    tool = frame(f"""\
Id|Name|Email|{header}
1|Tobias Lindqvist|tlindqvist@gmail.com|{yes}
2|Cindy Bray|cindy.bray@gmail.com|{yes}
3|Oswald Pike|opike@aol.com|{no}
""")
    updates = daqs_cli.run({"crm": frame(CRM), "tool": tool}).export_for("tool")["updates"]
    assert changed_cells(tool, updates, "Id") == {("1", header): no}

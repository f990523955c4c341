import shutil
from pathlib import Path

import pandas as pd
import pytest

import daqs_cli
from daqs_cli.errors import DaqsError
from tests.export.charity import CRM, DECEASED, SHOP, entity_of, frame


def left_out(run, **options):
    return sorted(set(run.golden["First Name"]) - set(run.export(**options)["First Name"]))


def test_the_dead_are_left_out_and_no_stranger_comes_in(charity):
    dead = {"deceased": frame(DECEASED)}
    assert len(charity.export(suppress=dead)) == len(charity.golden) - 1
    assert left_out(charity, suppress=dead) == ["Walter"]
    [row] = charity.suppressed(dead).to_dict("records")
    assert row["reason"] == "deceased:1: same family name, given name, house number, postcode, street"
    assert row["listed_as"] == "OKAFOR, WALTER, 7 LINDEN ST, 01852, 2026-03-14"


@pytest.mark.parametrize(
    ("listed", "names"),
    [
        ("email\nRuth.Kessler@gmail.com\nnobody@else.org\n", ["Ruth"]),
        ("ruth.kessler@gmail.com\nnobody@else.org\n", ["Ruth"]),
        ("phone\n+1 978 745 0132\n+1 212 736 5000\n", ["Cindy", "Jose"]),
        ("email\n", []),
    ],
)
def test_a_list_of_emails_or_phones_stops_all_who_use_them(charity, tmp_path, listed, names):
    (tmp_path / "list.csv").write_text(listed)
    assert left_out(charity, suppress=tmp_path / "list.csv") == names


def test_somebody_else_at_the_same_phone_is_a_near_miss(charity):
    listed = frame("name|phone|born\nOswald Pike|(207) 774-6093|1931-02-13\n")
    assert left_out(charity, suppress=listed) == []
    assert list(charity.near_misses(listed)["First Name"]) == ["Tobias"]


def test_a_name_alone_counts_for_less_among_many_strangers(charity):
    names = [
        f"{given} {family}"
        for given in ("Alan", "Beth", "Carl", "Dora") * 100
        for family in ("Young", "Hill")
    ]
    alone, crowd = (pd.DataFrame({"full name": ["Ruth Kessler", *more]}) for more in ([], names))
    assert float(charity.lookup(crowd).probability[0]) < float(charity.lookup(alone).probability[0]) - 0.1


def test_mailable(charity):
    assert left_out(charity, mailable="email") == ["Derek", "Felix", "Tobias"]
    assert left_out(charity, mailable="phone") == ["Greta", "Ruth"]


def test_one_letter_to_a_home_after_suppression(charity):
    letters = charity.export(suppress=frame(DECEASED), per="household")
    assert sorted(letters.addressee) == [
        "Amara Nwosu",
        "Cindy and Jose Bray",
        "Derek Holloway",
        "Felix Ortega and Greta Sandoval",
        "Helen Marsh",
        "Miriam Okafor",
        "Priya Raman",
        "Ruth Kessler",
        "Tobias Lindqvist",
    ]
    brays = letters.set_index("addressee").loc["Cindy and Jose Bray"]
    ids = sorted((entity_of(charity, name) for name in ("Cindy", "Jose")), key=int)
    assert list(brays[:5]) == [ids[0], " ".join(ids), "112 Gregory Road", "Salem", "MA"]


def test_flats_offices_and_care_homes_are_no_households():
    people = frame("""\
name|address|company
Ada Finch|9 Elm Street, Salem, MA 01970|
Boris Gale|9 Elm Street, Salem, MA 01970|
Clara Hunt|9 Elm Street, Salem, MA 01970|
Dennis Ives|9 Elm Street, Salem, MA 01970|
Edith Ives|9 Elm St, Salem, MA 01970|
Felix Joyce|30 Dock Road, Boston, MA 02110|Tidewater Freight
Greta Knox|30 Dock Road, Boston, MA 02110|Tidewater Freight Inc
Howard Lamb|5 Mill Lane Apt 1, Lowell, MA 01852|
Irene Lamb|5 Mill Lane, Lowell, MA 01852|
Jasper Moss|5 Mill Lane, Lowell, MA 01852|
Karen Nash|5 Mill Lane, Lowell, MA 01852|
Lionel Orr|77 High Street Suite 4, Nashua, NH 03060|
Mabel Penn|77 High Street Suite 4, Nashua, NH 03060|
NORMAN QUINN|12 Whittaker Road, Albany, NY 12207|
Olive Quinn|12 Whitaker Road, Albany, NY 12207|
Peter Rudd|12 Whittaker Road, Albany, NY 12207|
Rosa Stone|12 Whittaker Road, Denver, CO 80202|
Vera Ames|40 Linden Avenue, Troy, NY 12180|
Walter Birch|40 Linden Avenue, Troy, NY 12180|
Yvonne Cole|40 Linden Avenue, Troy, NY 12180|
Simon Todd||
Tessa Usher||
""")
    letters = daqs_cli.run(people).export(per="household")
    assert sorted(letters.addressee[letters.entities.str.contains(" ")]) == [
        "Dennis and Edith Ives",
        "Howard and Irene Lamb",
        "Peter Rudd, Norman and Olive Quinn",
    ]
    assert len(letters) == 18


def test_the_firms_behind_contacts():
    run = daqs_cli.run(
        frame("""\
name|company|email|phone
Ada Finch|Tidewater Freight|ada@tidewaterfreight.com|617-482-7719
Boris Gale|TIDEWATER FREIGHT, INC.|boris.gale@gmail.com|617-482-7719
Clara Hunt||clara@tidewaterfreight.com|617-338-2946
Dennis Ives|Tidewater Dental|dennis@tidewaterdental.com|978-745-0132
Edith Joyce|Knox & Lamb|edith.joyce@gmail.com|603-881-4457
Felix Moss|Knox and Lamb LLC|felix@knoxlamb.com|603-774-6093
Greta Nash||greta.nash@gmail.com|401-273-5584
""")
    )
    firms, names = run.export(per="organization"), run.golden.set_index("entity").name
    found = {" ".join(sorted(names[e][0] for e in row.entities.split())): row for row in firms.itertuples()}
    assert sorted(found) == ["A B C", "D", "E F"]
    assert found["A B C"][3:] == ("Tidewater Freight", "tidewaterfreight.com", "617-482-7719", "")
    assert found["D"].phone == ""  # it may be his own
    assert firms.attrs["notes"] == ["left out 1 entity with no organization"]


def test_when_nobody_is_left_there_is_a_header(charity):
    everybody = charity.golden[["Email"]], charity.golden[["Phone"]]
    letters = charity.export(suppress=everybody, per="household")
    assert letters.empty and list(letters)[:3] == ["household", "entities", "addressee"]


@pytest.mark.parametrize(
    ("options", "code", "message"),
    [
        ("--suppressed x.csv", 2, "need --suppress"),
        ("--for crm", 2, "name their folder"),
        ("--for crm --per household -o x", 2, "cannot go with --per"),
        ("--survivor newest", 2, "needs --for"),
        ("--mailable fax", 2, "fax"),
        ("--for erp -o x", 1, "crm"),
        ("--for crm -o crm.csv", 1, "is a file"),
        ("--per organization", 1, "no column names an organization"),
        ("-o list.xls", 1, "does not write .xls files"),
        ("-o list.ods", 1, "end the name in .xlsx or .csv"),
        ("-o crm.csv", 1, "is an input"),
        ("-o out/golden.csv", 1, "belongs to the run"),
        ("--suppress shop.csv --suppressed out/../out/review.csv", 1, "belongs to the run"),
        ("--suppress shop.csv --suppressed x.csv -o x.csv", 1, "one name"),
        ("--suppress absent.csv -o x.csv", 1, "absent.csv"),
    ],
)
def test_bad_options_write_nothing(charity, daqs, monkeypatch, options, code, message):
    monkeypatch.chdir(home := charity.folder.parent)
    before = {path: path.is_file() and path.read_bytes() for path in home.rglob("*")}
    result = daqs("export", "out", *options.split())
    assert (result.code, result.out) == (code, "") and message in result.err
    assert {path: path.is_file() and path.read_bytes() for path in home.rglob("*")} == before


def test_edits_that_no_run_has_applied(charity, tmp_path):
    run = daqs_cli.open_run(shutil.copytree(charity.folder, tmp_path / "out"))
    run.decide([("crm:1", "same", "crm:2")])
    assert "without your last 1 change; run again" in run.export().attrs["notes"][0]
    run.correct(entity_of(run, "Ruth"), "City", "Troy")
    assert "without your last 2 changes; run again" in run.export().attrs["notes"][0]
    (tmp_path / "out" / "golden.csv").write_text("entity\n1\n")
    with pytest.raises(DaqsError, match="has changed since the run"):
        daqs_cli.open_run(tmp_path / "out").export()


def test_the_makefile_goes_from_exports_to_mailings(tmp_path, make):
    shutil.copy(Path(__file__).parents[2] / "docs/guides/monthly.mk", tmp_path / "Makefile")
    for name, text in (("crm", CRM), ("shop", SHOP), ("deceased", DECEASED)):
        frame(text).to_csv(tmp_path / f"{name}.csv", index=False)
    assert make()[0] == 0
    counts = {"letters": 9, "newsletter": 8, "suppressed": 1, "back/merges": 1, "back/inserts": 1}
    assert {name: len(pd.read_csv(tmp_path / f"{name}.csv")) for name in counts} == counts
    assert make("--question", "letters.csv")[0] == 0
    assert make("--question", "--what-if=out/corrections.csv", "letters.csv")[0] == 1


def test_a_couples_row_neither_escapes_a_list_nor_is_inserted():
    sheet = frame(
        "Name|Street|Zip\nWalter & Miriam Okafor|7 Linden Street|01852\nRuth Kessler|6 Elm Street|12207\n"
    )
    run = daqs_cli.run({"crm": frame(CRM), "sheet": sheet})
    assert left_out(run, suppress=frame(DECEASED)) == ["Walter"]
    assert list(run.export_for("crm")["inserts"]["First Name"]) == ["Ruth"]


@pytest.mark.parametrize("listed", ["Anne Gale", "Boris Gale"])
@pytest.mark.parametrize("order", [1, -1])
def test_a_couple_is_left_out_for_either_of_the_two(listed, order):
    sheet = frame("Name|Street|Zip\nAnne & Boris Gale|17 Dock Road|02110\nRuth Kessler|6 Elm Street|12207\n")
    run = daqs_cli.run(dict([("crm", frame(CRM)), ("sheet", sheet)][::order]))
    assert list(run.suppressed(frame(f"Name|Street|Zip\n{listed}|17 Dock Rd|02110\n")).Street) == [
        "17 Dock Road"
    ]


def test_a_listed_couple_leaves_out_both(charity):
    listed = frame("Name|Street|Zip\nCindy & Jose Bray|112 Gregory Road|01970\n")
    assert left_out(charity, suppress=listed) == ["Cindy", "Jose"]


def test_a_widow_with_a_row_of_her_own_stays_without_her_husbands_name(tmp_path):
    sheet = frame(
        "Name|Street|Zip\nMiriam & Walter Okafor|7 Linden Street|01852\nRuth Kessler|6 Elm Street|12207\n"
    )
    run = daqs_cli.run({"crm": frame(CRM), "sheet": sheet}, folder=tmp_path)
    run.decide([("crm:4", "same", "sheet:1")])
    run = run.rerun()
    assert set(run.golden.partner) == {"", "Walter Okafor"}
    assert left_out(run, suppress=frame(DECEASED)) == ["Walter"]
    assert set(run.export(suppress=frame(DECEASED)).partner) == {""}


@pytest.mark.parametrize(("name", "is_kept"), [("complaints", False), ("deceased", True)])
def test_a_listed_address_is_not_used_under_another_name(charity, name, is_kept):
    listed = {name: frame("name|phone|born\nOswald Pike|(207) 774-6093|1931-02-13\n")}
    assert ("Tobias" not in left_out(charity, suppress=listed, mailable="phone")) == is_kept

"""Golden records follow the first file's layout."""

from tests.reconcile.helpers import column, reconcile, records

NAMES = {"first": "given_name", "last": "family_name", "name": "full_name"}
ADDRESSES = {
    "street": "street",
    "no": "house_number",
    "town": "city",
    "zip": "postcode",
    "address": "full_address",
}


def test_whole_names_are_split_and_pool_with_the_parts():
    claims = 'entity,source,first,last,name\n1,a,Ida,Okoye,\n1,b,,,"OKOYE, IDA"\n2,b,,,"VOSS, HUGO"'
    result = reconcile(claims, **NAMES)
    assert records(result) == {"1": {"first": "Ida", "last": "Okoye"}, "2": {"first": "HUGO", "last": "VOSS"}}
    assert result.why("1")["last"]["candidates"][0]["sources"] == ["a", "b"]


def test_parts_are_joined_as_the_first_file_writes_names():
    for written, joined in (("Ida Okoye", "Hugo Voss"), ("Okoye, Ida", "Voss, Hugo")):
        result = reconcile(f'entity,source,name,first,last\n1,a,"{written}",,\n2,b,,Hugo,Voss', **NAMES)
        assert records(result) == {"1": {"name": written}, "2": {"name": joined}}


def test_whole_names_take_the_first_files_order():
    claims = 'entity,source,name\n1,a,Ida Okoye\n2,b,"Voss, Hugo"\n3,b,"Lund, Eva, PhD"\n4,b,not known'
    assert column(reconcile(claims, **NAMES), "name")[1:] == ["Hugo Voss", "Lund, Eva, PhD", "not known"]
    inverted = 'entity,source,name\n1,a,"Okoye, Ida"\n2,b,Hugo van Voss'
    assert column(reconcile(inverted, **NAMES), "name") == ["Okoye, Ida", "van Voss, Hugo"]


def test_swapped_names_are_put_back():
    claims = """
        entity,source,first,last,changed
        1,a,Zuzu,Quorn,2020-01-01
        1,a,Zuzu,Quorn,2021-01-01
        1,a,QUORN,Zuzu,2024-01-01
        2,a,Susan,Henderson,2020-01-01
        2,a,Henderson,Susan,2024-01-01
        3,a,Henderson,Susan,2024-01-01
    """
    result = reconcile(claims, **NAMES, changed="date:recency")
    assert column(result, "first") == ["Zuzu", "Susan", "Henderson"]
    assert column(result, "last") == ["Quorn", "Henderson", "Susan"]


def test_a_part_with_no_column_gets_one():
    golden = records(
        reconcile("entity,source,first,last,name\n1,a,Ida,Okoye,\n2,b,,,Dr. Hugo Voss Jr.", **NAMES)
    )
    assert golden["2"] == {"first": "Hugo", "last": "Voss", "honorific": "Dr.", "name_suffix": "Jr."}


def test_a_column_about_someone_else_is_not_folded():
    claims = "entity,source,first,last,rep\n1,a,Ida,Okoye,\n2,b,,,Hugo Voss"
    assert records(reconcile(claims, **NAMES, rep="full_name:carried"))["2"] == {
        "first": "",
        "last": "",
        "rep": "Hugo Voss",
    }


def test_a_file_with_both_layouts_keeps_both():
    golden = records(
        reconcile("entity,source,first,last,name\n1,a,Ida,Okoye,Ida Okoye\n2,a,,,Hugo Voss", **NAMES)
    )
    assert golden["2"] == {"first": "", "last": "", "name": "Hugo Voss"}


def test_a_value_that_contradicts_its_own_row_stays_in_its_column():
    golden = records(
        reconcile("entity,source,first,last,name\n1,a,Ida,Okoye,\n2,b,Eva,Lund,Hugo Voss", **NAMES)
    )
    assert golden["2"] == {"first": "Eva", "last": "Lund", "name": "Hugo Voss"}


def test_one_address_in_the_first_files_columns():
    claims = (
        'entity,source,street,town,zip,address\n1,a,4 Elm St,Salem,01970,\n2,b,,,,"9 Oak Rd, Dover, NH 03820"'
    )
    assert records(reconcile(claims, **ADDRESSES))["2"] == {
        "street": "9 Oak Rd",
        "town": "Dover",
        "zip": "03820",
        "region": "NH",
    }


def test_parts_of_an_address_are_joined_in_the_first_files_order():
    claims = """
        entity,source,address,street,no,zip,town
        1,a,"Ulmenweg 4, 24103 Kiel",,,,
        2,b,,Am Markt,9,07743,Jena
    """
    assert records(reconcile(claims, **ADDRESSES))["2"] == {"address": "Am Markt 9, 07743 Jena"}


def test_house_numbers_go_where_the_first_file_has_them():
    apart = reconcile("entity,source,street,no\n1,a,Ulmenweg,4\n2,b,Am Markt 9,", **ADDRESSES)
    assert records(apart)["2"] == {"street": "Am Markt", "no": "9"}
    together = reconcile("entity,source,street,no\n1,a,4 Elm St,\n2,b,Oak Rd,9", **ADDRESSES)
    assert records(together)["2"] == {"street": "9 Oak Rd"}


def test_date_order_is_decided_for_each_source():
    claims = """
        entity,source,born
        1,uk,03/04/1980
        2,uk,25/12/1975
        1,us,4/3/1980
        3,us,12/24/1990
        4,us,1/2/1960
        5,iso,1955-06-07
        6,us,soon
    """
    result = reconcile(claims, born="date")
    assert column(result, "born") == [
        "03/04/1980",
        "25/12/1975",
        "24/12/1990",
        "02/01/1960",
        "07/06/1955",
        "soon",
    ]
    assert len(result.why("1")["born"]["candidates"]) == 1


def test_without_a_day_above_twelve_other_sources_show_the_order():
    claims = "entity,source,born\n1,a,1980-04-03\n1,b,03/04/1980\n2,b,01/02/1960"
    assert column(reconcile(claims, born="date"), "born") == ["1980-04-03", "1960-02-01"]


def test_one_source_keeps_its_dates_as_written():
    dates = ["3/4/1980", "25/12/1975", "1960-01-02", "5 May 1990"]
    claims = "\n".join(["entity,source,born", *(f"{at},a,{date}" for at, date in enumerate(dates))])
    assert column(reconcile(claims, born="date"), "born") == dates


def test_middle_names_and_second_surnames_go_to_their_own_columns():
    claims = "entity,source,first,middle,last,name\n1,a,Ida,May,Okoye,\n2,b,,,,Hugo Emil Voss"
    assert records(reconcile(claims, middle="given_name", **NAMES))["2"] == {
        "first": "Hugo",
        "middle": "Emil",
        "last": "Voss",
    }
    claims = 'entity,source,first,last,last2,name\n1,a,Ana,Ruiz,Gil,\n2,b,,,,"de Soto Vega, Luis"'
    assert records(reconcile(claims, last2="family_name", **NAMES))["2"] == {
        "first": "Luis",
        "last": "de Soto",
        "last2": "Vega",
    }


def test_a_tie_between_swapped_names_goes_by_the_rest_of_the_table_and_then_by_nicknames():
    claims = """
        entity,source,first,last
        1,a,Mary,Smith
        1,a,Smith,Mary
        2,a,Taylor,Morgan
        2,a,Morgan,Taylor
        3,a,Morgan,Okoye
    """
    result = reconcile(claims, **NAMES)
    assert column(result, "first") == ["Mary", "Morgan", "Morgan"]
    assert column(result, "last") == ["Smith", "Taylor", "Okoye"]


def test_an_email_beside_a_name_is_kept_when_the_name_is_split():
    claims = "entity,source,first,last,mail,name\n1,a,Ida,Okoye,i@x.org,\n2,b,,,,Hugo Voss (CEO) <h@y.org>"
    golden = records(reconcile(claims, mail="email", **NAMES))
    assert golden["2"] == {"first": "Hugo", "last": "Voss", "mail": "h@y.org"}

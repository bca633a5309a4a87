from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sameas_loaders.graph import Name
from sameas_loaders.names import choose_key, choose_names, readable_name, tagged_name, term_name
from sameas_loaders.values import Spelling, canonical_values


@pytest.mark.parametrize(
    ("iri", "name"),
    [
        ("http://dbpedia.org/resource/AC/DC", "AC/DC"),
        ("http://dbpedia.org/resource/Apollo_11", "Apollo 11"),
        ("http://fr.dbpedia.org/resource/Besan%C3%A7on", "Besançon"),
        ("http://x.org/onto#ConferenceMember", "Conference Member"),
        ("http://x.org/1998_Harbour_Cup", "1998 Harbour Cup"),
        ("http://dbpedia.org/resource/E994368", ""),
        ("http://www.wikidata.org/entity/Q42", ""),
        ("http://x.org/restaurant1-Restaurant22", ""),
        ("http://x.org/order_item_12", ""),
        ("urn:uuid:3f2b8c1e-face-4bad-beef-0123456789ab", ""),
        ("http://x.org/", ""),
        ("_:node", ""),
    ],
)
def test_only_readable_iris_are_names(iri, name):
    assert readable_name(iri) == name


def test_terms_may_hold_a_digit_but_not_be_a_number():
    terms = ["WORKS_AT", "http://x.org/birthPlace", "address2", "http://x.org/P58", "rel_7"]
    assert list(map(term_name, terms)) == ["works at", "birth place", "address2", "", ""]


def test_tagged_names():
    assert tagged_name("Köln@de") == Name("Köln", "de")
    assert tagged_name("科隆@zh-Hans") == Name("科隆", "zh-hans")
    assert tagged_name("ana@example.org") == Name("ana@example.org")


@pytest.mark.parametrize(
    ("columns", "chosen"),
    [
        ({"title": ["Dr", "Prof"], "Name": ["Ana", "Bo"]}, ["Name"]),
        ({"rdfs__label": ["Köln", "Bonn"], "comment": ["a b", "c d"]}, ["rdfs__label"]),
        ({"name": ["Ana", "Bo"], "label": ["Person", "Person"]}, ["name"]),
        ({"Vorname": ["Ana", "Bo"], "Name": ["Ruiz", "Li"]}, ["Vorname", "Name"]),
        ({"label": ["Reprise", "RCA Victor"], "title": ["Blue", "Low"]}, ["title"]),
        ({"title": ["Dr", "Dr"], "label": ["Ana Ruiz", "Bo Li"]}, ["label"]),
        ({"title": ["Clerk", "Clerk"], "employee_name": ["Ana", "Bo"]}, ["employee_name"]),
        ({"author_name": ["Orwell", "Austen"], "title": ["1984", "Emma"]}, ["title"]),
        ({"land": ["DE", "DE"], "firma": ["Acme", "Hafen AG"]}, ["firma"]),
        ({"id": ["c17", "c18"], "size": ["3", "4"]}, []),
    ],
)
def test_name_properties_are_proposed(columns, chosen):
    assert choose_names(columns) == chosen


def test_a_proposed_key_is_unique_and_complete():
    columns = {"id": ["1", "1"], "uri": ["a", None], "shop_id": ["x", "y"], "code": ["p", "q"]}
    assert choose_key(columns) == "shop_id"
    assert choose_key({"name": ["Ana", "Bo"]}) is None


@given(st.dates(date(1800, 1, 1), date(2099, 12, 31)))
def test_every_spelling_of_a_date_is_equal(day):
    patterns = ["%Y/%m/%d", "%d.%m.%Y", "%d %b %Y", "%B %d, %Y", "%Y%m%d", "%Y-%m-%dT00:00:00Z"]
    spellings = [f"{day.year}年{day.month}月{day.day}日", *map(day.strftime, patterns)]
    assert set(canonical_values(spellings)) == {day.isoformat()}


@given(st.integers(-(10**12), 10**12), st.integers(1, 99))
def test_every_spelling_of_a_number_is_equal(whole, cents):
    english = f"{whole:,}.{cents:02}"
    german = english.translate(str.maketrans(",.", ".,"))
    for spelling in (english, german, german.replace(".", "\u202f")):
        assert canonical_values([spelling]) == [f"{whole}.{cents:02}".rstrip("0")]


def test_negative_numbers_as_accountants_write_them():
    assert canonical_values(["(1,200.50)", "1200.5-", "−1200.50"]) == ["-1200.5"] * 3


def test_one_value_shows_how_to_read_the_rest():
    assert canonical_values(["01/02/2024", "25/12/2024"])[0] == "2024-02-01"
    assert canonical_values(["01/02/2024", "12/25/2024"])[0] == "2024-01-02"
    assert canonical_values(["1.234", "7,5"])[0] == "1234"
    assert canonical_values(["01/02/2024"], Spelling(dates="mdy")) == ["2024-01-02"]


@pytest.mark.parametrize(
    "value", ["007", "1e3", "01/02/2024", "1,234", "+33 612 345", "31.02.2024", "(1998)", "1998-"]
)
def test_codes_and_ambiguous_values_stay_as_written(value):
    assert canonical_values([value]) == [value]

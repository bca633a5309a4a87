"""Things that look alike and are not the same, and values that look unlike and are."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import sameas
from sameas.engine.codes import comparable, identifier
from sameas.engine.spelling import numbers
from tests.engine.support import CITIES, graph, invented, linked, node, pairs, same

COMPANY = invented(30, seed=7)
KINDS = [(0, "state"), (1, "river")]
RELATED = [
    ("General Motors", "General Mills"),
    ("Bank of Austria", "Bank of Australia"),
    ("Maria Lindqvist", "Mario Lindqvist"),
    ("Northern Harbour Line", "Southern Harbour Line"),
    ("Henry VII of England", "Henry VIII of England"),
    ("Men's marathon", "Women's marathon"),
]
RESPELLED = [
    ("Acme Tools Ltd", "Acme Tools Limited"),
    ("Northwind Traders", "Nortwind Traders"),
    ("Müller Logistik", "Mueller Logistik"),
    ("Blue Bird Airways", "Bluebird Airways Inc"),
]


@pytest.mark.parametrize(("left", "right"), RELATED)
def test_a_related_name_is_not_linked_although_everything_else_is(left, right):
    assert linked(graph(left, *COMPANY), graph(right, *COMPANY)) == same(COMPANY)


@pytest.mark.parametrize(("left", "right"), RESPELLED)
def test_an_abbreviation_or_a_dropped_letter_is_no_other_word(left, right):
    assert (left, right) in linked(graph(left, *COMPANY), graph(right, *COMPANY))


def test_a_rare_value_outweighs_a_word_that_differs():
    others = [node(name, name, phone=f"555 01{i:02}") for i, name in enumerate(COMPANY)]
    source = graph(node("s", "Lena Berg", phone="555 9482"), *others)
    target = graph(node("t", "Lena Okafor", phone="555 9482"), *others)
    assert ("s", "t") in linked(source, target)


def test_one_name_with_other_neighbours_is_another_thing():
    names = invented(34, seed=9)
    towns, places = names[:10], names[10:]
    edges = [(town, kind, places[2 * i + j]) for i, town in enumerate(towns) for j, kind in KINDS]
    source, target = (
        graph("Frankfurt", *names, edges=[*edges, *(("Frankfurt", k, own[j]) for j, k in KINDS)])
        for own in (places[20:22], places[22:])
    )
    found = linked(source, target)
    assert ("Frankfurt", "Frankfurt") not in found
    assert found >= same(towns)


def test_without_names_one_equal_value_is_no_link():
    source = graph(node("s", born="1982-12-09", town="Nevissu"))
    assert linked(source, graph(node("t", born="2001-09-08", town="Nevissu"))) == set()


@pytest.mark.parametrize("size", [2, 3, 6])
def test_without_names_or_seeds_an_equal_shape_is_no_link(size):
    keys = [str(i) for i in range(size)]
    edges = [(keys[i - 1], "next", keys[i]) for i in range(1, size)]
    assert linked(*(graph(*map(node, keys), edges=edges) for _ in "st")) == set()


@pytest.mark.parametrize(
    "one",
    [
        graph(node("a", "Ana Ruiz"), node("b", "Ana Ruiz"), *CITIES, edges=[("a", "mother", "b")]),
        graph(node("a", "Mercury", kind="Planet"), node("b", "Mercury", kind="Element"), *CITIES),
    ],
    ids=["an edge between them", "other types"],
)
def test_namesakes_that_one_graph_keeps_apart_are_not_duplicates(one):
    assert pairs(sameas.align_graphs(one, one).linked) == set()


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Louis XIV", ["14"]),
        ("2013–2014 season", ["2013", "14"]),
        ("Agent 007", ["7"]),
        ("Xperia Z3+", ["3", "+"]),
        ("第５回", ["5"]),
        ("Victoria", []),
    ],
)
def test_the_numbers_in_a_name(name, expected):
    assert numbers(name) == expected


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ("0-8052-0999-9", "978-0-8052-0999-0"),
        ("http://www.wikidata.org/entity/Q42", "q42"),
        ("https://doi.org/10.1000/XYZ", "doi:10.1000/xyz"),
        ("036000291452", "00036000291452"),
    ],
)
def test_two_spellings_of_an_identifier(left, right):
    assert identifier(left) == identifier(right) != ""


def no_nines(values):
    return all(str(value).strip("9") for value in values)


@given(st.lists(st.integers(1, 10**15), min_size=2, max_size=2, unique=True).filter(no_nines))
def test_different_numbers_are_different_identifiers(values):
    assert identifier(str(values[0])) != identifier(str(values[1]))


def test_values_compare_without_their_formatting_but_numbers_stay_exact():
    assert comparable("+44 20 7946 0958") == comparable("(020) 7946-0958")
    assert comparable("https://www.example.org/") == comparable("Example.org")
    assert len({comparable(value) for value in ("1.5", "15", "-15")}) == 3

"""Small cases that other tools got wrong, with the default settings and model."""

import random
import unicodedata
from itertools import product

import pytest

import sameas
from tests.engine.support import CITIES, graph, invented, linked, node, pairs, same

WORDS = [
    "Red Blue Green Old New North South High Low Big Dark Cold Wild Royal Free Iron Gold".split(),
    "River Hill Park Lake Stone Field Wood Sea Bay Star Moon Fox Rose Wind Sand Fire Ice".split(),
    "Bank Club Farm Hotel Gym Press Band Hall Inn Mill Way Shop Team Pub Zoo Bar Lab Spa".split(),
]


def test_entities_without_a_partner_stay_unlinked():
    source = graph("Lisbon", "Osaka", "Marie Curie", "Danube", "Saxophone", "Tuberculosis", "Chess")
    target = graph("Lisbon", "Osaka", "Isaac Newton", "Amazon", "Violin", "Malaria", "Football")
    result = sameas.align_graphs(source, target)
    assert pairs(result.linked) == same(["Lisbon", "Osaka"])
    assert result.overlap == pytest.approx((2 / 7, 2 / 7), abs=0.08)


def test_few_against_many_gives_the_same_links_both_ways_round():
    # Plain words are few tokens, and all 5,000 names have to be encoded.
    names = [" ".join(words) for words in product(*WORDS)][:5010]
    random.Random(0).shuffle(names)
    few, many = graph(*names[:50]), graph(*names[10:])
    result = sameas.align_graphs(few, many, sameas.Settings(top_k=7))
    assert pairs(result.linked) == same(names[10:50]) == linked(many, few)
    assert result.links.group_by("source").len()["len"].to_list() == [7] * 50


def test_graphs_without_edges_or_names_match_by_attributes():
    people = [("1971-03-09", "555-0141"), ("1984-11-23", "555-0177"), ("1990-06-02", "555-0102")]
    source = graph(
        *(node(f"s{i}", born=born, phone=phone) for i, (born, phone) in enumerate(people))
    )
    target = graph(
        node("t0", naissance="9 mars 1971", tel="555 0141"),
        node("t1", naissance="23 novembre 1984", tel="555 0177"),
        node("t2", naissance="2 juin 1990", tel="555 0102"),
        node("t3", naissance="17 mai 1966", tel="555 0190"),
    )
    assert linked(source, target) == {("s0", "t0"), ("s1", "t1"), ("s2", "t2")}


@pytest.mark.parametrize("size", [3, 30, 300])
@pytest.mark.parametrize("columns", [2, 3])
def test_nameless_records_with_equal_values_are_linked(size, columns):
    rng, properties = random.Random(size), ["phone", "code", "number"][:columns]
    records = [
        node(str(i), **{name: str(rng.randrange(10**7)) for name in properties})
        for i in range(size + size // 3)
    ]
    source, target = graph(*records[:size]), graph(*records[size // 3 :])
    assert linked(source, target) == same(set(source.keys) & set(target.keys))


def test_one_graph_with_edges_and_one_without():
    source = graph(*CITIES, edges=[("Lisbon", "twin", "Osaka"), ("Quito", "twin", "Tallinn")])
    assert linked(source, graph(*CITIES)) == same(CITIES)


@pytest.mark.parametrize(
    "others",
    [("Allemagne", "Berlin", "Rhin"), ("德国", "柏林", "莱茵河"), ("Германия", "Берлин", "Рейн")],
)
@pytest.mark.parametrize("with_edges", [True, False])
def test_three_nodes_are_enough(others, with_edges):
    def country(land, city, river):
        edges = [(land, "capital", city), (river, "flows through", land)]
        return graph(land, city, river, edges=edges if with_edges else [])

    english = "Germany", "Berlin", "Rhine"
    assert linked(country(*english), country(*others)) == set(zip(english, others, strict=True))


@pytest.mark.parametrize(("size", "shared"), [(1, 1), (2, 2), (10, 3), (300, 300), (300, 6)])
def test_never_worse_than_a_join_on_unique_names(size, shared):
    names = invented(2 * size, seed=2)
    random.Random(0).shuffle(names)
    source, target = graph(*names[:size]), graph(*names[:shared], *names[size + shared :])
    assert linked(source, target) == same(names[:shared])


def test_unique_names_are_linked_although_their_edges_differ():
    rng, names = random.Random(0), invented(60, seed=3)
    source, target = (
        graph(*names, edges=[(rng.choice(names), kind, rng.choice(names)) for _ in range(120)])
        for kind in ("knows", "supplies")
    )
    assert linked(source, target) == same(names)


@pytest.mark.parametrize("company", [[], CITIES, invented(200, seed=4)], ids=len)
@pytest.mark.parametrize(
    ("left", "right"),
    [
        ("Pump XK-2203", "Pump XK-2205"),
        ("1998 Harbour Cup", "1999 Harbour Cup"),
        ("김민수", "김민서"),
    ],
)
def test_near_namesakes_are_not_linked(left, right, company):
    assert linked(graph(left, *company), graph(right, *company)) == same(company)


@pytest.mark.parametrize("company", [[], CITIES], ids=len)
@pytest.mark.parametrize(
    ("left", "right"),
    [
        (["한빛 전자"], ["한빛전자"]),
        (["Besançon"], [unicodedata.normalize("NFD", "Besançon")]),
        (["ＡＢＣ"], ["ABC"]),
        (["Владивосток"], ["Vladivostok"]),
        (["東京 Tokyo"], ["Tokyo 東京"]),
        (["Big Blue", "International Business Machines"], ["International Business Machines"]),
    ],
)
def test_other_spellings_of_one_name_are_linked(left, right, company):
    source, target = graph(node("s", *left), *company), graph(node("t", *right), *company)
    assert linked(source, target) == {("s", "t")} | same(company)


def test_kanji_are_read_in_japanese_and_still_match_chinese():
    people = {"山本五十六": "Isoroku Yamamoto", "工藤静香": "Shizuka Kudō", "調布市": "Chōfu"}
    japanese = graph(*people, "紀の川市", *CITIES)
    assert set(people.items()) <= linked(japanese, graph(*people.values(), *CITIES))
    assert ("東京大学", "东京大学") in linked(
        graph("東京大学", "紀の川市"), graph("东京大学", "北京")
    )


def namesakes(first, second, employed):
    edges = [(first, "works at", "Norte Bank"), (second, "works at", "Delta Foods")]
    people = node(first, "Ana Ruiz"), node(second, "Ana Ruiz")
    return graph(*people, "Norte Bank", "Delta Foods", edges=edges if employed else [])


def test_namesakes_are_told_apart_by_their_employers():
    found = linked(namesakes("a", "b", employed=True), namesakes("y", "x", employed=True))
    assert found == {("a", "y"), ("b", "x")} | same(["Norte Bank", "Delta Foods"])


@pytest.mark.parametrize("seed", range(6))
def test_many_namesakes_go_with_their_own_neighbours(seed):
    rng = random.Random(seed)
    places, count = invented(40, seed=8), rng.choice([2, 3, 5])
    edges = [
        (f"town{i}", kind, places.pop())
        for i in range(count)
        for kind in ("state", "river", "mayor", "club")[: rng.randint(1, 4)]
    ]
    towns = [node(f"town{i}", "Springfield") for i in range(count)]
    source, target = (graph(*towns, *(tail for *_, tail in edges), edges=edges) for _ in "st")
    found = linked(source, target)
    assert found <= same(source.keys)
    assert found >= same(town.key for town in towns)


def test_namesakes_are_told_apart_by_an_attribute():
    source = graph(
        node("a", "Ana Ruiz", employer="Norte Bank"), node("b", "Ana Ruiz", employer="Delta Foods")
    )
    target = graph(
        node("y", "Ana Ruiz", firm="Norte Bank"), node("x", "Ana Ruiz", firm="Delta Foods")
    )
    assert linked(source, target) == {("a", "y"), ("b", "x")}


def test_namesakes_that_nothing_tells_apart_go_to_review():
    result = sameas.align_graphs(namesakes("a", "b", False), namesakes("y", "x", False))
    assert pairs(result.linked) == same(["Norte Bank", "Delta Foods"])
    assert pairs(result.review) == {(left, right) for left in "ab" for right in "xy"}


@pytest.mark.parametrize("company", [[], CITIES], ids=len)
def test_a_city_is_not_a_band_by_its_type(company):
    others = [node(name, name, kind="City") for name in company]
    source = graph(node("s", "Boston", kind="City"), *others)
    target = graph(node("t", "Boston", kind="Band"), *others)
    assert linked(source, target) == same(company)


def test_a_city_is_not_a_band_by_its_facts():
    cities = {"Lisbon": "Portugal", "Nairobi": "Kenya", "Osaka": "Japan"}
    edges = [(city, "country", land) for city, land in cities.items()]
    shared = [*cities, *cities.values()]
    source = graph(
        node("s", "Boston", population="675647"),
        "United States",
        *shared,
        edges=[*edges, ("s", "country", "United States")],
    )
    target = graph(
        node("t", "Boston", genre="hard rock"),
        "Tom Scholz",
        *shared,
        edges=[*edges, ("t", "member", "Tom Scholz")],
    )
    assert linked(source, target) == same(shared)


def test_types_with_other_names_match_when_the_links_say_so():
    source = graph(*(node(name, name, kind="Customer") for name in invented(5, seed=5)))
    target = graph(*(node(name, name, kind="Lead") for name in invented(5, seed=5)))
    assert linked(source, target) == same(source.keys)


def triplets():
    return graph(*(node(key, "Acme Tools", city="Leeds") for key in "abc"), *CITIES)


def test_duplicates_of_one_record_go_to_review():
    result = sameas.align_graphs(triplets(), graph(node("t", "Acme Tools", city="Leeds"), *CITIES))
    assert pairs(result.linked) == same(CITIES)
    assert pairs(result.review) == {(key, "t") for key in "abc"}


def test_duplicates_of_one_record_are_all_linked_on_request():
    target = graph(node("t", "Acme Tools", city="Leeds"), *CITIES)
    expected = {(key, "t") for key in "abc"} | same(CITIES)
    assert linked(triplets(), target, many_to_one=True) == expected


def test_duplicates_within_one_graph():
    one = triplets()
    assert set(map(frozenset, linked(one, one))) == set(map(frozenset, ["ab", "ac", "bc"]))


def test_a_graph_without_names_is_aligned_from_seeds():
    rng = random.Random(0)
    edges = [
        (str(rng.randrange(200)), f"r{rng.randrange(5)}", str(rng.randrange(200)))
        for _ in range(900)
    ]
    keys = [str(i) for i in range(200)]
    source, target = (graph(*map(node, keys), edges=rng.sample(edges, 800)) for _ in "st")
    knowledge = sameas.Knowledge(seeds=frozenset(same(keys[:30])))
    found = pairs(sameas.align_graphs(source, target, knowledge=knowledge).linked)
    assert found <= same(keys)
    assert len(found) > 190

"""The page in headless Chromium, by keyboard alone."""

import pytest
from playwright.sync_api import expect

from sameas.review_page import ReviewServer
from sameas_loaders.graph import Attribute, Graph, Name, Relation, entity
from sameas_loaders.store.loading import write_graph
from tests.links.support import twins
from tests.review.support import BELIEFS, MARKUP


def press(tab, key):
    with tab.expect_navigation():
        tab.keyboard.press(key)


def shown(tab):
    return " ".join(tab.locator(".entity h2").all_inner_texts())


def test_a_decision_outlasts_a_reload_and_is_in_neo4j(world, tab):
    world.align("ab", BELIEFS)
    with ReviewServer(world.driver, by="curator") as server:
        tab.goto(server.url + "?source=a1&target=b1")
        assert tab.locator(".drawing .matched .name").all_inner_texts() == ["A0", "B0"]
        press(tab, "a")
        expect(tab.get_by_role("status")).to_have_text("Accepted: A1 and B1.")
        tab.reload()
        assert shown(tab) == "A2 B2"
        expect(tab.get_by_role("link", name="To review 2")).to_be_visible()
        assert all(url.startswith(server.url) for url in tab.asked)
    [(by,)] = world.query("MATCH ({key: 'a1'})-[r:SAME_AS]->({key: 'b1'}) RETURN r.decidedBy")
    assert by == "curator"
    with ReviewServer(world.driver) as server:
        tab.goto(server.url + "?view=decided")
        assert shown(tab) == "A1 B1"
        press(tab, "u")
    assert world.pairs() == ["a0 b0"]


def test_one_key_skips_rejects_picks_a_runner_up_and_undoes(world, tab):
    world.align("ab", BELIEFS)
    before = world.state()
    with ReviewServer(world.driver) as server:
        tab.goto(server.url + "?source=a1&target=b1")
        press(tab, "s")
        assert (shown(tab), world.state()) == ("A2 B2", before)
        press(tab, "1")
        expect(tab.get_by_role("status")).to_have_text("Accepted: A2 and B3, which settled 1 more.")
        assert shown(tab) == "A1 B1"
        press(tab, "r")
        assert (world.pairs(), world.pairs("NOT_SAME_AS")) == (["a0 b0", "a2 b3"], ["a1 b1"])
        expect(tab.get_by_text("Nothing is left to review")).to_be_visible()
        press(tab, "u")
        assert shown(tab) == "A1 B1"
        press(tab, "u")
        assert world.state() == before


def test_a_second_key_waits_for_the_next_pair_and_a_lost_answer_is_reported(world, tab):
    world.align("ab", BELIEFS)
    with ReviewServer(world.driver) as server:
        tab.goto(server.url + "?source=a1&target=b1")
        with tab.expect_navigation():
            tab.evaluate(
                "[...'ar'].map(key => document.querySelector(`[data-key=${key}]`).click())"
            )
    assert (world.pairs(), world.pairs("NOT_SAME_AS")) == (["a0 b0", "a1 b1"], [])
    tab.keyboard.press("a")
    expect(tab.get_by_role("status")).to_contain_text("No reply")
    tab.errors.clear()


def test_search_and_filters(world, tab):
    world.load("b", edges=[(0, 1)], names={"b2": "Musée a r s", "b0": "Музей"})
    world.align("ab", BELIEFS)
    with ReviewServer(world.driver) as server:
        tab.goto(server.url)
        tab.keyboard.press("/")
        tab.keyboard.type("a MUSEE")  # Its letters must not act as keys.
        press(tab, "Enter")
        assert (shown(tab), tab.locator("aside li").count()) == ("A2 Musée a r s", 1)
        tab.goto(server.url + "?view=linked&q=музей")
        assert shown(tab) == "A0 Музей"
        tab.goto(server.url + "?least=30&most=45")
        assert (shown(tab), tab.locator("aside li").count()) == ("A2 B3", 1)
        tab.goto(server.url + "?view=unlinked")
        assert (shown(tab), tab.locator("aside li").count()) == ("A3 B3", 1)
    assert world.pairs() == ["a0 b0"]


def test_markup_is_text_and_any_key_or_script_works(world, tab):
    keys = {"a": f"a&target=x#\n{MARKUP}", "b": "b/../ %41+"}
    for graph, name in {"a": MARKUP, "b": "متحف اللوفر (باريس)"}.items():
        entities = [
            entity(keys[graph], [Name(name)], [MARKUP], [Attribute(MARKUP, MARKUP)]),
            entity(f"{graph}1", [Name(MARKUP)]),
        ]
        edges = [(keys[graph], Relation(MARKUP), f"{graph}1")]
        write_graph(world.driver, graph, Graph.of(entities, edges), replace=True)
    world.beliefs = {"A B": 0.5, "A b1": 0.1, "a1 B": 0.1}
    spelled = {"A": keys["a"], "B": keys["b"]}
    world.beliefs = {
        Pair(spelled.get(k, k) for k in p.split()): c for p, c in world.beliefs.items()
    }
    world.align("ab")
    with ReviewServer(world.driver) as server:
        tab.goto(server.url)
        assert shown(tab) == f"{MARKUP} متحف اللوفر (باريس)"
        assert tab.locator(".attributes .matched div").all_inner_texts() == [MARKUP, MARKUP]
        assert tab.locator("img, b").count() == 0
        direction = "name => getComputedStyle(name).direction"
        assert [name.evaluate(direction) for name in tab.locator("h2 bdi").all()] == ["ltr", "rtl"]
        press(tab, "a")
        expect(tab.get_by_role("status")).to_contain_text(MARKUP)
    assert world.pairs() == [f"{keys['a']} {keys['b']}"]


class Pair(tuple):
    """Two keys with spaces in them, in the place of the dictated engine's "a0 b0"."""

    def split(self):
        return self


@pytest.mark.parametrize("graphs", ["ab", "aa"])
def test_an_audit_hides_the_confidence_and_ends_in_a_precision(world, tab, graphs):
    world.align(graphs, twins([0, 1]) if graphs == "ab" else {"a0 a1": 0.99, "a2 a3": 0.99})
    with ReviewServer(world.driver) as server:
        tab.goto(server.url + "?view=audit")
        expect(tab.get_by_role("button", name="Draw a sample")).to_be_focused()
        press(tab, "Enter")
        assert "99%" not in tab.locator("body").inner_text()
        press(tab, "a")
        press(tab, "r")
        expect(tab.locator(".audit h2")).to_have_text(
            "Precision 50.0% 95% interval: 50.0% to 50.0%"
        )
        assert shown(tab) == ""
    assert len(world.pairs()) == len(world.pairs("NOT_SAME_AS")) == 1

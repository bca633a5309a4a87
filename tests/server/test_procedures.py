"""Each procedure over Bolt, on each version of Neo4j and of Cypher.

What the statements compute is tested where Python runs them. Here the Java must add nothing.
"""

import zipfile
from collections.abc import Mapping

import pytest
from neo4j.exceptions import ClientError
from neo4j.graph import Node, Relationship
from typer.testing import CliRunner

from sameas.cli.server import app
from sameas.server import LocalServer, write_jar
from sameas.server.releases import LONG_TERM, chosen_release
from sameas.testing import empty_database
from sameas_cypher import statement
from sameas_loaders.errors import SameasError

CALENDAR = "2026.08"
GRAPH = """
CREATE (a:City {name: 'Köln'})-[:ON]->(x:River {name: 'Rhein'}),
  (b:City {name: 'Cologne'})-[:ON]->(y:River {name: 'Rhine'}),
  (x)-[:SAME_AS]->(y),
  (a)-[:SAME_AS {
    confidence: 0.99, consistency: 0.5, verification: 'corrected', verificationScore: 0.7,
    replaced: 'Colón', method: 'default', alignment: 'de-en', runId: 'run', sourceKey: 'Köln',
    nameEvidence: 0.5, runnersUp: ['Colón'], runnersUpConfidence: [0.01]
  }]->(b),
  (:City {name: 'Bonn'})-[:MAYBE_SAME_AS {confidence: 0.5, alignment: 'de-en', sourceKey: 'Bonn'}]->
    (:City {name: 'Bonna'}),
  (:SameasAlignment {name: 'de-en', source: 'de', target: 'en'}),
  (:SameasRelationMatch {alignment: 'de-en', source: 'am', target: 'on', score: 0.9}),
  (:SameasRun {
    id: 'run', alignment: 'de-en', source: 'de', target: 'en', state: 'published', model: 'LaBSE',
    method: 'default', linked: 1, review: 1, startedAt: datetime(), storedAt: datetime()
  }),
  (:SameasJob {id: 'job', source: 'de', target: 'en', state: 'queued', queuedAt: datetime()})
"""
NODES = "MATCH (a {name: 'Köln'}), (b {name: 'Cologne'}) "
NO_GRAPHS = {"source": None, "target": None}
DE_EN = {"source": "de", "target": "en"}


@pytest.fixture(scope="module")
def servers(sameas_server, tmp_path_factory):
    """The suite's own server, and one of the other version."""
    own = chosen_release().series
    other = CALENDAR if own == LONG_TERM else LONG_TERM
    server = LocalServer(tmp_path_factory.mktemp("other-version"))
    try:
        with pytest.MonkeyPatch.context() as environment:
            environment.setenv("SAMEAS_NEO4J_VERSION", other)
            login = server.start()
        yield {own: sameas_server, other: login}
    finally:
        server.stop()


@pytest.fixture(scope="module", params=[(LONG_TERM, 5), (CALENDAR, 5), (CALENDAR, 25)], ids=str)
def driver(servers, request):
    series, cypher = request.param
    with servers[series].driver() as driver:
        assert driver.get_server_info().agent.startswith(f"Neo4j/{series}.")
        if series == CALENDAR:  # The statements inside a procedure speak the database's default.
            driver.execute_query(f"ALTER DATABASE neo4j SET DEFAULT LANGUAGE CYPHER {cypher}")
        yield driver


@pytest.fixture
def query(driver):
    empty_database(driver)
    driver.execute_query(GRAPH)
    return lambda text, **parameters: driver.execute_query(text, parameters).records


def plain(value):
    """Nodes of two results are never equal, so compare their ids."""
    if isinstance(value, Node | Relationship):
        return value.element_id
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    return list(map(plain, value)) if isinstance(value, list) else value


def test_reports_and_discovery_are_off(driver):
    names = ".*(usage_report|fleet_manager|fleet_discovery|telemetry).*"
    records = driver.execute_query(
        "SHOW SETTINGS YIELD name, value WHERE name =~ $names AND value IN ['true', 'false']",
        names=names,
    ).records
    switches = dict(map(tuple, records))
    assert "dbms.usage_report.enabled" in switches
    assert set(switches.values()) == {"false"}


def test_only_the_procedures_that_write_may_write(query):
    rows = query("SHOW PROCEDURES YIELD name, mode WHERE name STARTS WITH 'sameas.'")
    modes = {name.removeprefix("sameas."): mode for name, mode in rows}
    reading = ["matches", "cluster", "neighbors", "explain", "relations", "runs", "jobs"]
    writing = ["align", "review.accept", "review.reject", "review.undo"]
    assert modes == dict.fromkeys([*reading, "review.list"], "READ") | dict.fromkeys(
        writing, "WRITE"
    )


@pytest.mark.parametrize(
    ("name", "arguments", "parameters"),
    [
        ("matches", "a", {}),
        ("cluster", "a", {}),
        ("neighbors", "a", {}),
        ("explain", "a", {"other": None}),
        ("explain", "a, b", {}),
        ("relations", "", NO_GRAPHS),
        ("relations", "'en', 'de'", {"source": "en", "target": "de"}),
        ("runs", "", NO_GRAPHS),
        ("review.list", "", NO_GRAPHS | {"limit": 100}),
        ("review.list", "'de', 'en', 1", DE_EN | {"limit": 1}),
        ("jobs", "", {"limit": 100}),
    ],
)
def test_a_reading_procedure_gives_the_rows_of_its_statement(query, name, arguments, parameters):
    [ids] = query(NODES + "RETURN elementId(a) AS node, elementId(b) AS other")
    expected = query(statement(f"procedures/{name.replace('.', '_')}"), **dict(ids) | parameters)
    [(columns,)] = query(
        "SHOW PROCEDURES YIELD name, returnDescription WHERE name = $name "
        "RETURN [column IN returnDescription | column.name]",
        name=f"sameas.{name}",
    )
    listed = ", ".join(columns)

    rows = query(f"{NODES} CALL sameas.{name}({arguments}) YIELD {listed} RETURN {listed}")

    assert rows
    assert plain(rows) == plain(expected)


def test_a_missing_node_has_no_matches(query):
    assert query("OPTIONAL MATCH (n:Moon) CALL sameas.matches(n) YIELD node RETURN node") == []


@pytest.mark.parametrize(("verb", "type"), [("accept", "SAME_AS"), ("reject", "NOT_SAME_AS")])
def test_a_decision_is_stored_and_undone(query, verb, type):
    pair = "MATCH (a {name: 'Bonn'}), (b {name: 'Bonna'}) "
    links = pair + "MATCH (a)-[link]->(b) RETURN type(link), link.decidedBy"

    [(outcome, link)] = query(
        pair + f"CALL sameas.review.{verb}(a, b, 'me') YIELD outcome, link RETURN outcome, link"
    )
    assert (outcome, link.type) == (f"{verb}ed", type)
    assert query(links)[0].values() == [type, "me"]

    query(pair + "CALL sameas.review.undo(a, b) YIELD outcome RETURN outcome")
    assert query(links)[0].values() == ["MAYBE_SAME_AS", None]


def test_align_queues_a_job(query):
    [ticket] = query("CALL sameas.align('de', 'fr', {method: 'seu'})")
    [job] = query("CALL sameas.jobs(1)")
    assert (job["jobId"], job["target"], job["state"]) == (ticket["jobId"], "fr", "queued")


def test_a_jar_does_not_write_to_a_newer_format(query):
    query("CREATE (:SameasStore {name: 'sameas', format: 99})")
    with pytest.raises(ClientError, match="format 99, which is newer than these procedures"):
        query("CALL sameas.align('de', 'fr')")


def test_a_read_transaction_cannot_queue_a_job(driver):
    with pytest.raises(ClientError, match=r"(?i)write|writing"):
        driver.execute_query("CALL sameas.align('de', 'fr')", routing_="r")


def test_py2neo_reads_links_and_calls_a_procedure(sameas_driver, sameas_server):
    py2neo = pytest.importorskip("py2neo")
    sameas_driver.execute_query(GRAPH)
    graph = py2neo.Graph(sameas_server.uri, auth=(sameas_server.username, sameas_server.password))
    try:
        assert graph.evaluate("MATCH ({name: 'Köln'})-[:SAME_AS]-(b) RETURN b.name") == "Cologne"
        [row] = graph.run(NODES + "CALL sameas.matches(a) YIELD node, confidence RETURN *").data()
        assert (row["node"]["name"], row["confidence"]) == ("Cologne", 0.99)
    finally:
        graph.service.connector.close()


def test_the_jar_holds_the_statements_and_nothing_foreign(tmp_path):
    result = CliRunner().invoke(app, ["server", "jar", str(tmp_path)], catch_exceptions=False)
    [file] = tmp_path.iterdir()
    assert str(file) in result.output
    with zipfile.ZipFile(file) as jar:
        assert jar.read("sameas/matches.cypher").decode() == statement("procedures/matches")
        assert all(name.startswith("sameas/") for name in jar.namelist())


@pytest.mark.parametrize("path", ["missing/sameas.jar", "neo4j.conf"])
def test_the_jar_is_not_written_to_a_wrong_place(tmp_path, path):
    with pytest.raises(SameasError, match=path):
        write_jar(tmp_path / path)
    assert not list(tmp_path.iterdir())

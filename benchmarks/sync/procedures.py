"""Each procedure on a small graph and on one a hundred times as large: time, and PROFILE's hits.

Usage: python -m benchmarks.sync.procedures
"""

from collections import defaultdict
from statistics import median
from time import perf_counter

from benchmarks.sync.support import scratch_server
from sameas.connection import connect
from sameas_cypher import statement
from sameas_loaders.store import database

SIZES = 1_000, 100_000
CALLS = 100
CONTROL = "db.ping"
"""It reads nothing, so it shows how far the machine's speed moves between the sizes."""
RECORDS = """
CREATE (:SameasGraph {name: 'a'}), (:SameasGraph {name: 'b'}),
  (:SameasAlignment {name: 'a<->b', source: 'a', target: 'b', manyToOne: false}),
  (:SameasRun {id: 'run', alignment: 'a<->b', source: 'a', target: 'b'}),
  (:SameasRelationMatch {alignment: 'a<->b', source: 'NEXT', target: 'NEXT', score: 1.0})
"""
# Two chains, linked node by node. Every fifth link is in review.
CHAINS = """
UNWIND range($first, $first + 999) AS i
CREATE (a:SameasEntity {graph: 'a', key: toString(i)})
CREATE (b:SameasEntity {graph: 'b', key: a.key})
CREATE (a)-[:$(CASE i % 5 WHEN 0 THEN 'MAYBE_SAME_AS' ELSE 'SAME_AS' END) {
  alignment: 'a<->b', runId: 'run', confidence: 1.0 / (1 + i),
  sourceGraph: 'a', sourceKey: a.key, targetGraph: 'b', targetKey: b.key
}]->(b)
WITH collect([a, b]) AS pairs
UNWIND range(1, size(pairs) - 1) AS i
UNWIND [0, 1] AS side
WITH pairs[i - 1][side] AS one, pairs[i][side] AS other
CREATE (one)-[:NEXT]->(other)
"""
PAIR = "MATCH (a:SameasEntity {graph: 'a', key: '7'}), (b:SameasEntity {graph: 'b', key: '7'}) "
GRAPHS = {"source": "a", "target": "b"}
PROCEDURES = {
    "matches(a) YIELD node": ("matches", {}),
    "cluster(a) YIELD node": ("cluster", {}),
    "neighbors(a) YIELD node": ("neighbors", {}),
    "explain(a, b) YIELD status": ("explain", {}),
    "relations('a', 'b') YIELD score": ("relations", GRAPHS),
    "runs('a', 'b') YIELD runId": ("runs", GRAPHS),
    "review.list('a', 'b') YIELD link": ("review_list", GRAPHS),
    "review.accept(a, b) YIELD outcome": ("review_decide", {"decision": "accepted"}),
    "review.reject(a, b) YIELD outcome": ("review_decide", {"decision": "rejected"}),
    "review.undo(a, b) YIELD outcome": ("review_undo", {}),
    "align('a', 'b') YIELD state": ("align", GRAPHS),
    "jobs() YIELD state": ("jobs", {}),
}


def grow(driver, start: int, end: int) -> None:
    if not start:
        database.prepare(driver, "links/schema")
        driver.execute_query(RECORDS)
    for first in range(start, end, 1000):
        driver.execute_query(CHAINS, first=first)
    driver.execute_query("CALL db.awaitIndexes()")


def operators(plan: dict) -> list[dict]:
    return [plan, *(found for child in plan.get("children", []) for found in operators(child))]


def profiles(driver) -> dict[str, tuple[int, list[str]]]:
    """The database hits of each procedure's statement, and its operators that scan."""
    [(a, b)] = driver.execute_query(PAIR + "RETURN elementId(a), elementId(b)").records
    common = {"node": a, "other": b, "source": a, "target": b, "by": "", "limit": 100, "config": {}}
    found = {}
    with driver.session() as session, session.begin_transaction() as tx:
        for call, (name, parameters) in PROCEDURES.items():
            result = tx.run("PROFILE " + statement(f"procedures/{name}"), common | parameters)
            steps = operators(result.consume().profile)
            scans = [step["operatorType"] for step in steps if "Scan" in step["operatorType"]]
            found[call] = sum(step["dbHits"] for step in steps), scans
        tx.rollback()
    return found


def milliseconds(driver) -> dict[str, float]:
    """Median times over Bolt. Each round is rolled back, so all meet the same data."""
    calls = {call: f"sameas.{call}" for call in PROCEDURES} | {CONTROL: "db.ping() YIELD success"}
    times = defaultdict(list)
    with driver.session() as session:
        for _ in range(CALLS):
            with session.begin_transaction() as tx:
                for call, text in calls.items():
                    start = perf_counter()
                    tx.run(f"{PAIR} CALL {text} RETURN count(*)").consume()
                    times[call].append(1000 * (perf_counter() - start))
                tx.rollback()
    return {call: median(taken) for call, taken in times.items()}


def main() -> None:
    rows = defaultdict(list)
    with scratch_server(), connect() as driver:
        for start, size in zip((0, *SIZES), SIZES, strict=False):
            grow(driver, start, size)
            if not start:
                milliseconds(driver)  # Warms the JVM.
            times = milliseconds(driver)
            for call, (hits, scans) in ({CONTROL: (0, [])} | profiles(driver)).items():
                rows[call].append(f"{times[call]:6.1f} ms {hits:5} hits {len(scans)} scans")
    print(" " * 16, *(f"{size:>20,} pairs   " for size in SIZES))
    for call, cells in rows.items():
        print(f"{call.partition('(')[0]:16}", *cells)


if __name__ == "__main__":
    main()

from sameas.connection import connect
from sameas.testing import empty_database


def test_emptying_removes_data_and_the_schema_that_a_test_made(sameas_driver):
    sameas_driver.execute_query("CREATE CONSTRAINT `odd ``one` FOR (c:City) REQUIRE c.id IS UNIQUE")
    sameas_driver.execute_query("CREATE INDEX FOR (c:City) ON (c.name)")
    sameas_driver.execute_query("CREATE (:City {id: 1})-[:NEAR]->(:City {id: 2})")

    empty_database(sameas_driver)

    assert not sameas_driver.execute_query("MATCH (n) RETURN n").records
    assert not sameas_driver.execute_query("SHOW INDEXES WHERE 'City' IN labelsOrTypes").records


def test_connect_reaches_the_database_of_the_fixture(sameas_driver):
    sameas_driver.execute_query("CREATE (:City {name: 'Köln'})")
    with connect() as driver:
        assert driver.execute_query("MATCH (c:City) RETURN c.name").records[0].value() == "Köln"

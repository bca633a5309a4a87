"""Connect to the user's Neo4j, or else to the local one."""

import os
from urllib.parse import urlsplit

import neo4j
from neo4j.exceptions import AuthError, ConfigurationError, DriverError, Neo4jError

from sameas.server import LocalServer, Login
from sameas_cypher import statement
from sameas_loaders.errors import SameasError

# It does not quote the URI, which may hold a password.
_BAD_URI = (
    "NEO4J_URI must look like neo4j://host:7687, neo4j+s://host or bolt://host:7687. "
    "The login goes in NEO4J_USERNAME and NEO4J_PASSWORD."
)


def connect() -> neo4j.Driver:
    """Return a driver that is known to work. The caller closes it.

    NEO4J_URI, NEO4J_USERNAME, NEO4J_PASSWORD and NEO4J_DATABASE name the server. Without
    NEO4J_URI it is the local one, which starts on demand.
    """
    login = _users_login() or LocalServer().start()
    try:
        driver = login.driver()
    except (ConfigurationError, ValueError):
        raise SameasError(_BAD_URI) from None
    database = os.environ.get("NEO4J_DATABASE") or None
    try:
        with driver.session(database=database) as session:
            session.run(statement("server/ping")).consume()
    except (DriverError, Neo4jError, ValueError) as error:
        driver.close()
        raise SameasError(_explain(error, login, database)) from error
    return driver


def _users_login() -> Login | None:
    uri = os.environ.get("NEO4J_URI")
    if not uri:
        return None
    try:
        parts = urlsplit(uri)
        # Without a host the driver would try localhost. Reading the port checks it.
        valid = uri.startswith(("bolt", "neo4j")) and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid or "@" in uri:
        raise SameasError(_BAD_URI)
    username = os.environ.get("NEO4J_USERNAME") or "neo4j"
    return Login(uri, username, os.environ.get("NEO4J_PASSWORD", ""))


def _explain(error: Exception, login: Login, database: str | None) -> str:
    server = f"Neo4j at {login.uri.partition('?')[0]}"
    if isinstance(error, AuthError):
        return (
            f"{server} refused the password of user {login.username!r}. "
            "Check NEO4J_USERNAME and NEO4J_PASSWORD."
        )
    if isinstance(error, Neo4jError):
        if error.code == "Neo.ClientError.Database.DatabaseNotFound":
            return f"{server} has no database {database!r}. Check NEO4J_DATABASE."
        return f"{server} refused the connection: {' '.join(error.message.split())}"
    return f"Cannot reach {server}. Check that it is running, and that NEO4J_URI is right."

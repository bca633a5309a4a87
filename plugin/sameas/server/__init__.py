"""A real Neo4j on this machine, for users who name no server of their own."""

from sameas.server.local import LocalServer
from sameas.server.login import Login
from sameas.server.procedures import write_jar

__all__ = ["LocalServer", "Login", "write_jar"]

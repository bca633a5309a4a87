"""How to reach a server."""

from dataclasses import dataclass, field

import neo4j


@dataclass(frozen=True)
class Login:
    uri: str
    username: str = "neo4j"
    password: str = field(default="", repr=False)

    def driver(self) -> neo4j.Driver:
        return neo4j.GraphDatabase.driver(
            self.uri,
            auth=(self.username, self.password) if self.password else None,
            connection_timeout=10,
            connection_acquisition_timeout=20,
            notifications_min_severity="OFF",
            telemetry_disabled=True,
        )

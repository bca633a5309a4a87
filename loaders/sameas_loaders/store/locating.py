"""From keys to element ids and back. An element id holds for one transaction only."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Protocol

from neo4j import Driver

from sameas_cypher import statement
from sameas_loaders.store import export, journal
from sameas_loaders.store.database import Tx, batches, run
from sameas_loaders.store.definition import Definition, content_key


class Locator(Protocol):
    def locate(self, tx: Tx, keys: Iterable[str]) -> dict[str, str]:
        """Map keys to element ids, leaving out nodes that have gone or (keyless) changed."""

    def identify(self, tx: Tx, ids: Iterable[str]) -> dict[str, str]:
        """Map element ids to keys, leaving out nodes that are not in the graph."""


def locator(driver: Driver, name: str) -> Locator:
    """Find a few nodes of a graph without reading all of it."""
    info = journal.settled(driver, name)
    if info.kind == "loaded":
        return LoadedLocator(name)
    return DefinedLocator(Definition.parse(info.layout))


@dataclass(frozen=True)
class LoadedLocator:
    graph: str

    def locate(self, tx: Tx, keys: Iterable[str]) -> dict[str, str]:
        return self._map(tx, "graphs/locate_loaded", keys)

    def identify(self, tx: Tx, ids: Iterable[str]) -> dict[str, str]:
        return self._map(tx, "graphs/identify_loaded", ids)

    def _map(self, tx: Tx, name: str, given: Iterable[str]) -> dict[str, str]:
        found: dict[str, str] = {}
        for batch in batches(list(set(given))):
            [columns] = run(tx, name, graph=self.graph, given=batch)
            found.update(zip(*columns, strict=True))
        return found


@dataclass(frozen=True)
class DefinedLocator:
    definition: Definition
    last_seen: Mapping[str, str] = field(default_factory=dict)
    """Each key's element id when the graph was read: a hint, which is always checked."""

    def locate(self, tx: Tx, keys: Iterable[str]) -> dict[str, str]:
        wanted = set(keys)
        # A keyless node's key starts with its element id.
        hints = {self.last_seen.get(key) or key.rpartition("#")[0] for key in wanted}
        found = self._keys(tx, hints, wanted)
        if self.definition.key and (missing := wanted.difference(found.values())):
            search = statement("graphs/search_defined", labels=self.definition.label_expression)
            ids = tx.run(search, property=self.definition.key, keys=list(missing)).value()
            found |= self._keys(tx, ids, missing)
        uses = Counter(found.values())
        return {key: id_ for id_, key in found.items() if uses[key] == 1}

    def identify(self, tx: Tx, ids: Iterable[str]) -> dict[str, str]:
        keys = {}
        for id_, node in export.members(tx, self.definition, list(set(ids))).items():
            key = self.definition.own_key(node)
            shared = id_ in self._keyless and key not in self.last_seen
            keys[id_] = key if key and not shared else content_key(id_, node)
        return keys

    def _keys(self, tx: Tx, ids: Iterable[str], wanted: set[str]) -> dict[str, str]:
        return {
            id_: key
            for id_, node in export.members(tx, self.definition, list(ids)).items()
            if (key := self.definition.own_key(node) or "") in wanted
            or (key := content_key(id_, node)) in wanted
        }

    @cached_property
    def _keyless(self) -> set[str]:
        return {id_ for key, id_ in self.last_seen.items() if key.startswith(f"{id_}#")}

"""All that a run depends on, read from the database, and the engine's answer to it."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from importlib.metadata import version
from typing import Any

import polars as pl
from neo4j import Driver
from xxhash import xxh3_128

from sameas.links import incremental
from sameas.links.pair import Pair
from sameas.links.proposals import Pairs
from sameas.links.runs import RunRecord, read_table
from sameas.results import Alignment
from sameas.settings import Knowledge, Settings
from sameas_loaders.errors import SameasError
from sameas_loaders.graph import Graph
from sameas_loaders.store import database, read_graph

VERSION = version("sameas")


@dataclass(frozen=True)
class Inputs:
    pair: Pair
    graphs: tuple[Graph, Graph]
    settings: Settings
    decided: Knowledge
    """What people have recorded in the database."""
    seeds: Pairs
    """The caller's seeds that are in the graphs, and that no decision overrules."""

    @classmethod
    def read(
        cls,
        driver: Driver,
        names: tuple[str, str],
        settings: Settings,
        seeds: Iterable[tuple[str, str]],
    ) -> "Inputs":
        stored = {name: read_graph(driver, name) for name in dict.fromkeys(names)}
        for name, item in stored.items():
            if not item.graph:
                raise SameasError(f"The graph {name!r} is empty. Its links stay as they are.")
        pair = Pair.of(stored[names[0]], stored[names[1]])
        source, target = (stored[name].graph for name in names)
        given = {(s, t) for s, t in seeds}
        present = {(s, t) for s, t in given if s in source.positions and t in target.positions}
        if given and not present:
            raise SameasError(
                f"No seed joins a key of {names[0]!r} to a key of {names[1]!r}. "
                f"One of them is {min(given)}."
            )
        decided = database.read(driver, pair.decisions)
        taken = [{keys[side] for keys in decided.seeds} for side in (0, 1)]
        free = frozenset(
            (s, t)
            for s, t in present - decided.rejected
            if s not in taken[0] and (settings.many_to_one or t not in taken[1])
        )
        return cls(pair, (source, target), settings, decided, free)

    @cached_property
    def knowledge(self) -> Knowledge:
        return replace(self.decided, seeds=self.decided.seeds | self.seeds)

    @cached_property
    def entities(self) -> pl.DataFrame:
        return incremental.fingerprints(self.graphs, self.knowledge)

    @cached_property
    def digest(self) -> str:
        recipe = [self.pair.source, self.pair.target, _decisive(asdict(self.settings)), VERSION]
        digest = xxh3_128(json.dumps(recipe).encode())
        digest.update(self.entities.select("content", "edges").to_numpy().tobytes())
        return digest.hexdigest()

    def solve(self, driver: Driver, base: RunRecord | None) -> tuple[Alignment, int]:
        """Align the graphs, but for what `base` has settled, and count the entities worked on."""
        before = None
        if base and self._continues(base):
            before = read_table(driver, base, "entities"), read_table(driver, base, "candidates")
        return incremental.realign(
            self.graphs, self.settings, self.knowledge, self.entities, before
        )

    def _continues(self, run: RunRecord) -> bool:
        # Untouched links take their entities out of the search, which is right only one to one.
        one_to_one = not self.settings.many_to_one and self.pair.source != self.pair.target
        before = run.source, run.version, _decisive(run.settings)
        return one_to_one and before == (
            self.pair.source,
            VERSION,
            _decisive(asdict(self.settings)),
        )


def _decisive(settings: dict[str, Any]) -> str:
    """The settings that can change a link."""
    return json.dumps({**settings, "device": None, "top_k": None}, sort_keys=True)

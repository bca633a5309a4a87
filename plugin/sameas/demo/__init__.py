"""A small world in three languages, loaded and aligned from start to end."""

from dataclasses import dataclass
from itertools import count
from pathlib import Path
from string import Template

import polars as pl
from neo4j import Driver

from sameas import graphs, links
from sameas.settings import Settings
from sameas_loaders.readers import read_files
from sameas_loaders.store import catalog, read_graph

FOLDER = Path(__file__).parent
LANGUAGES = ("en", "de", "ru")


@dataclass(frozen=True)
class Demo:
    graphs: dict[str, str]
    """The name of each language's graph."""
    links: dict[str, pl.DataFrame]
    """The stored links from English to each other language."""
    statement: str
    """A procedure call to try."""

    def rows(self) -> list[tuple[str, ...]]:
        """Each English name beside its partners' names. An entity without a partner has ""."""
        partners = [
            {
                row["source"]: f"{row['target_name']} ({row['confidence']:.2f})"
                for row in table.filter(status="linked").iter_rows(named=True)
            }
            for table in self.links.values()
        ]
        entities = sorted(read_files([file_of("en")]).entities, key=lambda entity: entity.name)
        return [(e.name, *(found.get(e.key, "") for found in partners)) for e in entities]


def file_of(language: str) -> Path:
    return FOLDER / f"{language}.ttl"


def run_demo(driver: Driver, settings: Settings = Settings()) -> Demo:
    """Load the three graphs and align English with the others. A second run changes nothing."""
    names = {language: _graph_name(driver, language) for language in LANGUAGES}
    for language, name in names.items():
        graphs.load(driver, file_of(language), name)
    found = {}
    for language in LANGUAGES[1:]:
        links.align(driver, names["en"], names[language], settings)
        found[language] = links.stored_links(driver, names["en"], names[language])
    statement = Template((FOLDER / "matches.cypher").read_text(encoding="utf-8"))
    return Demo(names, found, statement.substitute(graph=names["en"]).strip())


def _graph_name(driver: Driver, language: str) -> str:
    """The first name that is free, or that holds just what an earlier demo left there."""
    taken, ours = catalog.everything(driver), read_files([file_of(language)])

    def is_ours(info: catalog.GraphInfo) -> bool:
        if (info.kind, info.entities, info.triples) != ("loaded", len(ours), len(ours.triples)):
            return False
        return set(read_graph(driver, info.name).graph.entities) == set(ours.entities)

    names = (f"demo_{language}{f'_{n}' if n > 1 else ''}" for n in count(1))
    return next(name for name in names if name not in taken or is_ours(taken[name]))

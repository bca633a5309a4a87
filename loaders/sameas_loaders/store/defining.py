"""Making a graph from nodes that are already in the database."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial

from neo4j import Driver

from sameas_loaders.errors import SameasError, unknown
from sameas_loaders.names import (
    choose_key,
    choose_names,
    key_properties,
    name_properties,
    name_role,
    readable_name,
    tagged_name,
)
from sameas_loaders.store import catalog, database, export, journal
from sameas_loaders.store.catalog import GraphInfo
from sameas_loaders.store.definition import Definition, texts
from sameas_loaders.store.nodes import Node

SAMPLE = 2000


@dataclass(frozen=True)
class Defined:
    graph: str
    definition: Definition
    entities: int
    triples: int
    keyless: int
    """Nodes that are known by their element id and their content."""
    nameless: int


def define_graph(
    driver: Driver, name: str, labels: Sequence[str], key: str | None, names: Sequence[str]
) -> Defined:
    """Record which nodes make up a graph, and propose the `key` and `names` that are not given."""
    catalog.check_name(name)
    database.prepare(driver)
    selection = Definition(list(dict.fromkeys(labels)), None, {})
    _check_labels(driver, selection.labels)

    def survey(tx: database.Tx) -> tuple[dict[str, Node], int]:
        nodes = export.defined_nodes(tx, selection)
        return nodes, len(export.edges(tx, list(nodes), loaded=False)[1])

    by_id, triples = database.read(driver, survey)
    nodes = list(by_id.values())
    groups = {label: [n for n in nodes if label in n.labels] for label in selection.labels}
    for label, group in groups.items():
        if not group:
            raise SameasError(
                f"No node of your own has the label {label!r}. Nodes that `sameas load` made "
                "are in a graph already, and text chunks are left out."
            )
    key = _checked_key(nodes, key) if key else _proposed_key(nodes)
    definition = Definition(selection.labels, key, _names(groups, key, names))
    info = GraphInfo(
        name,
        "defined",
        definition.dump(),
        journal.new_revision(),
        entities=len(nodes),
        triples=triples,
        labels=definition.labels,
    )
    with journal.exclusive(driver, name) as old:
        if old and old.kind != "defined":
            raise SameasError(
                f"The graph {name!r} was loaded from files. Choose another name, or drop it first."
            )
        database.write(driver, partial(catalog.save, info=info))
    keyless = sum(definition.own_key(node) is None for node in nodes)
    nameless = sum(not definition.names_of(node) for node in nodes)
    return Defined(name, definition, len(nodes), triples, keyless, nameless)


def _check_labels(driver: Driver, labels: Sequence[str]) -> None:
    if not labels:
        raise SameasError("Name at least one label.")
    [(known,)] = database.fetch(driver, "graphs/list_labels")
    if problems := [unknown("label", label, known) for label in labels if label not in known]:
        raise SameasError("\n".join(problems))


def _checked_key(nodes: list[Node], key: str) -> str:
    _check_property(key, nodes)
    uses = Counter(filter(None, _key_column(nodes, key)))
    if not uses:
        raise SameasError(f"The property {key!r} holds no text or whole numbers, as a key must.")
    [(value, count)] = uses.most_common(1)
    if count > 1:
        raise SameasError(
            f"The property {key!r} cannot be the key: {count:,} nodes have the value {value!r}. "
            "Choose another, or leave the key out."
        )
    return key


def _proposed_key(nodes: list[Node]) -> str | None:
    candidates = key_properties(sorted(nodes[0].properties))
    return choose_key({key: _key_column(nodes, key) for key in candidates})


def _key_column(nodes: list[Node], key: str) -> list[str | None]:
    return list(map(Definition([], key, {}).own_key, nodes))


def _names(
    groups: dict[str, list[Node]], key: str | None, given: Sequence[str]
) -> dict[str, list[str]]:
    """Give each label the properties named for it, as `title` or `Movie.title`, or propose some."""
    properties = {label: _properties(nodes) for label, nodes in groups.items()}
    chosen: dict[str, list[str]] = {label: [] for label in groups}
    for wish in dict.fromkeys(given):
        places = [(label, wish) for label in groups if wish in properties[label]]
        label, _, name = wish.partition(".")
        if not places and label in groups:
            _check_property(name, groups[label])
            places = [(label, name)]
        elif not places:
            _check_property(wish, [node for nodes in groups.values() for node in nodes])
        for label, name in places:
            chosen[label].append(name)
    # With `name` and `title` for people and films, a person's title is not their name.
    sole = {names[0] for names in chosen.values() if len(names) == 1}.intersection(given)
    for label, names in chosen.items():
        if best := name_properties(names):
            chosen[label] = [name for name in names if name in best or name not in sole]
    for label, nodes in groups.items():
        if not chosen[label]:
            chosen[label] = _proposed_names(nodes, key)
            chosen = _names_of_the_rest(nodes, chosen[label]) | chosen
    return dict(sorted(chosen.items()))


def _proposed_names(nodes: list[Node], key: str | None) -> list[str]:
    properties = _properties(nodes)
    if name_properties(properties):
        called = sorted(name for name in properties if name_role(name)[0] is not None)
        if chosen := choose_names({name: [_first_text(n, name) for n in nodes] for name in called}):
            return chosen
    sample = nodes[:: len(nodes) // SAMPLE + 1]
    columns = {name: [_first_text(node, name) for node in sample] for name in sorted(properties)}
    # LangChain keeps the name in `id`, so there it needs no more than a few words.
    worded = [text for text in columns.get("id", ()) if text and readable_name(text)]
    if "__Entity__" in sample[0].labels and len(worded) >= len(sample) / 4:
        return ["id"]
    iris = [iri for iri in columns.get(key or "", ()) if iri and "://" in iri]
    if sum(bool(readable_name(iri)) for iri in iris) > len(sample) / 2:
        return []
    return choose_names(columns)


def _names_of_the_rest(nodes: list[Node], names: list[str]) -> dict[str, list[str]]:
    """Under one label such as `Resource`, books may have a title where people have a name."""
    named, nameless = set[str](), defaultdict[str, set[str]](set)
    for node in nodes:
        if node.properties.keys().isdisjoint(names):
            for label in node.labels:
                nameless[label].update(node.properties)
        else:
            named.update(node.labels)
    found = {label: name_properties(sorted(nameless[label])) for label in nameless.keys() - named}
    return {label: properties for label, properties in found.items() if properties}


def _first_text(node: Node, name: str) -> str | None:
    value = node.properties.get(name)
    found = texts(value) if isinstance(value, str | list) else ()
    return tagged_name(found[0]).text if found else None


def _properties(nodes: Iterable[Node]) -> set[str]:
    return {name for node in nodes for name in node.properties}


def _check_property(name: str, nodes: Iterable[Node]) -> None:
    if name not in (known := _properties(nodes)):
        raise SameasError(unknown("property", name, known))

"""The values that Cypher returns, as text for people."""

import json

from neo4j.graph import Node, Path, Relationship
from neo4j.spatial import Point

from sameas_cypher import escape


def display(value: object) -> str:
    """Text as it is, null as nothing, and the rest much as Cypher spells it."""
    if value is None:
        return ""
    return value if isinstance(value, str) else _literal(value)


def _literal(value: object) -> str:
    match value:
        case Node():
            return f"({_element(sorted(value.labels), dict(value))})"
        case Relationship():
            return f"[{_element([value.type], dict(value))}]"
        case Path():
            text = _literal(value.start_node)
            for edge, node in zip(value.relationships, value.nodes[1:], strict=True):
                arrow = "-{}->" if edge.end_node == node else "<-{}-"
                text += arrow.format(_literal(edge)) + _literal(node)
            return text
        case Point():
            return f"point({_literal(dict(zip('xyz', value, strict=False), srid=value.srid))})"
        case dict():
            items = (f"{_name(key)}: {_literal(item)}" for key, item in sorted(value.items()))
            return f"{{{', '.join(items)}}}"
        case list():
            return f"[{', '.join(map(_literal, value))}]"
        case bytes() | bytearray():
            return f"0x{value.hex()}"
        case None | bool() | str():
            return json.dumps(value, ensure_ascii=False)
    return str(value)


def _element(labels: list[str], properties: dict[str, object]) -> str:
    head = "".join(f":{_name(label)}" for label in labels)
    return f"{head} {_literal(properties) if properties else ''}".strip()


def _name(name: str) -> str:
    return name if name.isidentifier() else escape(name)

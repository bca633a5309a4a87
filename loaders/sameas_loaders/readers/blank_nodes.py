"""Keys for blank nodes that come from their content, since their labels mean nothing."""

from collections import Counter, defaultdict
from hashlib import blake2b

import polars as pl

from sameas_loaders.readers.statements import Statements

ROUNDS = 16


def rename_blank_nodes(statements: Statements) -> None:
    keys = _content_keys(statements)
    if not keys:
        return
    statements.links = statements.links.with_columns(pl.col("head", "tail").replace(keys))
    for rows in statements.literals.values():
        rows[:] = [(keys.get(key, key), text, language) for key, text, language in rows]


def _content_keys(statements: Statements) -> dict[str, str]:
    """Hash each blank node with ever more of its surroundings, until it stands apart."""
    facts: dict[str, set[tuple[str, str]]] = defaultdict(set)
    blank = pl.any_horizontal(pl.col("head", "tail").str.starts_with("_"))
    for head, predicate, tail in statements.links.filter(blank).iter_rows():
        if head[0] == "_":
            facts[head].add((f">{predicate}", tail))
        if tail[0] == "_":
            facts[tail].add((f"<{predicate}", head))
    for predicate, rows in statements.literals.items():
        for key, text, language in rows:
            if key[0] == "_":
                facts[key].add((f"@{language} {predicate} {text}", ""))

    hashes = dict.fromkeys(facts, "")
    alike = list(facts)
    for _ in range(ROUNDS):
        hashes |= {
            node: _digest(sorted((fact, hashes.get(other, other)) for fact, other in facts[node]))
            for node in alike
        }
        counts = Counter(hashes[node] for node in alike)
        alike = [node for node in alike if counts[hashes[node]] > 1]

    # Nothing tells the remaining twins apart, so it does not matter which gets which number.
    seen: Counter[str] = Counter()
    keys = {}
    for node, digest in hashes.items():
        seen[digest] += 1
        keys[node] = f"_:{digest}" + (f"-{seen[digest]}" if seen[digest] > 1 else "")
    return keys


def _digest(facts: list[tuple[str, str]]) -> str:
    return blake2b(repr(facts).encode(), digest_size=10).hexdigest()

"""The three kinds of error in names that ERAlign's Appendix C lists."""

import random
from dataclasses import replace

from sameas_loaders.graph import Graph

# The paper's own list of sounds that translation confuses.
SOUNDS = (
    "intu/into o/oe li/ri ty/ti cu/ka ca/ka ar/al tic/th se/th nes/nais ud/ade Ji/Gi fi/fy ps/pus "
    "er/ar our/ur ar/ur la/ra ei/ee ny/ni ew/ou ar/or or/ol ol/oul ry/ly wi/wy ic/ik"
)
SWAPS = [pair.split("/")[::way] for pair in SOUNDS.split() for way in (1, -1)]


def with_noise(graph: Graph, share: float) -> Graph:
    """Give one error each to that share of the entity and relation names."""
    entities = [
        item._replace(names=tuple(n._replace(text=noisy(n.text, share)) for n in item.names))
        for item in graph.entities
    ]
    relations = [item._replace(name=noisy(item.name, share)) for item in graph.relations]
    return replace(graph, entities=entities, relations=relations)


def noisy(name: str, share: float) -> str:
    """The name seeds its own luck, so a larger share only adds errors."""
    luck = random.Random(name)
    if not name or luck.random() >= share:
        return name
    phonetic = [name.replace(old, new, 1) for old, new in SWAPS if old in name]
    missing = [name.removesuffix("s"), name.removesuffix("e"), name.replace(" ", "", 1)]
    kinds = phonetic, [text for text in missing if text not in ("", name)], [name + "s", name + "e"]
    return luck.choice(luck.choice([kind for kind in kinds if kind]))

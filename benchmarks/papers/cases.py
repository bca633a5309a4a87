"""The inputs of the tables: a benchmark, and what is done to it first."""

import random
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from benchmarks.datasets import FOLDERS, World, dataset
from benchmarks.papers.noise import with_noise
from sameas.exchange import read_pairs
from sameas_loaders.readers import read_files

OTHERS = {
    "dwy": ("dwy100k_names", "ent_ids_1", "ent_ids_2", "ref_ent_ids"),
    "persons": ("oaei2010/persons", "source.nt", "target.nt", "gold.tsv"),
    "restaurants": ("oaei2010/restaurants", "source.nt", "target.nt", "gold.tsv"),
}


@dataclass(frozen=True)
class Case:
    name: str
    translated: bool = True
    dropped: float = 0
    """The share of the target's triples that is left out."""
    noise: float = 0
    """The share of the source's names that get an error."""
    size: int = 0
    """How many gold pairs are kept, with nothing else, or 0 for the whole graphs."""

    def world(self, data: Path) -> World:
        world = self._read(data)
        if self.size:
            kept = random.Random(0).sample(sorted(world.gold), len(world.gold))[: self.size]
            world = world.keeping({end for pair in kept for end in enumerate(pair)})
        if self.dropped:
            triples = world.target.triples
            kept = np.random.default_rng(0).permutation(len(triples)) >= self.dropped * len(triples)
            world = replace(world, target=replace(world.target, triples=triples[kept]))
        return replace(world, source=with_noise(world.source, self.noise)) if self.noise else world

    def relation_gold(self, data: Path) -> list[tuple[str, str]]:
        file = data / FOLDERS[self.name] / "ref_r_ids"
        return read_pairs(file) if file.exists() else []

    def _read(self, data: Path) -> World:
        if self.name in FOLDERS:
            return dataset(data, self.name, self.translated)
        folder, *files = OTHERS[self.name]
        source, target, gold = (data / folder / file for file in files)
        return World(read_files([source]), read_files([target]), read_pairs(gold))

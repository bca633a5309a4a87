import random
from string import ascii_lowercase

import numpy as np
from xxhash import xxh3_64_intdigest

from sameas.engine.arrays import unit_rows

_chance = random.Random(0)
WORDS = ["".join(_chance.choices(ascii_lowercase, k=7)) for _ in range(3000)]


def unrelated_vectors(texts):
    """An encoder under which only equal texts are alike."""
    rngs = (np.random.default_rng(xxh3_64_intdigest(text.encode())) for text in texts)
    return unit_rows(np.array([rng.standard_normal(32) for rng in rngs])).astype(np.float16)


def near_copies(count, width):
    """Vectors around 100 topics, and a noisy copy of each."""
    rng = np.random.default_rng(0)
    items = rng.standard_normal((100, width))[rng.integers(0, 100, count)]
    items += rng.standard_normal(items.shape)
    return unit_rows(items + 0.4 * rng.standard_normal(items.shape)), unit_rows(items)

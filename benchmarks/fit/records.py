"""Invented tables of people, firms, products and events.

No benchmark with two languages has attribute values, typing errors or near namesakes, so the
scorer learns about those here.
"""

import random
import string
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from benchmarks.datasets import World, thinned
from benchmarks.fit.scenarios import OVERLAPS, SMALL_OVERLAPS, merged
from sameas_loaders.graph import Attribute, Graph, Name, Relation, entity

SIZES = {(1, 12): 130, (12, 200): 70, (200, 1200): 24}
ONSETS = "b c d f g h j k l m n p r s t v w z br ch cl dr gr sh st tr".split()
RHYMES = "a e i o u an en in on ar er or el al is us et ay".split()
FIRMS = "Ltd Inc GmbH Group Systems Trading Foods Bank Cafe Grill Motors Holdings".split()
GOODS = "Valve Drill Cable Monitor Filter Sensor Router Lamp Chair Bearing".split()
EVENTS = "Open Festival Marathon Election League Summit Awards Trophy".split()
Maker = Callable[[], str]


@dataclass
class Column:
    names: tuple[str, str]
    """What each side calls it, or "" where a side lacks it."""
    make: Maker
    missing: float
    mistyped: float
    changed: float
    is_edge: bool = False


def records() -> Iterator[World]:
    rng = random.Random(0)
    for (least, most), count in SIZES.items():
        for _ in range(count):
            world = Tables(rng).world(round(least * (most / least) ** rng.random()))
            if len(world.source) and len(world.target):
                yield world
                if rng.random() < 0.3:
                    yield merged(world, rng)


class Tables:
    def __init__(self, rng: random.Random) -> None:
        self.rng = rng

    def world(self, size: int) -> World:
        rng = self.rng
        name = self.namer(size)
        columns = [self.column(i, size) for i in range(rng.choice([0, 0, 1, 1, 2, 3, 4, 6]))]
        if len(columns) > 2 and rng.random() < 0.3:
            name = str
        things = self.things(size, name, columns)
        pairs = [(f"t{i}", f"t{i}") for i in range(size)]
        keys = thinned(
            pairs,
            rng.choice(SMALL_OVERLAPS if size < 12 else OVERLAPS),
            rng,
            rng.choice([0.5, 0.5, 0.1]),
        )
        sloppiness = rng.choice([0, 0, 0, 0.05, 0.3])
        source, target = (
            self.graph(
                {
                    key: thing
                    for (key, _), thing in zip(pairs, things, strict=True)
                    if (side, key) in keys
                },
                columns,
                side,
                sloppiness * side,
            )
            for side in (0, 1)
        )
        return World(source, target, [(key, key) for key in source.keys if key in target.positions])

    def things(self, size: int, name: Maker, columns: list[Column]) -> list[list[str]]:
        """Some are relatives of an earlier one: nearly its name, and some of its values."""
        rng, things = self.rng, []
        related, namesakes = rng.choice([0, 0.1, 0.4]), rng.choice([0, 0, 0, 0.15]) * bool(columns)
        for _ in range(size):
            thing = [name(), *(column.make() for column in columns)]
            if things and thing[0] and rng.random() < namesakes:
                thing[0] = rng.choice(things)[0]
            elif things and rng.random() < related:
                kin = rng.choice(things)
                kept = [
                    kin[i]
                    if column.names[0].startswith(("place", "kind", "street", "owner"))
                    and rng.random() < 0.6
                    else thing[i]
                    for i, column in enumerate(columns, 1)
                ]
                thing = [self.near(kin[0], thing[0]), *kept]
            things.append(thing)
        return things

    def graph(
        self, things: dict[str, list[str]], columns: list[Column], side: int, sloppiness: float
    ) -> Graph:
        rng, entities, edges = self.rng, {}, []
        for key, (name, *values) in things.items():
            attributes = []
            for column, value in zip(columns, values, strict=True):
                if not column.names[side] or rng.random() < column.missing:
                    continue
                value = column.make() if side and rng.random() < column.changed else value
                if column.is_edge:
                    entities[value] = entity(value, [Name(value)])
                    edges.append((key, Relation(column.names[side], column.names[side]), value))
                else:
                    value = self.typo(value) if side and rng.random() < column.mistyped else value
                    attributes.append(Attribute(column.names[side], value))
            name = self.respelled(name) if name and rng.random() < sloppiness else name
            entities[key] = entity(key, [Name(name)] if name else [], (), attributes)
        return Graph.of(entities.values(), edges)

    def namer(self, size: int) -> Maker:
        rng, word = self.rng, self.word
        given, family = self.pool(word, 300 + size), self.pool(word, 500 + 3 * size)
        start, span = rng.choice([(0xAC00, 11_000), (0x4E00, 3000)])
        syllable = self.pool(lambda: chr(start + rng.randrange(span)), 400)
        series = self.pool(
            lambda: f"{rng.choice(GOODS)} {''.join(rng.choices(string.ascii_uppercase, k=2))}",
            3 + size // 5,
        )
        event = self.pool(lambda: f"{word()} {rng.choice(EVENTS)}", 3 + size)
        makers = [
            lambda: f"{given()} {family()}",
            lambda: f"{given()} {family()}",
            lambda: f"{word()} {rng.choice(FIRMS)}",
            lambda: " ".join(word() for _ in range(rng.randint(1, 2))),
            lambda: f"{series()}-{rng.randrange(100, 9999)}",
            lambda: f"{rng.randrange(1950, 2025)} {event()}",
            lambda: syllable() + syllable() + syllable(),
        ]
        chosen = rng.sample(makers, rng.choice([1, 1, 3]))
        return lambda: rng.choice(chosen)()

    def column(self, number: int, size: int) -> Column:
        rng, word = self.rng, self.word
        road = self.pool(word, 10 + size)
        kinds = {
            "code": lambda: f"{rng.randrange(10**6, 10**8)}",
            "phone": lambda: (
                f"{rng.randrange(200, 205)}-{rng.randrange(100, 999)}-{rng.randrange(1000, 9999)}"
            ),
            "date": lambda: (
                f"{rng.randrange(1930, 2020)}-{rng.randrange(1, 13):02}-{rng.randrange(1, 29):02}"
            ),
            "amount": lambda: str(int(rng.lognormvariate(4, 1))),
            "street": lambda: f"{rng.randrange(1, 300)} {road()} Street",
            "place": self.pool(word, rng.choice([30, 300])),
            "kind": self.pool(word, rng.choice([2, 8, 20])),
            "owner": self.pool(
                lambda: f"{word()} {rng.choice(FIRMS)}", 4 + size // rng.choice([1, 10])
            ),
        }
        kind = rng.choice([*kinds, "place", "owner"])
        name = kind + string.ascii_lowercase[number]
        names = name, rng.choice([name, name, name, f"P{number}", f"P{number}", ""])
        changed = rng.choice([0, 0, 0, 0.02, 0.02, 0.1, 0.3, 1])
        return Column(
            names,
            kinds[kind],
            rng.choice([0, 0, 0.1, 0.4]),
            rng.choice([0, 0, 0.05, 0.3]),
            changed,
            kind == "owner",
        )

    def word(self) -> str:
        rng = self.rng
        return "".join(
            rng.choice(ONSETS) + rng.choice(RHYMES) for _ in range(rng.choice([2, 2, 3]))
        ).title()

    def pool(self, make: Maker, size: int) -> Maker:
        """Draws from `size` values, some of which are far more common than others."""
        made: dict[int, str] = {}
        return lambda: made.setdefault(int(size * self.rng.random() ** 2), make())

    def near(self, name: str, fresh: str) -> str:
        """The name of another thing, one number, letter or word away."""
        digits = [i for i, letter in enumerate(name) if letter.isdigit()]
        if digits:
            i = self.rng.choice(digits[-2:])
            return f"{name[:i]}{(int(name[i]) + self.rng.randint(1, 9)) % 10}{name[i + 1 :]}"
        if " " in name and " " in fresh and self.rng.random() < 0.7:
            return f"{fresh.split()[0]} {name.split()[-1]}"
        return name[:-1] + fresh[-1:]

    def respelled(self, name: str) -> str:
        """Another way to write the same thing's name."""
        words = name.split()
        ways = [name.upper(), name.replace(" ", ""), " ".join(words[::-1]), f"The {name}"]
        if name.isascii() and not any(map(str.isdigit, name)):
            ways += [self.typo(name), self.typo(name), self.typo(name)]
            ways += [
                words[0] if words[-1] in FIRMS else f"{name} {self.word()}",
                f"{name[0]}. {words[-1]}",
            ]
        return self.rng.choice(ways)

    def typo(self, text: str) -> str:
        i = self.rng.randrange(len(text))
        return self.rng.choice(
            [
                text[:i] + text[i + 1 :],
                text[:i] + self.rng.choice(text) + text[i + 1 :],
                text[:i] + text[i] + text[i:],
            ]
        )

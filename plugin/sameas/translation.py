"""Names into one language before they are compared: by a table, a local model or a function."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from sameas.text_cache import Batches, cached
from sameas_loaders.errors import SameasError
from sameas_loaders.graph import Entity, Graph, Name, entity
from sameas_loaders.progress import track
from sameas_loaders.readers.grids import TABLE_FORMATS, Row, read_grids
from sameas_loaders.readers.source import format_of

Translate = Callable[[list[str]], Sequence[str]]
"""Gives a translation for each text, or "" for one that should stay as it is."""

HEADINGS = ("text", "original", "name", "source"), ("translation", "translated", "target")
HEADER_ROWS = 20
DIRECTION = re.compile(r"(?s)(.*?)(?::([a-z]{2,3})-([a-z]{2,3}))?\Z")
BATCH = 64
MAX_TOKENS = 64


def translated(graph: Graph, translator: str | Path | Translate) -> Graph:
    """The graph with its entity and relation names translated. Old entity names stay as aliases.

    `translator` is a table of (text, translation) rows, a model as `NAME` or `NAME:en-de`, or a
    function. With a direction, names that are tagged with another language are left alone.
    """
    translate, language = _choose(translator)

    def wanted(name: Name) -> bool:
        return not language or name.language.partition("-")[0] in ("", language)

    names = {name.text for item in graph.entities for name in item.names if wanted(name)}
    texts = sorted(filter(None, names | {relation.name for relation in graph.relations}))
    table = {old: new for old, new in _paired(texts, translate) if new not in ("", old)}

    def renamed(item: Entity) -> Entity:
        changed = [name for name in item.names if wanted(name) and name.text in table]
        kept = [name._replace(alias=name.alias or name in changed) for name in item.names]
        new = [Name(table[name.text], alias=name.alias) for name in changed]
        return entity(item.key, new + kept, item.types, item.attributes) if new else item

    relations = [item._replace(name=table.get(item.name, item.name)) for item in graph.relations]
    return replace(graph, entities=list(map(renamed, graph.entities)), relations=relations)


def remembered(translate: Translate, name: str) -> Translate:
    """The function with a cache on disk under `name`, so that it gets no text twice."""

    def batches(texts: list[str]) -> Batches:
        for start in track(range(0, len(texts), BATCH), "Translating"):
            pairs = _paired(texts[start : start + BATCH], translate)
            yield [(old, new.encode()) for old, new in pairs]

    return lambda texts: _from_cache("function", name, texts, batches)


def _choose(translator: str | Path | Translate) -> tuple[Translate, str]:
    """The function, and the language that it reads if that is known."""
    if callable(translator):
        return translator, ""
    path = Path(translator)
    if path.is_file() or format_of(path) in TABLE_FORMATS:
        table = _read_table(path)
        return (lambda texts: [table.get(text, "") for text in texts]), ""
    model = _Model(*DIRECTION.findall(str(translator))[0])
    direction = model.source, model.target
    return (lambda texts: _from_cache(model.name, direction, texts, model.batches)), model.source


def _paired(texts: list[str], translate: Translate) -> list[tuple[str, str]]:
    results = translate(list(texts)) if texts else []
    if not isinstance(results, list | tuple) or len(results) != len(texts):
        raise SameasError("A translator takes a list of texts and returns a list of as many.")
    if not all(isinstance(result, str) for result in results):
        raise SameasError('A translator must return texts only, and "" where it has none.')
    return list(zip(texts, map(str.strip, results), strict=True))


def _from_cache(
    model: str, variant: object, texts: list[str], compute: Callable[[list[str]], Batches]
) -> list[str]:
    found = cached("translations", model, variant, texts, compute)
    return [found[text].decode() for text in texts]


def _read_table(path: Path) -> Mapping[str, str]:
    grid, table = read_grids(path)[0], dict[str, str]()
    for line, cells in _two_columns(grid.rows):
        if len(cells) < 2 or any(cells[2:]):
            raise SameasError(
                f"{grid.place(line)}: expected a text and its translation. "
                "With more columns, head these two `text` and `translation`."
            )
        if cells[1] and table.setdefault(cells[0], cells[1]) != cells[1]:
            raise SameasError(f"{grid.place(line)}: {cells[0]!r} has another translation above.")
    return table


def _two_columns(rows: list[Row]) -> list[Row]:
    """Those that a header names. Any other header is harmless: no graph has its text."""
    for top, header in enumerate(rows[:HEADER_ROWS], 1):
        places = {cell.casefold(): place for place, cell in enumerate(header.cells)}
        old, new = ([places[word] for word in words if word in places] for words in HEADINGS)
        if old and new:
            filled = ((line, cells + [""] * len(header.cells)) for line, cells in rows[top:])
            return [Row(line, [cells[old[0]], cells[new[0]]]) for line, cells in filled]
    return rows


@dataclass(frozen=True)
class _Model:
    """A sequence-to-sequence model that runs on this machine."""

    name: str
    source: str
    target: str

    def batches(self, texts: list[str]) -> Iterator[list[tuple[str, bytes]]]:
        import torch
        from transformers import AutoModelForSeq2SeqLM, AutoTokenizer
        from transformers.utils import logging

        logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        try:
            tokenizer = AutoTokenizer.from_pretrained(self.name)
            model = AutoModelForSeq2SeqLM.from_pretrained(self.name)
        except (OSError, ValueError, ImportError) as error:
            raise SameasError(
                f"{self.name!r} is neither a table of translations nor a translation model that "
                f"could be loaded. ({str(error).strip().splitlines()[0]})"
            ) from error
        if hasattr(tokenizer, "src_lang"):  # As NLLB, M2M-100 and mBART have.
            raise SameasError(
                f"{self.name!r} needs language codes of its own. Use a model for one direction, "
                "or call this one in a Python function."
            )
        prefix = self._prefix(getattr(model.config, "task_specific_params", None) or {})
        tokens = dict(zip(texts, tokenizer([prefix + t for t in texts])["input_ids"], strict=True))
        # Texts of one length go together, so that no padding can change a translation.
        groups = defaultdict(list)
        for text, ids in tokens.items():
            readable = tokenizer.unk_token_id not in ids and len(ids) <= MAX_TOKENS
            groups[len(ids) if readable else 0].append(text)
        yield [(text, b"") for text in groups.pop(0, [])]
        batches = [g[i : i + BATCH] for g in groups.values() for i in range(0, len(g), BATCH)]
        for batch in track(batches, "Translating"):
            inputs = torch.tensor([tokens[text] for text in batch])
            limits = {"max_length": 2 * inputs.shape[1] + 4, "num_beams": 1, "do_sample": False}
            output = model.generate(inputs, attention_mask=torch.ones_like(inputs), **limits)
            results = tokenizer.batch_decode(output, skip_special_tokens=True)
            yield list(zip(batch, map(str.encode, results), strict=True))

    def _prefix(self, tasks: Mapping[str, Mapping[str, str]]) -> str:
        """Models such as T5 know several directions, and are told which by a prefix."""
        prefixes = {
            task.removeprefix("translation_").replace("_to_", "-"): settings["prefix"]
            for task, settings in tasks.items()
            if task.startswith("translation_") and "prefix" in settings
        }
        direction = f"{self.source}-{self.target}"
        if prefixes and direction not in prefixes:
            choices = ", ".join(f"{self.name}:{known}" for known in prefixes)
            raise SameasError(f"Give the model a direction that it knows: {choices}.")
        return prefixes.get(direction, "")

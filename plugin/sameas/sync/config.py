"""The sync file: which alignments to keep current, and how often."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, TypeAdapter, ValidationError

from sameas.links import Policy
from sameas.links.pair import alignment_name
from sameas.settings import Settings
from sameas_loaders.errors import SameasError, unknown

_TYPES: dict[str, Any] = {
    "every_minutes": Annotated[float, Field(gt=0, strict=True)],
    "alignment": list[dict[str, Any]],
    "source": str,
    "target": str,
    "seeds": Path,
    "max_removal": Annotated[float, Field(ge=0, le=1, strict=True)],
    "keep_runs": Annotated[int, Field(ge=2, strict=True)],
} | {item.name: item.type for item in fields(Settings)}
_TOP_LEVEL = ("every_minutes", "alignment")


@dataclass(frozen=True)
class Task:
    """One alignment to keep current."""

    source: str
    target: str
    settings: Settings = field(default_factory=Settings)
    seeds: Path | None = None
    policy: Policy = field(default_factory=Policy)

    @property
    def name(self) -> str:
        return alignment_name(self.source, self.target)


@dataclass(frozen=True)
class Config:
    tasks: tuple[Task, ...] = ()
    every_minutes: float = 60

    def with_policy(self, **changes: Any) -> "Config":
        tasks = (replace(task, policy=replace(task.policy, **changes)) for task in self.tasks)
        return replace(self, tasks=tuple(tasks))


def read_config(path: Path) -> Config:
    """Read a sync file, and report all that is wrong with it at once."""
    try:
        document = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise SameasError(f"{path}: {getattr(error, 'strerror', None) or error}") from error
    top, problems = checked(document, _TOP_LEVEL)
    tasks: dict[str, Task] = {}
    for number, table in enumerate(top.pop("alignment", []), 1):
        task, found = _task(table, path.parent)
        if task and tasks.setdefault(task.name, task) is not task:
            found.append(f"{task.name} is listed twice. Two graphs have one alignment.")
        problems += [f"alignment {number}: {problem}" for problem in found]
    if problems:
        raise SameasError("\n".join(f"{path}: {problem}" for problem in problems))
    return Config(tuple(tasks.values()), **top)


def checked(table: Mapping[str, Any], allowed: tuple[str, ...]) -> tuple[dict[str, Any], list[str]]:
    """The good values of a table, and what is wrong with each of the others."""
    values, problems = {}, []
    for name, given in table.items():
        try:
            if name not in allowed:
                raise SameasError(unknown("setting", name, allowed))
            value = TypeAdapter(_TYPES[name]).validate_python(given)
            Settings(**_part(Settings, {name: value}))
            values[name] = value
        except ValidationError as error:
            problems.append(f"{name} = {given!r}: {error.errors()[0]['msg']}.")
        except SameasError as error:
            problems.append(str(error))
    return values, problems


def _task(table: dict[str, Any], folder: Path) -> tuple[Task | None, list[str]]:
    values, problems = checked(table, tuple(name for name in _TYPES if name not in _TOP_LEVEL))
    problems += [f"It needs a {name}." for name in ("source", "target") if name not in table]
    seeds = folder / values["seeds"] if "seeds" in values else None
    if seeds and not seeds.is_file():
        problems.append(f"There is no seeds file {seeds}.")
    for name in values.keys() & {"model", "translate"}:  # Each is a name, or else a path.
        if (folder / values[name]).exists():
            values[name] = str((folder / values[name]).absolute())
    if not {"source", "target"} <= values.keys():
        return None, problems
    settings, policy = Settings(**_part(Settings, values)), Policy(**_part(Policy, values))
    return Task(values["source"], values["target"], settings, seeds, policy), problems


def _part(kind: Any, values: dict[str, Any]) -> dict[str, Any]:
    return {item.name: values[item.name] for item in fields(kind) if item.name in values}

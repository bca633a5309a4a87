"""What a user can choose about an alignment."""

from dataclasses import dataclass

from sameas_loaders.errors import SameasError, unknown

METHODS = ("default", "eralign++", "eralign", "udcea", "seu", "lightea", "eva")
SIDES = ("source", "target")
DEFAULT_MODEL = "sentence-transformers/LaBSE"


@dataclass(frozen=True)
class Settings:
    """Plain values only, so that a run can record them and a sync job can repeat them."""

    method: str = "default"
    precision: float = 0.7
    """The least confidence of a link, and so the least share of links that are right."""
    top_k: int = 1
    """Rows for each source entity in a links file."""
    model: str = DEFAULT_MODEL
    """A sentence-transformers model, by name or folder."""
    device: str = "auto"
    translate: str | None = None
    """A table of translations or a translation model, applied to names before encoding."""
    many_to_one: bool = False
    """Let several source entities link to one target."""
    match_types: tuple[tuple[str, str], ...] = ()
    """(source type, target type) pairs. A type that is listed matches only what is listed."""
    identifiers: tuple[tuple[str, str], ...] = ()
    """(source property, target property) pairs. Equal values link, and different ones forbid."""
    ignore: tuple[str, ...] = ()
    """Properties and relations that are no evidence."""

    def __post_init__(self) -> None:
        problems = []
        if self.method not in METHODS:
            problems.append(unknown("method", self.method, METHODS))
        if not 0.6 <= self.precision < 1:
            problems.append(
                f"The precision must be at least 0.6 and under 1, not {self.precision}."
            )
        if not self.model.strip():
            problems.append("The model must be a name or a folder, not empty.")
        if not 1 <= self.top_k <= 100:
            problems.append(f"The top-k must be from 1 to 100, not {self.top_k}.")
        if problems:
            raise SameasError("\n".join(problems))


@dataclass(frozen=True)
class Knowledge:
    """What is known before a run, by the graphs' own keys."""

    seeds: frozenset[tuple[str, str]] = frozenset()
    """Pairs that are the same. They come back as linked, with confidence 1."""
    rejected: frozenset[tuple[str, str]] = frozenset()
    """Pairs that are not. They never come back."""
    focus: tuple[frozenset[str], frozenset[str]] | None = None
    """Source and target keys to find partners for, when not all. The rest is only context."""

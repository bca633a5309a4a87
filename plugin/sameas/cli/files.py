"""Commands about files, and the reading options that `load` and `align --files` share."""

import functools
import inspect
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from sameas_loaders.readers import ReadOptions

app = typer.Typer()

SIDES = ("source", "target")
READING_OPTIONS = {
    "key": ("COLUMN", "The column that identifies a row."),
    "name": ("COLUMN", "A column or property that holds names. Repeat it for several."),
    "language": ("TAG", "Keep only text in this language, and text that states none."),
    "edge": ("START,END[,RELATION]", "The columns of a table of edges."),
    "dates": ("dmy|mdy", "How to read 01/02/2024."),
    "decimal": (".|,", "The decimal mark."),
}
PANEL = "Reading files (for one side of align --files, put source= or target= before the value)"


@dataclass(frozen=True)
class Reading:
    """The reading options as they were typed."""

    given: dict[str, list[str]] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return any(self.given.values())

    def options(self, side: str | None = None) -> "ReadOptions":
        """The options for "source" or "target", or for a graph that is read alone."""
        from sameas_loaders.readers import ReadOptions

        def values(option: str) -> list[str]:
            typed = self.given.get(option, [])
            own = [text.partition("=")[2] for text in typed if text.startswith(f"{side}=")]
            sided = tuple(f"{name}=" for name in SIDES) if side else ()
            return own or [text for text in typed if not text.startswith(sided)]

        def last(option: str) -> str | None:
            return next(reversed(values(option)), None)

        edge = last("edge")
        return ReadOptions(
            key=last("key"),
            names=tuple(values("name")),
            language=last("language"),
            edge=tuple(edge.split(",")) if edge else (),
            dates=last("dates"),
            decimal=last("decimal"),
        )


def with_reading_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the reading options, which it takes as one parameter: `reading`."""

    @functools.wraps(command)
    def wrapper(**arguments: Any) -> None:
        given = {option: arguments.pop(f"read_{option}") or [] for option in READING_OPTIONS}
        command(**arguments, reading=Reading(given))

    own = inspect.signature(command, eval_str=True).parameters
    parameters = [parameter for name, parameter in own.items() if name != "reading"]
    for option, (metavar, text) in READING_OPTIONS.items():
        info = typer.Option(f"--{option}", metavar=metavar, help=text, rich_help_panel=PANEL)
        parameters.append(
            inspect.Parameter(
                f"read_{option}",
                inspect.Parameter.KEYWORD_ONLY,
                default=None,
                annotation=Annotated[list[str] | None, info],
            )
        )
    wrapper.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    wrapper.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return wrapper

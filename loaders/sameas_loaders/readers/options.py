"""What a user can say about their files."""

from dataclasses import dataclass

from sameas_loaders.errors import SameasError, unknown
from sameas_loaders.values import DATE_ORDERS, DECIMAL_MARKS, Spelling

ENCODINGS = ("utf-8", "utf-16", "cp1252", "cp1251", "latin-1", "gb18030", "shift_jis", "euc-kr")


@dataclass(frozen=True)
class ReadOptions:
    """Whatever is left out is worked out from the files."""

    key: str | None = None
    """The column that identifies a row."""
    names: tuple[str, ...] = ()
    """The columns or properties that hold names."""
    language: str | None = None
    """Keep only text in this language, and text that states none."""
    edge: tuple[str, ...] = ()
    """The start, end and (optionally) relation columns of a table of edges."""
    sheets: tuple[str, ...] = ()
    """The sheets of a workbook to read."""
    dates: str | None = None
    """Whether 01/02/2024 is "dmy" or "mdy"."""
    decimal: str | None = None
    """The decimal mark, "." or ","."""
    encoding: str = "utf-8"
    """That of CSV and other delimited text."""

    def __post_init__(self) -> None:
        if self.dates not in (None, *DATE_ORDERS):
            raise SameasError(unknown("date order", str(self.dates), DATE_ORDERS))
        if self.decimal not in (None, *DECIMAL_MARKS):
            raise SameasError(f"The decimal mark must be '.' or ',', not {self.decimal!r}.")
        try:
            " ".encode(self.encoding)
        except (LookupError, ValueError):
            raise SameasError(unknown("encoding", self.encoding, ENCODINGS)) from None
        if len(self.edge) not in (0, 2, 3):
            raise SameasError("Name an edge's columns as START,END or START,END,RELATION.")

    @property
    def spelling(self) -> Spelling:
        return Spelling(self.dates, self.decimal)

    def keeps(self, language: str) -> bool:
        """Whether text in `language` is wanted. Asking for "pt" keeps "pt-br" too."""
        if not (self.language and language):
            return True
        return f"{language}-".startswith(f"{self.language.lower()}-")

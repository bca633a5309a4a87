"""The one kind of error that users are meant to read."""

from collections.abc import Iterable
from difflib import get_close_matches


class SameasError(Exception):
    """A problem that the user can fix. The command line prints it without a traceback."""


def unknown(kind: str, name: str, known: Iterable[str]) -> str:
    """Say that a name is unknown, and point to the nearest valid one."""
    by_folded = {option.casefold(): option for option in sorted(known)}
    nearest = get_close_matches(name.casefold(), by_folded, n=1, cutoff=0)
    hint = f" Did you mean {by_folded[nearest[0]]!r}?" if nearest else ""
    return f"There is no {kind} {name!r}.{hint}"

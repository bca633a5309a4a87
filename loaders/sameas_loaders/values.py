"""One spelling for each date and number, so that equal values are equal strings.

A property is judged as a whole: one `25/12/2024` tells how to read `01/02/2024`. A value that
can still be read in two ways stays as it was written.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from datetime import date
from decimal import Decimal
from typing import NamedTuple
from unicodedata import normalize

from anyascii import anyascii

DATE_ORDERS = ("dmy", "mdy")
DECIMAL_MARKS = (".", ",")
LONGEST = 40
TRUTH_VALUES = {"True", "TRUE", "False", "FALSE"}

Reader = Callable[[str, str], str | None]
"""Gives a value's one spelling under a convention, or None if it does not fit."""

MONTH_NAMES = (
    "january janvier januar enero gennaio janeiro januari",
    "february fevrier februar febrero febbraio fevereiro februari",
    "march mars marz marzo marco maart",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juin juni junio giugno junho",
    "july juillet juli julio luglio julho",
    "august aout agosto augustus",
    "september septembre septiembre settembre setembro",
    "october octobre oktober octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december decembre dezember diciembre dicembre dezembro",
)
MONTHS = {
    spelling: number
    for number, names in enumerate(MONTH_NAMES, 1)
    for name in names.split()
    for spelling in (name, name[:3], name[:4])
    if spelling != "jui"
}
# Cheap first looks, since most values are neither: a number has no word, and a date has a year.
CANDIDATE = re.compile(r"(?s)(?=.*\d)[\W\deE]+|[^@]*\d{4}[^@]*")
NEGATIVE = re.compile(r"\((\d[\d., ]*[.,]\d+)\)|(\d[\d., ]*[.,]\d+)-")
TIME = re.compile(r"(?i)[T ,]+(\d\d?):(\d\d)(?::(\d\d)(\.\d+)?)? ?([AP]M)? ?(Z|UTC|[+-][\d:]+)?$")
YEAR_FIRST = re.compile(r"\+?(\d{4})[-/.年년] ?(\d\d?)[-/.月월] ?(\d\d?)[日일.Z]?")
COMPACT = re.compile(r"(1[89]\d\d|20\d\d)(\d\d)(\d\d)")
YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4})")
DAY_MONTH = re.compile(r"(\d\d?)(?:st|nd|rd|th|er)?\W*(?:de )?([a-z]{3,})\W*(?:de )?(\d{4})")
MONTH_DAY = re.compile(r"([a-z]{3,})\W*(\d\d?)(?:st|nd|rd|th)?\W+(\d{4})")
WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? ")
NUMBERS = {
    mark: re.compile(
        rf"([+-]?)(0|[1-9]\d*|[1-9]\d?\d?(?:[{groups}'’ ]\d{{3}})+|(?=[{mark}]\d))"
        rf"(?:[{mark}](\d+))?((?:[eE][+-]\d\d?)|(?(3)[eE]\d\d?))?"
    )
    for mark, groups in (".,", ",.")
}


class Spelling(NamedTuple):
    """How a source writes dates and numbers, where the values do not show it."""

    dates: str | None = None
    decimal: str | None = None


def canonical_values(values: Sequence[str], spelling: Spelling = Spelling()) -> list[str]:
    """Respell the values of one property. Codes such as `007` and `1e3` stay as they are."""
    respelled = {
        value: min(ways) for value, ways in readings(values, spelling).items() if len(ways) == 1
    }
    return [respelled.get(value, value) for value in values]


def readings(values: Iterable[str], spelling: Spelling = Spelling()) -> dict[str, set[str]]:
    """What each date, number and truth value of one property can mean: one thing, or two."""
    distinct = set(values)
    short = _candidates(distinct)
    found = _agreed(short, _number, DECIMAL_MARKS, spelling.decimal)
    found |= _agreed(short - found.keys(), _date, DATE_ORDERS, spelling.dates)
    found |= {value: {value.lower()} for value in distinct & TRUTH_VALUES}
    # 19690505 is a date only among its like, or a phone number would now and then be one.
    compact = {value: _compact_date(value) for value in short if value.isdigit()}
    if sum(map(bool, compact.values())) >= 0.8 * len(compact):
        found |= {value: {day} for value, day in compact.items() if day}
    return found


def shown_spelling(values: Iterable[str]) -> Spelling:
    """The conventions that some of the values show, and none contradicts."""
    short = _candidates(set(values))

    def only(read: Reader, conventions: Sequence[str]) -> str | None:
        readable = {way: {value for value in short if read(value, way)} for way in conventions}
        anyhow = set().union(*readable.values())
        fitting = [way for way in conventions if readable[way] == anyhow]
        return fitting[0] if len(fitting) == 1 else None

    return Spelling(only(_date, DATE_ORDERS), only(_number, DECIMAL_MARKS))


def _candidates(values: set[str]) -> set[str]:
    return {value for value in values if len(value) <= LONGEST and CANDIDATE.fullmatch(value)}


def _agreed(
    values: set[str],
    read: Reader,
    conventions: Sequence[str],
    stated: str | None,
) -> dict[str, set[str]]:
    """Read each value by the conventions that explain the most values, or else by any."""
    found = {way: {v: text for v in values if (text := read(v, way))} for way in conventions}
    most = max(map(len, found.values()))
    best = [way for way in conventions if len(found[way]) == most]
    ways = [stated] if stated else best
    return {
        value: {found[way][value] for way in ways if value in found[way]} or {text}
        for texts in found.values()
        for value, text in texts.items()
    }


def _number(value: str, mark: str) -> str | None:
    text = normalize("NFKC", value).strip().replace("−", "-")
    # As accountants write them, and only with decimals: (1998) and 1998- are years.
    if text.endswith((")", "-")) and (negative := NEGATIVE.fullmatch(text)):
        text = f"-{negative[1] or negative[2]}"
    match = NUMBERS[mark].fullmatch(text)
    if not match or (match[1] == "+" and not match[3]):  # +33 612 345 678 is a phone number.
        return None
    sign, whole, fraction, exponent = match.groups("")
    digits = whole if whole.isdigit() else re.sub(r"\D", "", whole) or "0"
    text = format(Decimal(f"{sign}{digits}.{fraction}{exponent}"), "f")
    return text.rstrip("0").rstrip(".") if "." in text else text


def _date(value: str, order: str) -> str | None:
    if len(value) < 8 or value.isdigit():
        return None
    time = TIME.search(value) if ":" in value else None
    day = _day(value[: time.start()] if time else value.strip(), order)
    return day + _time(time) if day and time else day


def _day(text: str, order: str) -> str | None:
    if match := YEAR_FIRST.fullmatch(text):
        return _iso(*match.groups())
    if match := YEAR_LAST.fullmatch(text):
        first, separator, second, year = match.groups()
        day_first = order == "dmy" or separator == "."
        return _iso(year, second, first) if day_first else _iso(year, first, second)
    text = WEEKDAY.sub("", anyascii(text).lower())
    if match := DAY_MONTH.fullmatch(text):
        return _iso(match[3], MONTHS.get(match[2], 0), match[1])
    if match := MONTH_DAY.fullmatch(text):
        return _iso(match[3], MONTHS.get(match[1], 0), match[2])
    return None


def _time(match: re.Match[str]) -> str:
    """The time of day, or "" at midnight, which is how many programs write a plain date."""
    hours, minutes, seconds, fraction, half, zone = match.groups("")
    hour = int(hours) % 12 + 12 * (half.upper() == "PM") if half else int(hours)
    clock = f"T{hour:02}:{minutes}:{seconds or '00'}{fraction.rstrip('0').rstrip('.')}"
    offset = zone if re.search("[1-9]", zone) else ""
    return "" if clock == "T00:00:00" else clock + offset


def _compact_date(value: str) -> str | None:
    match = COMPACT.fullmatch(value)
    return _iso(*match.groups()) if match else None


def _iso(year: str, month: str | int, day: str) -> str | None:
    try:
        return date(int(year), int(month), int(day)).isoformat()
    except ValueError:
        return None

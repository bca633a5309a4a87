"""Values and identifiers in a form that is the same however people wrote them."""

import re

from sameas.engine.spelling import folded

_DECIMAL = re.compile(r"-?\d{1,9}|-?\d+\.\d+")
_PREFIX = re.compile(
    r"^(?:https?://)?(?:www\.)?"
    r"(?:wikidata\.org/(?:entity|wiki)/|(?:dx\.)?doi\.org/|orcid\.org/|ror\.org/|viaf\.org/viaf/"
    r"|isni\.org/isni/|d-nb\.info/gnd/|urn:isbn:|doi:|wd:)?",
    re.IGNORECASE,
)
_PHONE = re.compile(r"\+?[\d\s()./-]+")
_ISBN_10 = re.compile(r"\d{9}[\dx]")
_GTIN = re.compile(r"\d{12,14}")
_PLACEHOLDER = re.compile(
    r"0+|9{4,}|x{3,}|unknown|none|null|nil|na|tb[acd]|pending|missing|not(?:available|applicable)"
    r"|unbekannt|keine|inconnu|aucun|desconocido|неизвестно|нет|未知|不明|无|なし|없음"
)
LOCAL_DIGITS = 9


def comparable(value: str) -> str:
    """An attribute value. A long run of digits loses its start, where a country code may be."""
    if _DECIMAL.fullmatch(value):
        return value
    bare = _bare(value)
    return bare[-LOCAL_DIGITS:] if _PHONE.fullmatch(value) else bare


def identifier(value: str) -> str:
    """An ISBN-10 becomes an ISBN-13, and a barcode loses the zeros that pad it.

    What people type where they have no value becomes "".
    """
    bare = _bare(value)
    if _PLACEHOLDER.fullmatch(bare):
        return ""
    if _ISBN_10.fullmatch(bare):
        digits = [10 if letter == "x" else int(letter) for letter in bare]
        if sum(place * digit for place, digit in enumerate(digits, 1)) % 11 == 0:
            check = -sum(d * (1, 3)[i % 2] for i, d in enumerate([9, 7, 8, *digits[:9]])) % 10
            return f"978{bare[:9]}{check}"
    return bare.lstrip("0") if _GTIN.fullmatch(bare) else bare


def _bare(value: str) -> str:
    """Without case, punctuation, and the start of a web address or of a registry's IRI."""
    value = _PREFIX.sub("", value.strip(), count=1)
    return folded(value).replace(" ", "").lstrip("+") if any(map(str.isalnum, value)) else ""

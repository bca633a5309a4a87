"""Which text is a name: in an IRI, in a tagged string, and among a node's properties."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from enum import IntEnum
from functools import lru_cache
from urllib.parse import unquote

from sameas_loaders.graph import Name

Columns = Mapping[str, Sequence[str | None]]
"""The values of each property, node by node. A sample of the nodes will do."""

# What follows these is a page title, which may hold slashes, digits and inner capitals.
WIKI = re.compile(r"https?://[^/]*(?:dbpedia\.org/\w+|wikipedia\.org/wiki|-knowledge\.org/\w+)/")
IRI = re.compile(r"[a-zA-Z][\w+.-]*://[^/#]*|urn:|_:")
CAMEL = re.compile(r"(?<=[a-z]{2})(?=[A-Z])")
NUMBERED_TERM = re.compile(
    r"(?i)(?:[a-z]{0,2}|rel\w*|pro?p\w*|pred\w*|attr\w*|col\w*|field|type|class|edge)[\W_]*\d.*"
    r"|.*\d{3}.*"
)
TAGGED = re.compile(r"(?s)(.+)@([a-z]{2,3}(?:-[A-Za-z0-9]{1,8})*)")


class Role(IntEnum):
    """What a property's own name says about its values. A lower role is the better name."""

    NAME = 0
    GIVEN = 1
    FAMILY = 2
    TITLE = 3
    COMPOUND = 4
    """Such as `company_name`, which may also be the name of something else."""
    ALIAS = 5


ROLE_WORDS = {
    Role.NAME: "name names label preflabel fullname displayname legalname officialname nom nome "
    "nombre naam namn navn nimi nazwa název bezeichnung libellé libelle raisonsociale название "
    "наименование назва 名称 名稱 名前 姓名 氏名 名字 이름 명칭 الاسم اسم שם नाम όνομα",
    Role.GIVEN: "givenname firstname forename prénom prenom vorname voornaam имя",
    Role.FAMILY: "familyname lastname surname nomdefamille nachname familienname achternaam "
    "apellido apellidos cognome sobrenome фамилия",
    Role.TITLE: "title titre titel título titulo titolo tytuł headline заголовок 标题 標題 "
    "タイトル 제목",
    Role.ALIAS: "alias aliases altlabel hiddenlabel alternatename alternativename altname "
    "altnames alternative synonym synonyms aka nickname nick acronym abbreviation shortname 别名",
}
ROLES = {word: role for role, words in ROLE_WORDS.items() for word in words.split()}
KEY_WORDS = ("id", "key", "uri", "iri", "uuid", "guid", "identifier", "identifiant", "kennung")
CODE_WORDS = ("code", "ref", "reference", "référence", "réf", "sku", "no", "nr", "number")
CODE_WORDS_ABROAD = ("nummer", "numéro", "numero", "código", "codigo", "clé", "код", "编号", "番号")
# These mean the same in every graph, so they are evidence even when they serve as the key.
PUBLIC_IDENTIFIERS = re.compile(
    r"(?i)(?<![a-z])(?:isbn|issn|lei|ean|gtin|upc|doi|orcid|isin|iata|icao|wikidata|vat|tax"
    r"|qid|viaf|gnd|asin|pmid|duns|siren|siret|ssn|passport|e?-?mail)(?![a-z])"
)


def split_iri(iri: str) -> tuple[str, str]:
    """The namespace and the local name. Text that is no IRI is all local name."""
    if wiki := WIKI.match(iri):
        return wiki[0], iri[wiki.end() :]
    if not (start := IRI.match(iri)):
        return "", iri
    iri = iri.rstrip("/#")
    last = max(iri.rfind("#"), iri.rfind("/"), iri.rfind(":") if start[0] == "urn:" else 0)
    cut = last + 1 if last >= start.end() else len(iri)
    return iri[:cut], iri[cut:]


def local_name(iri: str) -> str:
    return unquote(split_iri(iri)[1])


def readable_name(identifier: str) -> str:
    """The name in an entity's IRI or key, or "" when that is opaque or numbered, as Q42 is."""
    local = local_name(identifier)
    if WIKI.match(identifier):
        return "" if re.fullmatch(r"[A-Z]\d{5,}", local) else local.replace("_", " ").strip()
    if re.search(r"\d", local):
        # "1998 Harbour Cup" is a name, but "order item 12" and a UUID are not.
        words = [word for word in re.split(r"[\W_]+", local) if word.isalpha()]
        if local[-1].isdigit() or sum(not re.fullmatch("(?i)[a-f]+", w) for w in words) < 2:
            return ""
    return _spaced(local)


def term_name(identifier: str) -> str:
    """The name of a relation, property or type: `address2` is one, but `P58` is not."""
    local = local_name(identifier)
    if NUMBERED_TERM.fullmatch(local):
        return ""
    spaced = _spaced(local)
    return spaced.lower() if local.isascii() else spaced


def tagged_name(text: str) -> Name:
    """Read `Köln@de` as a name with a language. An email address is left whole."""
    tagged = TAGGED.fullmatch(text)
    return Name(tagged[1], tagged[2].lower()) if tagged else Name(text)


@lru_cache(maxsize=4096)
def name_role(prop: str) -> tuple[Role | None, str]:
    """The role of a property, and the language in one such as `name_fr`."""
    words = words_of(prop)
    if (role := ROLES.get("".join(words))) is not None:
        return role, ""
    if len(words) > 1 and re.fullmatch("(?!id|no|nr)[a-z]{2}", words[-1]):
        role = ROLES.get("".join(words[:-1]))
        if role is not None:
            return role, words[-1]
    named = any(ROLES.get(word) in (Role.NAME, Role.TITLE) for word in words)
    glued = "".join(words).endswith(("name", "名称", "名"))
    return (Role.COMPOUND if (named or glued) and not key_rank(prop) else None), ""


def name_properties(properties: Iterable[str]) -> list[str]:
    """The properties that hold a node's names, judged by what they are called."""
    roles = {prop: name_role(prop)[0] for prop in properties}
    present = {role for role in roles.values() if role is not None}
    if Role.GIVEN in present and Role.FAMILY not in present:
        wanted = {Role.GIVEN, Role.NAME}  # "Vorname" and "Name"
    elif Role.NAME in present:
        wanted = {Role.NAME}
    else:
        wanted = present & {Role.GIVEN, Role.FAMILY} or {Role.TITLE}
    return [prop for prop, role in roles.items() if role in wanted or role is Role.ALIAS]


def choose_names(columns: Columns) -> list[str]:
    """Propose the name properties: by what they are called, else by what they hold."""
    filled = {prop: values for prop, values in columns.items() if any(values)}
    chosen = name_properties(_without_false_names(filled))
    if any(words_of(prop) == ["name"] for prop in chosen):
        chosen = [p for p in chosen if p.lower() != "label" or not _are_classes(filled[p])]
    if any(name_role(prop)[0] is not Role.ALIAS for prop in chosen):
        return chosen
    scores = {
        prop: _name_likeness(values) * (1.5 if name_role(prop)[0] is Role.COMPOUND else 1)
        for prop, values in filled.items()
        if prop not in chosen
    }
    best = max(scores.values(), default=0)
    # Among near equals the first wins: tables put the name before the details.
    return [prop for prop, score in scores.items() if score >= max(0.3, 0.8 * best)][:1] + chosen


def key_properties(properties: Iterable[str]) -> list[str]:
    """The properties that are called like a key, best first."""
    return sorted(filter(key_rank, properties), key=key_rank)


def choose_key(columns: Columns) -> str | None:
    """Propose the key: a property that is called like one, and is unique and never missing."""
    return next((prop for prop in key_properties(columns) if is_unique(columns[prop])), None)


def counts_rows(prop: str, values: Sequence[str]) -> bool:
    """An `id` of 1, 2, 3 that is not the key would make the order of the rows evidence."""
    if key_rank(prop) not in (1, 2, 3) or len(values) < 3:
        return False
    return any(set(values) == set(map(str, range(i, i + len(values)))) for i in (0, 1))


def is_unique(values: Sequence[str | None]) -> bool:
    return all(values) and len(set(values)) == len(values)


def names_from(values: Iterable[tuple[str, Name]]) -> list[Name]:
    """One node's names, from its (name property, value) pairs. Parts of a name are joined."""
    by_role: dict[Role | None, list[Name]] = {}
    for prop, name in values:
        role, language = name_role(prop)
        alias = name.alias or role is Role.ALIAS
        by_role.setdefault(role, []).append(Name(name.text, name.language or language, alias))
    if given := by_role.pop(Role.GIVEN, None):
        first = " ".join(sorted({name.text for name in given}))
        rest = by_role.pop(Role.FAMILY, None) or by_role.pop(Role.NAME, [Name("")])
        by_role[Role.GIVEN] = [
            name if first in name.text else name._replace(text=f"{first} {name.text}".strip())
            for name in rest
        ]
    return [name for names in by_role.values() for name in names]


def _spaced(local: str) -> str:
    if not re.search("[_ ]", local):
        local = CAMEL.sub(" ", local)
    return " ".join(local.replace("_", " ").split())


def words_of(prop: str) -> list[str]:
    """The words of a property's name, in lower case and without a prefix such as `rdfs__`."""
    local = unicodedata.normalize("NFC", local_name(prop)).strip("_").rpartition("__")[2]
    return re.findall(r"[^\s_:.()\[\]/@-]+", CAMEL.sub(" ", local).casefold())


def key_rank(prop: str) -> int:
    """1 for `id`, 2 for `customer_id`, 3 for `code`, 4 for `item_no`; 0 for anything else."""
    words = words_of(prop)
    for rank, known in ((1, KEY_WORDS), (3, CODE_WORDS + CODE_WORDS_ABROAD)):
        if words and (words[0] in known or words[-1] in known):
            return rank + (len(words) > 1)
    return 0


def _without_false_names(columns: Columns) -> list[str]:
    """Drop a `label` or `title` that has a better rival: it may be a record label or a job."""
    weights: dict[Role | None, float] = {Role.TITLE: 1.5, Role.COMPOUND: 0.9}
    variety = {
        prop: len(set(values) - {None, ""}) * weight
        for prop, values in columns.items()
        if (weight := 1 if prop.lower() == "label" else weights.get(name_role(prop)[0]))
    }
    roles = {prop: name_role(prop)[0] for prop in variety}
    best = max(variety, key=variety.__getitem__, default="")
    return [prop for prop in columns if prop not in variety or roles[prop] == roles[best]]


def _name_likeness(values: Sequence[str | None]) -> float:
    """The share of nodes that have a value of their own which is short and mostly letters."""
    wordy = [
        value
        for value in set(values)
        if value
        and len(value) <= 100
        and sum(map(str.isalpha, value)) >= max(2, 0.4 * len(value))
        and not re.search(r"://|@\w+\.", value)
        and (" " in value or not re.search(r"\d", value))
    ]
    return len(wordy) / len(values)


def _are_classes(labels: Sequence[str | None]) -> bool:
    """Whether labels are like Neo4j's: they repeat themselves, or are a few single words."""
    counts = Counter(filter(None, labels))
    few_words = len(counts) <= 8 and not any(" " in label for label in counts)
    return few_words or len(counts) <= 0.7 * counts.total()

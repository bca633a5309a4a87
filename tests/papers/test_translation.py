"""Translation before encoding."""

import pytest

from sameas import Settings, align_graphs
from sameas.translation import remembered, translated
from sameas_loaders.errors import SameasError
from sameas_loaders.graph import Graph, Name, Relation, entity
from tests.papers.support import by_letters

MODEL = "google-t5/t5-small"
WORDS = {"Hund": "dog", "Pferd": "horse", "Vogel": "bird", "jagt": "chases"}


def graph(*names, kind="jagt"):
    names = [Name(*name.split("@")) for name in names]
    entities = [entity(str(i), [name]) for i, name in enumerate(names)]
    return Graph.of(entities, [("0", Relation("r", kind), "1")])


def names(graph):
    return [item.name for item in (*graph.entities, *graph.relations)]


@pytest.fixture
def table(tmp_path):
    path = tmp_path / "words.tsv"
    path.write_text("".join(f"{old}\t{new}\n" for old, new in WORDS.items()))
    return path


def test_a_table_renames_entities_and_relations_and_keeps_old_names_as_aliases(table):
    result = translated(graph("Hund@de", "Katze"), table)
    assert names(result) == ["dog", "Katze", "chases"]
    assert result.entities[0].names == (Name("dog"), Name("Hund", "de", alias=True))


def test_the_setting_translates_before_anything_is_encoded(table):
    source, target = graph("Hund", "Pferd", "Vogel"), graph("bird", "dog", "horse", kind="fears")
    settings = Settings("seu", translate=str(table))
    links = align_graphs(source, target, settings, encoder=by_letters).links.filter(rank=1)
    assert links["target"].to_list() == ["1", "2", "0"]


def test_a_remembered_function_gets_no_text_twice():
    asked = []

    def service(texts):
        asked.extend(texts)
        return [WORDS.get(text, "") for text in texts]

    translated(graph("Hund", "Katze"), remembered(service, "service"))
    result = translated(graph("Hund", "Katze", "Vogel"), remembered(service, "service"))
    assert names(result) == ["dog", "Katze", "bird", "chases"]
    assert asked == ["Hund", "Katze", "jagt", "Vogel"]


def test_a_local_model_translates_its_own_language_and_is_cached(monkeypatch):
    source = graph("The house@en", "The garden", "The garden@fr", "北京", kind="")
    expected = ["Das Haus", "Der Garten", "The garden", "北京", ""]
    assert names(translated(source, f"{MODEL}:en-de")) == expected
    monkeypatch.setattr("transformers.AutoModelForSeq2SeqLM.from_pretrained", None)
    assert names(translated(source, f"{MODEL}:en-de")) == expected


@pytest.mark.parametrize(
    ("translator", "message"),
    [
        (f"{MODEL}:de-en", f"a direction that it knows: {MODEL}:en-de"),
        ("./no/such/model", "neither a table of translations nor a translation model"),
        ("missing.tsv", "missing.tsv"),
        (lambda texts: texts[1:], "a list of as many"),
        (lambda texts: [None] * len(texts), "texts only"),
    ],
)
def test_a_bad_translator_gets_a_clear_error(translator, message):
    with pytest.raises(SameasError, match=message):
        translated(graph("Hund", "Katze"), translator)


@pytest.mark.parametrize(
    ("text", "message"),
    [("a\tb\na\tc\n", "line 2: 'a' has another"), ("a\tb\tc\n", "line 1: expected a text and")],
)
def test_a_bad_table_is_refused_with_its_line(table, text, message):
    table.write_text(text)
    with pytest.raises(SameasError, match=message):
        translated(graph("Hund", "Katze"), table)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("words.csv", "\ufeffGerman;English\r\nHund;dog\r\nKatze;\r\njagt;chases\r\n".encode()),
        ("words.txt", b"Hund\tdog\r\n\r\njagt\t chases \r\n"),
        ("words.tsv", b"Hund\tdog\nKatze\t\nHund\tdog\njagt\tchases"),
        ("words.tsv", b"Translation\tSource\ndog\tHund\nchases\tjagt\n"),
        ("words.csv", b"Exported:,today\ntext,note,translation\nHund,pet,dog\njagt,,chases\nKatze"),
    ],
)
def test_a_table_may_be_saved_as_spreadsheets_and_editors_do(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    assert names(translated(graph("Hund", "Katze"), tmp_path / name)) == ["dog", "Katze", "chases"]


def test_a_model_that_needs_language_codes_is_refused(tmp_path):
    from transformers import M2M100Config, M2M100ForConditionalGeneration, NllbTokenizer

    NllbTokenizer().save_pretrained(tmp_path)
    config = M2M100Config(vocab_size=8, d_model=16, encoder_layers=0, decoder_layers=0)
    M2M100ForConditionalGeneration(config).save_pretrained(tmp_path)
    with pytest.raises(SameasError, match="needs language codes of its own"):
        translated(graph("Hund", "Katze"), f"{tmp_path}:de-en")

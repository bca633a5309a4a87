import csv
import gzip
import io
from datetime import date

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from xlsxwriter import Workbook

from sameas_loaders.errors import SameasError
from sameas_loaders.graph import Attribute, Entity, Name
from sameas_loaders.readers import read_files
from tests.files.graph_views import content, edges, names

CLEAN = 'id,name,founded,sales\n007,Müller,1998-03-25,1234.5\n1e3,"Acme, Inc.",2001-11-02,98000\n'
SEMICOLONS = "id;name;founded;sales\n007;Müller;25.03.1998;1.234,5\n1e3;Acme, Inc.;2.11.2001;98.000"
ENTITIES = [
    Entity(key, (Name(name),), (), (Attribute("founded", founded), Attribute("sales", sales)))
    for key, name, founded, sales in [
        ("007", "Müller", "1998-03-25", "1234.5"),
        ("1e3", "Acme, Inc.", "2001-11-02", "98000"),
    ]
]
AS_SAVED = {
    "clean": CLEAN,
    "semicolons": SEMICOLONS,
    "tabs": SEMICOLONS.replace(";", "\t"),
    "byte-order mark": "\ufeff" + CLEAN,
    "windows": CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "capitals": CLEAN.replace("id,name", "ID ,NAME"),
    "empty rows": CLEAN.replace("\n", "\n\n,,,\n  \n"),
    "title": "Customers, by name\n\n" + CLEAN,
    "export details": "Exported:,2024-01-31\nName:,Customers\n" + CLEAN,
    "group names": "Who,,Figures,\n" + CLEAN,
    "separator hint": "sep=;\n" + SEMICOLONS,
    "totals": CLEAN + "Total,,,99234.5\n",
    "empty last column": CLEAN.replace("\n", ",\n"),
    "spaces": CLEAN.replace(',"', ', "').replace(",M", " , M"),
    "row numbers": "".join(
        f"{n},{row}\n" for n, row in zip(["", 0, 1], CLEAN.splitlines(), strict=True)
    ),
    "joined files": CLEAN.replace("\n1e3", "\nid,name,founded,sales\n1e3"),
    "decomposed accents": CLEAN.replace("ü", "u\u0308"),
    "american dates": CLEAN.replace("1998-03-25", "3/25/1998").replace("2001-11-02", "11/2/2001"),
    "serial dates": CLEAN.replace("1998-03-25", "35879").replace("2001-11-02", "37197"),
    "a row of units": CLEAN.replace("sales\n", "sales\n,,,EUR\n"),
    "embeddings": CLEAN.replace("\n", f',"{[0.5, -1e-05] * 4}"\n').replace(
        f'sales,"{[0.5, -1e-05] * 4}"', "sales,vector"
    ),
    "units": CLEAN.replace("1234.5", '"$1,234.50"').replace("98000", "$98000"),
}


def workbook(**sheets):
    with Workbook(data := io.BytesIO(), {"default_date_format": "dd/mm/yy"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return data.getvalue()


@pytest.mark.parametrize("way", AS_SAVED)
def test_a_table_reads_the_same_however_it_was_saved(read, way):
    assert read({"a.csv": AS_SAVED[way]}).entities == ENTITIES


def test_workbooks_parquet_and_compression(read):
    header = ["id", "name", "founded", "sales"]
    rows = [
        ["007", "Müller", date(1998, 3, 25), 1234.5],
        ["1e3", "Acme, Inc.", date(2001, 11, 2), 98000.0],
    ]
    frame = pl.DataFrame(rows, header, orient="row").with_columns(embedding=[0.1, 0.2])
    frame.write_parquet(parquet := io.BytesIO())
    for name, data in {
        "a.xlsx": workbook(Notes=[["Read me"]], Data=[[], ["Customers"], [], header, *rows]),
        "a.parquet": parquet.getvalue(),
        "a.csv.gz": gzip.compress(CLEAN.encode()),
    }.items():
        assert read({name: data}).entities == ENTITIES


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_is_read_on_request(read, encoding):
    files = {"a.csv": CLEAN.encode(encoding)}
    with pytest.raises(SameasError, match="--encoding"):
        read(files)
    assert read(files, encoding=encoding).entities == ENTITIES
    with pytest.raises(SameasError, match="Did you mean 'cp1252'"):
        read(files, encoding="cp12522")


def test_sheets(read):
    people, towns = [["id", "name"], [1, "Ana"]], [[], ["id", "name"], [2, "Ulm"], [2, "Bonn"]]
    files = {"a.xlsx": workbook(People=people, Towns=towns)}
    assert names(read(files, sheets=("People",))) == {"1": "Ana"}
    with pytest.raises(SameasError, match="--sheet"):
        read(files)
    with pytest.raises(SameasError, match="sheet 'Towns', row 4: duplicate key '2'"):
        read(files, sheets=("Towns",))


TEXT = st.text("ab =,;\t\n\"'`é中|", min_size=1).map(lambda text: f"x{text}x")


@given(st.dictionaries(TEXT, TEXT, min_size=1), st.sampled_from(",;\t"))
def test_any_key_and_name_come_back_as_written(tmp_path_factory, rows, separator):
    path = tmp_path_factory.mktemp("table") / "a.csv"
    with path.open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream, delimiter=separator).writerows([("id", "name"), *rows.items()])
    assert names(read_files([path])) == rows


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("title,ref\nDune,b1\n", {"b1": "Dune"}),
        ("Kundennr;Firma;Land\n17;Hafen AG;DE\n18;Acme;DE\n", {"17": "Hafen AG", "18": "Acme"}),
        ("id,first_name,last_name,title\n1,Ana,Ruiz,Dr\n", {"1": "Ana Ruiz"}),
        ("id,city\nAna Ruiz,Ulm\nBo Li,Bonn\n", {"Ana Ruiz": "Ana Ruiz", "Bo Li": "Bo Li"}),
        ("name,shop_id\nAna,7\nBo,7\n", {"Ana": "Ana", "Bo": "Bo"}),
        ("name\nRuiz, Ana\nLi, Bo\n", {"Ruiz, Ana": "Ruiz, Ana", "Li, Bo": "Li, Bo"}),
        ("Firma,Typ\nAcme,key\n\nNick,title\n", {"Acme": "Acme", "Nick": "Nick"}),
        ("id,name,label\n1,Zoe,Person\n", {"1": "Zoe"}),
        ("name\n=1+1\n", {"'=1+1": "=1+1"}),
        ("id,name,city\n1,,Ulm\n", {"1": ""}),
        ("id,name,from,to\n1,Night train,Wien,Roma\n", {"1": "Night train"}),
        ('id\tname\n1\t"Weird Al" Yankovic\n', {"1": '"Weird Al" Yankovic'}),
    ],
)
def test_keys_and_names_are_proposed(read, text, expected):
    assert names(read({"a.csv": text})) == expected


def test_keys_and_names_can_be_stated(read):
    files = {"a.csv": "id,ISBN,name,Titre\n1,978-0,Herbert,Dune\n"}
    [book] = read(files, key="isbn", names=("titre",)).entities
    assert (book.key, book.name) == ("978-0", "Dune")
    assert Attribute("ISBN", "978-0") in book.attributes
    with pytest.raises(SameasError, match=r"no column 'titer'\. Did you mean 'Titre'"):
        read(files, names=("titer",))


def test_namesakes_without_a_key_do_not_depend_on_row_order(read):
    rows = ["Ana,Acme", "Ana,Hafen", "Ana,Hafen"]
    graphs = [read({"a.csv": "\n".join(["name,employer", *r])}) for r in (rows, rows[::-1])]
    assert len(graphs[0]) == 3
    assert content(graphs[0]) == content(graphs[1])


def test_languages_of_names(read):
    files = {"a.csv": 'id,name_fr,alias\n1,Cologne,"[""Köln@de"", ""ana@example.org""]"\n'}
    french, mail = Name("Cologne", "fr"), Name("ana@example.org", alias=True)
    assert read(files).entities[0].names == (french, mail, Name("Köln", "de", alias=True))
    assert read(files, language="fr").entities[0].names == (french, mail)


NODES = "id,name,type\np1,Ana,Person\nc1,Acme,Company\nc2,Hafen,Company\n"


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("Source,Target,Type\np1,c1,WORKS_AT\n", {}),
        ("to_id,from_id\nc1,p1\n", {}),
        ("person,company,since\np1,c1,2020\n", {}),
        ("b,how,a\nc1,worksAt,p1\n", {"edge": ("a", "b", "how")}),
    ],
)
def test_edges_between_nodes(read, text, options):
    graph = read({"works_at.csv": text, "nodes.csv": NODES}, **options)
    assert edges(graph) == {("p1", "works at", "c1")}
    assert [entity.types for entity in graph.entities] == [("Company",), ("Company",), ("Person",)]


@pytest.mark.parametrize("cell", ["IBM; Big Blue", "IBM|Big Blue", "['IBM', 'Big Blue']"])
def test_several_aliases_in_one_cell(read, cell):
    [company] = read({"a.tsv": f"id\tname\taliases\n1\tI; B\t{cell}\n"}).entities
    assert [name.text for name in company.names] == ["I; B", "Big Blue", "IBM"]


def test_a_type_has_one_spelling(read):
    graph = read({"a.csv": NODES + "c3,Nord,company.\nc4,Süd,ＣＯＭＰＡＮＹ\n"})
    assert {entity.types for entity in graph.entities} == {("Company",), ("Person",)}


def test_numbered_rows_are_no_evidence(read):
    graph = read({"a.csv": "id,code,name\n1,x,Ana\n2,y,Bo\n3,z,Cy\n"}, key="code")
    assert [entity.attributes for entity in graph.entities] == [()] * 3


def test_tables_of_a_relational_database(read, caplog):
    graph = read(
        {
            "people.csv": "id,name,company_id,manager_id\n1,Ana,2,NULL\n2,Bo,1,1\n3,Cy,9,\n",
            "companies.csv": "id,name\n1,Acme\n2,Hafen\n",
            "owns.csv": "person_id,company_id\n3,2\n",
        }
    )
    assert edges(graph) == {
        ("people:1", "company id", "companies:2"),
        ("people:2", "company id", "companies:1"),
        ("people:2", "manager id", "people:1"),
        ("people:3", "owns", "companies:2"),
    }
    assert graph.entities[2] == Entity("people:1", (Name("Ana"),), ("people",))
    assert "line 4: left out the edge to the unknown node 'companies:9'" in caplog.text


def test_keys_that_pandas_made_floats_of_are_found(read):
    graph = read({"staff.csv": "id,name,manager_id\n1,Ana,\n2,Bo,1.0\n"})
    assert edges(graph) == {("2", "manager id", "1")}


def test_numbers_that_refer_to_no_table_stay_values(read):
    graph = read({"a.csv": "id,name,shop_id\n1,Ana,2\n2,Bo,1\n"})
    assert not edges(graph)
    assert graph.entities[0].attributes == (Attribute("shop_id", "2"),)


def test_edges_may_give_names_in_place_of_keys(read):
    assert edges(read({"a.csv": NODES, "owns.csv": "source,target\nAna,Hafen\n"})) == {
        ("p1", "owns", "c2")
    }
    with pytest.raises(SameasError, match="unknown node 'Ana'"):
        read({"a.csv": NODES + "p2,Ana,Person\n", "owns.csv": "source,target\nAna,Hafen\n"})


def test_a_column_of_keys_is_a_relation(read):
    graph = read({"a.csv": "id,name,employer_id\np1,Ana,c1\nc1,Acme,\n"})
    assert edges(graph) == {("p1", "employer id", "c1")}


@pytest.mark.parametrize("header", ["", "head\trelation\ttail\n", "Friends\nExported:\ttoday\n"])
@pytest.mark.parametrize("end", ["\n", "\t\n"])
def test_edges_alone_make_their_nodes(read, header, end):
    graph = read({"a.tsv": f"{header}Ana Ruiz\tknows\tBo_Li{end}Bo_Li\tknows\tQ42{end}"})
    assert names(graph) == {"Ana Ruiz": "Ana Ruiz", "Bo_Li": "Bo Li", "Q42": ""}
    assert len(graph.triples) == 2


def test_neo4j_admin_files(read):
    graph = read(
        {
            "people_header.csv": ":ID(Person),name,aliases:string[],born:int,x:IGNORE,:LABEL\n",
            "people.csv": "1,Ana,Anita;Ani,1980,junk,Person;Actor\n",
            "films.csv": "filmId:ID(Film),title\n1,Dune\n",
            "roles.csv": ":START_ID(Person),role,:END_ID(Film),:TYPE\n1,Lead,1,ACTED_IN\n",
        }
    )
    assert edges(graph) == {("Person:1", "acted in", "Film:1")}
    assert graph.entities[1] == Entity(
        "Person:1",
        (Name("Ana"), Name("Ani", alias=True), Name("Anita", alias=True)),
        ("Actor", "Person"),
        (Attribute("born", "1980"),),
    )


def test_a_folder_is_its_files(write, tmp_path):
    write("nodes.csv", NODES), write("knows.csv", "from,to\np1,c2\n"), write("README.md", "Hello")
    assert edges(read_files([tmp_path])) == {("p1", "knows", "c2")}


def test_an_ambiguous_date_is_settled_by_the_table_or_by_the_user(read):
    text = "id,name,born,died\n1,Ana,01/02/1903,{}\n"
    assert (
        read({"a.csv": text.format("25/12/1990")}).entities[0].attributes[0].value == "1903-02-01"
    )
    stated = read({"a.csv": text.format("")}, dates="mdy")
    assert stated.entities[0].attributes[0].value == "1903-01-02"


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.csv": 'id,name\n1,"A\nna"\n\n1,Bo\n'}, "line 5: duplicate key '1', .*a.csv, line 2"),
        ({"a.csv": NODES, "b.csv": "id,name\np1,Bo\n"}, "b.csv, line 2: duplicate key 'p1'"),
        ({"a.csv": NODES, "e.csv": "from,to\np1,c1\np1,c9\n"}, "line 3: .* unknown node 'c9'"),
        ({"a.csv": "id,name\n1,Ana\n,Bo\n"}, "line 3: the key 'id' is empty"),
        ({"a.csv": "id,name\n1,Ana\n2,Li, Bo\n"}, "line 3: 3 fields, but the header has 2"),
        ({"a.csv": 'id,name\n1,"Ana\n2,Bo\n'}, "line 2: a quote is not closed"),
        ({"a.csv": "id,name,born\n1,Ana,01/02/1980\n"}, "line 2: '01/02/1980'.*--dates"),
        ({"a.csv": "id;name;size\n1;Ana;1.234\n"}, "line 2: '1.234'.*--decimal"),
        ({"a.csv": "id,name\n1,Müller\n".encode("cp1252")}, "line 2: this is not UTF-8"),
        ({"a.csv": "1,Ana\n2,Bo\n"}, "line 1: this row holds values"),
        ({"a.csv": "Ana,Ulm\nBo,Ulm\n"}, "line 1: this row holds values"),
        ({"a.csv": "id,name,name\n1,Ana,Bo\n"}, "two columns called 'name'"),
        ({"a.csv": "id,name\n"}, "no rows"),
        ({"a.csv": "id:ID,name\n"}, "no rows"),
        ({"a.csv": ""}, "is empty"),
        ({"a.xlsx": "id,name\n"}, "Cannot read"),
        ({"a.parquet": "id,name\n"}, "Cannot read"),
    ],
)
def test_a_bad_table_gets_a_message_with_its_line(read, files, message):
    with pytest.raises(SameasError, match=message):
        read(files)

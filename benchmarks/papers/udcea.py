"""UDCEA's tables and figures. The numbers written here are the paper's."""

from benchmarks.papers.cases import Case
from benchmarks.papers.cells import assigned, first, greedy, whole
from benchmarks.papers.layout import RANKING, Rows, across, lacking, shown
from benchmarks.papers.runs import Setup
from benchmarks.papers.store import Bench

LANGUAGES = "zh", "ja", "fr"
CASES = [Case(name) for name in LANGUAGES]
HITS = "hits1", "hits10"


def table_1(bench: Bench) -> Rows:
    """Hits@1 / Hits@10 / MRR of the methods without labels"""
    yield "Method", *LANGUAGES
    published = {
        "EVA": ".761 .907 .814, .762 .913 .817, .793 .942 .847",
        "SEU": ".900 .965 .924, .956 .991 .969, .988 .999 .992",
        "LightEA": ".952 .984 .964, .981 .997 .987, .995 .998 .996",
        "UDCEA": ".966 .989 .975, .990 .997 .993, .996 .999 .997",
    }
    for name, theirs in published.items():
        finish = assigned if name == "UDCEA" else first
        ours = (finish(bench, Setup(case, name.lower())) for case in CASES)
        yield name, *across(ours, theirs, RANKING)
    yield "Default", *across((whole(bench, case) for case in CASES), names=RANKING)


def table_2(bench: Bench) -> Rows:
    """Hits@1 / Hits@10 by encoder and translation"""

    def cells(features: str, theirs: str, translated: bool = True) -> list[str]:
        setups = (Setup(Case(name, translated), "udcea", features) for name in LANGUAGES)
        return across((assigned(bench, setup) for setup in setups), theirs, HITS)

    yield "Encoder", "Translated", *LANGUAGES
    yield "Bigrams", "yes", *cells("bigram", ".352 .523, .425 .602, .550 .670")
    yield "GloVe", "yes", *lacking("no model", ".718 .841, .791 .896, .840 .915")
    yield "English", "yes", *cells("english", ".936 .978, .979 .994, .984 .994")
    yield "Multilingual", "yes", *cells("", ".966 .989, .990 .997, .996 .999")
    yield "Multilingual", "no", *cells("", ".931 .987, .936 .978, .998 1.000", translated=False)


def figure_4(bench: Bench) -> Rows:
    """Hits@1 as views are added: most similar target / assignment"""
    views, described = Setup.views, [Case("persons"), Case("restaurants")]
    yield "Data", views[0].capitalize(), *(f"+ {view}" for view in views[1:])
    for case in *CASES, *described:
        # Without attributes, all four views are the first two.
        choices = [views[:1], views[:2], views[:3]] if case in described else [views[:1]]
        cells = [_gain(bench, Setup(case, "udcea", views=some)) for some in (*choices, views)]
        yield case.name, *cells, *["no attributes"] * (len(views) - len(cells))


def figure_5a(bench: Bench) -> Rows:
    """Hits@1 as an add-on: most similar target / assignment"""
    yield "Base", *LANGUAGES
    for name in "SEU", "LightEA", "EVA":
        yield name, *(_gain(bench, Setup(case, name.lower())) for case in CASES)
    yield "RREA, HGCN-JE", *["need training labels"] * len(CASES)
    yield "Default", *across(whole(bench, case) for case in CASES)


def figure_5b(bench: Bench) -> Rows:
    """Hits@1 as the graphs grow, on the names of DWY100K"""
    yield "Entities a side", "Most similar target", "UDCEA", "Default"
    for size in 10_000, 20_000, 40_000, 100_000:
        setup = Setup(Case("dwy", size=size), "udcea", "english")
        ours = greedy(bench, setup), assigned(bench, setup), whole(bench, setup.case)
        yield f"{size:,}", *across(ours)


def _gain(bench: Bench, setup: Setup) -> str:
    before, after = greedy(bench, setup), assigned(bench, setup)
    return f"{shown(before)} / {shown(after)}" if before else shown(before)


TABLES = {
    "udcea-table-1": table_1,
    "udcea-table-2": table_2,
    "udcea-figure-4": figure_4,
    "udcea-figure-5a": figure_5a,
    "udcea-figure-5b": figure_5b,
}

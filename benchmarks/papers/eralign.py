"""ERAlign's tables and figures. The numbers written here are the paper's."""

from benchmarks.papers.cases import Case
from benchmarks.papers.cells import (
    Checking,
    cost,
    detection,
    first,
    refined,
    relations,
    verified,
    whole,
)
from benchmarks.papers.layout import RANKING, Rows, across, lacking, shown
from benchmarks.papers.runs import Setup
from benchmarks.papers.store import Bench
from sameas.engine.papers.refinement import Refinement

FIVE = [Setup(Case(name)) for name in ("zh", "ja", "fr", "srprs-fr", "srprs-de")]
ZH, TWO, THREE = FIVE[0], FIVE[:2], FIVE[:3]
NOISE = 0, 0.1, 0.2


def table_2(bench: Bench) -> Rows:
    """Hits@1 / Hits@10 / MRR of each step"""
    yield "Data", "SEU", "ERAlign", "ERAlign++", "Default"
    published = [
        ".884 .956 .910, .936 .977 .951, .947 .982 .959",
        ".947 .984 .961, .972 .994 .979, .979 .996 .985",
        ".984 .998 .989, .987 .997 .991, .991 .998 .993",
        ".982 .995 .987, .990 .994 .991, .993 .997 .995",
        ".983 .994 .987, .986 .996 .990, .989 .997 .991",
    ]
    for setup, theirs in zip(FIVE, published, strict=True):
        yield setup.case.name, *_steps(bench, setup, theirs, RANKING)
    yield "zh, raw names", *_steps(bench, Setup(Case("zh", translated=False)), "", RANKING)


def table_3(bench: Bench) -> Rows:
    """Hits@1 of step 1 by textual feature"""
    yield "Level", "Data", "GloVe", "GloVe and bigrams", "Encoder", "Encoder and bigrams"
    entities = [
        (".813, .909", ".920, .929"),
        (".881, .966", ".963, .975"),
        (".795, .951", ".978, .982"),
        (".751, .975", ".988, .992"),
        (".675, .957", ".992, .983"),
    ]
    for setup, (glove, theirs) in zip(FIVE, entities, strict=True):
        ours = (first(bench, s) for s in (_semantic(setup), setup))
        yield "Entity", setup.case.name, *lacking("no model", glove), *across(ours, theirs)
    duals = [
        (".510, .942", ".974, .997"),
        (".602, .974", ".983, .990"),
        (".640, .912", ".954, .973"),
        (".716, .980", ".980, .990"),
        (".704, 1.000", ".969, 1.000"),
    ]
    for setup, (glove, theirs) in zip(FIVE, duals, strict=True):
        ours = (relations(bench, s, "seu") for s in (_semantic(setup), setup))
        cells = across(ours, theirs) if setup in THREE else lacking("no gold", theirs)
        yield "Relation", setup.case.name, *lacking("no model", glove), *cells


def relation_table(bench: Bench) -> Rows:
    """Hits@1 of relations: all gold pairs / those whose names differ"""
    yield "Data", "Gold pairs", "Step 1", "ERAlign", "Default"
    for setup in THREE:
        steps = [relations(bench, setup, stage) for stage in ("seu", "refinement")]
        yield (
            setup.case.name,
            shown(steps[0], names=("gold", "differing")),
            *across(steps, names=("hits1", "apart")),
            shown(whole(bench, setup.case), names=("relation hits1", "relation apart")),
        )


def table_4(bench: Bench) -> Rows:
    """Hits@1 on zh with a share of the target's triples dropped"""
    yield "Dropped", "Step 1", "Step 2", "Step 3", "Default"
    published = {
        0: ".929, .943, .946",
        0.25: ".920, .931, .934",
        0.5: ".899, .906, .910",
        0.75: ".860, .854, .862",
    }
    for share, theirs in published.items():
        yield f"{share:.0%}", *_steps(bench, Setup(Case("zh", dropped=share)), theirs)


def table_6(bench: Bench) -> Rows:
    """Hits@1 / Hits@10 / MRR without one part"""

    def checked(**variant: object) -> list[dict[str, float]]:
        return [verified(bench, setup, Checking(**variant)) for setup in TWO]

    def row(name: str, ours: list[dict[str, float]], theirs: str = "") -> list[str]:
        return [name, *across(ours, theirs, RANKING)]

    yield "Method", "zh", "ja"
    yield row("ERAlign", [refined(bench, s) for s in TWO], ".936 .977 .951, .972 .994 .979")
    yield "GloVe for the encoder", *lacking("no model", ".910 .964 .930, .967 .992 .976")
    plain = [refined(bench, _semantic(setup)) for setup in TWO]
    yield row("No bigrams", plain, ".934 .975 .949, .971 .993 .979")
    yield row("No degree factor", [refined(bench, s, Refinement(by_degree=False)) for s in TWO])
    yield row("ERAlign++", checked(), ".947 .982 .959, .979 .996 .985")
    yield row("No confidence", checked(measures=("consistency",)), ".938 .978 .952, .973 .994 .981")
    yield row("No consistency", checked(measures=("confidence",)), ".941 .981 .957, .976 .994 .983")
    yield row("No triple sorting", checked(sorting=False), ".928 .974 .949, .965 .990 .972")
    yield row("NLI for the verifier", checked(entailment=True), ".943 .976 .954, .975 .996 .982")
    yield row("No prior", checked(prior=0))


def table_7(bench: Bench) -> Rows:
    """What verification does to the gold sources of zh, by the share of noisy names"""
    yield "Pick", *(f"{share:.0%}" for share in NOISE)
    ours = [verified(bench, Setup(Case("zh", noise=share))) for share in NOISE]
    published = {
        "wrong to wrong": "26, 33, 38",
        "right to wrong": "43, 44, 48",
        "wrong to right": "88, 180, 256",
        "right to right": "753, 894, 1026",
        "left wrong": "505, 534, 568",
        "left right": "1494, 1149, 882",
        "undetected wrong": "262, 370, 512",
        "undetected right": "11910, 11796, 11670",
    }
    for name, theirs in published.items():
        yield name.capitalize(), *across(ours, theirs, [name])


def table_8(bench: Bench) -> Rows:
    """Hits@1 / Hits@10 / MRR of the initial scores"""
    yield "Base", "Level", "zh", "ja"
    published = {
        "EVA": (".828 .923 .864, .917 .974 .979", ".965 .997 .980, .935 1.000 .966"),
        "SEU": (".929 .972 .945, .975 .994 .982", ".992 1.000 .996, .983 1.000 .990"),
    }
    for name, (entities, duals) in published.items():
        ours = [first(bench, Setup(setup.case, name.lower())) for setup in TWO]
        yield name, "Entity", *across(ours, entities, RANKING)
        ours = [relations(bench, setup, name.lower()) for setup in TWO]
        yield name, "Relation", *across(ours, duals, RANKING)
    ours = [whole(bench, setup.case) for setup in TWO]
    yield "Default", "Entity", *across(ours, names=RANKING)
    yield "Default", "Relation", *across(ours, names=[f"relation {name}" for name in RANKING])


def figure_3(bench: Bench) -> Rows:
    """How well errors are detected on zh"""
    yield "Measure", "AUROC / AUPR"
    for measure, theirs in ("confidence", ".965 .998"), ("consistency", ".977 .999"):
        yield measure.capitalize(), shown(detection(bench, ZH, measure), theirs, ("auroc", "aupr"))


def figure_4(bench: Bench) -> Rows:
    """Hits@1 on zh from each base"""
    yield "Base", "Step 1", "Step 2", "Step 3", "Default"
    for name, theirs in ("SEU", ".929"), ("LightEA", ""), ("EVA", ".828"):
        yield name, *_steps(bench, Setup(ZH.case, name.lower()), theirs)


def figure_5(bench: Bench) -> Rows:
    """Hits@1 on zh with noisy names"""
    yield "Features", "Noisy names", "SEU", "SEU++", "ERAlign", "ERAlign++", "Default"
    for label, features in ("Encoder", "semantic"), ("Encoder and bigrams", ""):
        for share in NOISE:
            setup = Setup(Case("zh", noise=share), features=features)
            seu, *others = _steps(bench, setup)
            checked = shown(verified(bench, setup, Checking(refined=False)))
            yield label, f"{share:.0%}", seu, checked, *others


def figure_6(bench: Bench) -> Rows:
    """Hits@1 by setting: ERAlign for λ and N, and ERAlign++ for K"""
    yield "Setting", "zh", "ja"
    for share in 0.1, 0.3, 0.5, 0.7, 0.9:
        yield f"λ = {share}", *across(refined(bench, s, Refinement(retention=share)) for s in TWO)
    for rounds in 1, 2, 3, 4:
        yield f"N = {rounds}", *across(refined(bench, s, Refinement(rounds=rounds)) for s in TWO)
    for k in 2, 5, 10, 20, 40:
        yield f"K = {k}", *across(verified(bench, s, Checking(candidates=k)) for s in TWO)


def link_table(bench: Bench) -> Rows:
    """The links that are written on zh"""
    yield "Method", "Precision", "Recall", "Calibration error"
    for method in "eralign++", "udcea", "default":
        figures = whole(bench, ZH.case, method)
        yield f"`{method}`", *(shown(figures, names=[n]) for n in ("precision", "recall", "ece"))


def cost_table(bench: Bench) -> Rows:
    """ERAlign on zh, between encoding and verification"""
    yield "Seconds", "Processor seconds", "Peak memory, GB"
    figures = cost(bench, ZH.case)
    yield [shown(figures, names=[name]) for name in ("seconds", "cpu", "gigabytes")]


def _steps(
    bench: Bench, setup: Setup, published: str = "", names: tuple[str, ...] = ("hits1",)
) -> list[str]:
    """ERAlign's three steps, and the default method on the same input."""
    ours = [step(bench, setup) for step in (first, refined, verified)]
    return across([*ours, whole(bench, setup.case)], published, names)


def _semantic(setup: Setup) -> Setup:
    return Setup(setup.case, features="semantic")


TABLES = {
    "eralign-table-2": table_2,
    "eralign-table-3": table_3,
    "eralign-table-4": table_4,
    "eralign-table-6": table_6,
    "eralign-table-7": table_7,
    "eralign-table-8": table_8,
    "eralign-figure-3": figure_3,
    "eralign-figure-4": figure_4,
    "eralign-figure-5": figure_5,
    "eralign-figure-6": figure_6,
    "relations": relation_table,
    "links": link_table,
    "cost": cost_table,
}

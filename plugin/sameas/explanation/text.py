"""An explanation as plain text."""

from collections.abc import Iterable, Iterator

from sameas.explanation.result import Candidate, Explanation, percent
from sameas.explanation.surroundings import Neighbour, label, titled
from sameas_loaders.names import local_name

HEADLINES = {
    "linked": "Linked",
    "review": "In review",
    "unlinked": "Not linked",
    "rejected": "Not linked",
}


def describe(pair: Explanation) -> Iterator[str]:
    for side in pair.sides:
        yield f"{side.graph}: {titled(side.entity)}"
    score = "" if pair.confidence is None else f", confidence {percent(pair.confidence)}"
    yield f"{HEADLINES[pair.status]}{score}. {pair.reason}"
    yield from _section(
        "Evidence, in log-odds",
        (f"{kind:<12}{x:+.2f}" for kind, x in pair.evidence._asdict().items() if x is not None),
    )
    yield from _section(
        "Equal values",
        (
            f"{local_name(a.property)} = {local_name(b.property)}: {a.value}"
            for a, b in pair.equal_values
        ),
    )
    if pair.target and (pair.source.neighbours or pair.target.neighbours):
        counts = " and ".join(f"{side.neighbours:,}{'+' * side.cut}" for side in pair.sides)
        yield f"\nLinked neighbours: {pair.shared:,}, of {counts}"
        yield from (f"  {_path(a)}  =  {_path(b)}" for a, b in pair.triples)
    for side, candidates in zip(pair.sides, [pair.runners_up, pair.rivals], strict=False):
        yield from _section(f"Runners-up for {label(side.entity)}", map(_candidate, candidates))
    if pair.verification:
        figures = {"Score": pair.verification_score, "Consistency": pair.consistency}
        numbers = "".join(f" {name} {x:.2f}." for name, x in figures.items() if x is not None)
        verdict = f" {pair.verdict}" if pair.verdict else ""
        yield f"\nVerification: {pair.verification}.{verdict}{numbers}"


def _section(title: str, lines: Iterable[str]) -> list[str]:
    body = [f"  {line}" for line in lines]
    return [f"\n{title}", *body] if body else []


def _path(neighbour: Neighbour) -> str:
    arrows = (f"-{type_}->" if outgoing else f"<-{type_}-" for type_, outgoing in neighbour.edges)
    return f"{' '.join(arrows)} {label(neighbour.entity)}"


def _candidate(candidate: Candidate) -> str:
    notes = [] if candidate.status == "unlinked" else [candidate.status]
    notes += [f"linked to {label(candidate.partner)}"] if candidate.partner else []
    return ", ".join([f"{percent(candidate.confidence):>4}  {titled(candidate.entity)}", *notes])

"""sameas review, runs and rollback."""

from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from sameas.cli.output import print_table


class _OpenByDefault(TyperGroup):
    """`review SOURCE TARGET` is short for `review open SOURCE TARGET`."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        if not args or args[0] not in (*self.commands, *ctx.help_option_names):
            args = ["open", *args]
        return super().parse_args(ctx, args)


app = typer.Typer()
review = typer.Typer(cls=_OpenByDefault)
app.add_typer(
    review,
    name="review",
    help="Decide on the pairs that are in doubt. Without a command, it opens the page.",
)

Source = Annotated[str, typer.Argument(help="A graph.")]
Target = Annotated[str, typer.Argument(help="The graph that it is aligned with.")]
AnySource = Annotated[str | None, typer.Argument(help="Only this graph's alignments.")]
AnyTarget = Annotated[str | None, typer.Argument(help="Only its alignment with this one.")]
SourceKey = Annotated[str, typer.Argument(help="A node's key in the first graph.")]
TargetKey = Annotated[str, typer.Argument(help="A node's key in the second graph.")]
By = Annotated[str | None, typer.Option(help="Who decides. By default, your login name.")]


@review.command("list")
def list_pending(
    source: AnySource = None,
    target: AnyTarget = None,
    limit: Annotated[int, typer.Option(min=1, help="How many pairs to show.")] = 100,
) -> None:
    """List the pairs that wait for a decision, likeliest first."""
    from sameas.connection import connect
    from sameas.links.review import pending

    with connect() as driver:
        doubts = pending(driver, source, target, limit)
    ends = [f"{end}{part}" for end in ("source", "target") for part in ("_graph", "", "_name")]
    print_table(
        [*ends, "confidence", "conflict"],
        [
            (*d.source, d.source_name, *d.target, d.target_name, d.confidence, d.conflict)
            for d in doubts
        ],
    )


@review.command()
def accept(
    source: Source, target: Target, source_key: SourceKey, target_key: TargetKey, by: By = None
) -> None:
    """Link two nodes. No later run takes the link away."""
    from sameas.connection import connect
    from sameas.links.review import accept

    with connect() as driver:
        print(accept(driver, (source, source_key), (target, target_key), by))


@review.command()
def reject(
    source: Source, target: Target, source_key: SourceKey, target_key: TargetKey, by: By = None
) -> None:
    """Keep two nodes apart. No later run proposes the pair."""
    from sameas.connection import connect
    from sameas.links.review import reject

    with connect() as driver:
        print(reject(driver, (source, source_key), (target, target_key), by))


@review.command()
def undo(source: Source, target: Target, source_key: SourceKey, target_key: TargetKey) -> None:
    """Take back the decision on two nodes."""
    from sameas.connection import connect
    from sameas.links.review import undo

    with connect() as driver:
        print(undo(driver, (source, source_key), (target, target_key)))


@app.command()
def runs(source: AnySource = None, target: AnyTarget = None) -> None:
    """List the runs that are kept, newest first."""
    from sameas.connection import connect
    from sameas.links import finish_cut_off, list_runs

    with connect() as driver:
        finish_cut_off(driver)
        kept = list_runs(driver, source, target)
    print_table(
        ["run", "source", "target", "started", "method", "state", "linked", "review", "changes"],
        [
            (
                *(run.id, run.source, run.target, run.started_at.isoformat(timespec="seconds")),
                *(run.settings["method"], run.state, run.linked, run.review, str(run.changes)),
            )
            for run in kept
        ],
    )


@app.command()
def rollback(
    source: Source,
    target: Target,
    to: Annotated[str | None, typer.Option(help="A run's id, as `sameas runs` lists it.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what would change.")] = False,
) -> None:
    """Undo an alignment's latest run, or restore an earlier one. Decisions stay."""
    from sameas.connection import connect
    from sameas.links import rollback

    with connect() as driver:
        changes = rollback(driver, source, target, to, dry_run=dry_run)
    print(f"{'Links, if rolled back' if dry_run else 'Rolled back. Links'}: {changes}.")

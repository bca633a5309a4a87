"""sameas sync: keep alignments current."""

import json
import signal
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer()


@app.command()
def sync(
    config: Annotated[Path, typer.Argument(help="A TOML file that lists the alignments.")],
    once: Annotated[bool, typer.Option("--once", help="Make one pass, and exit.")] = False,
    full: Annotated[bool, typer.Option("--full", help="One pass that aligns all anew.")] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="One pass that only says what would change.")
    ] = False,
    force: Annotated[
        bool, typer.Option("--force", help="One pass that may remove any share of the links.")
    ] = False,
) -> None:
    """Keep alignments current, and run the jobs that CALL sameas.align queues.

    One pass exits with 0 when all are current, 1 after an error, 3 when a run would have removed
    too many links, and 4 when another process was at work.
    """
    from sameas.connection import connect
    from sameas.sync import exit_code, read_config, sync, work

    listed = read_config(config)
    with connect() as driver:
        if once or full or dry_run or force:
            listed = listed.with_policy(max_removal=1) if force else listed
            outcomes = sync(driver, listed, full=full, dry_run=dry_run)
            code = exit_code(outcomes)
            print(json.dumps({"ok": code == 0, "alignments": list(map(asdict, outcomes))}))
            for outcome in outcomes:
                if outcome.error:
                    typer.echo(outcome.error, err=True)
            raise typer.Exit(code)
        # A container's stop signal ends the worker as Ctrl-C does, which frees its leases.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        try:
            for outcome in work(driver, listed):
                print(json.dumps(asdict(outcome)), flush=True)
        except KeyboardInterrupt:
            return

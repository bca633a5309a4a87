"""Links in Neo4j: publishing runs, reading them back, deciding on them and undoing them."""

from sameas.links import procedures, review
from sameas.links.aligning import MassRemovalError, Policy, align, update
from sameas.links.lease import BusyError
from sameas.links.plan import Changes
from sameas.links.publishing import finish_cut_off, rollback
from sameas.links.runs import Run, RunRecord, list_runs, read_alignment
from sameas.links.stored import (
    AlignmentInfo,
    current_run,
    drop_alignments,
    list_alignments,
    stored_links,
)

__all__ = [
    "AlignmentInfo",
    "BusyError",
    "Changes",
    "MassRemovalError",
    "Policy",
    "Run",
    "RunRecord",
    "align",
    "current_run",
    "drop_alignments",
    "finish_cut_off",
    "list_alignments",
    "list_runs",
    "procedures",
    "read_alignment",
    "review",
    "rollback",
    "stored_links",
    "update",
]

"""Fits that leave languages out. Every reported figure comes from one that never saw its pair."""

from pathlib import Path

from sameas.engine.default.scorer import Scorer

FOLDS = {"zh-de": ("zh", "srprs-de"), "ja-fr": ("ja", "fr", "srprs-fr")}


def fold_file(fold: str) -> Path:
    return Path(__file__).with_name(f"without-{fold}.json")


def held_out(dataset: str) -> Scorer:
    """The scorer that was fitted without this data set's language."""
    fold = next(fold for fold, left_out in FOLDS.items() if dataset in left_out)
    return Scorer.loads(fold_file(fold).read_text())

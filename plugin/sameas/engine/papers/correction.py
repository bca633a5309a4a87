"""ERAlign's correction of doubtful alignments (Eq. 12 and 13), with cross-verification."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from sameas.engine.arrays import Bools, Floats, Ints, group_max, group_ranks, group_sum
from sameas.engine.papers.features import Both
from sameas.engine.problem import Encoder
from sameas.engine.ranking import Outcome, Scored, Verification

Judge = Callable[[Sequence[Both[str]]], Floats]
"""f_φ: how relevant the two texts of each pair are to each other."""

# Below this share of the pick's score a rival would hardly ever win, so it is not encoded.
CHANCE = 0.1


def by_cosine(encode: Encoder) -> Judge:
    def judge(pairs: Sequence[Both[str]]) -> Floats:
        vectors = encode([text for pair in pairs for text in pair]).astype(np.float32)
        cosines: Floats = np.einsum("ij,ij->i", vectors[::2], vectors[1::2])
        return cosines

    return judge


@dataclass(frozen=True)
class Verifier:
    linearise: Callable[[int, int], Both[str]]
    judge: Judge
    candidates: int = 20
    """K."""
    prior: float = 0.07
    """The weight of log(refined score) in a verdict, so the judge needs a reason to overrule."""

    def correct(self, refined: Scored, doubtful: Bools) -> tuple[Scored, Verification]:
        """Judge each doubtful source that has a rival, and lift the corrections to first place."""
        pairs, values = refined
        sources = pairs.shape[0]
        first = group_ranks(pairs.rows, values) == 0
        rivals = self._contenders(pairs.rows, values, first & doubtful[pairs.rows])
        relevance = self.relevance(refined, rivals)
        # A pick without a text cannot be compared, so nothing can be shown to be better.
        comparable = group_sum(pairs.rows, first & ~np.isnan(relevance), sources) > 0
        chosen = self._winners(pairs.rows, values, relevance) & comparable[pairs.rows]

        proposed = chosen & ~first
        claims = self._contenders(pairs.columns, values, proposed) | proposed
        theirs = np.where(rivals, relevance, self.relevance(refined, claims & ~rivals))
        theirs[~claims] = np.nan
        corrected = proposed & self._winners(pairs.columns, values, theirs)

        result = Verification.skipped(sources)
        result.outcome[pairs.rows[chosen]] = np.select(
            [first[chosen], corrected[chosen]],
            [Outcome.CONFIRMED, Outcome.CORRECTED],
            Outcome.UNRESOLVED,
        )
        replaced = first & (result.outcome == Outcome.CORRECTED)[pairs.rows]
        result.replaced[pairs.rows[replaced]] = pairs.columns[replaced]
        final = (first & ~replaced) | corrected
        result.score[pairs.rows[final]] = relevance[final]
        lifted = np.where(corrected, 2 * group_max(pairs.rows, values, sources)[pairs.rows], values)
        return Scored(pairs, lifted), result

    def relevance(self, refined: Scored, judged: Bools) -> Floats:
        """f(Z_S(i), Z_T(j)) for the judged pairs. NaN for the rest, and where there is no text."""
        rows, columns = (end.tolist() for end in refined.pairs[judged].ends)
        texts = list(map(self.linearise, rows, columns))
        readable = [pair for pair in texts if all(pair)]
        result = np.full(len(judged), np.nan)
        if readable:
            places = np.flatnonzero(judged)[[all(pair) for pair in texts]]
            result[places] = self.judge(readable)
        return result

    def _contenders(self, groups: Ints, values: Floats, picks: Bools) -> Bools:
        """The best K of each group that have a chance against its pick, if there are several."""
        size = int(groups.max(initial=0)) + 1
        weakest = -group_max(groups[picks], -values[picks], size)
        live = values >= CHANCE * weakest[groups]
        live &= group_ranks(groups, values) < self.candidates
        several: Bools = live & (group_sum(groups, live, size) > 1)[groups]
        return several

    def _winners(self, groups: Ints, values: Floats, relevance: Floats) -> Bools:
        judged = ~np.isnan(relevance)
        merit = relevance[judged] + self.prior * np.log(np.maximum(values[judged], 1e-300))
        winners = judged.copy()
        winners[judged] = group_ranks(groups[judged], merit) == 0
        return winners

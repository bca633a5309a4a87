"""ERAlign (Algorithm 1 of its paper), from any base's similarities."""

from dataclasses import dataclass, field
from functools import cached_property

from sameas.engine.arrays import Bools, Floats
from sameas.engine.papers.correction import Verifier, by_cosine
from sameas.engine.papers.detection import confidence, doubtful
from sameas.engine.papers.features import Both
from sameas.engine.papers.linearisation import Lineariser
from sameas.engine.papers.refinement import Refinement, Scores, refine
from sameas.engine.papers.similarity import transport
from sameas.engine.problem import Encoder
from sameas.engine.ranking import Scored, Verification, consistency
from sameas_loaders.tensors import Tensors


@dataclass(frozen=True, eq=False)
class Steps:
    """The result of each step, computed on first use."""

    similarities: Scores
    tensors: Both[Tensors]
    options: Refinement = field(default_factory=Refinement)

    @cached_property
    def first(self) -> Scores:
        """Step 1: Eq. 6 and 7."""
        return Scores(*map(transport, self.similarities))

    @cached_property
    def refined(self) -> Scores:
        """Step 2: Eq. 8 to 11."""
        return Scores(*map(transport, refine(self.first, self.tensors, self.options)))

    @cached_property
    def consistency(self) -> Floats:
        return consistency(self.first.entities, self.refined.entities)

    @cached_property
    def doubtful(self) -> Bools:
        return doubtful([confidence(self.refined.entities), self.consistency])

    def verified(self, encode: Encoder) -> tuple[Scored, Verification]:
        """Step 3: Eq. 12 and 13."""
        verifier = Verifier(Lineariser(self.tensors, self.refined), by_cosine(encode))
        return verifier.correct(self.refined.entities, self.doubtful)

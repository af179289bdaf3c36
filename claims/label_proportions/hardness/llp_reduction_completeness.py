"""A labelling of Label Cover gives a monotone OR. The reduction is our reconstruction.

Each vertex gets one coordinate for each of its labels, and each constraint a copy of the
dictatorship test, in which a label's coordinate copies that of its projection. If the projections
of a labelling agree, the OR of its coordinates is, on that copy, the OR of one block of the test.
"""

from collections.abc import Iterator

import numpy as np

from harness import Claim, Relation, equal, integers
from harness.llp.hardness import monotone_or, planted_label_cover, reduce_label_cover

claim = Claim(
    "llp-reduction-completeness",
    statement=r"""
    The paper shows that, given split bags of two points of $\{0, 1\}^d$ that one monotone OR
    satisfies, it is NP-hard to satisfy a share $1/2 + \delta$ of them with any function of a
    constant number of halfspaces. We check the completeness of our reconstruction of its
    reduction: it produces bags of that kind, and a labelling that satisfies all constraints of
    Label Cover gives a monotone OR that satisfies all bags.
    """,
    source="Saket (2021), the hardness of 1/2 + δ (our reconstruction)",
    uses=["llp-dictatorship-test"],
    unchecked="""
    NP-hardness itself: the gap of Label Cover, the decoding of a good solution into labels, and
    the limit of small δ. The hardness under adversarial noise that the slides cite.
    """,
)


@claim.for_all(
    k=integers(2, 3), vertices=integers(3, 8), constraints=integers(1, 5), labels=integers(3, 6)
)
@claim.mutant("any labelling will do", planted=False)
@claim.budget(cases=60)
def a_good_labelling_gives_an_or_that_satisfies_every_bag(
    k: int,
    vertices: int,
    constraints: int,
    labels: int,
    rng: np.random.Generator,
    planted: bool = True,
) -> Iterator[Relation]:
    """Planted instances of Label Cover, with every bag of every constraint enumerated."""
    cover, labelling = planted_label_cover(vertices, constraints, k, labels, rng)
    bags = reduce_label_cover(cover)
    chosen = labelling if planted else rng.integers(labels, size=vertices)
    solution = monotone_or(np.arange(vertices) * labels + chosen, vertices * labels)
    m = constraints * (2 * k + 2) ** cover.n_projected
    yield equal(bags.satisfied(solution), m, label="satisfied")
    yield equal(bags.n_split, m, label="split")
    yield equal(int(np.isin(bags.points, (0, 1), invert=True).sum()), 0, label="not Boolean")

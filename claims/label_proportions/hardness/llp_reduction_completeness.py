"""A labelling of Label Cover gives a monotone OR. The reduction is our reconstruction.

Each vertex gets one coordinate for each of its labels, and each constraint a copy of the
dictatorship test, in which a label's coordinate copies that of its projection. If the projections
of a labelling agree, the OR of its coordinates is, on that copy, the OR of one block of the test.
"""

import itertools
import math
from collections.abc import Iterator

import numpy as np

from harness import Claim, Relation, equal, integers
from harness.llp.hardness import monotone_or, planted_label_cover, reduce_label_cover

claim = Claim(
    "llp-reduction-completeness",
    statement=r"""
    Our reconstruction of the reduction from Label Cover produces split bags of two points of
    $\{0, 1\}^d$. A labelling that satisfies all constraints gives a monotone OR that satisfies all
    bags. This is completeness, the easy half of the paper's hardness result. That result says that
    it is NP-hard to satisfy a share $1/2 + \delta$ of such bags with any function of a constant
    number of halfspaces. For pairs that need not all be split, Saket (2022) lowered the hardness
    to $4/9 + o(1)$.
    """,
    source="Saket (2021), completeness of the reduction only, not hardness (our reconstruction)",
    uses=["llp-dictatorship-test"],
    unchecked="""
    NP-hardness itself: the gap of Label Cover, the decoding of a good solution into labels, and
    the limit of small δ. The hardness under adversarial noise that the slides cite.
    """,
)


@claim.for_all(
    k=integers(2, 3), vertices=integers(3, 8), constraints=integers(1, 5), labels=integers(3, 6)
)
@claim.mutant("any labelling will do", {"+ labelling": "+ rng.integers(labels, size=vertices)"})
@claim.budget(cases=60)
def a_good_labelling_gives_an_or_that_satisfies_every_bag(
    k: int, vertices: int, constraints: int, labels: int, rng: np.random.Generator
) -> Iterator[Relation]:
    """Planted instances of Label Cover, with every bag of every constraint enumerated."""
    cover, labelling = planted_label_cover(vertices, constraints, k, labels, rng)
    bags = reduce_label_cover(cover)
    solution = monotone_or(np.arange(vertices) * labels + labelling, vertices * labels)
    m = constraints * (2 * k + 2) ** math.ceil(labels / 2)
    yield equal(bags.satisfied(solution), m, label="satisfied")
    yield equal(bags.n_split, m, label="split")
    yield equal(int(np.isin(bags.points, (0, 1), invert=True).sum()), 0, label="not Boolean")


@claim.for_each(k=[2, 3], labels=[3, 4])
@claim.mutant("completeness says that every labelling passes", {"len(projected) == 1": "True"})
def only_agreeing_labels_pass(k: int, labels: int, rng: np.random.Generator) -> Iterator[Relation]:
    """On one constraint, over all labellings. Soundness, for other halfspaces, is not checked."""
    cover, _ = planted_label_cover(k, 1, k, labels, rng)
    bags, (scope,), (projections,) = reduce_label_cover(cover), cover.scopes, cover.projections
    for labelling in itertools.product(range(labels), repeat=k):
        projected = {projection[a] for projection, a in zip(projections, labelling, strict=True)}
        passes = bags.satisfied(monotone_or(scope * labels + labelling, k * labels)) == len(bags)
        yield equal(int(passes), int(len(projected) == 1), label="passes")
    yield equal([len(set(row)) for row in projections], math.ceil(labels / 2), label="two to one")

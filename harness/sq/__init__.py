"""Statistical queries: oracles, dimensions, packings, hard distributions and their reductions."""

from harness.sq.dimension import (
    average_correlation,
    average_dimension,
    correlation_bounds,
    kill_bound,
    query_bound,
    sq_dimension,
)
from harness.sq.experiments import HermiteExperiment, PackingExperiment
from harness.sq.finite import FiniteLaw, pairwise_correlations
from harness.sq.hidden import NoiselessLaw, PlantedLaw, hide_in_subspace
from harness.sq.learners import direction_learner, group_learner, projection_learner, scan_learner
from harness.sq.links import Link
from harness.sq.oracles import ExactOracle, Law, NullAdversary, Oracle, SamplingOracle
from harness.sq.packings import (
    coherence,
    frame_overlap_bound,
    largest_overlap,
    near_orthogonal_frames,
    near_orthogonal_vectors,
    polynomial_graphs,
    random_sign_vectors,
)
from harness.sq.queries import LabelTimes
from harness.sq.reductions import BooleanReduction, CorrelationalReduction, Outcome, RealReduction
from harness.sq.ridges import HermiteBasis, Ridge, RidgeSum

__all__ = [
    "BooleanReduction",
    "CorrelationalReduction",
    "ExactOracle",
    "FiniteLaw",
    "HermiteBasis",
    "HermiteExperiment",
    "LabelTimes",
    "Law",
    "Link",
    "NoiselessLaw",
    "NullAdversary",
    "Oracle",
    "Outcome",
    "PackingExperiment",
    "PlantedLaw",
    "RealReduction",
    "Ridge",
    "RidgeSum",
    "SamplingOracle",
    "average_correlation",
    "average_dimension",
    "coherence",
    "correlation_bounds",
    "direction_learner",
    "frame_overlap_bound",
    "group_learner",
    "hide_in_subspace",
    "kill_bound",
    "largest_overlap",
    "near_orthogonal_frames",
    "near_orthogonal_vectors",
    "pairwise_correlations",
    "polynomial_graphs",
    "projection_learner",
    "query_bound",
    "random_sign_vectors",
    "scan_learner",
    "sq_dimension",
]

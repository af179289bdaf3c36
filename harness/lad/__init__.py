"""Least absolute deviations: minimise Σ wᵢ|yᵢ − aᵢ·β|, with a duality gap on every answer."""

from harness.lad.certificate import CertificationError, Fit, PrecisionError
from harness.lad.solver import least_absolute_deviations

__all__ = ["CertificationError", "Fit", "PrecisionError", "least_absolute_deviations"]

"""The paper's algorithm: its two programs, their solvers, and the rounding."""

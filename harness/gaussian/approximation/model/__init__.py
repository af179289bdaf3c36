"""A function as a piecewise polynomial, at a proved distance from it."""

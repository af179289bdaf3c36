"""Formulas in any number of variables: reading them, and their values as floats, balls and series."""

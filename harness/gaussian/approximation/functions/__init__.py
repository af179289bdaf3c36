"""Functions of one variable: reading them, bounding them, and modelling them by polynomials."""

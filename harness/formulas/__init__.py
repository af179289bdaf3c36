"""Formulas in any number of variables.

Text becomes `tokens`, which the `reader` makes into `terms`, which `printing` turns back into text.
A term means an `expression`, as does a sympy expression (`from_sympy`). An expression has values as
`floats`, `balls`, `ranges` and `series`.
"""

"""Analysis under the standard Gaussian: Hermite expansions, noise sensitivity, best approximation."""

import lazy_loader

# The names in __init__.pyi load on first use, so that a light module does not import sympy.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

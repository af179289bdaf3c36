"""Learning a halfspace from label proportions (Saket, 2021)."""

import lazy_loader

# The names in __init__.pyi load on first use, since scikit-learn takes a second to import.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

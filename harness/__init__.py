"""Lemma Harness turns theorems into programs that can fail."""

import lazy_loader

# The names in __init__.pyi load on first use, so that `harness --help` is instant.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

"""Hermite expansions: by closed forms, and by quadrature."""

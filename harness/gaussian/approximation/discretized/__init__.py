"""Best approximation on finitely many points or cells: the circle, grids, and L^q."""

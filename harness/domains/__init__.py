"""Sets of values that a search can move through. `protocol` says what each must know."""

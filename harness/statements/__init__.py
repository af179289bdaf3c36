"""A formula with hypotheses as a check, and best constants."""

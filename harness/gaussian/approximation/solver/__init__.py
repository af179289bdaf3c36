"""The search for the best polynomial in L1 and its witness. No proof rests on it."""

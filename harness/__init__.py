"""Lemma Harness turns theorems into programs that can fail."""

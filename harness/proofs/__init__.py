"""Proofs that need no trust in how they were found.

A prover in `provers` takes a `goal` and proposes a `certificate`. Only the `checker`, which replays
the certificate's `rules`, can say that the goal is proved.
"""

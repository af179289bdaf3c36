"""The reports of a benchmark run."""

"""Laws that match the Gaussian's first moments."""

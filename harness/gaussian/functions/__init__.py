"""The forms in which a function of a Gaussian, or of an angle, may be given."""

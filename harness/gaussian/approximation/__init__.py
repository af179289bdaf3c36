"""Best polynomial approximation of a function of one standard Gaussian variable.

Three layers, of which only the first two bear on a proof:
- `model` turns the input into a piecewise polynomial at a proved distance from it;
- `certificate` encloses the best error, given any polynomial and any witness;
- `solver` finds good ones, mostly in floating point.
"""

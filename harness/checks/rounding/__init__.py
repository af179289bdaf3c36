"""Tells rounding from a violation, at the case itself.

`settling` decides what to do. It runs a `copies` of the check on balls (`precise`, with `reals` and
`functions`), and where balls cannot go it estimates the `noise`.
"""

"""A Bayesian logistic model of the bags' counts. It aims at new rows, and promises no count."""

"""What the solvers raise and warn of."""


class NoCertificateError(RuntimeError):
    """No checked solution was found. Most often, no halfspace satisfies all the bags."""


class UnidentifiedSignWarning(UserWarning):
    """Every bag is half positive, so a classifier and its opposite fit equally well."""

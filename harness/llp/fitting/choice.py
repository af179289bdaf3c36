"""Which fit the classifier takes: the model that predicts best, or the highest count."""

from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.special import expit

from harness.llp.bags import Bags
from harness.llp.fitting.search import Search
from harness.llp.halfspace import Halfspace
from harness.llp.model.logistic import Model, fit_logistic
from harness.llp.paper.starts import miscount

FITTED_FOR_FREE = 2  # bags per weight, which a halfspace can satisfy whatever their labels are
LITTLE_DOUBT, MUCH_DOUBT = 0.015, 0.3
LITTLE_DISPERSION = 0.6
MOST_SPARSE_WEIGHTS = 100  # with more, a first guess on dense rows costs far more than the model
CALIBRATION_ROWS = 1000


def find_halfspace(bags: Bags, rng: np.random.Generator, maximize: bool | str) -> Halfspace:
    """The fit of `LabelProportionClassifier`, where `maximize` is its `maximize_count`."""
    fits = Fits(bags, rng)
    if maximize == "auto":
        found = fits.best_for_new_rows()
    elif maximize:
        found = fits.highest_count()
    else:
        found = fits.regularized
    if bags.at_most_pairs:
        found = fits.search.secure_guarantee(found)
    if isinstance(found, Model):
        return found
    if bags.evenly_split and found.coef @ fits.search.spreads < 0:
        # Either sign fits. Taking mostly positive weights makes the choice repeatable.
        found = max(-found, found, key=fits.search.count)
    return calibrated(bags, found)


class Fits:
    """The rival fits to some bags. Each is computed only if it is needed."""

    def __init__(self, bags: Bags, rng: np.random.Generator) -> None:
        self.bags, self.search = bags, Search(bags, rng)
        self.n_weights = bags.points.shape[1] + 1
        self.has_many_bags = len(bags) > FITTED_FOR_FREE * self.n_weights

    @cached_property
    def model(self) -> Model:
        return fit_logistic(self.bags)

    @cached_property
    def counts_are_too_regular(self) -> bool:
        """Whether the labels have little noise, or the bags were made to have these counts."""
        if not self.search.is_possible:
            return False
        dispersion = self.model.dispersion
        if self.model.doubt > MUCH_DOUBT:
            # Such a model comes close by luck, unless the proportions are alike to begin with.
            dispersion = max(dispersion, dispersion_about_share(self.bags))
        if self.bags.at_most_pairs or self.bags.evenly_split:
            return dispersion < LITTLE_DISPERSION
        by_luck = 1 - 2.5 * np.sqrt(2 / len(self.bags))  # far in the lower tail of χ²/m
        return self.has_many_bags and dispersion < min(LITTLE_DISPERSION, by_luck)

    @cached_property
    def regularized(self) -> Halfspace:
        """The model, unless the bags' proportions are too alike to tell it anything."""
        if self.counts_are_too_regular and self.model.doubt > MUCH_DOUBT:
            rival = self.search.first_guess
            errors = [
                miscount(self.bags, fit.rough_scores(self.bags.points))
                for fit in (rival, self.model)
            ]
            if 2 * errors[0] < errors[1]:
                return calibrated(self.bags, rival)
        return self.model

    def highest_count(self) -> Halfspace:
        return self.search.maximize_count(lambda: self.regularized)

    def best_for_new_rows(self) -> Halfspace:
        """The highest count where the data looks separable and that count is no overfitting."""
        if not self.looks_separable():
            return self.regularized
        rival = self.highest_count()
        count = self.search.count(rival)
        if count == len(self.bags) or self.bags.evenly_split:
            return rival
        gain = count - self.search.count(self.regularized)
        return rival if gain > self.n_weights else self.regularized

    def looks_separable(self) -> bool:
        bags, search = self.bags, self.search
        # Bags that the majority rule satisfies are no evidence.
        contested = min(np.count_nonzero(bags.positives != agreed) for agreed in (0, bags.sizes))
        if not (self.has_many_bags and contested > self.n_weights and search.is_possible):
            return self.counts_are_too_regular
        is_wide = sparse.issparse(bags.points) and self.n_weights > MOST_SPARSE_WEIGHTS
        is_quick = bags.at_most_pairs and not is_wide
        if is_quick and search.sample.first_guess_is_nearly_right():
            return True
        if self.model.doubt < LITTLE_DOUBT or self.counts_are_too_regular:
            return True
        # Rows that hug the boundary look like noise until their margins are magnified.
        might_hug = is_quick and self.model.doubt < MUCH_DOUBT
        return might_hug and search.sample.refocusing_satisfies_all()


def dispersion_about_share(bags: Bags) -> float:
    """The counts' squared distance from the overall share, over what random bags would give."""
    share = bags.positives.sum() / bags.sizes.sum()
    by_chance = share * (1 - share) * (len(bags) - 1)
    return float(bags.sizes @ (bags.proportions - share) ** 2 / (by_chance or 1))


def calibrated(bags: Bags, halfspace: Halfspace) -> Halfspace:
    """Scale the scores until they expect as many errors as new rows are likely to bring.

    Those are the errors that the counts show, and half an error for each weight. A power of two
    changes no label, unless a number leaves the range of floats.
    """
    scores = halfspace.rough_scores(bags.points)
    misses = bags.totals(scores > 0) - bags.positives
    rate = min((misses @ misses + (len(halfspace.coef) + 1) / 2) / len(scores), 1 / 4)
    sizes = np.sort(np.abs(scores[scores != 0]))
    if len(sizes) == 0:
        return halfspace
    sizes = sizes[:: 1 + len(sizes) // CALIBRATION_ROWS]
    powers = np.arange(-3, 6) - np.frexp(sizes[int(rate * len(sizes))])[1]
    with np.errstate(over="ignore", under="ignore"):
        rates = expit(-np.ldexp(sizes, powers[:, None])).mean(axis=1)
        power = powers[np.abs(rates - rate).argmin()]
        scaled = np.ldexp(halfspace.lifted, power)
        is_exact = np.array_equal(np.ldexp(scaled, -power), halfspace.lifted)
    return Halfspace.from_lifted(scaled) if is_exact else halfspace

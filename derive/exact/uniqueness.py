"""Whether another α is optimal too.

Another optimum lies in a direction that changes neither w nor Σβ, moves only points on the margin, and takes no
multiplier out of the box. A rank test alone cannot tell, because of that last condition. The free points are
independent, so such a direction moves some multiplier off its bound. Modulo the free points, the origin then lies in
the convex hull of the signed images of the other margin points, and that is a question for the solver itself.
"""

import numpy as np
from flint import fmpq, fmpq_mat, fmpz_mat

from derive.exact.dataset import Dataset, Model, compact
from derive.exact.solver import Optimum, Overlap, solve

DECIDED_UP_TO = 200
"""With more points than this on the margin at a bound, the question is left open."""


def ties(optimum: Optimum) -> list[int]:
    """The points on the margin whose multiplier is at a bound."""
    return sorted(set(np.flatnonzero(optimum.sides == 0).tolist()) - set(optimum.free))


def second_optimum(optimum: Optimum) -> dict[int, fmpq] | None:
    """The far end of a segment of optimal α, or None if α is unique."""
    data, free, tied = optimum.data, optimum.free, ties(optimum)
    if not tied:
        return None
    everyone = [*free, *tied]
    images = optimum.gram.block(everyone, everyone) if optimum.model.kernel else data.whole[everyone]
    ways = [data.label(index) * (-1 if index in optimum.alpha else 1) for index in tied]
    lifted = [[sign * entry for entry in [*row, 1]] for sign, row in zip([1] * len(free) + ways, images.tolist())]
    # Row reduction writes each tied point as a combination of the free points and a remainder.
    reduced, denominator, rank = fmpz_mat(lifted).transpose().rref()
    columns = [[int(entry) for entry in column] for column in reduced.transpose().tolist()[len(free) :]]
    remainders = [[*column[len(free) : rank], 0] for column in columns]
    origin = [0] * len(remainders[0])
    hull = solve(Dataset(compact(np.array([*remainders, origin], dtype=object)), 1, [1] * len(tied) + [-1]), Model())
    if not isinstance(hull, Overlap):
        return None
    weights = [hull.weights.get(place, fmpq(0)) for place in range(len(tied))]
    made_of = (fmpq_mat([weights]) * fmpz_mat(columns)).entries()[: len(free)]
    beta_rates = [-share / denominator for share in made_of] + [way * weight for way, weight in zip(ways, weights)]
    rates = {index: rate * data.label(index) for index, rate in zip(everyone, beta_rates) if rate}
    return _to_the_edge(optimum.alpha, rates, optimum.model.C)


def _to_the_edge(alpha: dict[int, fmpq], rates: dict[int, fmpq], cap: fmpq | None) -> dict[int, fmpq]:
    length = min(
        ((cap if rate > 0 else 0) - alpha.get(index, 0)) / rate for index, rate in rates.items() if rate < 0 or cap
    )
    moved = alpha | {index: alpha.get(index, 0) + length * rate for index, rate in rates.items()}
    return {index: value for index, value in sorted(moved.items()) if value}

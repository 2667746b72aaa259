"""Kernel values as integers, and exact sums of them.

Everything here is in one unit: K(xᵢ, xⱼ) = block[i, j] / unit. A weight is β/unit, with β = yα, so that
Σⱼ weightⱼ block[i, j] is the true score Σⱼ βⱼK(xᵢ, xⱼ).
"""

from collections.abc import Mapping, Sequence
from functools import cached_property, reduce
from typing import TypeAlias

import numpy as np
from flint import fmpq, fmpz, fmpz_mat

from derive.exact.dataset import WORD, Dataset, Kernel

Rows: TypeAlias = Sequence[int] | np.ndarray | slice
_COARSE_BITS = 26
_WHOLE_FLOATS = 2**53
"""Floats hold every integer below this, so such products are exact, and much faster than with integers."""
_CHUNK = 256
_SCREEN_FROM = 64
"""With fewer points, it is quicker to work out every score than to screen them."""


class Gram:
    def __init__(self, data: Dataset, kernel: Kernel | None) -> None:
        self.data, self.kernel = data, kernel
        self.degree, gamma, coef0 = kernel or (1, fmpq(1), fmpq(0))
        self.slope, self.offset = int(gamma.p * coef0.q), int(coef0.p * gamma.q) * data.scale**2
        self.unit = (int(gamma.q * coef0.q) * data.scale**2) ** self.degree
        self.tops: list[int] = np.maximum(data.whole.max(axis=0), -data.whole.min(axis=0)).tolist()
        self.base = max(self.slope * max(sum(top * top for top in self.tops), 1) + self.offset, 1)
        """A bound on the kernel before it is raised to its degree."""
        self._held = np.zeros(data.size, dtype=np.int64)
        self._held_sum = np.zeros(data.size if kernel else data.dimension, dtype=object)

    def block(self, rows: Rows, columns: Rows) -> np.ndarray:
        left, right = self.data.whole[rows], self.data.whole[columns].T
        if self.base < _WHOLE_FLOATS:
            inner = (left.astype(float) @ right.astype(float)).astype(np.int64)
        elif self.base < WORD:
            inner = left @ right
        else:
            product = fmpz_mat(left.tolist()) * fmpz_mat(right.tolist())
            inner = np.array(product.entries(), dtype=object).reshape(len(left), -1)
        if not self.kernel:
            return inner
        base = self.slope * inner + self.offset
        return (base if self.base**self.degree < WORD else base.astype(object)) ** self.degree

    def images(self, rows: Rows) -> np.ndarray:
        """Vectors that combine as the points do in feature space: the points themselves, or their kernel rows."""
        return self.block(rows, slice(None)) if self.kernel else self.data.whole[rows]

    def held_sum(self, held: np.ndarray) -> np.ndarray:
        """Σᵢ heldᵢ imageᵢ for held in {−1, 0, 1}. Few entries change from one call to the next."""
        changed = np.flatnonzero(held != self._held)
        largest = self.base**self.degree if self.kernel else max(self.tops)
        for start in range(0, len(changed), _CHUNK):
            rows = changed[start : start + _CHUNK]
            images = self.images(rows) if largest * _CHUNK < WORD else self.images(rows).astype(object)
            self._held_sum = self._held_sum + ((held[rows] - self._held[rows]) @ images).astype(object)
        self._held = held
        return self._held_sum

    @cached_property
    def coarse(self) -> tuple[np.ndarray, list[int]]:
        """The leading bits of each column, and how many bits were cut from it."""
        cuts = [max(top.bit_length() - _COARSE_BITS, 0) for top in self.tops]
        whole = self.data.whole
        return (whole >> np.array(cuts, dtype=whole.dtype)).astype(np.int64) if any(cuts) else whole, cuts


class Scores:
    """The gradient gᵢ = Σⱼ βⱼK(xᵢ, xⱼ) − yᵢ at given weights, kept as integers over one denominator."""

    def __init__(self, gram: Gram, held: np.ndarray, cap: fmpq | None, free: Mapping[int, fmpq]) -> None:
        """The weight of point i is `cap · held[i]`, or `free[i]`."""
        self.gram = gram
        weights = [cap or fmpq(0), *free.values()]
        self.denominator = reduce(fmpz.lcm, (weight.q for weight in weights))
        rows = [gram.held_sum(held).tolist(), *(gram.images(list(free)).tolist() if free else [])]
        self.combined = (fmpz_mat([[w.p * (self.denominator // w.q) for w in weights]]) * fmpz_mat(rows)).entries()

    def numerators(self, indices: Sequence[int]) -> list[fmpz]:
        data = self.gram.data
        if self.gram.kernel or not indices:
            scores = [self.combined[index] for index in indices]
        else:
            scores = (fmpz_mat(data.whole[indices].tolist()) * fmpz_mat(data.dimension, 1, self.combined)).entries()
        return [score - label * self.denominator for score, label in zip(scores, data.labels[indices].tolist())]

    def gradient(self, indices: Sequence[int]) -> list[fmpq]:
        return [fmpq(numerator, self.denominator) for numerator in self.numerators(indices)]

    def least(self, ways: np.ndarray, bias: fmpq) -> tuple[int, fmpq] | None:
        """The first point with the least wayᵢ(gᵢ + b) among those whose way is not 0, and that value."""
        near = np.flatnonzero(ways)
        if not len(near):
            return None
        estimates, error = self._enclosure(bias)
        signed = (estimates * ways)[near]
        indices = near[signed <= signed.min() + 2 * error].tolist()
        values = [way * value for way, value in zip(ways[indices].tolist(), self._shifted(indices, bias))]
        value = min(values)
        return indices[values.index(value)], fmpq(value, self.denominator * bias.q)

    def signs(self, bias: fmpq) -> np.ndarray:
        """The sign of gᵢ + b at every point."""
        estimates, error = self._enclosure(bias)
        signs, near = np.sign(estimates), np.flatnonzero(abs(estimates) <= error).tolist()
        signs[near] = [(value > 0) - (value < 0) for value in self._shifted(near, bias)]
        return signs

    def _shifted(self, indices: Sequence[int], bias: fmpq) -> list[fmpz]:
        shift, scale = bias.p * self.denominator, bias.q
        return [numerator * scale + shift for numerator in self.numerators(indices)]

    def _enclosure(self, bias: fmpq) -> tuple[np.ndarray, int]:
        """Machine integers within a proved error of a fixed multiple of gᵢ + b. They leave only the close calls."""
        data = self.gram.data
        if self.gram.kernel or data.size < _SCREEN_FROM:
            return np.zeros(data.size, dtype=np.int64), 0
        coarse, cuts = self.gram.coarse
        weights = [weight << cut for weight, cut in zip(self.combined, cuts)]
        tops = [(top >> cut) + 1 for top, cut in zip(self.gram.tops, cuts)]
        reach = sum(abs(weight) * top for weight, top in zip(weights, tops)) // self.denominator + abs(bias).ceil() + 2
        zoom = WORD // 2 // reach
        cut_weights = [int(weight * zoom // self.denominator) for weight in weights]
        # Cutting a weight loses less than one coordinate; cutting a coordinate loses less than one weight.
        error = sum(tops) + sum(abs(weight) + 1 for weight, cut in zip(cut_weights, cuts) if cut) + 1
        constant = int((bias * zoom).floor())
        return coarse @ np.array(cut_weights, dtype=np.int64) + (constant - int(zoom) * data.labels), error

"""The active-set routine's arithmetic in floats, which only guesses where the exact run should start.

Kernel values are divided by their bound, and β is multiplied by it, so that nothing overflows.
"""

import math

import numpy as np

from derive.exact.active_set import State
from derive.exact.gram import Gram

_SHORTLIST = 512
_FLAT = 1e-13
"""A curvature this small beside the kernel's own values is rounding error."""


def as_floats(whole: np.ndarray, divisor: int) -> np.ndarray:
    return (whole / divisor).astype(float, copy=False)


class _FloatSpace:
    tolerance = 1e-9

    def __init__(self, state: State) -> None:
        self.labels = state.labels.astype(float)

    def _least(self, values: np.ndarray, ways: np.ndarray) -> tuple[int, float]:
        values[ways == 0] = np.inf
        index = int(values.argmin())
        return index, float(values[index])

    def _solve(self, block: np.ndarray, right: np.ndarray, total: float) -> np.ndarray:
        size = len(block)
        bordered, side = np.ones((size + 1, size + 1)), np.empty(size + 1)
        bordered[:size, :size], bordered[size, size] = block, 0
        side[:size], side[size] = right, total
        return np.linalg.solve(bordered, side)


class LinearSpace(_FloatSpace):
    """Keeps w, and looks for violators first among the points that were near the margin at the last full pass."""

    def __init__(self, gram: Gram, state: State) -> None:
        super().__init__(state)
        root = math.isqrt(gram.base) + 1
        self.zoom = root * root
        self.points = as_floats(gram.data.whole, root)
        self.points -= self.points[:: len(self.points) // 64 + 1].mean(axis=0)
        self.w = np.zeros(gram.data.dimension)
        self._shortlist: tuple[np.ndarray, np.ndarray, np.ndarray] | None = None

    def moved(self, indices: list[int], changes: list[float]) -> None:
        self.w += np.dot(changes, self.points[indices])

    def worst(self, ways: np.ndarray, bias: float) -> tuple[int, float]:
        if self._shortlist:
            indices, points, labels = self._shortlist
            listed = ways[indices]
            place, value = self._least(listed * (points @ self.w - labels + bias), listed)
            if value < -self.tolerance:
                return int(indices[place]), value
        values = ways * (self.points @ self.w - self.labels + bias)
        if len(values) > 4 * _SHORTLIST and self.w.any():
            indices = np.argpartition(values, _SHORTLIST)[:_SHORTLIST]
            self._shortlist = indices, self.points[indices], self.labels[indices]
        return self._least(values, ways)

    def newton(self, free: list[int]) -> tuple[list[float], float]:
        points = self.points[free]
        *changes, bias = self._solve(points @ points.T, self.labels[free] - points @ self.w, 0).tolist()
        return changes, bias

    def follow(self, free: list[int], entering: int) -> tuple[list[float], float, float]:
        points, new = self.points[free], self.points[entering]
        solution = self._solve(points @ points.T, -(points @ new), -1)
        drift = solution[:-1] @ points + new
        curvature = float(drift @ drift)
        flat = len(free) > len(new) or curvature <= _FLAT**1.5 * (new @ new)
        return solution[:-1].tolist(), float(solution[-1]), 0 if flat else curvature


class KernelSpace(_FloatSpace):
    """Keeps the gradient, and each row of the Gram matrix from the time that it is first needed."""

    def __init__(self, gram: Gram, state: State) -> None:
        super().__init__(state)
        self.zoom, self.degree = gram.base**gram.degree, gram.degree
        top = max(*gram.tops, 1)
        self.points = as_floats(gram.data.whole, top) * math.sqrt(gram.slope * top * top / gram.base)
        self.offset = gram.offset / gram.base
        self.gradient = -self.labels
        self._rows = np.empty((gram.data.size, gram.data.size))
        self._filled: set[int] = set()

    def _fill(self, indices: list[int]) -> None:
        if new := [index for index in indices if index not in self._filled]:
            self._rows[new] = (self.points[new] @ self.points.T + self.offset) ** self.degree
            self._filled.update(new)

    def _block(self, free: list[int]) -> np.ndarray:
        places = np.array(free)
        return self._rows[places[:, None], places]

    def moved(self, indices: list[int], changes: list[float]) -> None:
        self._fill(indices)
        self.gradient += np.dot(changes, self._rows[indices])

    def worst(self, ways: np.ndarray, bias: float) -> tuple[int, float]:
        return self._least(ways * (self.gradient + bias), ways)

    def newton(self, free: list[int]) -> tuple[list[float], float]:
        *changes, bias = self._solve(self._block(free), -self.gradient[free], 0).tolist()
        return changes, bias

    def follow(self, free: list[int], entering: int) -> tuple[list[float], float, float]:
        self._fill([*free, entering])
        column, own = self._rows[entering, free], self._rows[entering, entering]
        solution = self._solve(self._block(free), -column, -1)
        curvature = float(own + column @ solution[:-1] + solution[-1])
        flat = curvature <= _FLAT * own * (1 + solution[:-1] @ solution[:-1])
        return solution[:-1].tolist(), float(solution[-1]), 0 if flat else curvature

"""The active-set routine's arithmetic in rationals."""

from functools import cached_property

import numpy as np
from flint import fmpq, fmpq_mat, fmpz_mat

from derive.exact.active_set import State
from derive.exact.gram import Gram, Scores


class RationalSpace:
    tolerance = 0

    def __init__(self, gram: Gram, state: State) -> None:
        self.gram, self.state = gram, state

    @cached_property
    def scores(self) -> Scores:
        return Scores(self.gram, self.state.held, self.state.cap, self.state.free)

    def moved(self, indices: list[int], changes: list[fmpq]) -> None:
        self.__dict__.pop("scores", None)

    def worst(self, ways: np.ndarray, bias: fmpq) -> tuple[int, fmpq] | None:
        return self.scores.least(ways, fmpq(bias))

    def newton(self, free: list[int]) -> tuple[list[fmpq], fmpq]:
        """Raises ZeroDivisionError if the free points are affinely dependent."""
        # Solving for the target and not for the change keeps the right side's numbers short.
        at_bounds = Scores(self.gram, self.state.held, self.state.cap, {})
        current = [self.state.free[index] for index in free]
        *target, bias = self._solve(free, [-g for g in at_bounds.gradient(free)], -self._held_total())
        return [new - old for new, old in zip(target, current)], bias

    def follow(self, free: list[int], entering: int) -> tuple[list[fmpq], fmpq, fmpq]:
        *column, own = self.gram.block([entering], [*free, entering])[0].tolist()
        *changes, shift = self._solve(free, [-value for value in column], -1)
        return changes, shift, own + shift + sum(change * value for change, value in zip(changes, column))

    def _held_total(self) -> fmpq:
        return (self.state.cap or 0) * int(self.state.held.sum())

    def _solve(self, free: list[int], right: list[fmpq], total: fmpq) -> list[fmpq]:
        bordered = [[*row, 1] for row in self.gram.block(free, free).tolist()] + [[1] * len(free) + [0]]
        return fmpq_mat(fmpz_mat(bordered)).solve(fmpq_mat(len(bordered), 1, [*right, total])).entries()

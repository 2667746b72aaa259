"""The one active-set routine. It runs in any arithmetic: floats to guess, rationals to decide.

With β = yα, it minimises ½βᵀKβ − yᵀβ over Σβ = 0 and the box 0 ≤ α ≤ C. The free multipliers lie strictly
inside the box and their points are affinely independent in feature space, so the bordered system is regular even
where K is singular. Every round lowers the objective strictly, so nothing cycles.
"""

from collections.abc import Iterator, Sequence
from typing import Any, Protocol

import numpy as np

Number = Any
"""A float or an fmpq."""


class State:
    """A feasible β: the free multipliers by value, and every other by the bound that it rests on."""

    def __init__(self, labels: np.ndarray, cap: Number | None) -> None:
        self.labels, self.cap = labels, cap
        self.free: dict[int, Number] = {}
        self.ways = labels.copy()
        """+1 where βᵢ is at its lower bound and can only rise, −1 at its upper bound, 0 where it is free."""
        self.bias: Number | None = None
        """The b that puts the free points on the margin, once they are there."""
        self.ray: dict[int, Number] = {}
        """A direction in which the objective falls for ever, if one was found."""

    @property
    def held(self) -> np.ndarray:
        """yᵢ where αᵢ = C, and 0 elsewhere."""
        return np.where(self.ways == -self.labels, self.labels, 0)

    def bound(self, index: int, way: int) -> Number | None:
        """Where βᵢ stops when it moves this way; None if nowhere."""
        if way != self.labels[index]:
            return 0
        return None if self.cap is None else way * self.cap

    def release(self, index: int) -> None:
        self.free[index] = self.bound(index, -int(self.ways[index]))
        self.ways[index] = 0


class Space(Protocol):
    """The arithmetic that the routine needs."""

    tolerance: Number

    def worst(self, ways: np.ndarray, bias: Number) -> tuple[int, Number] | None:
        """The point with the least wayᵢ(gᵢ + b), and that value. Below 0 it breaks the KKT conditions."""

    def newton(self, free: list[int]) -> tuple[list[Number], Number]:
        """The change in the free multipliers that puts their points on the margin, and the b there."""

    def follow(self, free: list[int], entering: int) -> tuple[list[Number], Number, Number]:
        """As the entering β rises by 1: the changes in the free β and in b that keep the margin, and the curvature."""

    def moved(self, indices: list[int], changes: list[Number]) -> None:
        """Take note of a change in β."""


def descend(space: Space, state: State) -> Iterator[None]:
    """Move the state to the optimum, or until it has a ray. Yields before each round."""
    while True:
        while state.free and state.bias is None:
            direction, bias = space.newton(list(state.free))
            state.bias = None if _advance(space, state, direction, 1) else bias
        yield
        partner = None
        if not state.free:
            # One multiplier cannot move alone, so the worst pair comes in.
            partner, state.bias = space.worst(np.minimum(state.ways, 0), 0) or (None, 0)
        entering, excess = space.worst(state.ways, state.bias) or (0, 0)
        if excess >= -space.tolerance:
            return
        if partner is not None:
            state.release(partner)
        way = int(state.ways[entering])
        changes, shift, curvature = space.follow(list(state.free), entering)
        direction = [way * change for change in changes] + [way]
        state.release(entering)
        length = -excess / curvature if curvature else None
        if length is None and not _rooms(state, direction):
            state.ray = dict(zip(state.free, direction))
            return
        is_blocked = _advance(space, state, direction, length)
        state.bias = None if is_blocked else state.bias + way * shift * length


def _rooms(state: State, direction: Sequence[Number]) -> dict[int, Number]:
    """How far each free multiplier lets a move go."""
    return {
        index: (bound - beta) / rate
        for (index, beta), rate in zip(state.free.items(), direction)
        if rate and (bound := state.bound(index, 1 if rate > 0 else -1)) is not None
    }


def _advance(space: Space, state: State, direction: Sequence[Number], length: Number | None) -> bool:
    """Move the free multipliers up to this far, and fix those that reach a bound. Returns whether any did."""
    rooms, indices = _rooms(state, direction), list(state.free)
    length = min(rooms.values() if length is None else [length, *rooms.values()])
    changes = [length * rate for rate in direction]
    for index, rate, change in zip(indices, direction, changes):
        state.free[index] += change
        if rooms.get(index) == length:
            del state.free[index]
            state.ways[index] = -1 if rate > 0 else 1
    space.moved(indices, changes)
    return len(state.free) < len(indices)

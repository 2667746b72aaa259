"""A start for the exact run, found in floats. A bad guess costs time and nothing else."""

import contextlib
from collections.abc import Callable

import numpy as np
from flint import fmpq

from derive.exact.active_set import State, descend
from derive.exact.floats import KernelSpace, LinearSpace
from derive.exact.gram import Gram


def guess(gram: Gram, cap: fmpq | None, progress: Callable[[], None]) -> State:
    """A state near the optimum, in exact numbers but not yet exactly feasible."""
    data = gram.data
    rough = State(data.labels, None)
    space = KernelSpace(gram, rough) if gram.kernel else LinearSpace(gram, rough)
    with np.errstate(all="ignore"), contextlib.suppress(np.linalg.LinAlgError, OverflowError):
        rough.cap = None if cap is None else float(cap * space.zoom)
        if rough.cap and isinstance(space, LinearSpace) and data.size > 2 * data.dimension:
            held = _round_shares(_smoothed_shares(space.points, space.labels, rough.cap), data.labels)
            rough.ways[held] *= -1
            space.moved(held.tolist(), (rough.cap * space.labels[held]).tolist())
        for _ in zip(range(20 * (data.size + data.dimension)), descend(space, rough)):
            progress()
    state = State(data.labels, cap)
    state.ways = rough.ways
    for index, beta in rough.free.items():
        state.free[index] = fmpq(*float(beta).as_integer_ratio()) / space.zoom if np.isfinite(beta) else fmpq(0)
    return state


def _smoothed_shares(points: np.ndarray, labels: np.ndarray, cap: float) -> np.ndarray:
    """αᵢ/C by Newton's method on the primal, with the hinge rounded off over a width that shrinks."""
    signed = np.column_stack([points, np.ones(len(points))]) * labels[:, None]
    ridge = np.append(np.ones(points.shape[1]), 1e-9) / cap
    plane, shortfall = np.zeros(len(ridge)), np.ones(len(points))
    for width in (2, 0.5, 0.1, 0.02, 0.004):
        for _ in range(8):
            shares = np.clip(shortfall / width, 0, 1)
            bent = signed[(shares > 0) & (shares < 1)]
            slope = ridge * plane - shares @ signed
            step = np.linalg.solve(np.diag(ridge) + bent.T @ bent / width, -slope)
            fall = signed @ step
            # Newton's method again, along the line, where the slope is piecewise linear and rising.
            low, high, length = 0.0, 1.0, 1.0
            for _ in range(12):
                along = (ridge * (plane + length * step)) @ step - np.clip(
                    (shortfall - length * fall) / width, 0, 1
                ) @ fall
                if abs(along) < -0.3 * (slope @ step) or (along < 0 and length == 1):
                    break
                low, high = (length, high) if along < 0 else (low, length)
                length = (low + high) / 2 if low else high / 4
            plane, shortfall = plane + length * step, shortfall - length * fall
            if length == 1 and abs(fall).max() < width / 2:
                break
        if len(bent) < 2 * len(ridge):
            break
    return np.clip(shortfall / width, 0, 1)


def _round_shares(shares: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """The points to put at C: equally many of each class, and each with about its share as its chance."""
    classes = [np.flatnonzero(labels == label) for label in (1, -1)]
    count = min(round(np.nan_to_num(shares).sum() / 2), *map(len, classes))
    # The golden ratio spreads the thresholds evenly, whatever the order of the points.
    merit = shares - np.arange(len(shares)) * 0.6180339887 % 1 * 0.999
    return np.concatenate([members[np.argsort(-merit[members])[:count]] for members in classes])


def make_feasible(state: State) -> None:
    """Lower multipliers until the box and Σβ = 0 hold exactly."""
    for index, beta in list(state.free.items()):
        alpha = beta * int(state.labels[index])
        if alpha <= 0 or (state.cap is not None and alpha >= state.cap):
            del state.free[index]
            state.ways[index] = state.labels[index] * (1 if alpha <= 0 else -1)
    excess = sum(state.free.values()) + (state.cap or 0) * int(state.held.sum())
    heavy = 1 if excess > 0 else -1
    for index in [*(i for i, beta in state.free.items() if beta * heavy > 0), *np.flatnonzero(state.held == heavy)]:
        if not excess:
            break
        if state.ways[index]:
            state.release(int(index))
        cut = heavy * min(abs(excess), abs(state.free[index]))
        excess, state.free[index] = excess - cut, state.free[index] - cut
        if not state.free[index]:
            del state.free[index]
            state.ways[index] = heavy

"""The data sets. The real ones come with scikit-learn; the rest are drawn from fixed seeds."""

from typing import NamedTuple

import numpy as np
from sklearn import datasets


class Workload(NamedTuple):
    name: str
    points: np.ndarray
    is_positive: np.ndarray
    C: str | None = None
    kernel: str = "linear"

    @property
    def labels(self):
        return np.where(self.is_positive, 1, -1)

    @property
    def options(self):
        return ["--kernel", self.kernel, *(["-C", self.C] if self.C else [])]

    def saved(self, folder):
        path = folder / f"{self.name}.csv"
        if not path.exists():
            header = ",".join([*(f"x{k + 1}" for k in range(self.points.shape[1])), "y"])
            np.savetxt(path, np.column_stack([self.points, self.labels]), "%.12g", ",", header=header, comments="")
        return path


def separable(size, dimension, seed):
    """Uniform in a cube, with an empty slab of half-width 0.5 between the classes."""
    random = np.random.default_rng(seed)
    normal = random.normal(size=dimension)
    points = random.integers(-1000, 1001, (2 * size, dimension)) / 100
    heights = points @ normal / np.linalg.norm(normal) - 1
    kept = np.flatnonzero(abs(heights) > 0.5)[:size]
    return points[kept], heights[kept] > 0


def overlapping(size, dimension, seed):
    """Two unit Gaussians whose means are 2 apart."""
    random = np.random.default_rng(seed)
    is_positive = random.random(size) < 0.5
    points = random.normal(size=(size, dimension)) + np.where(is_positive, 1, -1)[:, None] / dimension**0.5
    return points.round(2) + 0.0, is_positive


def standard():
    yield Workload("tutorial", np.array([[1, 2], [2, 1], [0, 0]]), np.array([True, True, False]))
    points, classes = datasets.load_iris(return_X_y=True)
    yield Workload("iris-hard", points, classes == 0)
    yield Workload("iris-C1", points[classes > 0], classes[classes > 0] == 1, "1")
    points, classes = datasets.load_wine(return_X_y=True)
    yield Workload("wine-hard", points, classes == 0)
    points, classes = datasets.load_breast_cancer(return_X_y=True)
    yield Workload("cancer-C1", points, classes == 1, "1")
    yield Workload("cancer-hard", points, classes == 1)
    points, classes = datasets.load_digits(return_X_y=True)
    kept = (classes == 3) | (classes == 8)
    yield Workload("digits-hard", points[kept], classes[kept] == 3)
    yield Workload("digits-poly2", points[kept], classes[kept] == 3, kernel="poly")
    for dimension in (2, 20):
        for power in (3, 4, 5):
            yield Workload(f"sep-1e{power}-d{dimension}", *separable(10**power, dimension, [dimension, power]))
    for power in (3, 4):
        yield Workload(f"overlap-1e{power}", *overlapping(10**power, 10, power), "1")
    random = np.random.default_rng(0)  # {0..9}³ with every point twice, so that 300 points lie on the margins
    points = random.permutation(np.tile(np.indices((10, 10, 10)).reshape(3, -1).T, (2, 1)))
    yield Workload("grid-hard", points, points.sum(1) >= 14)
    yield Workload("grid-C1", points, (points.sum(1) >= 14) ^ (random.random(len(points)) < 0.1), "1")


def held_out():
    """Nothing was tuned to these."""
    yield Workload("sep-3e3-d35", *separable(3000, 35, 101))
    yield Workload("overlap-2e3-d4", *overlapping(2000, 4, 102), "10")
    points, classes = datasets.load_digits(return_X_y=True)
    yield Workload("digits-odd-C0.1", points[:600], classes[:600] % 2 == 1, "0.1")
    yield Workload("overlap-300-poly2", *overlapping(300, 3, 103), "1", "poly")


def large():
    yield Workload("100,000 × 20, hard", *separable(100_000, 20, 201))
    yield Workload("100,000 × 20, C = 1", *overlapping(100_000, 20, 202), "1")
    yield Workload("1,000 × 400, hard", *separable(1000, 400, 203))
    yield Workload("3,000 × 10, kernel, C = 1", *overlapping(3000, 10, 204), "1", "poly")

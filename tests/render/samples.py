"""A spread of transcripts that every format must cope with."""

import numpy as np
import pandas as pd

import derive
from tests.support import CASES

AWKWARD = [
    "a_b & 5% #1 $x$",
    "\\input{/etc/passwd}",
    "<script>alert(1)</script>",
    "[red]张三[/red]\x1b[2J",
    "Иван 🙂 é `|*",
    "x" * 90,
]


def _random(size, dimension, **options):
    random = np.random.default_rng(size)
    points = random.integers(-9, 10, (size, dimension))
    return derive.solve(
        points / options.pop("over", 1),
        np.where(points[:, 0] + options.pop("noise", 0) * random.normal(size=size) > 0, 1, -1),
        **options,
    )


def _named(names):
    frame = pd.DataFrame({"name": names, "u": [3, 4, 1, 0, 0, 3], "v^2 %": [3, 1, 1, 0, 2, 1], "label": list("aaabbb")})
    return derive.solve(frame, C=1, title=names[0] + names[2], detail="full")


SAMPLES = {
    "lesson": derive.lesson,
    "eight points": lambda: _random(8, 3),
    "ten decimals": lambda: _random(10, 4, over=1000, C=10**6, noise=3),
    "soft": lambda: derive.solve("overlap", C=1, predict=[(1, 1)], add=[((0, 1), 1)]),
    "kernel": lambda: derive.solve("xor", kernel="poly"),
    "line": lambda: derive.solve([1, 2, 4, 5, 6], [1, 1, -1, -1, 1], kernel="poly", C=100),
    "no separation": lambda: derive.solve("overlap"),
    "large": lambda: _random(300, 12, C=1, noise=4, detail="full"),
    "awkward names": lambda: _named(AWKWARD),
    "plain names": lambda: _named(["张三", "Zoë", "Alice", "b", "i", "Ωmega"]),
    "svr": lambda: derive.dual("svr", kernel="poly"),
    "smo": lambda: derive.smo("overlap", C=1, steps=3),
    "kkt": lambda: derive.kkt("max x^2*y", "x^2 + y^2 <= 3", "x >= 0"),
    "names like symbols": lambda: _named(["x", "w", "z", "C", "K", "y"]),
    "check": lambda: derive.check(CASES / "working" / "markdown.txt"),
    "check awkward": lambda: derive.check([*AWKWARD, "b = 2", "a1 = 0.22"]),
    "marks": lambda: derive.check([CASES / "working" / name for name in ("terse.txt", "latex.txt", "ascii.txt")]),
    "exercises": lambda: derive.exercise(seed=1, kind="kernel", points=8, roster=AWKWARD[:3]),
    "examples": derive.examples,
}

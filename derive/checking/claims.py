"""A claim is one link of a chain. Here is what it takes for one to hold in a scene, exactly or up to rounding."""

import itertools
from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import TypeAlias

from flint import fmpq

from derive.checking.lexicon import has_part, is_closed, letters_in, names_in, stripped
from derive.checking.problem import Polynomial, Problem
from derive.checking.scene import Scene
from derive.lessons.primals import b
from derive.lessons.setting import G, W
from derive.notation import nodes as n
from derive.notation.algebra import Scalar
from derive.notation.build import number
from derive.notation.nodes import Formula
from derive.notation.value import FEATURE_MAP, KERNEL, POINT, SIGN, Indices, decimal_parts, entries, subtract
from derive.transcript.proof import SIGNS

Gaps: TypeAlias = dict[Hashable, Scalar]
"""Values of left − right, all of which must have the sign that the relation asks for."""
_DECIMALS = 12
_JUST_UNDER = 1 - fmpq(1, 10**12)
_LOOSE = fmpq(1, 20)
"""How far, relative to its size, a number may be from a whole number or a fraction after ≈."""


def has_coordinates(formula: Formula) -> bool:
    return any(
        name.letter in ("x", "z") and not (isinstance(name, n.Vector) and name.index) for name in names_in(formula)
    )


def is_rounded(decimal: Formula) -> bool:
    """Whether a decimal has the two significant digits that let it stand for a longer number."""
    return isinstance(decimal, n.Decimal) and decimal_parts(decimal)[0] >= 10


class Claim:
    """`head` is the first side of the chain, which says what the chain is about."""

    def __init__(
        self, link: n.Chain, head: Formula, levels: Sequence[int] = (0, 1, -1), is_hedged: bool = False
    ) -> None:
        self.link, self.head, self.levels, self.is_hedged = link, head, levels, is_hedged
        (self.left, self.right), self.relation = link.sides, link.relations[0].replace("≈", "=")
        self.letters = {name.letter for name in names_in(link)}
        self.indices = sorted(n.free_indices(link))
        self.is_closed, self.has_coordinates = is_closed(link), has_coordinates(link)

    @cached_property
    def of_head(self) -> "Claim":
        """That the head itself equals the right side."""
        return Claim(n.Chain(self.head, *self.link.args[1:]), self.head, self.levels, self.is_hedged)

    @cached_property
    def gives(self) -> str:
        """α, w or b, if it says what that is, or some of its entries."""
        named, value = (self.right, self.left) if is_closed(self.head) else (self.head, self.right)
        items = named.args if isinstance(named, n.Coordinates) else [named]
        letters = {item.letter if isinstance(item, n.Name) and not n.free_indices(item) else "" for item in items}
        is_value = self.relation == "=" and is_closed(value) and len(letters) == 1
        return letters.pop() if is_value and letters <= {"α", "w", "b"} else ""

    def entries_given(self, scene: Scene) -> list[n.Name]:
        """The scalars that a claim with `gives` is about."""
        counts = {"α": scene.size, "w": scene.dimension}
        return [
            own
            for name in names_in(self.link)
            for own in (
                [name] if name.index or name == b else (n.Name(name.letter, k + 1) for k in range(counts[name.letter]))
            )
        ]

    @cached_property
    def is_about_slope(self) -> bool:
        return has_part(n.Partial, self.head)

    @cached_property
    def is_function(self) -> bool:
        """Whether it gives W, or a derivative of W, as a formula in the multipliers."""
        if self.relation != "=" or self.indices or "α" not in letters_in(self.right) or self.letters & {"w", "b", "ξ"}:
            return False
        names = [name for name in names_in(self.right) if name.letter == "α"]
        is_quadratic = (
            has_part(n.Power, self.right)
            or len(names) > len(set(names))
            or len({x.index for x in names} & {"i", "j"}) == 2
        )
        return self.is_about_slope or (
            is_quadratic
            and (self.head in (W, n.Minus(W)) or (has_part(n.Call, self.head) and "W" in letters_in(self.head)))
        )

    @cached_property
    def is_about_products(self) -> bool:
        """Whether its head is a product of two points, or a matrix of those."""
        parts = (n.Inner, n.Call, n.Norm, n.Product, n.Power, n.Times)
        is_of_points = "x" in letters_in(self.head) and letters_in(self.head) <= {"x", "y", "K"}
        return (
            is_of_points
            and not self.has_coordinates
            and has_part(parts, self.head)
            and not has_part(n.Terms, self.head)
        )

    @cached_property
    def restates_data(self) -> bool:
        is_plain = all(isinstance(side, n.Name) or is_closed(side) for side in self.link.sides)
        is_kernel = self.head.args[:1] == (KERNEL,) and self.has_coordinates
        return is_kernel or (
            is_plain and bool(self.letters) and self.letters <= {"x", "y"} and not self.has_coordinates
        )

    @cached_property
    def needs_bias(self) -> bool:
        return self.has_coordinates or bool(letters_in(self.head, self.link) & {"b", "g", "ξ"})

    @cached_property
    def has_decimals(self) -> bool:
        return has_part(n.Decimal, self.link)

    def facts(self, scene: Scene) -> list[Polynomial]:
        """The linear equations in the multipliers that it comes to, if it speaks of those alone."""
        if self.relation != "=" or self.indices or "α" not in self.letters or not self.letters <= {"α", "y", "x", "K"}:
            return []
        gaps = entries(subtract(scene.value(self.left), scene.value(self.right)))
        facts = [scene.polynomial(gap) for gap in gaps]
        return [fact for fact in facts if fact is not None and fact.total_degree() == 1]

    def balance(self, scene: Scene) -> Polynomial | None:
        """The equation that it is, if that is Σ ±αᵢ = 0 over more than a pair, or over both of two."""
        facts = self.facts(scene)
        is_signs = len(facts) == 1 and all(abs(c) == 1 and any(powers) for powers, c in facts[0].terms())
        return facts[0] if is_signs and len(facts[0]) >= min(3, scene.size) else None

    def is_abstract(self, scene: Scene) -> bool:
        """Whether it compares a feature vector with numbers, which takes the writer's own feature map."""
        if not scene.problem.model.kernel or self.takes_dual_apart:
            return False
        keys = (
            key for gap in self.gaps(scene, *next(self.ways(scene))).values() for key in scene.algebra.unknowns(gap)
        )
        return any(isinstance(key, tuple) and key[0] == FEATURE_MAP for key in keys)

    def breaks_bound(self, problem: Problem) -> bool:
        """Whether it says that something is below 0, or above C."""
        cap = problem.model.C
        return self.right == 0 if self.relation == "<" else cap is not None and self.right == number(cap)

    @cached_property
    def is_locus(self) -> bool:
        """Whether it is the equation of a line, and not a formula for a function of x."""
        is_function = bool({name.letter for name in names_in(self.head)} & {"b", "g", "K", "φ"})
        return self.has_coordinates and not (is_function and has_coordinates(self.right))

    @cached_property
    def takes_dual_apart(self) -> bool:
        """Whether it depends on which multipliers W is written in."""
        return any(isinstance(p, n.Partial) or (isinstance(p, n.Call) and p.args[0] == W) for p in n.walk(self.link))

    def ways(self, scene: Scene) -> Iterator[tuple[Sequence[Indices], int | None]]:
        """The points that a free index may be meant for, each with a level that a line may be meant to have."""
        everyone = range(1, scene.size + 1)
        classes: list[Sequence[int]] = [everyone]
        if len(self.indices) == 1 and (self.is_hedged or self.relation in "=<>" or not self.letters & {"y", "α", "ξ"}):
            classes += _classes(scene.problem)
        for members, level in itertools.product(classes, [None, *self.levels] if self.is_locus else [None]):
            scene.algebra.spend(len(members) ** len(self.indices))
            yield [dict(zip(self.indices, own)) for own in itertools.product(members, repeat=len(self.indices))], level

    def gaps(self, scene: Scene, instances: Sequence[Indices], level: int | None) -> Gaps:
        gaps: Gaps = {}
        signs = [stripped(side) for side in (self.left, self.right)]
        for count, at in enumerate(instances):
            if self.has_coordinates and all(side.args[:1] == (SIGN,) for side in signs):
                own = _multiples(scene, scene.value(signs[0].args[1], at), scene.value(signs[1].args[1], at), True)
            else:
                values = list(entries(subtract(scene.value(self.left, at), scene.value(self.right, at))))
                own = dict(enumerate(values))
                if level is not None and scene.problem.model.kernel and self._axis(scene):
                    # A curved boundary may have several straight pieces, and this may be one of them.
                    piece = scene.given({self.left: scene.value(self.right)})
                    own = dict(_in_coordinates(scene, piece.value(n.Call(G, POINT)) - level).items())
                elif level is not None and len(values) == 1:
                    own = _multiples(scene, values[0], scene.value(n.Call(G, POINT)) - level)
                elif self.has_coordinates:
                    own = {(k, key): c for k, value in own.items() for key, c in _in_coordinates(scene, value).items()}
            gaps |= {(count, key): gap for key, gap in own.items()}
        return gaps

    def _axis(self, scene: Scene) -> bool:
        """Whether it gives one coordinate in terms of the others."""
        is_scalar = not isinstance(self.left, n.Vector) or (self.left == POINT and scene.dimension == 1)
        return (
            is_scalar
            and self.left not in names_in(self.right)
            and isinstance(self.left, n.Name)
            and self.left.letter == "x"
        )

    @property
    def signs(self) -> set[int]:
        return {0} if self.has_coordinates else SIGNS[self.relation]

    def holds(self, scene: Scene) -> bool:
        return any(self.holds_so(scene, *way) for way in self.ways(scene))

    def holds_so(self, scene: Scene, instances: Sequence[Indices], level: int | None) -> bool:
        verdicts = [_sign(scene, gap) in self.signs for gap in self.gaps(scene, instances, level).values()]
        return any(verdicts) if self.relation == "≠" else all(verdicts)

    def nearly_holds(self, scene: Scene) -> bool:
        """Whether it would hold if each decimal were some number that rounds to it, or is cut to it."""
        if self.relation != "=" or not self.has_decimals or not (decimals := self._decimals(scene)):
            return False
        return any(self._within(scene, decimals, *way) for way in self.ways(scene))

    def roughly_holds(self, scene: Scene) -> bool:
        return self.holds(scene) or self.nearly_holds(scene)

    def is_fair_approximation(self, scene: Scene) -> bool:
        """2/9 ≈ 0.2 and −0.998 ≈ −1 are true as they stand."""
        if not self.is_closed or self.link.relations != ("≈",):
            return False
        pairs = zip(*(entries(scene.value(side)) for side in self.link.sides))
        near = [
            (scene.algebra.approximation(left - right), scene.algebra.approximation(right)) for left, right in pairs
        ]
        decimals = [part for part in n.walk(self.right) if isinstance(part, n.Decimal)]
        if decimals:
            return self._within(scene, _ranges(decimals), [{}], None)
        return all(abs(gap) <= _LOOSE * (abs(size) or _LOOSE * 4) for gap, size in near)

    def _decimals(self, scene: Scene) -> Mapping[Formula, tuple[fmpq, fmpq]]:
        """Arithmetic is taken as written. Elsewhere a decimal inside a formula is exact if the answers are as short."""
        sides = [self.right] if self.is_closed else [self.left, self.right]
        results = [stripped(x) for side in sides for x in (side.args if isinstance(side, n.Coordinates) else [side])]
        found = [x.args[0] if isinstance(x, n.Minus) else x for x in results]
        optimum = scene.problem.optimum
        answers = [*optimum.alpha.values(), optimum.b, *(optimum.w or ())] if optimum else []
        is_endless = has_part((n.Norm, n.Abs, n.Root, n.Over), self.head, self.link)
        inner = (part for side in sides for part in n.walk(side) if is_rounded(part))
        found += [x for x in inner if is_endless or any((value / decimal_parts(x)[1]).q > 1 for value in answers)]
        return _ranges([x for x in found if is_rounded(x)][: _DECIMALS * 4])

    def _within(
        self, scene: Scene, ranges: Mapping[Formula, tuple[fmpq, fmpq]], instances: Sequence[Indices], level: int | None
    ) -> bool:
        def numbers(moved: Mapping[Formula, fmpq]) -> dict[Hashable, fmpq]:
            # The left side of a sum that is being worked out keeps its decimals as they stand.
            kept = {self.left: scene.value(self.left)} if self.is_closed else {}
            gaps = self.gaps(scene.given({**moved, **kept}), instances, level).items()
            terms = (
                (key, term) for key, gap in gaps for term in _terms(scene, gap, scene.algebra.unknowns(gap)).items()
            )
            return {(key, powers): scene.algebra.approximation(c) for key, (powers, c) in terms}

        middle = numbers({})
        low, high = dict(middle), dict(middle)
        for decimal, ends in ranges.items():
            corners = [numbers({decimal: end}) for end in ends]
            for key, value in middle.items():
                shifts = [corner.get(key, 0) - value for corner in corners]
                low[key], high[key] = low[key] + min(0, *shifts), high[key] + max(0, *shifts)
        return all(low[key] <= 0 <= high[key] for key in middle)


def _ranges(decimals: Sequence[Formula]) -> dict[Formula, tuple[fmpq, fmpq]]:
    parts = {decimal: decimal_parts(decimal) for decimal in decimals}
    return {x: ((digits - fmpq(1, 2)) * unit, (digits + _JUST_UNDER) * unit) for x, (digits, unit) in parts.items()}


def _sign(scene: Scene, gap: Scalar) -> int | None:
    return 0 if scene.algebra.is_zero(gap) else scene.algebra.sign(gap)


def _classes(problem: Problem) -> list[Sequence[int]]:
    """Each class, and the points by where their multipliers are. Points count from 1."""
    best, cap = problem.best, problem.model.C
    sides = [{k for k in problem.everyone if problem.labels[k] == label} for label in (1, -1)]
    support = {k for k, value in enumerate(best) if value}
    free = {k for k in support if best[k] != cap}
    kinds = [*sides, support, free, support - free, set(range(len(best))) - support, *(free & side for side in sides)]
    return [sorted(k + 1 for k in kind) for kind in kinds if kind]


def _terms(scene: Scene, value: Scalar, keys: Sequence[Hashable]) -> dict[frozenset, Scalar]:
    terms = scene.algebra.coefficients(value, keys) if keys else None
    if terms is None:
        return {frozenset(): value if not keys else fmpq(1)}
    return {frozenset((key, e) for key, e in zip(keys, exponents) if e): c for exponents, c in terms.items()}


def _in_coordinates(scene: Scene, value: Scalar) -> dict[frozenset, Scalar]:
    keys = [key for key in scene.algebra.unknowns(value) if isinstance(key, n.Name) and key.letter in ("x", "z")]
    return _terms(scene, value, keys)


def _multiples(scene: Scene, first: Scalar, second: Scalar, is_positive: bool = False) -> Gaps:
    """What has to vanish for one polynomial in x to be a multiple of another."""
    mine, true = _in_coordinates(scene, first), _in_coordinates(scene, second)
    pivots = [key for key in true if key and key in mine and scene.algebra.sign(true[key] * mine[key])]
    pivot = max(pivots, key=lambda key: abs(scene.algebra.approximation(true[key])), default=None)
    if pivot is None or (is_positive and scene.algebra.sign(true[pivot] * mine[pivot]) != 1):
        return {"differs": fmpq(1)}
    return {key: mine.get(key, 0) * true[pivot] - true.get(key, 0) * mine[pivot] for key in {**mine, **true}}

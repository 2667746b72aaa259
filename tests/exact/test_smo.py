from fractions import Fraction

import pytest
from hypothesis import given, settings

import derive
from tests.strategies import problems
from tests.support import answer, document, lines, prove


@settings(max_examples=60)
@given(problems(most=6))
def test_each_update_is_feasible_and_raises_the_objective(problem):
    points, labels, model = problem
    found, best = (
        document(derive.smo(points, labels, steps=5, **model))["result"],
        answer(derive.solve(points, labels, **model)),
    )
    objective = 0
    for update in found["updates"]:
        alpha = list(map(Fraction, update["alpha"]))
        assert sum(a * y for a, y in zip(alpha, labels)) == 0
        assert 0 <= min(alpha) <= max(alpha) <= Fraction(model.get("C", max(alpha)))
        assert Fraction(update["objective"]) > objective
        objective = Fraction(update["objective"])
    assert found["converged"] == (best["status"] == "optimal" and objective == Fraction(best["objective"]))
    if found["converged"]:
        prove(points, labels, {**best, **found["updates"][-1], "b_range": None}, **model)


def test_a_homeworks_pair_is_followed():
    first = answer(derive.smo("li-hang", pair=["2,3"], steps=1))["updates"][0]
    assert first == {"pair": [2, 3], "alpha": ["0", "2/13", "2/13"], "b": "-23/13", "objective": "2/13"}


def test_the_gap_is_shown_where_it_does_not_converge():
    run = derive.smo(steps=1)
    assert not run.converged
    assert "W* − W = 2/45" in str(run)


def test_zero_curvature():
    points, labels = [(1, 1), (1, 1), (3, 1)], [1, -1, 1]
    assert any(line.endswith("= 0") and line.startswith("η") for line in lines(derive.smo(points, labels, C=1)))
    assert "without bound" in str(derive.smo(points, labels)).replace("│", "").replace("\n", "")


@pytest.mark.parametrize("pair", ["1,1", "1,9", "1", "a,b"])
def test_a_bad_pair_is_refused(pair):
    with pytest.raises(derive.InputError):
        derive.smo(pair=pair)

import pytest

import derive
from tests.support import document

DOUBLE = "ΣᵢΣⱼ αᵢαⱼyᵢyⱼ(xᵢ·xⱼ)"
TUTORIAL = {
    "1.1": ["w·x + b = 0", "w·xᵢ + b > 0", "w·xᵢ + b < 0"],
    "1.2": ["|w·xᵢ + b|/‖w‖", "yᵢ(w·xᵢ + b)", "yᵢ(w·xᵢ + b)/‖w‖"],
    "1.3": ["yᵢ(w·xᵢ + b) = 1", "yᵢ(w·xᵢ + b) ≥ 1", "1/‖w‖", "min ½‖w‖² s.t. yᵢ(w·xᵢ + b) ≥ 1"],
    "2.1": ["min x + y s.t. x² + y² = 1", "L(x, y, λ) = x + y + λ(x² + y² − 1)", "−√2", "x = y = −√2/2, λ = √2/2"],
    "2.2": ["min f(w) s.t. gᵢ(w) ≤ 0", "L(w, α) = f(w) + Σᵢ αᵢgᵢ(w)", "αᵢ ≥ 0", "αᵢgᵢ(w) = 0"],
    "2.3": ["1 − yᵢ(w·xᵢ + b) ≤ 0", "L(w, b, α) = ½‖w‖² + Σᵢ αᵢ[1 − yᵢ(w·xᵢ + b)]"],
    "3.1": ["∂L/∂w = w − Σᵢ αᵢyᵢxᵢ = 0", "w = Σᵢ αᵢyᵢxᵢ", "∂L/∂b = −Σᵢ αᵢyᵢ = 0", "Σᵢ αᵢyᵢ = 0"],
    "3.2": [
        f"½‖w‖² = ½(Σᵢ αᵢyᵢxᵢ)·(Σⱼ αⱼyⱼxⱼ) = ½{DOUBLE}",
        f"Σᵢ αᵢyᵢ(w·xᵢ) = {DOUBLE}",
        "Σᵢ αᵢyᵢb = b Σᵢ αᵢyᵢ = b × 0 = 0",
        f"L = ½{DOUBLE} − {DOUBLE} + Σᵢ αᵢ = Σᵢ αᵢ − ½{DOUBLE}",
        f"max W(α) = Σᵢ αᵢ − ½{DOUBLE} s.t. αᵢ ≥ 0, Σᵢ αᵢyᵢ = 0",
    ],
    "3.3": ["αᵢ[yᵢ(w·xᵢ + b) − 1] = 0", "yₛ(w·xₛ + b) = 1", "b = yₛ − w·xₛ"],
    "3.4": ["f(x) = sign(w·x + b)", "f(x) = sign(Σᵢ αᵢyᵢ(xᵢ·x) + b)"],
    "4.1": ["A = (1, 2), B = (2, 1)", "C = (0, 0)", "min ½(w₁² + w₂²) s.t. y_A(w·A + b) ≥ 1"],
    "4.2": [
        "α₁, α₂, α₃ ≥ 0", "α₁ × 1 + α₂ × 1 + α₃ × (−1) = 0", "α₃ = α₁ + α₂",
        "A·A = 1² + 2² = 5", "B·B = 2² + 1² = 5", "A·B = 1 × 2 + 2 × 1 = 4",
        "W(α) = α₁ + α₂ + α₃ − ½(5α₁² + 8α₁α₂ + 5α₂²)",
    ],
    "4.3": [
        "W = 2α₁ + 2α₂ − ½(5α₁² + 8α₁α₂ + 5α₂²) = 2α₁ + 2α₂ − (5/2)α₁² − 4α₁α₂ − (5/2)α₂²",
        "∂W/∂α₁ = 2 − 5α₁ − 4α₂ = 0", "∂W/∂α₂ = 2 − 4α₁ − 5α₂ = 0",
        "α₁ = α₂", "2 − 9α₁ = 0", "α₁ = α₂ = 2/9", "α₃ = α₁ + α₂ = 4/9",
    ],
    "4.4": [
        "w = (2/9) × 1 × (1, 2) + (2/9) × 1 × (2, 1) + (4/9) × (−1) × (0, 0)"
        " = (2/9 + 4/9, 4/9 + 2/9) = (6/9, 6/9) = (2/3, 2/3)",
        "b = 1 − w·A = 1 − (2/3 × 1 + 2/3 × 2) = 1 − 2 = −1", "(2/3)x₁ + (2/3)x₂ − 1 = 0", "x₁ + x₂ = 3/2",
        "x₁ + x₂ = 3", "x₁ + x₂ = 0", "1/‖w‖ = 3/(2√2) = 3√2/4 ≈ 1.061", "2/‖w‖ = 3/√2 = 3√2/2 ≈ 2.121",
    ],
    "4.5": ["y_A(w·A + b) = 1 × (2 − 1) = 1", "= 4/9", "= 4/9", "D = (3, 3)", "y_D(w·D + b) = 1 × (4 − 1) = 3"],
    "5.1": ["½‖w‖² − Σᵢ αᵢ[yᵢ(w·xᵢ + b) − 1]"],
    "5.2": ["w·A = 1 − 2 = −1", "w·B = 1 − 2 = −1", "w·C = −1 − 0 = −1"],
    "5.3": ["Σᵢ αᵢyᵢ = 1/10 ≠ 0", "Σᵢ αᵢyᵢ = 0"],
    "5.4": ["0 ≤ αᵢ ≤ C", "K(xᵢ, xⱼ)"],
}  # fmt: skip


def by_section(result):
    return {
        s["number"]: [line for step in s["steps"] for line in step["lines"]]
        for s in document(result)["sections"]
        if s["steps"]
    }


def test_every_formula_of_the_tutorial_appears_in_its_order_and_shape():
    sections = by_section(derive.lesson())
    assert list(sections) == list(TUTORIAL)
    for number, formulas in TUTORIAL.items():
        texts = (line["text"] for line in sections[number])
        for formula in formulas:
            assert any(formula in text for text in texts), (number, formula)


def test_all_that_is_derived_is_checked():
    sections = by_section(derive.lesson())
    for number in ("3.1", "3.2", "3.3", "4.2", "4.3", "4.4", "5.1", "5.2", "5.3"):
        assert {line["status"] for line in sections[number]} == {"checked"}


def test_on_other_data_the_far_point_is_left_out_and_the_pitfalls_keep_the_three_points():
    sections = by_section(derive.lesson("li-hang"))
    assert not any("D" in line["text"] for line in sections["4.5"])
    assert sections["5.2"][0]["text"] == "A = (1, 2)"


@pytest.mark.parametrize(("data", "options"), [("xor", {"kernel": "poly", "C": 2}), ("xor", {}), ("overlap", {"C": 1})])
def test_the_lesson_follows_the_model(data, options):
    dual = by_section(derive.lesson(data, **options))["3.2"][-1]["text"]
    assert ("K(" in dual, "≤ C" in dual) == ("kernel" in options, "C" in options)

"""Random problems. Small coordinates make ties, repeats and collinear points common."""

from hypothesis import strategies as st

MODELS = st.sampled_from(
    [{}, {}, {"C": "1"}, {"C": "1/10"}, {"C": "7"}, {"kernel": "poly"}, {"kernel": "poly", "C": "1/2", "coef0": 0}]
)


@st.composite
def problems(draw, most=8, reach=2):
    size, dimension = draw(st.integers(2, most)), draw(st.integers(1, 3))
    random = draw(st.randoms(use_true_random=False))
    points = [[random.randint(-reach, reach) for _ in range(dimension)] for _ in range(size)]
    labels = [1, -1] + [random.choice([1, -1]) for _ in range(size - 2)]
    random.shuffle(labels)
    return points, labels, draw(MODELS)

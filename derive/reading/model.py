"""The options that choose a model."""

from typing import Any

from derive import limits
from derive.errors import InputError, limit
from derive.exact.dataset import Kernel, Model
from derive.messages import excerpt
from derive.reading.numbers import option_number, whole_number


def model(C: Any = None, kernel: Any = "linear", degree: Any = 2, gamma: Any = 1, coef0: Any = 1) -> Model:
    penalty = None if C is None else option_number(C, "-C")
    if penalty is not None and penalty <= 0:
        raise InputError("error.penalty", text=excerpt(C))
    name = str(kernel or "linear").strip().lower()
    if name in ("rbf", "gaussian", "sigmoid"):
        raise InputError("error.irrational_kernel", name=excerpt(name))
    if name not in ("linear", "poly"):
        raise InputError("error.choice", option=excerpt("--kernel"), text=excerpt(kernel), choices=["linear", "poly"])
    power = whole_number(degree, "--degree", 1)
    limit("error.kernel_degree", power, limits.KERNEL_DEGREE)
    chosen = Kernel(power, option_number(gamma, "--gamma"), option_number(coef0, "--coef0"))
    if chosen.gamma <= 0 or chosen.coef0 < 0:
        raise InputError("error.not_a_kernel")
    if name == "linear" and chosen != (2, 1, 1):
        raise InputError("error.kernel_options")
    return Model(penalty, chosen if name == "poly" else None)


def taken_model(options: dict[str, Any]) -> Model:
    """The model that these keywords choose. They are taken out of `options`."""
    return model(**{name: options.pop(name) for name in ("C", *Kernel._fields, "kernel") if name in options})

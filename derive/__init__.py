"""Support vector machines, derived step by step, checked, and solved in exact arithmetic."""

from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"
__all__ = ["InputError", "dual", "examples", "kkt", "lesson", "smo", "solve"]

if TYPE_CHECKING:
    from derive.api import InputError, dual, examples, kkt, lesson, smo, solve


def __getattr__(name: str) -> Any:
    """The API is imported on first use, so that `derive --help` does not wait for SymPy."""
    if name not in __all__:
        raise AttributeError(f"module 'derive' has no attribute {name!r}")
    from derive import api

    return getattr(api, name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]

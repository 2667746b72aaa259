"""One function for each command, with the options as keywords.

Each also takes the keywords of `Result.render` (`lang`, `detail`, …), which become its result's defaults.
"""

from derive.api.derivations import dual, examples, kkt
from derive.api.svm import lesson, smo, solve
from derive.errors import InputError

__all__ = ["InputError", "dual", "examples", "kkt", "lesson", "smo", "solve"]

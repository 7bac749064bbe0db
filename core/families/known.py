"""The families that a link or the sidebar can name."""

from .bernoulli import LOGISTIC
from .family import Family
from .gaussian import LINEAR
from .poisson import POISSON

_ALL = (
    LINEAR,
    LOGISTIC,
    POISSON,
)
FAMILIES: dict[str, Family] = {family.name: family for family in _ALL}

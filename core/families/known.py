"""The families that a link or the sidebar can name."""

from .bernoulli import LOGISTIC
from .family import Family
from .gaussian import LINEAR
from .laplace import LAPLACE
from .poisson import POISSON

_ALL = (
    LINEAR,
    LOGISTIC,
    POISSON,
    LAPLACE,
)
FAMILIES: dict[str, Family] = {family.name: family for family in _ALL}

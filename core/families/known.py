"""The families that a link or the sidebar can name."""

from .bernoulli import LOGISTIC
from .binomial import BINOMIAL
from .family import Family
from .gaussian import LINEAR
from .laplace import LAPLACE
from .negative_binomial import NEGATIVE_BINOMIAL
from .poisson import POISSON
from .softmax import SOFTMAX

_ALL = (
    LINEAR,
    LAPLACE,
    POISSON,
    NEGATIVE_BINOMIAL,
    BINOMIAL,
    LOGISTIC,
    SOFTMAX,
)
FAMILIES: dict[str, Family] = {family.name: family for family in _ALL}

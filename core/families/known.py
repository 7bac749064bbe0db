"""The families that a link or the sidebar can name."""

from .bernoulli import LOGISTIC
from .family import Family
from .gaussian import LINEAR
<<<<<<< Updated upstream
from .laplace import LAPLACE
=======
from .negative_binomial import NEGATIVE_BINOMIAL
>>>>>>> Stashed changes
from .poisson import POISSON

_ALL = (
    LINEAR,
    LOGISTIC,
    POISSON,
<<<<<<< Updated upstream
    LAPLACE,
=======
    NEGATIVE_BINOMIAL,
>>>>>>> Stashed changes
)
FAMILIES: dict[str, Family] = {family.name: family for family in _ALL}

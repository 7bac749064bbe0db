"""Kinds of noise: how each codes its target, what a miss costs, and the words for it."""

from .bernoulli import LOGISTIC
from .binomial import BINOMIAL
from .family import Classes, Family, PenaltyKind
from .gaussian import LINEAR
from .known import FAMILIES
from .laplace import LAPLACE
from .links import IDENTITY, LOG, LOGIT, Link
from .negative_binomial import NEGATIVE_BINOMIAL
from .poisson import POISSON
from .softmax import MOST_CLASSES, SOFTMAX, indicators, with_baseline

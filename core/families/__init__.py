"""Kinds of target: how each is coded, what a miss costs, and the words for it."""

from .bernoulli import LOGISTIC
from .family import Family, PenaltyKind
from .gaussian import LINEAR

"""The families that a link or the sidebar can name."""

from .bernoulli import LOGISTIC
from .family import Family
from .gaussian import LINEAR

FAMILIES: dict[str, Family] = {family.name: family for family in (LINEAR, LOGISTIC)}

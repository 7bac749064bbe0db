"""Models against each other, and the search among features."""

from .compare import Comparison, compare, compare_fits, why_incomparable
from .search import MOST_FOR_BEST, SEARCHES, TooManyForBest
from .selection import Selection, select

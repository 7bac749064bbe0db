"""Models against each other, the search among features, and tests that the user writes."""

from .combination import combination, coefficient_symbols
from .compare import Comparison, compare, compare_fits, why_incomparable
from .search import MOST_FOR_BEST, SEARCHES, TooManyForBest
from .selection import Selection, select

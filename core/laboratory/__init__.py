"""What a laboratory wants of a fit: a quantity and its uncertainty, an unknown, a straight plot."""

from .by_hand import slider_stops, sum_of_squares
from .quantities import DerivedQuantity, coefficient_symbols, quantity
from .reporting import with_uncertainty
from .straightening import WAYS, Straightening, can_be_straightened, straighten, straightest_way
from .unknowns import can_find_x, readings_from, x_from_y

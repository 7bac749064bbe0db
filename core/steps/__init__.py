"""From a table as read to one for a model: formulas, steps, the test set and simulation."""

from . import operations
from .formula import Scope, evaluate
from .holding_back import HoldBack
from .kinds import KINDS, AddRow, Cut, Derive, Fill, Keep, Merge, Rename, Step, step_code
from .kinds import Action, Baseline, MeanAcross, step_from_code
from .ordering import REPEATED_TIMES, Order, OrderChoice, find_order
from .plan import Plan
from .preparing import Prepared, prepare
from .reshaping import SUMMARIES, Reshaped, stack_columns, summarise
from .simulation import Simulated, simulated_table
from .syntax import Tree, fault, name_in_formula, parse, written
from .typing_in import check_numbers, named_formula, number_as_formula, typed_cuts

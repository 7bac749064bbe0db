"""What the user has chosen, and the data and fits that follow from it."""

from .address import NOT_CHOICES
from .memo import derived
from .menu import DataSet, File, Work
from .model import Offer, classes_of, powers
from .optimiser import followed_solver, optimiser_in_force
from .progress import progress_bar
from .setting import Choices, Setting, as_text
from .settings import SETTINGS
from .sources import Source
from .workbench import Workbench, notes_on, offer_for, pin_columns, pin_family, workbench_from

"""The files that leave the app: documents, spreadsheets, scripts and workspaces."""

from .recipe import Recipe, columns_used, recipe_of
from .script import has_script
from .reproduction import Reproduction, reproduction_of, zipped
from .spreadsheets import coefficients_csv, predictions_csv, rows_csv
from .workspace import SUFFIX, Workspace, is_workspace, open_workspace, save_workspace
from .as_read import options_and_edits, with_work
from .spreadsheets import to_csv
from .used_steps import Preparation, steps_behind, steps_taken
from .data_notes import data_notes, without_cells
from .documents import EDITABLE_FORMATS, WEB_PAGE, WORD, Format, html_table, printable
from .documents import Bullets, Columns, Document, Equation, Gallery, Part, Picture
from .excerpt import plain_file, rows_in_use
from .earlier.version_2 import from_first_lessons
from .earlier.version_3 import from_before_order
from .earlier.version_4 import from_before_noise

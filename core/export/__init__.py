"""Fit -> files that leave the app: spreadsheets, a script, a workspace."""

from .script import reproduction_zip, script
from .spreadsheets import coefficients_csv, predictions_csv, rows_csv
from .workspace import SUFFIX, Workspace, is_workspace, open_workspace, save_workspace
from .as_read import options_and_edits
from .spreadsheets import to_csv
from .steps_script import steps_files, steps_script
from .documents import Document, Equation, word_file
from .latex import latex_file

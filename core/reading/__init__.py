"""Bytes to a Table: text, a workbook or a package's file, then its layout, then its values."""

from .layout.asides import HIDDEN
from .new_rows import NewRows, Wanted, read_new_rows
from .read import read_table
from .written import cells_as_written, rows_of_text, text_columns

"""Files, pasted text and frames become a Table."""

from .columns import column_kind, describe_columns, starting_columns
from .edits import Edits, apply_edits, apply_what_fits, with_typed_cell
from .options import COLUMN_TYPES, DATE_ORDERS, DECIMAL_MARKS, ENCODINGS, SEPARATORS, ReadOptions
from .reading import read_table
from .table import Question, SetAside, Table, table_from_frame

__all__ = [
    "COLUMN_TYPES",
    "DATE_ORDERS",
    "DECIMAL_MARKS",
    "ENCODINGS",
    "SEPARATORS",
    "Edits",
    "Question",
    "ReadOptions",
    "SetAside",
    "Table",
    "apply_edits",
    "apply_what_fits",
    "column_kind",
    "describe_columns",
    "read_table",
    "starting_columns",
    "table_from_frame",
    "with_typed_cell",
]

"""A Table: its columns, cells and edits; the examples and synthetic data."""

from .cells import MISSING_LABELS, STORED_NUMBER, explains_gap, is_error_code, is_missing_value
from .cells import quoted
from .columns import column_kind, describe_columns, open_questions
from .dates import USUAL_YEAR, WrittenDate, month_and_number, read_date
from .edits import Edits, apply_what_fits, with_typed_cell
from .examples import DATA_FOLDER, Example, examples
from .levels import alphabetical, in_order, is_no_answer
from .notes import COLUMNS, Note, Weight, sentences
from .numerals import CURRENCY, UNIT, Numeral, read_numeral
from .options import CATEGORY_TYPES, COLUMN_TYPES, DATE_ORDERS, DECIMAL_MARKS, ENCODINGS
from .options import SEPARATORS, ReadOptions
from .sorting import rows_sorted_by
from .synthetic import MOST_FEATURES, MOST_SYNTHETIC_ROWS, Synthetic, synthetic_table
from .table import Question, SetAside, Table, Truth, digest_of, table_from_frame, unique_names
from .typed import restated, typed_date, typed_number, written_number
from .places import on_lines, on_rows, renamed
from .roles import (
    error_bars_of,
    holds_labels,
    labels_rows,
    named_as_group,
    named_as_label,
    named_as_percentage,
    named_as_trials,
    numbers_groups,
    role_of,
    weight_power_for,
)
from .starting import Start, starting_model, usable_rows, varies
from .tallies import Tally, are_counts, find_tally
from .json_text import from_json, parse_json, to_json
from .statistics import as_groups, associations, can_group, correlations, level_counts
from .statistics import shared_histogram, summaries, summaries_by

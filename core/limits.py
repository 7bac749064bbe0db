"""Sizes past which input is refused, before the memory is spent."""

MAX_FILE_BYTES = 200_000_000
MAX_COLUMNS = 2_000
MAX_TERMS = 500
MAX_DESIGN_CELLS = 100_000_000

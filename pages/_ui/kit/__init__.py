"""What pages are built from: inputs, safe text, tables and formulas."""

from core.export import html_table

from .equations import equations_tex, tex_number
from .formatting import coefficient_rows, headlines, intervals
from .html_tables import html_formulas, html_sentence
from .linear_only import exact_fit_notes, leads_elsewhere, needs_terms
from .text import markdown, plot_text

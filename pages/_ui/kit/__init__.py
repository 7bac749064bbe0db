"""What pages are built from: inputs, safe text, tables and formulas."""

from .equations import equation_html, equation_tex, tex_number
from .formatting import coefficient_rows, headlines, intervals
from .html_tables import html_formulas, html_sentence, html_table
from .linear_only import exact_fit_notes, leads_elsewhere
from .text import markdown, plot_text

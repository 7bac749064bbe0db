"""Sentences about fits, checks and runs."""

from .effects import overall_sentence, term_sentences
from .equation import Addend, addends
from .forms import advice_sentence, form_name, size_name, size_sentence, with_std_error
from .simulations import coverage_sentence, sample_sentence, spread_sentence, violation_table

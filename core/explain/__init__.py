"""Sentences about fits, checks and runs."""

from .charts import Scale, MarkSet, axes_sentence, chart_name, chart_sentence
from .checks import about_quantile_residuals, assess
from .descent import Verdict, rate_limit, remedy_sentence, verdict
from .effects import overall_sentence, term_sentences
from .equation import Addend, addends, equations, theta_symbol
from .forms import advice_sentence, form_name, judge_notes, size_name, size_sentence, sweep_notes
from .forms import with_std_error
from .groups import groups_note, missing_category_note, unasked_groups_note, unheeded_groups
from .groups import posterior_groups_note
from .influence import bootstrap_sentence, inflation_sentence, influence_sentence
from .notes import fit_notes, loss_in_force, posterior_notes
from .playground import line_sentence, points_sentence
from .predictions import overdispersion_note, predict_rows, rate_sentence
from .simulations import coverage_sentence, sample_sentence, spread_sentence, violation_table
from .validation import training_and_test
from .validation import choice_sentence, held_out_notes, learning_sentence, unpredictable_notes
from .uncertainty import dispersion_sentence, errors_note, goodness_of_fit_sentence, order_question
from .uncertainty import spread_note, time_order, unasked_order_note
from .cures import box_cox_sentence, cure_effects, cure_title
from .simulations import own_coverage_sentence, own_coverage_table
from .comparison import FLATTERED, comparison_notes, comparison_sentences, lack_of_fit_sentence
from .comparison import model_test_sentence, selection_sentence
from .slopes import slope_sentences
from .answers import answer_sentences, loss_of_descent
from .wandering import wandering_warning
from .lab.local import local_notes, span_sentence, window_sentence
from .lab.error_bars import chi_squared_sentence
from .lab.results import interval_in_words, parameter_lines, quantity_sentence
from .lab.results import straightening_sentence, unknown_meaning, unknown_sentences

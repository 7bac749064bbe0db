"""Every link parameter, with its parser and its default. A page only narrows one to its data."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from core.checking import ENDS, QUANTITIES
from core.comparing import SEARCHES
from core.courses import COURSES, DIVISORS
from core.demos import (
    FEWEST_ROWS,
    FEWEST_SAMPLES,
    MOST_ROWS,
    MOST_SAMPLES,
    SCENARIOS,
    VIOLATIONS,
    Point,
    Sine,
)
from core.descent import optimisers_for
from core.design import Basis, form_from_code
from core.diagnostics import FLEXIBLE, MOST_BINS
from core.families import FAMILIES
from core.laboratory import WAYS
from core.models import ERROR_KINDS, all_solvers
from core.solvers import CONVENTIONS
from core.steps import KINDS as STEP_KINDS
from core.steps import Simulated, Step, step_from_code
from core.tables import MOST_SYNTHETIC_ROWS, Edits, ReadOptions, Synthetic, from_json
from core.validation import METHODS, Split

from . import parsers
from .setting import Choices, N, Setting, T, as_text

SETTINGS: dict[str, Setting[Any]] = {}


def _declare(
    name: str, words: str, parse: Callable[[str], Any], default: T, **more: Any
) -> Setting[T]:
    SETTINGS[name] = Setting(name, words, parse, default, **more)
    return SETTINGS[name]


def _optional(name: str, words: str, parse: Callable[[str], T]) -> Setting[T | None]:
    return _declare(name, words, parse, None)


def _text(name: str, words: str, default: str, **more: Any) -> Setting[str]:
    """Declare free text. It stays in its field even if it is wrong, to be put right there."""
    return _declare(name, words, str, default, **more)


def _name(name: str, words: str, **more: Any) -> Setting[Any]:
    """Declare the name of something in the data, such as a column, a level or a term."""
    return _declare(name, words, str, None, **more)


def _flag(name: str, words: str, default: bool = False, **more: Any) -> Setting[bool]:
    return _declare(name, words, parsers.boolean, default, **more)


def _number(name: str, words: str, default: Any, lowest: N, highest: N, **more: Any) -> Setting[N]:
    parse = parsers.within(lowest, highest)
    return _declare(name, words, parse, default, limits=(lowest, highest), **more)


def _count(name: str, words: str, default: Any, lowest: int, **more: Any) -> Setting[int]:
    """Declare a whole number whose upper limit depends on the data."""
    return _declare(name, words, parsers.within(lowest, 10**15), default, **more)


def _one_of(
    name: str, words: str, options: Mapping[T, str], default: Any = None, **more: Any
) -> Setting[T]:
    """Declare a choice among these options. The first is the default, if none is given."""
    parse = {as_text(each): each for each in options}.__getitem__
    usual = next(iter(options)) if default is None else default
    return _declare(name, words, parse, usual, options=options, **more)


def _seed(name: str, words: str) -> Setting[int]:
    return _number(name, words, 0, 0, 999_999)


def _titles(found: Mapping[str, Any]) -> dict[str, str]:
    return {name: each.title for name, each in found.items()}


_FOR_THE_TERMS = "start basis flexibility period"
_IN_THE_TARGETS_UNITS = "start prior_precision noise_precision"
_PENALTIES = {"ridge": "Ridge", "lasso": "Lasso"}

# The tab, and the data
PRESENT = _flag("present", "Presentation", scope="tab")
LESSON = _name("lesson", "the lesson", scope="tab")
LESSON_STEP = _count("lesson_step", "the lesson’s step", 1, 1, scope="tab")
READING = _declare(
    "reading", "how the file is read", partial(from_json, ReadOptions), ReadOptions()
)
EDITS = _declare(
    "edits", "edited cells and excluded rows", partial(from_json, Edits), Edits(), is_missed=True
)
TRUTH = _text(
    "truth",
    "the true coefficients",
    ", ".join(map(as_text, Synthetic().coefficients)),
    outdates="edits target features interactions",
)
SIZE = _number(
    "size", "the number of rows", Synthetic.size, 2, MOST_SYNTHETIC_ROWS, outdates="edits"
)
NOISE = _number("noise", "the noise", Synthetic.noise, 0.0, 1000000000000.0, outdates="edits")
DATA_SEED = _number("data_seed", "the data’s seed", 0, 0, 999999, outdates="edits")
FIRST_ROW = _count("first_row", "the first row shown", 1, 1)
COLUMN = _name("column", "the column shown")
SORT_BY = _name("sort_by", "the sorting", outdates="first_row")
SORT_DOWN = _flag("sort_down", "Largest first", outdates="first_row")
EVERY_DIGIT = _flag("every_digit", "Every digit")
SIM_X = _declare(
    "sim_x",
    "the simulated features",
    str,
    [*Simulated.features],
    is_list=True,
    outdates="edits target features interactions",
)
SIM_MEAN = _text("sim_mean", "the simulated truth", Simulated.mean, outdates="edits")
SIM_NOISE = _text("sim_noise", "the simulated noise", Simulated.noise, outdates="edits")
SIM_BINARY = _flag(
    "sim_binary", "the 0/1 outcome", outdates="edits family positive log_target target_power solver"
)
DATA_VIEW = _one_of(
    "data_view",
    "Data’s view",
    {
        "table": "Table",
        "explore": "Explore",
        "steps": "Steps",
        "test": "Test set",
        "simulate": "Simulate",
    },
)
EXPLORE = _one_of(
    "explore",
    "Explore’s view",
    {"columns": "Columns", "pair": "A pair", "correlations": "Correlations", "matrix": "Matrix"},
    outdates="explored",
)
EXPLORE_X = _name("explore_x", "the column across")
EXPLORE_Y = _name("explore_y", "the column explored")
EXPLORE_BY = _name("explore_by", "the grouping")
EXPLORED = _name("explored", "the columns explored", is_list=True)
STEP = _declare("step", "the steps", step_from_code, list[Step](), is_list=True)
STEP_KIND = _one_of(
    "step_kind",
    "the kind of step",
    _titles(STEP_KINDS) | {"stack": "Stack", "summarise": "Summarise"},
)
TEST = _one_of(
    "test",
    "the test set",
    {
        "none": "Nothing",
        "share": "A random share",
        "last": "The last rows",
        "rule": "A rule",
        "file": "A second file",
    },
)
TEST_SHARE = _number("test_share", "the test share", 25, 1, 90)
TEST_SEED = _seed("test_seed", "the test set’s seed")
TEST_GROUPS = _flag("test_groups", "whole groups in the test set", True)
TEST_LAST = _number("test_last", "the number of test rows", None, 1, 10**9)
TEST_FILE = _name("test_file", "the test file", outdates="test_reading")
TEST_READING = _declare(
    "test_reading", "how the test file is read", partial(from_json, ReadOptions), ReadOptions()
)
TEST_RULE = _text("test_rule", "the test rule", "")

# The model
TARGET = _name(
    "target",
    "the target",
    outdates="family positive exposure trials log_target target_power selected candidates "
    + "error_bars readings "
    + _IN_THE_TARGETS_UNITS,
    is_missed=True,
)
FEATURES = _name(
    "features", "the features", is_list=True, outdates="start selected", is_missed=True
)
FAMILY = _one_of(
    "family",
    "the kind of target",
    {name: name.capitalize() for name in FAMILIES},
    outdates="start tried_noise",
)
POSITIVE = _name("positive", "the class to model", is_missed=True)
EXPOSURE = _name("exposure", "the exposure", is_missed=True)
TRIALS = _name("trials", "the trials", is_missed=True)
CURVE = _text("curve", "the curve", "", outdates="start straighten", is_missed=True)
GUESS = _number("guess.NAME", "the start of NAME", None, -1e300, 1e300)
LOWEST = _number("lowest.NAME", "the lower bound of NAME", None, -1e300, 1e300)
HIGHEST = _number("highest.NAME", "the upper bound of NAME", None, -1e300, 1e300)
FIX = _number("fix.NAME", "the fixed value of NAME", None, -1e300, 1e300, outdates="start")
OF_A_PARAMETER = (GUESS, LOWEST, HIGHEST, FIX)
TRY = _number("try.NAME", "the slider of NAME", None, -1e300, 1e300)
DEGREE = _number("degree", "the degree", 1, 1, 30, outdates=_FOR_THE_TERMS)
FORM = _declare("form.NAME", "the form of NAME", form_from_code, Basis(), outdates=_FOR_THE_TERMS)
SHAPING = _name("shaping", "the feature to shape")
INTERACTIONS = _declare(
    "interactions", "the interactions", parsers.two_columns, list[tuple[str, str]](), is_list=True
)
CROSS = _flag("cross", "the cross terms")
LOG_TARGET = _flag(
    "log_target", "the log of the target", outdates=_IN_THE_TARGETS_UNITS, is_missed=True
)
TARGET_POWER = _number(
    "target_power",
    "the power of the target",
    1.0,
    -5.0,
    5.0,
    outdates=_IN_THE_TARGETS_UNITS,
    is_missed=True,
)
INTERCEPT = _flag("intercept", "the intercept", True)
PENALTY = _one_of(
    "penalty",
    "the penalty",
    {"none": "None"} | _PENALTIES,
    outdates="lambda shrink strength refits_strength",
    is_missed=True,
)
LAMBDA = _number(
    "lambda", "λ", None, 0.0, 1e300, outdates="shrink strength refits_strength", is_missed=True
)
SOLVER = _one_of(
    "solver",
    "the solver",
    _titles(all_solvers()),
    scope="portable",
    outdates="optimiser batch",
    is_missed=True,
)
ERRORS = _one_of("errors", "the standard errors", ERROR_KINDS, scope="portable")
CLUSTER = _name("cluster", "the groups", is_missed=True)
TIME = _name("time", "the time order", is_missed=True)
LAGS = _number("lags", "the lags", None, 0, 10000)
WEIGHTS = _name("weights", "the weights", outdates="weight_power", is_missed=True)
WEIGHT_POWER = _number("weight_power", "the weights’ power", 1.0, -8.0, 8.0)
ERROR_BARS = _name("error_bars", "the error bars", is_missed=True)
AXES = _one_of(
    "axes",
    "the axes",
    {"plain": "Plain", "log_x": "Log x", "log_y": "Log y", "log_log": "Log x and log y"},
)
COUNTS = _name("counts", "the counts", is_missed=True)
_COURSES = _titles(COURSES)
COURSE = _one_of(
    "course",
    "the course",
    _COURSES,
    scope="portable",
    outdates="symbols loss lambda_as standardise_penalty penalise_intercept sd_less strength "
    "refits_strength",
)
SYMBOLS = _one_of("symbols", "the symbols", _COURSES, scope="portable")
_ON = {True: "Standardised terms", False: "Raw terms"}
CONVENTION: dict[str, Setting[Any]] = {
    "lambda_as": _one_of(
        "lambda_as", "the meaning of λ", _COURSES, scope="portable", outdates="strength"
    ),
    "standardise": _one_of(
        "standardise_penalty",
        "the terms that are penalised",
        _ON,
        scope="portable",
        outdates="strength start",
    ),
    "penalises_intercept": _flag("penalise_intercept", "the intercept’s penalty", scope="portable"),
    "ddof": _one_of("sd_less", "the SD’s divisor", dict(enumerate(DIVISORS)), scope="portable"),
}
OF_THE_COURSE = ("course", "symbols", *(each.name for each in CONVENTION.values()))
SELECTED = _flag("selected", "whether a search chose the features")
COLUMN_CHOICES = (
    *("target", "features", "exposure", "trials"),
    *("weights", "counts", "cluster", "time"),
)
MODEL_CHOICES = (
    *COLUMN_CHOICES,
    *("degree", "form", "interactions", "cross", "log_target", "family", "positive", "intercept"),
    *("solver", "penalty", "lambda", "errors", "lags", "weight_power", "selected", "theta"),
    *("target_power", "curve", "guess", "lowest", "highest", "fix", "try", "error_bars"),
)

# Fit, Compare and Report
FIT_VIEW = _one_of(
    "fit_view",
    "Fit’s view",
    {
        "whole": "The fit",
        "squares": "Show R²",
        "effects": "Effects",
        "added": "Added variable",
        "groups": "Groups",
        "parameters": "Parameters",
        "straightened": "Straightened",
    },
)
STRAIGHTEN = _one_of("straighten", "the straightening", _titles(WAYS))
GROUP_LINES = _one_of(
    "group_lines",
    "the lines through the groups",
    {"pooled": "One line", "within": "Within groups", "between": "Between groups"},
)
GROUPED_BY = _name("grouped_by", "the groups drawn")
GROUPED_ALONG = _name("grouped_along", "the feature that the groups are drawn along")
HELD = _name("held.NAME", "where NAME is held")
HELD_NUMBER = replace(HELD, parse=parsers.within(-1e308, 1e308))  # in a column of numbers
REGION_AXES = (
    _name("regions_x", "the feature across the regions"),
    _name("regions_y", "the feature up the regions"),
)
PANELS = _name("panels", "the effects drawn", is_list=True)
ADDED_PANELS = _name("added_panels", "the added variables drawn", is_list=True)
SEQUENTIAL = _flag("sequential", "the sequential tests")
COMBINATION = _text("combination", "the quantities worked out", "")
KEPT = _declare("kept", "the kept models", parsers.kept_model, list[Any](), is_list=True)
COMPARE = _one_of(
    "compare",
    "Compare’s view",
    {
        "kept": "Your models",
        "features": "Each feature",
        "degrees": "Each degree",
        "groups": "Each group",
        "select": "Choose features",
    },
)
HIGHEST_DEGREE = _number("highest_degree", "the highest degree", 4, 2, 10)
GROUPS_OF = _name("groups_of", "the groups compared")
SEARCH = _one_of("search", "the search", SEARCHES, outdates="subset_size")
CANDIDATES = _name("candidates", "the features searched", is_list=True, outdates="subset_size")
SUBSET_SIZE = _count("subset_size", "the subset’s size", None, 0)
REPORT_TITLE = _text("report_title", "the report’s title", "")
REPORT_TEXT = _text("report_text", "the report’s text", "")
EQUATION_ERRORS = _flag("equation_errors", "errors in the equation", False)

# Descent
_OPTIMISERS = optimisers_for(is_curve=True)
OPTIMISER = _one_of(
    "optimiser",
    "Descent’s optimiser",
    _titles(_OPTIMISERS),
    scope="portable",
    outdates="rate momentum",
    is_missed=True,
)
RATE = _number("rate", "the learning rate", None, 1e-150, 1e150, scope="portable", is_missed=True)
STEPS = _count("steps", "the number of steps", None, 1, scope="portable", is_missed=True)
BATCH = _count("batch", "the batch size", None, 1, is_missed=True)
SHUFFLE = _seed("shuffle", "the batches’ seed")
STANDARDISE = _flag("standardise", "Standardise", True, scope="portable", outdates="start")
LOSS = _one_of("loss", "the loss", {name: name for name in CONVENTIONS}, scope="portable")
MOMENTUM = _number("momentum", "the momentum", None, 0.0, 0.99, is_missed=True)
DECAY = _flag("decay", "the rate’s decay")
START = _text("start", "Descent’s start", "", is_missed=True)
RACE = _one_of(
    "race",
    "the race",
    {
        "none": "Nobody",
        "optimisers": "Other optimisers",
        "rates": "Other rates",
        "batches": "Other batch sizes",
    },
)
RIVALS = _one_of("rivals", "the rivals", _titles(_OPTIMISERS), list[str](), is_list=True)
RATES = _text("rates", "the rival rates", "")
BATCHES = _text("batches", "the rival batch sizes", "")
PLANE = _one_of(
    "plane",
    "the plane",
    {
        "coefficients": "Two coefficients",
        "principal": "The path’s principal plane",
        "valley": "Along and across the valley",
    },
)
LEAD = _one_of(
    "lead",
    "Descent’s view",
    {name: name for name in ("surface", "contours", "model", "loss", "all")},
)
THETA = _optional("theta", "the coefficients from Descent", parsers.carried_theta)
ACROSS = _count("across", "the coefficient across", None, 0)
UP = _count("up", "the coefficient up", None, 0)
DETAIL = _one_of(
    "detail",
    "Descent’s detail",
    {
        "coefficients": "Coefficients",
        "distance": "Distance by step",
        "scaling": "Raw valley, standardised bowl",
    },
)

# Residuals, Logistic and Predict
BINS = _number("bins", "the bins", None, 3, MOST_BINS)
WHISKERS = _flag("whiskers", "the histogram’s whiskers")
FALLING = _flag("falling", "the falling misses")
RESIDUAL_SEED = _seed("residual_seed", "the quantile residuals’ seed")
RESIDUAL_VIEW = _one_of(
    "residual_view",
    "the closer look",
    {
        "influence": "Influence",
        "fitted": "Against the fit",
        "quantiles": "Q-Q plot",
        "features": "Each feature",
        "spread": "Scale–location",
        "time": "Time order",
        "rows": "All rows",
    },
)
RESIDUAL_ALONG = _name("residual_along", "the residuals’ feature")
LOGISTIC_VIEW = _one_of(
    "logistic_view",
    "Logistic’s view",
    {
        "classify": "Classify",
        "line": "Why not a line",
        "odds": "Coefficients",
        "calibration": "Calibration",
        "derivation": "Derivation",
    },
)
THRESHOLD = _number("threshold", "the threshold", 0.5, 0.01, 0.99)
LARGEST_INPUT = 1e150
NEW_ROWS = _one_of(
    "new_rows",
    "the source of new rows",
    {"type": "Type values", "upload": "Upload rows", "unknown": "Find x"},
)
READINGS = _text("readings", "the readings", "")
AT = _name("at.NAME", "the value of NAME")
# The same link parameter, for a column of numbers and for one of dates.
AT_NUMBER = replace(AT, parse=parsers.within(-LARGEST_INPUT, LARGEST_INPUT))
AT_MOMENT = replace(AT, parse=parsers.moment)
LEVEL = _one_of(
    "level", "the intervals’ level", {level: f"{level}%" for level in (80, 90, 95, 99)}, 95
)

# Check
CHECK_VIEW = _one_of(
    "check_view", "Check’s view", {"answer": "Check my answer", "by_hand": "Worked by hand"}
)
QUANTITY = _one_of("quantity", "the quantity checked", _titles(QUANTITIES))
ANSWER = _text("answer", "your answer", "")
CHECK_TERM = _name("check_term", "the term checked")
CHECK_END = _one_of("check_end", "the limit checked", ENDS)
SLIP = _optional("slip", "the slip on show", parsers.slip)
CHECK_STEPS = _number("check_steps", "the steps checked", 1, 0, 50000)

# Homework. The assignment and the answers are the tab's own files, and no link carries them.
HOMEWORK_VIEW = _one_of(
    "homework_view",
    "Homework’s view",
    {"set": "Set", "hand_out": "Hand out", "mark": "Mark", "practise": "Practise"},
)
PRACTICE = _one_of("practice", "the kind of problem", _titles(QUANTITIES), outdates="attempt")
PROBLEM = _number("problem", "the problem", 1, 1, 999_999, outdates="attempt")
ATTEMPT = _text("attempt", "your answer to the problem", "")

# Playground, Likelihood and Sampling
PLAY_FROM = _one_of(
    "play_from",
    "the Playground’s start",
    {
        "data": "Current data",
        "anscombe1": "Anscombe 1: a line",
        "anscombe2": "Anscombe 2: a curve",
        "anscombe3": "Anscombe 3: an outlier",
        "anscombe4": "Anscombe 4: a far point",
        "blank": "Blank sheet",
    },
    outdates="play_drag play_reveal",
)
PLAY_X = _name("play_x", "the Playground’s feature")
PLAY_DRAG = _one_of("play_drag", "what is dragged", {"line": "Line", "points": "Points"})
PLAY_LINE = _optional("play_line", "the Playground’s line", parsers.two_numbers)
PLAY_POINTS = _declare(
    "play_points", "the Playground’s points", parsers.moved_points, dict[int, Point | None]()
)
PLAY_SHEET = _text("play_sheet", "the Playground’s sheet", "")
PLAY_REVEAL = _flag("play_reveal", "Reveal the best line")
PLAY_MEDIAN = _flag("play_median", "the Playground’s median line")
DERIVATION = _one_of(
    "derivation",
    "the derivation’s step",
    {
        "model": "Model",
        "errors": "Errors",
        "likelihood": "Likelihood",
        "log": "Logarithm",
        "cost": "Loss J",
        "gradient": "Gradient",
        "normal": "Normal equation",
        "r_squared": "R²",
    },
)
LIKELIHOOD_VIEW = _one_of(
    "likelihood_view", "Likelihood’s view", {"steps": "Least squares", "noise": "Change the noise"}
)
TRIED_NOISE = _one_of("tried_noise", "the noise tried", {name: name for name in FAMILIES})
MOVED = _name("moved", "the coefficient moved")
NUDGE = _number("nudge", "the trial coefficient", 0.0, -1.5, 1.5)
STRETCH = _number("stretch", "the trial σ", 1.0, 0.4, 3.0)
SAMPLING = _one_of(
    "sampling",
    "Sampling’s view",
    {
        "one": "One sample",
        "many": "Many samples",
        "groups": "Groups",
        "own": "Your data",
        "bootstrap": "Bootstrap",
    },
)
VIOLATION = _one_of("violation", "the broken assumption", _titles(VIOLATIONS))
SCENARIO = _one_of("scenario", "the simulated errors", SCENARIOS)
SAMPLE_PRESET = _one_of(
    "sample_preset",
    "the preset",
    {"usual": "25 rows, σ = 2", "few": "8 rows, σ = 2", "errors": "1,000 errors from N(0, 0.1²)"},
    outdates="sample_rows sample_sigma sample_bins",
)
SAMPLE_ROWS = _number("sample_rows", "the sample’s rows", None, FEWEST_ROWS, MOST_ROWS)
SAMPLE_SIGMA = _number("sample_sigma", "the sample’s σ", None, 0.001, 1000.0)
SAMPLE_BINS = _number("sample_bins", "the errors’ bins", None, 3, 100)
SAMPLE_SEED = _seed("sample_seed", "the samples’ seed")
SAMPLES = _number("samples", "the number of samples", 1000, FEWEST_SAMPLES, MOST_SAMPLES)
SAMPLE_LEVEL = _one_of(
    "sample_level", "the samples’ level", {0.8: "80%", 0.9: "90%", 0.95: "95%", 0.99: "99%"}, 0.95
)
SAMPLE_GROUPS = _number("sample_groups", "the sample’s groups", 20, 8, 50)
GROUP_ROWS = _number("group_rows", "the rows in a group", 25, 2, 40)
LIKENESS = _number("likeness", "how alike a group’s rows are", 30, 0, 90)
RESAMPLED = _name("resampled", "the coefficient drawn")
RESAMPLES = _number("resamples", "the number of resamples", None, 50, 5000)

# Basis, Regularisation and Bayes
SINE = _flag(
    "sine",
    "the noisy sine",
    outdates="along flexibility period strength pair_x pair_y revealed grow belief_x belief_y "
    "prior_precision noise_precision",
)
SINE_ROWS = _number("sine_rows", "the sine’s rows", Sine.rows, 3, 1000)
SINE_SEED = _seed("sine_seed", "the sine’s seed")
SINE_NOISE = _number("sine_noise", "the sine’s noise", Sine.noise, 0.0, 5.0)
SINE_FORM = _one_of(
    "sine_form",
    "the sine’s terms",
    {
        "polynomial:9": "Degree 9",
        "polynomial:15": "Degree 15",
        "polynomial:3": "Cubic",
        "linear": "Line",
        "gaussian:9": "9 bumps",
    },
)
SPLIT = _one_of("split", "the validation", METHODS)
FOLDS = _number("folds", "the folds", Split.folds, 2, 50)
HELD_OUT = _number("held_out", "the share held out", round(100 * Split.share), 5, 90)
SPLIT_SEED = _seed("split_seed", "the folds’ seed")
ALONG = _name("along", "the curve’s feature", outdates="basis flexibility period span local_at")
BASIS_VIEW = _one_of(
    "basis_view",
    "Basis’s view",
    {"parts": "Build a curve", "compare": "Compare the bases", "refits": "Bias and variance"},
)
BASIS = _one_of(
    "basis", "the basis", _titles(FLEXIBLE) | {"local": "Local regression"}, outdates="flexibility"
)
SPAN = _number("span", "the bandwidth", None, 1, 100)
LOCAL_AT = _number("local_at", "the window’s point", None, -1e300, 1e300)
SWEEP = _one_of("sweep", "the sweep", {"size": "Flexibility", "penalty": "Penalty λ"})
REFITS_STRENGTH = _number("refits_strength", "the refits’ λ", None, 1e-300, 1e300)
REFITS_PERIOD = _number("refits_period", "the refits’ period", None, 1e-100, 1e100)
FLEXIBILITY = _count("flexibility", "the flexibility", None, 0)
PERIOD = _number("period", "the period", None, 1e-100, 1e100)
SHRINK_VIEW = _one_of(
    "shrink_view",
    "Regularisation’s view",
    {"paths": "Coefficient paths", "fit": "The fit", "budget": "Circle and diamond"},
)
SHRINK = _one_of("shrink", "the penalty tried", _PENALTIES, outdates="strength")
STRENGTH = _number("strength", "the λ tried", None, 1e-300, 1e300)
MORE_TERMS = _flag("more_terms", "the extra terms", outdates="strength")
PAIR = (_name("pair_x", "the coefficient across"), _name("pair_y", "the coefficient up"))
BAYES_VIEW = _one_of(
    "bayes_view",
    "Bayes’s view",
    {"rows": "Row by row", "intervals": "Intervals and ridge", "evidence": "Evidence"},
)
PRIOR_ON = _one_of(
    "prior_on",
    "what the prior is on",
    {"standardised": "Standardised terms", "raw": "Raw coefficients"},
)
PRIOR_PRECISION = _number(
    "prior_precision", "the prior precision", None, 0.0, 1e300, is_missed=True
)
NOISE_PRECISION = _number(
    "noise_precision", "the noise precision", None, 0.0, 1e300, is_missed=True
)
REVEALED = _count("revealed", "the rows revealed", None, 0)
DRAW_SEED = _seed("draw_seed", "the draws’ seed")
GROW = _name("grow", "what grows")
IN_ORDER = _flag("in_order", "the rows’ order")
ZOOM_POSTERIOR = _flag("zoom_posterior", "the posterior’s zoom")
BELIEF = (_name("belief_x", "the coefficient across"), _name("belief_y", "the coefficient up"))

# Choices that are put by under a label. The app alone writes these, so they are not in SETTINGS.
SHELF = Setting[Choices]("shelf.NAME", "the choices put by", parsers.shelf, {})

# None of these depends on the data, so a data set that is new starts with them as they stand.
CARRIED_ALONG = (
    *OF_THE_COURSE,
    *("sampling", "violation", "scenario", "samples", "sample_preset", "sample_rows"),
    *("sample_sigma", "sample_bins", "sample_seed", "sample_level"),
    *("compare", "basis_view", "shrink_view", "bayes_view", "logistic_view", "check_view"),
    "homework_view",
)


def setting_named(name: str) -> Setting[Any] | None:
    """Return the setting that a link parameter belongs to, such as `form.NAME` for `form.age`."""
    stem, dot, column = name.partition(".")
    found = SETTINGS.get(f"{stem}.NAME" if dot else name)
    return found.of(column) if found and dot else found


def outdated_by(changed: Setting[Any], made: Choices) -> list[str]:
    """Return the names of the choices that no longer apply once this setting has changed."""
    outdated = changed.outdates.split()
    if changed.name in ("curve", "target"):
        outdated += [name for name in made if name.startswith("try.")]
    if changed.name == "target":
        outdated += [n for n in made if n.startswith(("guess.", "lowest.", "highest.", "fix."))]
    if changed.name in ("target", "log_target", "target_power"):
        # A lasso's λ has the target's units.
        if made.get("penalty") == ["lasso"]:
            outdated.append("lambda")
        if made.get("shrink", made.get("penalty")) == ["lasso"]:
            outdated.append("strength")
    return outdated
